// A small run starts no worker, and the main thread would finish it before one was ready. So `threads` alone tests nothing.

import { expect, vi } from 'vitest';

/** Far past the time after which a phase counts as slow, and gets workers. */
const TICK_SECONDS = 0.1;

/** Gives the result of a library call on several tasks, and fails unless a worker thread ran some of them. */
export async function withWorkers(call) {
  let tasksOnWorkers = 0;
  let firstReport = Promise.resolve();
  function watch(worker) {
    firstReport = new Promise((resolve) => worker.once('message', resolve).once('exit', resolve));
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
