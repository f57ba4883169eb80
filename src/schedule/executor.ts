// One thread's part in a run: it builds the pipelines of each phase, and runs whichever tasks it is given.

import { RunError } from '../base/errors.ts';
import { BatchSize } from '../exec/batch-size.ts';
import { Compiler } from '../exec/expressions/compiler.ts';
import { GroupSink } from '../exec/group-sink.ts';
import { Grouping } from '../exec/grouping.ts';
import { mergeRange, mergerFor } from '../exec/merge-task.ts';
import { ByteSink, ColumnSink } from '../exec/output-sink.ts';
import type { ConsumerFactory } from '../exec/pipeline.ts';
import { CompiledPipelines, type Consumer, type Sink } from '../exec/pipeline.ts';
import { SortSink } from '../exec/sort-sink.ts';
import type { TaskContext } from '../exec/task.ts';
import { ThreadMemory } from '../exec/thread-memory.ts';
import { type Exchange, topKOf } from '../exec/top-k.ts';
import { pushValues } from '../exec/values.ts';
import { Kernel, KernelFault } from '../kernel/kernel.ts';
import type { JobCode } from '../plan/plan.ts';
import { fedBy, type Output, type Pipeline, type Stage } from '../plan/plan.ts';
import { type Aggregation, type Mapper, type Relation, type Sort, typesOf } from '../plan/relation.ts';
import type { KeyRange } from '../shuffle/key-ranges.ts';
import type { Run, SpillFile, StageRuns } from '../shuffle/runs.ts';
import type { Tally } from '../source/tally.ts';
import { type Inputs, TextScan } from '../source/text/text-scan.ts';
import { Clock } from '../time/clock.ts';
import type { Phase, Work } from './work.ts';

/** The part of a thread's memory that goes to the results of functions. */
const DICTIONARY_SHARE = 0.2;
/** What a batch may take. It comes out of a thread's overhead. */
const BATCH_SHARE = 0.1;
const LEAST_BATCH_BYTES = 2 << 20;

/** A phase on one thread. */
export interface PhaseRun {
  /** A scan fills the tally as it goes, so that a failure still has its place. */
  runTask(task: TaskContext, tally: Tally): Promise<void>;
  prune?(exchange: Exchange): Promise<void> | undefined;
  finish(isWanted: boolean): StageRuns;
  /** The same between two chunks, with the phase going on. */
  snapshot?(file: SpillFile): StageRuns;
  drain?(file: SpillFile): StageRuns;
}

export class Executor {
  private readonly work: Work;
  private readonly kernel: Kernel;
  private readonly compiler: Compiler;
  private readonly memory: ThreadMemory;
  private readonly text: TextScan;
  private readonly batchSize: BatchSize;

  constructor(work: Work, inputs: Inputs = {}, clock = new Clock(work.settings)) {
    this.work = work;
    this.kernel = new Kernel(clock);
    this.compiler = new Compiler(this.kernel, work.settings, work.threadBytes * DICTIONARY_SHARE);
    this.memory = new ThreadMemory(this.kernel, work.threadBytes * (1 - DICTIONARY_SHARE), work.runsAreCheap);
    this.text = new TextScan(work.scan, this.kernel, this.compiler, inputs);
    this.batchSize = new BatchSize(this.kernel, Math.max(work.threadBytes * BATCH_SHARE, LEAST_BATCH_BYTES));
  }

  async begin(phase: Phase): Promise<PhaseRun> {
    const { plan } = this.work;
    if (phase.clock) this.kernel.clock.state = phase.clock;
    const stage = plan.stages[phase.stage] as Stage;
    if (plan.job) return this.beginJob(phase, stage.pipelines[0] as Pipeline);
    const fed = new Map(fedBy(stage).map((index) => [index, this.breakerSink(phase.stage, index)]));
    const sinks = stage.pipelines.map(
      ({ sink }) => (sink.kind === 'stage' && fed.get(sink.index)) || this.outputSink(sink.index),
    );
    const consumerOf = this.consumerFactory(stage.pipelines, sinks);
    const runTask =
      phase.kind === 'scan'
        ? this.text.begin(phase.tasks, consumerOf, plan.filteredTime)
        : await this.merging(stage.source, phase.tasks, consumerOf);
    const byStage = (runsOf: (sink: Sink) => Run[] | undefined) =>
      new Map(fed.entries().map(([index, sink]) => [index, runsOf(sink) ?? []]));
    return {
      runTask: (task, tally) => runTask(task, tally).catch(explainFault),
      // Threads exchange figures once in a phase.
      prune: (exchange) => (fed.size === 1 ? fed.values().next().value?.prune?.(exchange) : undefined),
      finish: (isWanted) => byStage((sink) => sink.finish(isWanted)),
      snapshot: (file) => byStage((sink) => sink.snapshot?.(file)),
      drain: (file) => byStage((sink) => sink.drain?.(file)),
    };
  }

  close(): void {
    this.memory.close();
    this.kernel[Symbol.dispose]();
  }

  /** A job's scan maps, and its one merge reduces. */
  private async beginJob(phase: Phase, pipeline: Pipeline): Promise<PhaseRun> {
    const { JobTasks, holdingOutput } = await import('../mapreduce/job-tasks.ts');
    const { columns } = this.work.plan.outputs[0] as Output;
    const tasks = new JobTasks(
      this.kernel,
      { ...this.work, job: this.work.plan.job as JobCode, readings: this.work.scan.readings },
      () => [this.outputSink(0), columns.map(({ type }, index) => this.compiler.sourceColumn(index, type))],
    );
    if (phase.kind === 'merge') {
      const reducer = tasks.reducer();
      return {
        runTask: (task, tally) =>
          holdingOutput(task, (held) => reducer.run(phase.tasks[task.index] as KeyRange, held, tally)),
        finish: () => new Map(),
      };
    }
    const hasFilters = pipeline.operators.some(({ kind }) => kind === 'filter');
    const sink = tasks.mapper(pipeline.mapper as Mapper, this.memory);
    const scan = this.text.begin(phase.tasks, this.consumerFactory([pipeline], [sink]), this.work.plan.filteredTime);
    return {
      runTask: (task, tally) =>
        holdingOutput(task, (held) => scan(held, tally).then(() => sink.endTask(tally, hasFilters))),
      finish(isWanted) {
        const runs = sink.finish(isWanted);
        return new Map(pipeline.sink.kind === 'stage' ? [[pipeline.sink.index, runs]] : []);
      },
    };
  }

  private breakerSink(feeder: number, index: number): Sink {
    const { kernel, memory, work } = this;
    const breaker = work.plan.stages[index]?.source as Aggregation | Sort;
    if (breaker.kind === 'sort') return new SortSink(kernel, breaker, memory);
    return new GroupSink(
      kernel,
      new Grouping(breaker),
      memory,
      this.compiler.dictionaries,
      topKOf(work.plan, feeder, index),
    );
  }

  private outputSink(index: number): Sink {
    const { kernel, work } = this;
    if (work.encoding === 'columns') return new ColumnSink(kernel, index);
    return new ByteSink(kernel, index, work.plan.outputs[index] as Output, work.encoding, work.parts);
  }

  private consumerFactory(pipelines: readonly Pipeline[], sinks: readonly Sink[]): ConsumerFactory {
    return (columns, filters) =>
      this.consumer(new CompiledPipelines(this.compiler, columns, filters, pipelines, sinks), sinks);
  }

  private consumer(pipelines: CompiledPipelines, sinks: readonly Sink[]): Consumer {
    const { compiler, memory, batchSize } = this;
    const { budget } = compiler.dictionaries;
    batchSize.expect(pipelines.inputCount + compiler.nodeCount);
    const keptBytes = () =>
      sinks.reduce((sum, sink) => sum + (sink.madeBytes ?? 0), budget.addedBytes + memory.tableBytes);
    return {
      push(batch, task) {
        const before = keptBytes();
        const leftOut = pipelines.push(batch, task);
        batchSize.learn(batch.rows, Math.max(keptBytes() - before, 0));
        memory.keepWithinLimit();
        return leftOut;
      },
      flush(task, isUrgent) {
        for (const sink of sinks) sink.flush?.(task, isUrgent);
      },
      isFull: () => sinks.every((sink) => sink.isFull?.()),
    };
  }

  private async merging(
    source: Stage['source'],
    ranges: readonly KeyRange[],
    consumerOf: ConsumerFactory,
  ): Promise<PhaseRun['runTask']> {
    const { kernel, compiler } = this;
    const consumer = consumerOf(
      typesOf(source as Relation).map((type, index) => compiler.sourceColumn(index, type)),
      [],
    );
    await compiler.ready();
    if (source.kind === 'values') return async (task) => pushValues(kernel, source, consumer, task);
    const merger = mergerFor(kernel, source as Aggregation | Sort);
    return (task) => mergeRange(kernel, merger, ranges[task.index] as KeyRange, consumer, task);
  }
}

/** The faults of expressions have been explained where they arose, so what is left is a sum's. */
function explainFault(error: unknown): never {
  if (error instanceof KernelFault)
    throw new RunError('a sum does not fit a 64-bit integer. Sum CAST(… AS DOUBLE) for its rounded value.');
  throw error;
}
