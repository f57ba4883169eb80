// Dictionary codes, sets of distinct values and tables that are emptied early must never show in a result.

import { describe, expect, test } from 'vitest';
import { query } from '../../dist/index.js';
import { Random } from '../sql/differential/random.ts';
import { fileWith, logfold } from '../support/helpers.ts';
import { withWorkers } from '../support/workers.ts';

const range = (length, make) => Array.from({ length }, (_item, index) => make(index));
const tsvOf = (rows) => rows.map((row) => `${row.join('\t')}\n`).join('');
const tableOf = (rows) => fileWith(tsvOf([Object.keys(rows[0]), ...rows.map(Object.values)]), 'a.tsv');
const byNumber = (one, other) => one - other;

/** Each key with its figures, in the keys' order. */
function grouped(rows, keyOf, figuresOf) {
  const groups = [...Map.groupBy(rows, keyOf)].sort(([one], [other]) => (one < other ? -1 : 1));
  return groups.map(([key, group]) => [key, ...figuresOf(group)]);
}

/** On threads with small tasks, and on one thread that must spill. */
async function expectRows(sql, input, expected) {
  const { rows } = await withWorkers(() => query(sql, { input, threads: 3, splitBytes: 200_000 }));
  expect(tsvOf(rows.map(Object.values)) === tsvOf(expected), 'on threads').toBe(true);
  const { stdout, stderr } = logfold(['sql', sql, input, '--memory', '96M']);
  expect(stderr).toBe('');
  expect(stdout === tsvOf(expected), 'in the least memory').toBe(true);
}

describe('distinct values', () => {
  test('numerals that differ only in length, leading zeros or one byte stay apart', async () => {
    const lengths = range(20, (index) => index + 1);
    const ends = [...'*+,-./09:a'];
    const values = lengths.flatMap((length) =>
      ['0', '+', '9'].flatMap((fill) => ends.flatMap((end) => [end.padStart(length, fill), end.padEnd(length, fill)])),
    );
    const input = fileWith(`${values.join('\n')}\n`.repeat(2));
    const options = { input, format: 'lines' };
    const { rows } = await query('SELECT count(DISTINCT line) AS n FROM log', options);
    expect(rows).toEqual([{ n: new Set(values).size }]);
    const byLength = await query("SELECT '' || length(line), count(DISTINCT line) FROM log GROUP BY 1", options);
    const sizes = (group) => [new Set(group).size];
    expect(byLength.rows.map(Object.values)).toEqual(grouped(values, ({ length }) => String(length), sizes));
  });

  test('counts of counts, many levels deep', async () => {
    const sql = range(24, String).reduce(
      (inner) => `SELECT 'of ' || count(DISTINCT line) AS line FROM (${inner})`,
      'SELECT line FROM log',
    );
    expect((await query(sql, { input: fileWith('a\nb\n'), format: 'lines' })).rows).toEqual([{ line: 'of 1' }]);
  });

  test('in groups from one value to very many, beside other aggregates', async () => {
    const random = new Random(3);
    const rows = range(500_000, () => ({
      team: random.below(1 + random.below(2 ** random.below(14))),
      client: random.chance(0.05)
        ? `2001:db8::${random.below(9000)}`
        : `192.0.${random.below(900)}.${random.below(256)}`,
      size: random.between(-400_000, 400_000),
    }));
    const sql = `SELECT team::BIGINT, count(DISTINCT client), quantile_disc(size::BIGINT, 0.25), count(*),
      count(DISTINCT size::BIGINT), quantile_disc(size::DOUBLE / 2, 1) * 2 = max(size::BIGINT) FROM log GROUP BY 1`;
    const expected = grouped(
      rows,
      ({ team }) => team,
      (group) => {
        const sizes = group.map(({ size }) => size).sort(byNumber);
        const clients = new Set(group.map(({ client }) => client));
        return [clients.size, sizes[Math.ceil(sizes.length / 4) - 1], sizes.length, new Set(sizes).size, true];
      },
    );
    await expectRows(sql, tableOf(rows), expected);
  });
});

test('keys that are all new at first, and then repeat, are counted once each', async () => {
  const rows = range(600_000, (index) => ({ name: index < 250_000 ? `new-${index}` : `old-${index % 7}`, one: 1 }));
  const sql = `SELECT n, count(*) FROM (SELECT name, count(*) AS n FROM log GROUP BY 1) GROUP BY 1`;
  const input = tableOf(rows);
  const expected = [
    [1, 250_000],
    [50_000, 7],
  ];
  // Small tasks cut the merge into many ranges of keys.
  const { rows: found } = await query(sql, { input, threads: 1, splitBytes: 100_000 });
  expect(found.map(Object.values)).toEqual(expected);
  await expectRows(sql, input, expected);
});

describe('dictionary codes', () => {
  test.each([
    ['few', 300],
    ['more than a dictionary keeps', 150_000],
  ])('a text with %s values gives the same groups, filters and functions', async (_name, count) => {
    const random = new Random(count);
    const rows = range(250_000, () => {
      const id = random.below(1 + random.below(count));
      return { page: `/${id % 3 ? 'item' : 'Cart'}/${id}`, size: random.below(10) };
    });
    const sql = `SELECT key, sum(n) FROM (
      SELECT page AS key, count(*) AS n FROM log GROUP BY 1
      UNION ALL SELECT page, count_if(regexp_matches(page, '7$')) FROM log WHERE size > 4 GROUP BY 1
      UNION ALL SELECT route_of(page), sum(length(page)) FROM log WHERE page LIKE '%1%' GROUP BY 1
      UNION ALL SELECT upper(left(page, 3)), count(*) FROM log GROUP BY 1
    ) GROUP BY 1`;
    const parts = rows.flatMap(({ page, size }) => [
      [page, 1],
      ...(size > 4 ? [[page, Number(page.endsWith('7'))]] : []),
      ...(page.includes('1') ? [[page.replace(/\d+/, ':id'), page.length]] : []),
      [page.slice(0, 3).toUpperCase(), 1],
    ]);
    const sum = (group) => [group.reduce((total, [, n]) => total + n, 0)];
    await expectRows(
      sql,
      tableOf(rows),
      grouped(parts, ([key]) => key, sum),
    );
  });

  test('a conversion is not tried on a coded value that its guard keeps away', async () => {
    const input = tableOf(
      range(20_000, (index) => ({ kind: index % 2, word: index % 2 ? `w${index % 5}` : index % 8 })),
    );
    const sql = `SELECT count(*) AS n, sum(CASE WHEN kind = 0 THEN word::BIGINT END) AS total
      FROM log WHERE route_of(word) <> ''`;
    expect((await query(sql, { input })).rows).toEqual([{ n: 20_000, total: 30_000 }]);
    const unguarded = query(`SELECT sum(word::BIGINT) FROM log WHERE route_of(word) <> ''`, { input });
    await expect(unguarded).rejects.toThrow("line 3: 'w1' is not a number");
  });
});
