// Runs the user's submit command to its end, follows its log, and kills the job when the run is called off.

import { execFile, spawn } from 'node:child_process';
import { addAbortListener, once } from 'node:events';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import { undoOnSignal } from '../../output/clean-up.ts';
import type { Engine } from './engines.ts';
import { javaMismatch } from './java-mismatch.ts';

export interface Watcher {
  readonly signal: AbortSignal;
  notice(message: string): void;
  /** From 0 to 1. */
  mapped(share: number): void;
}

const KILL_MS = 60_000;
const TRACKING_URL = /(?:url to track the job|tracking URL): (http\S+)/;
const MAPPED = / map (\d+)%/;
const VERDICT = /(?:Job not successful|Error [Ll]aunching job|failed with state|Exception in thread|^Error:).*/;

/** Gives the cause of a failure as far as the log tells it, or nothing after a success. */
export async function submit(
  engine: Engine,
  [command, ...args]: readonly [string, ...string[]],
  cwd: string,
  watcher: Watcher,
): Promise<string | undefined> {
  watcher.signal.throwIfAborted();
  // The job's id and its progress are logged at this level. Hadoop has credentials of its own.
  const env = { ...process.env, HADOOP_ROOT_LOGGER: 'INFO,console', LOGFOLD_HDFS_TOKEN: undefined };
  // Detached, so that Ctrl-C does not end it before it has named its job.
  const child = spawn(command, args, { cwd, env, stdio: ['ignore', 'ignore', 'pipe'], detached: true });
  const closed = once(child, 'close');
  const urls = new Set<string>();
  let [id, verdict, lastLine] = ['', '', ''];
  let mismatch: string | undefined;
  let isOver = false;
  createInterface(child.stderr).on('line', (line) => {
    if (process.env.LOGFOLD_DEBUG) watcher.notice(line);
    id ||= engine.job?.id.exec(line)?.[0] ?? '';
    mismatch ??= javaMismatch(engine.title, line);
    verdict ||= VERDICT.exec(line)?.[0] ?? '';
    if (/^\S/.test(line)) lastLine = line;
    const [url, percent] = [TRACKING_URL.exec(line)?.[1], MAPPED.exec(line)?.[1]];
    if (url && !urls.has(url)) {
      urls.add(url);
      watcher.notice(`running on ${engine.title}: ${url}`);
    }
    if (percent) watcher.mapped(Number(percent) / 100);
  });
  const kill = undoOnSignal(async () => {
    if (isOver) return;
    if (child.exitCode === null && child.signalCode === null) process.kill(-(child.pid as number));
    await closed;
    if (!engine.job || !id) return;
    watcher.notice(`killing ${id}`);
    await promisify(execFile)(command, [...engine.job.kill, id], { env, timeout: KILL_MS }).catch(() =>
      watcher.notice(`${id} may still be running. End it with: ${engine.command} ${engine.job?.kill.join(' ')} ${id}`),
    );
  });
  await using atEnd = new AsyncDisposableStack();
  atEnd.defer(() => watcher.signal.throwIfAborted());
  atEnd.defer(kill);
  atEnd.use(addAbortListener(watcher.signal, kill));
  const [status] = await closed;
  // A command that was killed, by whomever, leaves its job running.
  isOver = status !== null && status < 128;
  if (status === 0) return undefined;
  return mismatch || verdict || lastLine || `${engine.command} ended with status ${status}`;
}
