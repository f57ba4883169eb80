// One run from start to end: where its tasks go, its progress, its rejected lines, and what it tells afterwards.

import { RunError, UsageError } from '../base/errors.ts';
import { freeBlock } from '../base/free-block.ts';
import type { Block, RowBlock } from '../exec/task.ts';
import { heedSignals } from '../output/clean-up.ts';
import { createSideFile } from '../output/whole-file.ts';
import type { ThreadPool } from '../runners/threads/pool.ts';
import { ThreadRunner } from '../runners/threads/thread-runner.ts';
import { Driver } from '../schedule/driver.ts';
import type { Runner } from '../schedule/runner.ts';
import type { Work } from '../schedule/work.ts';
import type { Counters } from '../source/counters.ts';
import { WrongFormat } from '../source/ledger.ts';
import type { Source } from '../source/open-source.ts';
import { remedyFor } from '../source/sampling/choose-format.ts';
import { SPLIT_BYTES, type Split } from '../source/splits.ts';
import { displayName, outermost } from '../storage/input-file.ts';
import { checkScan, noticesAfter } from './notices.ts';
import type { Program, Request, Watcher } from './request.ts';

interface Assignment {
  readonly program: Program;
  readonly source: Source;
  readonly request: Request;
  readonly work: Work;
  readonly splits: readonly Split[];
  readonly threads: number;
  readonly pool: ThreadPool;
}

const PROGRESS_MS = 100;

/** The other runners are loaded only by a run that needs them. */
async function runnerFor({ source, request, work, threads, pool }: Assignment): Promise<Runner> {
  const { cluster, following, budget, watcher } = request;
  if (cluster) {
    if (source.pipes.size > 0)
      throw new UsageError('a cluster cannot read a pipe. Put the log on HDFS, with hdfs dfs -put.');
    const packed = source.files.find(({ file }) => file.member);
    if (packed)
      throw new UsageError(
        `a cluster cannot read the tar or zip file ${displayName(outermost(packed.file))}. Unpack it, leave it out with --exclude, or run without --on.`,
      );
    const { ClusterRunner } = await import('../runners/cluster/cluster-runner.ts');
    const { memory, splitBytes = SPLIT_BYTES } = budget;
    return new ClusterRunner(work, {
      ...cluster,
      memory,
      splitBytes,
      folder: request.remoteFolder,
      onNotice: watcher.onJobNotice,
    });
  }
  const local = new ThreadRunner(work, { threads, pool, pipes: source.pipes, keepAlive: watcher.keepAlive });
  if (!following) return local;
  const { FollowRunner } = await import('../runners/follow/follow-runner.ts');
  return new FollowRunner(work, { source, threads, following, merger: local, onNotice: watcher.onNotice });
}

/** Tells of the scan's progress until it is disposed of, and then once more. */
function watchProgress(runner: Runner, { files, pipes }: Source, { onProgress }: Watcher): Disposable | undefined {
  if (!onProgress) return undefined;
  const totalBytes = pipes.size > 0 ? undefined : files.reduce((sum, { file }) => sum + file.size, 0);
  let bytes = 0;
  const tell = () => {
    bytes = Math.max(
      bytes,
      pipes.values().reduce((sum, pipe) => sum + pipe.bytesRead(), runner.bytesRead),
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
  return {
    [Symbol.dispose]() {
      clearInterval(timer);
      tell();
    },
  };
}

export async function runQuery(
  assignment: Assignment,
  deliverRows: (block: RowBlock) => void | Promise<void>,
): Promise<Counters> {
  const { program, source, request, work, splits } = assignment;
  const { signal, onNotice } = request.watcher;
  await using cleanUp = new AsyncDisposableStack();
  const runner = cleanUp.adopt(await runnerFor(assignment), (runner) => runner.close());
  signal?.throwIfAborted();
  const abort = () => runner.abort(signal?.reason);
  signal?.addEventListener('abort', abort);
  cleanUp.defer(() => signal?.removeEventListener('abort', abort));
  using rejects = request.rejects === undefined ? undefined : createSideFile(request.rejects);
  let rows = 0;
  const deliver = async (block: Block) => {
    if (block.kind === 'rows') rows += block.rows;
    await (block.kind === 'rows' ? deliverRows(block) : rejects?.write(block.data));
    freeBlock(block.data);
  };
  const driver = new Driver(work, splits, request.bound, request.budget.splitBytes ?? SPLIT_BYTES);
  try {
    const progress = watchProgress(runner, source, request.watcher);
    const scanned = await driver.scan(runner, deliver).finally(() => progress?.[Symbol.dispose]());
    // Ctrl-C also ends whatever feeds a pipe, and that must not pass for the end of the input.
    if (source.pipes.size > 0) await heedSignals();
    rejects?.commit();
    checkScan(source, work, scanned.ledger);
    await driver.merge(runner, scanned, deliver);
    for (const notice of noticesAfter(source, work, program, scanned.ledger)) onNotice(notice);
    return scanned.ledger.counters(rows);
  } catch (error) {
    if (!(error instanceof WrongFormat)) throw error;
    // These lines are what the user will want to look at.
    rejects?.commit();
    const file = source.files.find((sampled) => sampled.file === error.file);
    throw new RunError(`${error.message}\n${file ? remedyFor(file, file.fit.format.name) : ''}`);
  }
}
