// Columns whose values keep their text, whatever it is: those of CSV, JSON, logfmt and regular expressions.

import { MAX_CELLS } from '../kernel/assembly/codes.ts';
import { RunError } from '../plan/errors.ts';
import type { Expression } from '../plan/expression.ts';
import type { Value } from '../plan/values.ts';
import { converted, listed } from './format.ts';

const NUMBER = /^\s*-?((0|[1-9]\d*)(\.\d*)?|\.\d+)(e[+-]?\d+)?\s*$/i;
export const TIME_NAMES = `timestamp @timestamp ts datetime date time_iso8601 time_local created_at eventtime
  __realtime_timestamp t.$date @t asctime`.split(/\s+/);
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

/** Gives `time` to a log that calls it something else, so that --since and --until work. */
export function timeAlias(columns: ReadonlyMap<string, Expression>): Map<string, Expression> {
  const byName = new Map([...columns].map(([name, value]) => [name.toLowerCase(), value]));
  const source = byName.has('time') ? undefined : TIME_NAMES.map((name) => byName.get(name)).find(Boolean);
  return new Map(source ? [['time', converted(source, 'time')]] : []);
}
