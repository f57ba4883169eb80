// What every thread does in a phase, the main one included: claim the next task from a shared counter, run it, and
// report. So no thread ever waits to be given work, and one that starts late simply claims less.

import type { KeepAlive } from '../../base/keep-alive.ts';
import type { Block, TaskContext } from '../../exec/task.ts';
import type { Executor, PhaseRun } from '../../schedule/executor.ts';
import { type Failure, failureOf } from '../../schedule/failure.ts';
import type { Phase, Work } from '../../schedule/work.ts';
import type { StageRuns } from '../../shuffle/runs.ts';
import { emptyTally, type Tally } from '../../source/tally.ts';
import type { Board } from './board.ts';

export type Report =
  | { readonly kind: 'block'; readonly task: number; readonly block: Block; readonly weight: number }
  | { readonly kind: 'done'; readonly task: number; readonly tally: Tally; readonly failure?: Failure }
  | { readonly kind: 'finished'; readonly runs: StageRuns; readonly failure?: Failure };

/** What a waiting block takes beside its bytes. Each of thousands of small files may give one. */
const BLOCK_OVERHEAD = 1024;

/** Holds a thread back while too much of its output waits to be written. */
export class Credit {
  private readonly mostBytes: number;
  private unwritten = 0;
  private resume: (() => void) | undefined;

  /** Less than a task's output would leave the thread idle until its turn. */
  constructor({ threadBytes, encoding }: Work) {
    this.mostBytes = Math.max(
      Math.min(threadBytes / 2, 8 << 20),
      encoding === 'columns' ? 0 : Math.min(threadBytes / 8, 48 << 20),
    );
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

function contextOf(index: number, board: Board, link: Link): TaskContext {
  const isNeeded = () => index < board.needed;
  return {
    index,
    send(block) {
      const weight = block.data.length + BLOCK_OVERHEAD;
      link.credit.take(weight);
      link.report({ kind: 'block', task: index, block, weight });
    },
    progress: (bytes) => board.addBytes(bytes),
    proceed: () => (link.credit.wait() ?? link.pause())?.then(isNeeded) ?? isNeeded(),
    suffice: () => board.needOnly(index + 1),
  };
}

export async function workOn(executor: Executor, phase: Phase, board: Board, link: Link): Promise<void> {
  let run: PhaseRun | undefined;
  let tasksRun = 0;
  for (let task = board.claim(); task !== undefined; task = board.claim(), tasksRun++) {
    const tally = emptyTally();
    const context = contextOf(task, board, link);
    try {
      run ??= await executor.begin(phase);
      await run.runTask(context, tally);
      link.report({ kind: 'done', task, tally });
      await context.proceed();
    } catch (error) {
      // The tasks before this one go on: one of them may fail too, and the first failure in the input is the one to tell.
      context.suffice();
      link.report({ kind: 'done', task, tally, failure: failureOf(error) });
    }
  }
  try {
    if (board.isWhole) await run?.prune?.((own) => board.exchange(own, tasksRun));
    link.report({ kind: 'finished', runs: run?.finish(board.needed > 0) ?? new Map() });
  } catch (error) {
    link.report({ kind: 'finished', runs: new Map(), failure: failureOf(error) });
  }
}
