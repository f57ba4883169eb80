// Runs phases on the threads of this process, and hands over what their tasks produce in the tasks' order.
// The main thread works too, so a small run starts no worker, and a large one does not wait for any.

import type { KeepAlive } from '../../base/keep-alive.ts';
import { Executor } from '../../schedule/executor.ts';
import { errorOf } from '../../schedule/failure.ts';
import type { PhaseListener, PhaseOptions, Runner } from '../../schedule/runner.ts';
import type { Phase, Work } from '../../schedule/work.ts';
import { joinRuns, type StageRuns } from '../../shuffle/runs.ts';
import type { OpenPipes } from '../../source/held-pipes.ts';
import { Board } from './board.ts';
import { Inbox, type Reporter } from './inbox.ts';
import { type FromWorker, type Lease, ThreadPool } from './pool.ts';
import { streamTermsFor } from './stream-terms.ts';
import { Credit, type Link, nowMs, takingTurns, workOn } from './work-loop.ts';

/** A phase that still has tasks after this long gets workers, however small it looked. */
const SLOW_PHASE_MS = 40;

const LEAST_JOB_HEAP_MB = 40;

/** By default the main thread runs alone. */
interface Threads {
  readonly threads?: number;
  readonly pool?: ThreadPool;
  readonly pipes?: OpenPipes;
  readonly keepAlive?: KeepAlive | undefined;
}

export class ThreadRunner implements Runner {
  private readonly work: Work;
  private readonly threads: number;
  private readonly pool: ThreadPool;
  private readonly ownsPool: boolean;
  private readonly executor: Executor;
  private readonly credit: Credit;
  private readonly keepAlive: KeepAlive | undefined;
  private readonly self: Reporter = { giveCredit: (weight) => this.credit.give(weight) };
  private readonly workers: Lease[] = [];
  private round = 0;
  private inbox = new Inbox();
  private board = Board.forTasks(0, 0);
  private working: Promise<void> = Promise.resolve();
  private stop: { readonly reason: unknown } | undefined;

  constructor(work: Work, { threads = 1, pool, pipes, keepAlive }: Threads = {}) {
    this.keepAlive = keepAlive;
    this.work = work;
    this.credit = new Credit(work);
    this.threads = threads;
    this.executor = new Executor(work, { pipes });
    // What a job keeps in its own variables cannot be spilled, and nothing but its thread's end can stop its code.
    this.ownsPool = !pool || work.plan.job !== undefined;
    this.pool = pool && !this.ownsPool ? pool : new ThreadPool(Math.max(work.threadBytes / 2 ** 20, LEAST_JOB_HEAP_MB));
  }

  /** How many bytes of input the current phase has read. */
  get bytesRead(): number {
    return this.board.bytes;
  }

  async runPhase(
    phase: Phase,
    listener: PhaseListener,
    { isLong, isMainOnly = false }: PhaseOptions,
  ): Promise<StageRuns> {
    await this.working;
    if (this.stop) throw this.stop.reason;
    const inbox = new Inbox();
    const terms = streamTermsFor(this.work, phase, this.threads, isMainOnly);
    const board = Board.forTasks(phase.tasks.length, this.threads, terms);
    [this.inbox, this.board] = [inbox, board];
    const message = { kind: 'phase', round: ++this.round, phase, board: board.memory, onlyHelps: isMainOnly } as const;
    // A user's job may take any time over one call, and the main thread must stay free for signals and for its host.
    const ownShare = isMainOnly || !this.work.plan.job ? 1 : 0;
    const enlist = () => {
      const wanted = Math.max(isMainOnly ? 0 : board.unclaimed, board.threadsForStreams - ownShare);
      while (this.workers.length < Math.min(this.threads - ownShare, wanted)) this.addWorker().post(message);
    };
    if (board.hasStreamsLeft || (!isMainOnly && phase.tasks.length > ownShare))
      for (const worker of this.workers) worker.post(message);

    const began = nowMs();
    const pause = takingTurns(() => {
      if (nowMs() - began > SLOW_PHASE_MS) enlist();
    }, this.keepAlive);
    const link: Link = { credit: this.credit, pause, report: (report) => inbox.put(this.self, report) };
    if (ownShare) this.working = workOn(this.executor, phase, board, link);
    if (isLong || !ownShare || this.pool.isStarted) enlist();
    try {
      return await this.collect(inbox, board, listener);
    } finally {
      board.needOnly(0);
      inbox.close();
    }
  }

  /** Makes the phase at hand, and any later one, throw. */
  abort(reason: unknown): void {
    this.stop ??= { reason };
    this.inbox.abort(reason);
  }

  /** Does not wait for the main thread's task, which may be waiting for a pipe that stays silent. */
  close(): void {
    for (const worker of this.workers) worker[Symbol.dispose]();
    if (this.ownsPool) this.pool.close();
    void this.working.finally(() => this.executor.close());
  }

  private async collect(inbox: Inbox, board: Board, listener: PhaseListener): Promise<StageRuns> {
    const contributors = new Set<Reporter>();
    for (let task = 0, segment = 0; task < board.needed; ) {
      const { from, report } = await inbox.next(task * board.ranksPerTask + segment);
      if (report.kind === 'block') {
        try {
          await listener.block(report.block, task);
        } finally {
          from.giveCredit(report.weight);
        }
        continue;
      }
      contributors.add(from);
      listener.done?.(task, report.tally, report.failure, report.endsTask);
      if (report.failure) throw errorOf(report.failure);
      [task, segment] = report.endsTask ? [task + 1, 0] : [task, segment + 1];
    }
    inbox.close();
    const runs: StageRuns[] = [];
    for (const thread of contributors) {
      const finished = await inbox.finishOf(thread);
      if (finished.failure) throw errorOf(finished.failure);
      runs.push(finished.runs);
    }
    return joinRuns(runs);
  }

  private addWorker(): Lease {
    const reporter: Reporter = { giveCredit: (weight) => worker.post({ kind: 'credit', weight }) };
    const onReports = ({ round, reports }: FromWorker) => {
      for (const report of reports) {
        if (round === this.round) this.inbox.put(reporter, report);
        else if (report.kind === 'block') reporter.giveCredit(report.weight);
      }
    };
    const onDeath = (error: Error) => this.abort(error);
    const worker = this.pool.thread(this.workers.length).lease(this.work, { onReports, onDeath }, this.keepAlive);
    this.workers.push(worker);
    return worker;
  }
}
