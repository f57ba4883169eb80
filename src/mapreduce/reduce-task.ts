// Calls a job's `reduce` on each group in a range of keys. The job pulls the merge along as it reads its values, so a
// group of any size needs no memory.

import type { TaskContext } from '../exec/task.ts';
import type { Address, Kernel, LayoutHandle } from '../kernel/kernel.ts';
import type { KeyRange } from '../shuffle/key-ranges.ts';
import { Merge } from '../shuffle/merge.ts';
import type { Tally } from '../source/tally.ts';
import { groupParts } from './check-job.ts';
import type { Reducer } from './define-job.ts';
import { hashPartition, skipParts } from './keys.ts';
import { type Context, type LoadedJob, refuseLateEmit } from './loaded-job.ts';
import type { Output } from './outputs.ts';
import { pairLayout } from './shuffle-output.ts';
import { type ValueSource, Values } from './values.ts';
import { ByteReader, ByteWriter } from './writables/bytes.ts';
import { type KeyPart, Misfit, shown } from './writables/writables.ts';

export class ReduceTask implements ValueSource {
  private readonly kernel: Kernel;
  private readonly job: LoadedJob;
  private readonly output: Output;
  private readonly reducers: number;
  private readonly context: Context;
  private readonly layout: LayoutHandle;
  private readonly groupParts: readonly KeyPart[];
  private readonly otherParts: readonly KeyPart[];
  private readonly reader = new ByteReader();
  /** The bytes with which every pair of the group at hand starts. No other group's start with them. */
  private readonly group = new ByteWriter();
  private merge: Merge | undefined;
  /** The merged batch: its column of pairs as an index of words, and how far it has been read. */
  private pairs = 0;
  private rows = 0;
  private row = 0;
  private groups = 0;
  private isReducing = false;

  constructor(kernel: Kernel, job: LoadedJob, output: Output, reducers: number) {
    this.kernel = kernel;
    this.job = job;
    this.output = output;
    this.reducers = reducers;
    this.context = job.contextFor((key, value) => (this.isReducing ? output.emit(key, value) : refuseLateEmit()));
    this.layout = pairLayout(kernel);
    const { parts } = job.definition.key;
    this.groupParts = parts.slice(0, groupParts(job.definition));
    this.otherParts = parts.slice(this.groupParts.length);
  }

  async run(range: KeyRange, task: TaskContext, tally: Tally): Promise<void> {
    using merge = new Merge(this.kernel, { layout: this.layout, holistics: [] }, range, () => task.progress(0));
    this.merge = merge;
    this.groups = 0;
    this.job.reset();
    for (this.mergeBatch(); this.rows > 0 && (await task.proceed()); ) {
      this.isReducing = true;
      this.reduceBatch(task);
      this.isReducing = false;
    }
    this.output.end();
    tally.counters = [['reduce_input_groups', this.groups], ...this.job.takeCounters()];
  }

  hasValue(): boolean {
    if (this.row === this.rows && (this.rows === 0 || !this.mergeBatch())) return false;
    const { view, at } = this.readPair();
    return this.group.isAt(view, at);
  }

  takeValue(): unknown {
    // `hasValue` has just put the reader there.
    const from = this.reader;
    from.at += this.group.length;
    this.row++;
    skipParts(this.otherParts, from);
    return this.job.definition.value.read(from);
  }

  private readPair(): ByteReader {
    const { kernel } = this;
    return this.reader.moveTo(kernel.bytes, kernel.words[this.pairs + this.row * 2] as Address);
  }

  private mergeBatch(): boolean {
    const { kernel } = this;
    const merge = this.merge as Merge;
    this.job.guarded(() => {
      kernel.beginBatch();
      this.rows = merge.next();
    });
    this.pairs = merge.column(0) >>> 2;
    this.row = 0;
    return this.rows > 0;
  }

  /** Reduces the groups that start in the batch at hand. */
  private reduceBatch(task: TaskContext): void {
    const { kernel, job, reader, group } = this;
    const { definition } = job;
    for (const batch = kernel.batchNumber; kernel.batchNumber === batch; this.groups++) {
      const start = this.readPair().at;
      skipParts(this.groupParts, reader);
      group.length = 0;
      group.append(reader.view, start, reader.at);
      reader.at = start;
      const key = definition.key.read(reader);
      this.output.begin(task, this.reducers > 1 ? this.partOf(key) : 0);
      const values = new Values(this);
      try {
        (definition.reduce as Reducer<unknown, unknown>)(key, values, this.context);
      } catch (error) {
        throw job.failureOnKey('reduce', key, error);
      }
      job.check();
      if (values.close()) while (this.hasValue()) this.row++;
    }
  }

  private partOf(key: unknown): number {
    const { reducers } = this;
    const { definition } = this.job;
    if (!definition.partition) return hashPartition(this.groupParts, this.readPair(), reducers);
    try {
      const part = definition.partition(key, reducers);
      if (Number.isInteger(part) && part >= 0 && part < reducers) return part;
      throw new Misfit(`it gave ${shown(part)}, but with --reducers ${reducers} it must give 0 to ${reducers - 1}.`);
    } catch (error) {
      throw this.job.failureOnKey('partition', key, error);
    }
  }
}
