import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { query, writeReport } from '../../dist/index.js';
import { fileWith, logfold, scratch } from '../support/helpers.ts';
import { accessLine, example, HOSTILE, overviewIn } from './logs.ts';

const reportOf = (input, options = {}) => writeReport({ input, output: join(scratch(), 'report.html'), ...options });
const panelOf = ({ panels }, id) => panels.find((panel) => (panel.column ?? panel.id) === id);

/** Each panel's own SQL, run alone, must give the rows that it has from the shared pass. */
async function expectOwnRows({ panels }, options) {
  for (const { id, kind, sql, rows } of panels) {
    const alone = await query(sql, options);
    const comparable = (value, index) => {
      if (value === null) return null;
      if (alone.columns[index].type !== 'time') return String(value);
      return kind === 'timeline' ? 'a period' : new Date(value).getTime();
    };
    expect(
      rows.map((row) => row.map(comparable)),
      id,
    ).toEqual(alone.rows.map((row) => Object.values(row).map(comparable)));
  }
}

test.each([
  [
    'access.log',
    'requests visitors bytes classes week pages routes missing failing clients referrers browsers systems bots',
  ],
  ['traffic.dat', 'traffic phones hosts categories access_points'],
  ['router.log', 'events stations seen programs'],
  ['outage/checkout.log', 'levels errors week error_patterns exceptions patterns loggers'],
  ['shop.txt', 'views sessions pages provinces countries'],
  ['app.jsonl', 'records level service request.path'],
  ['orders.csv', 'records region product'],
])('%s has its panels, whose SQL gives their rows', async (name, ids) => {
  const options = { input: example(name), since: '2026-03-09T06:00', year: 2026 };
  const overview = await reportOf(options.input, { ...options, threads: 2, splitBytes: 2000 });
  expect(overview.panels.map(({ id, column }) => column ?? id)).toEqual(expect.arrayContaining(ids.split(' ')));
  expect(overview.filters).toEqual(['--since 2026-03-09T06:00']);
  await expectOwnRows(overview, options);
});

test.each([
  ['no time', '{"a":1}\n'],
  ['a time in some records', '{"time":"2026-03-09T10:00:00Z","a":1}\n{"a":2}\n'],
])('a log with %s has a report that leaves out no record', async (_what, text) => {
  expect((await reportOf(fileWith(text))).notices).toEqual([]);
});

test("a program's summary has its levels, error patterns and exceptions, in Chinese and from a pipe too", () => {
  const input = readFileSync(example('outage/checkout.log'));
  const { stdout } = logfold(['summary', '--lang', 'zh'], { input });
  expect(stdout).toMatch(/错误数 12 .*日志级别.*\nERROR .*\nWARN .*\nINFO [^\n]*\n\n/s);
  expect(stdout).toMatch(/错误模式 ─+\norder <\*> of <\*> failed after <\*> ms +10 /);
  expect(stdout).toMatch(/异常 ─+\njava.sql.SQLTimeoutException +10 /);
});

test("syslog's repeated messages count as often as they came", async () => {
  const log = fileWith(
    'Mar  5 10:00:00 gw sshd[7]: bad key\nMar  5 10:00:09 gw sshd[7]: message repeated 5 times: [ bad key]\n',
  );
  const overview = await reportOf(log, { year: 2026 });
  const counts = ['totals', 'events', 'week', 'programs'].map((id) => panelOf(overview, id).rows[0]);
  expect(counts.map((row) => row.includes('6'))).toEqual([true, true, true, true]);
});

test('a visitor is an address and an agent on one day, without 4xx', async () => {
  const day = 86_400_000;
  const lines = [
    {},
    { time: Date.UTC(2026, 2, 9, 15) },
    { agent: 'other/1.0' },
    { ip: '192.0.2.2' },
    { ip: '192.0.2.3', status: 404 },
    { time: Date.UTC(2026, 2, 9, 10) + day },
  ];
  const { rows } = panelOf(await reportOf(fileWith(lines.map(accessLine).join(''))), 'visitors');
  expect(rows).toEqual([
    ['2026-03-09 10:00', '3'],
    ['2026-03-10 10:00', '1'],
  ]);
});

test('a log with durations has percentiles', async () => {
  const text = Array.from(
    { length: 100 },
    (_, index) => `${accessLine({ path: `/item/${index}` }).trim()} ${(index + 1) / 100}\n`,
  ).join('');
  const pattern =
    '$remote_addr - $remote_user [$time_local] "$request" $status $body_bytes_sent "$http_referer" "$http_user_agent" $request_time';
  const input = fileWith(text);
  expect(panelOf(await reportOf(input, { pattern }), 'slowest').rows[0].map((text) => Number(text) || text)).toEqual([
    '/item/:id',
    50.5,
    100,
    0.5,
    0.95,
    0.99,
  ]);
  expect(logfold([input, '--pattern', pattern]).stdout).toMatch(/p50 500 ms\s+p95 950 ms\s+p99 990 ms/);
});

test('years of long, distinct values give a page under 2 MB that says what is cut', async () => {
  const long = (index) => `${index}${'<'.repeat(index < 300 ? 2000 : 1)}`;
  const lines = Array.from({ length: 6000 }, (_, index) =>
    accessLine({
      time: Date.UTC(2020, 0, 1) + index * 14_000_000,
      path: `/${long(index % 600)}`,
      status: [200, 404, 500][index % 3],
      referer: `https://${long(index % 300)}.example.com/`,
    }),
  );
  const [input, output] = [fileWith(lines.join('')), join(scratch(), 'report.html')];
  const overview = await writeReport({ input, output, tz: 'Europe/Berlin' });
  expect(statSync(output).size).toBeLessThan(2e6);
  expect(panelOf(overview, 'pages')).toMatchObject({ isCut: true, rows: { length: 100 } });
  expect(panelOf(overview, 'pages').rows[0][0]).toMatch(/^\/0<+…$/);
  expect(panelOf(overview, 'statuses').isCut).toBe(false);
  expect(panelOf(overview, 'requests')).toMatchObject({
    minutes: 1440,
    sql: expect.stringContaining('INTERVAL 1 DAY'),
  });
  await expectOwnRows(
    { panels: overview.panels.filter(({ kind }) => kind === 'timeline') },
    { input, tz: 'Europe/Berlin' },
  );
});

test('log text cannot leave the data, and the page says what was skipped', () => {
  const cwd = scratch({ 'a.log': `${HOSTILE.map((path) => accessLine({ path })).join('')}junk\n` });
  expect(logfold(['report', 'a.log', '-o', 'r.html'], { cwd })).toMatchObject({ status: 0, stdout: '' });
  expect(readFileSync(join(cwd, 'r.html'), 'utf8').match(/<\/script|<img|<svg\/|<!--<script/g)).toEqual([
    '</script',
    '</script',
  ]);
  const overview = overviewIn(join(cwd, 'r.html'));
  expect(panelOf(overview, 'pages').rows.map(([path]) => path)).toEqual(HOSTILE.toSorted());
  expect(overview).toMatchObject({
    zone: '+00:00',
    counters: { skipped_lines: 1 },
    notices: [expect.stringContaining('line 7')],
  });
});

test('any columns will do: odd names, ids, and times that are none', async () => {
  const rows = Array.from({ length: 60 }, (_, index) => `${index},${index ? '2026-03-09' : 'soon'},x,y\n`);
  const overview = await reportOf(fileWith(`id,date,"say ""$width""",records\n${rows.join('')}`, 'a.csv'));
  expect(overview.unlisted).toEqual(['id']);
  expect(panelOf(overview, 'say "$width"').rows).toEqual([['x', '60']]);
  expect(panelOf(overview, 'records').rows).toEqual([
    [null, '1'],
    ['2026-03-09 00:00', '59'],
  ]);
});

test('a report needs a file, never replaces its input, and leaves nothing when it fails', () => {
  const cwd = scratch({ 'a.log': accessLine({}) });
  expect(logfold(['report', 'a.log'], { cwd })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('--output'),
  });
  expect(logfold(['report', 'a.log', '-o', 'a.log'], { cwd }).status).toBe(2);
  expect(logfold(['report', 'a.log', '-o', 'r.html', '--where', 'nope'], { cwd }).status).toBe(2);
  expect(readdirSync(cwd)).toEqual(['a.log']);
  expect(readFileSync(join(cwd, 'a.log'), 'utf8')).toBe(accessLine({}));
});

test('the summary is the default command, takes filters and a pipe, and speaks Chinese', () => {
  const input = example('access.log');
  const { stdout } = logfold(['summary', input]);
  expect(stdout).toMatch(
    /290 lines[\s\S]*2026-03-09 00:56:44 to 2026-03-10 23:53:27 UTC[\s\S]*Requests 290[\s\S]*[▁-█]{4}[\s\S]*item\/101 +32/,
  );
  expect(logfold([input]).stdout).toBe(stdout);
  expect(logfold(['-w', 'status = 404', '--lang', 'zh', '-'], { input: readFileSync(input) }).stdout).toMatch(
    /请求数 10 /,
  );
  expect(logfold(['summry', input])).toMatchObject({ status: 2, stderr: expect.stringContaining('summary') });
});

test('a summary of nothing, or of control characters, is still plain text', () => {
  expect(logfold([fileWith('')])).toMatchObject({ status: 0, stdout: expect.stringContaining('Requests 0') });
  const { stdout } = logfold([fileWith(accessLine({ path: '/\x1b[2J' }), '\x1b.log')]);
  expect(stdout).toContain('/\\x1b[2J');
  expect(stdout).not.toContain('\x1b');
});
