import { expect, test } from 'vitest';
import { inspect, query } from '../../dist/index.js';
import { fileWith } from '../support/helpers.ts';

export const TEN = new Date('2024-03-05T10:00:00Z');
export const STAMP = '[05/Mar/2024:11:00:00 +0100]';
export const REQUEST = `${STAMP} "GET /a?b=1 HTTP/1.1" 200 5`;
export const LINE = `192.0.2.1 - - ${REQUEST}`;
export const VISIT = { ip: '192.0.2.1', time: TEN, method: 'GET', url: '/a?b=1', path: '/a', status: 200, bytes: 5 };

/** Expects the only record to have these values. */
export async function expectRecord(input, expected, options = {}) {
  const names = Object.keys(expected).map((name) => `"${name}"`);
  const { rows } = await query(`SELECT ${names} FROM log`, { input, year: 2024, ...options });
  expect(rows).toEqual([expected]);
}

export function detects(format, cases) {
  test.each(Object.entries(cases))(`${format}: %s`, async (_name, [text, expected]) => {
    const input = fileWith(`${text}\n`);
    expect((await inspect({ input })).format).toBe(format);
    await expectRecord(input, expected);
  });
}

export async function valuesOf(sql, input, options) {
  return (await query(sql, { input, ...options })).rows.map(Object.values);
}
