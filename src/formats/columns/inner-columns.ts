// A layout's columns for a text that lies within the line of another.

import { FIRST_FIELD, LINE_FIELD } from '../../kernel/assembly/codes.ts';
import { choice, constant, type Expression, operation } from '../../plan/expression.ts';
import { textConstant } from '../format.ts';
import type { ScannerSetup } from '../scanner/setup.ts';

interface InnerLine {
  /** Whether the text is a record. */
  readonly fits: Expression;
  /** An expression over the scanner's fields, as one over the outer line's. */
  read(value: Expression): Expression;
}

/** The scanner reads access logs, patterns, JSON or syslog. */
export function innerLine(text: Expression, scanner: ScannerSetup): InnerLine {
  const setup = textConstant(JSON.stringify(scanner));
  const fieldOf = (index: number, type: Expression['type']) =>
    operation('innerField', type, text, setup, constant(index, 'integer'));
  const done = new Map<Expression, Expression>();
  const read = (value: Expression): Expression => done.getOrInsertComputed(value, rewritten);

  function rewritten(value: Expression): Expression {
    if (value.kind === 'column')
      return value.index === LINE_FIELD ? text : value.index < FIRST_FIELD ? value : fieldOf(value.index, value.type);
    if (value.kind !== 'case') return 'args' in value ? { ...value, args: value.args.map(read) } : value;
    return choice(
      value.branches.map(({ when, result }) => ({ when: read(when), result: read(result) })),
      read(value.otherwise),
    );
  }
  return { fits: operation('not', 'boolean', operation('isNull', 'boolean', fieldOf(LINE_FIELD, 'text'))), read };
}
