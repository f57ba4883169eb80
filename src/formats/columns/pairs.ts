// Columns for the `key=value` pairs that a web server adds to its lines.

import { derivedColumns } from '../../functions/derived.ts';
import { type Expression, operation } from '../../plan/expression.ts';
import { retyped, textConstant } from '../format.ts';
import { WEB_COLUMN_NAMES } from './web-columns.ts';

/** Quoted text, a pair or another word, as the kernel tells them apart. */
const WORD = /"(?:[^"\\]|\\.)*"?|([a-z_][\w.-]*)=(?:"(?:[^"\\]|\\.)*"?|\S*)|\S+/gi;
const LONGEST_LISTED_TEXT = 8192;
/** A logged cookie may have any number of pairs. Those past this are still found by their names. */
const MOST_LISTED_KEYS = 256;
/** The columns that mean the same in every web log. A key of such a name is reached with this prefix. */
const COMMON_NAMES = ['line', 'file', 'page_view', 'level', 'message', 'repeats', 'template'];
const PREFIX = 'key.';

function isTaken(key: string): boolean {
  const name = key.toLowerCase();
  return [...WEB_COLUMN_NAMES, ...COMMON_NAMES].includes(name) || derivedColumns.some((known) => known.name === name);
}

export function pairValue(pairs: Expression, key: string): Expression {
  return operation('pairValue', 'text', pairs, textConstant(key));
}

export function keyOfPair(name: string): string {
  return name.startsWith(PREFIX) ? name.slice(PREFIX.length) : name;
}

export function pairColumn(pairs: Expression, name: string): Expression {
  return retyped(pairValue(pairs, keyOfPair(name)), 'loose');
}

/** The names of the columns for the pairs in some texts. */
export function pairNames(texts: readonly string[]): string[] {
  const words = texts.flatMap((text) => [...text.slice(0, LONGEST_LISTED_TEXT).matchAll(WORD)]);
  const keys = [...new Set(words.flatMap(([, key]) => key ?? []))];
  return keys.slice(0, MOST_LISTED_KEYS).map((key) => (isTaken(key) ? PREFIX + key : key));
}
