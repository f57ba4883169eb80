// Worker threads, which start when they are first needed and serve any number of runs, also side by side.

import type { Worker } from 'node:worker_threads';
import { RunError } from '../../base/errors.ts';
import type { KeepAlive } from '../../base/keep-alive.ts';
import { errorCode, reasonOf } from '../../base/system-error.ts';
import { kernelModule } from '../../kernel/kernel.ts';
import type { Phase, Work } from '../../schedule/work.ts';
import type { BoardMemory } from './board.ts';
import type { Report } from './work-loop.ts';

/** A round is one attempt at a phase. A worker may still report on a round that has ended without it. */
export type Order =
  | { readonly kind: 'begin'; readonly work: Work }
  | {
      readonly kind: 'phase';
      readonly round: number;
      readonly phase: Phase;
      readonly board: BoardMemory;
      readonly onlyHelps: boolean;
    }
  | { readonly kind: 'credit'; readonly weight: number }
  | { readonly kind: 'end' };

export type ToWorker = Order & { readonly run: number };

export interface FromWorker {
  readonly run: number;
  readonly round: number;
  readonly reports: readonly Report[];
}

interface RunListener {
  onReports(message: FromWorker): void;
  onDeath(error: Error): void;
}

/** One run's use of a thread, until it is disposed of. */
export interface Lease extends Disposable {
  post(order: Order): void;
}

/** Batches leave little garbage, and a small nursery keeps each thread's memory low. */
const YOUNG_GENERATION_MB = 8;
const JOB_OUT_OF_MEMORY = 'the job ran out of memory. Raise --memory, or keep less in its variables.';

class Thread {
  isAlive = true;
  private readonly worker: Worker;
  private readonly runs = new Map<number, RunListener>();
  /** The runs that someone waits for. With none, the thread does not keep the process alive. */
  private readonly awaited = new Set<number>();
  private lastRun = 0;

  constructor(jobHeapMegabytes: number | undefined) {
    // Only a job may print, and passing that on would load Node's sockets.
    const isMute = jobHeapMegabytes === undefined;
    // Loaded here, so that a small run does without it.
    this.worker = new (process.getBuiltinModule('node:worker_threads').Worker)(
      new URL('./worker.cjs', import.meta.url),
      {
        workerData: kernelModule(),
        // The host's own flags, such as a loader or --input-type, are not for this file.
        execArgv: [],
        stdout: isMute,
        stderr: isMute,
        resourceLimits: { maxYoungGenerationSizeMb: YOUNG_GENERATION_MB, maxOldGenerationSizeMb: jobHeapMegabytes },
      },
    );
    this.worker
      .on('message', (message: FromWorker) => this.runs.get(message.run)?.onReports(message))
      .on('exit', (code) => this.die(`a worker thread stopped: it exited with ${code}`))
      .on('error', (error) => {
        const isFull = !isMute && errorCode(error) === 'ERR_WORKER_OUT_OF_MEMORY';
        this.die(isFull ? JOB_OUT_OF_MEMORY : `a worker thread stopped: ${reasonOf(error)}`);
      })
      // After the listeners, since one for messages holds the process anew.
      .unref();
  }

  lease(work: Work, listener: RunListener, keepAlive: KeepAlive | undefined): Lease {
    const run = ++this.lastRun;
    const post = (order: Order) => this.worker.postMessage({ ...order, run } satisfies ToWorker);
    const handle = {
      ref: () => this.awaited.add(run) && this.worker.ref(),
      unref: () => this.awaited.delete(run) && this.awaited.size === 0 && this.worker.unref(),
    };
    this.runs.set(run, listener);
    handle.ref();
    keepAlive?.add(handle);
    post({ kind: 'begin', work });
    return {
      post,
      [Symbol.dispose]: () => {
        post({ kind: 'end' });
        this.runs.delete(run);
        keepAlive?.delete(handle);
        handle.unref();
      },
    };
  }

  stop(): void {
    void this.worker.terminate();
  }

  private die(message: string): void {
    this.isAlive = false;
    for (const run of this.runs.values()) run.onDeath(new RunError(message));
  }
}

export class ThreadPool {
  private readonly jobHeapMegabytes: number | undefined;
  private readonly onClose: (() => void) | undefined;
  private readonly threads: Thread[] = [];

  /** The threads of a user's job have heaps of a size of their own. */
  constructor(jobHeapMegabytes?: number, onClose?: () => void) {
    this.jobHeapMegabytes = jobHeapMegabytes;
    this.onClose = onClose;
  }

  get isStarted(): boolean {
    return this.threads.length > 0;
  }

  thread(index: number): Thread {
    if (!this.threads[index]?.isAlive) this.threads[index] = new Thread(this.jobHeapMegabytes);
    return this.threads[index];
  }

  close(): void {
    for (const thread of this.threads.splice(0)) thread.stop();
    this.onClose?.();
  }
}
