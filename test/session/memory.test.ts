// Most runs have the least memory there is, and more data than fits in it.

import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { shell } from '../cli/shell.ts';
import { jobFolder, SUM } from '../mapreduce/helpers.ts';
import { COMMAND, fileWith, PEAK_MEMORY, scratch } from '../support/helpers.ts';
import { readBack } from '../support/parquet.ts';

const LIMIT = ['--memory', '96M'];
const KEYS = 400_000;
const keyOf = (number) => `${String(number).padStart(6, '0')}${'x'.repeat(100)}`;
const joined = (count, line) => Array.from({ length: count }, (_line, index) => `${line(index)}\n`).join('');

let folder = '';
let keys = '';

beforeAll(() => {
  folder = mkdtempSync(join(tmpdir(), 'logfold-test-'));
  keys = join(folder, 'keys.log');
  // Every key comes twice, far apart, so that its two halves are in different runs.
  writeFileSync(keys, joined(KEYS, (index) => keyOf((index * 7919) % KEYS)).repeat(2));
});
afterAll(() => rmSync(folder, { recursive: true, force: true }));

/** Runs the command under a limit in MiB, checks its peak memory, and gives its output. */
function within(limit, ...args) {
  const output = join(scratch(), 'out');
  const command = ['--require', PEAK_MEMORY, COMMAND, ...args, '--memory', `${limit}M`, '-o', output];
  const run = spawnSync(process.execPath, command, { encoding: 'utf8', stdio: ['ignore', 'pipe', 'pipe', 'pipe'] });
  expect(run.status, run.stderr).toBe(0);
  expect(Number(run.output[3])).toBeGreaterThan(0);
  expect(Number(run.output[3])).toBeLessThan(limit * 1024 * 1.25);
  return readFileSync(output, 'latin1');
}

const bounded = (...args) => within(96, ...args);
const sql = (text, ...args) => bounded('sql', text, '--format', 'lines', keys, ...args);

// A diff of two texts this long would take minutes.
const expectSame = (actual, expected) => expect(actual === expected, actual.slice(0, 300)).toBe(true);

test('patterns stays within its memory where every line has a word of its own', () => {
  const wordFor = (number) => keyOf(number).replace(/\d/g, (digit) => 'klmnopqrst'[digit]);
  const log = fileWith(joined(KEYS / 2, (index) => `login of ${wordFor(index)} failed`));
  expect(bounded('patterns', log)).toMatch(/^200000\tlogin of <\*> failed\t[^\n]*\n$/);
});

test.each([96, 192])('a small gzip file of much text stays within %iM', (limit) => {
  const member = gzipSync(`${'a'.repeat(1023)}\n`.repeat(10_000));
  const input = join(scratch({ 'a.gz': Buffer.concat(new Array(100).fill(member)) }), 'a.gz');
  expect(within(limit, 'sql', 'SELECT count(*) FROM log', '--format', 'lines', input)).toBe('1000000\n');
});

describe('queries', () => {
  test('groups', () => {
    expectSame(
      sql('SELECT line, count(*), max(line) = line FROM log GROUP BY 1'),
      joined(KEYS, (index) => `${keyOf(index)}\t2\ttrue`),
    );
  });

  test.each([96, 256, 1024])('distinct values that repeat only far apart, in %i MiB', (limit) => {
    const text = 'SELECT count(DISTINCT line), count(*), max(line) FROM log';
    expect(within(limit, 'sql', text, '--format', 'lines', keys)).toBe(`${KEYS}\t${KEYS * 2}\t${keyOf(KEYS - 1)}\n`);
  });

  test('distinct values and quantiles of one group', () => {
    expect(sql('SELECT count(DISTINCT line), quantile_disc(line, 0.25) FROM log')).toBe(
      `${KEYS}\t${keyOf(KEYS / 4 - 1)}\n`,
    );
  });

  test('a sort', () => {
    expectSame(
      sql('SELECT line FROM log ORDER BY 1 DESC'),
      joined(KEYS * 2, (index) => keyOf(KEYS - 1 - (index >> 1))),
    );
  });

  test("a function's results, and a sort after groups", () => {
    expect(sql('SELECT upper(line), count(*) FROM log GROUP BY 1 ORDER BY 2, 1 DESC OFFSET 399999')).toBe(
      `${keyOf(0).toUpperCase()}\t2\n`,
    );
  });

  test('places, on a machine with many cores', () => {
    const address = (index) => (index % 2 ? `2001:db8::${index % 9999}` : `192.0.2.${index % 256}`);
    const input = join(
      scratch({ 'a.csv': `ip,note\n${joined(600_000, (index) => `${address(index)},${keyOf(0)}`)}` }),
      'a.csv',
    );
    expect(within(320, 'sql', 'SELECT count(*), count(country) FROM log', input, '--threads', '16')).toBe(
      '600000\t0\n',
    );
  });

  test('Parquet', async () => {
    const file = fileWith(Buffer.from(sql('SELECT line FROM log', '--to', 'parquet'), 'latin1'), 'a.parquet');
    const check = `SELECT count(*), count(*) FILTER (line = printf('%06d', file_row_number * 7919 % ${KEYS}) || repeat('x', 100))
      FROM read_parquet($1, file_row_number = true)`;
    expect((await readBack(check, file)).rows).toEqual([[`${KEYS * 2}`, `${KEYS * 2}`]]);
  });

  test('long keys that differ only at their ends', () => {
    const long = (number) => `${'x'.repeat(100_000)}${1000 + number}`;
    const input = join(scratch({ 'a.log': joined(800, (index) => long((index * 7) % 400)) }), 'a.log');
    expectSame(
      bounded('sql', 'SELECT line, count(*) FROM log GROUP BY 1', '--format', 'lines', input),
      joined(400, (index) => `${long(index)}\t2`),
    );
  });
});

describe('many files', () => {
  const request = (index) => `192.0.2.1 - - [10/Mar/2026:14:00:00 +0000] "GET /${index}/${keyOf(0)} HTTP/1.1" 200 5\n`;
  const folderOf = (count, content) =>
    scratch(Object.fromEntries(Array.from({ length: count }, (_file, index) => [`${index}.log`, content(index)])));

  test('8,000 small ones', () => {
    const input = folderOf(8000, (index) => request(index).repeat(20));
    expect(bounded('sql', 'SELECT count(*), count(DISTINCT path) FROM log', input)).toBe('160000\t8000\n');
  });

  test.each([
    ['gzip', () => gzipSync(request(0).repeat(200)), 200],
    ['JSON', (index) => `{${Array.from({ length: 200 }, (_key, key) => `"key${key}":${index}`)}}\n`, 1],
    ['syslog', () => `Mar 10 14:00:00 web cron[1]: ${keyOf(0)}\n`.repeat(40), 40],
  ])('%s', (_kind, content, lines) => {
    expect(bounded('sql', 'SELECT count(*) FROM log', folderOf(3000, content))).toBe(`${3000 * lines}\n`);
  });

  test('a file whose sample waits on disk is still explained', () => {
    const cwd = folderOf(1000, (index) => (index === 999 ? '{"a":1}\n' : request(index)).repeat(40));
    const { status, stderr } = shell(`logfold status {0..999}.log ${LIMIT.join(' ')}`, cwd);
    expect([status, stderr]).toEqual([
      1,
      expect.stringMatching(/999\.log is not in the access format \(line 1: .*json/),
    ]);
  });

  test('too many are refused, with a size that is enough', () => {
    const cwd = scratch({ a: request(0) });
    const run = (size) => shell(`logfold status $(yes a | head -45000) --memory ${size}`, cwd);
    const [, size] = /too little to read 45000 files\. Give --memory (\d+M)/.exec(run('96M').stderr);
    expect(run(size).stdout).toBe('200\t45000\n');
  });
});

describe('wide queries', () => {
  const list = (count, item, separator = ', ') =>
    Array.from({ length: count }, (_item, index) => item(index)).join(separator);
  const lines = (count) => join(scratch({ 'a.log': joined(count, keyOf) }), 'a.log');
  const over = (count, text) => bounded('sql', text, '--format', 'lines', lines(count));

  test('1,000 regular expressions', () => {
    const terms = list(1000, (index) => `regexp_matches(line, '^0*${index}x{2,5}')`, ' OR ');
    expect(over(10_000, `SELECT count(*) FROM log WHERE ${terms}`)).toBe('1000\n');
  });

  test('a long IN list', () => {
    const values = list(10_000, (index) => index * 2);
    expect(over(10_000, `SELECT count(*) FROM log WHERE left(line, 6)::BIGINT IN (${values})`)).toBe('5000\n');
  });

  test.each(['', 'ORDER BY line'])('2,000 columns %s', (order) => {
    const row = `${list(2000, (index) => 106 + index, '\t')}\n`;
    expectSame(
      over(5000, `SELECT ${list(2000, (index) => `length(line) + ${index}`)} FROM log ${order}`),
      row.repeat(5000),
    );
  });

  test('500 copies of each line', () => {
    const sums = list(500, (index) => `max(line || '${index}')`);
    expect(over(9000, `SELECT ${sums} FROM log`)).toBe(`${list(500, (index) => keyOf(8999) + index, '\t')}\n`);
  });

  test('JSON with 2,000 keys, which most records lack', () => {
    const text = `{${list(2000, (index) => `"key${index}":"a"`)}}\n${'{"key0":"b"}\n'.repeat(9000)}`;
    const output = bounded('sql', 'SELECT * FROM log', join(scratch({ 'a.log': text }), 'a.log'));
    expect(output.match(/^b\t/gm)).toHaveLength(9000);
  });

  test('JSON with a long array', () => {
    const text = `{"items":[${list(150_000, (index) => `{"k${index}":"]"}`)}],"user":{"id":7}}\n`;
    expect(bounded('sql', 'SELECT "user.id" FROM log', join(scratch({ 'a.log': text }), 'a.log'))).toBe('7\n');
  });

  test('a report', () => {
    const request = (index) =>
      `192.0.2.${index % 256} - - [10/Mar/2026:14:00:00 +0000] "GET /${keyOf(index)} HTTP/1.1" 200 5 "-" "agent/${index % 5000}"`;
    expect(within(128, 'report', join(scratch({ 'a.log': joined(200_000, request) }), 'a.log'))).toContain('200000');
  });
});

describe('jobs', () => {
  test('more keys than a combiner can hold', () => {
    const { job } = jobFolder(
      `key: text, value: long, map: (line, job) => job.emit(line, 1), combine: ${SUM}, reduce: ${SUM}`,
    );
    expectSame(
      bounded('run', job, keys),
      joined(KEYS, (index) => `${keyOf(index)}\t2`),
    );
  });

  test('one call of map, and one of reduce, that each emit more than fits', () => {
    const { job, input } = jobFolder(
      `key: text, value: int, output: { key: text, value: int },
      map(line, job) { for (let n = 0; n < 1_000_000; n++) job.emit(line, n); },
      reduce(key, values, job) { for (const value of values) job.emit(key, value); }`,
      `${keyOf(0)}\n`,
    );
    expectSame(
      bounded('run', job, input),
      joined(1_000_000, (index) => `${keyOf(0)}\t${index}`),
    );
  });
});

test('a job that keeps too much in its own variables fails', () => {
  const { run } = jobFolder('key: text, value: int, map() { for (const kept = []; ; ) kept.push({ kept }); }', 'a\n');
  expect(run(LIMIT)).toMatchObject({ status: 1, stderr: expect.stringMatching(/^logfold: the job ran out of memory/) });
});

test('Ctrl-C stops a job that is stuck on a line from a pipe', async () => {
  const { cwd } = jobFolder(`key: text, value: int, map() { console.log('stuck'); for (;;); }`);
  const child = spawn(process.execPath, [COMMAND, 'run', 'job.ts', '-o', 'out.tsv'], {
    cwd,
    timeout: 60_000,
    killSignal: 'SIGKILL',
  });
  child.stdin.end('a\n');
  await once(child.stderr, 'data');
  child.kill('SIGINT');
  expect([await once(child, 'exit'), readdirSync(cwd)]).toEqual([
    [null, 'SIGINT'],
    ['a.log', 'job.ts'],
  ]);
});

describe('spill files', () => {
  function withSpillFolder(cwd) {
    mkdirSync(join(cwd, 'spill'));
    return join(cwd, 'spill');
  }

  test.each([
    ['a query', "sql 'SELECT line FROM log ORDER BY 1' --format lines"],
    ['a job that catches every error', 'run job.ts'],
  ])('a full disk fails %s, and leaves nothing', (_what, command) => {
    const { cwd } = jobFolder(
      'key: text, value: int, map(line, job) { try { job.emit(line, 1); } catch {} }, reduce() {}',
    );
    const spill = withSpillFolder(cwd);
    const script = `ulimit -f 4000; TMPDIR=spill logfold ${command} ${keys} ${LIMIT.join(' ')} --out-dir out`;
    const { status, stderr } = shell(script, cwd);
    expect(stderr).toMatch(/^logfold: cannot spill to spill: file too large\. .*TMPDIR.*\n$/);
    expect([status, readdirSync(spill), readdirSync(cwd)]).toEqual([1, [], ['a.log', 'job.ts', 'spill']]);
  });

  test.runIf(process.platform === 'linux')(
    'they are private, and Ctrl-C stops even a job that never returns',
    async () => {
      const { cwd } = jobFolder(
        `key: text, value: int, map: (line, job) => job.emit(line, 1), reduce() { console.log('stuck'); for (;;); }`,
      );
      const spill = withSpillFolder(cwd);
      const env = { ...process.env, TMPDIR: spill };
      const child = spawn(process.execPath, [COMMAND, 'run', 'job.ts', keys, ...LIMIT, '-o', 'out.tsv'], { cwd, env });
      try {
        await once(child.stderr, 'data');
        const open = readdirSync(`/proc/${child.pid}/fd`).map((name) => `/proc/${child.pid}/fd/${name}`);
        const spilled = open.filter((path) => readlinkSync(path).startsWith(spill));
        expect(spilled.map((path) => statSync(path).mode & 0o777)).toEqual([0o600]);
        child.kill('SIGINT');
        await vi.waitFor(() => expect(child.signalCode).toBe('SIGINT'), 60_000);
        expect([readdirSync(spill), readdirSync(cwd)]).toEqual([[], ['a.log', 'job.ts', 'spill']]);
      } finally {
        child.kill('SIGKILL');
      }
    },
  );
});
