// Any text. Where a line begins with a time, as those of most programs do, `time` and `level` are derived from it.

import { integer } from '../../functions/family.ts';
import { call } from '../../functions/table.ts';
import { LINE_FIELD } from '../../kernel/assembly/codes.ts';
import { choice, constant, type Expression, operation } from '../../plan/expression.ts';
import { columnsOf, type Format, field, isLike, type Layout, textConstant } from '../format.ts';

const LEVELS = 'TRACE DEBUG INFO NOTICE WARN WARNING ERROR SEVERE CRIT CRITICAL ALERT EMERG FATAL PANIC LOG'.split(' ');
const BRACKETED = LEVELS.flatMap((level) => [level.toLowerCase(), level[0] + level.slice(1).toLowerCase()]);
/** In a message the word `error` means nothing, so a level must be in capitals or brackets. */
const LEVEL = String.raw`(\b(?:${LEVELS.join('|')})\b|\[(?:${BRACKETED.join('|')})\])`;
/** The characters after a time in which its level must start, and the few in which it mostly lies. */
const [FAR, NEAR] = [60, 12];

const LINE = field(LINE_FIELD);
const only = (when: Expression, result: Expression) => choice([{ when, result }], constant(null, result.type));

function levelIn(text: Expression, pattern: string): Expression {
  const found = call('regexp_extract', text, textConstant(pattern), integer(1));
  const word = call('upper', call('trim', found, textConstant('[]')));
  return only(isLike(word, '_%'), word);
}

function linesLayout(): Layout {
  const rest = operation('afterLeadingTime', 'text', LINE);
  // The first few characters repeat from line to line, which spares a search through each.
  const near = levelIn(call('left', rest, integer(NEAR)), `${LEVEL}.`);
  return {
    scanner: { kind: 'lines' },
    columns: columnsOf({ line: LINE }),
    extras: columnsOf({
      time: operation('leadingTime', 'time', LINE),
      level: operation('coalesce', 'text', near, levelIn(rest, `^.{0,${FAR}}?${LEVEL}`)),
    }),
  };
}

export const lines: Format = { name: 'lines', description: 'any text', layout: linesLayout };
