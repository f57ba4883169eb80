// Tells whether a table's last row holds the sums of the rows before it. A file is read again for that, and only once
// such a row has turned up. A pipe cannot be, so its columns are added up as it is scanned.

import type { TaskContext } from '../../exec/task.ts';
import { Scanner } from '../../formats/scanner/scanner.ts';
import { ColumnSums } from '../../formats/scanner/totals.ts';
import { Kernel } from '../../kernel/kernel.ts';
import type { ByteSource } from '../../storage/storage.ts';
import type { Split } from '../splits.ts';
import { LineChunks } from './line-chunks.ts';
import type { ScanSetup } from './scan-setup.ts';

/** Reads files apart from the thread's scan, whose kernel is in the middle of a chunk. */
export class SecondReader {
  private readonly scan: ScanSetup;
  private readonly open: (split: Split) => ByteSource | Promise<ByteSource>;
  private reader: { kernel: Kernel; chunks: LineChunks } | undefined;

  constructor(scan: ScanSetup, open: SecondReader['open']) {
    this.scan = scan;
    this.open = open;
  }

  /** Adds up a split that begins a file. */
  async addUp(split: Split, sums: ColumnSums, task: TaskContext): Promise<void> {
    const { chunks } = this.started();
    using scanner = this.scannerFor(split, split.input.setup.headerLines, split.directive);
    using source = await this.open(split);
    for await (const chunk of chunks.read(source, 0, split.end)) {
      if (chunk.kind !== 'lines') continue;
      let cursor = chunk.start;
      for (let needsMore = false; cursor < chunk.stop && !needsMore; ) {
        const batch = scanner.scan(cursor, chunk.stop, chunk.end, chunk.isLast);
        sums.add(scanner, batch.records);
        ({ cursor, needsMore } = batch);
      }
      chunks.finish(cursor);
      if (!(await task.proceed())) return;
    }
  }

  /** `row` ends in a line end. */
  states(sums: ColumnSums, row: Uint8Array, split: Split, directive: string | undefined): boolean {
    const { kernel } = this.started();
    using scanner = this.scannerFor(split, 0, directive);
    const [start, end] = kernel.keep(row);
    const isTotal = sums.areStatedBy(scanner, scanner.scan(start, end, end, true).records);
    kernel.call.release(start);
    return isTotal;
  }

  private scannerFor({ input }: Split, headerLines: number, directive: string | undefined): Scanner {
    const scanner = new Scanner(this.started().kernel, setupOf(this.scan, input), []);
    scanner.begin({ wrapper: input.setup.wrapper, headerLines, directive, fillsEveryCell: true });
    return scanner;
  }

  private started(): { kernel: Kernel; chunks: LineChunks } {
    if (!this.reader) {
      const kernel = new Kernel();
      this.reader = { kernel, chunks: new LineChunks(kernel, this.scan.chunkBytes) };
    }
    return this.reader;
  }
}

function setupOf({ readings }: ScanSetup, { reading }: Split['input']) {
  return (readings[reading] as ScanSetup['readings'][number]).scanner;
}

export class TotalsCheck {
  /** Whether the scan must add its own batches to `sums`. */
  readonly isRunning: boolean;
  readonly sums: ColumnSums;
  private readonly reader: SecondReader;
  private readonly splits: readonly Split[];
  private readonly task: TaskContext;

  private constructor(width: number, reader: SecondReader, splits: readonly Split[], task: TaskContext) {
    this.isRunning = splits[task.index]?.input.file.kind === 'pipe';
    this.sums = new ColumnSums(width);
    this.reader = reader;
    this.splits = splits;
    this.task = task;
  }

  /** For a task that may meet the end of a table. */
  static of(
    scan: ScanSetup,
    reader: SecondReader,
    splits: readonly Split[],
    task: TaskContext,
  ): TotalsCheck | undefined {
    const { input } = splits[task.index] as Split;
    const setup = setupOf(scan, input);
    if (setup.kind !== 'delimited' || !setup.table || input.setup.isContinued) return undefined;
    return new TotalsCheck(setup.cells.length, reader, splits, task);
  }

  /** For the row at `offset` in the task's file, under the header that holds there. */
  async isTotal(row: Uint8Array, offset: number, directive: string | undefined): Promise<boolean> {
    const { reader, sums, task } = this;
    const own = this.splits[task.index] as Split;
    for (const first of this.firstSplits()) {
      const { file } = first.input;
      const isOwn = file.path === own.input.file.path;
      // A followed file passes for a pipe.
      if (isOwn ? this.isRunning : file.kind === 'pipe' && !file.local) continue;
      await reader.addUp({ ...first, end: isOwn ? offset : Number.POSITIVE_INFINITY }, sums, task);
    }
    return reader.states(sums, row, own, directive);
  }

  /** Of the task's file, and of the parts that it continues. */
  private *firstSplits(): Generator<Split> {
    for (const split of this.splits.slice(0, this.task.index + 1).toReversed()) {
      if (split.start > 0) continue;
      yield split;
      if (!split.input.setup.continues) return;
    }
  }
}
