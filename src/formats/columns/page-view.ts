// Which records are pages that a person saw.

import { derived } from '../../functions/derived.ts';
import { integer } from '../../functions/family.ts';
import { constant, type Expression, operation } from '../../plan/expression.ts';
import { converted, firstPresent, type Layout, textConstant } from '../format.ts';

const not = (truth: Expression) => operation('not', 'boolean', truth);
const or = (...terms: Expression[]) => operation('or', 'boolean', ...terms);
const and = (...terms: Expression[]) => operation('and', 'boolean', ...terms);
const truth = (value: boolean) => constant(value, 'boolean');

/** A GET, answered 2xx or 304, of no asset, by no bot. What a log does not record is not held against a request. */
export function isPageView({ columns, extras, scanner }: Layout): Expression {
  const known = (name: string) => (columns.get(name) ?? extras?.get(name)) as Expression;
  const [method, url, written] = [known('method'), known('url'), known('status')];
  // A W3C log may drop a field at any line. In others, a field that is there but empty tells of a failed request.
  const isUnrecorded = ({ kind }: Expression) => kind === 'constant' || scanner.kind === 'w3c';
  const isGet = firstPresent(
    operation('equal', 'boolean', method, textConstant('GET')),
    isUnrecorded(url) ? truth(true) : not(operation('isNull', 'boolean', url)),
  );
  const status = written.type === 'integer' ? written : converted(written, 'integer');
  const is = (relation: 'equal' | 'less', code: number) => operation(relation, 'boolean', status, integer(code));
  const isAnswered = firstPresent(
    or(operation('notEqual', 'boolean', is('less', 200), is('less', 300)), is('equal', 304)),
    truth(isUnrecorded(written)),
  );
  // The agent is the dearest to look up, so it comes last.
  return and(isAnswered, isGet, not(derived('asset', url)), not(derived('bot', known('agent'))));
}
