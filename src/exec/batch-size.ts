// Every expression keeps a column until its batch ends, so a batch takes rows × expressions. This keeps that product
// within a budget: by a cautious guess for the first batch, and then by what each batch took.

import { BATCH_ROWS } from '../kernel/assembly/codes.ts';
import type { Kernel } from '../kernel/kernel.ts';

/** As if each value were a copy of a line. */
const GUESSED_VALUE_BYTES = 256;
const FEWEST_ROWS = 8;
/** A batch may have been cheap by chance, as when a filter left none of its rows. */
const MOST_GROWTH = 4;

export class BatchSize {
  private readonly kernel: Kernel;
  private readonly mostBytes: number;
  private rows = BATCH_ROWS;

  constructor(kernel: Kernel, mostBytes: number) {
    this.kernel = kernel;
    this.mostBytes = mostBytes;
  }

  /** Before the first batch that computes so many values for each row. */
  expect(values: number): void {
    this.set(this.mostBytes / (values * GUESSED_VALUE_BYTES));
  }

  /** After a batch, which has also left so many bytes outside the kernel's scratch space. */
  learn(rows: number, otherBytes: number): void {
    const bytes = this.kernel.call.scratchBytes() + otherBytes;
    const fitting = (rows * this.mostBytes) / bytes;
    if (bytes > this.mostBytes || fitting > this.rows) this.set(Math.min(fitting, this.rows * MOST_GROWTH));
  }

  private set(rows: number): void {
    this.rows = Math.max(Math.min(Math.floor(rows), BATCH_ROWS), FEWEST_ROWS);
    this.kernel.call.setBatchRows(this.rows);
  }
}
