import { readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { open, query, runJob, writeReport } from '../../dist/index.js';
import { logfold, scratch } from '../support/helpers.ts';

const HOUR = 3_600_000;
const DAY = 24 * HOUR;
const SINCE = '2025-06-10T00:00:00Z';
const at = (days) => Date.parse(SINCE) + days * DAY;
const COUNT = 'SELECT count(*) AS n FROM log';
/** More than a sample holds. */
const LINES = 2000;

const iso = (time) => new Date(time).toISOString();
const json = (time, index) => JSON.stringify({ time: iso(time), message: `step ${index} of the nightly import` });
function access(time, index, offset = '+0000') {
  const [, day, month, year, clock] = new Date(time).toUTCString().split(' ');
  return `192.0.2.${index % 200} - - [${day}/${month}/${year}:${clock} ${offset}] "GET /${index} HTTP/1.1" 200 5`;
}

/** Lines whose times go evenly from one day up to another, counted from SINCE. */
const over = (from, to, line = json) =>
  Array.from({ length: LINES }, (_, index) => `${line(at(from + ((to - from) * index) / LINES), index)}\n`).join('');

/** Each file is its text and the day of its last change. */
function folderOf(files) {
  const entries = Object.entries(files);
  const packed = entries.map(([name, [text]]) => [name, name.endsWith('.gz') ? gzipSync(text) : text]);
  const folder = scratch(Object.fromEntries(packed));
  for (const [name, [, day]] of entries) utimesSync(join(folder, name), new Date(at(day)), new Date(at(day)));
  return folder;
}

/** Rotations of the ten days before SINCE, and the day after it. */
const daily = (line = json) =>
  Object.fromEntries(
    Array.from({ length: 11 }, (_, age) => [
      `a.log${age > 0 ? `.${age}` : ''}${age > 3 ? '.gz' : ''}`,
      [over(-age, 1 - age, line), 1 - age],
    ]),
  );

const unreadIn = (notices) => Number(/left (\d+) files? unread/.exec(notices.join())?.[1] ?? 0);

/** Checks the answer against that of a run that reads all. */
async function unread(files, { sql = COUNT, ...more } = {}) {
  const options = { input: folderOf(files), since: SINCE, ...more };
  const [some, all] = [await query(sql, options), await query(sql, { ...options, counters: true })];
  expect([some.columns, some.rows]).toEqual([all.columns, all.rows]);
  expect(unreadIn(all.notices)).toBe(0);
  return unreadIn(some.notices);
}

test('the command counts the files that it leaves unread, and reads them for counters, rejects or a bound', () => {
  const folder = folderOf(daily());
  const run = (...flags) => logfold(['count', folder, '--since', SINCE, ...flags], { cwd: scratch() });
  expect(run()).toEqual({
    status: 0,
    stdout: `${LINES}\n`,
    stderr: 'logfold: left 8 files unread, last changed well before --since. --counters FILE reads all.\n',
  });
  const counters = join(scratch(), 'counters.json');
  for (const flags of [
    ['--counters', counters],
    ['--rejects', 'rejects'],
    ['--max-skipped', '0'],
  ])
    expect(run(...flags)).toEqual({ status: 0, stdout: `${LINES}\n`, stderr: '' });
  expect(JSON.parse(readFileSync(counters, 'utf8')).records).toBe(11 * LINES);
});

test('an unread file is still no place for the result', () => {
  const cwd = folderOf(daily());
  expect(logfold(['count', '.', '--since', SINCE, '-o', 'a.log.9.gz', '--to', 'tsv'], { cwd }).status).toBe(2);
});

test.each(['a.log', 'a.log.gz'])('a query has its answer when %s, the only file, is unread', async (name) => {
  for (const sql of [COUNT, 'SELECT * FROM log', 'SELECT message, count(*) FROM log GROUP BY 1 ORDER BY 2'])
    expect(await unread({ [name]: [over(-100, -99), -99] }, { sql })).toBe(1);
});

const UNTIMED = '{"message":"a line with no time at all"}\n'.repeat(LINES);

test.each(
  Object.entries({
    'its time was set to 1970': [over(-100, 1), -Date.parse(SINCE) / DAY],
    'its time stood still once it was opened': [over(-100, 1), -100],
    'its time is after its first lines, and before its last': [over(-100, 1), -50],
    'its records run newest first': [over(1, -100), -50],
    'its records are in no order': [over(0, 1, (_time, index) => json(at(1 - ((index * 37) % 100)), index)), -50],
    'its first lines have no time': [UNTIMED + over(0, 1), -50],
    'it is a copy with the time of copying': [over(-100, -99), 1],
  }),
)('a file is read if %s', async (_reason, file) => {
  for (const name of ['a.log', 'a.log.gz'])
    expect(await unread({ [name]: file, 'b.log': [over(-20, -19), -19], 'c.log': [over(0, 1), 1] })).toBe(1);
});

test.each([
  ['are recent', over(-100, -99) + json(at(0.5), 0)],
  ['have no time', over(-100, -99) + over(0, 1) + UNTIMED],
])('a plain file is read if its last lines %s', async (_how, text) => {
  expect(await unread({ 'a.log': [text, -99] })).toBe(0);
});

test('an archive that begins slowly is old if the next one begins at its last change', async () => {
  const slow = [over(-10, -9.5) + over(-9.5, -9, (time, index) => json(time, Math.sin(index))).repeat(20), -9];
  expect(await unread({ 'a.log.1.gz': slow, 'a.log': [over(-9, 1), 1] })).toBe(1);
  expect(await unread({ 'a.log.1.gz': slow, 'a.log': [over(0, 1), 1] })).toBe(0);
});

test('an archive is not old for the start of another log at its last change', async () => {
  expect(await unread({ 'a.log.gz': [over(-100, 1), -50], 'b.log': [over(-50, 1), 1] })).toBe(0);
});

test('an archive is read if it begins with a burst, and its time stood still then', async () => {
  expect(await unread({ 'a.log.gz': [over(-100, -100) + over(-100, 1), -100] })).toBe(0);
});

test('a plain file is read if its last lines show that its time is wrong', async () => {
  expect(await unread({ 'a.log': [over(-100, -99) + over(0, 1) + over(-50, -49), -99] })).toBe(0);
});

test('times that are read in the wrong zone are all found', async () => {
  const ahead = (time, index) => json(time + 14 * HOUR, index).replace('Z"', '"');
  expect(await unread({ 'a.log.gz': [over(-3, -1, ahead), -1] }, { tz: '-12:00' })).toBe(0);
});

test('times with no year go by the last change, or by the year that is given', async () => {
  const syslog = (time, index) => {
    const [, day, month, , clock] = new Date(time).toUTCString().split(' ');
    return `${month} ${day} ${clock} gate cron[${index}]: done`;
  };
  expect(await unread(daily(syslog), { tz: 'UTC' })).toBe(8);
  expect(await unread(daily(syslog), { tz: 'UTC', year: 2026 })).toBe(0);
});

test('unread files still give the table their columns, and the clock its summer time', async () => {
  const older = (time, index) => JSON.stringify({ retired: index, time: iso(time) });
  const files = { 'a.log.1.gz': [over(-50, -49, older), -49], 'a.log': [over(0, 1), 1] };
  expect(await unread(files, { sql: 'SELECT * FROM log' })).toBe(1);

  const inZone = (from, offset) => [over(from, from + 1, (time, index) => access(time, index, offset)), from + 1];
  const seasons = { 'a.log.2': inZone(-365, '+0200'), 'a.log.1': inZone(-180, '+0100'), 'a.log': inZone(0, '+0200') };
  const sql = "SELECT hour(min(time) - INTERVAL '180 days') FROM log";
  expect(await unread(seasons, { sql })).toBe(2);
});

test('all is read where an old file may have a key, a header or the only times', async () => {
  const late = { 'a.log.1': [`${over(-50, -49)}{"time":"${iso(at(-49))}","rare":1}\n`, -49], 'a.log': [over(0, 1), 1] };
  expect(await unread(late, { sql: 'SELECT count(rare) FROM log' })).toBe(0);

  const row = (time, index) => `${iso(time)},${index}`;
  const parts = { xaa: [`time,step\n${over(-50, -49, row)}`, -49], xab: [over(0, 1, row), 1] };
  expect(await unread(parts, { sql: 'SELECT sum(step) FROM log' })).toBe(0);

  expect(await unread({ 'a.log.1': [over(-50, -49), -49], 'a.log': [UNTIMED, 1] })).toBe(1);
});

test("each of a session's queries reads the files of its own range", async () => {
  await using log = await open({ input: folderOf(daily()) });
  for (const [since, days, files] of [
    [SINCE, 1, 8],
    [iso(at(-5)), 6, 3],
    [undefined, 11, 0],
    [SINCE, 1, 8],
  ]) {
    const { rows, notices } = await log.query(COUNT, { since });
    expect([rows, unreadIn(notices)]).toEqual([[{ n: days * LINES }], files]);
  }
});

test('a report and a job leave old files unread too', async () => {
  const options = { input: folderOf(daily(access)), since: SINCE };
  const output = join(scratch(), 'report.html');
  const [some, all] = [
    await writeReport({ ...options, output }),
    await writeReport({ ...options, output, counters: true }),
  ];
  expect(some.panels).toEqual(all.panels);
  expect([unreadIn(some.notices), some.counters.records]).toEqual([8, 3 * LINES]);

  const job = await runJob(new URL('../../examples/jobs/status.ts', import.meta.url), options);
  expect([job.rows, unreadIn(job.notices)]).toEqual([[{ key: 200, value: LINES }], 8]);
});
