// A session as a program sees it.

/// <reference lib="esnext.disposable" preserve="true" />

import { UsageError } from '../base/errors.ts';
import { sqlProgram } from '../session/request.ts';
import { Session as Engine } from '../session/session.ts';
import { checkOptions, checkQueryCall } from './check-options.ts';
import type { QueryOptions, SessionQueryOptions } from './options.ts';
import { outputsOf, type Prepare, prepareIn } from './prepare.ts';
import { collectRows, type QueryResult, type QueryStream, type Row, streamRows } from './query.ts';
import { resolveRequest, resolveSource } from './resolve-options.ts';

/** Runs many queries on one input, one after another or side by side. A query's options go over those of `open`. */
export interface Session extends AsyncDisposable {
  query<Shape = Row>(sql: string, options?: SessionQueryOptions): Promise<QueryResult<Shape>>;
  stream<Shape = Row>(sql: string, options?: SessionQueryOptions): Promise<QueryStream<Shape>>;
  /** Stops its queries and its threads. Leaving an `await using` block does this too. */
  close(): Promise<void>;
}

/** Its queries may outlast a session that the program has dropped. */
const dropped = new FinalizationRegistry<Engine>((engine) => engine[Symbol.dispose]());

/**
 * Opens an input for many queries, which share its threads and what has been learned of its format.
 *
 * @example
 * await using log = await open({ input: 'logs/' });
 * const { rows } = await log.query('SELECT count(*) AS hits FROM log', { since: 'today' });
 */
export async function open(given: QueryOptions): Promise<Session> {
  checkOptions('open', given);
  const options = { ...given };
  const request = resolveRequest(options);
  const engine = new Engine(resolveSource(options, request), true);
  using onFailure = new DisposableStack();
  onFailure.use(engine);
  await engine.warmUp(request);
  onFailure.move();
  const closing = new AbortController();
  const prepare: Prepare = (program, resolved) =>
    prepareIn(engine, program, resolveRequest(resolved), outputsOf({}, resolved));
  const withOwn = (sql: string, own: SessionQueryOptions = {}): QueryOptions => {
    checkQueryCall('session', sql, own);
    const set = Object.entries(own).filter(([, value]) => value !== undefined);
    const signals = [closing.signal, options.signal, own.signal].filter((signal) => signal !== undefined);
    return { ...options, ...Object.fromEntries(set), signal: AbortSignal.any(signals) };
  };
  const close = () => {
    closing.abort(new UsageError('the session is closed.'));
    engine[Symbol.dispose]();
    return engine.ended;
  };
  // The methods hold this, so that one which is taken off the session goes on working.
  dropped.register(withOwn, engine);
  return {
    query: async (sql, own) => collectRows(prepare, sqlProgram(sql), withOwn(sql, own)),
    stream: async (sql, own) => streamRows(prepare, sqlProgram(sql), withOwn(sql, own)),
    close,
    [Symbol.asyncDispose]: close,
  };
}
