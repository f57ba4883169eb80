import { DuckDBInstance } from '@duckdb/node-api';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { logOf, orNull, sample, select, textOf } from './helpers.ts';

const duckdb = await (await DuckDBInstance.create()).connect();

/** Numbers agree to 15 digits, but integers exactly. */
function comparable(value) {
  if (typeof value !== 'number' && typeof value !== 'bigint') return value;
  return typeof value === 'bigint' || Number.isSafeInteger(value) ? `${value}` : value.toPrecision(15);
}

/** `columns` maps a name to what it is cast to. An expression may be a pair: ours, and DuckDB's spelling of it. */
async function expectAsDuckdb(expressions, columns, records, tz = 'UTC') {
  const input = logOf(records);
  const casts = Object.entries(columns).map(([name, type]) => `CAST(${name} AS ${type}) AS ${name}`);
  const ours = expressions.map((expression) => [expression].flat()[0]);
  const theirs = expressions.map((expression) => [expression].flat().at(-1));
  const actual = await select(ours, input, { tz, from: `(SELECT ${casts} FROM log)` });

  const texts = Object.keys(columns).map((name) => `${name}: 'VARCHAR'`);
  await duckdb.run(`SET TimeZone = '${tz}'`);
  const source = `(SELECT ${casts} FROM read_json('${input}', columns = {${texts}}))`;
  const expected = (await duckdb.runAndReadAll(`SELECT ${theirs} FROM ${source}`)).getRows();

  expect(actual).toHaveLength(records.length);
  const differences = ours.flatMap((expression, column) => {
    const row = records.findIndex((_, at) => comparable(actual[at][column]) !== comparable(expected[at][column]));
    return row < 0
      ? []
      : [{ expression, ...records[row], actual: actual[row][column], expected: expected[row][column] }];
  });
  expect(differences).toEqual([]);
}

describe('values match DuckDB', () => {
  test('text', async () => {
    const units = [...'aabB,, %_\t\u00a0ßİΣé中😀', 'e\u0301'];
    const small = orNull(fc.integer({ min: -9, max: 9 }));
    const records = await sample(
      fc.record({ s: orNull(textOf(units, 8)), t: orNull(textOf(units, 2)), m: small, n: small }),
      1500,
    );
    await expectAsDuckdb(
      [
        ...'lower upper length strlen trim ltrim rtrim reverse md5 sha256'.split(' ').map((name) => `${name}(s)`),
        ...'trim ltrim rtrim strpos instr contains starts_with ends_with concat'
          .split(' ')
          .map((name) => `${name}(s, t)`),
        ...'substr left right repeat'.split(' ').map((name) => `${name}(s, n)`),
        ...['contains', 'starts_with', 'ends_with'].flatMap((name) =>
          ['%', '_', '\\', '', 'é'].map((part) => `${name}(s, '${part}')`),
        ),
        'substring(s, m, n)',
        "replace(s, t, '$&')",
        'split_part(s, t, n)',
        "lpad(s, n, t || '.')",
        "rpad(s, n, t || '.')",
        'concat_ws(t, s, n, s)',
        's || t',
        "s LIKE '%' || t || '%'",
        "s LIKE t || '_%' || t",
        "s ILIKE '%É%'",
        "s LIKE '%,' || t || 'a%' ESCAPE ','",
      ],
      { s: 'VARCHAR', t: 'VARCHAR', m: 'INTEGER', n: 'INTEGER' },
      records,
    );
  });

  test('long texts', async () => {
    const place = fc.integer({ min: -130, max: 130 });
    const long = (units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 120, size: 'max' });
    const s = fc.oneof(long([...'abAZ@[,']), long([...'abZ,,中文、']), long([...'aB,éǅ😀']));
    await expectAsDuckdb(
      [
        ...'lower upper length'.split(' ').map((name) => `${name}(s)`),
        ...'substr left right'.split(' ').map((name) => `${name}(s, n)`),
        ...["''", "','", "'ab'", "',中'"].flatMap((part) => [
          `split_part(s, ${part}, n // 10)`,
          `strpos(s, ${part} || 'a')`,
          `replace(s, ${part}, 'xyz')`,
          `replace(s, ${part}, '')`,
        ]),
        'substring(s, m, n)',
      ],
      { s: 'VARCHAR', m: 'INTEGER', n: 'INTEGER' },
      await sample(fc.record({ s, m: place, n: place }), 600),
    );
  });

  test('constant regular expressions, whose plain parts are searched for first', async () => {
    const patterns = String.raw`abk ab?ka abk+a a(bka|kab)? (abk|aab)a abk|b (?:abk){0,1}b (?i)ABK (?i:aab)k
      a%_b a\.b a.b (aab)*k ^aab|kka$ a{2}bk (a|b)abk`.split(/\s+/);
    const units = ['a', 'a', 'b', 'k', 'abk', 'aab', 'ABK', 'a%_b', '.', '\u212a'];
    await expectAsDuckdb(
      patterns.flatMap((pattern) => [
        `regexp_matches(s, '${pattern}')`,
        `regexp_matches(s, '${pattern}', 'i')`,
        `regexp_matches(s, '${pattern}', 'l')`,
        `regexp_full_match(s, '${pattern}')`,
        `regexp_extract(s, '${pattern}')`,
      ]),
      { s: 'VARCHAR' },
      await sample(fc.record({ s: orNull(textOf(units, 5)) }), 1500),
    );
  });

  test('numbers', async () => {
    const float = fc.oneof(
      fc.integer({ min: -4000, max: 4000 }).map((n) => n / 8),
      fc.integer().map((n) => n / 1000),
    );
    const whole = fc.oneof(fc.integer({ min: -2000, max: 2000 }), fc.bigInt(-(2n ** 62n), 2n ** 62n)).map(String);
    const records = await sample(
      fc.record({ x: orNull(float), i: orNull(whole), n: fc.integer({ min: -4, max: 4 }) }),
      500,
    );
    await expectAsDuckdb(
      [
        ...'abs sign round trunc'.split(' ').flatMap((name) => [`${name}(x)`, `${name}(i)`]),
        ...'floor ceil sqrt'.split(' ').map((name) => `${name}(x)`),
        ...'ln log log2 log10'.split(' ').map((name) => `round(${name}(x), 9)`),
        'round(x, n)',
        'round(i, n)',
        'trunc(x, n)',
        'trunc(i, n)',
        'floor(n)',
        'pow(2, n)',
        'round(exp(n), 9)',
        'round(log(3, x), 9)',
        'x % n',
      ],
      { x: 'DOUBLE', i: 'BIGINT', n: 'INTEGER' },
      records,
    );
  });

  test.each(['UTC', 'America/New_York', 'Asia/Kolkata', 'Europe/London'])('times in %s', async (tz) => {
    const changes = [
      '2024-03-10T07:00Z',
      '2024-11-03T06:00Z',
      '2024-03-31T01:00Z',
      '2024-10-27T01:00Z',
      '2021-01-01T00:00Z',
    ];
    const near = fc
      .tuple(fc.constantFrom(...changes), fc.integer({ min: -120, max: 120 }))
      .map(([at, quarters]) => Date.parse(at) + quarters * 900_000);
    const time = fc.oneof(near, fc.integer({ min: -1e11, max: 2e12 })).map((at) => new Date(at).toISOString());
    const records = await sample(fc.record({ t: orNull(time), u: time }), 1000);
    const units = 'millisecond second minute day week month quarter year'.split(' ');
    const layout = '%d/%b/%Y:%H:%M:%S';
    await expectAsDuckdb(
      [
        ...units.flatMap((unit) => [
          `epoch(date_trunc('${unit}', t))`,
          `date_part('${unit}', t)`,
          `date_diff('${unit}', t, u)`,
        ]),
        `date_part('hour', t)`,
        // DuckDB moves the first of two hours with the same name into the second.
        ["epoch(date_trunc('hour', t))", 'epoch(t) - minute(t) * 60 - millisecond(t) / 1000'].map(
          (sql) => `round(${sql})`,
        ),
        ...'year month day hour minute second dayofweek isodow dayofyear isoyear dayname monthname epoch epoch_ms'
          .split(' ')
          .map((name) => `${name}(t)`),
        ...'aAwudbBmyYGHIpMSfgnzZjUWVcxXT%'.split('').map((letter) => `strftime(t, '%${letter}')`),
        "strftime(t, '%-d.%-m.%-y %-H %-I %-M %-S %-j')",
        ...['5 minutes', '2 months'].map((width) => [
          `epoch(time_bucket(INTERVAL '${width}', t))`,
          `epoch(time_bucket(INTERVAL '${width}', t, '${tz}'))`,
        ]),
        ...['1 day', '-1 day', '1 month', '-13 months'].map((span) => `epoch(t + INTERVAL '${span}')`),
        ...[layout, '%y%j %I.%M %p', '%A, %B %-d %Y %T.%f'].map((format) => [
          `epoch(strptime(strftime(t, '${format}'), '${format}'))`,
          `epoch(strptime(strftime(t, '${format}'), '${format}')::TIMESTAMPTZ)`,
        ]),
        `epoch(strptime(strftime(t, '${layout} %z'), '${layout} %z'))`,
        'epoch(to_timestamp(epoch(t)))',
        'epoch_ms(epoch_ms(epoch_ms(t)))',
        'CAST(CAST(t AS DATE) AS VARCHAR)',
        'epoch(CAST(CAST(t AS DATE) AS TIMESTAMPTZ))',
      ],
      { t: 'TIMESTAMPTZ', u: 'TIMESTAMPTZ' },
      records,
      tz,
    );
  });

  test('generated regular expressions', async () => {
    const atom = fc.constantFrom(
      ...String.raw`a b B k . \d \s \S \w \W \. [ab] [^a] [a-c1] [\s-] [^\S] [[:alpha:]] é \x41`.split(' '),
    );
    const quantifier = fc.constantFrom('', '', '', '*', '+', '?', '*?', '+?', '??', '{2}', '{1,2}');
    const { choice } = fc.letrec((tie) => ({
      group: fc.tuple(fc.constantFrom('(', '(', '(?:', '(?i:'), tie('choice')).map(([open, body]) => `${open}${body})`),
      term: fc.oneof(
        { maxDepth: 1 },
        { weight: 5, arbitrary: fc.tuple(atom, quantifier).map((parts) => parts.join('')) },
        {
          weight: 2,
          arbitrary: fc.tuple(tie('group'), fc.constantFrom('', '', '?', '{2}')).map((parts) => parts.join('')),
        },
        { weight: 1, arbitrary: fc.constantFrom('^', '$', '\\b') },
      ),
      sequence: fc.array(tie('term'), { minLength: 1, maxLength: 3 }).map((terms) => terms.join('')),
      choice: fc.array(tie('sequence'), { minLength: 1, maxLength: 2 }).map((sequences) => sequences.join('|')),
    }));
    const texts = await sample(textOf([...'aaabbABk1 .-\n\v\u00a0é😀'], 8), 12);
    const records = (await sample(choice, 120)).flatMap((p) => texts.map((s) => ({ s, p })));
    await expectAsDuckdb(
      [
        'regexp_matches(s, p)',
        "regexp_full_match(s, p, 'is')",
        "regexp_matches(s, p, 'l')",
        'regexp_extract(s, p)',
        'regexp_extract(s, p, 1)',
        "regexp_extract(s, p, 2, 'i')",
        "regexp_replace(s, p, '<\\0>')",
        "regexp_replace(s, '(' || p || ')', '\\\\\\1$1', 'g')",
      ],
      { s: 'VARCHAR', p: 'VARCHAR' },
      records,
    );
  });
});
