// What the planner refuses, and the shape of its plans. The values of queries are in the other sql tests.

import { describe, expect, test } from 'vitest';
import { UsageError } from '../../src/base/errors.ts';
import { cutStages } from '../../src/schedule/cut-stages.ts';
import { planQuery } from '../../src/sql/plan-query.ts';
import { topQuery } from '../../src/sql/top-query.ts';
import { randomQuery } from './differential/queries.ts';
import { Random } from './differential/random.ts';

const types = { time: 'time', path: 'text', status: 'integer', bytes: 'integer' };
const columns = Object.entries(types).map(([name, type]) => ({ name, type }));
const schema = { columns, extras: [{ name: 'line', type: 'text' }], open: false, hasTime: true };
const plan = (sql, options = {}) =>
  planQuery(sql, schema, { settings: { clock: { zone: 'UTC' }, localZone: 'UTC', now: 0 }, ...options });
const repeat = (count, make) => Array.from({ length: count }, (_, index) => make(index));

function refusal(sql, options) {
  try {
    plan(sql, options);
  } catch (error) {
    if (error instanceof UsageError) return error.message;
    throw error;
  }
  return 'not refused';
}

describe('errors', () => {
  // The place at fault is between « and ».
  test.each([
    ['SELECT «stauts» FROM log', 'Did you mean "status"?'],
    ['SELECT «line» FROM (SELECT path FROM log)', 'The columns are path'],
    ['SELECT * FROM log WHERE path = «"GET"»', "Text goes in 'single quotes'"],
    ['SELECT «lowr»(path) FROM log', 'Did you mean lower?'],
    ['SELECT «constructor»(path) FROM log', 'Unknown function'],
    ["SELECT «$in_list»(path, '[') FROM log", 'Unknown function'],
    ['SELECT bytes::«intger» FROM log', 'Did you mean INTEGER?'],
    ['SELECT path «form» log', 'Did you mean FROM?'],
    ['SELECT * FROM log «wher» status = 1', 'Did you mean WHERE?'],
    ['SELECT «order» FROM log', 'write "order"'],
    ['SELECT * FROM «access».log', 'FROM log'],
    ["SELECT «'»abc FROM log", 'never closed'],
    ['SELECT * FROM log WHERE bytes > «10k»', 'not a number'],
    ['SELECT 1 < bytes «<» 3 FROM log', 'do not chain'],
    ['SELECT 1 FROM log; «SELECT» 2 FROM log', 'Only one query'],
    ['SELECT * FROM log a «JOIN» log b', '--to parquet'],
    ['SELECT * FROM log«,» log', '--to parquet'],
    ['SELECT row_number() «OVER» () FROM log', '--to parquet'],
    ['SELECT path FROM log «UNION» SELECT path FROM log', 'Write UNION ALL'],
    ['SELECT path FROM log «EXCEPT» SELECT path FROM log', '--to parquet'],
    ['SELECT path FROM log «UNION» ALL SELECT path, 1 FROM log', 'not 1 and 2'],
    ['SELECT time FROM log «UNION» ALL SELECT 1 FROM log', 'Cannot mix a time with an integer'],
    ['SELECT 1 FROM log LIMIT 1 «UNION» ALL SELECT 1 FROM log', 'in parentheses'],
    ['WITH a AS (SELECT 1 FROM «a») SELECT * FROM a', 'No table is called "a"'],
    ['WITH a AS (SELECT 1 FROM log), «A» AS (SELECT 2 FROM log) SELECT * FROM a', 'only once'],
    ['WITH «a»(x, y) AS (SELECT 1 FROM log) SELECT * FROM a', 'more columns'],
    ['WITH «RECURSIVE» a AS (SELECT 1 FROM a) SELECT * FROM a', 'RECURSIVE is not supported'],
    ['SELECT * FROM log WHERE bytes > («SELECT» 1)', 'only supported in FROM'],
    ['SELECT upper(«path»), count(*) FROM log', '"path" must be in GROUP BY'],
    ['SELECT path FROM log WHERE «count(*) > 1»', 'Use HAVING'],
    ['SELECT max(«count(*)») FROM log', 'cannot hold another'],
    ['SELECT count(*) FROM log GROUP BY «1»', 'GROUP BY cannot hold'],
    ['SELECT path FROM log ORDER BY «2»', 'from 1 to 1'],
    ['SELECT DISTINCT path FROM log ORDER BY «bytes»', 'what is selected'],
    ['SELECT «sum(DISTINCT bytes)» FROM log', 'SELECT DISTINCT x'],
    ['SELECT «quantile_cont(bytes, 95)» FROM log', 'from 0 to 1'],
    ['SELECT «sum(time)» FROM log', 'does not work on a time'],
    ["SELECT * FROM log WHERE «status = 'ok'»", "'ok' is used as an integer"],
    ["SELECT * FROM log WHERE «time > '2024-02-30'»", 'is used as a time'],
    ['SELECT «time + 1» FROM log', '+ does not work on a time and an integer'],
    ['SELECT «time > bytes» FROM log', 'Cannot mix a time with an integer'],
    ['SELECT «lower(time)» FROM log', 'It takes (text)'],
    ['SELECT «INTERVAL 1 MONTH» FROM log', 'no fixed length'],
    ["SELECT «path LIKE 'a!' ESCAPE '!'» FROM log", 'escape character'],
    ["SELECT «date_trunc('fortnight', time)» FROM log", 'fortnight'],
  ])('%s', (marked, words) => {
    const [message, excerpt, carets] = refusal(marked.replace(/[«»]/g, '')).split('\n');
    expect(message).toContain(words);
    expect(excerpt.slice(carets.indexOf('^'), carets.length)).toBe(marked.split(/[«»]/)[1]);
  });

  test('the excerpt is one short line, with its number and no control characters', () => {
    const lines = refusal(`SELECT\n${'status, '.repeat(99)}'\x1b[2J', nope${', bytes'.repeat(99)}\nFROM log`).split(
      '\n',
    );
    expect(lines.slice(1)).toEqual([
      "  line 2: …status, status, status, status, ' [2J', nope, bytes, bytes, bytes, byte…",
      `${' '.repeat(51)}^^^^`,
    ]);
  });

  test('carets allow for wide characters, and for marks that take no room', () => {
    expect(refusal("SELECT '视频', 名 FROM log").split('\n')[2]).toBe(`${' '.repeat(17)}^^`);
    expect(refusal("SELECT 'e\u0301', nope FROM log").split('\n')[2]).toBe(`${' '.repeat(14)}^^^^`);
  });

  test.each([
    [{ where: 'stauts = 1' }, '--where: Unknown column'],
    [{ where: 'true) OR (true' }, '--where: Expected an operator or the end'],
    [{ partitionBy: 'bytes' }, '--partition-by: Unknown column'],
    ...['lately', '10:30', '7', '1 month', ''].map((since) => [{ since }, '--since takes a date']),
  ])('an option is named: %j', (options, words) => {
    expect(refusal('SELECT path FROM log', options)).toContain(words);
  });

  test('top takes expressions and nothing more', () => {
    expect(() => topQuery('path FROM log --', 10)).toThrow(/^top: Expected a comma or the end/);
  });

  test('a damaged query is planned or refused, and never crashes the planner', () => {
    let refused = 0;
    for (let seed = 0; seed < 1000; seed++) {
      const random = new Random(seed);
      const pieces = randomQuery(random, types).ours.match(/'[^']*'|\w+|\S[=>|:]?/g);
      pieces.splice(random.below(pieces.length), random.below(2), random.pick([...pieces, 'NULL', '']));
      if (refusal(pieces.join(' ')) !== 'not refused') refused++;
    }
    expect(refused).toBeGreaterThan(500);
  });
});

describe('limits', () => {
  const nest = (count, wrap) => repeat(count, () => wrap).reduce((inner, around) => around(inner), 'bytes');

  test.each([
    ['length', `SELECT '${'a'.repeat(300_000)}' FROM log`, /limit is 262144/],
    ['parentheses', `SELECT ${'('.repeat(100_000)}`, /limit is 200/],
    [
      'a WITH that doubles',
      `WITH t0 AS (SELECT 1 FROM log), ${repeat(40, (at) => `t${at + 1} AS (SELECT * FROM t${at} UNION ALL SELECT * FROM t${at})`)} SELECT * FROM t40`,
      /1000 SELECTs/,
    ],
    ['a chain of operators', `SELECT 1${'*1'.repeat(100_000)} FROM log`, /limit is 200/],
    ['prefixes', `SELECT ${'NOT '.repeat(50_000)}`, /limit is 200/],
    ['subqueries', 'SELECT * FROM ('.repeat(10_000), /limit is 200/],
    ['aliases', `SELECT bytes a0, ${repeat(5000, (at) => `a${at} + 1 a${at + 1}`)} FROM log`, /800 steps/],
    ['columns', `SELECT ${repeat(3000, () => '*')} FROM log`, /10000 columns/],
  ])('too much is refused: %s', (_, sql, message) => {
    expect(refusal(sql)).toMatch(message);
  });

  // Each level uses the one below it twice, so a planner that did not share nodes would never finish.
  test.each([
    ['BETWEEN', nest(60, (inner) => `(${inner} BETWEEN 0 AND 1)`)],
    ['CASE', nest(60, (inner) => `CASE ${inner} WHEN 1 THEN 2 WHEN 2 THEN 1 END`)],
    ['greatest', nest(60, (inner) => `greatest(${inner}, status)`)],
    ['aliases', `bytes a0, ${repeat(60, (at) => `a${at} + a${at} a${at + 1}`)}`],
  ])('nested %s stays small', (_, list) => {
    expect(cutStages(plan(`SELECT DISTINCT ${list} FROM log GROUP BY bytes, status`)).scan).toHaveLength(2);
  });
});

describe('plans', () => {
  const scanned = (sql, options) => cutStages(plan(sql, options)).scan.map(({ name }) => name);

  test('the scan gives only the columns that a result depends on', () => {
    expect(scanned('SELECT count(*) FROM (SELECT * FROM log ORDER BY path)')).toEqual([]);
    expect(scanned('SELECT n FROM (SELECT count(*) n, sum(bytes) FROM log GROUP BY path)')).toEqual(['path']);
    expect(scanned('SELECT line FROM log', { since: '24h' })).toEqual(['line', '$time']);
  });

  test('several queries share one scan, and one table for the same keys', () => {
    const texts = ['count(*)', 'sum(bytes)'].map((value) => `SELECT status, ${value} FROM log GROUP BY status`);
    const { scan, stages } = cutStages(plan(texts));
    expect(scan.map(({ name }) => name)).toEqual(['status', 'bytes']);
    expect(stages.map(({ source, pipelines }) => [source.kind, pipelines.length])).toEqual([
      ['scan', 1],
      ['aggregate', 2],
    ]);
  });

  test('a filter on the keys does not take one query off the table that it shares', () => {
    const counts = 'SELECT * FROM (SELECT path, count(*) FROM log GROUP BY path)';
    const { stages } = cutStages(plan([counts, `${counts} WHERE path IS NOT NULL`]));
    expect(stages.map(({ source }) => source.kind)).toEqual(['scan', 'aggregate']);
  });

  test.each([
    [
      "SELECT * FROM (SELECT path, count(*) n FROM log WHERE bytes > 0 GROUP BY path ORDER BY n DESC) WHERE path <> '/' LIMIT 3",
      [
        'sort by count(1) DESC, path limit 3',
        '  aggregate count(1) by path',
        "    filter path <> '/'",
        '      filter bytes > 0',
        '        scan path, bytes',
      ],
    ],
    [
      'SELECT * FROM (SELECT path FROM log ORDER BY bytes LIMIT 3) WHERE path IS NULL',
      ['filter is_null(path)', '  sort by bytes limit 3', '    scan path, bytes'],
    ],
    [
      'WITH s AS (SELECT status, count(*) n FROM log GROUP BY 1) SELECT max(n) FROM (SELECT n FROM s UNION ALL SELECT status FROM s)',
      [
        'aggregate max(#1)',
        '  union all',
        '    project count(1)',
        '      project status, count(1)',
        '        [1] aggregate count(1) by status',
        '          scan status',
        '    project status',
        '      same as [1]',
      ],
    ],
  ])('EXPLAIN %s', (sql, lines) => {
    expect(plan(`EXPLAIN ${sql}`).roots[0].rows.flat()).toEqual(lines);
  });

  test.each([
    ['SELECT path FROM log', 'input', [], []],
    ['SELECT path FROM log LIMIT 1', 'total', [], []],
    ['SELECT count(*), path FROM log GROUP BY path', 'key', [1], [true]],
    ['SELECT path FROM log GROUP BY path ORDER BY count(*)', 'total', [0], [false]],
    ['SELECT n, path FROM (SELECT path, count(*) n FROM log GROUP BY 1) WHERE n > 1', 'key', [1], [true]],
    ['SELECT n FROM (SELECT path, count(*) n FROM log GROUP BY 1) ORDER BY n', 'total', [], [true]],
    ['SELECT DISTINCT count(*) FROM log GROUP BY path', 'key', [0], [false, true]],
  ])('order and keys of %s', (sql, order, keyColumns, ordered) => {
    const { outputs, stages } = cutStages(plan(sql));
    expect(outputs).toMatchObject([{ order, keyColumns }]);
    expect(stages.flatMap(({ source }) => source.ordered ?? [])).toEqual(ordered);
  });
});
