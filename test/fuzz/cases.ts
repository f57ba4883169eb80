// The thread that runs a target's cases, each of which follows from the seed and its own number.

import { parentPort, workerData } from 'node:worker_threads';
import { sharedKernel } from '../../src/kernel/kernel.ts';
import { Random } from '../sql/differential/random.ts';
import { fuzzGzip } from './gzip.ts';
import { fuzzFormat, fuzzPattern, fuzzRegex } from './logs.ts';
import { fuzzRuns } from './runs.ts';
import { beginCase, useCheckedKernel } from './shadow-memory.ts';
import { fuzzSql } from './sql.ts';

const { kernel, target, seed, folder } = workerData;
const fuzz =
  { patterns: fuzzPattern, regex: fuzzRegex, sql: fuzzSql, runs: fuzzRuns, gzip: fuzzGzip }[target] ??
  fuzzFormat(target);
useCheckedKernel(kernel);
// This kernel outlasts every case, so its memory must not be passed on.
sharedKernel();
beginCase(0);

parentPort.on('message', async (number) => {
  beginCase(number);
  try {
    parentPort.postMessage({ outcome: await fuzz(new Random(new Random(seed).below(2 ** 31) + number), folder) });
  } catch (error) {
    parentPort.postMessage({ failure: error.stack.slice(0, 3000) });
  }
});
