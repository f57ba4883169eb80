// Text functions. As in DuckDB, positions count code points, from 1.

import { RunError } from '../base/errors.ts';
import { MAX_LINE_BYTES } from '../kernel/assembly/codes.ts';
import { callOf, type Expression, type Operation, operation } from '../plan/expression.ts';
import type { Integer } from '../time/calendar.ts';
import type { ComputedOverload, ExpandedOverload } from './definition.ts';
import {
  computed,
  constantText,
  expanded,
  type Family,
  inKernel,
  integer,
  type PlannedOverload,
  text,
} from './family.ts';

export const TOO_LONG = `a function would make a text of over ${MAX_LINE_BYTES >> 20} MiB. Ask for a shorter one.`;

function checkLength(length: number): void {
  if (length > MAX_LINE_BYTES) throw new RunError(TOO_LONG);
}

/** Something to index by code point. Most text has no surrogate pair, and needs no copy. */
function characters(value: string): string | string[] {
  return /[\ud800-\udbff]/.test(value) ? [...value] : value;
}

function length(value: string): number {
  return characters(value).length;
}

function slice(value: string, start: number, end?: number): string {
  const part = characters(value).slice(start, end);
  return typeof part === 'string' ? part : part.join('');
}

/** One character at a time, as DuckDB does it: the length never changes, and a final sigma is no special case. */
function changeCase(
  ofAscii: Operation,
  whole: (value: string) => string,
  exceptions: Readonly<Record<string, string>>,
): PlannedOverload {
  const single = (character: string) => {
    const changed = exceptions[character] ?? whole(character);
    return changed.length === character.length ? changed : character;
  };
  return {
    ...computed(['text'], 'text', (value: string) => value.replace(/\p{Changes_When_Casemapped}/gu, single)),
    plan: (args, compute) => operation('coalesce', 'text', operation(ofAscii, 'text', ...args), compute(...args)),
  };
}

const lower = changeCase('lowerAscii', (value) => value.toLowerCase(), { İ: 'i' });

export function lowered(value: Expression): Expression {
  return lower.plan([value], (...args) => callOf('$lower', 'text', args));
}

const SPACES = ' \u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u202f\u205f\u3000';

function trimming(...sides: Operation[]): ExpandedOverload[] {
  const trim = ([value, unwanted = text(SPACES)]: readonly [Expression, Expression?]) =>
    sides.reduce((rest, side) => operation(side, 'text', rest, unwanted), value);
  return [expanded(['text'], 'text', trim), expanded(['text', 'text'], 'text', trim)];
}

function padding(name: 'lpad' | 'rpad'): ComputedOverload {
  return computed(['text', 'integer', 'text'], 'text', (value: string, width: Integer, filler: string) => {
    const missing = Number(width) - length(value);
    if (missing <= 0) return slice(value, 0, Math.max(Number(width), 0));
    if (filler === '') throw new RunError(`${name} cannot pad with empty text. Give it at least one character.`);
    checkLength(Number(width));
    const fill = slice(filler.repeat(Math.ceil(missing / length(filler))), 0, missing);
    return name === 'lpad' ? fill + value : value + fill;
  });
}

function repeat(value: string, count: Integer): string {
  if (count <= 0 || value === '') return '';
  checkLength(value.length * Number(count));
  return value.repeat(Number(count));
}

const splitting = expanded(['text', 'text', 'integer'], 'text', ([value, separator, part]) => {
  const isFirst = part.kind === 'constant' && part.value === 1 && /^[ -~]$/.test(constantText(separator) ?? '');
  return isFirst
    ? operation('before', 'text', value, separator)
    : operation('splitPart', 'text', value, separator, part);
});

function joined(values: readonly Expression[]): Expression {
  return operation('concatenate', 'text', ...values.map((value) => operation('coalesce', 'text', value, text(''))));
}

/** Each value that is not NULL gets a separator before it, and the first of those is cut off. */
function joinedWith([separator, ...values]: readonly [Expression, ...Expression[]]): Expression {
  const all = joined(values.map((value) => operation('concatenate', 'text', separator, value)));
  return operation('withoutPrefix', 'text', all, separator);
}

/**
 * A character with its accents, a joined emoji or a flag. Intl.Segmenter takes quadratic time on a long text. Unicode's
 * classes are slow to build, so that waits for the first use.
 */
const cluster = () =>
  /\r\n|\p{Cc}|(?:\p{RI}{2}|.)(?:\u200d\p{Extended_Pictographic}|[\p{M}\p{Emoji_Modifier}\u200c\u200d]){0,100}/gsu;

function md5([text]: readonly [Expression]): Expression {
  return operation('remembered', 'text', operation('md5', 'text', text), text);
}

const sha256: ComputedOverload = {
  parameters: ['text'],
  returns: 'text',
  async prepare() {
    const { hash } = await import('node:crypto');
    return (value: string) => hash('sha256', value);
  },
};

function readBoolean(value: string): boolean | null {
  if (/^(?:t|true|y|yes|1)$/i.test(value)) return true;
  return /^(?:f|false|n|no|0)$/i.test(value) ? false : null;
}

const substrings = [
  expanded(['text', 'integer'], 'text', (args) =>
    operation('substring', 'text', ...args, integer(Number.MAX_SAFE_INTEGER)),
  ),
  inKernel('substring', ['text', 'integer', 'integer'], 'text'),
];
const positions = [inKernel('position', ['text', 'text'], 'integer')];

export const textFunctions: Family = {
  lower: [lower],
  upper: [changeCase('upperAscii', (value) => value.toUpperCase(), { ß: 'ẞ' })],
  length: [inKernel('length', ['text'], 'integer')],
  strlen: [inKernel('byteLength', ['text'], 'integer')],
  substr: substrings,
  substring: substrings,
  left: [inKernel('left', ['text', 'integer'], 'text')],
  right: [inKernel('right', ['text', 'integer'], 'text')],
  trim: trimming('ltrim', 'rtrim'),
  ltrim: trimming('ltrim'),
  rtrim: trimming('rtrim'),
  replace: [inKernel('replace', ['text', 'text', 'text'], 'text')],
  split_part: [splitting],
  strpos: positions,
  instr: positions,
  concat: [{ ...expanded(['text'], 'text', joined), rest: 'text' }],
  concat_ws: [{ ...expanded(['text', 'text'], 'text', joinedWith), rest: 'text' }],
  concat_operator: [inKernel('concatenate', ['text', 'text'], 'text')],
  lpad: [padding('lpad')],
  rpad: [padding('rpad')],
  reverse: [computed(['text'], 'text', (value: string) => (value.match(cluster()) ?? []).reverse().join(''))],
  repeat: [computed(['text', 'integer'], 'text', repeat)],
  fingerprint: [inKernel('fingerprint', ['text'], 'integer')],
  md5: [expanded(['text'], 'text', md5)],
  sha256: [sha256],
  is_mobile: [computed(['text'], 'boolean', (phone: string) => /^1\d{10}$/.test(phone))],
  boolean_of: [computed(['text'], 'boolean', readBoolean)],
  error: [
    computed(['text'], 'boolean', (message: string) => {
      throw new RunError(message);
    }),
  ],
};
