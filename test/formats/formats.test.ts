// Lines as real servers write them, with the format that is detected and the values that come out.

import { describe, expect, test } from 'vitest';
import { inspect, query } from '../../dist/index.js';
import { fileWith, logfold } from '../support/helpers.ts';
import { detects, expectRecord, LINE, REQUEST, STAMP, TEN, VISIT } from './helpers.ts';

const { raw } = String;

detects('access', {
  common: [LINE, { ...VISIT, user: null, referer: null, vhost: null }],
  'nginx main': [
    `${LINE} "-" "curl" "198.51.100.7, 10.0.0.1"`,
    { agent: 'curl', forwarded_for: '198.51.100.7, 10.0.0.1' },
  ],
  'ingress-nginx': [
    `${LINE} "-" "curl" 85 0.002 [web-80] [] 10.0.0.5:80 5 0.002 200 5f1c`,
    { ...VISIT, agent: 'curl' },
  ],
  'vhost first': [
    `example.com:443 2001:db8::1 - Jo Doe ${REQUEST}`,
    { vhost: 'example.com:443', ip: '2001:db8::1', user: 'Jo Doe' },
  ],
  'a client with its port': [`192.0.2.1:51234 - - ${REQUEST}`, VISIT],
  'an IPv6 client with its port': [`[2001:db8::1]:51234 - - ${REQUEST}`, { ip: '2001:db8::1' }],
  Tomcat: [`fe80:0:0:0:0:0:0:1%1 - - ${STAMP} "-" 400 -`, { ip: 'fe80:0:0:0:0:0:0:1', request: null, bytes: null }],
  'TLS bytes': [
    raw`192.0.2.1 - - ${STAMP} "\x16\x03\x01" 400 0`,
    { request: raw`\x16\x03\x01`, method: null, url: null },
  ],
  Python: ['192.0.2.1 - - [05/Mar/2024 10:00:00] "GET /a?b=1 HTTP/1.1" 200 5', VISIT],
  Docker: [JSON.stringify({ log: `${LINE}\n`, stream: 'stdout' }), { ...VISIT, line: LINE }],
  'docker logs -t': [`2024-03-05T09:00:00.123456789Z ${LINE}`, { ...VISIT, vhost: null }],
  'Compose with a container name': [`nginx  | ${LINE}`, { ...VISIT, vhost: null }],
  'Compose with timestamps': [`web-1  | 2024-03-05T09:00:00.1Z ${LINE}`, { ...VISIT, vhost: null }],
  'grep -n': [`access.log:12:${LINE}`, VISIT],
  "grep's output with an IPv6 client": [`access.log:2001:db8::1 - - ${REQUEST}`, { ip: '2001:db8::1' }],
  "grep's output": [`/var/log/nginx/access.log.1:${LINE}`, VISIT],
});

const ALB = '2024-03-05T10:00:00.000000Z lb 192.0.2.1:2817';
detects('alb', {
  application: [
    `https ${ALB} 10.0.0.1:80 0.25 0.5 0.25 200 200 0 5 "GET https://example.com:443/a?b=1 HTTP/1.1" "curl" E TLSv1.2 arn "Root=1" "example.com"`,
    { ...VISIT, agent: 'curl', vhost: 'example.com', duration: 1 },
  ],
  'a malformed request': [
    `h2 ${ALB} - -1 -1 -1 400 - 0 5 "- http://example.com:80- -" "-" - -`,
    { status: 400, method: null, duration: null },
  ],
  'classic, for TCP': [
    `${ALB} 10.0.0.1:80 0.1 0.1 0.1 - - 82 5 "- - - " "-" - -`,
    { ip: '192.0.2.1', url: null, status: null },
  ],
});

detects('w3c', {
  IIS: [
    '#Software: IIS\n#Fields: date time cs-method cs-uri-stem cs-uri-query c-ip cs(User-Agent) sc-status sc-bytes time-taken\n2024-03-05 10:00:00 GET /a b=1 192.0.2.1 Mozilla/5.0+(Windows) 200 5 15',
    { ...VISIT, agent: 'Mozilla/5.0 (Windows)', duration: 0.015 },
  ],
  CloudFront: [
    '#Fields: date time x-edge-location c-ip cs(User-Agent) sc-status time-taken\n2024-03-05\t10:00:00\tLAX1\t192.0.2.1\ta%20b\t000\t0.5',
    { time: TEN, x_edge_location: 'LAX1', agent: 'a b', status: 0, duration: 0.5 },
  ],
});

const caddy = (request, more) =>
  JSON.stringify({
    ts: 1709632800,
    request: { method: 'GET', uri: '/a?b=1', ...request },
    status: 200,
    size: 5,
    ...more,
  });
detects('json', {
  Caddy: [caddy({ remote_ip: '192.0.2.1', headers: { 'User-Agent': ['curl'] } }), { ...VISIT, agent: 'curl' }],
  'an older Caddy': [caddy({ remote_addr: '192.0.2.1:5555' }), VISIT],
  'Caddy with spelled durations': [
    caddy({ remote_ip: '2001:db8::1' }, { duration: '1.2ms' }),
    { ip: '2001:db8::1', duration: 0.0012 },
  ],
  Traefik: [
    '{"ClientHost":"192.0.2.1","DownstreamContentSize":5,"DownstreamStatus":200,"Duration":500000000,"RequestMethod":"GET","RequestPath":"/a?b=1","StartUTC":"2024-03-05T10:00:00Z"}',
    { ...VISIT, duration: 0.5 },
  ],
  'nginx without escape=json': [
    raw`{"time_local":"05/Mar/2024:10:00:00 +0000","remote_addr":"192.0.2.1","request":"GET /a?b=1 HTTP/1.1","status":"200","body_bytes_sent":"5","http_user_agent":"a\x22b"}`,
    { ...VISIT, agent: raw`a\x22b` },
  ],
  'nginx with $uri and $args': [
    '{"@timestamp":"2024-03-05T10:00:00Z","clientip":"192.0.2.1","method":"GET","uri":"/a","args":"b=1","status":200,"size":5}',
    VISIT,
  ],
  "a program's own status": ['{"client_ip":"192.0.2.1","url":"/a","status":"ok"}', { status: 'ok' }],
  'journalctl -o json': ['{"__REALTIME_TIMESTAMP":"1709632800000000","MESSAGE":"up"}', { time: TEN, MESSAGE: 'up' }],
  "Python's NaN": ['{"loss": NaN, "rate": -Infinity, "step": "a"}', { loss: 'NaN', rate: '-Infinity', step: 'a' }],
  'a key named line': ['{"line":"x"}', { 'json.line': 'x', line: '{"line":"x"}' }],
});

detects('logfmt', {
  logrus: ['time="2024-03-05T10:00:00Z" level=info msg="a \\"b\\""', { level: 'info', msg: 'a "b"' }],
  'words and tabs': [`a=${'x'.repeat(90)} b=2 c=3 ready\tlevel=info`, { b: '2', level: 'info' }],
});

const SSHD = { time: TEN, host: 'gw', program: 'sshd', pid: 7, message: 'up' };
const CISCO = { time: TEN, host: null, program: '%LINK-3-UPDOWN', message: 'up' };
detects('syslog', {
  'RFC 3164': [
    '<38>Mar  5 10:00:00 gw sshd[7]: up',
    { ...SSHD, time_text: 'Mar 5 10:00:00', facility: 'auth', severity: 'info' },
  ],
  'RFC 5424': ['<38>1 2024-03-05T10:00:00Z gw sshd 7 ID1 [a@1 b="]"] up', SSHD],
  'RFC 5424 with its length': ['45 <38>1 2024-03-05T10:00:00Z gw sshd 7 - - up', SSHD],
  rsyslog: ['2024-03-05T11:00:00.000000+01:00 gw sshd[7]: up', SSHD],
  'journalctl -o short-iso': ['-- No entries --\n2024-03-05T11:00:00+0100 gw sshd[7]: up', SSHD],
  'journalctl -o short-precise': ['Mar 05 10:00:00.000000 gw sshd[7]: up', SSHD],
  'journalctl -o short-full': [
    'Tue 2024-03-05 11:00:00 CET gw sshd[7]: up',
    { ...SSHD, time_text: 'Tue 2024-03-05 11:00:00 CET' },
  ],
  'journalctl -o short-unix': ['1709632800.000000 gw sshd[7]: up', SSHD],
  'journalctl -o short-monotonic': ['[    5.123456] gw sshd[7]: up', { ...SSHD, time: null }],
  OpenWrt: ['Tue Mar  5 10:00:00 2024 daemon.warn sshd[7]: up', { ...SSHD, host: null, severity: 'warning' }],
  BusyBox: ['Mar  5 10:00:00 gw daemon.info hostapd: STA00:00:5E:00:53:0A', { host: 'gw', mac: '00:00:5e:00:53:0a' }],
  Cisco: ['<189>123: *Mar  5 10:00:00.000: %LINK-3-UPDOWN: up', CISCO],
  'Cisco with a zone': ['000045: Mar  5 11:00:00 CET: %LINK-3-UPDOWN: up', CISCO],
  'a program in capitals': ['Mar  5 10:00:00 CRON: up', { program: 'CRON', message: 'up' }],
  'a year and an offset': ['Mar  5 2024 18:00:00+08:00 gw sshd[7]: up', SSHD],
});

const PHONE = { phone: '13500000001', ip: '192.0.2.1', up_bytes: 3, down_bytes: 4, status: 200 };
detects('telecom', {
  long: [
    '1709632800000 \t13500000001\t00-00-5E-00-53-01:CMCC\t192.0.2.1\texample.com\t视频\t1\t2\t3\t4\t200',
    { ...PHONE, time: TEN, ssid: 'CMCC', category: '视频', up_packets: 1 },
  ],
  'with spaces': ['13500000001  00-00-5E-00-53-01:CMCC 192.0.2.1    1 2 3 4 200', { ...PHONE, time: null, host: null }],
  short: ['3 \t13500000001\t192.0.2.1\t\t\t3\t4\t200', { ...PHONE, up_packets: null }],
});

detects('csv', {
  Excel: ['\uFEFFsep=;\r\nName;Betrag\r\n"Müller;\nJo";1,50\r', { Name: 'Müller;\nJo', Betrag: '1,50' }],
  'a space after each comma': ['id, note, state\n1, "a, b", paid', { note: 'a, b', state: 'paid' }],
  Hive: ['007\x01ann\x01\\N', { c1: '007', c2: 'ann', c3: null }],
});

test.each([
  '2024/03/05 10:00:00 [error] 29#29: *1 open() "/x" failed, client: 192.0.2.1, server: example.com, request: "GET /x HTTP/1.1"',
  '[Tue Mar 05 10:00:00.123456 2024] [core:error] [pid 35:tid 43] [client 192.0.2.1:5] File does not exist: /x',
  '2024-03-05 10:00:00,123 INFO org.example.DataNode: Receiving block',
  '2024-03-05 10:00:00,123 [main] INFO com.example.App - started',
  '2024-03-05 10:00:00,123 root WARNING: slow',
  '2024-03-05T10:00:00.123+01:00  INFO 1234 --- [  main] c.e.App : Started',
  '2024-03-05 10:00:00.123 UTC [123] LOG:  database system is ready',
  '2024-03-05 10:00:00.123 | INFO     | app:main:12 - started',
])("is a program's log: %s", async (line) => {
  expect((await inspect({ input: fileWith(`${line}\n`.repeat(3)) })).format).toBe('app');
});

test.each([
  '[    1.000000] usb 1-1: new device\n[    1.100000] pci 0000:00:01.0: enabled',
  'starting\nlistening\nready\n{"level":"info"}',
])('is no more than lines: %s', async (line) => {
  expect((await inspect({ input: fileWith(`${line}\n`.repeat(3)) })).format).toBe('lines');
});

test("a runtime's timestamp does not set the zone", async () => {
  expect((await inspect({ input: fileWith(`2024-03-05T09:00:00.1Z ${LINE}\n`) })).zone).toBe('+01:00');
});

test('an access log that went through syslog is either, as asked', async () => {
  const input = fileWith(`Mar  5 10:00:00 web nginx: ${LINE}\n`);
  await expectRecord(input, { program: 'nginx', message: LINE });
  expect(logfold(['status', input]).stdout).toBe('200\t1\n');
});

test.each([
  [
    `log_format main '$remote_addr - $remote_user [$time_local] "$request" '  # it's "main"\n  '$status $body_bytes_sent rt=$request_time ua=$upstream_addr';`,
    `${LINE} rt=0.5 ua=10.0.0.1:80, 10.0.0.2:80`,
    { ...VISIT, duration: 0.5, upstream_addr: '10.0.0.1:80, 10.0.0.2:80' },
  ],
  ['log_format short $remote_addr|$status;', '192.0.2.1|200', { ip: '192.0.2.1', status: 200 }],
  ['$remote_addr:$remote_port $status', '2001:db8::1:55 200', { ip: '2001:db8::1' }],
  ['$request $status', 'GET /a HTTP/1.1 200', { request: 'GET /a HTTP/1.1', path: '/a', status: 200 }],
  [
    raw`$msec\t$scheme://$host$request_uri`,
    '1709632800.000\thttps://example.com/a?b',
    { time: TEN, vhost: 'example.com', url: '/a?b' },
  ],
  [
    raw`LogFormat "%v:%p %h %l %u %t \"%r\" %>s %O %D" vhost`,
    `example.com:80 ${LINE} 500000`,
    { ...VISIT, vhost: 'example.com', duration: 0.5 },
  ],
  ['LogFormat "%h %l %u %t \\"%r\\" \\\n%>s %b" common', LINE, VISIT],
  ['"%h %>s %b" short', '192.0.2.1 200 5', { ip: '192.0.2.1', bytes: 5 }],
  ['$status,$upstream_addr $request_time', '200, 0.5', { status: 200, duration: 0.5 }],
  ['pattern="%h %l %u %t &quot;%r&quot; %s %b %F"', `${LINE} 3`, VISIT],
  ['%h %I %s', '192.0.2.1 http-nio-8080-exec-1 200', { status: 200 }],
  ['combined', `${LINE} "-" "curl"`, { ...VISIT, agent: 'curl' }],
  [
    '[%{%d/%b/%Y:%H:%M:%S}t.%{msec_frac}t %{%z}t] %U%q',
    '[05/Mar/2024:11:00:00.000 +0100] /a?b',
    { time: TEN, query: 'b' },
  ],
  ['%{X-Forwarded-For}i %>s', '192.0.2.1, 10.0.0.1 200', { ip: '192.0.2.1', status: 200 }],
])('--pattern %s', (pattern, line, expected) => expectRecord(fileWith(line), expected, { pattern }));

describe('options', () => {
  test('--regex', () =>
    expectRecord(
      fileWith('é 007 x\n'),
      { name: 'é', id: '007', none: null },
      { regex: raw`(?<name>\S+) (?<id>\d+)(?<none>!)?` },
    ));

  test('--encoding', () =>
    expectRecord(fileWith(Buffer.from('name,n\nMüller,1\n', 'latin1')), { name: 'Müller' }, { encoding: 'latin1' }));

  test.each([
    ['192.0.2.1, 10.0.0.2', '192.0.2.1'],
    ['192.0.2.1:5555', '192.0.2.1'],
    ['2001:db8::1', '2001:db8::1'],
    ['unknown', '10.0.0.1'],
    ['-', '10.0.0.1'],
  ])('--client with %s', (forwarded, ip) =>
    expectRecord(fileWith(`10.0.0.1 - - ${REQUEST} "-" "-" "${forwarded}"`), { ip }, { client: 'forwarded' }),
  );
});

test.each([
  [['status'], Buffer.from(`${LINE}\n`, 'utf16le'), /UTF-16 text: add --encoding utf-16le/],
  [['status'], 'Mar  5 10:00:00 gw sshd[7]: up\n', /not in the access format \(line 1: .*looks like syslog/],
  [['count', '--pattern', '$remote_addr|$status'], `${LINE}\n`, /does not match --pattern \(line 1: .*logfold inspect/],
  [['count'], `#Fields: ${'a '.repeat(5000).replace(/ /g, (_space, at) => `${at} `)}\n`, /more than 4096 columns/],
])('%j explains a misfit, %#', (args, content, message) => {
  const { status, stderr } = logfold([...args, fileWith(content)]);
  expect(stderr).toMatch(message);
  expect(status).toBe(1);
});

test.each(
  Object.entries({
    'many short lines after a long one': [`${'x'.repeat(40_000)}\n${'b,\n'.repeat(400_000)}`, 400_001],
    'dots and slashes around a tab': [`${'.:'.repeat(200_000)}\t${'/'.repeat(200_000)}`, 1],
    'a wide line over narrow ones': [`${'a,'.repeat(4000)}\n${'b\n'.repeat(16_000)}`, 16_001],
    'deep JSON': ['{"a":'.repeat(200_000), 1],
    'open quotes': ['a="'.repeat(70_000), 1],
    brackets: ['[] '.repeat(300_000), 1],
  }),
)('detection survives %s', async (_name, [text, lines]) => {
  const { counters } = await query('SELECT count(*) FROM log', { input: fileWith(text), maxSkipped: '100%' });
  expect(counters.input_lines).toBe(lines);
});
