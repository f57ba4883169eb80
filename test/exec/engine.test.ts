// Queries on enough rows for many batches, tasks, threads and spills, compared with a plain computation.

import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { query } from '../../dist/index.js';
import { Random } from '../sql/differential/random.ts';
import { fileWith, logfold, scratch } from '../support/helpers.ts';
import { withWorkers } from '../support/workers.ts';

const ROWS = 70_000;
const LARGEST = 2n ** 63n - 1n;
const EDGES = [LARGEST, -LARGEST, LARGEST - 1n, 2n ** 53n + 1n, -(2n ** 53n) - 1n, 2n ** 32n, -1n, 0n];
const PREFIXES = ['', '', 'a', 'p'.repeat(31), 'p'.repeat(32), 'q'.repeat(300), 'r'.repeat(1200)];
const LETTERS = ['\0', '\x01', '\x02', 'a', 'z', '\xff'];

/** Texts are strings of bytes, which JavaScript compares as the engine does. */
function makeRows() {
  const random = new Random(7);
  const word = (most) => random.several(1, most, () => random.pick(LETTERS)).join('');
  return Array.from({ length: ROWS }, (_, id) => ({
    id,
    team: random.below(40),
    amount: random.chance(0.1) ? null : random.between(-5000, 5000),
    edge: random.chance(0.1) ? null : random.pick(EDGES),
    tag: word(3),
    key: random.pick(PREFIXES) + word(7),
  }));
}

const LOG = `(SELECT CAST(id AS BIGINT) id, CAST(team AS BIGINT) team, CAST(amount AS BIGINT) amount,
  CAST(edge AS BIGINT) edge, tag, key FROM log)`;

const compare = (one, other) => (one < other ? -1 : one > other ? 1 : 0);

/** A stable sort, by columns given as [name, 1 or -1 for its direction, 1 or -1 for NULL last or first]. */
function sorted(rows, ...keys) {
  return rows.toSorted((one, other) => {
    for (const [name, direction = 1, nulls = 1] of keys) {
      const order =
        (Number(one[name] === null) - Number(other[name] === null)) * nulls ||
        compare(one[name], other[name]) * direction;
      if (order !== 0) return order;
    }
    return 0;
  });
}

function grouped(rows, names, summarize) {
  const groups = new Map();
  for (const row of sorted(rows, ...names.map((name) => [name, 1, -1]))) {
    const key = names.map((name) => row[name]).join(' ');
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(row);
  }
  return [...groups.values()].map((group) => [...names.map((name) => group[0][name]), ...summarize(group)]);
}

const valuesOf = (rows, name) => rows.flatMap((row) => row[name] ?? []).sort(compare);
const distinct = (rows, name) => new Set(valuesOf(rows, name)).size;
const sum = (values) => (values.length === 0 ? null : values.reduce((total, value) => total + value));
const quantile = (values, fraction) => values[Math.ceil(values.length * fraction) - 1];
const columns = (rows, ...names) => rows.map((row) => names.map((name) => row[name]));

const leading = (pairs) => sorted(pairs, [1, -1]);

function leadingSums(rows, termOf) {
  const terms = rows.map((row) => ({ rest: row.id % 9000, term: termOf(row) }));
  return leading(grouped(terms, ['rest'], (group) => [sum(valuesOf(group, 'term'))]));
}

const CASES = {
  'long keys': [
    `SELECT key, count(*), count(amount), sum(amount), min(tag), max(tag), max(edge) FROM ${LOG} GROUP BY 1`,
    (rows) =>
      grouped(rows, ['key'], (group) => {
        const [amounts, tags, edges] = ['amount', 'tag', 'edge'].map((name) => valuesOf(group, name));
        return [group.length, amounts.length, sum(amounts), tags[0], tags.at(-1), edges.at(-1)];
      }),
  ],
  'several distinct counts and quantiles': [
    `SELECT edge, team, count(DISTINCT key), count(DISTINCT amount), quantile_disc(amount, 0.25),
      quantile_disc(key, 0.5), count(DISTINCT tag), min(key), max(key) FROM ${LOG} GROUP BY 1, 2`,
    (rows) =>
      grouped(rows, ['edge', 'team'], (group) => {
        const keys = valuesOf(group, 'key');
        const picks = [quantile(valuesOf(group, 'amount'), 0.25), quantile(keys, 0.5)];
        const counts = [distinct(group, 'key'), distinct(group, 'amount')];
        return [...counts, ...picks, distinct(group, 'tag'), keys[0], keys.at(-1)];
      }),
  ],
  'one distinct count beside other aggregates': [
    `SELECT team, count(amount), count(DISTINCT key), sum(amount), max(tag) FROM ${LOG} GROUP BY 1`,
    (rows) =>
      grouped(rows, ['team'], (group) => {
        const amounts = valuesOf(group, 'amount');
        return [amounts.length, distinct(group, 'key'), sum(amounts), valuesOf(group, 'tag').at(-1)];
      }),
  ],
  'a distinct count of no rows': [`SELECT count(*), count(DISTINCT key) FROM ${LOG} WHERE id < 0`, () => [[0, 0]]],
  'one group': [
    `SELECT count(DISTINCT key), quantile_disc(edge, 0.75), min(edge), sum(amount) FROM ${LOG}`,
    (rows) => {
      const edges = valuesOf(rows, 'edge');
      return [[distinct(rows, 'key'), quantile(edges, 0.75), edges[0], sum(valuesOf(rows, 'amount'))]];
    },
  ],
  'a descending sort with NULL first': [
    `SELECT id, tag FROM ${LOG} ORDER BY edge DESC NULLS FIRST, key DESC`,
    (rows) => columns(sorted(rows, ['edge', -1, -1], ['key', -1]), 'id', 'tag'),
  ],
  'a window on a sort with ties': [
    `SELECT id, key FROM ${LOG} ORDER BY tag, edge LIMIT 9000 OFFSET 8190`,
    (rows) => columns(sorted(rows, ['tag'], ['edge']).slice(8190, 17_190), 'id', 'key'),
  ],
  'a window on the input, grouped': [
    `SELECT team, sum(id) FROM (SELECT * FROM ${LOG} WHERE amount > 0 LIMIT 10000 OFFSET 9000) GROUP BY 1`,
    (rows) =>
      grouped(rows.filter(({ amount }) => amount > 0).slice(9000, 19_000), ['team'], (group) => [
        sum(valuesOf(group, 'id')),
      ]),
  ],
  'the commonest keys': [
    `SELECT key, count(*) FROM ${LOG} GROUP BY 1 ORDER BY 2 DESC LIMIT 40 OFFSET 3`,
    (rows) => leading(grouped(rows, ['key'], (group) => [group.length])).slice(3, 43),
  ],
  'the largest sums, some of whose terms are negative': [
    `SELECT id % 9000, sum(amount) FROM ${LOG} GROUP BY 1 ORDER BY 2 DESC LIMIT 25`,
    (rows) => leadingSums(rows, ({ amount }) => amount).slice(0, 25),
  ],
  'the largest sums, where one task has a single term that ruins one of them': [
    `SELECT id % 9000, sum(CASE WHEN id = 69000 THEN -900000 WHEN id = 6000 THEN 800000 ELSE abs(amount) END)
      FROM ${LOG} GROUP BY 1 ORDER BY 2 DESC LIMIT 2`,
    (rows) =>
      leadingSums(
        rows,
        ({ id, amount }) => ({ 69000: -900_000, 6000: 800_000 })[id] ?? (amount && Math.abs(amount)),
      ).slice(0, 2),
  ],
  'groups of groups': [
    `SELECT hits, count(*), max(key) FROM (SELECT key, count(*) hits FROM ${LOG} GROUP BY 1) GROUP BY 1`,
    (rows) =>
      grouped(
        grouped(rows, ['key'], (group) => [group.length]).map(([key, hits]) => ({ key, hits })),
        ['hits'],
        (group) => [group.length, valuesOf(group, 'key').at(-1)],
      ),
  ],
};

const linesOf = (rows) => rows.map((cells) => `${cells.map((cell) => cell ?? '-').join('\t')}\n`);

/** A difference between two long results would take long to show. */
function expectLines(actual, expected) {
  const first = expected.findIndex((line, index) => line !== actual[index]);
  expect([first, actual[first], actual.length]).toEqual([-1, expected[first], expected.length]);
}

const splitLines = (text) => text.split(/(?<=\n)/);

let folder = '';
let rows = [];
let input = '';

beforeAll(() => {
  folder = mkdtempSync(join(tmpdir(), 'logfold-test-'));
  rows = makeRows();
  input = join(folder, 'a.tsv');
  writeFileSync(input, linesOf([Object.keys(rows[0]), ...rows.map(Object.values)]).join(''), 'latin1');
});

afterAll(() => rmSync(folder, { recursive: true }));

describe.each(Object.entries(CASES))('%s', (_name, [sql, compute]) => {
  let expected = [];
  beforeAll(() => {
    expected = linesOf(compute(rows));
  });

  test('in the least memory', () => {
    const run = logfold(['sql', sql, input, '--format', 'tsv', '--memory', '96M'], { encoding: 'latin1' });
    expect(run.stderr).toBe('');
    expectLines(splitLines(run.stdout), expected);
  });

  test('in small tasks on several threads', async () => {
    const options = { input, format: 'tsv', threads: 3, splitBytes: 60_000, chunkBytes: 25_000 };
    const result = await withWorkers(() => query(sql, options));
    const asText = (line) => Buffer.from(line, 'latin1').toString();
    expectLines(linesOf(result.rows.map(Object.values)), expected.map(asText));
  });
});

test("each key goes to the part that Hadoop's partitioner picks", () => {
  const parts = join(scratch(), 'parts');
  const sql = 'SELECT key, count(*) FROM log GROUP BY 1';
  expect(logfold(['sql', sql, input, '--format', 'tsv', '--out-dir', parts, '--reducers', '3']).status).toBe(0);
  const hashOf = (key) => new Int8Array(Buffer.from(key, 'latin1')).reduce((hash, byte) => (hash * 31 + byte) | 0, 1);
  const expected = [[], [], []];
  for (const row of grouped(rows, ['key'], (group) => [group.length]))
    expected[(hashOf(row[0]) & 0x7fffffff) % 3].push(row);
  for (const [part, ofPart] of expected.entries())
    expectLines(splitLines(readFileSync(join(parts, `part-r-0000${part}`), 'latin1')), linesOf(ofPart));
});

test('texts whose lengths add up past 32 bits get a clear refusal', async () => {
  const run = query(`SELECT repeat('x', 600000) FROM log`, { input: fileWith('a\n'.repeat(8000)), format: 'lines' });
  await expect(run).rejects.toThrow('Select fewer or shorter texts');
});

test('keys that come back only after many others are counted across runs', async () => {
  const round = Array.from({ length: 100_000 }, (_, index) => `user-${index}\n`).join('');
  const sql = 'SELECT n, count(*) AS keys FROM (SELECT line, count(*) AS n FROM log GROUP BY 1) GROUP BY 1';
  const result = await query(sql, { input: fileWith(round.repeat(8)), format: 'lines', threads: 1 });
  expect(result.rows).toEqual([{ n: 8, keys: 100_000 }]);
});
