// Logs as they are met in the field: of proxies, cloud services, network gear and programs.

import { utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { inspect } from '../../dist/index.js';
import { fileWith, logfold, scratch } from '../support/helpers.ts';
import { detects, LINE, REQUEST, TEN, VISIT, valuesOf } from './helpers.ts';

detects('access', {
  'an older ingress-nginx': [`192.0.2.1 - [192.0.2.1] - - ${REQUEST}`, { ...VISIT, user: null }],
  'an older ingress-nginx with a user': [`192.0.2.1 - [192.0.2.1, 10.0.0.1] - ann ${REQUEST}`, { user: 'ann' }],
  'a host after the user': [`192.0.2.1 - - example.com ${REQUEST}`, { ...VISIT, user: null }],
  'a host after the client': [`192.0.2.1 example.com - - ${REQUEST}`, { ...VISIT, vhost: 'example.com' }],
  "a server's address first": [`10.0.0.1 192.0.2.1 - - ${REQUEST}`, { ...VISIT, vhost: '10.0.0.1' }],
  'Compose in colour': [`\x1b[36mweb-1  | \x1b[0m${LINE}`, { ...VISIT, line: LINE }],
  'an older Compose in colour': [`\x1b[36;1mweb_1  |\x1b[0m ${LINE}`, { ...VISIT, line: LINE }],
  Swarm: [`web.1.x8k2@node-1    | ${LINE}`, { ...VISIT, vhost: null }],
  Flask: ['192.0.2.1 - - [05/Mar/2024 10:00:00] "\x1b[31m\x1b[1mGET /a?b=1 HTTP/1.1\x1b[0m" 200 5', VISIT],
});

test('each file of a run keeps its own layout', async () => {
  const input = scratch({
    'a.log': `${LINE}\n`,
    'b.log': `192.0.2.2:51234 - - ${REQUEST}\n`,
    'c.log': `192.0.2.3 10.0.0.1 - - ${REQUEST}\n192.0.2.4 10.0.0.1 - - ${REQUEST}\n192.0.2.5 - - ${REQUEST}\n`,
  });
  expect(await valuesOf('SELECT ip FROM log', input)).toEqual([1, 2, 3, 4, 5].map((last) => [`192.0.2.${last}`]));
});

const S3 = `79a5 assets [05/Mar/2024:10:00:00 +0000] 192.0.2.1 - 3E57`;
detects('s3', {
  'a request': [
    `${S3} REST.GET.OBJECT a "GET /a?b=1 HTTP/1.1" 200 - 5 9 500 10 "-" "curl 8" - s9= SigV4 - - example.com`,
    { ...VISIT, agent: 'curl 8', duration: 0.5, object_size: 9, vhost: 'example.com' },
  ],
  'the source of a copy': [`${S3} REST.COPY.OBJECT_GET a - 200 - - 9 - - - - -`, { url: null, status: 200, key: 'a' }],
});

const ENVOY = '[2024-03-05T10:00:00.000Z] "GET /a?b=1 HTTP/1.1" 200 -';
detects('envoy', {
  'by default': [
    `${ENVOY} 0 5 500 10 "192.0.2.1,10.0.0.1" "curl" "cc21" "example.com" "10.0.2.1:80"`,
    { ...VISIT, agent: 'curl', vhost: 'example.com', duration: 0.5 },
  ],
  Istio: [
    `${ENVOY} via_upstream - "-" 0 5 4 3 "-" "curl" "84" "web:80" "10.0.0.2:80" outbound|80||web 10.0.0.3:1 10.0.0.4:80 192.0.2.1:4652 - default`,
    { ...VISIT, cluster: 'outbound|80||web', route_name: 'default' },
  ],
  TCP: ['[2024-03-05T10:00:00.000Z] "- - -" 0 UF 0 0 9 - "-" "-" "-" "-" "10.0.2.1:80"', { method: null, status: 0 }],
});

const HAPROXY = '192.0.2.1:3331 [05/Mar/2024:10:00:00.000] front~ app/web1';
detects('haproxy', {
  'through syslog': [
    `Mar  5 10:00:00 lb haproxy[7]: ${HAPROXY} 10/0/30/69/500 200 5 - - ---- 1/1/1/1/0 0/0 {a b} {} "GET /a?b=1 HTTP/1.1"`,
    { ...VISIT, backend: 'app', duration: 0.5 },
  ],
  'HTTP/2': [`${HAPROXY} 0/0/1/2/3 200 5 - - ---- 1/1/0/0/0 0/0 "GET https://example.com/a?b=1 HTTP/2.0"`, VISIT],
  'a client that left': [
    `${HAPROXY} -1/-1/-1/-1/3 -1 0 - - CR-- 1/1/0/0/0 0/0 "<BADREQ>"`,
    { status: null, url: null },
  ],
});

detects('zeek', {
  'conn.log': [
    '#separator \\x09\n#fields\tts\tid.orig_h\tservice\n#types\ttime\taddr\tstring\n1709632800.000000\t192.0.2.1\t-\n#close\tx',
    { time: TEN, id_orig_h: '192.0.2.1', service: null },
  ],
});

detects('json', {
  Cloudflare: [
    '{"ClientIP":"192.0.2.1","ClientRequestMethod":"GET","ClientRequestURI":"/a?b=1","EdgeResponseBytes":5,"EdgeResponseStatus":200,"EdgeStartTimestamp":1709632800000000000}',
    VISIT,
  ],
  'Google Cloud': [
    '{"httpRequest":{"requestMethod":"GET","requestUrl":"https://example.com/a?b=1","status":200,"responseSize":"5","remoteIp":"192.0.2.1"},"timestamp":"2024-03-05T10:00:00Z"}',
    VISIT,
  ],
  Envoy: [
    '{"start_time":"2024-03-05T10:00:00.000Z","method":"GET","path":"/a?b=1","response_code":200,"bytes_sent":5,"duration":500,"downstream_remote_address":"192.0.2.1:4000"}',
    { ...VISIT, duration: 0.5 },
  ],
  Serilog: ['{"@t":"2024-03-05T10:00:00Z","@mt":"up"}', { time: TEN }],
});

test.each([
  ['Station 0000.5E00.5301 Associated', '00:00:5e:00:53:01'],
  ['(StaMac=0000-5e00-5301)', '00:00:5e:00:53:01'],
  [`${'a.'.repeat(23)} 0011-2233-4455`, '00:11:22:33:44:55'],
  ['session 84961386-6d84-929d-98bd-98aeb7988cd2', null],
  ['order 2024-0305-1000', null],
  ['version 1000.2000.3000.4000', null],
  ['0000.5e00-5301 0000.5e00.530', null],
])('the MAC address in %s', async (message, mac) => {
  expect(await valuesOf('SELECT mac FROM log', fileWith(`Mar  5 10:00:00 ap wlan: ${message}\n`))).toEqual([[mac]]);
});

test('syslog records that come after a long stretch of other text are in the right years', async () => {
  const days = (date) => `${date} 10:00:00 gw sshd[7]: up\n`.repeat(4000);
  const input = fileWith(`${'booting\n'.repeat(5000)}${days('Nov  5')}${days('Dec 20')}${days('Jan  3')}`);
  utimesSync(input, new Date('2024-01-04'), new Date('2024-01-04'));
  const dates = await valuesOf("SELECT DISTINCT strftime(time, '%Y-%m-%d') FROM log", input);
  expect(dates.flat()).toEqual(['2023-11-05', '2023-12-20', '2024-01-03']);
});

test.each([
  ['land,2022,2023\nNorway,5.4,5.5\nChad,17,18', 'land,2022,2023'],
  ['land,2024-02,2024-01\nNorway,5,6', 'land,2024-02,2024-01'],
  ['Ann,1990,2001\nJo,1985,1999\nLi,1970,1975', 'c1,c2,c3'],
  ['user1,login\nuser2,logout', 'c1,c2'],
])('the header of %j', async (text, names) => {
  const { columns } = await inspect({ input: fileWith(text, 'a.csv') });
  expect(columns.flatMap(({ name, derived }) => (derived ? [] : name)).join()).toBe(names);
});

test('a header that might be a record is told of, and the user can settle it', () => {
  const count = (text, ...flags) => logfold(['count', fileWith(text, 'a.csv'), ...flags]);
  const people = 'Ann,Lima\nJo,Oslo\nLi,Bern\n';
  expect(count(people)).toMatchObject({ stdout: '2\n', stderr: expect.stringContaining('--no-header') });
  expect(count(people, '--no-header')).toMatchObject({ stdout: '3\n', stderr: '' });
  expect(count(`name,city\n${people}`)).toMatchObject({ stdout: '3\n', stderr: '' });
  expect(count('1,2\n3,4\n', '--header')).toMatchObject({ stdout: '1\n', stderr: '' });
  expect(count(people, '--header', '--format', 'json').status).toBe(2);
});

test("a program's own log has times and levels, and keeps every line", async () => {
  const lines = {
    '2024-03-05 10:00:00,000 INFO  [main] an ERROR was mended': [TEN, 'INFO'],
    '2024-03-05 10:00:00,000 [pool-1-thread-1] WARN slow': [TEN, 'WARN'],
    '2024-03-05 10:00:00,000 [a] WARNING slow': [TEN, 'WARN'],
    '2024-03-05 10:00:00,000 user LOGIN had an error': [TEN, null],
    '\tat Main.ERROR(Main.java:1)': [null, null],
    '2024/03/05 10:00:00 [error] 29#29: failed': [TEN, 'ERROR'],
    '[2024-03-05T11:00:00.000+01:00] app.DEBUG: up': [TEN, 'DEBUG'],
  };
  const input = fileWith(Object.keys(lines).join('\n'));
  expect(await valuesOf('SELECT time, level FROM log', input, { tz: 'UTC', format: 'lines' })).toEqual(
    Object.values(lines),
  );
  expect(logfold(['summary', input]).stdout).toMatch(/2024-03-05 10:00:00.*Levels.*INFO/s);
});

test('quoted logfmt values need no blank between them, however long the line', async () => {
  const input = fileWith(`a=1 b=2\n${'a="x"'.repeat(1_000_000)}b=${'y'.repeat(100)} c=3\n`);
  expect(await valuesOf('SELECT a::text, length(b::text) FROM log', input, { format: 'logfmt' })).toEqual([
    ['1', 1],
    ['x', 100],
  ]);
});
