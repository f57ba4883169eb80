// An answer depends on a log's records, and not on their order or on how they arrive. SEED=n tries other logs.

import { execFileSync, spawn } from 'node:child_process';
import { join } from 'node:path';
import { gzipSync, zstdCompressSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { query } from '../../dist/index.js';
import { Random } from '../sql/differential/random.ts';
import { fileWith, scratch } from '../support/helpers.ts';
import { awkwardEvents, DULL_EVENT, YEAR, ZONE } from './invariance/events.ts';
import { LOGS } from './invariance/logs.ts';

const SEED = Number(process.env.SEED ?? 1);
const EVENTS = 80;

beforeAll(() => vi.stubEnv('TZ', ZONE));
afterAll(() => vi.unstubAllEnvs());

/** Each call fills the pipe anew. */
function piping(text) {
  const [file, folder] = [fileWith(text), scratch()];
  let count = 0;
  return () => {
    const pipe = join(folder, `pipe${count++}`);
    execFileSync('mkfifo', [pipe]);
    const writer = spawn('cp', [file, pipe], { stdio: 'ignore' });
    onTestFinished(() => void writer.kill());
    return pipe;
  };
}

describe.each(Object.entries(LOGS))('%s', (_name, { head = [], write, id, queries, options }) => {
  const random = new Random(SEED);
  const events = awkwardEvents(random, EVENTS);
  const byTime = events.toSorted((one, other) => one.time.epochMilliseconds - other.time.epochMilliseconds);
  const inOrder = byTime.map(write);
  const shuffled = events.map(write);
  const afterDull = (lines) => [...new Array(5000).fill(write(DULL_EVENT)), ...lines];
  const textOf = (lines) => `${[...head, ...lines].join('\n')}\n`;

  function cutIntoFiles(lines) {
    const [first, second] = [lines.length - EVENTS + random.between(1, 3), lines.length - random.between(1, 40)];
    return scratch({
      'a.log.2.gz': gzipSync(textOf(lines.slice(0, first))),
      'a.log.1': textOf(lines.slice(first, second)),
      'a.log': textOf(lines.slice(second)),
    });
  }

  async function answers(input, more = {}) {
    const found = {};
    for (const text of queries) {
      const sql = text.replace('RECORDS', 'log WHERE ID > 0').replaceAll('ID', id);
      const from = typeof input === 'function' ? input() : input;
      const { rows } = await query(sql, { input: from, year: YEAR, maxSkipped: 0, threads: 1, ...options, ...more });
      found[text] = rows.map(Object.values);
    }
    return found;
  }

  let plainAnswers: ReturnType<typeof answers> | undefined;
  const expected = () => (plainAnswers ??= answers(fileWith(textOf(inOrder))));

  test('every record is read, and in the order of its time', async () => {
    const [ids] = Object.values(await expected());
    expect(ids.map(([found]) => found)).toEqual((queries[0].includes('time') ? byTime : events).map(({ id }) => id));
  });

  test.each([
    ['shuffled', () => fileWith(textOf(shuffled))],
    ['after dull records, in small splits', () => fileWith(textOf(afterDull(inOrder))), { splitBytes: 16_384 }],
    ['cut into files after dull records', () => cutIntoFiles(afterDull(shuffled))],
    ['newest first and compressed', () => fileWith(zstdCompressSync(textOf(inOrder.toReversed())), 'a.log.zst')],
    ['piped after dull records', () => piping(textOf(afterDull(shuffled)))],
  ])('the answers are the same %s', async (_way, arrange, more) => {
    expect(await answers(arrange(), more)).toEqual(await expected());
  });
});
