// The first lines of a file, and trials of layouts on them. A trial runs the real scanner, so detection and the run
// cannot disagree about a line.

import { withoutColours } from '../../base/colours.ts';
import * as codes from '../../kernel/assembly/codes.ts';
import { cellReader } from '../../kernel/cells.ts';
import type { Kernel } from '../../kernel/kernel.ts';
import type { Expression } from '../../plan/expression.ts';
import type { Value } from '../../plan/values.ts';
import { reasonText } from '../scanner/reasons.ts';
import { type FileSetup, type ScannedBatch, Scanner } from '../scanner/scanner.ts';
import type { ScannerSetup } from '../scanner/setup.ts';

export interface Failure {
  /** From 1. */
  readonly line: number;
  readonly text: string;
  /** An index into `text`. */
  readonly position: number;
  readonly reason: string;
}

export interface Trial {
  readonly records: number;
  readonly headers: number;
  readonly skipped: number;
  /** The part of the lines that fit, leaving aside blank ones and indented ones that do not. */
  readonly share: number;
  readonly failures: readonly Failure[];
  /** The last `#Fields` line of a W3C log. */
  readonly directive: string | undefined;
}

/** Bytes that wait outside the memory. */
export interface StoredBytes {
  readonly length: number;
  read(): Buffer;
}

const MOST_FAILURES = 5;
const FIRST_LINES = 20;

export class Sample {
  readonly path: string;
  /** Whether the file has no more than these. */
  readonly isWhole: boolean;
  readonly wrapper: number;
  readonly kernel: Kernel;
  private source: Buffer | StoredBytes;
  private headLines: string[] | undefined;
  private textLines: string[] | undefined;

  constructor(kernel: Kernel, path: string, source: Buffer | StoredBytes, isWhole: boolean, wrapper = codes.WRAP_NONE) {
    this.kernel = kernel;
    this.path = path;
    this.source = source;
    this.isWhole = isWhole;
    this.wrapper = wrapper;
  }

  /** Whole lines. */
  get bytes(): Buffer {
    return this.source instanceof Uint8Array ? this.source : this.source.read();
  }

  get length(): number {
    return this.source.length;
  }

  unwrapped(wrapper: number): Sample {
    if (wrapper === this.wrapper) return this;
    return new Sample(this.kernel, this.path, this.source, this.isWhole, wrapper);
  }

  /** Other whole lines of the same file. */
  withLines(bytes: Buffer): Sample {
    return new Sample(this.kernel, this.path, bytes, false, this.wrapper);
  }

  get isNamedAsTable(): boolean {
    return /\.[ct]sv(\.|$)/i.test(this.path);
  }

  /** The lines that are not blank, without their colours. */
  lines(): string[] {
    this.textLines ??= this.fields({ kind: 'lines' }, [{ kind: 'column', index: codes.LINE_FIELD, type: 'text' }]).map(
      ([line]) => withoutColours(String(line)),
    );
    return this.textLines;
  }

  /** A few of `lines`, at less cost. */
  firstLines(): string[] {
    if (this.wrapper !== codes.WRAP_NONE) return this.lines().slice(0, FIRST_LINES);
    this.headLines ??= this.bytes
      .toString('utf8', 0, 2048)
      .replace(/^\uFEFF/, '')
      .split(/[\r\n]+/, FIRST_LINES);
    return this.headLines;
  }

  /** Gives its bytes another place. */
  keepAs(source: Buffer | StoredBytes): void {
    this.source = source;
    this.forgetLines();
  }

  /** The samples of thousands of files are kept, and their texts would take more room than their bytes. */
  forgetLines(): void {
    this.headLines = this.textLines = undefined;
  }

  /** Whether at least half of the lines match. */
  mostlyMatches(pattern: RegExp): boolean {
    const lines = this.lines();
    return lines.filter((line) => pattern.test(line)).length * 2 >= lines.length;
  }

  /** The values of some fields, for each record. A line's number counts from the sample's start, from 0. */
  fields(setup: ScannerSetup, fields: readonly Expression[], file: Partial<FileSetup> = {}): Value[][] {
    const indexes = fields.map((field) => (field.kind === 'column' ? field.index : codes.LINE_FIELD));
    using scanner = new Scanner(this.kernel, setup, indexes);
    const records: Value[][] = [];
    this.scan(scanner, file, (batch, linesBefore) => {
      const readers = fields.map(({ type }, position) => {
        const index = indexes[position] as number;
        const read = cellReader(this.kernel, type, scanner.field(index), batch.records);
        return index === codes.LINE_NUMBER_FIELD ? (row: number) => linesBefore + scanner.lineOf(row) : read;
      });
      for (let row = 0; row < batch.records; row++) records.push(readers.map((read) => read(row)));
    });
    return records;
  }

  trial(setup: ScannerSetup, headerLines = 0, directive?: string): Trial {
    using scanner = new Scanner(this.kernel, setup, []);
    const failures: Failure[] = [];
    let [records, headers, skipped, indented] = [0, 0, 0, 0];
    this.scan(scanner, { headerLines, directive }, (batch, linesBefore) => {
      for (let index = 0; index < batch.skipped && failures.length < MOST_FAILURES; index++) {
        const { start, end, position, reason, line } = scanner.skippedLine(index);
        failures.push({
          line: linesBefore + line + 1,
          text: this.kernel.text(start, end),
          position: this.kernel.text(start, start + position).length,
          reason: reasonText(reason),
        });
      }
      records += batch.records;
      headers += batch.headers;
      skipped += batch.skipped;
      indented += batch.indented;
    });
    const judged = records + skipped - indented;
    const share = judged > 0 ? records / judged : Number(skipped === 0);
    return { records, headers, skipped, share, failures, directive: scanner.directive };
  }

  /** Runs a scanner of any kernel over the sample. */
  scan(scanner: Scanner, file: Partial<FileSetup>, visit: (batch: ScannedBatch, linesBefore: number) => void): void {
    const { kernel } = scanner;
    const [start, end] = kernel.keep(this.bytes);
    kernel.bytes[end] = 0;
    scanner.begin({ wrapper: this.wrapper, headerLines: 0, ...file });
    // An event may be longer than the sample, and its first lines tell enough.
    const isLast = this.isWhole || scanner.setup.kind === 'events';
    let lines = 0;
    for (let cursor = start; cursor < end; ) {
      const batch = scanner.scan(cursor, end, end, isLast);
      visit(batch, lines);
      lines += batch.lines;
      cursor = batch.needsMore ? end : batch.cursor;
    }
    kernel.call.release(start);
  }
}
