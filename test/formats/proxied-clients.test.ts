import { expect, test } from 'vitest';
import { query } from '../../dist/index.js';
import { fileWith } from '../support/helpers.ts';

const access = (peer, list) => `${peer} - - [05/Mar/2024:10:00:00 +0000] "GET / HTTP/1.1" 200 5 "-" "x" "${list}"\n`;
const json = (record) => `${JSON.stringify(record)}\n`;
const select = async (name, text, options = {}) =>
  (await query(`SELECT ${name} FROM log`, { input: fileWith(text), ...options })).rows.map((row) => row[name]);

const CLIENT = '203.0.113.9';
const PRIVATE =
  `10.0.0.5 127.0.0.1 172.16.0.1 172.31.9.9 192.168.1.1 169.254.0.1 100.64.0.1 100.127.0.1 ::1 0:0:0:0:0:0:0:1
  fd00::1 FC00::1 fe80::1 ::ffff:10.0.0.5 ::ffff:a00:5 unix: localhost`.split(/\s+/);
const PUBLIC = `192.0.2.1 172.15.0.1 172.32.0.1 100.63.0.1 100.128.0.1 101.0.0.1 1.0.0.1 2001:db8::1 fd::1 ::11
  ::ffff:192.0.2.1 10.0.0.5.example.com fd00.example.com`.split(/\s+/);
const CASES = [
  ...PRIVATE.map((peer) => [peer, CLIENT, CLIENT]),
  ...PUBLIC.map((peer) => [peer, CLIENT, peer]),
  ...[
    [`198.51.100.7, ${CLIENT}, 10.0.0.4`, CLIENT],
    [`10.0.0.3,${CLIENT} ,  ::1`, CLIENT],
    [`unknown, ${CLIENT}:4711, unknown`, CLIENT],
    [`${CLIENT}:4711`, CLIENT],
    ['[2001:db8::7]:4711, [fd00::1]', '2001:db8::7'],
    ['2001:db8::7', '2001:db8::7'],
    ['10.0.0.3, 10.0.0.4', '10.0.0.3'],
    ['10.0.0.3:51000', '10.0.0.3'],
    ['unknown', '10.0.0.5'],
    ['-', '10.0.0.5'],
  ].map(([list, ip]) => ['10.0.0.5', list, ip]),
];

const W3C = '#Fields: c-ip cs-uri-stem X-Forwarded-For\n';
test.each([
  ['access', '', access, {}],
  ['JSON', '', (remote_addr, xff) => json({ remote_addr, xff, uri: '/', status: 200 }), {}],
  ['W3C', W3C, (peer, list) => `${peer} / ${list.replaceAll(' ', '+')}\n`, {}],
  ['a pattern', '', (peer, list) => `${peer}|${list}|\n`, { pattern: '$remote_addr|$http_x_forwarded_for|' }],
])('in %s, each line looks behind a private peer', async (_format, header, line, options) => {
  const log = header + CASES.map(([peer, list]) => line(peer, list)).join('');
  expect(await select('ip', log, options)).toEqual(CASES.map(([, , ip]) => ip));
  expect(await select('ip', log, { ...options, client: 'peer' })).toEqual(CASES.map(([peer]) => peer));
});

test('lines with public peers before it change nothing', async () => {
  const log = access('192.0.2.1', '-').repeat(5000) + access('10.0.0.5', CLIENT);
  expect((await select('ip', log)).at(-1)).toBe(CLIENT);
});

test("nginx-proxy's last field is no client", async () => {
  const upstreams = ['172.18.0.3:80', '172.18.0.3:32768', '192.0.2.5:8080', '10.0.0.1:80, 10.0.0.2:80 : 10.0.0.3:80'];
  const log = [...upstreams, CLIENT].map((last) => access('example.com 172.18.0.1', last)).join('');
  expect(await select('ip', log)).toEqual([...upstreams.map(() => '172.18.0.1'), CLIENT]);
  expect(await select('forwarded_for', log)).toEqual([...upstreams.map(() => null), CLIENT]);
});

test.each([
  [undefined, CLIENT],
  ['forwarded', '2001:db8::7'],
  ['peer', '10.0.0.5'],
])("Traefik's list of clients, with client %s", async (client, ip) => {
  const ClientHost = `2001:db8::7, ${CLIENT}, fd00::1`;
  const log = json({ ClientAddr: '10.0.0.5:4711', ClientHost, RequestPath: '/', DownstreamStatus: 200 });
  expect(await select('ip', log, { client })).toEqual([ip]);
});
