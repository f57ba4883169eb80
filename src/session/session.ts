// Keeps what outlasts one query: the worker threads, and what has been learned of the input. Its queries may run side by
// side. A run of the command, or a call such as `query`, is a session of one query.

import { UsageError } from '../base/errors.ts';
import { ThreadPool } from '../runners/threads/pool.ts';
import { isLongScan } from '../schedule/work.ts';
import { listInputs } from '../source/listing/list-inputs.ts';
import { latestFiles } from '../source/old-files.ts';
import { openSource, type Source, type SourceOptions } from '../source/open-source.ts';
import type { Listing } from '../storage/input-file.ts';
import { type PreparedQuery, prepareQuery } from './prepare-query.ts';
import type { Program, Request } from './request.ts';

/** Something that is closed when the last of those who hold it lets go. */
class Shared<Value extends { close(): void }> {
  readonly value: Value;
  private holders = 0;

  constructor(value: Value) {
    this.value = value;
  }

  hold(): Disposable {
    this.holders++;
    const hold = new DisposableStack();
    hold.defer(() => --this.holders === 0 && this.value.close());
    return hold;
  }
}

export class Session implements Disposable {
  private readonly options: Omit<SourceOptions, 'hasBound'>;
  private readonly ending = Promise.withResolvers<void>();
  private readonly pool = new Shared(new ThreadPool(undefined, this.ending.resolve));
  private readonly ownHold = this.pool.hold();
  private readonly keepsSource: boolean;
  private kept: { readonly state: string; readonly source: Shared<Source>; readonly hold: Disposable } | undefined;
  private hasReadPipe = false;
  private isClosed = false;

  constructor(options: Omit<SourceOptions, 'hasBound'>, keepsSource = false) {
    this.options = options;
    this.keepsSource = keepsSource;
  }

  /** Settles once the session is disposed of and its last query has ended. */
  get ended(): Promise<void> {
    return this.ending.promise;
  }

  /** Samples the input ahead of the first query, unless that would use up a pipe. */
  async warmUp(request: Request): Promise<void> {
    const listed = await this.list(request);
    if (listed.some(({ file }) => file.kind === 'pipe')) return;
    using holds = new DisposableStack();
    await this.sourceFor(listed, request, request.budget.hasRoomForWorkers, holds);
  }

  async prepare(program: Program, request: Request): Promise<PreparedQuery> {
    using holds = new DisposableStack();
    holds.use(this.pool.hold());
    const expectsWorkers = request.budget.hasRoomForWorkers && !program.isJob && !request.following;
    const source = await this.sourceFor(await this.list(request), request, expectsWorkers, holds);
    return await prepareQuery(program, source, this.pool.value, request, holds);
  }

  /** The queries that it has prepared go on. */
  [Symbol.dispose](): void {
    this.isClosed = true;
    this.kept?.hold[Symbol.dispose]();
    this.kept = undefined;
    this.ownHold[Symbol.dispose]();
  }

  /** Each query sees the files as they are at its start. */
  private list({ watcher }: Request): Promise<Listing[]> {
    const { inputs, exclude, limits } = this.options;
    watcher.signal?.throwIfAborted();
    return listInputs(inputs, exclude, limits.sampleBytes);
  }

  /** The files are sampled again only if they have changed. */
  private async sourceFor(
    listed: readonly Listing[],
    { watcher, hasBound, clauses, readsAll }: Request,
    expectsWorkers: boolean,
    holds: DisposableStack,
  ): Promise<Source> {
    const { options } = this;
    const files = listed.map(({ file }) => file);
    const areFiles = files.every(({ kind }) => kind === 'file');
    if (!areFiles && this.hasReadPipe) throw new UsageError('a pipe can be read by only one query of a session.');
    this.hasReadPipe ||= !areFiles;
    const surelyRead = clauses.since === undefined || readsAll ? files : latestFiles(files);
    // A worker takes as long to start as the files take to sample.
    if (expectsWorkers && areFiles && isLongScan(surelyRead, ({ size }) => size)) this.pool.value.thread(0);
    const state = this.keepsSource && areFiles ? JSON.stringify([files, hasBound]) : undefined;
    const source =
      this.kept && this.kept.state === state
        ? this.kept.source
        : new Shared(await openSource(listed, { ...options, hasBound }, watcher));
    holds.use(source.hold());
    if (state !== undefined && source !== this.kept?.source && !this.isClosed) {
      this.kept?.hold[Symbol.dispose]();
      this.kept = { state, source, hold: source.hold() };
    }
    return source.value;
  }
}
