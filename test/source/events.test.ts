// An event is never cut, however its log is wrapped, packed or shared out.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { query } from '../../dist/index.js';
import { COMMAND, fileWith, logfold } from '../support/helpers.ts';
import { withWorkers } from '../support/workers.ts';

const HEAD = '2024-03-05 10:00:00,000 ERROR [main] a.B - failed';
const FRAME = '\tat a.B.c(B.java:1)';
const STAMP = '2024-03-05T10:00:00.000000001Z';
const HEADS = [HEAD, 'W0305 10:00:00.000000 7 a.go:1] slow', '[INFO] 2024-03-05T10:00:01Z up', '10:00:00 INFO up'];
const OTHERS = [FRAME, '    at f (a.js:1:2)', '', 'a.NoException: since 2024-03-05 10:00:00', '10:00:00 o’clock', '}'];

const WRAPPINGS = {
  bare: (line) => [line],
  docker: (line) => [JSON.stringify({ log: `${line}\n`, stream: 'stdout', time: STAMP })],
  kubernetes: (line) => [`${STAMP} stdout F ${line}`],
  pieces: (line) =>
    line.length > 40
      ? [`${STAMP} stdout P ${line.slice(0, 40)}`, `${STAMP} stdout F ${line.slice(40)}`]
      : [`${STAMP} stdout F ${line}`],
  compose: (line) => [`web-1  | ${line}`],
  timestamps: (line) => [`${STAMP} ${line}`],
};

const anyEvent = fc.tuple(fc.constantFrom(...HEADS), fc.array(fc.constantFrom(...OTHERS), { maxLength: 6 }));
const anyCutting = fc.record({
  chunkBytes: fc.integer({ min: 1, max: 900 }),
  splitBytes: fc.integer({ min: 20, max: 900 }),
});

async function read(content, options) {
  const { rows, counters } = await query('SELECT line FROM log', {
    input: fileWith(content),
    format: 'app',
    ...options,
  });
  return { events: rows.map(({ line }) => line), counters };
}

test.each(Object.keys(WRAPPINGS))('%s: any chunks and splits give the same events', (name) =>
  fc.assert(
    fc.asyncProperty(
      fc.array(anyEvent, { minLength: 1, maxLength: 20 }),
      anyCutting,
      fc.boolean(),
      async (drawn, cutting, isPacked) => {
        const events = [['a banner', FRAME], [HEAD], ...drawn.map((event) => event.flat())];
        const lines = events.flat().flatMap(WRAPPINGS[name]);
        const text = `${lines.join('\n')}\n`;
        const found = await read(isPacked ? gzipSync(text) : text, cutting);
        expect(found.events).toEqual(events.map((event) => event.join('\n')));
        expect(found.counters).toMatchObject({
          input_lines: events.length,
          continued_lines: lines.length - events.length,
        });
      },
    ),
    { seed: 1, numRuns: 25 },
  ),
);

test('times and levels are the same whether or not the message is read too', () => {
  const pad = (value, width = 2) => String(value).padStart(width, '0');
  const anyLine = fc.oneof(
    fc.constantFrom(...OTHERS, ...HEADS, `web-1  | ${FRAME}`, `\x1b[31m${HEAD}\x1b[0m`),
    ...['2024-03-05 10:00:S,F', '2024-03-05T10:00:S.F123456', '24/03/05 10:01:S'].map((form) =>
      fc
        .tuple(fc.nat(61), fc.nat(999), fc.constantFrom('INFO ', 'ERROR', 'LOG', 'CET WARN', 'PM', 'INFOS', 'WARN:'))
        .map(([second, part, level]) => `${form.replace('S', pad(second)).replace('F', pad(part, 3))} ${level} up`),
    ),
  );
  return fc.assert(
    fc.asyncProperty(
      fc.array(anyLine, { minLength: 200, maxLength: 400 }),
      fc.constantFrom('\n', '\r\n'),
      async (lines, end) => {
        const input = fileWith(`${[HEAD, ...lines.slice(0, 50), ...lines.toSorted()].join(end)}${end}`);
        const [quick, whole] = await Promise.all(
          ['', ', message'].map((more) =>
            query(`SELECT time, level, line${more} FROM log`, { input, format: 'app', chunkBytes: 3000 }),
          ),
        );
        expect(quick.rows).toEqual(whole.rows.map(({ message: _, ...row }) => row));
        expect(quick.counters).toEqual(whole.counters);
      },
    ),
    { seed: 1, numRuns: 20 },
  );
});

test("an event may begin between the pieces of the other stream's line", async () => {
  const lines = [`stdout P ${HEAD} a`, `stderr F ${HEAD} b`, 'stdout F c', `stderr F ${FRAME}`, `stdout F ${HEAD}`];
  const text = lines
    .map((line) => `${STAMP} ${line}\n`)
    .join('')
    .repeat(3);
  const events = Array(3)
    .fill([`${HEAD} ac`, `${HEAD} b\n${FRAME}`, HEAD])
    .flat();
  for (let bytes = 10; bytes < text.length; bytes += 37)
    for (const cutting of [{ chunkBytes: bytes }, { splitBytes: bytes }])
      expect((await read(text, cutting)).events).toEqual(events);
});

test.each([
  ['splits', (text) => text, { splitBytes: 20_000 }],
  ['segments of an archive', gzipSync, { chunkBytes: 4096 }],
])('threads share %s', async (_name, pack, cutting) => {
  const event = [HEAD, ...Array(30).fill(FRAME)].join('\r\n');
  const input = fileWith(pack(`${event}\r\n`.repeat(3000)));
  const { rows } = await withWorkers(() =>
    query('SELECT line, count(*) AS n FROM log GROUP BY 1', { input, threads: 3, ...cutting }),
  );
  expect(rows).toEqual([{ line: event, n: 3000 }]);
});

test("at the limit of a line's length a new event starts", async () => {
  const frames = `\t${'x'.repeat(1022)}\n`.repeat(20_000);
  const text = `${HEAD}\n${frames}${HEAD}\n${FRAME}\n`;
  for (const [content, splitBytes] of [[text, 3 << 20], [text, 64 << 20], [gzipSync(text, { level: 1 })]]) {
    const { rows, counters } = await query('SELECT level, length(line) // 1024 FROM log', {
      input: fileWith(content),
      splitBytes,
    });
    expect(rows.map(Object.values)).toEqual([
      ['ERROR', 16_383],
      [null, 3616],
      ['ERROR', 0],
    ]);
    expect(counters).toMatchObject({ input_lines: 3, continued_lines: 20_000, skipped_lines: 0 });
  }
});

test('--since keeps a trace with its event, and --format lines gives lines', () => {
  const input = `${HEAD}\n${FRAME}\n`;
  expect(logfold(['sql', 'SELECT line FROM log', '--since', '2024-03-05'], { input }).stdout).toContain('B.java');
  expect(logfold(['count', '--format', 'lines'], { input }).stdout).toBe('2\n');
});

test('--follow waits for the rest of an event, and shows the last one once the log is silent', async () => {
  const input = fileWith(`${HEAD}\n${HEAD}\n${FRAME}\n`);
  const child = spawn(process.execPath, [COMMAND, 'sql', '--follow', 'SELECT length(line) FROM log', input]);
  onTestFinished(() => void child.kill('SIGKILL'));
  let shown = '';
  child.stdout.on('data', (text) => {
    shown += text;
  });
  const lengthOf = (frames) => `${HEAD.length + frames * (FRAME.length + 1)}\n`;
  const shows = (text) => vi.waitFor(() => expect(shown).toBe(text), { timeout: 20_000 });
  await shows(lengthOf(0));
  await sleep(300);
  appendFileSync(input, `${FRAME}\n`);
  await shows(lengthOf(0) + lengthOf(2));
  appendFileSync(input, `${HEAD}\n`);
  child.kill('SIGTERM');
  await once(child, 'close');
  expect(shown).toBe(lengthOf(0) + lengthOf(2) + lengthOf(0));
});
