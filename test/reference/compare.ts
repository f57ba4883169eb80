// Runs the library and the reference on one log, and expects the same of both.

import { readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { query } from '../../dist/index.js';
import { parseAccess } from './access.ts';
import { unwrapped, WRAPPERS } from './containers.ts';
import { csvParser, csvRecords } from './csv.ts';
import { BAD_BYTE, CSV_NAMES, KEYS } from './generators.ts';
import { jsonParser, logfmtParser } from './keyed.ts';
import { linesOf, readLog } from './read-log.ts';
import { syslogParser } from './syslog.ts';
import { parseTelecom } from './telecom.ts';

const YEAR = 2023;

function table(separator) {
  const first = [CSV_NAMES, ...new Array(40).fill(0).map((_zero, row) => [`n${row}`, 'b', 'c'])];
  return {
    format: 'csv',
    first: first.map((cells) => cells.join(separator)),
    parser: () => csvParser(CSV_NAMES, separator),
    join: (lines) => csvRecords(lines, separator, CSV_NAMES.length),
  };
}

/** A log begins with its `first` lines, which have every column and settle what a sample must. */
export const KINDS = {
  access: { first: ['192.0.2.1 - - [05/Mar/2024:10:00:00 +0000] "GET /" 200 5'], parser: () => parseAccess },
  telecom: { first: ['1\t13500000001\t192.0.2.1\t1\t2\t200'], parser: () => parseTelecom },
  syslog: { first: ['Jun 15 10:00:00 gw cron: up'], parser: () => syslogParser(YEAR) },
  commas: table(','),
  semicolons: table(';'),
  json: {
    first: ['{"level":"a","msg":"b","http":{"code":"c","tags":["d","e"]},"a_rather_long_name_for_a_key":"f"}'],
    parser: () => jsonParser(KEYS),
    isLoose: true,
  },
  logfmt: { first: [KEYS.map((key) => `${key}=a`).join(' ')], parser: () => logfmtParser(KEYS) },
  lines: { first: ['text'], parser: () => () => ({}) },
};

export function bytesOf(text) {
  return Buffer.from(
    Buffer.from(text).toString('latin1').replaceAll(Buffer.from(BAD_BYTE).toString('latin1'), '\xff'),
    'latin1',
  );
}

export function referenceOf(kind, text, wrapper) {
  const { parser, join = (lines) => lines } = KINDS[kind];
  return readLog(wrapper ? unwrapped(linesOf(text), WRAPPERS[wrapper]) : join(linesOf(text)), parser());
}

/** `columns` matter, since a scanner reads no more of a line than the query needs. */
export async function readWithLibrary(folder, kind, bytes, columns, options) {
  const [input, rejects] = [join(folder, 'a.log'), join(folder, 'rejects')];
  writeFileSync(input, bytes);
  // Every syslog time with no year is then in that one.
  utimesSync(input, new Date(), new Date(`${YEAR}-12-31T00:00Z`));
  const selected = columns.map((name) => (KINDS[kind].isLoose ? `"${name}"::VARCHAR AS "${name}"` : `"${name}"`));
  const { rows, counters, notices } = await query(`SELECT ${selected.join(', ')} FROM log`, {
    input,
    rejects,
    format: KINDS[kind].format ?? kind,
    tz: 'UTC',
    maxSkipped: '100%',
    ...options,
  });
  const firstSkipped = /^skipped .*a\.log, line (\d+): /m.exec(notices.join('\n'))?.[1];
  return { rows, counters, rejects: readFileSync(rejects), firstSkipped: firstSkipped && Number(firstSkipped) };
}

export function expectSame(actual, expected, bytes, columns) {
  const rows = expected.rows.map((row) => Object.fromEntries(columns.map((name) => [name, row[name]])));
  expect(actual.rows).toEqual(rows);
  expect(actual.rejects.toString('latin1')).toBe(bytesOf(expected.rejects).toString('latin1'));
  expect(actual.counters).toEqual({ ...expected.counters, input_bytes: bytes.length, output_rows: rows.length });
  expect(actual.firstSkipped).toBe(expected.firstSkipped);
}
