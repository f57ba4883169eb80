// What the comparison with DuckDB cannot show: names, options, untyped text, and where logfold differs on purpose.

import { describe, expect, test } from 'vitest';
import { query } from '../../dist/index.js';
import { topQuery } from '../../src/sql/top-query.ts';
import { fileWith } from '../support/helpers.ts';

/** A function that runs a query on a log of these lines. */
function logOf(name, lines) {
  return async (sql, options = {}) => (await query(sql, { input: fileWith(lines.join('\n'), name), ...options })).rows;
}

const cells = (rows) => rows.map((row) => Object.values(row).map(String).join(' ')).join(', ');
const repeat = (count, make) => Array.from({ length: count }, (_, index) => make(index));

const access = logOf('access.log', [
  '192.0.2.1 - ann [05/Mar/2024:10:00:00 +0100] "GET /a HTTP/1.1" 200 1500',
  '192.0.2.2 - - [05/Mar/2024:23:30:00 +0100] "GET /b HTTP/1.1" 404 20',
  '192.0.2.1 - ann [06/Mar/2024:00:00:00 +0100] "POST /a HTTP/1.1" 500 -',
  '192.0.2.3 - bob [01/Apr/2024:08:00:00 +0100] "GET /c HTTP/1.1" 200 2500',
]);

const json = logOf('events.jsonl', [
  '{"id":9007199254740993,"size":10,"Size":"big","request":{"host":"example.com"},"名字":"甲","ok":true,"at":"2024-03-05"}',
  '{"id":2,"size":9,"Size":"small","log":{"level":"warn"},"ok":false,"at":"2024-03-06","note":"n/a"}',
  '{"id":3,"size":2.5,"@tag":"x","note":"7"}',
]);

describe('queries', () => {
  test.each([
    ['select USER, log.Status from LOG /* a /* nested */ comment */ limit 1; -- done', 'ann 200'],
    ['SELECT l.path FROM log AS l OFFSET 3', '/c'],
    ['SELECT * EXCLUDE (path) FROM (SELECT path, status FROM log) LIMIT 1', '200'],
    ['SELECT bytes // 1000 AS k, k + 1 FROM log WHERE k > 1', '2 3'],
    ['SELECT -status AS status FROM log WHERE status > 400 ORDER BY status', '-500, -404'],
    ['SELECT path, sum(bytes) AS bytes FROM log GROUP BY path HAVING bytes > 100 ORDER BY -bytes', '/c 2500, /a 1500'],
    ['SELECT status // 100 AS status FROM log GROUP BY status // 100 HAVING status // 100 > 2 AND status < 5', '4'],
    ['SELECT method, 1 AS one, count(*) FROM log GROUP BY ALL ORDER BY ALL DESC', 'POST 1 1, GET 1 3'],
    ["SELECT 'all', count(*) FROM log WHERE false GROUP BY 1", ''],
    ["SELECT 'all', count(*), max(path) FROM log WHERE false", 'all 0 null'],
    ['SELECT month(time_bucket(INTERVAL 2 MONTH, time)), count(*) FROM log GROUP BY 1', '3 4'],
    ["SELECT epoch(avg(time - '2024-03-05 10:00')) FROM log WHERE method = 'GET' AND bytes < 2000", '24300'],
    ['SELECT hour(time + INTERVAL (status // 100) HOUR - 2 * INTERVAL 30 MINUTE) FROM log LIMIT 1', '11'],
    ["SELECT position('b' IN path), trim(LEADING '/' FROM path) FROM log WHERE status LIKE '4%'", '2 b'],
    [
      'SELECT -2 ^ 2, 7 / 2, -7 // 2, 7 % 0, 2.5::INT, 25e-1::INT, 1.239::DECIMAL(5, 2) FROM log LIMIT 1',
      '4 3.5 -3 null 3 2 1.24',
    ],
    ["SELECT -9223372036854775807, status < '200.4' FROM log LIMIT 1", '-9223372036854775807 true'],
    [topQuery('method, status // 100 AS hits', 2), 'GET 2 2, GET 4 1'],
  ])('%s', async (sql, expected) => {
    expect(cells(await access(sql))).toBe(expected);
  });

  test('result columns have names of their own', async () => {
    const [row] = await access('SELECT PATH, path, count( * ) FROM log GROUP BY 1');
    expect(Object.keys(row)).toEqual(['path', 'path_1', 'count( * )']);
  });

  test.each([
    ['OR', repeat(2600, (at) => `bytes = ${at}`).join(' OR ')],
    ['AND', repeat(1000, (at) => `bytes <> ${at + 5000}`).join(' AND ')],
    ['IN', `bytes IN (${repeat(5000, String)})`],
    ['nested BETWEEN', repeat(40, String).reduce((inner) => `(${inner} BETWEEN 1 AND 2500)`, 'bytes')],
  ])('a long %s runs', async (_, condition) => {
    expect(cells(await access(`SELECT count(*) FROM log WHERE ${condition}`))).toBe('3');
  });
});

describe('untyped text', () => {
  test.each([
    ['SELECT request.host, 名字, size, Size FROM log LIMIT 1', 'example.com 甲 10 big'],
    ['SELECT count(log.level), count(@tag) FROM log', '1 1'],
    ['SELECT sum(id), max(id + 1) FROM log', '9007199254740998 9007199254740994'],
    ['SELECT size FROM log ORDER BY size', '2.5, 9, 10'],
    ['SELECT size FROM log ORDER BY size::VARCHAR', '10, 2.5, 9'],
    ['SELECT DISTINCT size FROM log', '2.5, 9, 10'],
    ['SELECT size // 2, size % 2 FROM log', '5 0, 4 1, 1.25 0.5'],
    ['SELECT id FROM log WHERE NOT ok', '2'],
    ['SELECT id FROM log WHERE "at" > DATE \'2024-03-05\'', '2'],
    ['SELECT sum(TRY_CAST(note AS INT)) FROM log', '7'],
    ["SELECT sum(note) FILTER (WHERE note <> 'n/a') FROM log", '7'],
    ["SELECT sum(CASE WHEN note <> 'n/a' THEN note + 0 END) FROM log", '7'],
  ])('%s', async (sql, expected) => {
    expect(cells(await json(sql))).toBe(expected);
  });

  test.each(['SELECT sum(note) FROM log', 'SELECT id FROM log WHERE note'])('fails the run: %s', async (sql) => {
    await expect(json(sql)).rejects.toMatchObject({ name: 'RunError', message: expect.stringContaining('TRY_CAST') });
  });
});

describe('options', () => {
  test.each([
    [{ since: '2024-03-06' }, '500, 200'],
    [{ since: '2024-03-06', tz: 'UTC' }, '200'],
    [{ since: '2024-03-05 10:00:01', until: '2024-03-05T23:00:00Z' }, '404'],
    [{ since: '24h' }, ''],
    [{ until: '30m', where: "path = '/a'" }, '200, 500'],
  ])('%j picks the records of the log under a subquery', async (options, expected) => {
    expect(cells(await access('SELECT s FROM (SELECT status AS s FROM log)', options))).toBe(expected);
  });
});
