import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { inspect, query } from '../../dist/index.js';
import { fileWith, logfold, scratch } from '../support/helpers.ts';
import { withWorkers } from '../support/workers.ts';

const GOOD = '192.0.2.1 - - [05/Mar/2024:10:00:00 +0000] "GET / HTTP/1.1" 200 5\n';
const ERROR = '2024/03/05 10:00:00 [error] 29#29: *1 open() "/x" failed\n';
const COUNT = 'SELECT count(*) AS n FROM log';

test('the command counts each line once, and names and keeps the skipped ones', () => {
  const content = `#Fields: date time sc-status\n2024-03-05 10:00:00 200\n\ncut short\n2024-03-05 10:00:01 200`;
  const cwd = scratch({ 'a.log': content });
  const { status, stdout, stderr } = logfold(['status', 'a.log', '--counters', 'c', '--rejects', 'r'], { cwd });
  expect([status, stdout]).toEqual([0, '200\t2\n']);
  expect(stderr).toContain('skipped 1 of 5 lines. The first is a.log, line 4: expected a time');
  expect(readFileSync(join(cwd, 'r'), 'utf8')).toBe('cut short\n');
  expect(JSON.parse(readFileSync(join(cwd, 'c'), 'utf8'))).toEqual({
    input_bytes: content.length,
    input_lines: 5,
    records: 2,
    blank_lines: 1,
    header_lines: 1,
    skipped_lines: 1,
    continued_lines: 0,
    output_rows: 1,
  });
});

describe('the bound on skipped lines', () => {
  test.each([
    ['half', GOOD + ERROR, undefined],
    ['a stack trace', GOOD + '\tat Main.run\n'.repeat(9), undefined],
    ['a count', GOOD + ERROR.repeat(3), 3],
    ['a share', GOOD + ERROR.repeat(3), '75%'],
  ])('allows %s', async (_name, content, maxSkipped) => {
    expect((await query(COUNT, { input: fileWith(content), maxSkipped })).rows).toEqual([{ n: 1 }]);
  });

  test.each([
    ['over half', GOOD + ERROR.repeat(2), undefined, /2 of 3 lines in .* do not fit.*line 2.*\n.*--max-skipped/],
    ['one, when strict', `${GOOD}\tat Main.run\n`, 0, /--max-skipped forbids.*line 2/],
    ['more than the share', GOOD.repeat(8) + ERROR, '10%', /1 of 9 lines/],
  ])('refuses %s', async (_name, content, maxSkipped, message) => {
    await expect(query(COUNT, { input: fileWith(content), maxSkipped })).rejects.toThrow(message);
  });
});

describe('files of several kinds', () => {
  const files = {
    'access.log': GOOD.repeat(5),
    'caddy.log': '{"request":{"uri":"/"},"status":404}\n{"msg":"reloaded"}\n',
    'empty.log': '',
    'error.log': ERROR,
    'logo.png': Buffer.from('\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01\x08\x06\0\0\0', 'latin1'),
  };

  test('in a folder, web logs are read as one and the others are named', () => {
    const { stdout, stderr } = logfold(['status', scratch(files)]);
    expect(stdout).toBe('200\t5\n404\t1\n');
    expect(stderr).toMatch(/left out .*error\.log: it is app.*\n.*logo\.png: it is a binary file/);
  });

  test('one that is named outright is an error', () => {
    const { status, stderr } = logfold(['status', 'access.log', 'error.log'], { cwd: scratch(files) });
    expect(status).toBe(1);
    expect(stderr).toContain('error.log is not in the access format');
  });

  test('inspect tells which are read', async () => {
    const found = (await inspect({ input: scratch(files) })).files.map(({ format, read }) => `${format} ${read}`);
    expect(found).toEqual(['access true', 'json true', 'empty true', 'app false', 'a binary file false']);
  });
});

test('a log is found behind a long stretch of other text', async () => {
  const { rows, counters } = await query(COUNT, { input: fileWith(ERROR.repeat(1200) + GOOD.repeat(2000)) });
  expect([rows, counters.skipped_lines]).toEqual([[{ n: 2000 }], 1200]);
});

test('a value that comes late and is no number fails its use, not its line', async () => {
  const input = fileWith(`id,size\n${'a,1\n'.repeat(20_000)}b,n/a\n`);
  expect((await query(COUNT, { input })).rows).toEqual([{ n: 20_001 }]);
  await expect(query('SELECT sum(size) FROM log', { input })).rejects.toThrow(/line 20002: 'n\/a'.*TRY_CAST/);
});

describe('a W3C log in many splits', () => {
  const usual = `#Fields: date time sc-status sc-bytes\n${'2024-03-05 10:00:00 200 5\n'.repeat(3000)}`;
  const swapped = `#Fields: sc-bytes sc-status date time\n${'7 404 2024-03-05 10:00:00\n'.repeat(3000)}`;
  const rowsOf = (text) => text.match(/ (200|404) /g).map((status) => ({ n: Number(status) }));

  test.each([
    ['repeats its fields', usual + usual + usual],
    ['changes its fields', usual + usual + swapped],
    ['changes them within its sample', usual.slice(0, 64) + swapped + swapped],
    ['changes them and back', usual + swapped + usual],
    ['changes them for a few lines', usual + swapped.slice(0, 90) + usual],
  ])('%s', async (_what, content) => {
    const input = scratch({ 'a.log': content, 'b.log': swapped + usual });
    const rows = rowsOf(content + swapped + usual);
    // The last size ends a split right before a directive.
    for (const splitBytes of [1000, 50_000, usual.length]) {
      const options = { input, splitBytes, threads: 2, maxSkipped: 0 };
      expect((await withWorkers(() => query('SELECT status AS n FROM log', options))).rows).toEqual(rows);
      const total = rows.reduce((sum, { n }) => sum + n, 0);
      expect((await withWorkers(() => query('SELECT sum(status) AS n FROM log', options))).rows).toEqual([
        { n: total },
      ]);
    }
  });
});

test('each of thousands of small files has its own format, line numbers and place in the result', async () => {
  const lineOf = (index) => GOOD.replace('GET /', `GET /${index}`);
  const indexes = Array.from({ length: 3000 }, (_file, index) => 1000 + index);
  const input = scratch({
    ...Object.fromEntries(indexes.map((index) => [`a${index}.log`, lineOf(index).repeat(index % 7 ? 2 : 70)])),
    'a3001.log': lineOf(3001).replace('.1 ', '.1:4711 ').repeat(2),
    'a3002.log': `${lineOf(3002)}no request\n${lineOf(3002).trimEnd()}`,
    'a3004.log': lineOf(3004)
      .replace('\n', ` "-" "${'long '.repeat(1000)}"\n`)
      .repeat(2),
    'a3005.log': gzipSync(lineOf(3005).repeat(2)),
    'a3500.txt': ERROR.repeat(100),
  });
  const { rows, notices } = await withWorkers(() => query('SELECT ip, path FROM log', { input, threads: 2 }));
  expect(rows).toEqual(
    indexes.flatMap((index) => Array(index % 7 ? 2 : 70).fill({ ip: '192.0.2.1', path: `/${index}` })),
  );
  expect(notices).toEqual([
    expect.stringMatching(/^left out .*a3500\.txt: it is app/),
    expect.stringMatching(/^skipped 1 of .*a3002\.log, line 2: /),
  ]);
  const stderr = notices.map((notice) => `logfold: ${notice}\n`).join('');
  expect(logfold(['status', input])).toEqual({ status: 0, stdout: `200\t${rows.length}\n`, stderr });
});
