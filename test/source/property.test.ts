// On generated logs with odd lines, the engine agrees with the plain reference in test/reference, however the input is
// cut up. LOGFOLD_RUNS and LOGFOLD_SEED make a longer or a different search.

import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, test } from 'vitest';
import { bytesOf, expectSame, KINDS, readWithLibrary, referenceOf } from '../reference/compare.ts';
import { WRAPPERS } from '../reference/containers.ts';
import { anyLine, debris, LINES, lineEnd } from '../reference/generators.ts';
import { scratch } from '../support/helpers.ts';
import { withWorkers } from '../support/workers.ts';

const SEARCH = {
  numRuns: Number(process.env.LOGFOLD_RUNS ?? 25),
  seed: Number(process.env.LOGFOLD_SEED ?? 1),
};

const size = fc.oneof(fc.integer({ min: 16, max: 300 }), fc.integer({ min: 300, max: 9000 }), fc.constant(undefined));
const cutting = fc.record({ chunkBytes: size, splitBytes: size, threads: fc.constant(1) });

function logOf(kind, wrapper) {
  const wrap = WRAPPERS[wrapper]?.wrap ?? ((line) => [line]);
  const entry = fc
    .tuple(debris, anyLine(LINES[kind]), fc.nat(400), lineEnd)
    .map(([before, line, cut, end]) => `${before}${wrap(line, cut).join(end)}${end}`);
  const first = KINDS[kind].first.map((line) => `${wrap(line, line.length)}\n`).join('');
  return fc
    .tuple(debris, fc.array(entry, { maxLength: 40, size: 'max' }), fc.boolean())
    .map(([before, entries, isEnded]) => before + first + entries.join('').replace(isEnded ? '' : /(\r\n|\r|\n)$/, ''));
}

async function expectAgreement(kind, wrapper) {
  const folder = scratch({ 'empty.log': '' });
  const agrees = async (text, options, pick) => {
    const expected = referenceOf(kind, text, wrapper);
    const bytes = bytesOf(text);
    const all = Object.keys(expected.rows[0]);
    for (const columns of [all, [all[pick % all.length]]])
      expectSame(await readWithLibrary(folder, kind, bytes, columns, options), expected, bytes, columns);
  };
  await fc.assert(fc.property(logOf(kind, wrapper), cutting, fc.nat(), agrees), SEARCH);

  const agreesOnWorkers = async (text, chunkBytes, splits, threads) => {
    const [expected, bytes] = [referenceOf(kind, text, wrapper), bytesOf(text)];
    const columns = Object.keys(expected.rows[0]);
    // The main thread takes the first task, and a table with line breaks in its cells has only one.
    const input = [join(folder, 'empty.log'), join(folder, 'a.log')];
    const options = { input, chunkBytes, splitBytes: Math.ceil(bytes.length / splits), threads };
    expectSame(
      await withWorkers(() => readWithLibrary(folder, kind, bytes, columns, options)),
      expected,
      bytes,
      columns,
    );
  };
  // A worker takes longer to start than a case takes to run.
  const fewer = { ...SEARCH, numRuns: Math.ceil(SEARCH.numRuns / 5) };
  const [splits, threads] = [fc.integer({ min: 4, max: 60 }), fc.integer({ min: 2, max: 3 })];
  await fc.assert(fc.property(logOf(kind, wrapper), size, splits, threads, agreesOnWorkers), fewer);
}

describe('a generated log is read as the reference reads it', () => {
  test.each(Object.keys(KINDS))('%s', (kind) => expectAgreement(kind));

  test.each([
    ['access', 'docker'],
    ['access', 'kubernetes'],
    ['json', 'compose'],
    ['lines', 'kubectl'],
  ])('%s inside %s', expectAgreement);
});

describe('a boundary may lie at any byte', () => {
  const access = KINDS.access.first[0];
  const piece = '2024-03-05T10:00:00Z stdout';
  test.each([
    ['lines', 'a\r\nb\rc\n\r\n\r\r\n\0\0\0d\r\n\uFEFFé\n\n\0\0\r\r'],
    ['access', `${access}\r\nx\r\r\n${access} "a\r\0\0\uFEFF${access}`],
    ['commas', 'name,note,place\r\na,b,c\r\nd,"e\r\n\rf",g\rh,"i,j\nk,l,"m\n"\r\n,,\r\n"n'],
    ['lines', `${piece} F a\r\n${piece} P b\r\n${piece} P c\r${piece} F d\n${piece} F e`, 'kubernetes'],
  ])('%s %#', async (kind, text, wrapper) => {
    const [folder, bytes, expected] = [scratch(), bytesOf(text), referenceOf(kind, text, wrapper)];
    for (let at = 1; at <= bytes.length; at += 1 + Math.floor(at / 80)) {
      for (const options of [{ chunkBytes: at }, { splitBytes: at, threads: 1 }])
        expectSame(await readWithLibrary(folder, kind, bytes, ['line'], options), expected, bytes, ['line']);
    }
  });
});
