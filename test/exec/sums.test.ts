import { describe, expect, test } from 'vitest';
import { query } from '../../dist/index.js';
import { fileWith, logfold, scratch } from '../support/helpers.ts';
import { withWorkers } from '../support/workers.ts';

function seeded(seed) {
  let state = seed;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}

/** A float as a count of 2^-1074. */
function units(value) {
  const [bits] = new BigUint64Array(Float64Array.of(Math.abs(value)).buffer);
  const below = bits >> 52n ? (bits >> 52n) - 1n : 0n;
  return BigInt(Math.sign(value)) * ((bits - (below << 52n)) << below);
}

/** Written out in full as a decimal, which `Number` rounds rightly. */
const exactSum = (values) => Number(`${values.reduce((sum, value) => sum + units(value), 0n) * 5n ** 1074n}e-1074`);

const table = (pairs) => `k,x\n${pairs.map((pair) => `${pair}\n`).join('')}`;
const sql = (text, input, ...flags) => logfold(['sql', text, '--format', 'csv', input, ...flags]);

describe('a sum of floats is the float nearest to the exact sum', () => {
  const shapes = {
    durations: (random) => Number((random() * 10).toFixed(3)),
    'twenty decades': (random) => (random() - 0.5) * 10 ** Math.floor(random() * 20 - 10),
    'any size': (random) => (random() - 0.5) * 10 ** Math.floor(random() * 630 - 323),
    'powers of two, which tie': (random) => Math.sign(random() - 0.5) * 2 ** (Math.floor(random() * 5) * 53 - 150),
    subnormal: (random) => (random() - 0.5) * 1e-308,
  };

  test.each(Object.keys(shapes))('%s, in any order, files and threads', async (shape) => {
    const random = seeded(7);
    const pairs = Array.from({ length: 6000 }, () => [Math.floor(random() ** 4 * 400), shapes[shape](random)]);
    // Large terms that cancel leave the small ones.
    pairs.push(...pairs.filter(([key, value]) => key % 2 && Math.abs(value) > 1).map(([key, value]) => [key, -value]));
    pairs.push(...new Set(pairs.map(([key]) => key)).values().map((key) => [key, shapes.subnormal(random)]));
    const expected = [...Map.groupBy(pairs, ([key]) => key)]
      .sort(([one], [other]) => one - other)
      .map(([key, group]) => {
        const sum = exactSum(group.map(([, value]) => value));
        return { key, loose: sum, float: sum, mean: sum / group.length };
      });
    for (const threads of [1, 3]) {
      const shuffled = pairs.map((pair) => [random(), pair]).sort(([one], [other]) => one - other);
      const files = Object.groupBy(shuffled, (_pair, index) => `${index % threads}.csv`);
      const texts = Object.entries(files).map(([name, part]) => [
        name,
        table(part.map(([, [key, value]]) => [key, value.toExponential()])),
      ]);
      const run = () =>
        query('SELECT k::int AS key, sum(x) AS loose, sum(x::double) AS float, avg(x) AS mean FROM log GROUP BY 1', {
          input: scratch(Object.fromEntries(texts)),
          format: 'csv',
          threads,
          splitBytes: 4096,
        });
      const { rows } = await (threads > 1 ? withWorkers(run) : run());
      expect(rows.map((row) => ({ ...row, loose: Number(row.loose) }))).toEqual(expected);
    }
  });

  test.each([
    [['0.1', '0.2', '0.3'], 0.6],
    [['1e300', '1e-300', '1.5', '-1e300', '-1.5'], 1e-300],
    [['1.7e308', '1.7e308', '-1.7e308'], 1.7e308],
    [['1.7e308', '1.7e308', '0.5'], Number.POSITIVE_INFINITY],
    [['1.7e308', '1.7e308', '-1e999'], Number.NEGATIVE_INFINITY],
    [['1e999', '1e300', '1', '1e-300', '-1e999'], Number.NaN],
    [['nan', '1e300', '1', '1e-300'], Number.NaN],
    [['-0.0', '-0.0'], 0],
  ])('%j, from any start', async (terms, sum) => {
    const turns = terms.flatMap((_term, turn) => terms.map((_other, at) => [turn, terms[(turn + at) % terms.length]]));
    const input = fileWith(table(turns), 'a.csv');
    const sums = "SELECT sum(if(x = 'nan', sqrt(-1), x::double)) AS sum FROM log GROUP BY k";
    const { rows } = await query(sums, { input, format: 'csv' });
    expect(rows).toEqual(terms.map(() => ({ sum })));
  });

  test('when the groups spill', () => {
    const terms = ['1e30', '0.25', '9e18', '1e-30', '9e18', '-1e30', '-9e18', '-0.25', '-9e18'];
    const input = fileWith(table(terms.flatMap((term) => Array.from({ length: 70_000 }, (_, key) => [key, term]))));
    const sums = 'SELECT s::double = 1e-30, count(*) FROM (SELECT sum(x) AS s FROM log GROUP BY k) GROUP BY 1';
    expect(sql(sums, input, '--memory', '96M').stdout).toBe('true\t70000\n');
  });
});

describe('integers among the numbers of a column', () => {
  const BIG = '9000000000000000001';
  const sumOf = (...terms) => sql('SELECT sum(x) FROM log', fileWith(table(terms.map((term) => ['a', term]))));

  test('stay exact, though a partial sum is past 64 bits', () => {
    expect(sumOf(BIG, BIG, `-${BIG}`).stdout).toBe(`${BIG}\n`);
    expect(sumOf(`-${BIG}`, `-${BIG}`, BIG, '2').stdout).toBe('-8999999999999999999\n');
  });

  test('fail the run where the whole sum is, unless it has a float', () => {
    expect(sumOf(BIG, BIG).stderr).toMatch(/64-bit/);
    expect(sumOf(BIG, BIG, BIG).stderr).toMatch(/64-bit/);
    expect(Number(sumOf(BIG, BIG, '0.5').stdout)).toBe(1.8e19);
  });

  test('are not rounded before the floats join them', () => {
    expect(sumOf('9007199254740993', '0.25').stdout).toMatch(/^9007199254740994/);
  });
});
