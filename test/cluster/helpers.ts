import { type ChildProcess, execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { chmodSync, readdirSync, readFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { expect, inject } from 'vitest';
import { COMMAND, fileWith, scratch } from '../support/helpers.ts';

export const LOGS = inject('logs');

const QUICK_JAVA = '-XX:TieredStopAtLevel=1';
const define = (...settings) => settings.flatMap((setting) => ['-D', setting]);

/** YARN takes a quarter of a minute for any job, so most tests use the same Hadoop classes in one process. */
export const RUNNERS = {
  yarn: [
    '--on',
    'hadoop',
    ...define(`mapreduce.map.java.opts=${QUICK_JAVA}`, `mapreduce.reduce.java.opts=${QUICK_JAVA}`),
  ],
  hadoop: ['--on', 'hadoop', ...define('mapreduce.framework.name=local')],
  spark: [
    '--on',
    'spark',
    ...define('spark.master=local[2,2]', 'spark.ui.enabled=false', 'spark.driver.host=127.0.0.1'),
  ],
};

export function setting(file, name) {
  const text = readFileSync(join(process.env.HADOOP_CONF_DIR, `${file}-site.xml`), 'utf8');
  return text.split(`<name>${name}</name><value>`)[1].split('<')[0];
}

export const NAME_NODE = setting('hdfs', 'dfs.namenode.http-address');

/** Does not block, so that servers in the test's own process can answer. Output is read byte for byte. */
export function start(program, args, env = {}) {
  let child: ChildProcess;
  const ended = new Promise((resolve) => {
    const options = {
      encoding: 'latin1',
      maxBuffer: 1 << 30,
      env: { ...process.env, SPARK_SUBMIT_OPTS: QUICK_JAVA, ...env },
    };
    child = execFile(program, args, options, (_error, stdout, stderr) =>
      resolve({ status: child.exitCode, signal: child.signalCode, stdout, stderr }),
    );
  });
  return Object.assign(ended, { child });
}

/** The path of a shell script, which lasts as long as the test. */
export function script(text) {
  const path = fileWith(`#!/bin/sh\n${text}\n`, 'script');
  chmodSync(path, 0o755);
  return path;
}

export const logfold = (args, env) => start(process.execPath, [COMMAND, ...args], env);

export async function succeeding(running) {
  const result = await running;
  expect(result.status, result.stderr).toBe(0);
  return result;
}

const webHdfs = (path, op) => fetch(`http://${NAME_NODE}/webhdfs/v1${path}?op=${op}&user.name=${userInfo().username}`);

export async function namesOnHdfs(path) {
  const { FileStatuses } = await (await webHdfs(path, 'LISTSTATUS')).json();
  return FileStatuses?.FileStatus.map(({ pathSuffix }) => pathSuffix);
}

/** The files of a job folder by their names, with those of map tasks joined. */
export async function jobFolder(place) {
  const path = place.replace('hdfs://', '');
  const read = async (file) =>
    path === place ? readFileSync(file) : Buffer.from(await (await webHdfs(file, 'OPEN')).arrayBuffer());
  const files = {};
  for (const name of path === place ? readdirSync(path).sort() : await namesOnHdfs(path)) {
    const joined = name.replace(/^part-m-.*/, 'part-m');
    files[joined] = (files[joined] ?? '') + (await read(`${path}/${name}`)).toString('latin1');
  }
  return files;
}

export const newFolder = () => `hdfs://${LOGS}/out/${randomUUID()}`;

async function outcomeOf(args, outDir, env) {
  const [counters, rejects] = ['counters', 'rejects'].map((name) => join(scratch(), name));
  const output = ['--counters', counters, '--rejects', rejects, ...(outDir ? ['--out-dir', outDir] : [])];
  const { stdout, stderr } = await succeeding(logfold([...args, ...output], env));
  return {
    stderr,
    result: outDir ? await jobFolder(outDir) : stdout,
    counters: JSON.parse(readFileSync(counters, 'utf8')),
    rejects: readFileSync(rejects, 'latin1'),
    skipNotice: /skipped \d+ of.*/.exec(stderr)?.[0].replace('hdfs://', ''),
  };
}

/** Runs a command on the local copy of a log, and with `flags` on the one on HDFS, and expects the same of both. */
export async function expectSame(command, log, flags, { toFolder = false, env } = {}) {
  const { stderr: _local, ...expected } = await outcomeOf(
    [...command, join(LOGS, log)],
    toFolder && join(scratch(), 'out'),
  );
  const remote = [...command, `hdfs://${LOGS}/${log}`, '--split-bytes', '1M', ...flags];
  const { stderr, ...actual } = await outcomeOf(remote, toFolder && newFolder(), env);
  expect(expected.counters.output_rows).toBeGreaterThan(0);
  expect(actual).toEqual(expected);
  return { stderr, ...actual };
}
