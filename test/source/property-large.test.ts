// Logs large enough for full batches, worker threads and the limit on a line's length.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { query } from '../../dist/index.js';
import { bytesOf, expectSame, KINDS, readWithLibrary, referenceOf } from '../reference/compare.ts';
import { anyLine, LINES, lineEnd } from '../reference/generators.ts';
import { fileWith, logfold, scratch } from '../support/helpers.ts';
import { withWorkers } from '../support/workers.ts';

const MIB = 1 << 20;
const RECORD = KINDS.access.first[0];

/** Some hundred lines. It ends in LF, so that copies of it can be joined. */
async function blockOf(kind) {
  const entries = await fc.sample(fc.tuple(anyLine(LINES[kind]), lineEnd), { numRuns: 301, seed: 2, unbiased: true });
  return `${KINDS[kind].first.join('\n')}\n${entries.flat().join('')}\n`;
}

test.each(Object.keys(KINDS))('%s fills several batches', async (kind) => {
  const text = (await blockOf(kind)).repeat(12);
  const [bytes, expected] = [bytesOf(text), referenceOf(kind, text)];
  const columns = Object.keys(expected.rows[0]);
  expectSame(await readWithLibrary(scratch(), kind, bytes, columns, {}), expected, bytes, columns);
});

test.each([
  ['access', 'path'],
  ['telecom', 'phone'],
  ['json', 'msg'],
])('%s on worker threads', async (kind, key) => {
  const text = await blockOf(kind);
  const [block, once] = [bytesOf(text), referenceOf(kind, text)];
  const copies = Math.ceil((12 * MIB) / block.length);
  const folder = scratch({ 'a.log': Buffer.alloc(copies * block.length, block) });
  const { rows, counters, notices } = await withWorkers(() =>
    query(`SELECT ${key} AS key, count(*) AS hits FROM log GROUP BY 1`, {
      input: join(folder, 'a.log'),
      rejects: join(folder, 'rejects'),
      threads: 3,
      splitBytes: 300_007,
    }),
  );

  const hits = new Map();
  for (const row of once.rows) hits.set(row[key], (hits.get(row[key]) ?? 0) + copies);
  expect(new Map(rows.map((row) => [row.key, row.hits]))).toEqual(hits);
  for (const [name, count] of Object.entries(once.counters)) expect(counters[name], name).toBe(count * copies);
  const rejects = bytesOf(once.rejects);
  expect(readFileSync(join(folder, 'rejects')).equals(Buffer.alloc(copies * rejects.length, rejects))).toBe(true);
  expect(notices.join()).toContain(`a.log, line ${once.firstSkipped}: `);
});

describe.each([{}, { splitBytes: 64 * MIB, chunkBytes: MIB + 1 }])('with %o', (options) => {
  const recordOf = (length) => `${RECORD} "`.padEnd(length, 'x');

  test('a line of 16 MiB is read, and one byte more is skipped', async () => {
    const tooLong = recordOf(16 * MIB + 1);
    const bytes = Buffer.from(`${RECORD}\n${recordOf(16 * MIB)}\r\n${tooLong}\r\nx\r${RECORD}`);
    const actual = await readWithLibrary(scratch(), 'access', bytes, ['status'], options);
    expect(actual.counters).toMatchObject({ input_bytes: bytes.length, input_lines: 5, records: 3, skipped_lines: 2 });
    expect(actual.rejects.equals(Buffer.from(`${tooLong}\nx\n`))).toBe(true);
    expect(actual.firstSkipped).toBe(3);
  });

  test('megabytes of NULs before a line are dropped', async () => {
    const bytes = Buffer.from(`${'\0'.repeat(17 * MIB)}${RECORD}\n${'\0'.repeat(5 * MIB)}${RECORD}\nx\n`);
    const actual = await readWithLibrary(scratch(), 'access', bytes, ['line'], { ...options, format: undefined });
    expect(actual.rows).toEqual([{ line: RECORD }, { line: RECORD }]);
    expect(actual.counters).toMatchObject({ input_bytes: bytes.length, input_lines: 3, skipped_lines: 1 });
    expect(actual.firstSkipped).toBe(3);
  });
});

test.each(['file', 'pipe'])('a %s may begin with a line far past the limit', (kind) => {
  const input = `${'x'.repeat(40 * MIB)}\n${RECORD}\n${RECORD}\n`;
  const { stdout, stderr } = kind === 'pipe' ? logfold(['status'], { input }) : logfold(['status', fileWith(input)]);
  expect(stdout).toBe('200\t2\n');
  expect(stderr).toMatch(/skipped 1 of 3 lines.*line 1: longer than 16 MiB/);
});
