import { getEventListeners } from 'node:events';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import {
  inspect,
  query,
  RunError,
  runJob,
  stream,
  UsageError,
  writeJobFolder,
  writeReport,
  writeResult,
} from '../../dist/index.js';
import { request } from '../cli/shell.ts';
import { fileWith } from '../support/helpers.ts';

const numbered = (count) => fileWith(Array.from({ length: count }, (_, index) => `${index}\n`).join(''));
const NUMBERS = 'SELECT line::BIGINT AS n FROM log';
const IN_PIECES = { format: 'lines', chunkBytes: 4096, splitBytes: 16_384 };

async function rowsOf(iterable) {
  const rows = [];
  for await (const row of iterable) rows.push(row);
  return rows;
}

test('each type becomes its JavaScript value', async () => {
  const sql = `SELECT method, agent, referer, '' AS empty, status, bytes / 4 AS quarter, status = 200 AS good, time,
    time::DATE AS day, INTERVAL 90 SECOND AS span, 9007199254740993 AS large, '1.5' || '' AS "__proto__", path FROM log`;
  const input = fileWith(request('/商品', 200, 'an agent with a long name'));
  const [row] = (await query(sql, { input })).rows;
  expect(Object.entries(row)).toEqual([
    ['method', 'GET'],
    ['agent', 'an agent with a long name'],
    ['referer', null],
    ['empty', ''],
    ['status', 200],
    ['quarter', 2.5],
    ['good', true],
    ['time', new Date('2026-03-09T02:00:00Z')],
    ['day', '2026-03-09'],
    ['span', 90],
    ['large', 9007199254740993n],
    ['__proto__', '1.5'],
    ['path', '/商品'],
  ]);
});

test('text that is used as a number stays exact', async () => {
  const input = fileWith('n,m\n9007199254740993,1\n0.5,1\n,1\n');
  const { rows } = await query('SELECT n + 0 AS n FROM log', { input, format: 'csv' });
  expect(rows).toEqual([{ n: 9007199254740993n }, { n: 0.5 }, { n: null }]);
});

test('a stream gives what a query does, by rows and by batches', async () => {
  const options = { input: fileWith(`${request('/a').repeat(500)}junk\n${request('/b')}`), chunkBytes: 4096 };
  const { rows, ...rest } = await query('SELECT path FROM log', options);
  expect(rest).toMatchObject({ counters: { output_rows: 501 }, notices: [expect.stringContaining('skipped 1')] });
  const streamed = await stream('SELECT path FROM log', options);
  expect(streamed.counters).toBeUndefined();
  expect(await rowsOf(streamed)).toEqual(rows);
  expect({ ...streamed }).toEqual(rest);
  expect((await rowsOf((await stream('SELECT path FROM log', options)).batches())).flat()).toEqual(rows);
  await expect(rowsOf(streamed)).rejects.toThrow(/only once/);
});

test('calls of next that do not wait for each other get the rows in order', async () => {
  const iterator = (await stream(NUMBERS, { input: numbered(3000), ...IN_PIECES }))[Symbol.asyncIterator]();
  const results = await Promise.all(Array.from({ length: 3001 }, () => iterator.next()));
  expect(results.map(({ value }) => value?.n)).toEqual([...Array(3000).keys(), undefined]);
});

test('a run that fails late makes the loop throw, and sets no counters', async () => {
  const input = fileWith(`${'1\n'.repeat(20_000)}x\n`);
  const rows = await stream(NUMBERS, { input, ...IN_PIECES });
  await expect(rowsOf(rows)).rejects.toMatchObject({
    name: 'RunError',
    message: expect.stringContaining('line 20001'),
  });
  expect(rows.counters).toBeUndefined();
});

test('no row follows an abort or a close, and the loop does not end as if it had them all', async () => {
  const controller = new AbortController();
  for (const [end, message] of [
    [(rows) => rows.close(), /closed/],
    [() => controller.abort(new Error('enough')), /enough/],
  ]) {
    const rows = await stream(NUMBERS, { input: numbered(10), format: 'lines', signal: controller.signal });
    const iterator = rows[Symbol.asyncIterator]();
    await iterator.next();
    await end(rows);
    await expect(iterator.next()).rejects.toThrow(message);
  }
});

test('a signal that outlives its queries keeps no listener', async () => {
  const { signal } = new AbortController();
  const options = { input: numbered(10), format: 'lines', signal };
  await query(NUMBERS, options);
  await rowsOf(await stream(NUMBERS, options));
  await (await stream(NUMBERS, options)).close();
  await expect(stream('SELECT', options)).rejects.toThrow(UsageError);
  expect(getEventListeners(signal, 'abort')).toEqual([]);
});

test.each(['onProgress', 'onNotice'])('what %s throws is the failure of even the shortest run', async (name) => {
  const error = new Error('mine');
  const fail = () => {
    throw error;
  };
  const input = fileWith(`${request().repeat(3)}junk\n`);
  await expect(query('SELECT path FROM log', { input, [name]: fail })).rejects.toBe(error);
});

test('progress ends at the stored size of the input', async () => {
  const packed = gzipSync(request().repeat(1000));
  const told = [];
  const input = [fileWith(packed, 'a.gz'), fileWith(request())];
  await query('SELECT count(*) FROM log', { input, onProgress: (progress) => told.push(progress) });
  const size = packed.length + request().length;
  expect(told.at(-1)).toEqual({ bytes: size, totalBytes: size });
});

test('a wrong call is a UsageError, and a failed run a RunError', async () => {
  await expect(query('SELECT pth FROM log', { input: fileWith(request()) })).rejects.toThrow(UsageError);
  const cut = fileWith(gzipSync(request().repeat(1000)).subarray(0, -9), 'a.gz');
  await expect(query('SELECT path FROM log', { input: cut })).rejects.toThrow(RunError);
});

test.each([
  [{ input: undefined }, /input must be/],
  [{ input: [] }, /input must be/],
  [{ input: ['a.log', 5] }, /input must be a path/],
  [{ exclude: '*.gz' }, /exclude must be a list of globs, not '\*\.gz'/],
  [{ where: 5 }, /where must be a string, not 5/],
  [{ where: null }, /where must be a string, not null/],
  [{ since: new Date(0) }, /since must be a string/],
  [{ memory: '512M' }, /memory must be a number of bytes/],
  [{ threads: 0 }, /threads must be a whole number/],
  [{ maxSkipped: 'few' }, /5%/],
  [{ counters: 'counters.json' }, /counters must be true or false/],
  [{ signal: new AbortController() }, /signal must be an AbortSignal/],
  [{ onProgress: true }, /onProgress must be a function/],
  [{ wher: 'status = 500' }, /unknown option 'wher'. Did you mean 'where'/],
  [{ output: 'a.csv' }, /writeResult/],
])('the options %o are refused', async (options, message) => {
  for (const call of [query, stream]) {
    const error = await call('SELECT 1 FROM log', { input: fileWith(request()), ...options }).catch((error) => error);
    expect(error).toBeInstanceOf(UsageError);
    expect(error.message).toMatch(message);
  }
});

test.each([
  [() => query({ input: 'a.log' }), /first argument/],
  [() => stream('SELECT 1 FROM log'), /must be an object/],
  [() => inspect('a.log'), /must be an object/],
  [() => writeResult('SELECT 1 FROM log', { input: 'a.log', output: 1 }), /output must be a string/],
])('wrong arguments are refused: %#', async (call, message) => {
  await expect(call()).rejects.toMatchObject({ name: 'UsageError', message: expect.stringMatching(message) });
});

test.each([
  ['writeResult', (options) => writeResult('SELECT 1 FROM log', { output: 'a.csv', ...options }), 'outDir'],
  ['writeJobFolder', (options) => writeJobFolder('SELECT 1 FROM log', { outDir: 'out', ...options }), 'to'],
  ['writeReport', (options) => writeReport({ output: 'a.html', ...options }), 'to'],
  ['runJob', (options) => runJob('examples/jobs/words.ts', options), 'partitionBy'],
  ['inspect', inspect, 'output'],
])('%s refuses an option that it would not heed', async (_name, call, foreign) => {
  const input = fileWith(request());
  await expect(call({ input, wher: 'false' })).rejects.toThrow(/unknown option 'wher'. Did you mean 'where'/);
  await expect(call({ input, [foreign]: 'csv' })).rejects.toThrow(/It is for write/);
});
