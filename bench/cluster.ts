// Times traffic on YARN beside the same job in Java: `npm run cluster -- node bench/cluster.ts [GIGABYTES]`.

import { deepStrictEqual } from 'node:assert';
import { execFileSync } from 'node:child_process';
import { mkdtempDisposableSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { javaTraffic } from './cluster-peer.ts';
import { fewPhones } from './logs/index.ts';
import { median } from './measure.ts';

const ROUNDS = 3;
const gigabytes = Number(process.argv[2] ?? 4);
const run = (program: string, ...args: string[]) => execFileSync(program, args, { stdio: 'pipe', maxBuffer: 1 << 30 });
const base = `/bench-${process.pid}`;
using folder = mkdtempDisposableSync(join(tmpdir(), 'logfold-bench-'));

function timed(name: string, program: string, ...args: string[]): number {
  const start = performance.now();
  run(program, ...args);
  const seconds = (performance.now() - start) / 1000;
  console.log(`${name.padEnd(28)}${seconds.toFixed(1).padStart(7)} s`);
  return seconds;
}

using atEnd = new DisposableStack();
atEnd.defer(() => run('hdfs', 'dfs', '-rm', '-r', '-f', base));

// Each file is under 1 GiB, and so one split on both sides.
const log = await fewPhones({ megabytes: 1000, seed: 1 });
run('hdfs', 'dfs', '-mkdir', '-p', `${base}/in`);
for (let copy = 0; copy < gigabytes; copy++)
  run('hdfs', 'dfs', '-D', 'dfs.blocksize=128m', '-put', log, `${base}/in/traffic-${copy}.dat`);
const settings = [`mapreduce.input.fileinputformat.split.minsize=${2 ** 30}`, 'io.file.buffer.size=131072'];
const java = [...javaTraffic(folder.path), ...settings.flatMap((setting) => ['-D', setting])];
const traffic = (input: string, output: string) => ['traffic', input, '--out-dir', `hdfs://${base}/${output}`];
// Untimed, since the first run also compiles logfold's Java classes.
const small = join(import.meta.dirname, '../examples/logs/traffic.dat');
run('logfold', ...traffic(small, 'first'), '--on', 'hadoop', '-D', 'mapreduce.framework.name=local');
const input = `hdfs://${base}/in`;
const [own, peer]: [number[], number[]] = [[], []];
for (let round = 0; round < ROUNDS; round++) {
  own.push(timed('logfold --on hadoop', 'logfold', ...traffic(input, `own-${round}`), '--on', 'hadoop'));
  peer.push(timed('Java with a combiner', 'hadoop', ...java, input, `${base}/java-${round}`));
}
const [ours, theirs] = ['own-0', 'java-0'].map((name) => run('hdfs', 'dfs', '-cat', `${base}/${name}/part-r-00000`));
deepStrictEqual(ours, theirs);
console.log(`${(median(peer) / median(own)).toFixed(2)}x on ${gigabytes} GB, with equal part files`);
timed('logfold --on hadoop, tiny', 'logfold', ...traffic(small, 'small'), '--on', 'hadoop');
timed('logfold, reading from HDFS', 'logfold', ...traffic(input, 'local'));
