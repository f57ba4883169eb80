// What a join needs of the kernel: several merges and scanners alive at once, each with its own state.

import { expect, test } from 'vitest';
import { Scanner } from '../../src/formats/scanner/scanner.ts';
import * as codes from '../../src/kernel/assembly/codes.ts';
import { readColumn, writeColumn } from '../../src/kernel/cells.ts';
import { Kernel, NONE } from '../../src/kernel/kernel.ts';
import { Merge } from '../../src/shuffle/merge.ts';
import { writeRun } from '../../src/shuffle/runs.ts';

const numbers = (length) => Array.from({ length }, (_number, index) => index);

/** Takes a batch from each in turn, and gives all the rows of each. */
function interleave(...readers) {
  const rows = readers.map(() => []);
  for (let isBusy = true; isBusy; ) {
    const batches = readers.map((reader) => reader.next().value);
    for (const [index, batch] of batches.entries()) rows[index].push(...(batch ?? []));
    isBusy = batches.some(Boolean);
  }
  return rows;
}

/** Counts the keys of each list into a run, and merges the runs. */
function* merging(kernel, type, lists, upper) {
  const { call } = kernel;
  const code = type === 'text' ? codes.TEXT : codes.INTEGER;
  const layout = call.createLayout(kernel.listColumns([{ type: codes.INTEGER, flags: codes.COUNT }]), 1);
  const parts = lists.map((keys) => {
    const store = call.createStore(layout);
    const columns = kernel.listColumns([{ cells: writeColumn(kernel, type, keys), type: code }]);
    call.findRecords(store, columns, 1, keys.length, false, columns);
    return writeRun(kernel, store, NONE, undefined);
  });
  using merge = new Merge(kernel, { layout, holistics: [] }, { lower: '', upper, parts }, () => {});
  for (let rows = merge.next(); rows > 0; rows = merge.next()) {
    // The other merge makes a batch before this one's is read.
    yield [];
    const counts = readColumn(kernel, 'integer', merge.column(0), rows);
    yield readColumn(kernel, type, call.decodeKeys(code, 0, merge.keys(), rows), rows).map((key, row) => [
      key,
      counts[row],
    ]);
  }
}

test('two merges take turns on one kernel', () => {
  const kernel = new Kernel();
  const names = numbers(9000).map((number) => `key ${String(number).padStart(4, '0')}`);
  const evens = numbers(6000).map((number) => number * 2);
  const [integers, texts] = interleave(
    merging(kernel, 'integer', [numbers(12_000), evens]),
    merging(kernel, 'text', [names, names.toReversed(), names], '\x01key 8'),
  );
  expect(integers).toEqual(numbers(12_000).map((number) => [number, 2 - (number % 2)]));
  expect(texts).toEqual(names.slice(0, 8000).map((name) => [name, 3]));
});

function* scanning(kernel, { setup, line, headerLines = 0 }, count) {
  using scanner = new Scanner(kernel, setup, [codes.FIRST_FIELD]);
  scanner.begin({ wrapper: codes.WRAP_NONE, headerLines });
  const [start, end] = kernel.keep(`${'title\n'.repeat(headerLines)}${numbers(count).map(line).join('\n')}\n`);
  for (let cursor = start; cursor < end; ) {
    const batch = scanner.scan(cursor, end, end, true);
    cursor = batch.cursor;
    yield [];
    yield readColumn(kernel, 'text', scanner.field(codes.FIRST_FIELD), batch.records);
  }
}

const table = (separator, width) => ({
  kind: 'delimited',
  dialect: { separator, quoting: codes.QUOTE_CSV, nulls: 0, fewestCells: width, mostCells: width },
  cells: [codes.ANY_TEXT],
});
/** Each has a line's number in its first field. */
const LOGS = {
  commas: { setup: table(',', 2), line: (n) => `${n},a;b`, headerLines: 2 },
  semicolons: { setup: table(';', 3), line: (n) => `${n};a,b;c` },
  ids: { setup: { kind: 'json', keys: ['id'] }, line: (n) => `{"id":${n},"size":0}` },
  sizes: { setup: { kind: 'json', keys: ['size'] }, line: (n) => `{"id":0,"size":${n}}` },
  logfmt: { setup: { kind: 'logfmt', keys: ['took'] }, line: (n) => `id=0 took=${n}` },
};

test.each([
  ['commas', 'semicolons'],
  ['ids', 'sizes'],
  ['logfmt', 'ids'],
  ['sizes', 'commas'],
])('the scanners of %s and %s take turns on one kernel', (one, other) => {
  const kernel = new Kernel();
  const rows = interleave(scanning(kernel, LOGS[one], 9000), scanning(kernel, LOGS[other], 7000));
  expect(rows).toEqual([numbers(9000).map(String), numbers(7000).map(String)]);
});

test("a kernel that takes over a disposed one's memory starts afresh, out of that one's reach", () => {
  const first = new Kernel();
  interleave(scanning(first, LOGS.ids, 100));
  const { bytes, call } = first;
  bytes.fill(0xff);
  first[Symbol.dispose]();
  using second = new Kernel();
  expect(second.call.memory).toBe(call.memory);
  expect(bytes).toHaveLength(0);
  expect(() => first.bytes).toThrow('after its disposal');
  const [sizes, merged] = interleave(scanning(second, LOGS.sizes, 100), merging(second, 'integer', [[7], [7]]));
  expect(sizes).toEqual(numbers(100).map(String));
  expect(merged).toEqual([[7, 2]]);
});
