// A run's first worker, started before the run is planned.

import type { Worker } from 'node:worker_threads';
import { startThread } from './start-thread.ts';

let spare: Worker | undefined;

export function keepSpareThread(thread = spare ?? startThread()): void {
  if (thread === spare) return;
  const forget = () => {
    if (spare === thread) spare = undefined;
  };
  spare = thread.on('error', forget).on('exit', forget);
  spare.unref();
}

export function takeSpareThread(): Worker | undefined {
  const taken = spare;
  spare = undefined;
  taken?.ref();
  return taken;
}
