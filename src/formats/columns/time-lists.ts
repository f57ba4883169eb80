// nginx writes a time for each upstream that it tried: `0.500, 0.250 : -`. The column keeps that text, and wherever a
// plan uses its value, as a number or in an order, it gets the sum.

import { type Expression, operation } from '../../plan/expression.ts';
import type { LogicalPlan } from '../../plan/plan.ts';
import { inputsOf, type Relation, traceColumns, withExpressions, withInputs } from '../../plan/relation.ts';
import { type Column, isNumeric, isText } from '../../plan/values.ts';

const NAME = /^(json\.)?(upstream.*time|u(rt|ct|ht))$/i;
const BY_VALUE = ['compareByValue', 'orderByValue'];

/** Which of a relation's columns may hold lists. */
type Lists = readonly boolean[];

function mayBeList(value: Expression, lists: Lists): boolean {
  if (!isText(value.type)) return false;
  if (value.kind === 'column') return lists[value.index] === true;
  if (value.kind === 'case')
    return [value.otherwise, ...value.branches.map(({ result }) => result)].some((part) => mayBeList(part, lists));
  const keepsText = value.kind === 'operation' && ['retype', 'coalesce', 'blankAsNull'].includes(value.operation);
  return keepsText && value.args.some((part) => mayBeList(part, lists));
}

function rewriterFor(lists: Lists) {
  const done = new Map<Expression, Expression>();
  const asValue = (value: Expression) =>
    mayBeList(value, lists) ? operation('sumOfTimes', value.type, asWritten(value)) : asWritten(value);
  const asWritten = (value: Expression): Expression => done.getOrInsertComputed(value, rewritten);

  function rewritten(value: Expression): Expression {
    if (value.kind === 'case') {
      const branches = value.branches.map(({ when, result }) => ({ when: asWritten(when), result: asWritten(result) }));
      return { ...value, branches, otherwise: asWritten(value.otherwise) };
    }
    if (!('args' in value)) return value;
    const name = value.kind === 'operation' ? value.operation : '';
    const usesValue = BY_VALUE.includes(name) || (['convert', 'tryConvert'].includes(name) && isNumeric(value.type));
    return { ...value, args: value.args.map(usesValue ? asValue : asWritten) };
  }
  return { asValue, asWritten };
}

function summing(relation: Relation, lists: Lists): Relation {
  const { asValue, asWritten } = rewriterFor(lists);
  const rewritten = withExpressions(relation, asWritten);
  if (relation.kind === 'sort' && rewritten.kind === 'sort')
    return { ...rewritten, keys: relation.keys.map((key) => ({ ...key, expression: asValue(key.expression) })) };
  if (relation.kind !== 'aggregate' || rewritten.kind !== 'aggregate') return rewritten;
  const aggregates = relation.aggregates.map((aggregate) => ({
    ...aggregate,
    argument: (aggregate.kind.startsWith('count') ? asWritten : asValue)(aggregate.argument),
  }));
  return { ...rewritten, aggregates };
}

export function withSummedLists(plan: LogicalPlan): LogicalPlan {
  const isList = ({ name }: Column) => NAME.test(name);
  const listsOf = traceColumns(plan.roots, isList, mayBeList);
  const done = new Map<Relation, Relation>();
  const rewrite = (relation: Relation): Relation =>
    done.getOrInsertComputed(relation, () => {
      const lists = listsOf.get(inputsOf(relation)[0] as Relation) ?? [];
      return withInputs(lists.includes(true) ? summing(relation, lists) : relation, rewrite);
    });
  return { ...plan, roots: plan.roots.map(rewrite) };
}
