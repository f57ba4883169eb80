// LIKE where the kernel's own does not do: a pattern that varies by row, or letters beyond ASCII in any case.

import { UsageError } from '../base/errors.ts';
import { type Expression, operation } from '../plan/expression.ts';
import type { ExpandedOverload } from './definition.ts';
import {
  constantText,
  expanded,
  type Family,
  integer,
  type PlannedOverload,
  patterned,
  requireText,
  text,
} from './family.ts';

const LONGEST_PATTERN = 10_000;

/** The parts between the `%` signs, as regular expressions of a fixed length. */
function segmentsOf(pattern: string, escapeCharacter: string): string[] {
  if ([...escapeCharacter].length > 1) throw new UsageError('The ESCAPE of a LIKE must be one character, or empty.');
  if (pattern.length > LONGEST_PATTERN)
    throw new UsageError(`A LIKE pattern may have at most ${LONGEST_PATTERN} characters.`);
  const segments = [''];
  let escaped = false;
  for (const character of pattern) {
    const special: boolean = !escaped;
    escaped = special && character === escapeCharacter;
    if (escaped) continue;
    if (special && character === '%') segments.push('');
    else
      segments[segments.length - 1] +=
        special && character === '_' ? '.' : `\\u{${character.codePointAt(0)?.toString(16)}}`;
  }
  if (escaped)
    throw new UsageError('A LIKE pattern must not end with its escape character. Write it twice to match it.');
  return segments;
}

/** Each segment is taken at its first place after the one before. That is never wrong, so nothing backtracks. */
function compileLike(pattern: string, escapeCharacter: string, flags: string): (value: string) => boolean {
  const searches = segmentsOf(pattern, escapeCharacter).map(
    (segment, index, all) =>
      new RegExp(segment + (index === all.length - 1 ? '$' : ''), flags + (index === 0 ? 'y' : 'g')),
  );
  return (value) => {
    let position = 0;
    for (const search of searches) {
      search.lastIndex = position;
      if (!search.test(value)) return false;
      position = search.lastIndex;
    }
    return true;
  };
}

function likeOverloads(flags: string): PlannedOverload[] {
  const compile = (pattern: string, args: readonly Expression[]) =>
    compileLike(pattern, args[2] ? requireText(args[2], 'The ESCAPE of a LIKE') : '', flags);
  return [patterned(['text', 'text'], 'boolean', compile), patterned(['text', 'text', 'text'], 'boolean', compile)];
}

/** A pattern for the kernel's LIKE that matches a plain text, with wildcards before and after it. */
export function patternFor(part: string, before = '%', after = '%'): Expression {
  return text(before + part.replace(/[%_\\]/g, '\\$&') + after);
}

type Test = (value: Expression, part: Expression) => Expression;

/** A search for plain text, which is quickest as a LIKE where the text is a constant. */
function search(before: string, after: string, test: Test): ExpandedOverload {
  return expanded(['text', 'text'], 'boolean', ([value, part]) => {
    const known = constantText(part);
    return known === undefined
      ? test(value, part)
      : operation('like', 'boolean', value, patternFor(known, before, after));
  });
}

const holds: Test = (value, part) =>
  operation('greater', 'boolean', operation('position', 'integer', value, part), integer(0));

export const likeFunctions: Family = {
  like_pattern: likeOverloads('su'),
  ilike_pattern: likeOverloads('isu'),
  contains: [search('%', '%', holds)],
  starts_with: [search('', '%', (...args) => operation('startsWith', 'boolean', ...args))],
  ends_with: [search('%', '', (...args) => operation('endsWith', 'boolean', ...args))],
};
