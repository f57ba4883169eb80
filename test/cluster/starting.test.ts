// What a user is told where Java or Node cannot start, and what a job asks of them.

import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fileWith, scratch } from '../support/helpers.ts';
import { LOGS, logfold, RUNNERS, script, succeeding } from './helpers.ts';

const count = (flags, env) => logfold(['count', join(LOGS, 'shop.txt'), ...flags], env);

async function failureOf(running) {
  const { status, stderr } = await running;
  expect(status, stderr).toBe(1);
  return stderr;
}

test('nodes without Node.js are named as the cause', async () => {
  expect(await failureOf(count([...RUNNERS.hadoop, '--node', 'absent']))).toMatch(/cannot start absent.*--ship-node/s);
});

test('an old Node.js is told from the one that is needed, before it parses the task', async () => {
  const old = fileWith(
    `Object.defineProperty(process.versions, 'node', { value: '18.20.8' });
    require('node:module').registerHooks({
      load(url, context, next) {
        if (url.endsWith('logfold-task.cjs')) throw new SyntaxError('Unexpected identifier');
        return next(url, context);
      },
    });`,
    'old.cjs',
  );
  const node = script(`exec '${process.execPath}' -r '${old}' "$@"`);
  expect(await failureOf(count([...RUNNERS.hadoop, '--node', node]))).toMatch(
    /cannot start.*Node\.js 26 or newer is needed.*--node/s,
  );
});

test("a shipped Node.js that the node's loader refuses is explained", async () => {
  const refusal = 'error while loading shared libraries: libatomic.so.1: cannot open shared object file';
  const node = script(`echo '${refusal}' >&2; exit 127`);
  const stderr = await failureOf(count([...RUNNERS.spark, '--ship-node', '--node', node]));
  expect(stderr).toContain(refusal);
  expect(stderr).toMatch(/cannot start.*needs glibc 2\.28 and libatomic/s);
});

test.each([
  [
    'Exception in thread "main" java.lang.UnsupportedOperationException: getSubject is not supported',
    /Hadoop cannot start on a Java so new\. Upgrade Hadoop, or set JAVA_HOME.*getSubject/s,
  ],
  [
    'Error: LinkageError occurred while loading main class Main\n\tjava.lang.UnsupportedClassVersionError: Main has been compiled by a more recent version of the Java Runtime (class file version 61.0), this version of the Java Runtime only recognizes class file versions up to 55.0',
    /Hadoop cannot start on a Java so old\. Set JAVA_HOME to Java 17 or newer/,
  ],
])('a Java that does not suit the cluster is named as the cause: %#', async (log, told) => {
  const mapred = `${process.env.HADOOP_HOME}/bin/mapred`;
  const home = scratch();
  mkdirSync(join(home, 'bin'));
  renameSync(
    script(`[ "$1" = classpath ] && exec '${mapred}' "$1"; echo '${log}' >&2; exit 1`),
    join(home, 'bin/mapred'),
  );
  expect(await failureOf(count(RUNNERS.hadoop, { HADOOP_HOME: home }))).toMatch(told);
});

test.each(['hadoop', 'spark'])('the glue for %s loads on Java 8', async (name) => {
  const [cache, classes] = [scratch(), scratch()];
  await succeeding(count(RUNNERS[name], { XDG_CACHE_HOME: cache }));
  const jar = readdirSync(join(cache, 'logfold')).find((file) => file.endsWith('.jar'));
  execFileSync('jar', ['xf', join(cache, 'logfold', jar)], { cwd: classes });
  const versions = readdirSync(join(classes, 'logfold')).map((file) =>
    readFileSync(join(classes, 'logfold', file)).readUInt16BE(6),
  );
  expect(new Set(versions)).toEqual(new Set([52]));
});

test.each([
  [['spark.executor.cores=8', 'spark.task.cpus=2', 'spark.executor.memory=10g'], 1024 + 4 * 200],
  [['spark.executor.memoryOverhead=3g'], 3072],
  [['spark.executor.memoryOverhead=1000', 'spark.executor.cores=4'], 512 + 4 * 200],
])("with %j, Spark's overhead is %i MiB", async (settings, megabytes) => {
  const flags = [...settings, 'spark.logConf=true'].flatMap((setting) => ['-D', setting]);
  const { stderr } = await succeeding(count([...RUNNERS.spark, '--memory', '200M', ...flags], { LOGFOLD_DEBUG: '1' }));
  expect(stderr).toContain(`spark.executor.memoryOverhead=${megabytes}m`);
});
