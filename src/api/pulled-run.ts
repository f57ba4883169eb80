// Turns a run, which pushes its rows, into one that a program pulls. The run waits at each batch until the program asks
// for the next, and keeps the process alive only while the program waits for it.

import { UsageError } from '../base/errors.ts';
import { KeepAlive } from '../base/keep-alive.ts';
import type { Column } from '../plan/values.ts';
import type { PreparedQuery } from '../session/prepare-query.ts';
import type { Counters } from '../source/counters.ts';
import { rowReader } from './row-reader.ts';

export class PulledRun<Shape> {
  readonly columns: readonly Column[];
  readonly signal: AbortSignal;
  counters: Counters | undefined;
  private readonly prepared: PreparedQuery;
  private readonly stopper: AbortController;
  private readonly keepAlive: KeepAlive;
  private running: Promise<Counters> | undefined;
  private hasEnded = false;
  private offer: ((rows?: Shape[]) => void) | undefined;
  private resume: (() => void) | undefined;

  private constructor(prepared: PreparedQuery, stopper: AbortController, keepAlive: KeepAlive) {
    this.columns = prepared.columns;
    this.signal = stopper.signal;
    this.prepared = prepared;
    this.stopper = stopper;
    this.keepAlive = keepAlive;
    keepAlive.set(false);
    this.signal.addEventListener('abort', () => {
      // Winding down takes a few turns, and someone may wait for it.
      keepAlive.set(true);
      this.resume?.();
      // A run closes its own input, but one that never began holds its pipes too.
      if (!this.running) prepared[Symbol.dispose]();
    });
  }

  static async open<Shape>(
    prepare: (own: { signal: AbortSignal; keepAlive: KeepAlive }) => Promise<PreparedQuery>,
    signal: AbortSignal | undefined,
  ): Promise<PulledRun<Shape>> {
    const stopper = new AbortController();
    const keepAlive = new KeepAlive();
    const stop = () => stopper.abort(signal?.reason);
    signal?.throwIfAborted();
    signal?.addEventListener('abort', stop);
    stopper.signal.addEventListener('abort', () => signal?.removeEventListener('abort', stop));
    using onFailure = new DisposableStack();
    onFailure.defer(() => stopper.abort());
    const prepared = onFailure.use(await prepare({ signal: stopper.signal, keepAlive }));
    stopper.signal.throwIfAborted();
    onFailure.move();
    return new PulledRun(prepared, stopper, keepAlive);
  }

  /** The next batch, or nothing at the end. One call at a time. */
  async pull(): Promise<Shape[] | undefined> {
    this.signal.throwIfAborted();
    const { promise, resolve } = Promise.withResolvers<Shape[] | undefined>();
    this.offer = resolve;
    this.keepAlive.set(true);
    this.resume?.();
    this.running ??= this.start();
    const rows = this.hasEnded ? undefined : await promise;
    if (rows) {
      this.signal.throwIfAborted();
      this.keepAlive.set(false);
    } else {
      this.counters = await this.running;
    }
    return rows;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.stopper.abort(new UsageError('the stream was closed before its last row was read.'));
    await this.running?.catch(() => {});
  }

  private start(): Promise<Counters> {
    const reader = rowReader<Shape>(this.columns);
    const running = this.prepared.run('columns', (block) => {
      this.signal.throwIfAborted();
      this.offer?.(reader.rowsOf(block));
      return new Promise<void>((resolve) => {
        this.resume = resolve;
      });
    });
    const end = () => {
      reader[Symbol.dispose]();
      this.hasEnded = true;
      this.offer?.();
    };
    running.then(end, end);
    return running;
  }
}
