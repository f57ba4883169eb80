import { LINE_FIELD } from '../../kernel/assembly/codes.ts';
import type { Expression } from '../../plan/expression.ts';
import { isText } from '../../plan/values.ts';
import { field, firstPresent, type Layout, retyped } from '../format.ts';

/** The text that a record's template is of. */
export function messageOrLine({ columns, extras = new Map(), unlisted = new Map() }: Layout): Expression {
  const [, message] = [...columns, ...extras, ...unlisted].find(([name]) => name.toLowerCase() === 'message') ?? [];
  const line = field(LINE_FIELD);
  return message && isText(message.type) ? firstPresent(retyped(message, 'text'), line) : line;
}
