// Fetches Hadoop's jars with Maven and Spark with pip, once, into a folder that LOGFOLD_CLUSTER_CACHE may move.

import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';

const CACHE = resolve(process.env.LOGFOLD_CLUSTER_CACHE ?? join(import.meta.dirname, '../../.cache/cluster'));

const SPARK_VERSION = '4.3.0';
const ATTEMPTS = 3;
const ATTEMPT_MS = 10 * 60_000;

/** An interrupted download leaves nothing under the folder's name. */
function fetched(name: string, program: string, argumentsFor: (folder: string) => string[]): string {
  const folder = join(CACHE, name);
  const partial = `${folder}.${process.pid}`;
  for (let attempt = 1; !existsSync(folder); attempt++) {
    console.error(`Fetching ${folder}`);
    mkdirSync(CACHE, { recursive: true });
    const { status, error } = spawnSync(program, argumentsFor(partial), { stdio: [0, 2, 2], timeout: ATTEMPT_MS });
    if (status === 0 && !existsSync(folder)) renameSync(partial, folder);
    rmSync(partial, { recursive: true, force: true });
    if (status !== 0 && attempt === ATTEMPTS) throw new Error(`${program} could not fetch ${name}`, { cause: error });
  }
  return folder;
}

/** The folder of Hadoop's jars. `FOLDER/*` is a class path for its daemons, its clients and its local runner. */
export function hadoopJars(): string {
  const pom = join(import.meta.dirname, 'pom.xml');
  const digest = createHash('sha256').update(readFileSync(pom)).digest('hex').slice(0, 8);
  return fetched(`hadoop-${digest}`, 'mvn', (folder) => [
    ...['--batch-mode', '--quiet', '--update-snapshots', '--file', pom, `-Dmaven.repo.local=${join(CACHE, 'maven')}`],
    ...['dependency:copy-dependencies', '-DincludeScope=runtime', `-DoutputDirectory=${folder}`],
  ]);
}

/** Apache's own package for Python holds the whole of Spark. */
export function sparkHome(): string {
  const packages = fetched(`spark-${SPARK_VERSION}`, 'python3', (folder) => [
    ...['-m', 'pip', 'install', '--quiet', '--no-deps', '--no-compile', '--use-pep517'],
    ...['--target', folder, `pyspark==${SPARK_VERSION}`],
  ]);
  return join(packages, 'pyspark');
}
