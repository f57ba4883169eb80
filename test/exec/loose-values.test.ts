// What a query means on values that have no declared type never depends on which of them come first.

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { inspect, query } from '../../dist/index.js';
import { Random } from '../sql/differential/random.ts';
import { fileWith, logfold, scratch } from '../support/helpers.ts';

const NUMBERS = [
  ...['-100000000000000000000', '-99999999999999999999', '-1e3', '-12.5', '-12', '-1.25', '-1.2', '-.5', '-1e-9'],
  ...['+0', '-0', '0', '0.0', '1e-400', '0.001', '.5', '0.5', '0.50', '+5', '5.', ' 7 ', '07', '7', '7.0', '70e-1'],
  ...['9', '10', '10.01', '10.1', '100', '1000', '1E3', '1e3', '1000.5', '999999999999999', '1000000000000000'],
  ...['9007199254740992', '9007199254740993', '99999999999999999999', '100000000000000000000', '1e400'],
];
const TEXTS = ['+', '--', '.', '/a', '0x1f', '1 2', '1.2.3', '192.0.2.1', '1e', '2026-03-10', 'N/A', 'NaN', 'a', 'é'];
const ORDERED = [...NUMBERS, ...TEXTS];

const FORMATS = {
  json: { line: (a, b) => JSON.stringify({ id: 'x', a, b }) },
  logfmt: { line: (a, b) => `id=x${a === undefined ? '' : ` a="${a}" b="${b}"`}` },
  csv: { options: { format: 'csv', header: true }, header: 'id,a,b', line: (a = '', b = '') => `x,"${a}","${b}"` },
  tsv: { options: { format: 'tsv', header: true }, header: 'id\ta\tb', line: (a = '', b = '') => `x\t${a}\t${b}` },
  zeek: { header: '#fields\tid\ta\tb', line: (a = '-', b = '-') => `x\t${a}\t${b}` },
  regex: { options: { regex: '^x;(?<a>.*);(?<b>.*)$' }, line: (a = '', b = '') => `x;${a};${b}` },
};

function shuffled(values, seed) {
  const random = new Random(seed);
  return values
    .map((value) => [random.below(1e9), value])
    .sort(([one], [other]) => one - other)
    .map(([, value]) => value);
}

/** A function that gives a query's rows, as arrays, on a log of pairs after some dull lines. */
function logOf(pairs, format = 'json', dull = 0) {
  const { header = [], line, options = { format } } = FORMATS[format];
  const lines = [header, Array(dull).fill(line()), pairs.map(([a, b = a]) => line(a, b))].flat();
  const input = fileWith(`${lines.join('\n')}\n`);
  return async (sql) => (await query(sql, { input, ...options })).rows.map(Object.values);
}

const single = (values) => values.map((value) => [value]);

describe.each(Object.keys(FORMATS))('in %s', (format) => {
  test.each([0, 5000])('there is one order, after %d dull lines', async (dull) => {
    const ask = logOf(single(shuffled(ORDERED, dull + format.length)), format, dull);
    const from = "FROM log WHERE a <> ''";
    expect((await ask(`SELECT a ${from} ORDER BY a`)).flat()).toEqual(ORDERED);
    expect((await ask(`SELECT a ${from} ORDER BY a DESC`)).flat()).toEqual(ORDERED.toReversed());
    expect(await ask(`SELECT a, b ${from} GROUP BY a, b`)).toEqual(ORDERED.map((value) => [value, value]));
    expect((await ask(`SELECT DISTINCT coalesce(a, 'none') ${from}`)).flat()).toEqual(ORDERED);
    expect((await ask(`SELECT a ${from} GROUP BY a ORDER BY count(*) DESC LIMIT 99`)).flat()).toEqual(ORDERED);
    expect(await ask('SELECT min(v), max(v) FROM (SELECT a AS v FROM log)')).toEqual([[ORDERED[0], 'é']]);
  });
});

test('greatest and least agree with the order on every pair', async () => {
  const places = [...ORDERED.keys()].flatMap((one) => [...ORDERED.keys()].map((other) => [one, other]));
  const ask = logOf(places.map((pair) => pair.map((at) => ORDERED[at])));
  expect(await ask('SELECT least(a, b), greatest(a, b) FROM log')).toEqual(
    places.map((pair) => [ORDERED[Math.min(...pair)], ORDERED[Math.max(...pair)]]),
  );
});

test('two columns of numbers compare as their values do', async () => {
  const exact = NUMBERS.filter((text) => text.length < 16 && !text.includes('400'));
  const pairs = exact.flatMap((one) => exact.map((other) => [one, other]));
  expect(await logOf(pairs, 'json', 5000)('SELECT a < b, a = b, a BETWEEN b AND b FROM log OFFSET 5000')).toEqual(
    pairs.map(([a, b]) => [Number(a) < Number(b), Number(a) === Number(b), Number(a) === Number(b)]),
  );
});

test('other pairs compare as long numbers, times or text', async () => {
  const ask = logOf([
    ['100000000000000000000', '100000000000000000001'],
    ['2026-03-10T10:00:00+02:00', '2026-03-10T09:00:00Z'],
    ['pear', 'apple'],
    ['-', '5'],
  ]);
  expect(await ask('SELECT a < b, a = b FROM log')).toEqual([
    [true, false],
    [true, false],
    [false, false],
    [null, false],
  ]);
  expect(await logOf([['1', '1.0']])("SELECT a IN (b, 'x'), a = '1.0', nullif(a, b) FROM log")).toEqual([
    [true, false, null],
  ]);
});

test('empty text and a dash sort as NULL', async () => {
  const ask = logOf([
    ['-', 1],
    ['x', 2],
    [null, 3],
    ['', 4],
    ['5', 5],
    ['-', 6],
  ]);
  const order = async (keys) => (await ask(`SELECT b FROM log ORDER BY ${keys}`)).join('');
  expect(await order('a, b')).toBe('521346');
  expect(await order('a DESC, b')).toBe('251346');
  expect(await order('a NULLS FIRST, b DESC')).toBe('643152');
  expect(await order('a')).toMatch(/^52/);
  expect(await order('a DESC')).toMatch(/^25/);
  expect(await order('a DESC NULLS FIRST')).toMatch(/25$/);
  expect((await ask('SELECT a FROM log ORDER BY a')).flat()).toEqual(['5', 'x', '', '-', '-', null]);
  expect((await ask('SELECT a FROM log GROUP BY a')).flat()).toEqual([null, '', '-', '5', 'x']);
  expect(await ask("SELECT min(a), min(least(a, '9')) FROM log")).toEqual([['5', '5']]);
});

test('quantiles go by value for numbers, and by bytes for text', async () => {
  const sql = 'SELECT median(a), quantile_disc(a, 0.25) FROM log GROUP BY b';
  const numbers = ['09', '100', '-', '25', '1000', ''].map((value) => [value, 'n']);
  const words = ['b', 'c', '-', 'a'].map((value) => [value, 'w']);
  expect(await logOf([...words, ...numbers])(sql)).toEqual([
    ['62.5', '09'],
    ['b', 'a'],
  ]);
});

test.each(['median(a)', 'quantile_disc(a, 0.5)', 'quantile_cont(a, 0.5)', 'a > b'])(
  '%s fails on numbers among other text, wherever that is',
  async (expression) => {
    const numbers = Array(5000).fill(['9', '1']);
    for (const pairs of [
      [['N/A', '1'], ...numbers],
      [...numbers, ['N/A', '1']],
    ])
      await expect(logOf(pairs)(`SELECT ${expression} FROM log`)).rejects.toThrow(/TRY_CAST.*N\/A|N\/A.*TRY_CAST/);
  },
);

test('a quoted time makes times of the values, and other quoted text does not', async () => {
  const ask = logOf(single(['2026-03-10T08:00:00Z', '2026-03-10T13:00:00Z', '2026-03-10T13:00:00+02:00', '-']));
  const count = async (condition) => (await ask(`SELECT count(*) FROM log WHERE ${condition}`))[0][0];
  expect(await count("a >= '2026-03-10 12:00:00Z'")).toBe(1);
  expect(await count("'2026-03-10 12:00:00Z' > a")).toBe(2);
  expect(await count("a BETWEEN '2026-03-10 10:00Z' AND '2026-03-10 12:00Z'")).toBe(1);
  expect(await count("a > '2026-03-10T1'")).toBe(2);
  expect(await count("a > '1700000000'")).toBe(3);
});

test('a literal is read as the same number as a column', async () => {
  const texts = [...ORDERED, 'inf', '-Infinity', '1_000', '1e99999999999999999999', '\u00a07', '', '-'];
  const ask = logOf(single(texts));
  for (const type of ['DOUBLE', 'BIGINT']) {
    const [literals] = await ask(`SELECT ${texts.map((text) => `TRY_CAST('${text}' AS ${type})`)} FROM log LIMIT 1`);
    expect(literals).toEqual((await ask(`SELECT TRY_CAST(a AS ${type}) FROM log`)).flat());
  }
});

test('each part of a job folder is in that order', () => {
  const folder = scratch({
    'a.csv': `a,b\n${shuffled(NUMBERS, 1)
      .map((value) => `"${value}",x\n`)
      .join('')}`,
  });
  logfold(['sql', 'SELECT a FROM log GROUP BY a', '--out-dir', 'out', '--reducers', '2', 'a.csv'], { cwd: folder });
  const parts = readdirSync(join(folder, 'out'))
    .filter((name) => name.startsWith('part-'))
    .map((name) =>
      readFileSync(join(folder, 'out', name), 'utf8')
        .split('\n')
        .slice(0, -1),
    );
  expect(parts.flat()).toHaveLength(NUMBERS.length);
  for (const part of parts) expect(part).toEqual(NUMBERS.filter((value) => part.includes(value)));
});

test('a table lines loose numbers up on the right', () => {
  const input = fileWith('{"a":5,"b":"x"}\n{"a":100,"b":"yy"}\n');
  expect(logfold(['sql', 'SELECT a, b FROM log', '--to', 'table', input]).stdout).toMatch(/^ {2}5 {2}x\n100 {2}yy$/m);
});

test('the type is called loose, whatever a column holds', async () => {
  const input = fileWith('{"a":1,"b":"x"}\n');
  const { columns } = await inspect({ input });
  expect(columns.filter(({ derived }) => !derived).map(({ type }) => type)).toEqual(['loose', 'loose']);
});

test('a key that * leaves out is told of, however the * is written', async () => {
  const input = fileWith(`${'{"a":1}\n'.repeat(50_000)}{"a":2,"late":3}\n`);
  const notices = async (sql) => (await query(sql, { input })).notices.join();
  expect(await notices('SELECT /* all */ * FROM log')).toMatch(/late/);
  expect(await notices("SELECT a, ',*' FROM log")).toBe('');
});

test('greatest and least pass over a missing value', async () => {
  const input = fileWith('a,b\n10,9\n,3\n5,\n', 'a.csv');
  const { rows } = await query('SELECT greatest(a, b) AS most, least(a, b) AS fewest FROM log', {
    input,
    header: true,
  });
  expect(rows.map(Object.values)).toEqual([
    ['10', '9'],
    ['3', '3'],
    ['5', '5'],
  ]);
});
