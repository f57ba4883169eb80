// The keys of a JSON or logfmt log that its first lines lack. The scan does not know of them, so when a job asks for
// one, the lines of the batch at hand are scanned again. That takes a second kernel: the first is in mid-scan.

import type { Batch, Node } from '../exec/batch.ts';
import { Sample } from '../formats/detect/sample.ts';
import { Scanner } from '../formats/scanner/scanner.ts';
import type { Reading } from '../formats/schema.ts';
import { keyOf } from '../formats/schema.ts';
import { FIRST_FIELD } from '../kernel/assembly/codes.ts';
import { type ColumnHandle, Kernel } from '../kernel/kernel.ts';
import type { Tally } from '../source/tally.ts';
import { decodeText } from './writables/lossless-text.ts';

const LINE_END = 0x0a;

type Texts = readonly (string | undefined)[];

/** A column of text, as lines. */
function joinLines(kernel: Kernel, column: ColumnHandle, rows: number): Buffer {
  const lengthOf = (row: number) => Math.max(kernel.word(column, row * 2 + 1) | 0, 0);
  let size = rows;
  for (let row = 0; row < rows; row++) size += lengthOf(row);
  const joined = Buffer.alloc(size, LINE_END);
  for (let row = 0, at = 0; row < rows; row++) {
    const start = kernel.word(column, row * 2);
    at += kernel.bytes.copy(joined, at, start, start + lengthOf(row)) + 1;
  }
  return joined;
}

export class LateKeys {
  private readonly kind: 'json' | 'logfmt';
  private readonly scanners = new Map<string, Scanner>();
  private readonly columns = new Map<string, Texts>();
  /** Each name that was asked for, and whether that has ever given a value. */
  private readonly asked = new Map<string, boolean>();
  private kernel: Kernel | undefined;
  private lines: Sample | undefined;

  private constructor(kind: 'json' | 'logfmt') {
    this.kind = kind;
  }

  /** For the formats in which a line names its own fields. */
  static of(readings: readonly Reading[]): LateKeys | undefined {
    const kind = readings.map(({ scanner }) => scanner.kind).find((kind) => kind === 'json' || kind === 'logfmt');
    return kind && new LateKeys(kind);
  }

  nextBatch(): void {
    this.lines = undefined;
    this.columns.clear();
  }

  read(name: string, row: number, batch: Batch, line: Node): string | null {
    const text = this.columns.getOrInsertComputed(name, () => this.scan(name, batch, line))[row];
    if (!this.asked.get(name)) this.asked.set(name, text !== undefined);
    return text ?? null;
  }

  endTask(tally: Tally): void {
    tally.lateKeys = [...this.asked];
    this.asked.clear();
  }

  private scan(name: string, batch: Batch, line: Node): Texts {
    this.kernel ??= new Kernel();
    const { kernel, kind } = this;
    this.lines ??= new Sample(kernel, '', joinLines(batch.kernel, batch.column(line), batch.rows), true);
    const scanner = this.scanners.getOrInsertComputed(
      name,
      () => new Scanner(kernel, { kind, keys: [keyOf(name, { kind, keys: [] })] }, [FIRST_FIELD]),
    );
    const texts = new Array<string | undefined>(batch.rows);
    this.lines.scan(scanner, {}, ({ records }, linesBefore) => {
      const column = scanner.field(FIRST_FIELD);
      for (let row = 0; row < records; row++) {
        // NULL's length is negative.
        const [start, length] = [kernel.word(column, row * 2), kernel.word(column, row * 2 + 1) | 0];
        if (length >= 0) texts[linesBefore + scanner.lineOf(row)] = decodeText(kernel.bytes, start, start + length);
      }
    });
    return texts;
  }
}
