// Each line decides for itself what is wrapped around it, and what its first names are.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { query } from '../../dist/index.js';
import { fileWith, scratch } from '../support/helpers.ts';
import { expectRecord, LINE, REQUEST, valuesOf } from './helpers.ts';

const TIME = '2024-03-05T09:00:00.123456789Z';
const docker = (log, stream = 'stdout') => JSON.stringify({ log, stream, time: TIME });
const CERTAIN = {
  plain: (line) => line,
  docker: (line) => docker(`${line}\n`),
  kubernetes: (line) => `${TIME} stderr F ${line}`,
  compose: (line) => `web-1  | ${line}`,
  coloured: (line) => `\x1b[36mweb  | \x1b[0m${line}`,
  kubectl: (line) => `[pod/web-1/nginx] ${line}`,
};
const ALL = {
  ...CERTAIN,
  named: (line) => `nginx | ${line}`,
  timestamp: (line) => `${TIME} ${line}`,
  both: (line) => `web-1  | ${TIME} ${line}`,
  grep: (line) => `access.log:${line}`,
  numbered: (line) => `logs/access.log.1:12:${line}`,
  syslog: (line) => `Mar  5 10:00:00 web nginx[7]: ${line}`,
};

test.each([
  ['access', LINE, ALL, { format: 'access' }],
  ['a vhost', `example.com:443 ${LINE}`, ALL, { format: 'access' }],
  ['json', '{"a": 1}', ALL, { format: 'json' }],
  ['a pattern', LINE, ALL, { pattern: 'common' }],
  ['logfmt', 'a=1 b="c d"', CERTAIN, {}],
  ['syslog', 'Mar  5 10:00:00 gw sshd[7]: up', CERTAIN, {}],
  ['lines', 'all is well', CERTAIN, {}],
])('%s is read in any mix of wrappings, whichever fills the sample', async (_name, line, wrappings, options) => {
  const all = Object.values(wrappings).map((wrap) => `${wrap(line)}\n`);
  for (const first of all) {
    const input = fileWith(first.repeat(1200) + all.join(''));
    expect(await valuesOf('SELECT line, count(*) FROM log GROUP BY 1', input, options)).toEqual([
      [line, 1200 + all.length],
    ]);
  }
});

test.each([
  ['192.0.2.1:50123', '192.0.2.1', null],
  ['[2001:db8::1]:50123', '2001:db8::1', null],
  ['2001:db8::1:80', '2001:db8::1:80', null],
  ['example.com:443 192.0.2.1:50123', '192.0.2.1', 'example.com:443'],
  ['192.0.2.1:50123 example.com', '192.0.2.1', 'example.com'],
  ['2001:db8::1 _', '2001:db8::1', '_'],
  ['example.com client.example.org', 'client.example.org', 'example.com'],
  ['192.0.2.1 10.0.0.1', '192.0.2.1', '10.0.0.1'],
  ['192.0.2.9:80 10.0.0.1', '10.0.0.1', '192.0.2.9:80'],
])('%s is told apart after other lines', async (names, ip, vhost) => {
  const input = fileWith(`${`example.org ${LINE}\n`.repeat(1200)}${names} - - ${REQUEST.replace('200', '404')}\n`);
  await expectRecord(input, { ip, vhost }, { where: 'status = 404' });
});

const long = (status) => `${LINE.replace('200', status)} "-" "${'a'.repeat(17_000)}"`;
const RUNTIMES = {
  kubernetes: [30, (text, stream, isLast) => `${TIME} ${stream} ${isLast ? 'F' : 'P'} ${text}`],
  docker: [16_384, (text, stream, isLast) => docker(isLast ? `${text}\n` : text, stream)],
};

test.each(Object.keys(RUNTIMES))(
  "%s's pieces are joined within their stream, wherever the input is cut",
  async (name) => {
    const [cut, wrap] = RUNTIMES[name];
    const pieces = (line, stream) => [wrap(line.slice(0, cut), stream, false), wrap(line.slice(cut), stream, true)];
    const [out, err, bad] = [pieces(long(201), 'stdout'), pieces(long(500), 'stderr'), pieces(long('x'), 'stdout')];
    const whole = wrap(LINE, 'stderr', true);
    const round = [out[0], whole, err[0], out[1], bad[0], LINE, err[1], bad[1]];
    const text = `${[...Array(600).fill(LINE), ...round, ...round, ...round].join('\n')}\n`;
    const rejects = join(scratch(), 'rejects');
    const cuttings = [
      {},
      { chunkBytes: 100 },
      { splitBytes: 9000, threads: 2 },
      { splitBytes: 60_000, chunkBytes: 5000 },
    ];
    for (const [content, options] of [[gzipSync(text), {}], ...cuttings.map((cutting) => [text, cutting])]) {
      const { rows, counters } = await query('SELECT status, count(*), max(length(agent)) FROM log GROUP BY 1', {
        input: fileWith(content),
        rejects,
        ...options,
      });
      expect(rows.map(Object.values)).toEqual([
        [200, 606, null],
        [201, 3, 17_000],
        [500, 3, 17_000],
      ]);
      expect(counters).toMatchObject({ input_lines: 615, skipped_lines: 3, input_bytes: content.length });
      expect(readFileSync(rejects, 'utf8')).toBe(`${bad.join('\n')}\n`.repeat(3));
    }
  },
);

test("pieces are joined across more than a batch of the other stream's lines, and a split's end", async () => {
  const between = `${TIME} stderr F ${LINE}\n`.repeat(20_000);
  const input = fileWith(`${TIME} stdout P ${LINE.slice(0, 30)}\n${between}${TIME} stdout F ${LINE.slice(30)}\n`);
  const { counters } = await query('SELECT count(*) FROM log', { input, splitBytes: 100_000 });
  expect(counters).toMatchObject({ records: 20_001, skipped_lines: 0 });
});
