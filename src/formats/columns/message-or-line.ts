import { LINE_FIELD } from '../../kernel/assembly/codes.ts';
import { type Expression, operation } from '../../plan/expression.ts';
import { isText } from '../../plan/values.ts';
import { field, firstPresent, type Layout } from '../format.ts';

/** The text that a record's template is of. */
export function messageOrLine({ columns, extras = new Map(), unlisted = new Map() }: Layout): Expression {
  const [, message] = [...columns, ...extras, ...unlisted].find(([name]) => name.toLowerCase() === 'message') ?? [];
  const line = field(LINE_FIELD);
  return message && isText(message.type) ? firstPresent(operation('retype', 'text', message), line) : line;
}
