// What mutation starts from: for each format, the lines that open a log, and lines for the rest of it.

import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { WRAPPERS } from '../reference/containers.ts';
import { anyLine, CSV_NAMES, LINES } from '../reference/generators.ts';

const example = (name) => readFileSync(`examples/logs/${name}`, 'utf8').trimEnd().split('\n');
const generated = (kind, seed) => fc.sample(anyLine(LINES[kind]), { seed, numRuns: 30 });
const mixed =
  (kind, ...more) =>
  async (random) => ({
    lines: [
      ...(await generated(kind, random.below(1 << 30))),
      ...random.several(0, 20, () => random.pick(random.pick(more))),
    ],
  });

const SYSLOG = [
  '45 <38>1 2024-03-05T10:00:00Z gw sshd 7 - - up',
  'Tue 2024-03-05 10:00:00 CET gw sshd[7]: up',
  '1709632800.000000 gw sshd[7]: up',
  '[    5.123456] gw sshd[7]: up',
  '<189>123: *Mar  5 10:00:00.000: %LINK-3-UPDOWN: up',
  '000045: Mar  5 10:00:00 CET: %LINK-3-UPDOWN: up',
  'Mar  5 2024 18:00:00+08:00 gw sshd[7]: up',
];
const SERVER_JSON = [
  '{"ts":1709632800.5,"request":{"remote_ip":"192.0.2.1","method":"GET","uri":"/a?b=1","headers":{"User-Agent":["curl"]}},"status":200,"size":5,"duration":0.1}',
  '{"ClientHost":"192.0.2.1","DownstreamContentSize":5,"DownstreamStatus":200,"Duration":500,"RequestMethod":"GET","RequestPath":"/a","StartUTC":"2024-03-05T10:00:00Z"}',
  '{"time_local":"05/Mar/2024:10:00:00 +0000","remote_addr":"192.0.2.1","request":"GET /a HTTP/1.1","status":"200","body_bytes_sent":"5","http_user_agent":"a\\x22b"}',
];
const W3C = [
  [
    '#Fields: date time cs-method cs-uri-stem cs-uri-query c-ip cs(User-Agent) sc-status sc-bytes time-taken',
    '2024-03-05 10:00:00 GET /a b=1 192.0.2.1 Mozilla/5.0+(Windows) 200 5 15',
    '2024-03-05 10:00:01 POST /b - 2001:db8::1 "a b" 404 - 0',
    '#Software: IIS',
  ],
  [
    '#Fields: date time x-edge-location c-ip cs(User-Agent) sc-status time-taken',
    '2024-03-05\t10:00:00\tLAX1\t192.0.2.1\ta%20b\t000\t0.5',
    '2024-03-05\t23:59:59\tLAX1\t198.51.100.2\t-\t200\t-',
  ],
];
const ALB = [
  'https 2024-03-05T10:00:00.000000Z lb 192.0.2.1:2817 10.0.0.1:80 0.25 0.5 0.25 200 200 0 5 "GET https://example.com:443/a?b=1 HTTP/1.1" "a \\"b\\"" E TLSv1.2 arn "Root=1" "example.com"',
  'h2 2024-03-05T10:00:00.000000Z lb 2001:db8::1:2817 - -1 -1 -1 400 - 0 5 "- http://example.com:80- -" "-" - -',
];
const S3 = [
  '79a5 shop [05/Mar/2024:10:00:00 +0000] 192.0.2.1 - 3E57 REST.GET.OBJECT a "GET /a?b=1 HTTP/1.1" 200 - 5 9 500 10 "-" "curl 8" - s9= SigV4 - - example.com',
  '79a5 shop [05/Mar/2024:10:00:01 +0000] 2001:db8::1 jo 3E58 REST.COPY.OBJECT_GET a - 200 - - 9 - - - - -',
];
const ENVOY = [
  '[2024-03-05T10:00:00.000Z] "GET /a?b=1 HTTP/1.1" 200 - 0 5 500 10 "192.0.2.1,10.0.0.1" "curl" "cc21" "example.com" "10.0.2.1:80"',
  '[2024-03-05T10:00:01.000Z] "- - -" 0 UF 0 0 3 - "-" "-" "-" "-" "10.0.2.1:80"',
];
const HAPROXY = [
  '192.0.2.1:3317 [05/Mar/2024:10:00:00.000] web app/one 10/0/30/69/500 200 5 - - ---- 1/1/1/1/0 0/0 {a b} {} "GET /a?b=1 HTTP/1.1"',
  '192.0.2.1:3318 [05/Mar/2024:10:00:01.000] web app/<NOSRV> -1/-1/-1/-1/3 -1 0 - - CR-- 1/1/0/0/0 0/0 "<BADREQ>"',
];
const TAILS = [
  'rt=0.250 urt=0.1, 0.2 : - cache="a \\"b"',
  '7 "web" - 250ms',
  '85 0.250 [web] [] 10.0.0.2:80 5 0.2 200 5f',
].map((tail) => `192.0.2.1 - - [05/Mar/2024:10:00:00 +0000] "GET /a HTTP/1.1" 200 5 "-" "curl" ${tail}`);
const NPM = [
  '- 502, 200 200 - GET https example.com "/a" [Client 192.0.2.1] [Length 5] [Gzip -] [Sent-to web]',
  '301 - GET http example.com "/" [Client 192.0.2.2] [Length 0] [Gzip 2.5]',
].map((middle) => `[05/Mar/2024:10:00:00 +0000] ${middle} "curl" "-"`);
const SQUID = [
  '1709632800.000    250 192.0.2.1 TCP_MISS/200 5 GET http://example.com/a - HIER_DIRECT/198.51.100.1 text/html',
  '1709632801.000 123456 192.0.2.1 TCP_TUNNEL/200 5 CONNECT example.com:443 ann HIER_DIRECT/198.51.100.1 -',
];
const LOGRAGE = [
  'I, [2024-03-05T10:00:00.000000 #7]  INFO -- : method=GET path=/a format=html controller=Shop status=200 duration=2.5',
  'method=GET path=/b format=*/* controller=Shop status=404 error="no" time=2024-03-05 10:00:00 UTC ip=192.0.2.1',
];
const ZEEK_HEAD = ['#separator \\x09', '#fields\tts\tid.orig_h\tservice', '#types\ttime\taddr\tstring'];
const ZEEK = ['1709632800.000000\t192.0.2.1\t-', '1709632801.500000\t2001:db8::1\tdns', '#close\tx'];
const ETL = ['192.0.2.1\thttps://example.com/?topicId=7\t7\t中国\t北京\t-', '2001:db8::1\t/a\\tb\t-\t-\t-\t-'];

const EVENTS = [
  '2024-03-05 10:00:00,000 ERROR [main] com.example.App - failed',
  '[Tue Mar 05 10:00:00.000000 2024] [core:error] [pid 7:tid 8] [client 192.0.2.1:5] no',
  'E, [2024-03-05T10:00:00.000000 #7] ERROR -- : no (NameError)',
  '\x1b[2m05-févr.-2024 10:00:00 PM CET\x1b[0m INFO 7 --- [a] a.B : up',
  '03-05 10:00:00.000 W/Store( 1702): slow',
  'W0305 10:00:00.000000 7 a.go:1] slow',
  '240305 100000 148 - INFO  [a[1]:B@7] - up',
  '- 1709632800 2024.03.05 n1 Mar 5 02:00:00 n1/n1 cron[7]: up',
  '三月 05, 2024 10:00:00 上午 a.B run',
  'SEVERE: no',
  'java.io.IOException: closed',
  '\tat a.B.c(B.java:1)',
  'Traceback (most recent call last):',
  'panic: no',
  'goroutine 1 [running]:',
  '',
];
const SLOW_QUERIES = [
  '# Time: 2024-03-05T10:00:00.000000Z',
  '# User@Host: ann[ann] @ localhost []  Id:     8',
  '# Query_time: 2.500000  Lock_time: 0.000000',
  'SET timestamp=1709632800;',
  'SELECT 1;',
  'Tcp port: 3306  Unix socket: /a.sock',
];

async function table(random, separators) {
  const separator = random.pick(separators);
  const rows = random.chance(0.7)
    ? [CSV_NAMES.join(), ...(await generated('commas', random.below(1 << 30)))]
    : example('orders.csv');
  const [header, ...lines] = rows.map((row) => row.replaceAll(',', separator));
  return { head: random.pick([[header], [header], [], ['A title', header], [`sep=${separator}`, header]]), lines };
}

export const SAMPLES = {
  access: mixed('access', example('access.log'), TAILS),
  telecom: mixed('telecom', example('traffic.dat')),
  syslog: mixed('syslog', example('router.log'), SYSLOG),
  trackinfo: () => ({ lines: example('shop.txt') }),
  etl: () => ({ lines: ETL }),
  json: (random) =>
    random.chance(0.25) ? { lines: [random.pick(SERVER_JSON)] } : mixed('json', example('app.jsonl'))(random),
  logfmt: mixed('logfmt', ['time="2024-03-05T10:00:00Z" level=info ip=192.0.2.1 url=/a/7?b took=1.5']),
  csv: (random) => table(random, [',', ',', ', ', ';', '|', '\x01']),
  tsv: (random) => table(random, ['\t']),
  w3c: (random) => ({ head: [random.pick(W3C)[0]], lines: random.chance(0.7) ? random.pick(W3C) : W3C.flat() }),
  alb: (random) => ({ lines: random.chance(0.7) ? ALB : ALB.map((line) => line.replace(/^\w+ /, '')) }),
  s3: () => ({ lines: S3 }),
  envoy: () => ({ lines: ENVOY }),
  haproxy: (random) => ({
    lines: HAPROXY.map((line) => (random.chance(0.5) ? line : `Mar  5 10:00:00 lb haproxy[7]: ${line}`)),
  }),
  npm: () => ({ lines: NPM }),
  squid: () => ({ lines: SQUID }),
  uvicorn: () => ({ lines: ['INFO:     192.0.2.1:50000 - "GET /a?b=1 HTTP/1.1" 200 OK'] }),
  lograge: () => ({ lines: LOGRAGE }),
  zeek: () => ({ head: ZEEK_HEAD, lines: ZEEK }),
  app: (random) => ({ lines: random.pick([EVENTS, EVENTS, EVENTS.slice(7), SLOW_QUERIES]) }),
  lines: mixed('lines', example('access.log')),
};

const REQUEST = '[05/Mar/2024:11:00:00 +0100] "GET /a?b=1 HTTP/1.1" 200 5';

/** Each with a line that fits it. */
export const PATTERNS = [
  ['combined', `192.0.2.1 - Jo Doe ${REQUEST} "-" "a \\"b\\""`],
  [
    String.raw`LogFormat "%v:%p %h %l %u %t \"%r\" %>s %O %D %{X-Id}i" mine`,
    `example.com:80 192.0.2.1 - - ${REQUEST} 17 a`,
  ],
  ['<Valve pattern="%h %l %u %t &quot;%r&quot; %s %b %{ms}T"', `2001:db8::1 - - ${REQUEST} 3`],
  ['%{%Y-%m-%d %H:%M:%S}t.%{msec_frac}t %a %m %U%q %s 100%%', '2024-03-05 10:00:00.123 192.0.2.1 GET /a?b 200 100%'],
  [
    `log_format main '$remote_addr [$time_local] "$request" ' # why\n '$status $body_bytes_sent $upstream_addr $request_time';`,
    `192.0.2.1 ${REQUEST} 10.0.0.1:80, 10.0.0.2:80 0.25`,
  ],
  [
    String.raw`$msec\t$remote_addr:$remote_port|$host$request_uri|$status`,
    '1709632800.5\t2001:db8::1:80|example.com/a?b|200',
  ],
  [
    '$time_iso8601 $http_x_forwarded_for $request $status',
    '2024-03-05T10:00:00+01:00 192.0.2.1, 10.0.0.1 GET /a HTTP/1.1 200',
  ],
];

const prefixed = (prefix) => (line) => [prefix + line];
const STAMP = '2024-03-05T10:00:00.1Z';

/** Each takes a line and a place to cut it, and gives the lines that a runtime or a tool would write. */
export const WRAPPINGS = [
  ...Object.values(WRAPPERS).map(({ wrap }) => wrap),
  (line, cut) => [line.slice(0, cut), `${line.slice(cut)}\n`].map((log) => JSON.stringify({ log, stream: 'stdout' })),
  ...[`${STAMP} `, `web-1  | ${STAMP} `, 'access.log:', 'access.log:12:', 'Mar  5 10:00:00 web nginx: '].map(prefixed),
];
