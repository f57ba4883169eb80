// Among requests or JSON objects a server also writes tracebacks and the lines of its start. `cat` takes each of those
// as a record. Its columns are NULL, but for a time and a level: its own if it shows them, or else those of the line before.

import { integer } from '../../functions/family.ts';
import { LINE_FIELD, LINE_NUMBER_FIELD, OTHER_LINE_BIT } from '../../kernel/assembly/codes.ts';
import { choice, constant, type Expression, operation } from '../../plan/expression.ts';
import { isRecordTime, RECORD_LEVEL } from '../../plan/schema.ts';
import { type Column, isText } from '../../plan/values.ts';
import { nodesOf } from '../../plan/walk.ts';
import { field, isLike, type Layout, retyped } from '../format.ts';
import type { Reading } from '../schema.ts';
import { LEADING_TIME } from './record-time.ts';

/** The others take any line, or read tables, where a line that does not fit is a damaged row. */
const SCANNERS: readonly Layout['scanner']['kind'][] = ['access', 'pattern', 'json', 'logfmt', 'syslog'];

const LINE = field(LINE_FIELD);
const IS_OTHER = operation(
  'greaterOrEqual',
  'boolean',
  field(LINE_NUMBER_FIELD, 'integer'),
  integer(2 ** OTHER_LINE_BIT),
);

function filled(ofRecord: Expression, ofOther: Expression): Expression {
  const isIndented = operation('or', 'boolean', isLike(LINE, ' %'), isLike(LINE, '\t%'));
  const shown = choice([{ when: isIndented, result: constant(null, ofOther.type) }], ofOther);
  return operation('fillDown', ofRecord.type, choice([{ when: IS_OTHER, result: shown }], ofRecord), IS_OTHER);
}

/** `scan` names the reading's columns. */
export function withOtherLines(reading: Reading, { unlisted }: Layout, scan: readonly Column[]): Reading {
  if (!SCANNERS.includes(reading.scanner.kind)) return reading;
  const level = filled(
    unlisted?.get(RECORD_LEVEL) ?? constant(null, 'text'),
    operation('levelInMessage', 'text', LINE),
  );
  const columns = reading.columns.map((own, index) => {
    const column = scan[index] as Column;
    if (isRecordTime(column)) return filled(own, LEADING_TIME);
    if (![RECORD_LEVEL, 'level'].includes(column.name) || !isText(own.type)) return own;
    return choice([{ when: IS_OTHER, result: retyped(level, own.type) }], own);
  });
  return { ...reading, columns, keepsOtherLines: true };
}

/** The parts of its columns that must see each row of a file, in order. */
export function filledParts({ columns, keepsOtherLines }: Reading): Expression[] {
  const nodes = keepsOtherLines ? [...nodesOf(columns)] : [];
  return nodes.filter((node) => node.kind === 'operation' && node.operation === 'fillDown');
}
