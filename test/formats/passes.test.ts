// A batch's first record is scanned by itself, and the lines after it in passes. With tiny chunks every line comes
// first, so the two ways can be compared: on logs in which some lines are damaged, they must give the same answer.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { query } from '../../dist/index.js';
import { scratch } from '../support/helpers.ts';

const AGENT = `Mozilla/5.0 (X11; Linux x86_64) ${'Example/1.0 '.repeat(6)}`;
const seconds = (n) => String(n % 60).padStart(2, '0');
const iso = (n) => `2024-03-05T10:0${Math.floor(n / 60)}:${seconds(n)}.${100 + n}Z`;
const web = (n) => `05/Mar/2024:10:0${Math.floor(n / 60)}:${seconds(n)}`;
const request = (n) => `"GET /${'item/'.repeat(n % 17)}${n} HTTP/1.1"`;
const access = (n) =>
  `192.0.2.${n} - ${n % 5 ? '-' : 'ann'} [${web(n)} +0100] ${request(n)} 200 ${n % 7 ? 7 ** (n % 15) : '-'} "-" "${AGENT}"`;

const LOGS = {
  access: { line: access },
  docker: { line: (n) => JSON.stringify({ log: `${access(n)}\n`, stream: 'stdout', time: iso(n) }) },
  json: {
    line: (n) =>
      JSON.stringify({
        time: iso(n),
        level: n % 3 ? 'info' : 'a "quoted" level',
        request_as_it_came_in: { path: '/a'.repeat(n % 30) },
        ...(n % 4 === 0 && { error: null }),
        ...(n > 150 && { late: true }),
        took: n % 2 ? n : n / 8,
      }),
  },
  // Members come and go in any order, and the same names stand at several depths.
  'varied json': {
    all: 'id, "a.id", "a.0", "b.1.id", line',
    line: (n) => {
      const members = [
        `"id":${n}`,
        `"a":${[`{"id":${n + 1}}`, `[${n},{"id":0}]`, `{"0":"${n}","a":{"id":0}}`, '[]', '7'][n % 5]}`,
        `"b":[${`{"id":${n}},`.repeat(n % 3)}{"id":null}]`,
        `"a.id":"${n}"`,
        `"time":"${iso(n)}"`,
      ].filter((_member, at) => (n >> at) % 4 !== 3);
      return `{${[...members.splice((n >> 2) % 3), ...members, '"end":true'].join()}}`;
    },
  },
  csv: {
    header: 'id,time,note,cents\n',
    line: (n) => `${n},${iso(n)},${['', 'plain', '"a, b"', '"say ""hi"""', `"${AGENT},"`][n % 5]},${n * 31}`,
  },
  haproxy: {
    line: (n) =>
      `192.0.2.${n}:2817 [${web(n)}.${100 + n}] web shop/one 10/0/30/48/${n} 200 ${n} - - ---- 1/1/1/1/0 0/0 ${request(n)}`,
  },
  envoy: {
    line: (n) =>
      `[${iso(n)}] ${request(n)} 200 - 0 ${n} 48 10 "192.0.2.${n}" "${AGENT}" "c1" "example.com" "192.0.2.9:80"`,
  },
  'several patterns': {
    line: (n) =>
      `[${web(n)} +0100] ${n % 3 ? '- 200 ' : ''}200 - GET https example.com "/${n}" [Client 192.0.2.${n}] [Length ${n}] [Gzip -] ${n % 3 ? '[Sent-to web] ' : ''}"${AGENT}" "-"`,
  },
  tails: { line: (n) => `${access(n)} ${n % 2 ? `rt=0.${n} cache="a b"` : `7 "web" "-" ${n}ms`}` },
  alb: {
    all: 'time, ip, status, target_status, bytes, request, agent, ssl_protocol, line',
    line: (n) =>
      `https ${iso(n)} app/shop/50 192.0.2.${n}:2817 192.0.2.9:80 0.001 0.048 0.000 200 - 34 ${n} ${request(n)} "${AGENT}" - -`,
  },
  s3: {
    line: (n) =>
      `79a5 shop [${web(n)} +0000] 192.0.2.${n} - 3E57 REST.GET.OBJECT key ${request(n)} 200 - ${n} ${n} 48 - ${n % 3 ? '"-"' : '-'} "${AGENT}" - s9`,
  },
};

const LINES = 250;
const MARKS = ['', '"', '""', '" "', '\\', '\\"', ' ', '-', ',', ':', '[', ']', '}', '6', '.', '\n', '\r\n'];
const damage = fc.array(
  fc.tuple(fc.integer({ min: 5, max: LINES - 1 }), fc.nat(), fc.nat(2), fc.constantFrom(...MARKS)),
  {
    minLength: 40,
    maxLength: 70,
  },
);

test.each(Object.entries(LOGS))(
  '%s lines are read alike in passes and by themselves',
  async (_name, { header = '', all = '*, line', line }) => {
    for (const edits of await fc.sample(damage, { seed: 3, numRuns: 4 })) {
      const lines = Array.from({ length: LINES }, (_line, n) => line(n));
      for (const [n, place, cut, mark] of edits) {
        const at = place % lines[n].length;
        lines[n] = lines[n].slice(0, at) + mark + lines[n].slice(at + cut);
      }
      const folder = scratch({ 'a.log': `${header}${lines.join('\n')}\n` });
      const read = async (columns, chunkBytes) => {
        const [input, rejects] = [join(folder, 'a.log'), join(folder, 'rejects')];
        const { rows, counters } = await query(`SELECT ${columns} FROM log`, { input, rejects, chunkBytes, tz: 'UTC' });
        return { rows, counters, rejects: readFileSync(rejects, 'utf8') };
      };
      for (const columns of [all, 'time']) {
        const inPasses = await read(columns, undefined);
        expect(inPasses.rows.length).toBeGreaterThan(LINES / 2);
        expect(inPasses).toEqual(await read(columns, 16));
      }
    }
  },
);
