// Starts worker threads. It imports little, since the command calls it before the rest of the program has loaded.

import type { Worker } from 'node:worker_threads';

/** A worker takes about as long to start as the main thread takes to scan this much. */
const LONG_SCAN_BYTES = 48 << 20;
/** A task takes about as long to set up as this much takes to scan. */
const TASK_BYTES = 64 << 10;
/** Batches leave little garbage, and a small nursery keeps each thread's memory low. */
const YOUNG_GENERATION_MB = 8;

/** Whether a scan is long enough to pay for the start of workers. */
export function isLongScan(bytes: number, tasks: number): boolean {
  return bytes + tasks * TASK_BYTES > LONG_SCAN_BYTES;
}

/** The thread waits for its setup. One that runs a user's job has a heap of its own size. */
export function startThread(jobHeapMegabytes?: number): Worker {
  // Only a job may print, and passing that on would load Node's sockets.
  const isMute = jobHeapMegabytes === undefined;
  // Loaded here, so that a small run does without it.
  return new (process.getBuiltinModule('node:worker_threads').Worker)(new URL('./worker.cjs', import.meta.url), {
    // The host's own flags, such as a loader or --input-type, are not for this file.
    execArgv: [],
    stdout: isMute,
    stderr: isMute,
    resourceLimits: { maxYoungGenerationSizeMb: YOUNG_GENERATION_MB, maxOldGenerationSizeMb: jobHeapMegabytes },
  });
}
