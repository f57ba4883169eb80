// A layout's columns for a text that lies within the line of another.

import { FIRST_FIELD, LINE_FIELD } from '../../kernel/assembly/codes.ts';
import { constant, type Expression, operation } from '../../plan/expression.ts';
import { rewriter } from '../../plan/walk.ts';
import { isPresent, textConstant } from '../format.ts';
import type { ScannerSetup } from '../scanner/setup.ts';

interface InnerLine {
  /** Whether the text is a record. */
  readonly fits: Expression;
  /** An expression over the scanner's fields, as one over the outer line's. */
  read(value: Expression): Expression;
}

/** The scanner reads access logs, patterns or JSON. */
export function innerLine(text: Expression, scanner: ScannerSetup): InnerLine {
  const setup = textConstant(JSON.stringify(scanner));
  const fieldOf = (index: number, type: Expression['type']) =>
    operation('innerField', type, text, setup, constant(index, 'integer'));
  const read = rewriter((value) => {
    if (value.kind !== 'column') return undefined;
    return value.index === LINE_FIELD ? text : value.index < FIRST_FIELD ? value : fieldOf(value.index, value.type);
  });
  return { fits: isPresent(fieldOf(LINE_FIELD, 'text')), read };
}
