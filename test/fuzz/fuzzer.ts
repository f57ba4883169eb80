// Runs a target's cases on another thread, so that one which never ends can be told of.

import { cpSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { Worker } from 'node:worker_threads';
import { buildSync } from 'esbuild';
import { buildCheckedKernel } from './checked-kernel.ts';
import { SAMPLES } from './samples.ts';

export const TARGETS = [...Object.keys(SAMPLES), 'patterns', 'regex', 'sql', 'runs', 'gzip'];

/** Like dist/, this is beside data/. */
const BUNDLE = resolve('.cache/fuzz-cases.js');
const PATIENCE_SECONDS = 60;

export async function buildFuzzer() {
  const options = {
    bundle: true,
    platform: 'node',
    format: 'esm',
    packages: 'external',
    loader: { '.wasm': 'binary' },
  };
  buildSync({ ...options, entryPoints: ['test/fuzz/cases.ts'], outfile: `${BUNDLE}.${process.pid}`, target: 'node26' });
  // Several fuzzers may run at once.
  renameSync(`${BUNDLE}.${process.pid}`, BUNDLE);
  return buildCheckedKernel();
}

/** Seconds are counted one by one, so that a process which was suspended is not taken for stuck. */
function runCase(worker, number) {
  return new Promise((resolve) => {
    let seconds = 0;
    const timer = setInterval(() => ++seconds > PATIENCE_SECONDS && end({ failure: 'it does not end' }), 1000);
    const died = (error) => end({ failure: error.stack });
    const end = (result) => {
      clearInterval(timer);
      worker.off('message', end).off('error', died);
      resolve(result);
    };
    worker.on('message', end).on('error', died).postMessage(number);
  });
}

/** Gives how each case from `first` on ended. The files of one that fails are kept. */
export async function* fuzz(kernel, target, seed, first = 0) {
  const folder = mkdtempSync(join(tmpdir(), 'logfold-fuzz-'));
  let worker: Worker | undefined;
  try {
    for (let number = first; ; number++) {
      worker ??= new Worker(BUNDLE, { workerData: { kernel, target, seed, folder }, execArgv: [] });
      const { outcome, failure } = await runCase(worker, number);
      if (failure) {
        await worker.terminate();
        worker = undefined;
        const kept = `.cache/fuzz/${target}-${seed}-${number}`;
        cpSync(folder, kept, { recursive: true });
        yield {
          outcome: 'failed',
          failure: `npm run fuzz -- ${target} --seed ${seed} --case ${number}\nIts files are in ${kept}\n${failure}`,
        };
      } else yield { outcome };
    }
  } finally {
    await worker?.terminate();
    rmSync(folder, { recursive: true });
  }
}
