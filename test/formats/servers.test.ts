// The logs of proxies and application servers, laid out as each one's manual or source has it.

import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { inspect, query } from '../../dist/index.js';
import { fileWith, logfold, scratch } from '../support/helpers.ts';
import { detects, expectRecord, LINE, REQUEST, STAMP, TEN, VISIT, valuesOf } from './helpers.ts';

const COMBINED = `${LINE} "-" "curl"`;
const TIMED = { ...VISIT, duration: 0.25 };

detects('access', {
  Traefik: [
    `${COMBINED} 7 "web@docker" "http://10.0.0.2:80" 250ms`,
    { ...TIMED, router: 'web@docker', server_url: 'http://10.0.0.2:80', forwarded_for: null },
  ],
  'Traefik with no route': [`${COMBINED} 7 - - 250ms`, { ...TIMED, router: null }],
  'Traefik with no server': [`${COMBINED} 7 "api@internal" - 250ms`, { ...TIMED, router: 'api@internal' }],
  'ingress-nginx with two upstreams': [
    `${COMBINED} 85 0.250 [shop-80] [] 10.0.0.2:80, 10.0.0.3:80 0, 5 0.100, 0.149 502, 200 5f1c`,
    { ...TIMED, proxy_upstream_name: 'shop-80', upstream_status: '502, 200', req_id: '5f1c' },
  ],
  'ingress-nginx before 0.26': [
    `192.0.2.1 - [192.0.2.1] - - ${REQUEST} "-" "curl" 85 0.250 [shop-80] 10.0.0.2:80 5 0.249 200 5f1c`,
    { ...TIMED, upstream_addr: '10.0.0.2:80' },
  ],
  pairs: [
    `${COMBINED} "-" rt=0.250 uct="0.001" urt=0.100, 0.149 cache=HIT, note="a \\"b\\" x=1" empty= none=-`,
    { ...TIMED, uct: '0.001', urt: '0.100, 0.149', cache: 'HIT', note: 'a "b" x=1', empty: null, none: null },
  ],
  'pairs after a common line': [`${LINE} request_time=0.250`, TIMED],
  'pairs inside an agent': [`${LINE} "/?rt=8" "curl rt=9 a" rt=0.250`, TIMED],
  'pairs with the names of columns': [
    `${COMBINED} status=502 duration=250 route=shop`,
    { status: 200, route: '/a', 'key.status': '502', 'key.duration': '250', 'key.route': 'shop' },
  ],
  gunicorn: [`[2024-03-05 10:00:00 +0000] [7] [INFO] Booting worker with pid: 7\n${COMBINED}`, VISIT],
  'gunicorn on a socket': [` - - ${REQUEST} "-" "curl"`, { ...VISIT, ip: null }],
});

const MANAGED = 'GET https example.com "/a?b=1" [Client 192.0.2.1] [Length 5] [Gzip -]';
const SQUID = '1709632800.000    250 192.0.2.1';
const LOGRAGE = 'method=GET path=/a format=html controller=ShopController action=show status=200 duration=250.00';
const UNTIMED = { ip: '192.0.2.1', method: 'GET', url: '/a?b=1', status: 200 };
const UVICORN = '192.0.2.1:50000 - "GET /a?b=1 HTTP/1.1" 200';

const REQUESTS = {
  npm: {
    'a proxy host': [
      `${STAMP} MISS 502, 200 200 - ${MANAGED} [Sent-to 10.0.0.2] "curl" "https://example.org/"`,
      { ...VISIT, vhost: 'example.com', agent: 'curl', referer: 'https://example.org/', server: '10.0.0.2' },
    ],
    'a redirection host': [`${STAMP} 200 - ${MANAGED} "curl" "-"`, { ...VISIT, agent: 'curl', server: null }],
  },
  squid: {
    'a request': [
      `${SQUID} TCP_MISS/200 5 GET http://example.com/a?b=1 ann HIER_DIRECT/198.51.100.1 text/html`,
      { ...TIMED, vhost: 'example.com', user: 'ann', cache_result: 'TCP_MISS' },
    ],
    'a tunnel': [
      `${SQUID} TCP_TUNNEL/200 5 CONNECT example.com:443 - HIER_DIRECT/198.51.100.1 -`,
      { method: 'CONNECT', path: null, vhost: 'example.com', duration: 0.25 },
    ],
    'no request': [
      `${SQUID} NONE_NONE/000 0 - error:transaction-end-before-headers - HIER_NONE/- -`,
      { method: null, path: null, vhost: null, status: 0 },
    ],
  },
  gunicorn: { 'with a logconfig': [`[2024-03-05 10:00:00 +0000] [7] [INFO] ${COMBINED}`, { ...VISIT, pid: '7' }] },
  uvicorn: {
    'by default': [`INFO:     ${UVICORN} OK`, { ...UNTIMED, request: 'GET /a?b=1 HTTP/1.1', time: null }],
    'under gunicorn': [UVICORN, UNTIMED],
    'with a time': [`[2024-03-05 11:00:00 +0100] [7] [INFO] ${UVICORN}`, { ...UNTIMED, time: TEN }],
    'with a time that syslog might have': [`2024-03-05T10:00:00Z INFO:     ${UVICORN} OK`, { ...UNTIMED, time: TEN }],
    'in a container': [`2024-03-05T10:00:00Z stdout F INFO:     ${UVICORN} OK`, { ...UNTIMED, time: TEN }],
    'over IPv6': ['INFO:     2001:db8::1:50000 - "GET / HTTP/1.1" 404 Not Found', { ip: '2001:db8::1', status: 404 }],
    'on a socket': ['INFO:      - "GET / HTTP/1.1" 200 OK', { ip: null, status: 200 }],
    'in colour': [
      '\x1b[32mINFO\x1b[0m:     192.0.2.1:50000 - "\x1b[1mGET /a?b=1 HTTP/1.1\x1b[0m" \x1b[32m200 OK\x1b[0m',
      UNTIMED,
    ],
  },
  lograge: {
    'by default': [`${LOGRAGE} db=1.5`, { path: '/a', status: 200, duration: 0.25, action: 'show', db: '1.5' }],
    "with Rails' prefix": [
      `I, [2024-03-05T10:00:00.000000 #7]  INFO -- : [5f1c] ${LOGRAGE} remote_ip=192.0.2.1`,
      { ip: '192.0.2.1', method: 'GET', duration: 0.25, format: 'html' },
    ],
    'with a time': [`${LOGRAGE} time=2024-03-05 11:00:00 +0100 host=example.com`, { time: TEN, vhost: 'example.com' }],
  },
  haproxy: {
    logasap: [
      '192.0.2.1:3331 [05/Mar/2024:10:00:00.000] web app/one 9/0/7/14/+250 200 +5 - - ---- 1/1/1/1/+1 0/0 "GET /a?b=1 HTTP/1.1"',
      TIMED,
    ],
  },
};
for (const [format, cases] of Object.entries(REQUESTS)) detects(format, cases);

const S3 = '192.0.2.1 - 3E57 WEBSITE.GET.OBJECT a "GET /a?b=1 HTTP/1.1" 200 - 5 5 250 9';
detects('s3', {
  'up to the agent, with an offset': [`79a5 shop ${STAMP} ${S3} "-" "curl"`, { ...TIMED, agent: 'curl' }],
  'up to the version': [`79a5 shop [05/Mar/2024:10:00:00 +0000] ${S3} "-" "curl" -`, { ...TIMED, vhost: null }],
  'with no headers': [`79a5 shop ${STAMP} ${S3}`, { ...TIMED, agent: null }],
});

const NLB =
  'net/shop/c6e7 g3d4 192.0.2.1:51341 10.0.0.2:443 250 2 98 5 - arn:aws:acm:cert - AES128-SHA tlsv12 - example.com';
const CONNECTION = { ip: '192.0.2.1', time: TEN, bytes: 5, duration: 0.25, vhost: 'example.com', page_view: false };
detects('nlb', {
  'version 2': [
    `tls 2.0 2024-03-05T10:00:00 ${NLB} h2 h2 "h2","http/1.1" 2024-03-05T09:59:59`,
    { ...CONNECTION, alpn_client_preference_list: '"h2","http/1.1"' },
  ],
  'version 1': [`tls 1.0 2024-03-05T10:00:00 ${NLB}`, CONNECTION],
});

const CLOUDFRONT = {
  'c-ip': '192.0.2.1',
  'cs-method': 'GET',
  'cs-uri-stem': '/a',
  'cs-uri-query': 'b=1',
  'cs(User-Agent)': 'a%20b',
  'sc-status': '200',
  'sc-bytes': '5',
  'time-taken': '0.250',
};
const CLOUDFRONT_LINE = JSON.stringify({ date: '2024-03-05', time: '10:00:00', ...CLOUDFRONT });
detects('json', {
  CloudFront: [CLOUDFRONT_LINE, { ...TIMED, agent: 'a b' }],
  'CloudFront with a count': [JSON.stringify({ 'timestamp(ms)': '1709632800000', ...CLOUDFRONT }), TIMED],
  'CloudFront with no query': [JSON.stringify({ ...CLOUDFRONT, 'cs-uri-query': '-' }), { url: '/a', query: null }],
  'Envoy Gateway': [
    '{":authority":"example.com","bytes_sent":5,"downstream_remote_address":"10.0.0.1:4000","duration":250,"method":"GET","response_code":200,"response_flags":"-","start_time":"2024-03-05T10:00:00.000Z","user-agent":"curl","x-envoy-origin-path":"/a?b=1","x-forwarded-for":"192.0.2.1"}',
    { ...TIMED, agent: 'curl', vhost: 'example.com' },
  ],
  lograge: [
    '{"method":"GET","path":"/a","format":"html","controller":"Shop","status":200,"duration":250.0,"remote_ip":"192.0.2.1"}',
    { ip: '192.0.2.1', url: '/a', duration: 0.25 },
  ],
});

test.each([CLOUDFRONT_LINE, `tls 1.0 2024-03-05T10:00:00 ${NLB}`])("AWS's time is in UTC: %s", (line) =>
  expectRecord(fileWith(line), { time: TEN }, { tz: 'Asia/Tokyo' }),
);

const PYTHON = [
  '[2024-03-05 10:00:00 +0000] [7] [INFO] Booting worker with pid: 7',
  '[2024-03-05 10:00:01 +0000] [7] [ERROR] Exception in ASGI application',
  'Traceback (most recent call last):',
  ...Array(30).fill('  File "shop.py", line 3, in buy'),
  "KeyError: 'tea'",
];
const RAILS = 'I, [2024-03-05T10:00:00.000000 #7]  INFO -- : ';

test.each([
  ['uvicorn', PYTHON, `INFO:     ${UVICORN} OK`],
  ['access', PYTHON, COMBINED],
  ['lograge', [`${RAILS}Booting`, `${RAILS}Sent mail id=7`], RAILS + LOGRAGE],
])('a log that is mostly requests is %s, and its other lines are counted', async (format, others, request) => {
  const input = fileWith([...others, ...Array(9).fill(request)].join('\n'));
  expect((await inspect({ input })).format).toBe(format);
  const { rows, counters } = await query('SELECT status, count(*) AS n FROM log GROUP BY 1', { input });
  expect([rows, counters.skipped_lines]).toEqual([[{ status: 200, n: 9 }], others.length]);
});

test('thousands of keys in a tail do not stop a run', async () => {
  const pairs = (line) => Array.from({ length: 900 }, (_pair, n) => `${line}${n}=1`).join(' ');
  const input = fileWith([...'abcde'].map((line) => `${LINE} ${pairs(line)}\n`).join(''));
  expect(await valuesOf('SELECT count(status), count(e899) FROM log', input)).toEqual([[5, 1]]);
});

describe('a tail that begins past the sample', () => {
  const log = `${COMBINED}\n`.repeat(3000) + `${COMBINED} rt=0.250 cache=HIT\n`.repeat(200);
  const SQL = 'SELECT count(cache), sum(duration) FROM log';

  test('gives its columns', async () => {
    for (const content of [log, gzipSync(log)]) expect(await valuesOf(SQL, fileWith(content))).toEqual([[200, 50]]);
    expect(logfold(['sql', 'SELECT sum(duration)::int FROM log'], { input: log }).stdout).toBe('50\n');
  });

  test("is read where another file's sample has it", async () => {
    const input = scratch({ 'a.log': log, 'b.log': `${COMBINED} cache=MISS rt=1\n` });
    expect(await valuesOf(SQL, input)).toEqual([[201, 51]]);
  });

  test('gives the report its latency', () => {
    const report = (content) => logfold(['report', fileWith(content), '-o', '-']).stdout;
    expect(report(log)).toContain('p95');
    expect(report(`${COMBINED}\n`)).not.toContain('p95');
  });

  test('makes no other name a column', async () => {
    await expect(valuesOf('SELECT cache, stauts FROM log', fileWith(log))).rejects.toThrow(/Did you mean .status/);
    await expect(valuesOf('SELECT duration FROM log', fileWith(COMBINED))).rejects.toThrow(/Unknown column/);
  });
});

describe('requests inside syslog', () => {
  const OTHER = 'Mar  5 10:00:00 web sshd[7]: up\n';
  const sent = (line) => `Mar  5 10:00:00 web server[8]: ${line}\n`;

  test.each([
    [`${COMBINED} rt=0.250 cache=HIT`, { ...TIMED, cache: 'HIT', page_view: false, route: '/a' }],
    [`10.0.0.1 - - ${REQUEST} "-" "-" "192.0.2.1"`, { ip: '192.0.2.1', page_view: true }],
    [`INFO:     ${UVICORN} OK`, UNTIMED],
    [REQUESTS.haproxy.logasap[0], { ...UNTIMED, duration: 0.25 }],
    [REQUESTS.npm['a redirection host'][0], VISIT],
    [REQUESTS.squid['a request'][0], TIMED],
    [
      '{"ts":1709632800,"request":{"remote_ip":"192.0.2.1","method":"GET","uri":"/a?b=1"},"status":200,"size":5,"duration":0.25}',
      { ...TIMED, agent: null },
    ],
    [`${LOGRAGE} db=1.5`, { path: '/a', duration: 0.25, db: '1.5' }],
  ])('%s fills the web columns beside those of syslog', (line, expected) =>
    expectRecord(fileWith(OTHER.repeat(3000) + sent(line)), { program: 'server', ...expected }, { where: 'pid = 8' }),
  );

  test('every line stays a record, and the jobs for web logs take the requests', async () => {
    const input = fileWith(`${OTHER.repeat(30)}<190>1 2024-03-05T10:00:00Z web nginx - - - ${LINE}\n`);
    expect(await valuesOf('SELECT count(*), count(path), count(time) FROM log', input)).toEqual([[31, 1, 31]]);
    expect(logfold(['status', input]).stdout).toBe('200\t1\n');
    expect(logfold(['pageviews', input]).stdout).toBe('1\n');
  });

  test("naming a web column changes neither a record's time nor its level", () => {
    const input = fileWith(sent(LINE.replace('" 200', '" 502')) + sent('ERROR: down') + OTHER);
    const ask = (...flags) => logfold(['sql', 'SELECT time, level FROM log', input, '--year', '2001', ...flags]);
    expect(ask().stdout).toMatch(/^2001-03-05T10:00:00/);
    for (const flags of [[], ['--level', 'warn']])
      expect(ask(...flags, '--where', "path IS NULL OR path = '/a'")).toEqual(ask(...flags));
  });

  test('cat finds them beside those of a web log', () => {
    const folder = scratch({ 'a.log': `${LINE}\n`, 'b.log': OTHER + sent(LINE) });
    expect(logfold(['cat', '--where', "path = '/a'", folder]).stdout).toBe(`${LINE}\n${sent(LINE)}`);
  });

  test('a log with none has no web column', () =>
    expect(valuesOf('SELECT path FROM log', fileWith(OTHER))).rejects.toThrow(/Unknown column/));
});

test.each([
  ['INFO:     Waiting for application startup.', `INFO:     ${UVICORN} OK`],
  [PYTHON[0], UVICORN],
  [`${RAILS}Sent mail`, RAILS + LOGRAGE],
  [`${RAILS}Sent mail`, `${RAILS}[5f1c] {"method":"GET","path":"/a","controller":"Shop","status":200}`],
])('a request is found after more lines such as %s', (other, request) => {
  const input = fileWith(`${`${other}\n`.repeat(5)}${request}\n`);
  expect(logfold(['status', input]).stdout).toBe('200\t1\n');
  expect(logfold(['top', 'path', '--where', 'status = 200', input]).stdout).toBe('/a\t1\n');
});
