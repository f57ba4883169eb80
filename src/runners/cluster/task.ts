// A map task or a reducer on a cluster: the same executor as a local thread's, fed through the channel.

import type { TaskContext } from '../../exec/task.ts';
import { Executor } from '../../schedule/executor.ts';
import { type Failure, failureOf } from '../../schedule/failure.ts';
import type { Phase } from '../../schedule/work.ts';
import { type KeyRange, rangesFrom } from '../../shuffle/key-ranges.ts';
import { PIECE_BYTES, piecesOf, SpillFile } from '../../shuffle/runs.ts';
import { emptyTally, lineCounters } from '../../source/tally.ts';
import type { OpenSync } from '../../storage/storage.ts';
import { readAt, send, shuffled } from './channel.ts';
import { type ClusterJob, type PhaseReport, reducersOf, type TaskOutcome } from './job.ts';
import { sizeOf } from './plan-job.ts';
import { TaskOutput } from './task-output.ts';

/** A cluster ends a task that it has not heard from for minutes. */
const HEARTBEAT_MS = 1000;

/** Fails the attempt. The cluster decides whether to try again. */
export function fail({ kind, message }: Failure, place = ''): never {
  send('fail', { name: place + message, number: kind === 'usage' ? 2 : 1 });
  process.exit(1);
}

/** Java reads for the task, since it has the cluster's credentials and the blocks on this node. */
function throughChannel({ uris }: ClusterJob): OpenSync {
  return ({ path, size }) => ({
    read: (into, position) =>
      readAt(uris.get(path) as string, position, into.subarray(0, Math.max(size - position, 0))).length,
    [Symbol.dispose]() {},
  });
}

/** A task does not know how many lines come before its split. */
function placeOf(phase: Phase, task: number, { line }: Failure): string {
  const split = phase.kind === 'scan' ? phase.tasks[task] : undefined;
  if (!split || line === undefined) return '';
  return `${split.input.file.path}, line ${line + 1}${split.start > 0 ? ` from byte ${split.start}` : ''}: `;
}

export class ClusterTask {
  private readonly job: ClusterJob;
  private readonly index: number;
  private readonly executor: Executor;
  private readonly output: TaskOutput;
  /** A merge reads its runs side by side, so they are first brought to this node's disk. */
  private readonly fetched = new SpillFile();
  private lastHeard = 0;
  private bytesRead = 0;
  private bytesToRead = 0;

  constructor(job: ClusterJob, index: number) {
    this.job = job;
    this.index = index;
    this.executor = new Executor(job.work, { open: throughChannel(job) });
    this.output = new TaskOutput(job.keepsParts);
  }

  async map(): Promise<void> {
    const { phase, starts } = this.job;
    const [first, end] = [starts[this.index], starts[this.index + 1]] as [number, number];
    if (phase.kind === 'merge') {
      const tasks = phase.tasks.map((range, task) => (task >= first && task < end ? this.fetch(range) : range));
      return this.commit([this.stored(await this.run({ ...phase, tasks }, first, end))]);
    }
    this.bytesToRead = phase.tasks.slice(first, end).reduce((sum, split) => sum + sizeOf(split), 0);
    const report = await this.run(phase, first, end);
    const { lowers } = this.job;
    for (const [stage, keys] of lowers) this.shuffle(stage, rangesFrom(report.runs.get(stage) ?? [], keys));
    if (this.index === 0) this.markEnds();
    this.commit([
      this.stored({ ...report, runs: new Map(report.runs.entries().filter(([stage]) => !lowers.has(stage))) }),
    ]);
  }

  async reduce(): Promise<void> {
    const { index, fetched } = this;
    const received = new Map<string, { stage: number; place: number; start: number; end: number }>();
    for (const [key, bytes] of shuffled()) {
      const name = key.slice(0, key.lastIndexOf(' '));
      const run = received.get(name) ?? {
        stage: Number(key.split(' ')[1]),
        place: fetched.open(),
        start: fetched.length,
      };
      fetched.append(bytes);
      received.set(name, { ...run, end: fetched.length });
    }
    const phases: PhaseReport[] = [];
    for (const [stage, lowers] of this.job.lowers) {
      if (index >= lowers.length) continue;
      const parts = [...received.values()].filter((run) => run.stage === stage);
      const tasks = rangesFrom([], lowers).map((range) => ({ ...range, parts }));
      phases.push(this.stored(await this.run({ kind: 'merge', tasks, stage }, index, index + 1)));
    }
    this.commit(phases);
  }

  private async run(phase: Phase, first: number, end: number): Promise<PhaseReport> {
    const run = await this.executor.begin(phase);
    const outcomes: TaskOutcome[] = [];
    for (let task = first; task < end; task++) {
      const outcome: TaskOutcome = { task, blocks: [], tally: emptyTally() };
      outcomes.push(outcome);
      try {
        await run.runTask(this.contextOf(outcome), outcome.tally);
      } catch (error) {
        outcome.failure = failureOf(error);
        if (!this.job.defersFailures) fail(outcome.failure, placeOf(phase, task, outcome.failure));
      }
      if (outcome.failure || outcome.tally.overranTo !== undefined)
        return { stage: phase.stage, outcomes, runs: new Map() };
      if (outcome.suffices) break;
    }
    return { stage: phase.stage, outcomes, runs: run.finish(true) };
  }

  private contextOf(outcome: TaskOutcome): TaskContext {
    return {
      index: outcome.task,
      rank: outcome.task,
      send: (block) => void outcome.blocks.push(this.output.storeBlock(block)),
      progress: (bytes) => {
        this.bytesRead += bytes;
        this.beat();
      },
      proceed: () => {
        this.beat();
        return true;
      },
      suffice() {
        outcome.suffices = true;
      },
    };
  }

  private beat(): void {
    if (Date.now() - this.lastHeard < HEARTBEAT_MS) return;
    this.lastHeard = Date.now();
    send('progress', { number: this.bytesRead, length: this.bytesToRead });
  }

  /** Keys are `REDUCER STAGE TASK RUN PIECE`, so that the pieces of a run arrive together and in order. */
  private shuffle(stage: number, ranges: readonly KeyRange[]): void {
    for (const [reducer, { parts }] of ranges.entries()) {
      for (const [run, part] of parts.entries()) {
        let piece = 0;
        for (const bytes of piecesOf(part)) {
          const numbers = [this.index, run, piece++].map((number) => String(number).padStart(8, '0'));
          send('shuffle', { name: [reducer, stage, ...numbers].join(' '), bytes });
        }
      }
    }
  }

  /** Gives each reducer an empty piece under a key that sorts last, by which it knows that it has had all others. */
  private markEnds(): void {
    for (let reducer = reducersOf(this.job); reducer-- > 0; ) send('shuffle', { name: `${reducer} end` });
  }

  private fetch(range: KeyRange): KeyRange {
    const { fetched } = this;
    const parts = range.parts.map(({ place, start, end }) => {
      const uri = this.job.uris.get(place as string) as string;
      for (let at = start; at < end; at += PIECE_BYTES)
        fetched.append(readAt(uri, at, Buffer.allocUnsafe(Math.min(PIECE_BYTES, end - at))));
      return { place: fetched.open(), start: fetched.length - (end - start), end: fetched.length };
    });
    return { ...range, parts };
  }

  private stored(report: PhaseReport): PhaseReport {
    const runs = report.runs
      .entries()
      .map(([stage, own]) => [stage, own.map((run) => this.output.storeRun(run))] as const);
    return { ...report, runs: new Map(runs) };
  }

  private commit(phases: readonly PhaseReport[]): void {
    for (const { tally } of phases.flatMap(({ outcomes }) => outcomes)) {
      const shown = tally.counters?.filter(([name]) => this.job.shownCounters.includes(name)) ?? [];
      for (const [name, number] of [...Object.entries(lineCounters(tally)), ...shown]) send('count', { name, number });
    }
    send('count', { name: 'output_rows', number: this.output.rows });
    this.output.commit(phases);
  }
}
