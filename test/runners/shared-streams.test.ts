// Several threads scan one compressed file or pipe, and the answer is that of one thread.

import { execFileSync, spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync, zstdCompressSync } from 'node:zlib';
import * as fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { query, runJob } from '../../dist/index.js';
import { jobFolder } from '../mapreduce/helpers.ts';
import { bytesOf, expectSame, KINDS, readWithLibrary, referenceOf } from '../reference/compare.ts';
import { WRAPPERS } from '../reference/containers.ts';
import { anyLine, LINES, lineEnd } from '../reference/generators.ts';
import { fileWith, scratch } from '../support/helpers.ts';
import { withWorkers } from '../support/workers.ts';

const SHARED = { threads: 3, chunkBytes: 700 };
const numbered = (count, line) => Array.from({ length: count }, (_line, index) => `${line(index)}\n`).join('');
const request = (index, time = '05/Mar/2024:10:00:00 +0000') =>
  `192.0.2.${index % 7} - - [${time}] "GET /${index} HTTP/1.1" ${200 + (index % 3)} ${index}`;
const REQUESTS = numbered(6000, request);

/** With `staysOpen`, the writer falls silent and does not end. */
function pipeWith(content, staysOpen = false) {
  const folder = scratch({ content });
  execFileSync('mkfifo', ['a.log'], { cwd: folder });
  const writer = spawn('sh', ['-c', `exec cat content ${staysOpen ? '-' : ''} > a.log`], { cwd: folder });
  onTestFinished(() => void writer.kill());
  return join(folder, 'a.log');
}

const STREAMS = {
  gzip: (text) => fileWith(gzipSync(text)),
  zstd: (text) => fileWith(zstdCompressSync(text)),
  pipe: pipeWith,
  'gzip in a pipe': (text) => pipeWith(gzipSync(text)),
};

test.each([
  ...Object.keys(KINDS).map((kind) => [kind, undefined]),
  ['access', 'docker'],
  ['access', 'kubernetes'],
  ['lines', 'kubernetes'],
])('%s inside %s is read as the reference reads it', async (kind, wrapper) => {
  const wrap = WRAPPERS[wrapper]?.wrap ?? ((line) => [line]);
  const entries = await fc.sample(fc.tuple(anyLine(LINES[kind]), fc.nat(400), lineEnd), { numRuns: 1500, seed: 3 });
  const first = KINDS[kind].first.map((line) => `${wrap(line, line.length)}\n`);
  const text = [...first, ...entries.map(([line, cut, end]) => wrap(line, cut).join(end) + end)].join('');
  const [bytes, expected] = [gzipSync(bytesOf(text)), referenceOf(kind, text, wrapper)];
  const columns = Object.keys(expected.rows[0]);
  const read = () => readWithLibrary(scratch(), kind, bytes, columns, { threads: 3, chunkBytes: 100 });
  expectSame(await withWorkers(read), expected, bytes, columns);
});

describe.each(Object.entries(STREAMS))('%s', (_name, streamOf) => {
  async function expectAsAlone(sql, text, options = {}) {
    const outcomeOf = (more) =>
      query(sql, { input: streamOf(text), ...options, ...more }).then(
        ({ rows, counters, notices }) => ({ rows, counters, said: notices.join() }),
        (error) => ({ said: error.message }),
      );
    const [alone, shared] = [await outcomeOf({ ...SHARED, threads: 1 }), await withWorkers(() => outcomeOf(SHARED))];
    for (const outcome of [alone, shared]) outcome.said = outcome.said.replaceAll(/\S+a\.log/g, 'a.log');
    expect(shared).toEqual(alone);
    return shared;
  }

  test.each([
    'SELECT url FROM log',
    'SELECT url FROM log ORDER BY status',
    'SELECT ip, sum(bytes) FROM log GROUP BY 1 ORDER BY 2 DESC LIMIT 3',
  ])('%s', async (sql) => {
    expect((await expectAsAlone(sql, REQUESTS)).counters.records).toBe(6000);
  });

  test('the first failure is told, with its line', async () => {
    const sql = "SELECT CASE WHEN bytes >= 5000 THEN url ELSE '1' END::INTEGER FROM log";
    expect((await expectAsAlone(sql, REQUESTS)).said).toMatch(/^a\.log, line 5001: /);
  });

  test("a table's later headers, cells of several lines and totals are known", async () => {
    const rows = (order) => numbered(3000, (index) => order(`"note\n${index}"`, index % 10).join());
    const text = `note,cents\n${rows((...cells) => cells)}cents,note\n${rows((...cells) => cells.reverse())}note,cents\nTotal,27000\n`;
    const { rows: sums, said } = await expectAsAlone('SELECT sum(cents) AS sum, count(note) AS notes FROM log', text);
    expect([sums, said]).toEqual([[{ sum: 27_000, notes: 6000 }], expect.stringMatching(/line 12004: .* totals/)]);
  });

  test('later W3C fields hold for the lines after them', async () => {
    const fields = (index) => (index % 1000 < 500 ? 'sc-status sc-bytes' : 'sc-bytes sc-status');
    const line = (index) => `2024-03-05 10:00:00 / ${index % 1000 < 500 ? '200 7' : '7 200'}`;
    const text = numbered(8000, (index) =>
      index % 500 ? line(index) : `#Fields: date time cs-uri-stem ${fields(index)}`,
    );
    const { rows } = await expectAsAlone('SELECT status, sum(bytes) AS bytes FROM log GROUP BY 1', text);
    expect(rows).toEqual([{ status: 200, bytes: 7 * 7984 }]);
  });

  test.each(['01/Feb', '28/Oct'])('months are cut on one clock, from %s on', async (firstDay) => {
    const times = [`${firstDay}/2024:10:00:00 +0100`, '01/Jul/2025:10:00:00 +0200', '28/Oct/2025:10:00:00 +0100'];
    const text = numbered(6000, (index) => request(index, times[Math.sign(index - 4000) + 1]));
    await expectAsAlone("SELECT date_trunc('month', time), count(*) FROM log GROUP BY 1 ORDER BY 1", text);
  });
});

test('a LIMIT takes the first rows, whichever threads have met them', async () => {
  const input = [fileWith(gzipSync(REQUESTS)), fileWith(numbered(50, () => request(5999)))];
  const sql = 'SELECT bytes FROM log WHERE bytes > 3000 LIMIT 40';
  // With a limit on skipped lines, all of the input is read.
  const { rows } = await withWorkers(() => query(sql, { input, maxSkipped: 0, ...SHARED }));
  expect(rows.map(({ bytes }) => bytes)).toEqual(Array.from({ length: 40 }, (_row, index) => 3001 + index));
});

test('a LIMIT does not read on to damage that lies past its rows', async () => {
  const input = [fileWith(gzipSync(REQUESTS).subarray(0, -100)), fileWith(request(1))];
  const { rows } = await withWorkers(() => query('SELECT bytes FROM log LIMIT 5500', { input, ...SHARED }));
  expect(rows.at(-1)).toEqual({ bytes: 5499 });
});

test('a LIMIT does not wait for a silent pipe once it has its rows', async () => {
  const sql = 'SELECT bytes FROM log WHERE bytes % 100 = 0 LIMIT 60';
  expect((await query(sql, { input: pipeWith(REQUESTS, true), ...SHARED })).rows).toHaveLength(60);
});

test('threads that are done with small files help with a large one', async () => {
  const input = [REQUESTS, request(1), request(2)].map((text) => fileWith(gzipSync(text)));
  const { rows } = await withWorkers(() => query('SELECT sum(bytes) AS sum FROM log', { input, ...SHARED }));
  expect(rows).toEqual([{ sum: 2999.5 * 6000 + 3 }]);
});

test('a file that is cut far from its start fails the run, and is named', async () => {
  const input = fileWith(gzipSync(REQUESTS).subarray(0, -100));
  const failure = await withWorkers(() => query('SELECT count(*) FROM log', { input, ...SHARED }).catch(String));
  expect(failure).toMatch(/a\.log: the gzip data is cut short/);
});

test('a line past the limit is skipped whole', async () => {
  const [long, rejects] = [`${'x'.repeat(17 << 20)}\n`, join(scratch(), 'rejects')];
  const options = { input: fileWith(gzipSync(REQUESTS + long + REQUESTS)), rejects, ...SHARED, chunkBytes: 9000 };
  const { counters, notices } = await withWorkers(() => query('SELECT count(*) FROM log', options));
  expect([counters.records, notices.join()]).toEqual([12_000, expect.stringMatching(/line 6001: longer than/)]);
  expect(readFileSync(rejects, 'latin1') === long).toBe(true);
});

test.each(['gzip', 'pipe'])("a job's values arrive in the order of a %s", async (kind) => {
  const { job } = jobFolder(`format: 'access', key: int, value: long,
    map: (request, job) => job.emit(request.status, request.bytes),
    reduce: (status, sizes, job) => job.emit(status, [...sizes].filter((size, at) => size === at * 3 + status - 200).length)`);
  const run = () => runJob(job, { input: STREAMS[kind](REQUESTS), ...SHARED });
  expect((await withWorkers(run)).rows.map((row) => Object.values(row)[1])).toEqual([2000, 2000, 2000]);
});
