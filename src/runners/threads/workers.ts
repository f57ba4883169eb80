// The main thread's side of its worker threads.

import { RunError } from '../../base/errors.ts';
import type { KeepAlive } from '../../base/keep-alive.ts';
import { errorCode, reasonOf } from '../../base/system-error.ts';
import { kernelModule } from '../../kernel/kernel.ts';
import type { Phase, Work } from '../../schedule/work.ts';
import { takeSpareThread } from './spare-thread.ts';
import { startThread } from './start-thread.ts';
import type { Report } from './work-loop.ts';

export interface WorkerSetup {
  readonly module: WebAssembly.Module;
  readonly work: Work;
}

/** A round is one attempt at a phase. A worker may still report on a round that has ended without it. */
export type ToWorker =
  | { readonly kind: 'phase'; readonly round: number; readonly phase: Phase; readonly board: SharedArrayBuffer }
  | { readonly kind: 'credit'; readonly weight: number };

export interface FromWorker {
  readonly round: number;
  readonly reports: readonly Report[];
}

export interface WorkerThread {
  post(message: ToWorker): void;
  stop(): Promise<unknown>;
}

const LEAST_JOB_HEAP_MB = 40;
const JOB_OUT_OF_MEMORY = 'the job ran out of memory. Raise --memory, or keep less in its variables.';

export function startWorker(
  work: Work,
  onReport: (message: FromWorker) => void,
  onDeath: (error: Error) => void,
  keepAlive: KeepAlive | undefined,
): WorkerThread {
  // What a job keeps in its own variables cannot be spilled.
  const worker = work.plan.job
    ? startThread(Math.max(work.threadBytes / 2 ** 20, LEAST_JOB_HEAP_MB))
    : (takeSpareThread() ?? startThread());
  worker.postMessage({ module: kernelModule(), work } satisfies WorkerSetup);
  let isStopped = false;
  const died = (cause: string) => isStopped || onDeath(new RunError(`a worker thread stopped: ${cause}`));
  worker.on('message', onReport);
  worker.on('error', (error) =>
    errorCode(error) === 'ERR_WORKER_OUT_OF_MEMORY' && work.plan.job
      ? onDeath(new RunError(JOB_OUT_OF_MEMORY))
      : died(reasonOf(error)),
  );
  worker.on('exit', (code) => died(`it exited with ${code}`));
  // After the listeners, since one for messages holds the process anew.
  keepAlive?.add(worker);
  return {
    post: (message) => worker.postMessage(message),
    stop() {
      isStopped = true;
      return worker.terminate();
    },
  };
}
