// Generated queries must give the rows that DuckDB gives, in the same order. SQL_SEEDS=5000 runs more of them.

import { expect, test } from 'vitest';
import { query } from '../../dist/index.js';
import { fileWith } from '../support/helpers.ts';
import { openDuckdb } from './differential/duckdb.ts';
import { randomQuery } from './differential/queries.ts';
import { Random } from './differential/random.ts';
import { accessLog, csvLog, jsonLog } from './differential/records.ts';

const SEEDS = Number(process.env.SQL_SEEDS ?? 50);

/** A cell in a form that both engines share. logfold gives a CSV or JSON number as its text. */
function comparable(value, type) {
  if (value === null || type === 'text' || type === 'boolean') return value;
  if (type === 'time' || type === 'date') return new Date(value).getTime();
  return type === 'rounded' ? Number(value).toPrecision(12) : Number(value) + 0;
}

test.each([
  ['an access log', accessLog, 'UTC'],
  ['an access log in a zone with summer time', accessLog, 'Europe/Berlin'],
  ['CSV', csvLog, 'UTC'],
  ['JSON lines', jsonLog, 'UTC'],
])(
  'queries on %s agree with DuckDB',
  async (title, makeLog, tz) => {
    const log = makeLog();
    const input = fileWith([log.header ?? [], log.rows.map(log.line)].flat().join('\n'), log.file);
    const duckdb = await openDuckdb(log, tz);
    let answered = 0;
    for (let seed = 0; seed < SEEDS; seed++) {
      const { ours, theirs, leaves } = randomQuery(new Random(seed * 100 + title.length), log.columns);
      const cells = (rows) => rows.map((row) => leaves.map(({ sql, type }) => comparable(row[sql], type)));
      const expected = cells(await duckdb.rows(theirs));
      const actual = await query(ours, { input, tz }).then(({ rows }) => cells(rows), String);
      expect(actual, ours).toEqual(expected);
      if (expected.length > 0) answered++;
    }
    duckdb.close();
    expect(answered).toBeGreaterThan(SEEDS / 2);
  },
  SEEDS * 2400,
);

test('an interval of several units moves a time as in DuckDB, across a change of clocks', async () => {
  const log = accessLog();
  const spans = [
    '1 day 3 hours',
    '-1 day -3 hours',
    '1 month 2 days',
    '1 month -26 hours',
    '1 month 1 day 5 hours',
    '2 days -5 hours',
  ];
  const moves = spans.flatMap((span, at) => [`time + INTERVAL '${span}' a${at}`, `time - INTERVAL '${span}' b${at}`]);
  const sql = `SELECT ${moves} FROM log`;
  const tz = 'Europe/Berlin';
  const duckdb = await openDuckdb(log, tz);
  const expected = await duckdb.rows(sql);
  duckdb.close();
  expect((await query(sql, { input: fileWith(log.rows.map(log.line).join('\n')), tz })).rows).toEqual(expected);
});
