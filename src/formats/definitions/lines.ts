// Any text. Where a line begins with a time, as those of most programs do, `time` and `level` are derived from it.

import { call } from '../../functions/table.ts';
import { LINE_FIELD, WRITTEN_FIELD } from '../../kernel/assembly/codes.ts';
import { choice, constant, operation } from '../../plan/expression.ts';
import { WRAPPING_TIME } from '../columns/record-time.ts';
import { columnsOf, type Format, field, firstPresent, type Layout } from '../format.ts';

const LINE = field(LINE_FIELD);
const WRITTEN = field(WRITTEN_FIELD);

/** The time that a line begins with, or else that of its wrapping. */
export const LINE_TIME = firstPresent(operation('leadingTime', 'time', LINE, WRITTEN), WRAPPING_TIME);

function linesLayout(): Layout {
  const hasNoStamp = operation('isNull', 'boolean', WRAPPING_TIME);
  const rest = operation('afterLeadingTime', 'text', LINE, WRITTEN);
  const searched = firstPresent(rest, choice([{ when: hasNoStamp, result: constant(null, 'text') }], LINE));
  return {
    scanner: { kind: 'lines' },
    columns: columnsOf({ line: LINE }),
    extras: columnsOf({
      time: LINE_TIME,
      level: call('upper', operation('firstLevel', 'text', searched)),
    }),
  };
}

export const lines: Format = { name: 'lines', description: 'any text', layout: linesLayout };
