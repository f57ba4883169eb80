// One thread's part in a run: it builds the pipelines of each phase, and runs whichever tasks it is given.

import type { Node } from '../engine/batch.ts';
import { BatchSize } from '../engine/batch-size.ts';
import { Compiler } from '../engine/compiler.ts';
import { GroupSink } from '../engine/group-sink.ts';
import { Grouping } from '../engine/grouping.ts';
import { type Exchange, rankingOf } from '../engine/leaders.ts';
import { mergeRange, mergerFor } from '../engine/merge-task.ts';
import { ByteSink, ColumnSink } from '../engine/output-sink.ts';
import { Pipeline, type Sink } from '../engine/pipeline.ts';
import { type Consumer, ScanTask } from '../engine/scan-task.ts';
import { SortSink } from '../engine/sort-sink.ts';
import { ThreadMemory } from '../engine/thread-memory.ts';
import { SecondReader, TotalsCheck } from '../engine/totals-check.ts';
import {
  type Phase,
  type Segment,
  type Split,
  segmentsOf,
  type Tally,
  type TaskContext,
  type Work,
} from '../engine/work.ts';
import { Scanner } from '../formats/scanner.ts';
import type { Reading } from '../formats/schema.ts';
import { type ByteSource, streamSource } from '../input/byte-source.ts';
import { LineChunks } from '../input/line-chunks.ts';
import { openStream } from '../input/open-stream.ts';
import { IS_NULL } from '../kernel/assembly/codes.ts';
import { Kernel, KernelFault } from '../kernel/kernel.ts';
import { RunError } from '../plan/errors.ts';
import type { AggregateStage, Chain, MapStage, SortStage } from '../plan/plan.ts';
import type { KeyRange } from '../shuffle/key-ranges.ts';
import type { Run, SpillFile } from '../shuffle/runs.ts';
import { Clock } from '../time/clock.ts';
import { BY_PATH, type OpenPipes, type Storage } from './storage.ts';

/** The part of a thread's memory that goes to the results of functions. */
const DICTIONARY_SHARE = 0.2;
/** What a batch may take. It comes out of a thread's overhead. */
const BATCH_SHARE = 0.1;
const LEAST_BATCH_BYTES = 2 << 20;

/** A phase on one thread. */
export interface PhaseRun {
  /** A scan fills the tally as it goes, so that a failure still has its place. */
  runTask(task: TaskContext, tally: Tally): Promise<void>;
  narrow?(exchange: Exchange): Promise<void> | undefined;
  /** Gives the runs that each chain's sink has gathered. */
  finish(isWanted: boolean): Run[][];
  /** The same between two chunks, with the phase going on. */
  peek?(file: SpillFile): Run[][];
}

export class Executor {
  private readonly work: Work;
  private readonly pipes: OpenPipes | undefined;
  private readonly storage: Storage;
  private readonly kernel: Kernel;
  private readonly compiler: Compiler;
  private readonly memory: ThreadMemory;
  private readonly chunks: LineChunks;
  private readonly batchSize: BatchSize;
  private readonly secondReader: SecondReader;

  constructor(work: Work, pipes?: OpenPipes, storage = BY_PATH, clock = new Clock(work.settings)) {
    this.work = work;
    this.pipes = pipes;
    this.storage = storage;
    this.kernel = new Kernel(clock);
    this.compiler = new Compiler(this.kernel, work.settings, work.threadBytes * DICTIONARY_SHARE);
    this.memory = new ThreadMemory(this.kernel, work.threadBytes * (1 - DICTIONARY_SHARE), work.runsAreCheap);
    this.chunks = new LineChunks(this.kernel, work.chunkBytes);
    this.batchSize = new BatchSize(this.kernel, Math.max(work.threadBytes * BATCH_SHARE, LEAST_BATCH_BYTES));
    this.secondReader = new SecondReader(work, (kernel, split) => this.fileSource(kernel, split));
  }

  async begin(phase: Phase): Promise<PhaseRun> {
    const { chains, job } = this.work.plan;
    if (phase.clock) this.kernel.clock.state = phase.clock;
    if (job) return this.beginJob(phase);
    const fed = phase.kind === 'scan' ? chains.map((_chain, index) => index) : [phase.chain];
    const position = phase.kind === 'scan' ? 0 : phase.segment;
    const targets = fed.map((index) => {
      const segment = segmentsOf(chains[index] as Chain)[position] as Segment;
      const isShared = position === 0 && chains[index]?.sharesStartOf !== undefined;
      return { segment, sink: isShared ? undefined : this.sinkFor(index, segment, position) };
    });
    const consumerOf = (columns: readonly Node[], filters: readonly Node[]) =>
      this.consumer(
        targets.flatMap(({ segment, sink }) =>
          sink ? new Pipeline(this.compiler, columns, filters, segment, sink) : [],
        ),
      );
    const runTask =
      phase.kind === 'scan' ? this.scanning(phase.tasks, consumerOf) : await this.merging(phase, consumerOf);
    return {
      runTask: (task, tally) => runTask(task, tally).catch(explainFault),
      // Threads exchange figures once in a phase.
      narrow: (exchange) => (chains.length === 1 ? targets[0]?.sink?.narrow?.(exchange) : undefined),
      finish: (isWanted) => targets.map(({ sink }) => sink?.finish(isWanted) ?? []),
      peek: (file) => targets.map(({ sink }) => sink?.peek?.(file) ?? []),
    };
  }

  close(): void {
    this.memory.close();
  }

  /** A job has one chain. Its scan maps, and its one merge reduces. */
  private async beginJob(phase: Phase): Promise<PhaseRun> {
    const { JobTasks, holdingOutput } = await import('../mapreduce/job-tasks.ts');
    const chain = this.work.plan.chains[0] as Chain;
    const tasks = new JobTasks(this.kernel, this.work, () => [
      this.sinkFor(0, { stages: [], gatherer: undefined }),
      chain.columns.map(({ type }, index) => this.compiler.sourceColumn(index, type)),
    ]);
    if (phase.kind === 'merge') {
      const reducer = tasks.reducer();
      return {
        runTask: (task, tally) =>
          holdingOutput(task, (held) => reducer.run(phase.tasks[task.index] as KeyRange, held, tally)),
        finish: () => [[]],
      };
    }
    const segment = segmentsOf(chain)[0] as Segment;
    const hasFilters = segment.stages.some(({ kind }) => kind === 'filter');
    const sink = tasks.mapper(segment.mapper as MapStage, this.memory);
    const scan = this.scanning(phase.tasks, (columns, filters) =>
      this.consumer([new Pipeline(this.compiler, columns, filters, segment, sink)]),
    );
    return {
      runTask: (task, tally) =>
        holdingOutput(task, (held) => scan(held, tally).then(() => sink.endTask(tally, hasFilters))),
      finish: (isWanted) => [sink.finish(isWanted)],
    };
  }

  private sinkFor(chain: number, { gatherer }: Segment, position = 0): Sink {
    const { kernel, memory, work } = this;
    if (gatherer?.kind === 'aggregate') {
      const next = segmentsOf(work.plan.chains[chain] as Chain)[position + 1];
      return new GroupSink(kernel, new Grouping(gatherer), memory, rankingOf(gatherer, next));
    }
    if (gatherer?.kind === 'sort') return new SortSink(kernel, gatherer, memory);
    if (work.encoding === 'columns') return new ColumnSink(kernel, chain);
    return new ByteSink(kernel, chain, work.plan.chains[chain] as Chain, work.encoding, work.parts);
  }

  private consumer(pipelines: readonly Pipeline[]): Consumer {
    const { compiler, memory, batchSize } = this;
    batchSize.expect(pipelines.reduce((sum, { inputs }) => sum + inputs.length, compiler.nodeCount));
    const keptBytes = () =>
      pipelines.reduce((sum, { sink }) => sum + (sink.madeBytes ?? 0), compiler.budget.addedBytes + memory.tableBytes);
    return {
      push(batch, task) {
        const before = keptBytes();
        let leftOut = 0;
        for (const pipeline of pipelines) leftOut += pipeline.push(batch, task);
        batchSize.learn(batch.rows, Math.max(keptBytes() - before, 0));
        memory.keepWithinLimit();
        return leftOut;
      },
      flush(task, isUrgent) {
        for (const { sink } of pipelines) sink.flush?.(task, isUrgent);
      },
      isFull: () => pipelines.every(({ sink }) => sink.isFull?.()),
    };
  }

  private scanning(splits: readonly Split[], consumerOf: ConsumerFactory): PhaseRun['runTask'] {
    const compiled = new Map<number, { scanner: Scanner; consumer: Consumer }>();
    const compile = async ({ scanner: setup, columns, condition }: Reading) => {
      const { nodes, fields } = this.compiler.overSource(condition ? [...columns, condition] : columns);
      const consumer = consumerOf(nodes.slice(0, columns.length), nodes.slice(columns.length));
      await this.compiler.ready();
      const time = nodes[this.work.plan.filteredTime ?? -1];
      return {
        consumer: time ? countingUntimed(consumer, time) : consumer,
        scanner: new Scanner(this.kernel, setup, fields),
      };
    };
    return async (task, tally) => {
      const split = splits[task.index] as Split;
      const { reading, file } = split.input;
      const { scanner, consumer } = compiled.get(reading) ?? (await compile(this.work.readings[reading] as Reading));
      compiled.set(reading, { scanner, consumer });
      const totals = TotalsCheck.of(this.work, this.secondReader, splits, task);
      const source = await this.sourceOf(split, task, tally);
      try {
        await new ScanTask(this.work, split, scanner, this.chunks, task, tally, totals).run(source, consumer);
      } finally {
        source.close();
        tally.bytes = this.pipes?.get(file.path)?.bytesRead() ?? tally.bytes;
      }
    };
  }

  private sourceOf(split: Split, task: TaskContext, tally: Tally): ByteSource | Promise<ByteSource> {
    const pipe = this.pipes?.get(split.input.file.path);
    if (pipe) return streamSource(this.kernel, pipe.stream);
    return this.fileSource(this.kernel, split, (bytes) => {
      tally.bytes += bytes;
      task.progress(bytes);
    });
  }

  private fileSource(kernel: Kernel, split: Split, onRead?: (bytes: number) => void): ByteSource | Promise<ByteSource> {
    const { file, isPlain } = split.input;
    if (isPlain) return this.storage.ranges(kernel, split);
    const { inputEncoding: encoding, mostWindowBytes } = this.work;
    const source = this.storage.whole?.(file);
    return streamSource(kernel, openStream(file, { encoding, mostWindowBytes, onRead, source }));
  }

  private async merging(
    phase: Extract<Phase, { kind: 'merge' }>,
    consumerOf: ConsumerFactory,
  ): Promise<PhaseRun['runTask']> {
    const { gatherer } = segmentsOf(this.work.plan.chains[phase.chain] as Chain)[phase.segment - 1] as Segment;
    const merger = mergerFor(this.kernel, gatherer as AggregateStage | SortStage);
    const consumer = consumerOf(
      merger.types.map((type, index) => this.compiler.sourceColumn(index, type)),
      [],
    );
    await this.compiler.ready();
    return (task) =>
      mergeRange(this.kernel, merger, phase.tasks[task.index] as (typeof phase.tasks)[number], consumer, task);
  }
}

type ConsumerFactory = (columns: readonly Node[], filters: readonly Node[]) => Consumer;

/** The times are read first, which also lets them move the clock before a literal is read on it. */
function countingUntimed(consumer: Consumer, time: Node): Consumer {
  return {
    ...consumer,
    push(batch, task) {
      batch.source.noteUntimed?.(batch.select(batch.column(time), IS_NULL).batch.rows);
      return consumer.push(batch, task);
    },
  };
}

/** The faults of expressions have been explained where they arose, so what is left is a sum's. */
function explainFault(error: unknown): never {
  if (error instanceof KernelFault)
    throw new RunError('a sum does not fit a 64-bit integer. Sum CAST(… AS DOUBLE) for its rounded value.');
  throw error;
}
