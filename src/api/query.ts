// Results as JavaScript objects, all at once or as a stream.

// A user's own target may be too old to know `AsyncDisposable`.
/// <reference lib="esnext.disposable" preserve="true" />

import type { Column } from '../plan/values.ts';
import { type Program, sqlProgram } from '../session/request.ts';
import type { Counters } from '../source/counters.ts';
import { checkQueryCall } from './check-options.ts';
import type { QueryOptions } from './options.ts';
import { noting, type Prepare, prepareAlone } from './prepare.ts';
import { PulledRun } from './pulled-run.ts';
import { type Cell, type Row, rowReader } from './row-reader.ts';
import { RowStream } from './row-stream.ts';

export type { Cell, Row };

export interface QueryResult<Shape = Row> {
  readonly columns: readonly Column[];
  readonly rows: Shape[];
  readonly counters: Counters;
  /** What the command would print on stderr: skipped lines, files left out, a guessed year. */
  readonly notices: readonly string[];
}

/** It can be read once, by rows or by batches. */
export interface QueryStream<Shape = Row> extends AsyncIterable<Shape>, AsyncDisposable {
  readonly columns: readonly Column[];
  /** Set once the last row has been read. */
  readonly counters: Counters | undefined;
  readonly notices: readonly string[];
  /** The same rows, many at a time, which saves an `await` for each. */
  batches(): AsyncIterable<Shape[]>;
  /** Stops the run and lets go of its input. Leaving a `for await` loop or an `await using` block does this too. */
  close(): Promise<void>;
}

/**
 * Runs a query whose result may be large. The engine reads on only as fast as the rows are taken, and leaving the loop
 * stops it.
 *
 * @example
 * for await (const row of await stream('SELECT ip, path FROM log', { input: 'logs/' })) console.log(row.ip);
 */
export async function stream<Shape = Row>(sql: string, options: QueryOptions): Promise<QueryStream<Shape>> {
  checkQueryCall('stream', sql, options);
  return streamRows(prepareAlone, sqlProgram(sql), options);
}

/**
 * Runs a query and gives all of its rows.
 *
 * @example
 * const { rows } = await query<{ status: number; hits: number }>(
 *   'SELECT status, count(*) AS hits FROM log GROUP BY status',
 *   { input: 'access.log' },
 * );
 */
export async function query<Shape = Row>(sql: string, options: QueryOptions): Promise<QueryResult<Shape>> {
  checkQueryCall('query', sql, options);
  return collectRows(prepareAlone, sqlProgram(sql), options);
}

/** @internal */
export async function collectRows<Shape>(
  prepare: Prepare,
  program: Program,
  options: QueryOptions,
): Promise<QueryResult<Shape>> {
  const notices: string[] = [];
  using prepared = await prepare(program, noting(options, notices));
  const { columns } = prepared;
  using reader = rowReader<Shape>(columns);
  const rows: Shape[] = [];
  const counters = await prepared.run('columns', (block) => {
    for (const row of reader.rowsOf(block)) rows.push(row);
  });
  return { columns, rows, counters, notices };
}

/** @internal */
export async function streamRows<Shape>(
  prepare: Prepare,
  program: Program,
  options: QueryOptions,
): Promise<QueryStream<Shape>> {
  const notices: string[] = [];
  const run = await PulledRun.open<Shape>(
    (own) => prepare(program, { ...noting(options, notices), ...own }),
    options.signal,
  );
  return new RowStream(run, notices);
}
