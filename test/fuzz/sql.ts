// A mutated query ends in a result or in a clean error.

import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { functions } from '../../src/functions/table.ts';
import { query, writeResult } from '../../src/index.ts';
import { AGGREGATE_NAMES } from '../../src/sql/bind/aggregates.ts';
import { randomQuery } from '../sql/differential/queries.ts';
import { accessLog, csvLog, jsonLog } from '../sql/differential/records.ts';
import { mutate, NUMBERS } from './mutate.ts';
import { unlessRefused } from './refusals.ts';

export const LOGS = [accessLog(), csvLog(), jsonLog()];
const NAMES = Object.keys(functions).filter((name) => !name.startsWith('$'));
const WORDS = `SELECT DISTINCT ALL FROM log WHERE GROUP BY HAVING ORDER DESC NULLS LIMIT OFFSET AS AND OR NOT IS NULL IN
  BETWEEN LIKE ILIKE ESCAPE CASE WHEN THEN ELSE END CAST TRY_CAST FILTER INTERVAL EXCLUDE EXTRACT JOIN OVER DATE TIMESTAMP
  BIGINT DOUBLE VARCHAR BOOLEAN line file ( ) , ; . * / // % + - || :: = <> < >= ~ ' " -- /* */ [ $1 é 😀`.split(/\s+/);
const TEXTS = [
  ...[
    '',
    ' ',
    'a',
    '%',
    '_%_',
    '\\',
    '(',
    '(a*)*(b)',
    '\\1',
    '[^/]+',
    'g',
    'é😀',
    '%Y-%m-%d %H',
    '%',
    '%-d%z',
    'day',
    'week',
  ],
  ...[
    '2024-03-31 02:30:00',
    '0001-01-01',
    '9999-12-31 23:59:59',
    '1 month',
    '10.0.0.0/8',
    '::/0',
    'Asia/Tokyo',
    'nan',
    'inf',
  ],
].map((text) => `'${text}'`);
const VALUES = {
  text: TEXTS,
  integer: [...NUMBERS.filter((text) => /^-?\d{1,19}$/.test(text)), '1', '2', '-3'],
  float: [...NUMBERS, '(0 / 0)', '(-1 / 0)', '1e308'],
  boolean: ['true', 'false'],
  time: [
    "TIMESTAMP '2024-03-31 02:30:00'",
    "TIMESTAMP '0001-01-01'",
    "TIMESTAMP '9999-12-31 23:59:59'",
    'to_timestamp(9e12)',
  ],
  date: ["DATE '2024-02-29'", "DATE '9999-12-31'"],
  interval: [
    'INTERVAL 0 SECOND',
    'INTERVAL 90 MINUTE',
    'INTERVAL 1 MONTH',
    "INTERVAL '-1 day'",
    'INTERVAL 99999999 DAY',
  ],
};
const ANY_VALUE = [...Object.values(VALUES).flat(), 'NULL'];
const TOKEN = /'[^']*'|[\w.]+|\S/g;

/** A call of any function or operator, mostly with the right types, on the ends of their ranges. */
function extremeValue(random, columns, type, depth) {
  const overloads = NAMES.flatMap((name) => functions[name].map((overload) => ({ name, ...overload })));
  const { name, parameters } = random.pick(overloads.filter(({ returns }) => !type || returns === type)) ?? {};
  const inner = (wanted) => extremeValue(random, columns, wanted, depth - 1);
  if (depth > 0 && random.chance(0.15)) return `(${inner(type)} ${random.pick([...'+-*/%', '//', '||'])} ${inner()})`;
  if (depth > 0 && name && random.chance(0.7)) return `${name}(${parameters.map(inner).join(', ')})`;
  const own = Object.keys(columns).filter((column) => columns[column] === type);
  return random.pick(
    random.chance(0.05) ? ANY_VALUE : own.length > 0 && random.chance(0.4) ? own : (VALUES[type] ?? ANY_VALUE),
  );
}

function mutateTokens(random, sql) {
  const tokens = sql.match(TOKEN) ?? [];
  const at = random.below(tokens.length);
  const kin = /^['\d]/.test(tokens[at]) ? ANY_VALUE : tokens[at + 1] === '(' ? [...NAMES, ...AGGREGATE_NAMES] : WORDS;
  const from = random.below(tokens.length);
  const put = random.pick([
    [],
    [random.pick(kin)],
    [random.pick(kin)],
    [random.pick(WORDS), tokens[at]],
    tokens.slice(from, from + 5),
  ]);
  return tokens.toSpliced(at, 1, ...put).join(' ');
}

function mutatedQuery(random, columns) {
  const value = extremeValue(random, columns, undefined, 2);
  const sql = random.pick([
    ...new Array(3).fill(randomQuery(random, columns).ours),
    `SELECT ${value} FROM log`,
    `SELECT ${value} AS v, ${random.pick(AGGREGATE_NAMES)}(${extremeValue(random, columns, undefined, 1)}) FROM log GROUP BY 1`,
  ]);
  return random.pick([
    () => sql,
    () => mutate(random, sql, WORDS),
    () => mutateTokens(random, sql),
    () => mutateTokens(random, mutateTokens(random, sql)),
    () => sql.replace(TOKEN, (token) => (/^['\d]/.test(token) && random.chance(0.3) ? random.pick(ANY_VALUE) : token)),
  ])();
}

export function writeLog(folder, { file, header, line }, rows) {
  writeFileSync(join(folder, file), [header ?? [], rows.map(line)].flat().join('\n'));
  return join(folder, file);
}

export async function fuzzSql(random, folder) {
  const log = random.pick(LOGS);
  const sql = mutatedQuery(random, log.columns);
  const to = random.pick(['rows', 'rows', 'tsv', 'csv', 'json', 'table', 'parquet']);
  const options = {
    input: writeLog(folder, log, log.rows.slice(0, 40)),
    tz: random.pick(['UTC', 'Europe/Berlin']),
    threads: 1,
  };
  writeFileSync(join(folder, 'query.sql'), `-- ${to}, ${options.tz}\n${sql}`);
  const output = join(folder, 'output');
  const result = await unlessRefused(
    to === 'rows' ? query(sql, options) : writeResult(sql, { ...options, to, output }),
  );
  if (result && to === 'json') assert.equal(JSON.parse(readFileSync(output, 'utf8')).length, result.output_rows);
  return result ? 'answered' : 'refused';
}
