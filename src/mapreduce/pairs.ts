import * as codes from '../kernel/assembly/codes.ts';
import type { ColumnEntry, ColumnHandle, Kernel } from '../kernel/kernel.ts';
import type { Job } from './define-job.ts';
import { partToCell } from './keys.ts';
import { ByteReader, ByteWriter } from './writables/bytes.ts';
import { Misfit } from './writables/writables.ts';

const BATCH_BYTES = 256 << 10;

/** Says which half of a pair did not fit. */
export function emitted(half: 'key' | 'value', error: unknown): unknown {
  if (error instanceof Misfit) error.message = `the emitted ${half}: ${error.message}`;
  return error;
}

export function widened(list: Int32Array, length: number): Int32Array<ArrayBuffer> {
  const wider = new Int32Array(length);
  wider.set(list);
  return wider;
}

/** Some pairs in the kernel's scratch space: a column for each part of the key, and one of the whole pairs. */
export interface PairBatch {
  readonly first: number;
  readonly rows: number;
  readonly keys: readonly ColumnEntry[];
  readonly pairs: ColumnHandle;
}

/** Emitted pairs, one after the other, each as its key and its value in the form of their Writables. */
export class Pairs {
  count = 0;
  private readonly job: Job;
  private readonly out = new ByteWriter();
  private readonly reader = new ByteReader();
  /** Where each pair starts, and after those the end of the last. */
  private starts = new Int32Array(2 * codes.BATCH_ROWS);
  /** How many of the first pairs the kernel has been given. */
  private given = 0;

  constructor(job: Job) {
    this.job = job;
  }

  get bytes(): number {
    return this.startOf(this.count);
  }

  get hasFullBatch(): boolean {
    return this.count - this.given >= codes.BATCH_ROWS || this.bytes - this.startOf(this.given) >= BATCH_BYTES;
  }

  add(key: unknown, value: unknown): void {
    const { out, job } = this;
    // Drops the half of a pair that an error left, if the job caught it.
    out.length = this.bytes;
    let half: 'key' | 'value' = 'key';
    try {
      job.key.write(out, key);
      half = 'value';
      job.value.write(out, value);
    } catch (error) {
      throw emitted(half, error);
    }
    this.endPair();
  }

  copy(from: Pairs, pair: number): void {
    this.out.length = this.bytes;
    this.out.append(from.out.view, from.startOf(pair), from.startOf(pair + 1));
    this.endPair();
  }

  /** The reader is the same for every call. */
  read(pair: number, skipped = 0): ByteReader {
    return this.reader.moveTo(this.out.bytes, this.startOf(pair) + skipped);
  }

  startOf(pair: number): number {
    return this.starts[pair] as number;
  }

  /** Hands over the pairs that have not been handed over yet. A batch's scratch space is freed after its call. */
  give(kernel: Kernel, take: (batch: PairBatch) => void): void {
    while (this.given < this.count) {
      const first = this.given;
      let end = Math.min(first + codes.BATCH_ROWS, this.count);
      while (end > first + 1 && this.startOf(end) - this.startOf(first) > 2 * BATCH_BYTES) end = (first + end) >>> 1;
      const mark = kernel.call.markScratch();
      take(this.toKernel(kernel, first, end - first));
      kernel.call.rewindScratch(mark);
      this.given = end;
    }
  }

  clear(): void {
    this.count = this.given = 0;
  }

  private endPair(): void {
    if (this.count + 1 === this.starts.length) this.starts = widened(this.starts, this.starts.length * 2);
    this.starts[++this.count] = this.out.length;
  }

  private toKernel(kernel: Kernel, first: number, rows: number): PairBatch {
    const { call } = kernel;
    const { parts } = this.job.key;
    const bytes = this.out.bytes.subarray(this.startOf(first), this.startOf(first + rows));
    const copy = call.scratch(bytes.length);
    const shift = copy - this.startOf(first);
    const pairs = call.newColumn(rows);
    const columns = parts.map(() => call.newColumn(rows));
    kernel.bytes.set(bytes, copy);
    const { words } = kernel;
    for (let row = 0; row < rows; row++) {
      const from = this.read(first + row);
      words[(pairs >>> 2) + row * 2] = from.at + shift;
      words[(pairs >>> 2) + row * 2 + 1] = this.startOf(first + row + 1) - from.at;
      for (let index = 0; index < parts.length; index++)
        partToCell(parts[index] as 'text', from, words, ((columns[index] as ColumnHandle) >>> 2) + row * 2, shift);
    }
    const keys = columns.map((cells, index) => ({ cells, type: parts[index] === 'text' ? codes.TEXT : codes.INTEGER }));
    return { first, rows, keys, pairs };
  }
}
