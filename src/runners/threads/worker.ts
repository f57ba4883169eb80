// The entry of a worker thread.

import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { kernelModule } from '../../kernel/kernel.ts';
import { Executor } from '../../schedule/executor.ts';
import { Board } from './board.ts';
import type { FromWorker, ToWorker } from './pool.ts';
import { Credit, type Link, type Report, takingTurns, workOn } from './work-loop.ts';

const port = parentPort as MessagePort;

/** The ends of tasks are told together, once a turn, since a small file's task takes less time than a message. */
function linkOf(run: number, round: number, credit: Credit): Link {
  const reports: Report[] = [];
  const post = (transferred: ArrayBuffer[] = []) => {
    if (reports.length > 0)
      port.postMessage({ run, round, reports: reports.splice(0) } satisfies FromWorker, transferred);
  };
  return {
    credit,
    pause: takingTurns(post),
    report(report) {
      reports.push(report);
      if (report.kind === 'block') post([report.block.data.buffer]);
      else if (report.kind === 'finished' || report.failure) post();
      else if (reports.length === 1) setImmediate(post);
    },
  };
}

const runs = new Map<number, { readonly executor: Executor; readonly credit: Credit; working: Promise<void> }>();

kernelModule(workerData);
port.on('message', (order: ToWorker) => {
  const run = runs.get(order.run);
  if (order.kind === 'begin') {
    runs.set(order.run, {
      executor: new Executor(order.work),
      credit: new Credit(order.work),
      working: Promise.resolve(),
    });
  } else if (order.kind === 'credit') {
    run?.credit.give(order.weight);
  } else if (run && order.kind === 'phase') {
    const link = linkOf(order.run, order.round, run.credit);
    run.working = run.working.then(() =>
      workOn(run.executor, order.phase, new Board(order.board), link, order.onlyHelps),
    );
  } else if (run) {
    runs.delete(order.run);
    // Nobody takes its output any more, so it must not wait for that.
    run.credit.give(Number.POSITIVE_INFINITY);
    void run.working.then(() => run.executor.close());
  }
});
