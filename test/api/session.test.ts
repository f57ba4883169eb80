import { execFileSync } from 'node:child_process';
import { appendFileSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { open, query, stream, UsageError } from '../../dist/index.js';
import { scratch } from '../support/helpers.ts';
import { withWorkers } from '../support/workers.ts';

const request = (index) =>
  `192.0.2.${index % 200} - - [10/Mar/2026:14:00:00 +0200] "GET /${index % 701} HTTP/1.1" ${200 + (index % 3)} ${index}\n`;
const requests = (count) => Array.from({ length: count }, (_line, index) => request(index)).join('');
const COUNT = 'SELECT count(*) AS n FROM log';

test('queries side by side give what each gives alone', async () => {
  const options = { input: scratch({ 'a.log': requests(20_000) }), threads: 3, splitBytes: 40_000 };
  const queries = [
    'SELECT path, count(DISTINCT ip) AS ips, median(bytes) AS middle FROM log GROUP BY path',
    'SELECT ip, count(*) AS hits FROM log GROUP BY ip ORDER BY hits DESC, ip LIMIT 3',
    'SELECT bytes FROM log WHERE status = 201',
    "SELECT strftime(time, '%H:%M') AS at, upper(path) AS path FROM log ORDER BY bytes DESC",
  ];
  const alone = await Array.fromAsync(queries, (sql) => query(sql, { ...options, threads: 1 }));
  await using log = await open(options);
  expect(await withWorkers(() => Promise.all(queries.map((sql) => log.query(sql))))).toEqual(alone);
});

test("a query's options go over the session's, and hold for it alone", async () => {
  await using log = await open({ input: scratch({ 'a.log': requests(9) }), where: 'status = 200' });
  const count = async (options) => (await log.query(COUNT, options)).rows[0].n;
  expect([await count({ where: 'status > 200' }), await count({ where: undefined }), await count()]).toEqual([6, 3, 3]);
  await expect(count({ format: 'lines' })).rejects.toThrow("unknown option 'format'. It is for open");
});

test('each query reads the files as they are then', async () => {
  const folder = scratch({ 'a.log': requests(2) });
  const file = join(folder, 'a.log');
  await using log = await open({ input: folder });
  const rowsOf = async (sql) => (await log.query(sql)).rows;
  expect(await rowsOf(COUNT)).toEqual([{ n: 2 }]);
  appendFileSync(file, request(2));
  expect(await rowsOf(COUNT)).toEqual([{ n: 3 }]);
  renameSync(file, `${file}.1`);
  writeFileSync(file, request(3));
  expect(await rowsOf('SELECT bytes FROM log')).toEqual([0, 1, 2, 3].map((bytes) => ({ bytes })));
  rmSync(`${file}.1`);
  writeFileSync(file, '{"level":"warn"}\n');
  expect(await rowsOf('SELECT * FROM log')).toEqual([{ level: 'warn' }]);
});

test('each query gets the notices about its input', async () => {
  await using log = await open({ input: scratch({ 'a.log': requests(20), 'b.txt': 'a note\n' }) });
  for (const { notices } of [await log.query(COUNT), await log.query(COUNT)])
    expect(notices).toEqual([expect.stringMatching(/^left out .*b\.txt/)]);
});

test('open refuses an input that it cannot read', async () => {
  await expect(open({ input: join(scratch(), 'missing.log') })).rejects.toThrow('missing.log');
  await expect(open({ input: 'a.log', tz: 'Mars/Olympus' })).rejects.toThrow(UsageError);
});

test.each(['-', '/dev/stdin'])('the pipe %s serves one query', (input) => {
  const cwd = scratch({
    'a.log': requests(5),
    'twice.mjs': `
      import { open } from '${new URL('../../dist/index.js', import.meta.url)}';
      await using log = await open({ input: '${input}' });
      for (const turn of [1, 2]) console.log(await log.query('${COUNT}').then(({ rows }) => rows[0].n, (error) => error.message));`,
  });
  expect(execFileSync('sh', ['-c', 'cat a.log | "$0" twice.mjs', process.execPath], { cwd, encoding: 'utf8' })).toBe(
    '5\na pipe can be read by only one query of a session.\n',
  );
});

test('no call writes its skipped lines over its input', async () => {
  const input = join(scratch({ 'a.log': requests(3) }), 'a.log');
  await using log = await open({ input });
  const calls = [
    query(COUNT, { input, rejects: input }),
    stream(COUNT, { input, rejects: input }),
    log.query(COUNT, { rejects: input }),
  ];
  for (const { reason } of await Promise.allSettled(calls))
    expect(reason.message).toContain('both an input and --rejects');
  expect(readFileSync(input, 'utf8')).toBe(requests(3));
});

test("a query's own maxSkipped decides on a file that does not fit", async () => {
  const input = join(scratch({ 'a.log': requests(3) }), 'a.log');
  await using log = await open({ input, format: 'access' });
  writeFileSync(input, 'junk\n');
  expect((await log.query(COUNT, { maxSkipped: '100%' })).counters.skipped_lines).toBe(1);
  await expect(log.query(COUNT)).rejects.toThrow('not in the access format');
});
