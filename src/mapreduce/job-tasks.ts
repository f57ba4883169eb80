// A job's stages on one thread, as the executor asks for them.

import type { Node } from '../exec/batch.ts';
import type { Sink } from '../exec/pipeline.ts';
import type { Encoding } from '../exec/task.ts';
import type { ThreadMemory } from '../exec/thread-memory.ts';
import type { Reading } from '../formats/schema.ts';
import type { Kernel } from '../kernel/kernel.ts';
import type { JobCode } from '../plan/plan.ts';
import type { Mapper } from '../plan/relation.ts';
import { LateKeys } from './late-keys.ts';
import { LoadedJob } from './loaded-job.ts';
import { MapSink } from './map-sink.ts';
import { type Output, RowOutput, TextOutput } from './outputs.ts';
import { ReduceTask } from './reduce-task.ts';
import { ShuffleOutput } from './shuffle-output.ts';

export { holdingOutput } from './held-output.ts';

/** The sink of the job's result, and the columns that it takes. */
type ResultSink = () => readonly [Sink, readonly Node[]];

interface Work {
  readonly job: JobCode;
  readonly readings: readonly Reading[];
  readonly encoding: Encoding;
  readonly parts?: number | undefined;
}

export class JobTasks {
  private readonly kernel: Kernel;
  private readonly work: Work;
  private readonly job: LoadedJob;
  private readonly resultSink: ResultSink;

  constructor(kernel: Kernel, work: Work, resultSink: ResultSink) {
    this.kernel = kernel;
    this.work = work;
    this.job = LoadedJob.from(work.job);
    this.resultSink = resultSink;
  }

  mapper(stage: Mapper, memory: ThreadMemory): MapSink {
    const { kernel, job } = this;
    const output = job.definition.reduce ? new ShuffleOutput(kernel, job, memory) : this.result();
    return new MapSink(kernel, job, stage, output, LateKeys.of(this.work.readings));
  }

  reducer(): ReduceTask {
    return new ReduceTask(this.kernel, this.job, this.result(), this.work.parts ?? 1);
  }

  private result(): Output {
    const { kernel, job } = this;
    return this.work.encoding === 'tsv'
      ? new TextOutput(job, this.work.parts ?? 1)
      : new RowOutput(kernel, job, ...this.resultSink());
  }
}
