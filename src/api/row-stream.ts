// A program's handle on a run. Threads and pipes keep the run itself from being collected, so the run must never refer
// to its handle: once the program has dropped that and its iterator, the run is stopped.

import { UsageError } from '../base/errors.ts';
import type { Column } from '../plan/values.ts';
import type { Counters } from '../source/counters.ts';
import type { PulledRun } from './pulled-run.ts';

const dropped = new FinalizationRegistry<AsyncDisposable>((run) => void run[Symbol.asyncDispose]());

export class RowStream<Shape> {
  readonly columns: readonly Column[];
  readonly notices: readonly string[];
  counters: Counters | undefined;
  readonly #run: PulledRun<Shape>;
  #isTaken = false;

  constructor(run: PulledRun<Shape>, notices: readonly string[]) {
    this.columns = run.columns;
    this.notices = notices;
    this.#run = run;
    dropped.register(this, run, this);
  }

  close(): Promise<void> {
    dropped.unregister(this);
    return this.#run[Symbol.asyncDispose]();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  batches(): AsyncGenerator<Shape[], void> {
    if (this.#isTaken) throw new UsageError('a stream can be read only once. Call stream again for another pass.');
    this.#isTaken = true;
    return this.#readBatches();
  }

  /** Not a generator, whose every `yield` would take longer than making the row did. */
  [Symbol.asyncIterator](): AsyncIterator<Shape> {
    const batches = this.batches();
    const { signal } = this.#run;
    let rows: Shape[] = [];
    let index = 0;
    let refilling: Promise<boolean> | undefined;
    const refill = async () => {
      try {
        const { done, value } = await batches.next();
        [rows, index] = [value ?? [], 0];
        return !done;
      } finally {
        refilling = undefined;
      }
    };
    const next = (): Promise<IteratorResult<Shape>> => {
      if (index < rows.length && !signal.aborted)
        return Promise.resolve({ done: false, value: rows[index++] as Shape });
      refilling ??= refill();
      return refilling.then((hasMore) => (hasMore ? next() : { done: true, value: undefined }));
    };
    return {
      next,
      return: async () => {
        await this.close();
        await batches.return();
        return { done: true, value: undefined };
      },
    };
  }

  async *#readBatches(): AsyncGenerator<Shape[], void> {
    await using atEnd = new AsyncDisposableStack();
    atEnd.use(this);
    for (let rows = await this.#run.pull(); rows; rows = await this.#run.pull()) yield rows;
    this.counters = this.#run.counters;
  }
}
