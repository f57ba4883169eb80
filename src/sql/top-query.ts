import type { Schema } from '../plan/schema.ts';
import { quotedName } from './parse/lexer.ts';
import { parseExpressionList } from './parse/parse-query.ts';
import { textAt } from './parse/place.ts';

/** The aggregate that counts what happened. Syslog writes one record for a message that was repeated. */
export function hitsOf(schema?: Schema): string {
  return schema?.hasRepeats ? 'sum(repeats)' : 'count(*)';
}

/** The SQL text of `top EXPR[,EXPR]`: the commonest values, with ties in key order. */
export function topQuery(expressions: string, rows: number, schema?: Schema): string {
  const keys = parseExpressionList({ text: expressions, option: 'top' }).map(({ place, alias }) =>
    alias === undefined ? textAt(place) : `${textAt(place)} AS ${quotedName(alias)}`,
  );
  // Positions, since a log may have a column of its own called hits.
  const positions = keys.map((_, index) => index + 1).join(', ');
  return `SELECT ${keys.join(', ')}, ${hitsOf(schema)} AS hits FROM log GROUP BY ${positions} ORDER BY ${keys.length + 1} DESC LIMIT ${rows}`;
}
