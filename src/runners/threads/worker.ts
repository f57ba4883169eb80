// The entry of a worker thread.

import { type MessagePort, parentPort } from 'node:worker_threads';
import { kernelModule } from '../../kernel/kernel.ts';
import { Executor } from '../../schedule/executor.ts';
import { Board } from './board.ts';
import { Credit, type Link, type Report, takingTurns, workOn } from './work-loop.ts';
import type { FromWorker, ToWorker, WorkerSetup } from './workers.ts';

const port = parentPort as MessagePort;

/** The ends of tasks are told together, once a turn, since a small file's task takes less time than a message. */
function linkOf(round: number, credit: Credit): Link {
  const reports: Report[] = [];
  const post = (transferred: ArrayBuffer[] = []) => {
    if (reports.length > 0) port.postMessage({ round, reports: reports.splice(0) } satisfies FromWorker, transferred);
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

port.once('message', ({ module, work }: WorkerSetup) => {
  kernelModule(module);
  const executor = new Executor(work);
  const credit = new Credit(work);
  let working = Promise.resolve();

  port.on('message', (message: ToWorker) => {
    if (message.kind === 'credit') return credit.give(message.weight);
    const { phase, board, round } = message;
    working = working.then(() => workOn(executor, phase, new Board(board), linkOf(round, credit)));
  });
});
