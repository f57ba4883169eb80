import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { query } from '../../dist/index.js';
import { fileWith, logfold, scratch } from '../support/helpers.ts';

const SQL = 'SELECT count(*), sum(n), count(city) FROM log';
const text = (lines) => `${lines.join('\n')}\n`;
const rows = (count, write) => Array.from({ length: count }, (_row, index) => write(index + 1));
const usual = (count) => rows(count, (id) => `r${id},Oslo,2`);
const HEADER = 'id,city,n';
const MANY = 6000;

/** Names as `split` gives them. */
function parts(lines, size, nameOf = (index) => `xa${String.fromCharCode(97 + index)}`) {
  const count = Math.ceil(lines.length / size);
  return Object.fromEntries(
    rows(count, (part) => [nameOf(part - 1), text(lines.slice((part - 1) * size, part * size))]),
  );
}

async function answer(sql, input, options = {}) {
  const { rows, notices, counters } = await query(sql, { input, ...options });
  return { values: Object.values(rows[0]), notices: notices.join('\n'), counters };
}

/** The same lines in one piece, in splits, packed, piped and cut into files. */
async function expectEverywhere(lines, values, notice) {
  const content = text(lines);
  const size = Math.ceil(lines.length / 3);
  for (const [input, options] of [
    [fileWith(content, 'a.csv')],
    [fileWith(content.replaceAll('\n', '\r\n'), 'a.csv'), { splitBytes: 1001, chunkBytes: 300, threads: 1 }],
    [fileWith(gzipSync(content), 'a.csv.gz')],
    [scratch(parts(lines, size))],
  ]) {
    expect(await answer(SQL, input, options)).toMatchObject({ values, notices: expect.stringMatching(notice) });
  }
  expect(logfold(['sql', SQL], { input: content })).toMatchObject({
    stdout: `${values.join('\t')}\n`,
    stderr: expect.stringMatching(notice),
  });
}

describe.each([
  ['commas', ',', 2],
  ['commas, past the sample', ',', MANY],
  ['tabs, past the sample', '\t', MANY],
])('between %s', (_name, separator, count) => {
  const table = (...lines) => [HEADER, ...usual(count), ...lines].map((line) => line.replaceAll(',', separator));

  test('a line of one cell is skipped', () =>
    expectEverywhere(table('connection lost', 'r0,Bern,1'), [count + 1, 2 * count + 1, count + 1], /skipped 1 of/));

  test.each([
    ['in another order', 'n,id,city', '3,r0,Lima', count],
    ['quoted, between semicolons', '"city";"n";"id"', 'Lima;3;r0', count],
    ['with a new name first', 'shop,id,n,city', 'Kiosk,r0,3,Lima', count],
    ['with a name less', 'n,id', '3,r0', 0],
  ])('a later header %s is followed', (_how, header, row, cities) =>
    expectEverywhere(
      table(header, ...rows(count, () => row), HEADER, 'r0,Bern,1'),
      [2 * count + 1, 5 * count + 1, count + cities + 1],
      /^$/,
    ),
  );

  test('a last row of totals is a header line', () =>
    expectEverywhere(
      table(`Grand Total:,,${2 * count}`, '', ',,'),
      [count, 2 * count, count],
      /'Grand Total'.*header/,
    ));

  test('one that does not add up is a record', () =>
    expectEverywhere(table('total,,1'), [count + 1, 2 * count + 1, count], /'total'.*as a record/));

  test('one that is not last is a record', () =>
    expectEverywhere(table(`Total,,${2 * count}`, '', 'r0,Bern,0'), [count + 2, 4 * count, count + 1], /^$/));
});

test.each([
  ['a,0.33\nb,0.33\nc,0.33\nSum,1.00', 3],
  ['a,33\nb,33\nc,33\n合计：,100', 3],
  ['a,"$1,200.50"\nb,(200.25)\nc,n/a\n"TOTAL","$1,000.25"', 3],
  ['a,"1.200,5"\nb,"0,25"\nSumme,"1.200,75"', 2],
  ['a,10\nb,20\nTotal,31', 3],
  ['a,1.5\nb,2.5\nTotal,40', 3],
  ['a,1\nb,2\nTotal,', 3],
  ['a,1\nb,2\nTotal Recall,3', 3],
])('the records among %j', async (lines, count) => {
  const { values, counters } = await answer('SELECT count(*) FROM log', fileWith(`name,n\n${lines}`, 'a.csv'));
  expect(values).toEqual([count]);
  expect(counters.input_lines).toBe(lines.split('\n').length + 1);
});

test('each file has its own separator, and its own totals', async () => {
  const input = scratch({
    'a.tsv': text([HEADER, ...usual(9), 'Total,,18']).replaceAll(',', '\t'),
    'b.csv': 'n;id;city\n3;r1;Lima\n',
    'c.csv': '4|r2|Bern\n',
    'd.csv': 'id,city,n\nr1,Rome,5\nTotal,,5\n',
  });
  expect((await answer(SQL, input)).values).toEqual([12, 30, 12]);
});

describe('parts with no header', () => {
  const people = ['name,city', ...'ann,oslo bob,Lima Eve,bern jo,rome li,Kyiv al,nice'.split(' ')];

  test.each([1, 2, 3])('of %i lines of words lose no row', async (size) => {
    const { values } = await answer('SELECT count(*), count(city), min(name) FROM log', scratch(parts(people, size)));
    expect(values).toEqual([6, 6, 'Eve']);
  });

  test('may be many, and be no more than a stray line or the totals', async () => {
    const lines = [HEADER, ...usual(120), 'connection lost', 'Total,,240'];
    const input = scratch(parts(lines, 1, (index) => `a.csv.${String(index).padStart(3, '0')}`));
    expect((await answer(SQL, input)).values).toEqual([120, 240, 120]);
  });

  test('need no name of a part', async () => {
    const input = scratch({ 'a.csv': 'name,city\nAnn,Oslo\nBob,Lima\n', 'b.csv': 'Eve,Bern\nJo,Rome\n' });
    expect((await answer('SELECT count(city) FROM log', input)).values).toEqual([4]);
  });

  test('are not tables with a header of their own', async () => {
    const input = scratch({ 'a.csv': 'name,city\nann,oslo\n', 'b.csv': 'fruit,price\nfig,3\n' });
    expect((await answer('SELECT count(*), count(city), sum(price) FROM log', input)).values).toEqual([2, 1, 3]);
  });

  test('of a W3C log keep its fields', async () => {
    const lines = ['#Fields: date time sc-status', ...rows(5, () => '2024-03-05 10:00:00 200')];
    expect((await answer('SELECT sum(status) FROM log', scratch(parts(lines, 2)))).values).toEqual([1000]);
  });
});

test.each([
  [',-,$', 2],
  [',[pcs],ms', 2],
  [',,n/a', 3],
  ['c,1,s', 3],
])('a row of units under the header is no record: %s', async (row, count) => {
  const input = fileWith(text(['name,n,cost', row, 'a,1,2.5', 'b,2,3']), 'a.csv');
  expect((await answer('SELECT count(*) FROM log', input)).values).toEqual([count]);
});
