import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { accessLine, example, HOSTILE } from '../report/logs.ts';
import { fileWith, logfold, scratch } from '../support/helpers.ts';
import { launchChromium } from './chromium.ts';

const ACCESS = example('access.log');

let browser: Awaited<ReturnType<typeof launchChromium>>;
beforeAll(async () => {
  browser = await launchChromium();
});
afterAll(() => browser?.close());

/** Opens a report from disk. Any request, error or message of the page fails the test. */
async function openReport(args, settings = {}) {
  const file = join(scratch(), 'report.html');
  expect(logfold(['report', ...args, '-o', file]).status).toBe(0);
  const context = await browser.newContext({ viewport: { width: 1280, height: 900 }, offline: true, ...settings });
  context.setDefaultTimeout(60_000);
  const page = await context.newPage();
  const url = pathToFileURL(file).href;
  const faults = [];
  page.on(
    'request',
    (request) => request.url() === url || /^(blob|data):/.test(request.url()) || faults.push(request.url()),
  );
  page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  page.on('pageerror', (error) => faults.push(error.message));
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  await page.goto(url);
  await page.locator('#about').waitFor();
  const panel = (id) => page.locator(`[data-panel="${id}"]`);
  const press = (id, name) => panel(id).getByRole('button', { name }).click();
  return {
    page,
    faults,
    panel,
    press,
    keys: (id) => panel(id).locator('td:first-child').allTextContents(),
    async csv(id) {
      const [download] = await Promise.all([page.waitForEvent('download'), press(id, 'CSV')]);
      return readFileSync(await download.path(), 'utf8');
    },
    /** The tooltip at a share of a chart's width and height. */
    async tip(id, across, down) {
      const chart = panel(id).locator('.chart');
      await expect.poll(async () => (await chart.locator('canvas').first().boundingBox()).width).toBeGreaterThan(100);
      const { width, height } = await chart.boundingBox();
      await chart.hover({ position: { x: width * across, y: height * down } });
      return panel(id).locator('.tip').textContent();
    },
  };
}

const sql = (text, ...args) => logfold(['sql', text, ...args]).stdout;

test("the figures are the command's, and each panel's SQL gives its CSV", async () => {
  const { page, panel, press, keys, csv } = await openReport([ACCESS]);
  const figure = async (name) => `${await page.locator(`[data-figure="${name}"]`).getAttribute('title')}\n`;
  expect(await figure('requests')).toBe(logfold(['count', ACCESS]).stdout);
  expect(await figure('bytes')).toBe(sql('SELECT sum(bytes) FROM log', ACCESS));
  const visitors = 'SELECT count(*) FROM (SELECT DISTINCT ip, time::DATE, agent FROM log WHERE status // 100 <> 4)';
  expect(await figure('visitors')).toBe(sql(visitors, ACCESS));
  const [paths, counts] = [
    await keys('pages'),
    await panel('pages')
      .locator('td:nth-child(2)')
      .evaluateAll((cells) => cells.map(({ title }) => title)),
  ];
  expect(paths.map((path, row) => `${path}\t${counts[row]}\n`).join('')).toBe(
    logfold(['top', 'path', '-w', 'page_view', ACCESS]).stdout,
  );
  for (const id of ['totals', 'week', 'routes', 'bots']) {
    await press(id, 'SQL');
    expect(await csv(id)).toBe(sql(await panel(id).locator('pre').innerText(), ACCESS, '--to', 'csv'));
  }
  expect(await panel('visitors').innerText()).toContain('A visitor is one address');
  expect(await page.locator('#about').innerText()).toMatch(/290 records, 0 skipped[\s\S]*UTC/);
});

test.each(['access.log', 'traffic.dat', 'router.log', 'shop.txt', 'app.jsonl'])(
  '%s draws every chart, and fits a phone',
  async (name) => {
    const { page } = await openReport([example(name)], { viewport: { width: 360, height: 740 } });
    const blankCharts = (charts) =>
      charts.filter((chart) => {
        const canvas = chart.querySelector('canvas');
        return (
          !canvas ||
          canvas.width < 200 ||
          !canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean)
        );
      }).length;
    expect(await page.locator('.chart').count()).toBeGreaterThan(1);
    await expect.poll(() => page.locator('.chart').evaluateAll(blankCharts)).toBe(0);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(360);
  },
);

test('an empty log gives a page', async () => {
  const { page } = await openReport([fileWith('')]);
  expect(await page.locator('[data-figure="requests"]').innerText()).toBe('0');
});

test('tables sort, search and say that they are cut, by keyboard alone', async () => {
  const lines = Array.from({ length: 150 }, (_, index) => accessLine({ path: `/p${index}` }).repeat(index + 1));
  const { page, panel, keys } = await openReport([fileWith(lines.join(''))]);
  expect((await keys('pages'))[0]).toBe('/p149');
  expect(await panel('pages').innerText()).toContain('Cut to the top 100');
  await panel('pages').getByRole('button', { name: 'CSV' }).focus();
  for (const key of ['Tab', 'Enter']) await page.keyboard.press(key);
  expect((await keys('pages')).slice(0, 2)).toEqual(['/p50', '/p51']);
  for (const key of ['Tab', 'Tab', 'Tab']) await page.keyboard.press(key);
  await page.keyboard.type('P1');
  for (const key of ['Tab', 'Enter']) await page.keyboard.press(key);
  expect(await keys('pages')).toEqual(Array.from({ length: 50 }, (_, index) => `/p${100 + index}`));
});

test('charts have tooltips, and zoom together by button and by dragging', async () => {
  const lines = Array.from({ length: 2880 }, (_, minute) => accessLine({ time: Date.UTC(2026, 2, 9, 0, minute) }));
  const { page, panel, tip } = await openReport([fileWith(lines.join(''))]);
  expect(await tip('requests', 0.5, 0.5)).toMatch(/^2026-03-\d\d \d\d:\d\dRequests15$/);
  expect(await tip('week', 0.52, 0.07)).toMatch(/^Mon \d\d:00Requests60$/);
  const scale = (id) => panel(id).locator('header .muted').innerText();
  await page.getByRole('button', { name: 'Zoom in' }).press('Enter');
  expect([await scale('requests'), await scale('bytes')]).toEqual(['per 5 min', 'per 15 min']);
  const chart = panel('requests').locator('.chart');
  await chart.dragTo(chart, { sourcePosition: { x: 500, y: 80 }, targetPosition: { x: 560, y: 80 } });
  expect([await scale('requests'), await scale('bytes')]).toEqual(['per 5 min', 'per 5 min']);
  expect(await page.locator('output').innerText()).toMatch(/^2026-03-09 2[01]:\d\d to 2026-03-09 2[12]:\d\d$/);
  await page.getByRole('button', { name: 'Show all' }).click();
  expect(await scale('requests')).toBe('per 15 min');
});

test('the map names a country in Chinese, the data has its credit, and the theme switches', async () => {
  const { page, tip } = await openReport([example('shop.txt'), '--lang', 'zh'], { colorScheme: 'dark' });
  expect(await tip('countries', 0.755, 0.33)).toMatch(/^中国浏览量\d+$/);
  expect(await page.getByRole('link', { name: 'IP Geolocation by DB-IP' }).getAttribute('href')).toBe(
    'https://db-ip.com',
  );
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  expect(await background()).toBe('rgb(14, 17, 24)');
  await page.getByRole('button', { name: '深色主题' }).click();
  expect(await background()).toBe('rgb(244, 245, 248)');
});

test('markup in a log shows as text, and the policy would stop it anyway', async () => {
  const lines = HOSTILE.flatMap((text) => [
    accessLine({ path: text, referer: text }),
    accessLine({ path: text, agent: text, status: 404 }),
  ]);
  const { page, faults, keys, csv } = await openReport([
    fileWith(lines.join(''), '<img src=x>.log'),
    '-w',
    "path <> '<b>'",
  ]);
  for (const id of ['pages', 'missing', 'referrers']) expect((await keys(id)).sort()).toEqual(HOSTILE.toSorted());
  expect(await csv('pages')).toContain("\n'=HYPERLINK");
  expect(await page.locator('h1').innerText()).toContain('<img src=x>.log');
  expect(await page.locator('body :is(img, svg, b, script:not(#overview))').count()).toBe(0);
  expect(faults).toEqual([]);

  await page.evaluate(() =>
    document.body.append(Object.assign(document.createElement('script'), { text: 'window.hacked = 1' })),
  );
  await expect.poll(() => faults).toEqual([expect.stringContaining('Content Security Policy')]);
  faults.length = 0;
  expect(await page.evaluate(() => window.hacked)).toBeUndefined();
});

test("markup in a log's column names shows as text", async () => {
  const { page } = await openReport([
    fileWith(JSON.stringify(Object.fromEntries(HOSTILE.map((text) => [text, text])))),
  ]);
  expect(await page.locator('h3').allTextContents()).toEqual(expect.arrayContaining(HOSTILE));
  expect(await page.locator('body :is(img, svg, script:not(#overview))').count()).toBe(0);
});
