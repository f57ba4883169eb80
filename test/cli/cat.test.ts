import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { logfold, scratch } from '../support/helpers.ts';
import { hasTerminal, onTerminal, shell } from './shell.ts';

const two = (number) => String(number).padStart(2, '0');
const clock = (second) => `${two(Math.floor(second / 60) % 60)}:${two(second % 60)}`;
const web = (second, status = 200) =>
  `192.0.2.1 - - [05/Mar/2026:11:${clock(second)} +0100] "GET /a\\x41 HTTP/1.1" ${status} 10 "-" "-"\n`;
const json = (second, more = {}) => `${JSON.stringify({ time: `2026-03-05T10:${clock(second)}Z`, ...more })}\n`;
const syslog = (second, message = 'up') => `Mar  5 10:${clock(second)} gw app[7]: ${message}\n`;

const cat = (files, ...args) =>
  logfold(['cat', '--tz', 'UTC', '--year', '2026', ...args, ...Object.keys(files)], { cwd: scratch(files) });

test('formats and zones are merged by time, and ties go by input order', () => {
  const files = { 'b.log': web(1) + web(3), 'a.jsonl': json(0) + json(3), 'c.log.gz': gzipSync(syslog(2) + syslog(3)) };
  const stdout = json(0) + web(1) + syslog(2) + web(3) + json(3) + syslog(3);
  expect(cat(files)).toEqual({ status: 0, stdout, stderr: '' });
});

test("one format's words are NULL where another has a number", () => {
  const jsonl = json(0, { status: 'ok' }) + json(2, { status: 503 });
  const stdout = web(1, 500) + json(2, { status: 503 });
  const where = ['--where', 'status >= 500'];
  expect(cat({ 'a.log': web(0) + web(1, 500), 'b.jsonl': jsonl }, ...where)).toEqual({ status: 0, stdout, stderr: '' });
  expect(cat({ 'b.jsonl': jsonl }, ...where).stderr).toContain("'ok' is not a number");
});

test("it is a merge that keeps each file's order, whatever the times", () => {
  const seconds = fc.array(fc.integer({ min: 0, max: 20 }), { minLength: 1, maxLength: 12 });
  const merges = (logs) => {
    const left = logs.map((times, file) => times.map((second, n) => ({ second, text: json(second, { file, n }) })));
    const files = Object.fromEntries(left.map((log, file) => [`${file}.jsonl`, log.map(({ text }) => text).join('')]));
    let expected = '';
    for (let open = left; open.length > 0; open = open.filter(({ length }) => length > 0))
      expected += open.reduce((best, log) => (log[0].second < best[0].second ? log : best)).shift().text;
    expect(cat(files).stdout).toBe(expected);
  };
  fc.assert(fc.property(fc.array(seconds, { minLength: 1, maxLength: 4 }), merges), { seed: 1, numRuns: 8 });
});

test('an event is printed whole', () => {
  const event = (second, level) => `2026-03-05 10:${clock(second)},000 ${level} [main] App - text\r\n`;
  const failure = `${event(1, 'ERROR')}java.io.IOException: closed\r\n\r\n\tat App.run(App.java:3)\r\n`;
  const files = { 'a.log': `banner\n${event(0, 'INFO')}${failure}${event(3, 'INFO')}`, 'b.log': web(2, 502) };
  expect(cat(files).stdout).toBe(`banner\n${event(0, 'INFO')}${failure}${web(2, 502)}${event(3, 'INFO')}`);
  expect(cat(files, '--level', 'error').stdout).toBe(failure + web(2, 502));
});

test('in a tie, the older rotation of a log comes first', () => {
  const files = { 'a.log': web(1, 200), 'b.log': json(1), 'a.log.1': web(0) + web(1, 201) };
  expect(cat(files).stdout).toBe(web(0) + web(1, 201) + json(1) + web(1, 200));
});

test('a record with no time stays with its neighbours', () => {
  const [first, middle] = ['{"n":1}\n', '{"n":2}\n'];
  const files = { 'a.jsonl': first + json(2) + middle + json(5), 'b.log': web(1) + web(3), 'c.txt': 'no time\n' };
  expect(cat(files).stdout).toBe(`no time\n${web(1)}${first}${json(2)}${middle}${web(3)}${json(5)}`);
});

test('bytes come back as they were written', () => {
  const piece = (tag, text) => `2026-03-05T10:00:03.000000000Z stdout ${tag} ${text.trimEnd()}\n`;
  const records = {
    'a.log': Buffer.from(syslog(0, '\x1b[31m\xff\t\\').replace('\n', '\r\n').repeat(3), 'latin1'),
    'b.csv': Buffer.from('2026-03-05T10:00:01Z,"two\r\nlines"\n2026-03-05T10:00:02Z,c\n'),
    'c.log': Buffer.from(piece('P', web(3).slice(0, 20)) + piece('F', web(3).slice(20)) + piece('F', web(4))),
  };
  const cwd = scratch({ ...records, 'b.csv': `time,note\n${records['b.csv']}`.trimEnd() });
  const { stdout, stderr } = logfold(['cat', '--tz', 'UTC', '--year', '2026', '.'], { cwd, encoding: 'buffer' });
  expect(String(stderr)).toBe('');
  expect(stdout.toString('latin1')).toBe(Buffer.concat(Object.values(records)).toString('latin1'));
});

test.each([
  [['--level', 'error'], json(1, { level: 50 }) + web(2, 502)],
  [['--since', '2026-03-05 10:00:02', '--until', '2026-03-05 10:00:03'], web(2, 502)],
  [['--where', 'status >= 500 OR pid = 7'], web(2, 502) + syslog(3, 'warning: low')],
  [['--where', "status IS NULL AND level = 'error'"], json(1, { level: 50 })],
])('%j holds in every format', (args, stdout) => {
  const files = { 'a.log': web(0) + web(2, 502), 'b.log': json(1, { level: 50 }), 'c.log': syslog(3, 'warning: low') };
  expect(cat(files, ...args)).toEqual({ status: 0, stdout, stderr: '' });
});

test('every line is accounted for', () => {
  const cwd = scratch({ 'a.log': `${web(0).repeat(9)}junk\n\n`, 'b.log': json(1), 'c.bin': '\0\x01\0\x02'.repeat(99) });
  const { stdout, stderr } = logfold(['cat', '.', '--counters', '.counters'], { cwd });
  expect(stdout).toBe(`${web(0).repeat(9)}junk\n${json(1)}`);
  expect(stderr).toMatch(/left out .*c\.bin/);
  expect(JSON.parse(readFileSync(join(cwd, '.counters'), 'utf8'))).toMatchObject({
    records: 11,
    blank_lines: 1,
    output_rows: 11,
  });
});

describe('the lines among requests', () => {
  const request = (status) => `INFO:     192.0.2.1:50000 - "GET /a HTTP/1.1" ${status} OK\n`;
  const trace = `Traceback (most recent call last):\n${'  File "shop.py", line 3, in INFO\n'.repeat(5000)}KeyError: 'tea'\n`;
  const failure = `[2026-03-05 11:00:02 +0100] [7] [ERROR] Error handling request\n${trace}`;

  test('are printed, however many they are', () => {
    const log = `INFO:     Started server process [7]\n${request(200).repeat(3)}ERROR:    Exception\n${trace}`;
    expect(cat({ 'a.log': log })).toEqual({ status: 0, stdout: log, stderr: '' });
    expect(cat({ 'a.log': log }, '--level', 'error').stdout).toBe(`ERROR:    Exception\n${trace}`);
  });

  test.each([
    ['--level', 'error'],
    ['--since', '2026-03-05 10:00:02', '--until', '2026-03-05 10:00:03'],
    ['--where', "status IS NULL AND level = 'error'"],
  ])('have the time and level of the line that they follow, for %s', (...flags) => {
    const log = web(1).repeat(3000) + failure + web(3);
    expect(cat({ 'a.log': log }, ...flags)).toEqual({ status: 0, stdout: failure, stderr: '' });
    expect(cat({ 'a.log.gz': gzipSync(log) }, ...flags).stdout).toBe(failure);
  });

  test('are merged by their own time, and skipped under a given format', () => {
    const [before, after] = [web(0).repeat(3000), web(4).repeat(3000)];
    const files = { 'a.log': before + failure + after, 'b.log': `${json(1) + json(3)}panic: no tea\n` };
    expect(cat(files).stdout).toBe(`${before + json(1) + failure + json(3)}panic: no tea\n${after}`);
    expect(cat({ 'a.log': `cut\n${web(2)}`, 'b.log': json(1) }).stdout).toBe(`${json(1)}cut\n${web(2)}`);
    expect(cat({ 'a.log': files['a.log'] }, '--format', 'access').stdout).toBe(before + after);
  });
});

test('more than fits in memory comes out in order, on any number of threads', () => {
  const padding = 'x'.repeat(200);
  const log = (first) => Array.from({ length: 100_000 }, (_, n) => json(first + 2 * (n % 1000), { n, padding }));
  const [even, odd] = [log(0), log(1)];
  const cwd = scratch({ 'a.log': even.join(''), 'b.log.gz': gzipSync(odd.join(''), { level: 1 }) });
  // Each file's time goes back after a thousand records, and the rest follow the latest.
  const start = even.slice(0, 999).flatMap((line, n) => [line, odd[n]]);
  const expected = [...start, ...even.slice(999), ...odd.slice(999)].join('');
  for (const args of [
    ['--memory', '96M'],
    ['--threads', '3'],
  ])
    expect(logfold(['cat', 'a.log', 'b.log.gz', ...args], { cwd }).stdout === expected).toBe(true);
});

test('-o writes a file, unless its name promises something other than text', () => {
  const cwd = scratch({ 'a.log': web(0) });
  expect(shell('logfold cat a.log -o b.log && cat b.log', cwd).stdout).toBe(web(0));
  for (const name of ['b.gz', 'b.parquet']) expect(logfold(['cat', 'a.log', '-o', name], { cwd }).status).toBe(2);
});

test('an unknown column is told with the columns of all formats', () => {
  const { stderr } = cat({ 'a.csv': 'a,b\n1,2\n3,4\n', 'b.log': syslog(0) }, '--where', 'unheard_of = 1');
  expect(stderr).toMatch(/The columns are a, b, time, [^$]*$/);
});

test('a pipe is merged with files', () => {
  const cwd = scratch({ 'a.log': web(0) + web(2), 'b.log': json(1) });
  expect(shell('cat b.log | logfold cat a.log -', cwd).stdout).toBe(web(0) + json(1) + web(2));
});

describe.skipIf(!hasTerminal)('on a terminal', () => {
  const files = { 'logs/web.log': web(0, 502), 'logs/a\x07.log': syslog(1, '\x1b[32mok\x1b]0;title\x07\u202e') };
  const command = 'logfold cat --tz UTC --year 2026 logs';

  test("each line has its file's name and its level's colour", () => {
    const shown = onTerminal(`env -u NO_COLOR bash -c '${command}'`, scratch(files));
    expect(shown).toContain(`web.log   │\x1b[39m \x1b[31m${web(0, 502).trimEnd()}\x1b[39m\n`);
  });

  test('log text and names cannot act on it', () => {
    expect(onTerminal(`NO_COLOR=1 ${command}`, scratch(files))).toBe(
      `web.log   │ ${web(0, 502)}a\\x07.log │ ${syslog(1, 'ok\\x1b]0;title\\x07\\u202e')}`,
    );
  });
});
