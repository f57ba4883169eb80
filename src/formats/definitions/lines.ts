// Any text. Where a line begins with a time, as those of most programs do, `time` and `level` are derived from it.

import { EVENT_LEVEL, EVENT_TIME, LINE_FIELD } from '../../kernel/assembly/codes.ts';
import { WRAPPING_TIME } from '../columns/record-time.ts';
import { columnsOf, type Format, field, firstPresent } from '../format.ts';

/** The time that a line begins with, or else that of its wrapping. */
export const LINE_TIME = firstPresent(field(EVENT_TIME, 'time'), WRAPPING_TIME);

export const lines: Format = {
  name: 'lines',
  description: 'any text',
  layout: () => ({
    scanner: { kind: 'lines' },
    columns: columnsOf({ line: field(LINE_FIELD) }),
    extras: columnsOf({ time: LINE_TIME, level: field(EVENT_LEVEL) }),
  }),
};
