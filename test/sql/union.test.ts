// WITH, UNION ALL and EXPLAIN through the command. Generated queries are compared with DuckDB in another test.

import { expect, test } from 'vitest';
import { query } from '../../dist/index.js';
import { request } from '../cli/shell.ts';
import { fileWith, logfold } from '../support/helpers.ts';
import { withWorkers } from '../support/workers.ts';

const LOG = request('/a') + request('/b', 404) + request('/a');
const rowsOf = (sql, log = LOG, ...args) =>
  logfold(['sql', sql, fileWith(log), ...args])
    .stdout.trimEnd()
    .split('\n');

test('each side follows the one before, and text holds the values of all', () => {
  const sql = `SELECT status, count(*) FROM log GROUP BY 1 UNION ALL SELECT 'all', count(*) FROM log
    UNION ALL (SELECT path, NULL FROM log LIMIT 2)`;
  expect(rowsOf(sql)).toEqual(['200\t2', '404\t1', 'all\t3', '/a\t-', '/b\t-']);
});

test('ORDER BY and LIMIT after a union hold for all of it', () => {
  const sql = 'SELECT status AS n FROM log UNION ALL SELECT 300.5 FROM log WHERE status = 404 ORDER BY n DESC LIMIT 3';
  expect(rowsOf(sql)).toEqual(['404', '300.5', '200']);
});

test('a WITH may rename columns, use an earlier name, and take the name of the log', () => {
  const sql = `WITH log(page) AS (SELECT path, status FROM log), good AS (SELECT log.page FROM log WHERE status = 200)
    SELECT good.page, count(*) FROM good GROUP BY 1`;
  expect(rowsOf(sql)).toEqual(['/a\t2']);
});

test('the log is read once, even from a pipe, and options pick its records for every side', () => {
  const sql = 'SELECT count(*) FROM log UNION ALL SELECT count(DISTINCT path) FROM log';
  const { stdout, stderr } = logfold(['sql', sql, '-w', 'status = 200', '--counters', '/dev/stderr'], { input: LOG });
  expect([stdout, JSON.parse(stderr).records]).toEqual(['2\n1\n', 3]);
});

test('an aggregate takes rows from the scan and from another aggregate, on any threads', async () => {
  const log = Array.from({ length: 60_000 }, (_line, index) => request(`/${index % 20_000}`)).join('') + request('/7');
  const sql = `SELECT path, sum(n) AS n FROM (SELECT path, 1 AS n FROM log UNION ALL SELECT path, count(*) FROM log GROUP BY 1)
    GROUP BY 1 ORDER BY n DESC LIMIT 2`;
  expect(rowsOf(sql, log, '--threads', '1', '--split-bytes', '1M')).toEqual(['/7\t8', '/0\t6']);
  const { rows } = await withWorkers(() => query(sql, { input: fileWith(log), threads: 2, splitBytes: 100_000 }));
  expect(rows.map(Object.values)).toEqual([
    ['/7', 8],
    ['/0', 6],
  ]);
});

test('EXPLAIN prints the plan, and reads no more than the sample', () => {
  const { stdout, stderr } = logfold([
    'sql',
    'EXPLAIN SELECT count(*) FROM log',
    fileWith(`${LOG}junk\n`),
    '-w',
    'status = 404',
  ]);
  expect([stdout, stderr]).toEqual(['aggregate count(1)\n  filter status = 404\n    scan status\n', '']);
});
