// What every thread does in a phase, the main one included: claim the next task from a shared counter, run it, and
// report. So no thread ever waits to be given work, and one that starts late simply claims less. When no task is left,
// it helps with those that read a stream.

import type { KeepAlive } from '../../base/keep-alive.ts';
import type { Block } from '../../exec/task.ts';
import type { Executor, PhaseRun } from '../../schedule/executor.ts';
import { type Failure, failureOf } from '../../schedule/failure.ts';
import type { Phase, Work } from '../../schedule/work.ts';
import type { StageRuns } from '../../shuffle/runs.ts';
import type { ScanInput } from '../../source/splits.ts';
import { emptyTally, type Tally } from '../../source/tally.ts';
import type { ScanContext } from '../../source/text/segment.ts';
import type { Board } from './board.ts';
import { borrowSegment, StreamReader, type StreamSegment } from './segments.ts';
import type { SharedStream } from './shared-stream.ts';

export type Report =
  | { readonly kind: 'block'; readonly rank: number; readonly block: Block; readonly weight: number }
  | {
      readonly kind: 'done';
      readonly rank: number;
      readonly tally: Tally;
      readonly endsTask: boolean;
      readonly failure?: Failure;
    }
  | { readonly kind: 'finished'; readonly runs: StageRuns; readonly failure?: Failure };

/** What a waiting block takes beside its bytes. Each of thousands of small files may give one. */
const BLOCK_OVERHEAD = 1024;

/** Holds a thread back while too much of its output waits to be written. */
export class Credit {
  private readonly mostBytes: number;
  private unwritten = 0;
  private resume: (() => void) | undefined;

  /** Less than a task's output would leave the thread idle until its turn, or while a row group is written. */
  constructor({ threadBytes, runsAhead }: Work) {
    this.mostBytes = Math.max(Math.min(threadBytes / 2, 8 << 20), runsAhead ? Math.min(threadBytes / 8, 48 << 20) : 0);
  }

  take(weight: number): void {
    this.unwritten += weight;
  }

  give(weight: number): void {
    this.unwritten -= weight;
    if (this.unwritten <= this.mostBytes) this.resume?.();
  }

  wait(): Promise<void> | undefined {
    if (this.unwritten <= this.mostBytes) return undefined;
    return new Promise((resolve) => {
      this.resume = resolve;
    });
  }
}

export interface Link {
  readonly credit: Credit;
  report(report: Report): void;
  /** Lets the thread's event loop run, if it is time to. */
  pause(): Promise<void> | undefined;
}

/** The global `performance` takes a millisecond to load. */
export const nowMs = () => process.uptime() * 1000;

/** How long a thread works before it lets timers, signals and messages through. */
const TURN_MS = 4;

export function takingTurns(onTurnEnd: () => void, keepAlive?: KeepAlive): Link['pause'] {
  let turnBegan = nowMs();
  return () => {
    if (nowMs() - turnBegan < TURN_MS) return undefined;
    onTurnEnd();
    const { promise, resolve } = Promise.withResolvers<void>();
    const nextTurn = setImmediate(resolve);
    keepAlive?.add(nextTurn);
    return promise.then(() => {
      keepAlive?.delete(nextTurn);
      turnBegan = nowMs();
    });
  };
}

function contextOf(index: number, segment: StreamSegment | undefined, board: Board, link: Link): ScanContext {
  const isNeeded = () => index < board.needed;
  const rank = index * board.ranksPerTask + (segment?.cursor.segment ?? 0);
  return {
    index,
    rank,
    segment,
    send(block) {
      const weight = block.data.length + BLOCK_OVERHEAD;
      link.credit.take(weight);
      link.report({ kind: 'block', rank, block, weight });
    },
    progress: (bytes) => board.addBytes(bytes),
    proceed: () => (link.credit.wait() ?? link.pause())?.then(isNeeded) ?? isNeeded(),
    suffice() {
      segment?.stop();
      board.needOnly(index + 1);
    },
  };
}

/** A thread that `onlyHelps` claims no task. */
export async function workOn(
  executor: Executor,
  phase: Phase,
  board: Board,
  link: Link,
  onlyHelps = false,
): Promise<void> {
  let run: PhaseRun | undefined;
  let [tasksRun, latestTask] = [0, 0];

  /** Tells whether another segment follows. */
  async function runTask(task: number, segment?: StreamSegment): Promise<boolean> {
    const tally = emptyTally();
    const context = contextOf(task, segment, board, link);
    const { rank } = context;
    latestTask = task;
    try {
      run ??= await executor.begin(phase);
      await run.runTask(context, tally);
      const goesOn = segment?.goesOn === true;
      link.report({ kind: 'done', rank, tally, endsTask: !goesOn });
      await context.proceed();
      return goesOn;
    } catch (error) {
      // The tasks before this one go on: one of them may fail too, and the first failure in the input is the one to tell.
      context.suffice();
      link.report({ kind: 'done', rank, tally, endsTask: true, failure: failureOf(error) });
      return false;
    }
  }

  async function readStream(task: number, stream: SharedStream, input: ScanInput): Promise<void> {
    using reader = new StreamReader(board, stream, task, input);
    let segment: StreamSegment | undefined = reader.first;
    while (segment && (await runTask(task, segment))) segment = await reader.nextSegment(link.pause);
  }

  for (let task = onlyHelps ? undefined : board.claim(); task !== undefined; task = board.claim(), tasksRun++) {
    const input = phase.kind === 'scan' ? phase.tasks[task]?.input : undefined;
    const stream = input && !input.isPlain && board.ownStream;
    await (stream ? readStream(task, stream, input) : runTask(task));
  }
  for (; board.hasStreamsLeft; tasksRun++) {
    const segment = await borrowSegment(board, board.terms.onlyForward ? latestTask : 0);
    if (!segment) break;
    board.noteBorrowed();
    await runTask(segment.cursor.task, segment);
  }
  try {
    if (board.isWhole) await run?.prune?.((own) => board.exchange(own, tasksRun));
    link.report({ kind: 'finished', runs: run?.finish(board.needed > 0) ?? new Map() });
  } catch (error) {
    link.report({ kind: 'finished', runs: new Map(), failure: failureOf(error) });
  }
}
