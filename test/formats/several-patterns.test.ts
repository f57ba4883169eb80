// Several patterns for one log, given one by one or in a server's configuration.

import { join } from 'node:path';
import { expect, test } from 'vitest';
import { query } from '../../dist/index.js';
import { fileWith, logfold, scratch } from '../support/helpers.ts';
import { expectRecord, LINE, VISIT, valuesOf } from './helpers.ts';

const { raw } = String;
const COMMON = '$remote_addr - $remote_user [$time_local] "$request" $status $body_bytes_sent';

test('each line is read by the strictest pattern that it fits, in whatever order they are given', async () => {
  const patterns = [COMMON, `${COMMON} $host`, `${COMMON} $request_time`, '$status|$remote_addr|$uri'];
  const lines = [LINE, `${LINE} example.com`, `${LINE} 0.250`, '404|192.0.2.2|/b', 'no request'];
  const input = fileWith(`${lines.join('\n')}\n`.repeat(500));
  for (const options of [{ pattern: patterns }, { pattern: patterns.toReversed(), chunkBytes: 16 }]) {
    const sql = 'SELECT path, ip, vhost, duration, count(*) FROM log GROUP BY ALL ORDER BY 1, 3, 4';
    const { rows, counters } = await query(sql, { input, ...options });
    expect(rows.map(Object.values)).toEqual([
      ['/a', '192.0.2.1', 'example.com', null, 500],
      ['/a', '192.0.2.1', null, 0.25, 500],
      ['/a', '192.0.2.1', null, null, 500],
      ['/b', '192.0.2.2', null, null, 500],
    ]);
    expect(counters.skipped_lines).toBe(500);
  }
});

test('a line that fits none is refused for the pattern that it followed furthest', () => {
  const input = fileWith(`${LINE}\n${LINE.replace('200', 'ok')}\n`);
  const { stdout, stderr } = logfold(['count', '--pattern', '$status|$uri', '--pattern', COMMON, input]);
  expect([stdout, stderr]).toEqual(['1\n', expect.stringContaining('line 2: expected digits')]);
});

const NGINX = raw`# log_format old '$status';
http {
  map $uri $kind { ~^/a#b "it's"; }
  log_format timed '$remote_addr#$request_uri;'  # it's "timed"
                   "\t\"$status\" ${'$'}{request_time}s";
  log_format bare $status|$remote_addr|$uri;
  log_format keyed escape=json '{"uri":"$request_uri","status":$status,"agent":"$http_user_agent","user":"$remote_user"}';
  include conf.d/*.conf;
  include /no/such/folder/*;
}`;

test.each([
  ['192.0.2.1#/a;\t"200" 0.250s', { ip: '192.0.2.1', path: '/a', duration: 0.25 }],
  ['200|192.0.2.1|/a', { ip: '192.0.2.1', path: '/a' }],
  [raw`{"uri":"/a","status":200,"agent":"a \"b\"\u001B","user":""}`, { agent: 'a "b"\x1b', user: null }],
  [raw`included 200 C:\\a`, { url: raw`C:\\a` }],
  [`${LINE} "-" "curl"`, { ...VISIT, agent: 'curl' }],
])("nginx's configuration reads %s", (line, expected) => {
  const site = 'log_format site escape=none "included $status $request_uri"; include conf.d/a.conf;';
  const folder = scratch({ 'nginx.conf': NGINX, 'conf.d/a.conf': site });
  return expectRecord(fileWith(line), expected, { patternFile: join(folder, 'nginx.conf') });
});

const APACHE = raw`# LogFormat "%s" old \
LogFormat "%s %U" commented
LogFormat "%v:%p %h %l %u %t \"%r\" %>s %O \"%{Referer}i\" \
\"%{User-Agent}i\"" vhost_combined
  logformat "%h %l %u %t \"%r\" %>s %O" common
LogFormat "%{Referer}i -> %U" referer
LogFormat "%{User-agent}i" agent
LogFormat "%{%d.%m}t" unreadable
IncludeOptional sites
`;

test("Apache's configuration reads each of its formats, but for those that would take any line", async () => {
  const site = raw`<VirtualHost *:80>
  CustomLog "|/usr/bin/rotatelogs a.log 86400" '%a\t%>s\t%D' env=timed
</VirtualHost>`;
  const folder = scratch({ 'apache2.conf': APACHE, 'sites/shop/a.conf': site });
  const lines = [LINE, `example.com:80 ${LINE} "-" "curl"`, '192.0.2.2\t404\t250000', '200 /a'];
  const options = { patternFile: join(folder, 'apache2.conf') };
  expect(await valuesOf('SELECT ip, vhost, duration FROM log', fileWith(lines.join('\n')), options)).toEqual([
    ['192.0.2.1', null, null],
    ['192.0.2.1', 'example.com', null],
    ['192.0.2.2', null, 0.25],
  ]);
});

test.each([
  ['server { access_log a.log main; }', /uses the log format 'main', which it does not define/],
  [LINE, /has no log_format, LogFormat or CustomLog/],
  ['LogFormat "%{%d.%m}t" mine', /cannot read the time/],
  [undefined, /does not exist/],
])('--pattern-file refuses %s', (content, message) => {
  const path = join(scratch(content ? { 'a.conf': content } : {}), 'a.conf');
  const { status, stderr } = logfold(['count', '--pattern-file', path, fileWith(LINE)]);
  expect([status, stderr]).toEqual([2, expect.stringMatching(message)]);
});
