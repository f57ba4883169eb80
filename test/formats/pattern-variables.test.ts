// The variables of --pattern, nginx's lists of times, and layouts with fields of their own before the referer.

import { expect, test } from 'vitest';
import { fileWith } from '../support/helpers.ts';
import { expectRecord, LINE, TEN, valuesOf } from './helpers.ts';

const PAGE = { vhost: 'example.com', url: '/a?b=1', path: '/a', query: 'b=1' };
const BARE = { vhost: 'example.com', url: '/a', path: '/a', query: null };

test.each([
  [
    '%{user}s %{id}r "%r" %s',
    'ann 7 "GET /a HTTP/1.1" 200',
    { session_user: 'ann', attribute_id: '7', status: 200, url: '/a' },
  ],
  ['%{c}a %a', '198.51.100.7 192.0.2.1', { ip: '192.0.2.1', realip_remote_addr: '198.51.100.7' }],
  ['%{peer}a %s', '192.0.2.1:4000 200', { ip: '192.0.2.1' }],
  ['%h %a %s %>s', 'pc.example.com 192.0.2.1 302 200', { ip: '192.0.2.1', status: 200, original_status: '302' }],
  [
    '%{remote}p %p %{tid}P %{A}^ti',
    '4000 80 9 z',
    { remote_port: '4000', server_port: '80', thread_id: '9', trailer_a: 'z' },
  ],
  [
    '%{status}n %{host}c %s %{ns}T',
    'ok x 200 500000000',
    { status: 200, vhost: null, note_status: 'ok', duration: 0.5 },
  ],
  [
    "%{begin:yyyy-MM-dd'T'HH:mm:ss.SSSZ}t %{fracsec}T",
    '2024-03-05T11:00:00.000+0100 0.5',
    { time: TEN, duration: 0.5 },
  ],
  ['%v%U%q %s', 'example.com/a?b=1 200', PAGE],
  ['%v%U%q %s', 'example.com/a 200', BARE],
  ['%V:%p%U%q', 'example.com:443/a?b=1', { ...PAGE, server_port: '443' }],
  ['$scheme://$host$uri$is_args$args', 'https://example.com/a?b=1', PAGE],
  ['$host$uri$is_args$args $status', 'example.com/a 200', BARE],
  ['$host$uri$is_args$args $status', 'example.com/a- 200', BARE],
  ['$http_host$request_uri', 'example.com/a?b=1', PAGE],
  [
    '$request_method$request_uri $status$body_bytes_sent',
    'GET/a 20015',
    { method: 'GET', url: '/a', status: 200, bytes: 15 },
  ],
])('--pattern %s reads %s', (pattern, line, expected) => expectRecord(fileWith(line), expected, { pattern }));

const TIMES = ['0.500', '2.000, 1.000 : 0.250', '-', '-, 0.250', '- : -', '1.000'];
test.each([
  ['upstream_response_time', (time) => `200 ${time} x`, { pattern: '$status $upstream_response_time $a' }],
  ['upstream_connect_time', (time) => JSON.stringify({ status: 200, upstream_connect_time: time }), {}],
  ['upstream_header_time', (time) => `status=200 upstream_header_time="${time}"`, {}],
])('a list in %s is its sum wherever its value counts', async (name, lineOf, options) => {
  const input = fileWith(TIMES.map(lineOf).join('\n'));
  const ask = (sql) => valuesOf(sql.replaceAll('T0', name), input, options);
  expect(await ask('SELECT sum(T0), max(T0)::double, median(T0)::double FROM log')).toEqual([[5, 3.25, 0.75]]);
  expect(await ask('SELECT T0 FROM log WHERE T0 > 0.3 ORDER BY T0 DESC')).toEqual([[TIMES[1]], ['1.000'], ['0.500']]);
});

test.each([
  ['0.003 "https://example.com/" "curl/8"', 'https://example.com/', 'curl/8'],
  ['"example.com" "https://example.com/" "curl"', 'https://example.com/', 'curl'],
  ['"-" "-" "Mozilla/5.0 (X11)"', null, 'Mozilla/5.0 (X11)'],
  ['"-" "-" "example.com"', null, null],
  ['"-" "http://example.com/bot" "192.0.2.7"', null, 'http://example.com/bot'],
  ['0.003 "example.com" "HIT"', null, null],
])('the referer and agent in %s', async (tail, referer, agent) => {
  const input = fileWith(`${LINE} ${tail}`);
  await expectRecord(input, { referer });
  await expectRecord(input, { agent });
});
