// Columns whose values keep their text, whatever it is: those of CSV, JSON, logfmt and regular expressions.

import { RunError } from '../../base/errors.ts';
import { MAX_CELLS } from '../../kernel/assembly/codes.ts';
import type { Expression } from '../../plan/expression.ts';
import type { Value } from '../../plan/values.ts';
import { listed } from '../format.ts';

const NUMBER = /^\s*-?((0|[1-9]\d*)(\.\d*)?|\.\d+)(e[+-]?\d+)?\s*$/i;
/** A column with a few `n/a` is still one of numbers. */
const NUMBER_SHARE = 0.9;

export function looksLikeNumber(text: string): boolean {
  return text.length < 400 && NUMBER.test(text);
}

/** For telling whose log a sample is. It never decides a column's type. */
export function areMostlyNumbers(values: readonly Value[]): boolean {
  const present = values.filter((value) => value !== null && value !== '' && value !== '-').map(String);
  return present.length > 0 && present.filter(looksLikeNumber).length >= present.length * NUMBER_SHARE;
}

export function checkColumnCount(count: number, path: string): void {
  if (count > MAX_CELLS) {
    throw new RunError(`${path} has more than ${MAX_CELLS} columns, which is the limit. Read it with --format lines.`);
  }
}

/** One column for each listed field. */
export function looseColumns(names: readonly string[]): Map<string, Expression> {
  return new Map(names.map((name, position) => [name, listed(position, 'loose')]));
}
