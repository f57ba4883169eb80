// re2js parses a user's regular expression, and compiles it to RE2's instructions. Its declarations leave their shape
// open, so its version is pinned, and the tests compare the outcome with DuckDB's RE2.

import { createRequire } from 'node:module';
import { UsageError } from '../../base/errors.ts';

export const OP = { alt: 1, altMatch: 2, capture: 3, emptyWidth: 4, fail: 5, match: 6, nop: 7 } as const;

export interface Instruction {
  /** One of `OP`, or a higher number for an instruction that takes a character. */
  readonly op: number;
  readonly out: number;
  /** The second way, the capture's slot, the conditions, or whether a single rune matches in any case. */
  readonly arg: number;
  /** One code point, or the first and last of each range. */
  readonly runes: ArrayLike<number>;
}

export const FILTER = { exact: 1, and: 2, or: 3 } as const;

/** The plain texts that a match must hold. */
export interface Prefilter {
  readonly type: number;
  readonly str: string;
  readonly subs: readonly Prefilter[];
}

export interface Regex {
  readonly prog: { readonly inst: readonly Instruction[]; readonly start: number };
  /** The conditions that hold at the start of every match. */
  readonly cond: number;
  readonly numSubexp: number;
  readonly namedGroups: Readonly<Record<string, number>>;
  readonly prefilter: Prefilter | null;
}

/** Matching costs up to this many steps for each character. */
const MOST_INSTRUCTIONS = 5000;

export function parseRegex(source: string): Regex {
  // Planning is synchronous, and most runs have no regular expression.
  const { RE2JS, RE2JSException }: typeof import('re2js') = createRequire(import.meta.url)('re2js');
  try {
    const regex = RE2JS.compile(source);
    if (regex.programSize() <= MOST_INSTRUCTIONS) return regex.re2();
    throw new UsageError(
      `The regular expression is too large (over ${MOST_INSTRUCTIONS} steps). Use smaller counts in {…}, or fewer choices.`,
    );
  } catch (error) {
    if (!(error instanceof RE2JSException)) throw error;
    const remedy = /\(\?<?[=!]|\\[1-9k]/.test(source)
      ? 'Look-around and back-references cannot run in linear time; write it without them'
      : "The syntax is RE2's";
    throw new UsageError(
      `Bad regular expression: ${error.message.replace('error parsing regexp: ', '').slice(0, 200)}. ${remedy}.`,
    );
  }
}
