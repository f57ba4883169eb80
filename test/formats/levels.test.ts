import { describe, expect, test } from 'vitest';
import { query } from '../../dist/index.js';
import { request } from '../cli/shell.ts';
import { fileWith, logfold } from '../support/helpers.ts';
import { valuesOf } from './helpers.ts';

const linesIn = (lines) => fileWith(`${lines.join('\n')}\n`);
const jsonIn = (records) => linesIn(records.map((record) => JSON.stringify(record)));
const syslogIn = (messages) => linesIn(messages.map((message) => `Mar  5 10:00:00 gw app[7]: ${message}`));
const column = async (sql, input, options) => (await valuesOf(sql, input, options)).flat();

test.each(
  Object.entries({
    TRACE: ['trace', 'TRC', 'Verbose', 'FINEST', 'trace8', 'V', 10],
    DEBUG: ['Debug', 'dbug', 'FINE', 'DEBUG2', 'D', 7, 20, 100],
    INFO: ['Information', 'INF', 'notice', 'Note', 'LOG', 'INFO+2', ' info ', '信息', 5, 6, 30, 250],
    WARN: ['warning', 'WRN', 'w', 'WARNUNG', 4, 40, 300],
    ERROR: ['err', 'ERRO', 'SEVERE', 'fail', '严重', 3, 50, 400],
    FATAL: ['FTL', 'crit', 'CRITICAL', 'alert', 'emerg', 'EMERGENCY', 'panic', 0, 2, 60, 600],
    null: ['', '-', 'errors', 'information overload', 'E1234', 8, -1, 3.5, 99999],
  }),
)('the spellings of %s', async (level, spellings) => {
  const levels = await column('SELECT level FROM log', jsonIn(spellings.map((severity) => ({ severity }))));
  expect(levels.map(String)).toEqual(spellings.map(() => level));
});

test.each([
  [{ levelname: 'WARNING', msg: 'm' }, 'WARN'],
  [{ levelno: 30, event: 'm' }, 'WARN'],
  [{ log: { level: 'error' }, message: 'm' }, 'ERROR'],
  [{ PRIORITY: '3', MESSAGE: 'm' }, 'ERROR'],
  [{ '@t': '2024-03-05T10:00:00Z', '@mt': 'm' }, 'INFO'],
  [{ '@t': '2024-03-05T10:00:00Z', '@l': 'Fatal', '@m': 'm' }, 'FATAL'],
  [{ t: { $date: '2024-03-05T10:00:00Z' }, s: 'W', msg: 'm' }, 'WARN'],
  [{ severityNumber: 17, textPayload: 'm' }, 'ERROR'],
  [{ level: 'Warning', message: 'm' }, 'Warning'],
])('%j has a level and a message, also far into a log', async (record, level) => {
  const sql = 'SELECT level, message FROM log WHERE message IS NOT NULL';
  for (const before of [[], Array(20_000).fill({ s: 'a', priority: 3, padding: 'x'.repeat(30) })])
    expect(await valuesOf(sql, jsonIn([...before, record]))).toEqual([[level, 'm']]);
});

test.each([
  ['logfmt', ['lvl=eror msg=m n=1']],
  ['a table', ['Severity,msg,n', 'err,m,1', 'err,m,2']],
])('%s derives them too', async (_name, lines) => {
  expect(await valuesOf('SELECT DISTINCT level, message FROM log', linesIn(lines))).toEqual([['ERROR', 'm']]);
});

test("a request's level is its status's", async () => {
  const input = fileWith([200, 304, 404, 502].map((status) => request('/', status)).join(''));
  expect(await column('SELECT level FROM log', input)).toEqual(['INFO', 'INFO', 'WARN', 'ERROR']);
});

describe('syslog', () => {
  test('the severity wins over the message', async () => {
    const input = linesIn([
      '<13>Mar  5 10:00:00 gw app: error: a',
      '<2>Mar  5 10:00:00 gw app: b',
      'Tue Mar  5 10:00:00 2024 daemon.warn app: c',
    ]);
    expect(await column('SELECT level FROM log', input)).toEqual(['INFO', 'FATAL', 'WARN']);
  });

  test('with none, a word gives the level', async () => {
    const levels = {
      'error: bad key': 'ERROR',
      '[  5.1] WARNING: CPU 0': 'WARN',
      '<info>  [17.2] error in a profile': 'INFO',
      'time="10:00" level=debug msg="an error"': 'DEBUG',
      '[core:crit] disk full': 'FATAL',
      'E0305 10:00:00.123456 7 pod.go:4] gone': 'ERROR',
      'I/O error, dev sda': 'ERROR',
      'finished with no error': null,
      'GET /error.html error=0 /ERROR/': null,
      'sent info to the alert queue': null,
    };
    expect(await column('SELECT level FROM log', syslogIn(Object.keys(levels)))).toEqual(Object.values(levels));
  });

  test('a repeated message is one record, which top counts by its repeats', async () => {
    const odd = ['message repeated 0 times: [ a]', 'message repeated 2 times: [ a', 'last message repeated 2 times'];
    const input = syslogIn(['error: [a]', 'message repeated 5 times: [ error: [a]]', ...odd]);
    expect(await valuesOf('SELECT message, repeats FROM log', input)).toEqual([
      ['error: [a]', 1],
      ['error: [a]', 5],
      ...odd.map((message) => [message, 1]),
    ]);
    expect(logfold(['top', 'level', input]).stdout).toBe('ERROR\t6\n-\t3\n');
    expect(logfold(['count', input]).stdout).toBe('5\n');
  });

  test('other logs do not count by a column of that name', async () => {
    expect(logfold(['top', 'a', jsonIn([{ a: 'x', repeats: 9 }])]).stdout).toBe('x\t1\n');
    expect(await column('SELECT sum(repeats) FROM log', fileWith(request().repeat(2)))).toEqual([2]);
  });
});

describe('a literal beside level', () => {
  const own = ['info', 'notice', 'Warning', 40, 'err', 'crit', 'odd', null];
  const kept = (key, where) =>
    column('SELECT n FROM log', jsonIn(own.map((level, n) => ({ [key]: level, n }))), { where });

  test.each([
    ["level = 'warn'", [2, 3], [2, 3]],
    ["'WRN' = level", [2, 3], [2, 3]],
    ["level <> 'information'", [2, 3, 4, 5], [2, 3, 4, 5, 6]],
    ["level IN ('Error', 'fatal', 'odd')", [4, 5], [4, 5, 6]],
    ["level NOT IN ('info', 'warning')", [4, 5], [4, 5, 6]],
    ["level >= 'warn'", [2, 3, 4, 5], [2, 3, 4, 5]],
    ["'warn' > level", [0, 1], [0, 1]],
    ["level BETWEEN 'warn' AND 'severe'", [2, 3, 4], [2, 3, 4]],
    ["level IS DISTINCT FROM 'info'", [2, 3, 4, 5, 6, 7], [2, 3, 4, 5, 6, 7]],
    ["CASE level WHEN 'error' THEN true END", [4], [4]],
    ["level = 'notice'", [0, 1], [1]],
    ["level = 'F'", [5], []],
  ])('%s', async (where, derived, underOwnKey) => {
    expect((await kept('severity', where)).map(Number)).toEqual(derived);
    expect((await kept('level', where)).map(Number)).toEqual(underOwnKey);
  });

  test('in a subquery and after grouping', async () => {
    const input = fileWith(request('/', 500) + request());
    const inner = 'SELECT level, count(*) AS n FROM log GROUP BY 1';
    for (const sql of [`${inner} HAVING level = 'error'`, `SELECT * FROM (${inner}) WHERE level > 'warning'`])
      expect(await valuesOf(sql, input)).toEqual([['ERROR', 1]]);
  });
});

describe('--level', () => {
  test('keeps a level and those above, and counts the records that have none', async () => {
    const input = jsonIn([{ level: 30 }, { level: 40 }, { level: 'fatal' }, { n: 1 }, { level: 'odd' }]);
    const { rows, notices } = await query('SELECT level FROM log', { input, level: 'Warning', splitBytes: 20 });
    expect(rows.map(({ level }) => String(level))).toEqual(['40', 'fatal']);
    expect(notices).toEqual([expect.stringContaining('left out 2 records with no level')]);
  });

  test.each([
    ['JSON', ['{"a":1}']],
    ['a table', ['a,b', '1,2', '3,4']],
    ['syslog', ['Mar  5 10:00:00 gw app[7]: up']],
  ])('fails on %s with no level', (_name, lines) => {
    expect(logfold(['count', '--level', 'info', linesIn(lines)])).toMatchObject({
      status: 1,
      stdout: '',
      stderr: expect.stringContaining('no record has a level'),
    });
  });

  test('refuses a word that is no level', () => {
    expect(logfold(['count', '--level', 'loud', fileWith(request())])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('trace, debug, info, warn, error, fatal'),
    });
  });
});
