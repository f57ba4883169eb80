// Each case is a program of its own, which must exit by itself and leave nothing behind.

import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { scratch } from '../support/helpers.ts';

const LINES = 640_000;
const LINE_BYTES = 100;
const BYTES = LINES * LINE_BYTES;
const COPIES = 100;
let folder: string;

// Large enough that workers start at once.
beforeAll(() => {
  folder = mkdtempSync(join(tmpdir(), 'logfold-test-'));
  const lines = Array.from({ length: LINES }, (_, index) => `${index}`.padEnd(LINE_BYTES - 1, '.'));
  writeFileSync(join(folder, 'large.log'), `${lines.join('\n')}\n`);
});
afterAll(() => rmSync(folder, { recursive: true }));

function run(body, { endsItsRuns = true } = {}) {
  const cwd = scratch({ 'small.log': 'a\nb\n' });
  execFileSync('mkfifo', ['pipe', 'spare'], { cwd });
  const source = `
    import { closeSync, openSync, writeSync } from 'node:fs';
    import { open, query, stream, writeResult } from '${new URL('../../dist/index.js', import.meta.url)}';
    import { collect, settled, watchLeftovers, workers } from '${new URL('./host.js', import.meta.url)}';
    const ALL = 'SELECT line FROM log';
    const controller = new AbortController();
    const abort = () => controller.abort(new Error('aborted'));
    const fail = () => { throw new Error('thrown'); };
    let bytes = 0;
    const watching = (then) => (told) => { bytes = told.bytes; then?.(); };
    const common = { format: 'lines', signal: controller.signal, onProgress: watching() };
    const large = { ...common, input: ${JSON.stringify(join(folder, 'large.log'))}, threads: 2 };
    const huge = { ...large, input: Array(${COPIES}).fill(large.input) };
    const piped = { ...common, input: 'pipe' };
    const pipe = openSync('pipe', 'r+');
    const feed = () => writeSync(pipe, 'line\\n'.repeat(8000));
    const leftovers = await watchLeftovers();
    const outcome = await (async () => { ${body} })().catch((error) => error.message);
    console.log(JSON.stringify({ left: ${endsItsRuns} && (await leftovers()), outcome, started: workers.started, bytes }));`;
  const { status, stdout, stderr } = spawnSync(process.execPath, ['--expose-gc', '--input-type=module', '-e', source], {
    cwd,
    env: { ...process.env, TMPDIR: cwd },
    encoding: 'utf8',
    timeout: 110_000,
  });
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  expect(readdirSync(cwd)).toEqual(['pipe', 'small.log', 'spare']);
  const { left, ...told } = JSON.parse(stdout);
  if (endsItsRuns) expect(left).toEqual({ workers: 0, descriptors: 0 });
  return told;
}

test('a stream that is not read holds the scan back, and then gives every row in order', () => {
  const { outcome, started } = run(`
    let [count, held] = [0, 0];
    for await (const { line } of await stream(ALL, large)) {
      if (count === 0) held = await settled(() => bytes);
      if (parseInt(line) !== count++) return line;
    }
    return { held, count, bytes };`);
  expect(started).toBe(1);
  expect(outcome).toMatchObject({ count: LINES, bytes: BYTES });
  expect(outcome.held).toBeLessThan(BYTES / 2);
});

test.each([
  ['break', 'for await (const row of await stream(ALL, huge)) break;', undefined],
  ['a throw among batches', 'for await (const rows of (await stream(ALL, huge)).batches()) fail();', 'thrown'],
  [
    'break, where no more rows would come',
    `const input = ['small.log', ...huge.input];
     for await (const row of await stream(ALL, { ...huge, input, where: "line = 'a'" })) break;`,
    undefined,
  ],
  [
    'an abort while the stream is held',
    `await (await stream(ALL, huge))[Symbol.asyncIterator]().next(); await settled(() => bytes); abort();`,
    undefined,
  ],
  [
    'an abort during the scan',
    `await query('SELECT count(*) FROM log', { ...huge, onProgress: watching(abort) });`,
    'aborted',
  ],
  [
    'an abort of a sort that has spilled',
    `const onProgress = watching(() => bytes > 2e8 && abort());
     await writeResult(ALL + ' ORDER BY 1', { ...huge, memory: 256 << 20, output: 'out.parquet', rejects: 'bad', onProgress });`,
    'aborted',
  ],
  [
    'a callback that throws',
    `await query('SELECT count(*) FROM log', { ...huge, onProgress: watching(fail) });`,
    'thrown',
  ],
])('%s ends a run and its workers', (_, body, outcome) => {
  const { bytes, ...told } = run(body);
  expect(told).toEqual({ outcome, started: 1 });
  expect(bytes).toBeLessThan((COPIES * BYTES) / 2);
});

test.each([
  ['an abort before the call', 'abort(); await stream(ALL, piped);', 'aborted'],
  ['an abort before the first byte', 'setTimeout(abort, 50); await query(ALL, piped);', 'aborted'],
  ['an abort after some rows', 'feed(); await query(ALL, { ...piped, onProgress: abort });', 'aborted'],
  ['an abort of an unread stream', 'feed(); await stream(ALL, piped); abort();', undefined],
  ['closing an unread stream', 'feed(); await (await stream(ALL, piped)).close();', undefined],
  ['break', 'feed(); for await (const row of await stream(ALL, piped)) break;', undefined],
  ['a callback that throws', 'feed(); await query(ALL, { ...piped, onProgress: fail });', 'thrown'],
])('%s lets go of a silent pipe', (_, body, outcome) => {
  expect(run(body).outcome).toBe(outcome);
});

const BEGUN = [
  ['rows', '(await stream(ALL, huge))[Symbol.asyncIterator]()'],
  ['batches', '(await stream(ALL, huge)).batches()'],
  ['a sort that has spilled', `(await stream(ALL + ' ORDER BY 1', { ...large, memory: 96 << 20 })).batches()`],
  ['a silent pipe', '(feed(), await stream(ALL, piped)).batches()'],
];

test.each(BEGUN)('a dropped stream of %s is released when it is collected', (_, iterator) => {
  const body = `const { done } = await (async () => ({ done: (await ${iterator}.next()).done }))();`;
  expect(run(`${body} await collect(); return done;`).outcome).toBe(false);
});

test('a stream that is dropped unread lets go of its pipe', () => {
  run('feed(); await (async () => void (await stream(ALL, piped)))(); await collect();');
});

test.each(BEGUN)('an unfinished stream of %s lets the process end', (_, iterator) => {
  const body = `globalThis.kept = ${iterator}; return (await kept.next()).done;`;
  expect(run(body, { endsItsRuns: false }).outcome).toBe(false);
});

test.each(['[Symbol.asyncIterator]()', '.batches()'])('an iterator from %s keeps its stream going', (method) => {
  const { outcome } = run(`
    const iterator = await (async () => (await stream(ALL, large))${method})();
    let count = [(await iterator.next()).value].flat().length;
    await collect();
    for await (const some of { [Symbol.asyncIterator]: () => iterator }) count += some.length ?? 1;
    return count;`);
  expect(outcome).toBe(LINES);
});

test('a row that is awaited keeps the process alive, and its stream too', () => {
  const { outcome } = run(`
    feed();
    const rows = await stream(ALL, { ...piped, where: "line = 'late'" });
    setTimeout(() => writeSync(pipe, 'late\\n', void gc()), 300).unref();
    for await (const { line } of rows) return line;`);
  expect(outcome).toBe('late');
});

test('await using ends a run', () => {
  const body = 'await using rows = await stream(ALL, huge); globalThis.kept = rows.batches(); await kept.next();';
  expect(run(body).started).toBe(1);
});

test('queries run side by side, and the failure of one leaves the others be', () => {
  const { outcome } = run(`
    const counting = (digit) => query('SELECT count(*) AS n FROM log', { ...large, where: "line LIKE '" + digit + "%'" });
    const ends = await Promise.allSettled([counting(0), query('SELECT line::BIGINT FROM log', large), counting(9)]);
    return ends.map(({ value, reason }) => value?.rows[0].n ?? reason.name);`);
  expect(outcome).toEqual([1, 'RunError', 11_111]);
});

test('hundreds of queries in a row keep no memory', () => {
  const { outcome } = run(`
    const small = { ...common, input: 'small.log' };
    async function heldAfter(rounds) {
      for (let round = 0; round < rounds; round++) {
        await query('SELECT upper(line), ' + round + ', count(*) FROM log GROUP BY 1', small);
        for await (const row of await stream(ALL, small)) break;
      }
      await collect();
      const { heapUsed, external } = process.memoryUsage();
      return heapUsed + external;
    }
    const before = await heldAfter(30);
    return (await heldAfter(120)) - before;`);
  expect(outcome).toBeLessThan(3 << 20);
});

describe('a session', () => {
  const COUNT = `'SELECT count(*) AS n FROM log'`;

  test('runs all its queries on the same worker, also after one has failed or been stopped', () => {
    const { outcome, started } = run(`
      await using log = await open({ ...large, signal: undefined });
      const count = async () => (await log.query(${COUNT})).rows[0].n;
      const first = await count();
      const failed = await log.query('SELECT sum(line::INTEGER) FROM log').catch((error) => error.name);
      const stopped = log.query(ALL + ' ORDER BY 1', { signal: controller.signal });
      setTimeout(abort, 20);
      const [reason, beside] = await Promise.all([stopped.catch((error) => error.message), count()]);
      for await (const row of await log.stream(ALL)) break;
      return [first, failed, reason, beside, await count()];`);
    expect({ outcome, started }).toEqual({ outcome: [LINES, 'RunError', 'aborted', LINES, LINES], started: 1 });
  });

  test('answers a query while a stream that nobody reads holds its threads back', () => {
    const { outcome } = run(`
      await using log = await open(large);
      const held = (await log.stream(ALL))[Symbol.asyncIterator]();
      await held.next();
      await settled(() => bytes);
      const { rows } = await log.query(${COUNT});
      return [rows[0].n, (await held.next()).value.line.slice(0, 2)];`);
    expect(outcome).toEqual([LINES, '1.']);
  });

  test('stops its queries when it is closed, and takes no more', () => {
    const { outcome } = run(`
      const log = await open(huge);
      const running = log.query(ALL + ' ORDER BY 1').catch((error) => error.message);
      const unread = await log.stream(ALL);
      await new Promise((resolve) => setTimeout(resolve, 100));
      await log.close();
      const late = (promise) => promise.catch((error) => error.message);
      return [await running, await late(Array.fromAsync(unread)), await late(log.query(${COUNT}))];`);
    expect(outcome).toEqual(Array(3).fill('the session is closed.'));
  });

  test('that is left open does not keep the process alive', () => {
    const body = `globalThis.log = await open(large); return (await log.query(${COUNT})).rows;`;
    expect(run(body, { endsItsRuns: false })).toMatchObject({ outcome: [{ n: LINES }], started: 1 });
  });

  test('that is dropped gives up its threads when it is collected', () => {
    const { started } = run(`
      await (async () => void (await (await open({ ...large, signal: undefined })).query(${COUNT})))();
      await collect();`);
    expect(started).toBe(1);
  });
});
