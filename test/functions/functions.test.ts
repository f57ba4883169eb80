import { hash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { query, RunError, UsageError, writeResult } from '../../dist/index.js';
import { folder, logOf, sample, select, textOf, valuesOf } from './helpers.ts';

test('md5 is right at every length around its blocks, whatever the texts beside it', async () => {
  const texts = Array.from({ length: 600 }, (_text, n) =>
    n % 41 ? `${n}é`.repeat(300).slice(0, (n * 37) % 300) : null,
  );
  expect(await valuesOf('md5(s)', texts)).toEqual(texts.map((text) => (text === null ? null : hash('md5', text))));
});

test('fingerprint tells apart texts that differ in two digits, wherever those stand', async () => {
  const places = [0, 7, 11, 15, 19, 23, 27, 31, 35, 43, 47];
  const pairs = places.flatMap((one, at) => places.slice(at + 1).map((other) => [one, other]));
  const texts = pairs.flatMap(([one, other]) =>
    Array.from({ length: 100 }, (_text, n) =>
      Array(48)
        .fill('x')
        .with(one, n % 10)
        .with(other, Math.floor(n / 10))
        .join(''),
    ),
  );
  expect(new Set(await valuesOf('fingerprint(s)', texts)).size).toBe(texts.length);
});

describe('web functions', () => {
  test('url_param reads a query as a browser does', async () => {
    const urls = await sample(
      textOf(['?', '?q=', '&q=', '&', '=', 'q', '%71', '+', '%2', '%20', '中', '#', 'x'.repeat(40)], 8),
      2000,
    );
    const expected = urls.map((url) => new URL(`https://example.com/${url}`).searchParams.get('q'));
    expect(await valuesOf("url_param(s, 'q')", urls)).toEqual(expected);
  });

  test.each([
    [
      "url_param(s, 'q')",
      { '/?q=a+b%26c&q=2': 'a b&c', '/?aq=1': null, '/?q': '', '/q=1': null, '/#?q=1': null, '/?q=%e4%b8%ad#x': '中' },
    ],
    [
      'url_decode(s)',
      { 'a+b%20c': 'a+b c', '100%': '100%', '%zz中%E4%B8%AD': '%zz中中', '%ff': '\ufffd', '%2541': '%41' },
    ],
    [
      'url_host(s)',
      {
        'https://u:p@Example.COM:8/a@b': 'example.com',
        '//example.com?x': 'example.com',
        'http://[2001:db8::1]:80': '2001:db8::1',
        '/a//b': null,
        'android-app://com.example#a/b': 'com.example',
        'http://É.example\\@x': 'é.example',
        '1x://example.com': null,
        'http://:80/': null,
      },
    ],
    [
      "in_cidr(s, '192.0.2.77/25')",
      { '192.0.2.0': true, '192.0.2.127': true, '192.0.2.128': false, '::ffff:192.0.2.1': true, '::192.0.2.1': false },
    ],
    [
      "in_cidr(s, '0.0.0.0/0')",
      {
        '255.255.255.255': true,
        '192.0.2': null,
        '192.0.2.256': null,
        '192.0.02.1': null,
        '192.0.2.1.': null,
        '192..2.1': null,
        '.192.0.2': null,
        '192.0.2.': null,
        '192.0.2.0001': null,
        'example.com': null,
      },
    ],
    [
      "in_cidr(s, '2001:db8::/32')",
      {
        '2001:DB8:ffff::1%eth0': true,
        '2001:db9::': false,
        '192.0.2.1': false,
        '2001:db8::1::2': null,
        '2001:db8:1': null,
        '2001:db8:::1': null,
      },
    ],
    ['is_mobile(s)', { 13000000001: true, 1300000000: false, 23000000001: false }],
    ["strftime(try_strptime(s, '%Y-%m-%d'), '%j')", { '2024-02-29': '060', '2023-02-29': null, '2024-01-01x': null }],
  ])('%s', async (expression, cases) => {
    expect(await valuesOf(expression, Object.keys(cases))).toEqual(Object.values(cases));
  });

  function accessLog(requests) {
    const input = join(folder, 'access.log');
    const line = ({ url = '/', agent = '-' }) =>
      `192.0.2.1 - - [05/Mar/2024:10:00:00 +0000] "GET ${url} HTTP/1.1" 200 1 "-" "${agent}"\n`;
    writeFileSync(input, requests.map(line).join(''));
    return input;
  }

  test('a URL gives a route and a page id', async () => {
    const cases = {
      '/item/123/4.html?topicId=007&a=1': ['/item/:id/:id.html', '007'],
      '/u/123e4567-e89b-12d3-a456-426614174000/v2?a=1&topicId=9': ['/u/:id/v2', '9'],
      '/c/0123456789abcdef/1.2.3?subtopicId=5': ['/c/:id/1.2.3', null],
      'http://163.example/9/topicId=4': ['http://163.example/:id/topicId=4', null],
      '/?topicId=': ['/', null],
    };
    const input = accessLog(Object.keys(cases).map((url) => ({ url })));
    expect(await select(['route', 'page_id'], input, { format: 'access' })).toEqual(Object.values(cases));
  });

  test('an agent gives a browser, a system, a device and whether it is a bot', async () => {
    const cases = {
      'Mozilla/5.0 (Windows NT 10.0; Win64; x64; rv:120.0) Gecko/20100101 Firefox/120.0': [
        'Firefox',
        'Windows',
        'desktop',
        false,
      ],
      'Mozilla/5.0 (iPhone; CPU iPhone OS 17_0 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Mobile/15E148 MicroMessenger/8.0.40':
        ['WeChat', 'iOS', 'mobile', false],
      'Mozilla/5.0 (compatible; Googlebot/2.1; +http://example.com/bot.html)': ['Googlebot', null, 'bot', true],
      'Mozilla/5.0 (compatible; ExampleBot/1.0; +http://example.com/)': ['ExampleBot', null, null, true],
      'python-requests/2.31.0 CPython/3.12 Other/1': ['python-requests', null, null, true],
      'curl/8.5.0': ['curl', null, null, true],
      '-': [null, null, null, false],
    };
    const input = accessLog(Object.keys(cases).map((agent) => ({ agent })));
    expect(await select(['browser', 'os', 'device', 'bot'], input, { format: 'access' })).toEqual(Object.values(cases));
  });
});

describe('bad arguments', () => {
  test.each([
    ["regexp_matches(s, '(')", /missing closing/],
    ["regexp_full_match(s, 'a)(b')", /Bad regular expression/],
    ["regexp_matches(s, '(?=a)')", /linear time/],
    ["regexp_matches(s, '.{999}.{999}.{999}.{999}.{999}.{999}')", /too large/],
    ["regexp_matches(s, 'a', 'g')", /not an option/],
    ["regexp_extract(s, 'a', 10)", /0 to 9/],
    ["regexp_replace(s, '(a)', '\\2')", /\\0 to \\1/],
    ["date_trunc('fortnight', now())", /week, month/],
    ['date_part(s, now())', /constant/],
    ["strftime(now(), '%Q')", /%Q/],
    ["strptime(s, '%Q')", /%Q/],
    ["time_bucket(INTERVAL '0 seconds', now())", /above zero/],
    ["in_cidr(s, '192.0.2.0/33')", /CIDR/],
  ])('%s is a wrong call, even where no row reaches it', async (expression, message) => {
    const result = valuesOf(expression, [null]);
    await expect(result).rejects.toThrow(UsageError);
    await expect(result).rejects.toThrow(message);
  });

  test.each([
    ['repeat(s, 1000000000)', /over 16 MiB/],
    ["replace(repeat(s, 10000), s, repeat('x', 10000))", /over 16 MiB/],
    ["lpad(s, 1000000000, 'x')", /over 16 MiB/],
    ["regexp_matches('a', s)", /Bad regular expression/],
    ["strptime(s, '%Y')", /try_strptime/],
    ['round(9223372036854775807, -length(s))', /64 bits/],
  ])('%s fails the run', async (expression, message) => {
    const result = valuesOf(expression, ['(']);
    await expect(result).rejects.toThrow(RunError);
    await expect(result).rejects.toThrow(message);
  });

  test('addresses are read with octets of every length', async () => {
    const octets = [0, 10, 255];
    const texts = octets.flatMap((a) =>
      octets.flatMap((b) => octets.flatMap((c) => octets.map((d) => `${a}.${b}.${c}.${d}`))),
    );
    const found = await select(
      texts.map((text) => `in_cidr(s, '${text}')`),
      logOf(texts.map((s) => ({ s }))),
    );
    expect(found).toEqual(texts.map((one) => texts.map((other) => one === other)));
  });

  test('whole numbers read from text stay exact', async () => {
    expect(await valuesOf('sum(abs(s))', ['-9007199254740991', '2'])).toEqual([9007199254740993n]);
  });

  test.each(['Mars/Olympus', 'CST', '+25'])('%s is no time zone', async (tz) => {
    await expect(valuesOf('s', ['a'], { tz })).rejects.toThrow(/Unknown time zone/);
  });

  test.each(['+8', '+0800', '+08:00', 'asia/shanghai'])('%s is a time zone', async (tz) => {
    expect(await valuesOf("strftime(CAST(s AS TIMESTAMPTZ), '%H %z')", ['2024-03-05T00:00:00Z'], { tz })).toEqual([
      '08 +08',
    ]);
  });
});

describe('no pattern hangs on an unlucky line', () => {
  const lines = [`${'a'.repeat(60)}!`, `${'a'.repeat(4000)}!`, `${'a'.repeat(200_000)}!`];

  test.each(['^(a+)+$', '(?i)^(A|a)*$', '^(a{1,20}){1,20}$', '.*.*.*.*[bc]', '(a*)[bc]'])('%s', async (pattern) => {
    expect(await valuesOf(`regexp_extract(s, '${pattern}', 1)`, lines)).toEqual(['', '', '']);
  });

  test('LIKE', async () => {
    expect(await valuesOf("s LIKE repeat('%' || left(s, 1), 30) || '%b'", lines)).toEqual([false, false, false]);
  });

  test('--regex finds its groups in short, long and wide lines alike', async () => {
    const input = join(folder, 'plain.log');
    const notes = ['short', 'long'.repeat(2000), '中 😀'];
    writeFileSync(input, notes.map((note, index) => `<${note}> ${index ? `n=${index} ` : ''}end\n`).join(''));
    const { rows } = await query('SELECT note, n, last FROM log', {
      input,
      regex: '<(?<note>.*)> (?:n=(?P<n>\\d+) )?(?<last>\\w+)$',
    });
    expect(rows.map((row) => Object.values(row))).toEqual([
      [notes[0], null, 'end'],
      [notes[1], '1', 'end'],
      [notes[2], '2', 'end'],
    ]);
  });
});

test.each([
  ['trim(s)', ' ol\xe1', '', 'ol\xe1'],
  ['trim(s)', '\xe3o\xc2\xa0', '', '\xe3o'],
  ['trim(s, p)', '\xe9a\xe9', '\xe9\xa1\xb5\xe9', 'a'],
  ["concat_ws('-', s, p)", '\xa35', '\xa36', '\xa35-\xa36'],
  ['starts_with(s, p)', '5\xb0', '5', 'true'],
  ['ends_with(s, p)', '5\xb0', '\xb0', 'true'],
  ["regexp_replace(s, 'x', p)", 'x5', '\xa3', '\xa35'],
])('%s minds bytes that are not UTF-8, in %j', async (expression, s, p, expected) => {
  const [input, output] = [join(folder, 'bytes.log'), join(folder, 'bytes.tsv')];
  writeFileSync(input, Buffer.from(`${s}|${p}\n`, 'latin1'));
  const cells = "SELECT split_part(line, '|', 1) AS s, split_part(line, '|', 2) AS p FROM log";
  await writeResult(`SELECT ${expression} FROM (${cells})`, { input, format: 'lines', output });
  expect(readFileSync(output, 'latin1')).toBe(`${expected}\n`);
});
