import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { afterAll } from 'vitest';
import { query } from '../../dist/index.js';

export const folder = mkdtempSync(join(tmpdir(), 'logfold-functions-'));
afterAll(() => rmSync(folder, { recursive: true }));

export function logOf(records) {
  const input = join(folder, 'values.jsonl');
  writeFileSync(input, records.map((record) => `${JSON.stringify(record)}\n`).join(''));
  return input;
}

export async function select(expressions, input, { from = 'log', ...options } = {}) {
  const list = expressions.map((expression, index) => `${expression} AS c${index}`).join(', ');
  const { rows } = await query(`SELECT ${list} FROM ${from}`, { input, format: 'json', ...options });
  return rows.map((row) => Object.values(row));
}

/** What one expression gives for each of some texts, which it knows as `s`. */
export async function valuesOf(expression, texts, options) {
  return (await select([expression], logOf(texts.map((s) => ({ s }))), options)).flat();
}

export const sample = (arbitrary, numRuns) => fc.sample(arbitrary, { seed: 7, numRuns });
export const textOf = (units, maxLength) => fc.string({ unit: fc.constantFrom(...units), maxLength });
export const orNull = (arbitrary) => fc.option(arbitrary, { freq: 20 });
