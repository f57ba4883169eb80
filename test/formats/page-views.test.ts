import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { query, writeReport } from '../../dist/index.js';
import { fileWith, logfold, scratch } from '../support/helpers.ts';

const BROWSER = 'Mozilla/5.0 (X11; Linux x86_64; rv:130.0) Gecko/20100101 Firefox/130.0';
const hit = (target, { method = 'GET', status = 200, agent = BROWSER, referer = '-', vhost = '' } = {}) =>
  `${vhost && `${vhost} `}192.0.2.1 - - [05/Mar/2024:10:00:00 +0000] "${method} ${target} HTTP/1.1" ${status} 5 "${referer}" "${agent}"\n`;
const json = (...records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');
const column = async (name, text) =>
  (await query(`SELECT ${name} AS value FROM log`, { input: fileWith(text) })).rows.map(({ value }) => value);

const VIEWS = [hit('/'), hit('/a', { status: 304 }), hit('/b', { agent: '-' })];
const OTHERS = [
  hit('/a.css'),
  hit('/a', { status: 301 }),
  hit('/a', { status: 101 }),
  hit('/a', { status: '-' }),
  hit('/a', { method: 'HEAD' }),
  hit('/a', { agent: 'curl/8.5.0' }),
  '192.0.2.1 - - [05/Mar/2024:10:00:00 +0000] "-" 200 0\n',
];
const LOG = [...VIEWS, ...OTHERS].join('');

test('an asset is told by the ending of its path', async () => {
  const assets = ['/a.CSS', '/a.min.js?v=1.2', '/f.woff2#x', '/a.png;jsessionid=1.n', '/s.webmanifest', '/feed.xml'];
  const pages = ['/', '/js', '/a.js/', '/a.js/b', '/a.html', '/a.php?f=a.png', '/v1.2', '/a.', '/a.é', '/a.jsp', '*'];
  const log = [...assets, ...pages].map((target) => hit(target)).join('');
  expect(await column('asset', log)).toEqual([...assets.map(() => true), ...pages.map(() => false)]);
});

test('bot, asset and page_view are never NULL', async () => {
  expect(await column('page_view', LOG)).toEqual([...VIEWS.map(() => true), ...OTHERS.map(() => false)]);
  expect([...(await column('bot', LOG)), ...(await column('asset', LOG))]).not.toContain(null);
});

describe('the jobs', () => {
  test.each(['pageviews', 'provinces', 'etl'])('%s tells what it leaves out, and its SQL gives the same', (job) => {
    const input = fileWith(LOG);
    const { stdout, stderr } = logfold([job, input]);
    expect(stderr).toMatch(/^logfold: left out 7 requests .* logfold \w+ .*\n$/);
    expect(stdout).toMatch(job === 'etl' ? /^(.*\n){3}$/ : /\b3\n$/);
    expect(logfold(['sql', logfold([job, '--show-sql']).stdout, input])).toEqual({ status: 0, stdout, stderr: '' });
  });

  test('count takes every record', () => {
    expect(logfold(['count', fileWith(LOG)])).toEqual({ status: 0, stdout: '10\n', stderr: '' });
  });

  test('what --where leaves out is not counted, over all files', () => {
    const folder = scratch({ 'a.log': LOG.repeat(2000), 'b.log.gz': gzipSync(LOG) });
    expect(logfold(['pageviews', folder, '--where', 'status > 300'])).toMatchObject({
      stdout: '2001\n',
      stderr: expect.stringContaining('left out 2001 requests'),
    });
  });

  const request = { remote_addr: '192.0.2.1', status: 200 };
  test.each([
    ['a pattern with only paths', '192.0.2.1 /a\n192.0.2.1 /a.js\n', ['--pattern', '$remote_addr $uri']],
    ['a pattern with only statuses', '192.0.2.1 200\n192.0.2.1 404\n', ['--pattern', '$remote_addr $status']],
    ['W3C with no method or status', '#Fields: c-ip cs-uri-stem\n192.0.2.1 /a\n192.0.2.1 /a.gif\n', []],
    ['JSON with no method', json({ ...request, uri: '/' }, { ...request, uri: '/a.js' }, { msg: 'up' }), []],
    [
      'JSON with keys of these names',
      json(...['/', '/a.js'].map((uri) => ({ ...request, uri, asset: 'x', page_view: 'y' }))),
      [],
    ],
  ])('%s', (_what, log, flags) => {
    const input = fileWith(log);
    const stderr = expect.stringContaining('left out 1 request that');
    expect(logfold(['pageviews', input, ...flags])).toMatchObject({ stdout: '1\n', stderr });
    expect(logfold(['summary', input, ...flags])).toMatchObject({ status: 0, stderr });
  });

  test('in any other log each record is a view', () => {
    const input = fileWith('id,url,page_view\n1,/a.js,no\n2,/b,no\n', 'a.csv');
    expect(logfold(['pageviews', input])).toEqual({ status: 0, stdout: '2\n', stderr: '' });
  });
});

test('the summary lists all paths only where there is no page view', () => {
  expect(logfold([fileWith(OTHERS.join(''))]).stdout).toMatch(/Paths[\s\S]*a\.css/);
  expect(logfold([fileWith(LOG)]).stdout).not.toMatch(/Paths|a\.css/);
});

describe('a report', () => {
  async function keysOf(id, lines) {
    const input = fileWith(lines.join(''));
    const { panels } = await writeReport({ input, output: `${input}.html` });
    const { rows, sql } = panels.find((panel) => panel.id === id);
    const keys = rows.map(([key]) => key);
    expect((await query(sql, { input })).rows.map((row) => Object.values(row)[0])).toEqual(keys);
    return keys;
  }
  const from = (referer, target = '/', vhost = '') => hit(target, { referer, vhost });

  test('lists only page views as pages', async () => {
    expect(await keysOf('pages', [LOG])).toEqual(['/', '/a', '/b']);
  });

  const styled = Array(20).fill(from('https://www.example.com/', '/a.css'));
  test.each([
    [
      'by its vhosts',
      [
        ...Array(200).fill(from('https://Example.com:8443/', '/', 'www.example.com:443')),
        from('https://example.net/', '/', 'example.net'),
      ],
    ],
    ['by its styles', [...styled, from('http://example.com/'), from('https://example.net/', '/a.css')]],
    [
      'where the vhost is no name',
      [from('https://example.com/', '/a.js', '_'), from('https://example.net/', '/', '_')],
    ],
    [
      'by its paths',
      [from('https://example.com/a', '/b'), from('https://example.com/b', '/a'), from('https://example.net/a')],
    ],
    ['beside one that embeds its images', [...styled, ...Array(50).fill(from('https://example.net/', '/a.png'))]],
  ])('knows the site %s', async (_how, lines) => {
    expect(await keysOf('sites', lines)).toEqual(['example.net']);
    expect(await keysOf('sites', lines.toReversed())).toEqual(['example.net']);
  });
});
