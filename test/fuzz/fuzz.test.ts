// A slice of what `npm run fuzz` does, and the proof that its kernel notices a stray access.

import { beforeAll, describe, expect, test } from 'vitest';
import { buildFuzzer, fuzz, TARGETS } from './fuzzer.ts';
import { checkedInstance } from './shadow-memory.ts';

const CASES = { sql: 150, runs: 15, gzip: 60 };
const LOG_CASES = 6;

let kernel: Awaited<ReturnType<typeof buildFuzzer>>;
beforeAll(async () => {
  kernel = await buildFuzzer();
});

test.each(TARGETS)('%s', async (target) => {
  const outcomes = [];
  for await (const { outcome, failure } of fuzz(kernel, target, 1)) {
    expect(failure).toBeUndefined();
    if (outcomes.push(outcome) === (CASES[target] ?? LOG_CASES)) break;
  }
  expect(outcomes.some((outcome) => outcome !== 'refused')).toBe(true);
});

describe('the checked kernel', () => {
  const host = new Proxy({}, { get: () => () => 0 });
  const exportsOf = () => checkedInstance(new WebAssembly.Module(kernel.bytes), kernel, { host }).exports;

  test('allows the padding of a block, and no more', () => {
    const { allocate, copyColumn } = exportsOf();
    const block = allocate(80);
    copyColumn(block, 26);
    expect(() => copyColumn(block, 27)).toThrow(/read out of bounds/);
    expect(() => copyColumn(block - 40, 1)).toThrow(/read out of bounds/);
  });

  test('refuses a store more than 32 bytes past a column', () => {
    const { memory, newColumn, scatter } = exportsOf();
    const [cells, rows, into] = [newColumn(1), newColumn(1), newColumn(10)];
    const storeAt = (row) => {
      new Int32Array(memory.buffer, rows)[0] = row;
      scatter(cells, rows, 1, into);
    };
    storeAt(13);
    expect(() => storeAt(14)).toThrow(/write out of bounds/);
  });

  test('refuses a block that was freed, and a column of the batch before', () => {
    const { allocate, release, newColumn, clearScratch, firstLineEnd } = exportsOf();
    const [block, column] = [allocate(8), newColumn(1)];
    release(block);
    clearScratch();
    for (const gone of [block, column]) expect(() => firstLineEnd(gone, gone + 8)).toThrow(/read out of bounds/);
  });
});
