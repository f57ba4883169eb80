import { gzipSync, zstdCompressSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { logfold, scratch } from '../support/helpers.ts';

const log = (count, last = 'end') =>
  `${Array.from({ length: count - 1 }, (_line, index) => `step ${index} done\n`).join('')}${last}\n`;
const WHOLE = log(20_000);
const START = WHOLE.slice(0, WHOLE.indexOf('step 9000 '));
const count = (files, ...inputs) => logfold(['count', ...inputs], { cwd: scratch(files) });

test.each([
  [{ 'a.log': WHOLE, 'a.log.gz': gzipSync(WHOLE) }, /^[^\n]*a\.log\.gz: .* a\.log,/],
  [{ 'a.log': START, 'a.log.old.zst': zstdCompressSync(WHOLE) }, /a\.log: .* a\.log\.old\.zst,/],
  [{ 'a.log.1~': START, 'a.log.1.bak': WHOLE, 'a.log.1.gz.orig': gzipSync(START) }, /a\.log\.1~: .* a\.log\.1\.bak,/],
])('of copies, the longest is read and the others are named: %#', (files, notice) => {
  for (const inputs of [['*'], Object.keys(files)])
    expect(count(files, ...inputs)).toMatchObject({ stdout: '20000\n', stderr: expect.stringMatching(notice) });
  expect(count(files, '.').stdout).toBe('20000\n');
});

test.each([
  ['differ at their very end', { 'a.log': WHOLE, 'a.log.gz': gzipSync(log(20_000, 'END')) }, ['.']],
  ['are rotations', { 'a.log': WHOLE, 'a.log.1.gz': gzipSync(WHOLE) }, ['.']],
  ['lie in two folders', { 'x/a.log': WHOLE, 'y/a.log.bak': WHOLE }, ['.']],
  ['are one that is named twice', { 'a.log.gz': gzipSync(WHOLE) }, ['a.log.gz', 'a.log.gz']],
])('both files are read if they %s', (_how, files, inputs) => {
  expect(count(files, ...inputs)).toMatchObject({ stdout: '40000\n', stderr: '' });
});

test('a copy that is left out is not overwritten by the result', () => {
  expect(count({ 'a.log': WHOLE, 'a.log.bak': WHOLE }, 'a.log', 'a.log.bak', '-o', 'a.log.bak').status).toBe(2);
});

test("only hidden names and Hadoop's markers are passed over", () => {
  const markers = ['.a', '_SUCCESS', '_temporary/0/a', '_spark_metadata/0', '_committed_71', 'a.log._COPYING_'];
  const names = [...markers, '_.example.com.log', '_default/a.log', '_metadata.log'];
  const files = Object.fromEntries(names.map((name) => [name, 'up\n']));
  expect(['.', '*', '**', '_temp*'].map((input) => count(files, input).stdout).join('')).toBe('3\n3\n3\n1\n');
});
