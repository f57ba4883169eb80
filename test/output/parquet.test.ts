import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { writeResult } from '../../dist/index.js';
import { request, shell } from '../cli/shell.ts';
import { scratch } from '../support/helpers.ts';
import { readBack } from '../support/parquet.ts';
import { withWorkers } from '../support/workers.ts';

function write(sql, content, options = '') {
  const folder = scratch({ 'a.log': content, 'query.sql': sql });
  const file = join(folder, 'out.parquet');
  return { ...shell(`logfold sql -f query.sql a.log -o out.parquet ${options}`, folder), file };
}

test('columns keep their types', async () => {
  const sql =
    'SELECT path, status, bytes / 4 AS quarter, status = 200 AS good, CAST(time AS DATE) AS day, referer, time FROM log';
  const { file } = write(sql, request('/商品'));
  const { types, rows } = await readBack('SELECT *, epoch_ms(time) FROM read_parquet($1)', file);
  expect(types.slice(0, 7)).toEqual([
    'VARCHAR',
    'BIGINT',
    'DOUBLE',
    'BOOLEAN',
    'DATE',
    'VARCHAR',
    'TIMESTAMP WITH TIME ZONE',
  ]);
  expect(rows[0].toSpliced(6, 1)).toEqual([
    '/商品',
    '200',
    2.5,
    true,
    '2026-03-09',
    null,
    String(Date.UTC(2026, 2, 9, 2)),
  ]);
});

test('a long result has several row groups, in order', async () => {
  const lines = Array.from({ length: 300_000 }, (_, index) => `${index}\n`).join('');
  const { file } = write('SELECT line FROM log', lines, '--format lines');
  const inPlace = 'SELECT count(*) FROM read_parquet($1, file_row_number = true) WHERE line::BIGINT = file_row_number';
  expect((await readBack(inPlace, file)).rows).toEqual([['300000']]);
  expect((await readBack('SELECT num_row_groups FROM parquet_file_metadata($1)', file)).rows).toEqual([['3']]);
});

test('a result with no rows still has its columns', async () => {
  const { file } = write('SELECT path, status FROM log WHERE status = 500', request());
  expect(await readBack('FROM read_parquet($1)', file)).toEqual({ types: ['VARCHAR', 'BIGINT'], rows: [] });
});

test('text that is used as a number loses no digit', async () => {
  const sql = 'SELECT sum(id) AS id, sum(price) AS price FROM log';
  const { file } = write(sql, 'id,price\n9007199254740992,1\n1,0.5\n', '--format csv');
  expect(await readBack('FROM read_parquet($1)', file)).toEqual({
    types: ['BIGINT', 'DOUBLE'],
    rows: [['9007199254740993', 1.5]],
  });
});

test('numbers that no one type holds are refused, and leave no file', () => {
  const sql = 'SELECT n + 0 AS n FROM log';
  const { stderr, file } = write(sql, 'n,m\n9007199254740993,1\n0.5,1\n', '--format csv');
  expect(stderr).toMatch(/column n.*CAST/);
  expect(existsSync(file)).toBe(false);
});

const MIXED = `SELECT n, n % 7 AS few, n / 3 - 9 AS third, n % 5 / 2 AS half, nullif(n % 3, 0) = 1 AS flag,
  CASE WHEN n % 11 > 0 THEN '名' || n % 1000 END AS name, CASE WHEN n > 140000 THEN 'x' || n END AS late,
  CASE WHEN n % 2 = 0 THEN '' END AS empty, DATE '1970-01-01' + (n % 50 - 25)::INTEGER AS day,
  CASE WHEN n < 0 THEN n END AS nothing, 9007199254740993 - n AS large`;

test('every encoding reads back, with its NULLs and ranges, and threads change no byte', async () => {
  const lines = Array.from({ length: 150_000 }, (_, index) => `${index}\n`).join('');
  const sql = `${MIXED} FROM (SELECT line::BIGINT AS n FROM log)`;
  const { file } = write(sql, lines, '--format lines');
  const wanted = `${MIXED} FROM range(150000) numbers(n)`;
  const missing = `SELECT count(*) FROM (${wanted} EXCEPT ALL FROM read_parquet($1))`;
  expect((await readBack(`SELECT (${missing}), count(*) FROM read_parquet($1)`, file)).rows).toEqual([['0', '150000']]);
  const ranges = `SELECT path_in_schema, stats_min_value, stats_max_value, stats_null_count, encodings LIKE '%DICTIONARY%'
    FROM parquet_metadata($1) WHERE row_group_id = 1 AND path_in_schema IN ('n', 'half', 'flag', 'name', 'day', 'nothing')`;
  expect((await readBack(ranges, file)).rows).toEqual([
    ['n', '131072', '149999', '0', false],
    ['half', '-0.0', '2.0', '0', true],
    ['flag', 'false', 'true', '6309', false],
    ['name', null, null, '1721', true],
    ['day', '1969-12-07', '1970-01-25', '0', true],
    ['nothing', null, null, '18928', false],
  ]);
  const output = `${file}.2`;
  const options = { input: join(file, '../a.log'), format: 'lines', output, to: 'parquet', splitBytes: 50_000 };
  await withWorkers(() => writeResult(sql, { ...options, threads: 2 }));
  expect(readFileSync(output).equals(readFileSync(file))).toBe(true);
});

test('bytes that are not UTF-8 become the replacement character', async () => {
  const halves = Buffer.from('a\xe5\n\x90\x8db\n', 'latin1');
  const { file } = write('SELECT line FROM log', halves, '--format lines');
  expect((await readBack('FROM read_parquet($1)', file)).rows).toEqual([['a\ufffd'], ['\ufffd\ufffdb']]);
});

test('long values end a row group early', async () => {
  const { file } = write('SELECT line FROM log', `${'x'.repeat(1 << 20)}\n`.repeat(20), '--format lines');
  const groups = await readBack('SELECT row_group_num_rows FROM parquet_metadata($1)', file);
  expect(groups.rows).toEqual([['16'], ['4']]);
});

test('runs, repeats and noise of every length read back', async () => {
  const random = fc.sample(fc.nat(), { numRuns: 6000, seed: 7, unbiased: true });
  const lines = (await random).flatMap((number) => {
    const noise = createHash('shake128', { outputLength: number % 3 === 0 ? number % 400 : number % 9 });
    const text = noise.update(String(number % 2000)).digest('base64') + 'ab'.repeat(number % 70);
    return Array(number % 5 === 0 ? number % 90 : 1).fill(`${number % 1000} ${text}.`);
  });
  lines.push(`0 ${createHash('shake128', { outputLength: 100_000 }).update('').digest('base64')}`);
  const columns = `line, n, n % 2 = 0 AS even, nullif(n % 3, 0) AS few, n % 300 AS more, line || place AS own`;
  const from = (table) => `SELECT ${columns} FROM (SELECT *, split_part(line, ' ', 1)::BIGINT AS n FROM ${table})`;
  const log = lines.map((line, place) => `${JSON.stringify({ text: line, place: `#${place}` })}\n`).join('');
  const { file, stderr } = write(from('(SELECT text AS line, place FROM log)'), log);
  expect(stderr).toBe('');
  const wanted = from(`read_json('${join(file, '../a.log')}') rows(line, place)`);
  const missing = `SELECT count(*) FROM (${wanted} EXCEPT ALL FROM read_parquet($1))`;
  const { rows } = await readBack(`SELECT (${missing}), count(*) FROM read_parquet($1)`, file);
  expect(rows).toEqual([['0', String(lines.length)]]);
});

test('a column whose values turn few gets a dictionary again', async () => {
  const lines = Array.from({ length: 9 * 131_072 }, (_, index) => `${index < 131_072 ? index : index % 7}\n`).join('');
  const { file } = write('SELECT line FROM log', lines, '--format lines');
  const groups = await readBack("SELECT encodings LIKE '%DICTIONARY%' FROM parquet_metadata($1)", file);
  expect([groups.rows[0], groups.rows.at(-1)]).toEqual([[false], [true]]);
});
