import { quotedName } from './parse/lexer.ts';
import { parseExpressionList } from './parse/parse-query.ts';
import { textAt } from './parse/place.ts';

/** The SQL text of `top EXPR[,EXPR]`: the commonest values, with ties in key order. */
export function topQuery(expressions: string, rows: number): string {
  const keys = parseExpressionList({ text: expressions, option: 'top' }).map(({ place, alias }) =>
    alias === undefined ? textAt(place) : `${textAt(place)} AS ${quotedName(alias)}`,
  );
  // Positions, since a log may have a column of its own called hits.
  const positions = keys.map((_, index) => index + 1).join(', ');
  return `SELECT ${keys.join(', ')}, count(*) AS hits FROM log GROUP BY ${positions} ORDER BY ${keys.length + 1} DESC LIMIT ${rows}`;
}
