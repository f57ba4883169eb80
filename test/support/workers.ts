// A small run starts no worker, and the main thread would finish it before one was ready. So `threads` alone tests nothing.

import { expect, vi } from 'vitest';

/** Far past the time after which a phase counts as slow, and gets workers. */
const TICK_SECONDS = 0.1;
const IDLE_MS = 20;

/** A worker that waits for a segment of a stream has nothing to report. */
function reportOrRest(worker) {
  const { promise, resolve } = Promise.withResolvers();
  worker.once('message', resolve).once('exit', resolve);
  const watch = setInterval(() => worker.performance.eventLoopUtilization().idle > IDLE_MS && resolve(), IDLE_MS);
  return promise.finally(() => clearInterval(watch));
}

/** Gives the result of a library call on several tasks or segments, and fails unless a worker thread ran some of them. */
export async function withWorkers(call) {
  let tasksOnWorkers = 0;
  let firstReport = Promise.resolve();
  function watch(worker) {
    firstReport = reportOrRest(worker);
    worker.on('message', ({ reports = [] }) => {
      tasksOnWorkers += reports.filter(({ kind }) => kind === 'done').length;
    });
  }

  let seconds = process.uptime();
  using _fastClock = vi.spyOn(process, 'uptime').mockImplementation(() => (seconds += TICK_SECONDS));
  // The main thread waits between two of its turns until the newest worker has something to report.
  const nextTurn = setImmediate;
  using _heldTurns = vi
    .spyOn(globalThis, 'setImmediate')
    .mockImplementation((resume, ...values) => nextTurn(() => firstReport.then(() => resume(...values))));
  process.on('worker', watch);
  try {
    const result = await call();
    expect(tasksOnWorkers, 'tasks that ran on worker threads').toBeGreaterThan(0);
    return result;
  } finally {
    process.off('worker', watch);
  }
}
