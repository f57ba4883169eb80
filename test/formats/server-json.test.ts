// Each line of a web server's JSON log tells whose it is, and whether it is a request.

import { expect, test } from 'vitest';
import { fileWith, logfold, scratch } from '../support/helpers.ts';
import { LINE, valuesOf } from './helpers.ts';

const caddy = (logger, duration) => ({
  logger,
  request: { remote_ip: '192.0.2.1', method: 'GET', uri: '/a?b=1' },
  status: 200,
  duration,
});
const REQUESTS = [
  caddy('http.log.access.log0', 0.5),
  caddy('http.log.access', '500ms'),
  { ClientHost: '192.0.2.1', RequestMethod: 'GET', RequestPath: '/a?b=1', DownstreamStatus: 200, Duration: 5e8 },
  { remote_addr: '192.0.2.1', request_method: 'GET', request_uri: '/a?b=1', status: '200', request_time: '0.500' },
  { clientip: '192.0.2.1:4000', method: 'GET', uri: '/a', args: 'b=1', status: 200, responsetime: 0.5 },
];
const OTHERS = [caddy('http.log.error.log0', 1), caddy('http.handlers.reverse_proxy', 1), { msg: 'up', status: 'ok' }];
const linesOf = (objects) => objects.map((object) => `${JSON.stringify(object)}\n`).join('');

test.each([...REQUESTS, OTHERS[0]])('all requests are read after many of %j', async (first) => {
  const input = fileWith(linesOf([...Array(1200).fill(first), ...OTHERS, ...REQUESTS]));
  const count = REQUESTS.length + (first === OTHERS[0] ? 0 : 1200);
  expect(
    await valuesOf('SELECT ip, request, duration, count(*) FROM log WHERE status = 200 GROUP BY ALL', input),
  ).toEqual([['192.0.2.1', 'GET /a?b=1', 0.5, count]]);
  expect(logfold(['status', input]).stdout).toBe(`200\t${count}\n`);
});

test('a job finds the requests that come after many other lines, and fails if there are none', () => {
  const others = linesOf(Array(5000).fill({ level: 'info', msg: 'up' }));
  expect(logfold(['status'], { input: others + linesOf(REQUESTS) }).stdout).toBe(`200\t${REQUESTS.length}\n`);
  const { status, stderr } = logfold(['status', fileWith(others)]);
  expect([status, stderr]).toEqual([1, expect.stringContaining("no web server's request")]);
});

test("a program's JSON in a folder of access logs is left out", () => {
  const folder = scratch({ 'a.log': `${LINE}\n`, 'b.log': linesOf(Array(5000).fill({ level: 'info', msg: 'up' })) });
  expect(logfold(['count', '--format', 'access', folder])).toMatchObject({ status: 0, stdout: '1\n' });
});

test('page views and the columns of a request are found after many other lines', () => {
  const others = linesOf(Array(5000).fill({ level: 'info', msg: 'up', status: 'ok' }));
  const log = others + linesOf([REQUESTS[0]]);
  for (const input of [fileWith(log), fileWith(log + others + others)]) {
    expect(logfold(['pageviews', input]).stdout).toBe('1\n');
    expect(logfold(['etl', input]).stdout).toMatch(/^192\.0\.2\.1\t.*\n$/);
    expect(logfold(['top', 'ip', input]).stdout).toContain('192.0.2.1\t1');
    expect(logfold(['top', 'asset', input]).stdout).toContain('false\t');
    expect(logfold(['top', 'path', input]).stdout).toContain('/a\t1');
  }
  expect(logfold(['pageviews', fileWith(others)])).toEqual({ status: 0, stdout: '5000\n', stderr: '' });
  expect(logfold(['pageviews'], { input: log }).stderr).toContain('--format access');
  expect(logfold(['pageviews', '--format', 'access'], { input: log }).stdout).toBe('1\n');
});
