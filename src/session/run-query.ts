// One run from start to end: its threads, its progress, its rejected lines, and what it has to tell afterwards.

import type { Counters, QueryOptions } from '../api/options.ts';
import { RunError, UsageError } from '../base/errors.ts';
import { freeBlock } from '../base/free-block.ts';
import { nearest } from '../base/nearest.ts';
import { TIME_KEYS } from '../formats/columns/record-time.ts';
import { hasRequestKeys } from '../formats/definitions/server-json.ts';
import { keyOf } from '../formats/schema.ts';
import { leftOutText } from '../jobs/page-views.ts';
import { heedSignals } from '../output/clean-up.ts';
import { createSideFile, type WholeFile } from '../output/whole-file.ts';
import { hasColumn } from '../plan/schema.ts';
import { isOnCluster } from '../runners/cluster/options.ts';
import type { FollowPhase } from '../runners/follow/follow-runner.ts';
import { LocalRunner } from '../runners/threads/thread-runner.ts';
import { type Deliver, mergePhases, scanPhase } from '../schedule/driver.ts';
import type { Runner } from '../schedule/runner.ts';
import type { RowBlock, Split, Work } from '../schedule/work.ts';
import { type Ledger, type SkipBound, WrongFormat } from '../source/ledger.ts';
import type { Survey } from '../source/open-source.ts';
import { remedyFor } from '../source/sampling/choose-format.ts';
import { displayName } from '../storage/input-file.ts';
import type { PrepareOptions } from './prepare-query.ts';
import { checkTimeCondition, timeNotices } from './time-notices.ts';

export interface Assignment {
  readonly work: Work;
  readonly surveyed: Survey;
  readonly splits: readonly Split[];
  readonly threads: number;
  readonly splitBytes: number;
  readonly bound: SkipBound;
}

const PROGRESS_MS = 100;

/** JSON that was read for requests that its sample did not have. */
function checkRequests({ surveyed: { files } }: Assignment, ledger: Ledger): void {
  const awaited = files.find(({ layout }) => layout.isWebLog && layout.isDoubtful);
  if (awaited && !hasRequestKeys(ledger.keysSeen))
    throw new RunError(`${displayName(awaited.file)} is JSON with no web server's request. Query it with logfold sql.`);
}

/** A key that no sample showed may be a late one, or a slip of the pen; only the whole input can tell. */
function checkKeys({ work, surveyed: { schema } }: Assignment, ledger: Ledger): void {
  const known = [...schema.columns, ...schema.extras].map(({ name }) => name);
  const [unfound] = ledger.lateKeys.entries().find(([, wasFound]) => !wasFound) ?? [];
  if (unfound !== undefined) {
    const meant = nearest(unfound, known);
    const remedy = meant ? `Did you mean '${meant}'?` : "If other records do, list it in the job's fields.";
    throw new UsageError(`the job reads '${unfound}', but no record that it asked has that key. ${remedy}`);
  }
  const wasSeen = (name: string) => work.readings.some(({ scanner }) => ledger.keysSeen.has(keyOf(name, scanner)));
  const missing = work.plan.scan.find(
    ({ name }) => !hasColumn(schema, name) && !(name === 'time' ? TIME_KEYS : [name]).some(wasSeen),
  );
  if (!missing || ledger.records === 0) return;
  const meant = nearest(missing.name, known);
  throw new UsageError(
    `no record has the key '${missing.name}'. ${meant ? `Did you mean '${meant}'?` : 'logfold inspect lists the keys.'}`,
  );
}

function noticesOf({ work }: Assignment, ledger: Ledger, options: PrepareOptions): (string | false | undefined)[] {
  const { pageViews } = options;
  return [
    ledger.skipNotice(),
    ...ledger.totalsNotices(),
    pageViews && ledger.leftOut > 0 && `${leftOutText(ledger.leftOut)} ${pageViews.remedy}`,
    ...timeNotices(work, ledger, options),
    ledger.otherKey !== undefined &&
      `* stands for the keys of the first records. Later ones have more, such as '${ledger.otherKey}': name those to see them.`,
  ];
}

function watchProgress(
  runner: Runner,
  { surveyed }: Assignment,
  { onProgress }: QueryOptions,
): (() => void) | undefined {
  if (!onProgress) return undefined;
  const pipes = [...surveyed.pipes.values()];
  const totalBytes = pipes.length > 0 ? undefined : surveyed.files.reduce((sum, { file }) => sum + file.size, 0);
  let bytes = 0;
  const tell = () => {
    bytes = Math.max(
      bytes,
      pipes.reduce((sum, pipe) => sum + pipe.bytesRead(), runner.bytesRead),
    );
    onProgress(totalBytes === undefined ? { bytes } : { bytes, totalBytes });
  };
  const timer = setInterval(() => {
    try {
      tell();
    } catch (error) {
      runner.abort(error);
    }
  }, PROGRESS_MS).unref();
  return () => {
    clearInterval(timer);
    tell();
  };
}

async function runnerFor(
  { work, surveyed, threads, splitBytes }: Assignment,
  options: PrepareOptions,
): Promise<Runner> {
  if (!isOnCluster(options)) return new LocalRunner(work, threads, surveyed.pipes, options.keepAlive);
  if (surveyed.pipes.size > 0) {
    surveyed.close();
    throw new UsageError('a cluster cannot read a pipe. Put the log on HDFS, with hdfs dfs -put.');
  }
  const { ClusterRunner } = await import('../runners/cluster/cluster-runner.ts');
  return new ClusterRunner(work, {
    ...options,
    memory: options.memory as number,
    splitBytes,
    folder: options.remoteFolder,
    onNotice: options.onJobNotice ?? options.onNotice,
  });
}

export async function runWork(
  assignment: Assignment,
  options: PrepareOptions,
  deliverRows: (block: RowBlock) => void | Promise<void>,
): Promise<Counters> {
  const { work, surveyed, splits, splitBytes, bound } = assignment;
  const runner = await runnerFor(assignment, options);
  const abort = () => runner.abort(options.signal?.reason);
  let rejects: WholeFile | undefined;
  let followed: FollowPhase | undefined;
  let rows = 0;
  const deliver: Deliver = async (block) => {
    if (block.kind === 'rows') rows += block.rows;
    await (block.kind === 'rows' ? deliverRows(block) : rejects?.write(block.data));
    freeBlock(block.data);
  };
  try {
    options.signal?.throwIfAborted();
    options.signal?.addEventListener('abort', abort);
    if (options.rejects !== undefined) rejects = createSideFile(options.rejects);
    if (options.following) {
      const { FollowPhase } = await import('../runners/follow/follow-runner.ts');
      followed = new FollowPhase(assignment, options, options.following, deliver);
    }
    const endProgress = watchProgress(runner, assignment, options);
    const { ledger, runs } = await (followed?.run() ?? scanPhase(runner, work, splits, bound, deliver)).finally(
      endProgress,
    );
    // Ctrl-C also ends whatever feeds a pipe, and that must not pass for the end of the input.
    if (surveyed.pipes.size > 0) await heedSignals();
    rejects?.commit();
    checkTimeCondition(work, ledger);
    checkRequests(assignment, ledger);
    checkKeys(assignment, ledger);
    await mergePhases(runner, work, runs, splitBytes / 2, deliver, ledger);
    for (const notice of noticesOf(assignment, ledger, options)) if (notice) options.onNotice?.(notice);
    return ledger.counters(rows);
  } catch (error) {
    if (!(error instanceof WrongFormat)) throw error;
    // These lines are what the user will want to look at.
    rejects?.commit();
    const file = surveyed.files.find((sampled) => sampled.file === error.file);
    throw new RunError(`${error.message}\n${file ? remedyFor(file, file.fit.format.name) : ''}`);
  } finally {
    options.signal?.removeEventListener('abort', abort);
    rejects?.[Symbol.dispose]();
    followed?.close();
    surveyed.close();
    await runner.close();
  }
}
