import type { Batch, Node } from '../exec/batch.ts';
import type { Sink } from '../exec/pipeline.ts';
import type { TaskContext } from '../exec/task.ts';
import type { Kernel } from '../kernel/kernel.ts';
import { interruptibly } from '../output/clean-up.ts';
import type { Expression } from '../plan/expression.ts';
import type { Mapper } from '../plan/relation.ts';
import type { Run } from '../shuffle/runs.ts';
import type { Tally } from '../source/tally.ts';
import { InputRecord } from './input-record.ts';
import type { LateKeys } from './late-keys.ts';
import { type Context, type LoadedJob, refuseLateEmit } from './loaded-job.ts';
import type { Output } from './outputs.ts';

/** Calls a job's `map` on each row. */
export class MapSink implements Sink {
  readonly isLazy = true;
  private readonly job: LoadedJob;
  private readonly output: Output;
  private readonly input: InputRecord;
  private readonly context: Context;
  private readonly lateKeys: LateKeys | undefined;
  private emitted = 0;
  private isMapping = false;

  constructor(kernel: Kernel, job: LoadedJob, { fields }: Mapper, output: Output, lateKeys: LateKeys | undefined) {
    this.lateKeys = lateKeys;
    this.job = job;
    this.output = output;
    this.input = new InputRecord(kernel, fields, (step) => job.guarded(step), lateKeys);
    this.context = job.contextFor((key, value) => {
      if (!this.isMapping) refuseLateEmit();
      output.emit(key, value);
      this.emitted++;
    });
    // A scan that starts over does not keep what its first attempt counted.
    job.reset();
  }

  inputs(columns: readonly Expression[]): readonly Expression[] {
    return columns;
  }

  take(batch: Batch, inputs: readonly Node[], task: TaskContext): void {
    const { input, context, job } = this;
    const definition = job.definition as { map(input: unknown, job: Context): void };
    input.open(batch, inputs);
    this.output.begin(task, 0);
    this.isMapping = true;
    try {
      interruptibly(() => {
        for (let row = 0; row < batch.rows; row++) definition.map(input.at(row), context);
      });
    } catch (error) {
      throw batch.failure(input.row, job.describe('map', error));
    }
    this.isMapping = false;
    job.check();
  }

  flush(_task: TaskContext, isUrgent: boolean): void {
    if (isUrgent) this.output.flush();
  }

  endTask(tally: Tally, hasFilters: boolean): void {
    this.output.end();
    this.lateKeys?.endTask(tally);
    // A record's time is scanned in case the job asks for it. One that does not needs no notice on zones and years.
    if (!hasFilters && !this.input.gaveTime) tally.sightings = 0;
    tally.counters = [['map_output_records', this.emitted], ...this.job.takeCounters()];
    this.emitted = 0;
  }

  finish(isWanted: boolean): Run[] {
    return this.output.finish?.(isWanted) ?? [];
  }
}
