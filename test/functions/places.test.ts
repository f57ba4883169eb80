import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { query } from '../../dist/index.js';
import { xdb } from './xdb.ts';

const folder = mkdtempSync(join(tmpdir(), 'logfold-places-'));
afterAll(() => rmSync(folder, { recursive: true }));

function file(name, content) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

/** Each address's country code, country, province and city, joined by bars. */
async function placesOf(addresses, options) {
  const input = file(
    'access.log',
    addresses.map((ip) => `${ip} - - [05/Mar/2024:10:00:00 +0000] "GET / HTTP/1.1" 200 1\n`).join(''),
  );
  const { rows } = await query('SELECT country_code, country, province, city FROM log', {
    input,
    format: 'access',
    ...options,
  });
  return rows.map((row) =>
    Object.values(row)
      .map((value) => value ?? '-')
      .join('|'),
  );
}

const NOWHERE = '-|-|-|-';

describe('the built-in database', () => {
  // Documentation addresses have no place, so these are the public DNS servers of provincial carriers.
  const [guangdong, beijing, mongolia] = ['202.96.128.86', '202.106.0.20', '202.99.224.68'];

  test('places IPv4, mapped IPv4 and IPv6, with cities in China only', async () => {
    expect(await placesOf([guangdong, `::ffff:${guangdong}`, '240e:1f:1::1', '8.8.8.8'])).toEqual([
      expect.stringMatching(/^CN\|China\|Guangdong\|\w+$/),
      expect.stringMatching(/^CN\|China\|Guangdong\|\w+$/),
      expect.stringMatching(/^CN\|China\|\w/),
      'US|United States|California|-',
    ]);
  });

  test('places an IPv4 address and its mapped form alike', async () => {
    const addresses = await fc.sample(fc.ipV4(), { seed: 7, numRuns: 5000 });
    const places = await placesOf(addresses);
    expect(new Set(places).size).toBeGreaterThan(200);
    expect(await placesOf(addresses.map((address) => `::ffff:${address}`))).toEqual(places);
  });

  test('has Chinese names', async () => {
    const places = await placesOf([guangdong, beijing, mongolia, '8.8.8.8'], { lang: 'zh' });
    expect(places.map((place) => place.split('|').slice(1, 3).join(' '))).toEqual([
      '中国 广东省',
      '中国 北京市',
      '中国 内蒙古自治区',
      '美国 California',
    ]);
  });

  test('gives no default place', async () => {
    const reserved =
      '0.0.0.0 10.0.0.8 127.0.0.1 172.16.0.1 192.168.1.1 100.64.0.1 169.254.0.1 192.0.2.1 255.255.255.255';
    const ipv6 = ':: ::1 fe80::1 fd00::1 2001:db8::1 ffff:: 2000::1 2d00::1 2e00::1 2002:c000:201::1 2001::1';
    const malformed =
      '8.8.8 8.8.8.256 008.8.8.8 8.8.08.8 8..8.8 8.8.8. 8.8.8.1008 8.8.8.8.8 8.8.8.8.example.com example.com';
    const addresses = `${reserved} ${ipv6} ${malformed}`.split(' ');
    expect(await placesOf(addresses)).toEqual(addresses.map(() => NOWHERE));
  });

  test('is dated in the docs', () => {
    const read = (path) => readFileSync(new URL(path, import.meta.url), 'utf8');
    const date = new Date(JSON.parse(read('../../data/places.json')).date);
    expect(read('../../docs/places.md')).toContain(
      date.toLocaleDateString('en-GB', { dateStyle: 'long', timeZone: 'UTC' }),
    );
  });
});

/** A value in the MaxMind DB format, whose control byte has a type and a size. */
function encode(value) {
  const head = (type, size) => (type < 8 ? [(type << 5) | size] : [size, type - 7]);
  if (typeof value === 'string') return [...head(2, Buffer.byteLength(value)), ...Buffer.from(value)];
  if (typeof value === 'number') return [...head(6, 2), value >> 8, value & 255];
  if (Array.isArray(value)) return [...head(11, value.length), ...value.flatMap(encode)];
  return [...head(7, Object.keys(value).length), ...Object.entries(value).flat().flatMap(encode)];
}

/** `records` maps a network's prefix, in hex, to its data. */
function mmdb(version, type, records) {
  const nodes = [[]];
  const data = [];
  for (const [prefix, record] of Object.entries(records)) {
    const bits = [...prefix].flatMap((digit) => [...Number.parseInt(digit, 16).toString(2).padStart(4, '0')]);
    let node = nodes[0];
    for (const bit of bits.slice(0, -1)) {
      node[bit] ??= nodes.push([]) - 1;
      node = nodes[node[bit]];
    }
    node[bits.at(-1)] = { offset: data.length };
    data.push(...encode(record));
  }
  const pointer = (child) => (typeof child === 'object' ? nodes.length + 16 + child.offset : (child ?? nodes.length));
  const tree = nodes.flatMap(([left, right]) => [left, right].map(pointer).flatMap((at) => [0, at >> 8, at & 255]));
  const metadata = encode({
    node_count: nodes.length,
    record_size: 24,
    ip_version: version,
    database_type: type,
    binary_format_major_version: 2,
    build_epoch: 1,
  });
  return Buffer.from([
    ...tree,
    ...Buffer.alloc(16),
    ...data,
    ...Buffer.from('\xab\xcd\xefMaxMind.com', 'latin1'),
    ...metadata,
  ]);
}

describe('an .mmdb file', () => {
  const named = (en, zh) => ({ names: zh ? { en, 'zh-CN': zh } : { en } });
  const nested = mmdb(6, 'Example-City', {
    [`${'0'.repeat(24)}c00002`]: {
      country: { iso_code: 'CN', ...named('China', '中国') },
      subdivisions: [named('Ningxia Hui Region', '宁夏')],
      city: named('Yinchuan', '银川'),
    },
    '20010db8': { country: { iso_code: 'GB' }, subdivisions: [named('England'), named('Kent')] },
  });

  test('with nested records, in both languages', async () => {
    const geo = file('nested.mmdb', nested);
    const addresses = ['192.0.2.9', '::ffff:c000:209', '2001:db8::1', '8.8.8.8'];
    expect(await placesOf(addresses, { geo })).toEqual([
      'CN|China|Ningxia|Yinchuan',
      'CN|China|Ningxia|Yinchuan',
      'GB|United Kingdom|England|-',
      NOWHERE,
    ]);
    expect(await placesOf(addresses.slice(1, 3), { geo, lang: 'zh' })).toEqual([
      'CN|中国|宁夏回族自治区|银川',
      'GB|英国|England|-',
    ]);
  });

  test('with flat records for IPv4 has no place for IPv6', async () => {
    const record = { country_code: 'FR', state1: 'Brittany', city: '' };
    // The second network is the first bits of the IPv6 address.
    const geo = file('flat.db', mmdb(4, 'city ipv4', { c00002: record, '20010db8': record }));
    expect(await placesOf(['192.0.2.1', '2001:db8::1'], { geo })).toEqual(['FR|France|Brittany|-', NOWHERE]);
  });

  test.each([
    [
      'asn.mmdb',
      mmdb(4, 'Example-ASN', { c00002: { autonomous_system_number: 64496 } }),
      /"Example-ASN", which holds no places/,
    ],
    ['cut.mmdb', nested.subarray(0, 500), /not a whole \.mmdb or \.xdb/],
    ['damaged.mmdb', nested.subarray(0, -60), /damaged/],
    ['empty.mmdb', '', /not a whole/],
  ])('%s is refused', async (name, content, message) => {
    await expect(placesOf(['192.0.2.1'], { geo: file(name, content) })).rejects.toThrow(message);
  });

  test('that is missing is named', async () => {
    await expect(placesOf(['192.0.2.1'], { geo: join(folder, 'absent.mmdb') })).rejects.toThrow(
      /absent\.mmdb: no such file/,
    );
  });
});

describe('an .xdb file', () => {
  const ipv4 = xdb(2, 4, [
    ['c0000200', 'c000020f', '中国|0|广东省|深圳市|电信'],
    ['c0000210', 'c000021f', '中国|0|北京|北京市|联通'],
    ['c0000220', 'c000022f', '0|0|0|内网IP|内网IP'],
    ['c6336400', 'c633640f', '美国|0|0|0|0'],
  ]);

  test('for IPv4, in the oldest layout', async () => {
    const geo = file('ipv4.xdb', ipv4);
    const addresses = [
      '192.0.2.15',
      '192.0.2.16',
      '198.51.100.0',
      '192.0.2.32',
      '198.51.100.16',
      '203.0.113.1',
      'c000:200::',
    ];
    expect(await placesOf(addresses, { geo, lang: 'zh' })).toEqual([
      'CN|中国|广东省|深圳市',
      'CN|中国|北京市|北京市',
      'US|美国|-|-',
      NOWHERE,
      NOWHERE,
      NOWHERE,
      NOWHERE,
    ]);
    expect(await placesOf(['192.0.2.0'], { geo })).toEqual(['CN|China|Guangdong|深圳市']);
  });

  const [LEEDS, SHENZHEN] = ['GB|United Kingdom|England|Leeds', 'CN|China|Guangdong|深圳市'];

  test.each([
    [['英国|0|England|Leeds|BT'], [LEEDS]],
    [
      ['英国|欧洲|England|Leeds|EE', '中国|华南|广东省|深圳市|CN'],
      [LEEDS, SHENZHEN],
    ],
    [['Atlantis|0|North|Port|BT'], ['-|Atlantis|North|Port']],
    [
      ['英国|England|Leeds|BT', '中国|广东省|深圳市|电信'],
      [LEEDS, SHENZHEN],
    ],
    [['中国|广东省|深圳市|电信|518000'], [SHENZHEN]],
    [
      ['United Kingdom|England|Leeds|BT|GB', '中国|广东省|深圳市|电信|0'],
      [LEEDS, SHENZHEN],
    ],
    [['United Kingdom|England|Leeds|BT|GB|53.8|-1.5'], [LEEDS]],
  ])('has one layout, told from all of %j', async (regions, places) => {
    const geo = file(
      'layout.xdb',
      xdb(
        2,
        4,
        regions.map((region, at) => [`c000020${at}`, `c000020${at}`, region]),
      ),
    );
    expect(
      await placesOf(
        regions.map((_, at) => `192.0.2.${at}`),
        { geo },
      ),
    ).toEqual(places);
  });

  test('for IPv6, with country codes', async () => {
    const block = (prefix, region) => [prefix.padEnd(32, '0'), prefix.padEnd(32, 'f'), region];
    const geo = file(
      'ipv6.xdb',
      xdb(3, 6, [
        block('20010db80001', 'Australia|Queensland|Brisbane|0|AU'),
        block('20010db80002', 'Reserved|Reserved|Reserved|0|0'),
      ]),
    );
    expect(await placesOf(['2001:db8:1::5', '2001:db8:2::', '2001:db8::1', '192.0.2.1'], { geo })).toEqual([
      'AU|Australia|Queensland|Brisbane',
      NOWHERE,
      NOWHERE,
      NOWHERE,
    ]);
  });

  test('that is cut short is refused', async () => {
    await expect(placesOf(['192.0.2.1'], { geo: file('cut.xdb', ipv4.subarray(0, -5)) })).rejects.toThrow(/cut short/);
  });
});
