// Compiles the Java side against the cluster's own classes, once.

import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { RunError } from '../../base/errors.ts';
import { errorCode } from '../../base/system-error.ts';
import { removeOnExit } from '../../output/clean-up.ts';
import { temporaryBeside } from '../../output/whole-file.ts';
import { writing } from '../../output/write-fully.ts';
import type { Engine } from './engines.ts';
import { javaMismatch } from './java-mismatch.ts';

const SHARED_SOURCES = ['NodeTask.java', 'TaskFiles.java', 'TaskList.java'];
const COMPILER_OPTIONS = ['-nowarn', '-proc:none', '-J-XX:TieredStopAtLevel=1'];

/** The path of a file of the installed package. */
export function packageFile(path: string): string {
  return fileURLToPath(new URL(`../${path}`, import.meta.url));
}

/** Gives all that the JDK's tool printed. */
async function runTool({ title }: Engine, name: string, args: string[]): Promise<string> {
  const { JAVA_HOME } = process.env;
  const own = JAVA_HOME && join(JAVA_HOME, 'bin', name);
  const { stdout, stderr } = await promisify(execFile)(own && existsSync(own) ? own : name, args).catch((error) => {
    if (errorCode(error) === 'ENOENT')
      throw new RunError(`the first run on a cluster needs ${name}. Install a JDK, or set JAVA_HOME to one.`);
    const cause = /^.*error.*$/m.exec(error.stderr)?.[0] ?? error.message;
    throw new RunError(
      javaMismatch(title, error.stderr) ?? `cannot compile logfold's Java classes against the cluster's: ${cause}`,
    );
  });
  return stdout + stderr;
}

/**
 * The glue is compiled for Java 8, whatever the client has: it runs inside users' clusters, and the nodes of a
 * Hadoop 3.3 may have nothing newer. Java 8's own compiler has no `--release`, and needs none.
 */
async function releaseOptions(engine: Engine): Promise<string[]> {
  return /^javac 1\.8/m.test(await runTool(engine, 'javac', ['-version'])) ? [] : ['--release', '8'];
}

export async function glueJar(engine: Engine, command: string): Promise<string> {
  const classPath = await engine.classPath(command).catch((error) => {
    throw new RunError(`cannot find ${engine.title}'s classes: ${error.stderr?.trim() || error.message}`);
  });
  const sources = [...SHARED_SOURCES, engine.source].map((name) => packageFile(`java/logfold/${name}`));
  const hash = createHash('sha256').update(classPath);
  for (const source of sources) hash.update(readFileSync(source));
  const cache = resolve(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'logfold');
  const jar = join(cache, `glue-${hash.digest('hex').slice(0, 16)}.jar`);
  if (existsSync(jar)) return jar;
  const folder = temporaryBeside(jar);
  using _temporary = { [Symbol.dispose]: removeOnExit(folder) };
  writing(cache, () => mkdirSync(folder, { recursive: true }));
  const options = [...(await releaseOptions(engine)), ...COMPILER_OPTIONS];
  await runTool(engine, 'javac', [...options, '-cp', classPath, '-d', folder, ...sources]);
  await runTool(engine, 'jar', ['cf', join(folder, 'glue.jar'), '-C', folder, 'logfold']);
  renameSync(join(folder, 'glue.jar'), jar);
  return jar;
}
