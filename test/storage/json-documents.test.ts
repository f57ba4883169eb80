import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { query } from '../../dist/index.js';
import { objectLines } from '../../src/storage/object-lines.ts';
import { COMMAND, fileWith, logfold, PEAK_MEMORY, scratch } from '../support/helpers.ts';
import { withWorkers } from '../support/workers.ts';

async function read(text) {
  const rejects = join(scratch(), 'rejects');
  const options = { input: fileWith(text, 'a.json'), rejects, maxSkipped: '100%' };
  const { rows, counters, notices } = await query('SELECT n FROM log', options);
  return { numbers: rows.map(({ n }) => n).join(' '), rejected: readFileSync(rejects, 'utf8'), counters, notices };
}

async function linesOf(text, blockBytes) {
  const bytes = Buffer.from(text);
  async function* blocks() {
    for (let at = 0; at < bytes.length; at += blockBytes) yield Buffer.from(bytes.subarray(at, at + blockBytes));
  }
  return Buffer.concat(await Array.fromAsync(objectLines(blocks()), (block) => Buffer.from(block))).toString();
}

test.each([
  '[{"n":1},{"n":2},{"n":3}]',
  '\uFEFF[\r\n  {\r\n    "n": 1\r\n  },\r\n  {"n": 2}, {\r\n "n": 3}\r\n]\r\n',
  '{"Records":[{"n":1},{"n":2}]}{"Records":[]}\n{ "Records" : [\n{"n":3}\n] }',
  '{"n":1}{"n":2,"text":"}{\\"n\\":9}\\\\"} {"n":3}',
  '{"n":1}\n{\n  "n": 2,\n  "list": [\n    {"n": 9}\n  ]\n}\n\n{"n":3}\n',
  '{\n"n": 1,\n"list": [\n{\n"n": 9\n}\n]\n}\n{"n":2}\n{"n":3}',
  '{"n":1,"list":[\n8,9\n]}\n{"n":2}\n{"n":3}',
  '[[{"n":1}],[],[{"n":2}]]\n[{"n":3}]',
  '[\n{"n":1},{"n":2},{"n":3}\n]\n',
])('each object is a record, and counts as one line: %j', async (text) => {
  const { numbers, counters, notices } = await read(text);
  expect([numbers, notices]).toEqual(['1 2 3', []]);
  expect(counters).toMatchObject({ input_lines: 3, records: 3, input_bytes: Buffer.byteLength(text) });
});

test.each([
  ['[{"n":1},{"n":2},{"n":', '{"n":'],
  ['[{"n":1},{"n":2},', '[...'],
  ['[\n{"n":1},\n{"n":2},\n', '[...'],
  ['{"Records":[{"n":1},{"n":2}]', '[...'],
  ['{"Records":[{"n":1},{"n":2}],"next":{"n":9}}', ',"next":{"n":9}}'],
  ['[{"n":1},{"n":oops},{"n":2}]', '{"n":oops}'],
  ['[{"n":1},{"n":9,{"n":2}]', '{"n":9,'],
  ['[{"n":1},"a, {b}",{"n":2}]', '"a, {b}"'],
  ['[{"n":1},[8,9],{"n":2}]', '[8,9]'],
  ['[{"n":1},{"n":9,"say":"a "b" c"},{"m":0,"n":2}]', '{"n":9,"say":"a "b" c"}'],
  ['{"n":1}{"n":9,"text":"cu{"n":8}{"n":2}', '{"n":9,"text":"cu{"n":8}'],
  ['{\n "n": 1\n}\n{\n "n": 9,\n "text": "cu\n{\n "n": 2\n}\n', '{ "n": 9, "text": "cu'],
  ['{\n "n": 1\n}\n{"n":9,"inner":\n{"n":2}\n', '{"n":9,"inner":'],
  ['{\n "n": 1\n}\n[warn] at {"n":9}\n{"n":2}', '[warn] at {"n":9}'],
  [
    '[\n {\n  "n": 1\n },\n {\n  "n": "9,\n  "list": [\n   {"n": 8},\n   {"n": 7}\n  ]\n },\n {"n": 2}\n]',
    '{ "n": "9,\\n  "list": [ {"n": 8}, {"n": 7} ] }',
  ],
])('damage is one skipped line, and the other objects are read: %j', async (text, rejected) => {
  const found = await read(text);
  expect(found).toMatchObject({ numbers: '1 2', rejected: `${rejected}\n`, counters: { input_lines: 3 } });
  expect(found.notices.join()).toMatch(/skipped 1 of 3 lines.*a\.json, line [23] \(counted by objects\)/);
  expect(await linesOf(text, 1)).toBe(await linesOf(text, 1000));
});

test('JSON lines keep their line numbers, and a cut one costs no other', async () => {
  const { numbers, notices } = await read('{"n":9,"list":[\n\n{"n":1}\n{"n":9,"te\n{"n":2}\n');
  expect(numbers).toBe('1 2');
  expect(notices.join()).toMatch(/skipped 2 of 5 lines.*a\.json, line 1:/);
});

test('an empty array has no lines, and other formats get the lines as they are', () => {
  for (const input of ['[]', '{"Records":[]}'])
    expect(logfold(['count'], { input })).toEqual({ status: 0, stdout: '0\n', stderr: '' });
  const input = '{\n  "a": 1\n}\n';
  expect(logfold(['sql', 'SELECT line FROM log'], { input }).stdout).toBe('{ "a": 1 }\n');
  expect(logfold(['sql', 'SELECT line FROM log', '--format', 'lines'], { input }).stdout).toBe(input);
});

test('any objects come back as they were, however they are laid out and cut into blocks', async () => {
  const objects = fc.array(fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 3 })), { minLength: 1 });
  const layouts = fc.constantFrom(
    (all, indent) => JSON.stringify(all, null, indent),
    (all, indent) => JSON.stringify({ Records: all }, null, indent),
    (all, indent) => all.map((one) => JSON.stringify(one, null, indent)).join(''),
  );
  const property = fc.asyncProperty(objects, layouts, fc.nat(2), fc.nat(40), async (all, layOut, indent, bytes) => {
    const lines = (await linesOf(layOut(all, indent), bytes + 1)).split('\n');
    expect(lines.pop()).toBe('');
    expect(JSON.stringify(lines.map((line) => JSON.parse(line)))).toBe(JSON.stringify(all));
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test('any damage keeps all text in some line, however it is cut into blocks', async () => {
  const marks = ['{', '}', '[', ']', '"', ',', ':', '\\', '\n', ' ', '7', '{"k":', '{"Records":['];
  const texts = fc.array(fc.constantFrom(...marks), { maxLength: 60, size: 'max' }).map((all) => all.join(''));
  const property = fc.asyncProperty(texts, async (text) => {
    const lines = await linesOf(text, 1000);
    expect(lines.match(/[7k]/g)).toEqual(text.match(/[7k]/g));
    expect(await linesOf(text, 1)).toBe(lines);
  });
  await fc.assert(property, { seed: 1, numRuns: 1000 });
});

const manyObjects = (count) => Array.from({ length: count }, (_, n) => `{"n":${n},"text":"${'x'.repeat(200)}"}`);

test('threads share a compressed document', async () => {
  const input = fileWith(gzipSync(`{"Records":[${manyObjects(20_000)}]}`));
  const options = { input, threads: 3, chunkBytes: 1 << 16 };
  const { rows } = await withWorkers(() => query('SELECT n FROM log', options));
  expect(rows.every(({ n }, index) => Number(n) === index) && rows.length).toBe(20_000);
});

test('a piped line that is larger than the memory is read within it', () => {
  const input = Buffer.concat([
    Buffer.from('['),
    ...Array(150).fill(Buffer.from(`${manyObjects(4000)},`)),
    Buffer.from('{}]'),
  ]);
  const args = ['--require', PEAK_MEMORY, COMMAND, 'count', '--memory', '96M'];
  const { output } = spawnSync(process.execPath, args, { input, encoding: 'utf8', stdio: Array(4).fill('pipe') });
  expect(output.slice(1, 3)).toEqual(['600001\n', '']);
  expect(Number(output[3])).toBeLessThan(96 * 1024 * 1.25);
});
