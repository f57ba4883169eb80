// The kernel's search beside re2js's own, on what it treats specially. DuckDB is the judge in duckdb.test.ts.

import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { RE2JS } from 're2js';
import { expect, test } from 'vitest';
import { writeResult } from '../../dist/index.js';
import { folder, logOf, sample, select, textOf, valuesOf } from './helpers.ts';

const ATOMS = String.raw`a a b k . \d \S \w \W [ab] [^a] [^中] \pL \p{Han} 中 É 😀 abk`.split(' ');
const quantifier = fc.constantFrom('', '', '*', '+', '?', '*?', '+?', '??', '{2}', '{0,3}');
const joined = (...parts) => fc.tuple(...parts).map((texts) => texts.join(''));
const { pattern } = fc.letrec((tie) => ({
  term: fc.oneof(
    { maxDepth: 2 },
    { weight: 6, arbitrary: joined(fc.constantFrom(...ATOMS), quantifier) },
    {
      weight: 3,
      arbitrary: joined(
        fc.constantFrom('(', '(', '(?i:', '(?m:', '(?s:'),
        tie('pattern'),
        fc.constant(')'),
        quantifier,
      ),
    },
    { weight: 1, arbitrary: fc.constantFrom('^', '$', '\\b', '\\B', '') },
  ),
  sequence: fc.array(tie('term'), { minLength: 1, maxLength: 3 }).map((terms) => terms.join('')),
  pattern: fc.array(tie('sequence'), { minLength: 1, maxLength: 2 }).map((sequences) => sequences.join('|')),
}));

function expected({ s, p }) {
  const matcher = RE2JS.compile(p).matcher(s);
  const isFound = matcher.find();
  const group = (number) => (isFound && number <= matcher.groupCount() && matcher.group(number)) || '';
  return [isFound, group(0), group(1), group(2)];
}

test('nested repeats, empty rounds and long runs match as in re2js', async () => {
  const units = [...'aabkK1 \né中文😀\u212a', 'abk', 'a'.repeat(20), '中'.repeat(7)];
  const texts = [...(await sample(textOf(units, 10), 15)), `${'ab'.repeat(3000)}k`];
  const records = (await sample(pattern, 300)).flatMap((p) => texts.map((s) => ({ s, p })));
  const found = await select(
    ['regexp_matches(s, p)', ...[0, 1, 2].map((group) => `regexp_extract(s, p, ${group})`)],
    logOf(records),
  );
  for (const [index, record] of records.entries()) expect(found[index], record.p).toEqual(expected(record));
});

test('results are right where values repeat, and where they stop repeating', async () => {
  const texts = Array.from({ length: 60_000 }, (_, index) => `id=${index < 10_000 ? index % 7 : index};`);
  expect(await valuesOf(String.raw`regexp_extract(s, '=(\d+)', 1)`, texts)).toEqual(texts.map((s) => s.slice(3, -1)));
});

test('a byte that is not UTF-8 is one character, and is kept', async () => {
  const [input, output] = [join(folder, 'bytes.log'), join(folder, 'bytes.tsv')];
  writeFileSync(input, Buffer.from('<\xff\xe4\xb8>\n', 'latin1'));
  const list = String.raw`regexp_extract(line, '<(.{3})>', 1), regexp_replace(line, '\x{fffd}', '?')`;
  await writeResult(`SELECT ${list} FROM log`, { input, format: 'lines', output });
  expect(readFileSync(output, 'latin1')).toBe('\xff\xe4\xb8\t<?\xe4\xb8>\n');
});

test('a replacement from a column is checked against its pattern', async () => {
  expect(await valuesOf("regexp_replace('ab', '(a)', s)", ['\\1\\1', '\\\\2', null])).toEqual(['aab', '\\2b', null]);
  await expect(valuesOf("regexp_replace('ab', '(a)', s)", ['x', '\\2'])).rejects.toThrow(/line 2: .*\\0 to \\1/);
});

test('a row whose text is NULL gives NULL, even with a bad pattern or replacement', async () => {
  const input = logOf([
    { s: 'ab', p: 'a', r: 'c' },
    { s: null, p: '(', r: '\\9' },
  ]);
  expect(await select(['regexp_matches(s, p)', "regexp_replace(s, 'a', r)"], input)).toEqual([
    [true, 'cb'],
    [null, null],
  ]);
});

test('many patterns may take turns', async () => {
  const records = Array.from({ length: 9000 }, (_, index) => ({
    s: `${index % 700}-${index}`,
    p: `^${index % 700}-(.*)`,
  }));
  const found = await select(['regexp_extract(s, p, 1)'], logOf(records));
  expect(found.flat()).toEqual(records.map((_, index) => String(index)));
});

test('what one match may spend on going back does not grow with the text after it', async () => {
  const run = 'a'.repeat(24);
  expect(await valuesOf("regexp_replace(s, '(a+)+b|c', '-', 'g')", [`${run}c`.repeat(8000)])).toEqual([
    `${run}-`.repeat(8000),
  ]);
});
