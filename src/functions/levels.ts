// The six levels of records, and the expressions that read them from any spelling.

import { LEVEL_NAMES, USUAL_NUMBERS } from '../kernel/assembly/codes.ts';
import { constant, type Expression, operation } from '../plan/expression.ts';

/** By their LEVEL_ codes. */
export const LEVELS: readonly string[] = LEVEL_NAMES.split(' ');

/** One of `LEVELS`, or NULL for text that spells none. `numbers` is one of the kernel's _NUMBERS codes. */
export function levelName(text: Expression, numbers = USUAL_NUMBERS): Expression {
  return operation('levelName', 'text', text, constant(numbers, 'integer'));
}

/** The same as a LEVEL_ code, which is higher for a graver level. */
export function levelRank(text: Expression): Expression {
  return operation('levelRank', 'integer', text, constant(USUAL_NUMBERS, 'integer'));
}
