// nginx writes a time for each upstream that it tried: `0.500, 0.250 : -`. The column keeps that text, and wherever a
// plan uses its value, as a number or in an order, it gets the sum.

import { type Expression, operation } from '../plan/expression.ts';
import type { Chain, Plan } from '../plan/plan.ts';
import { isNumeric, isText } from '../plan/values.ts';

const NAME = /^(json\.)?(upstream.*time|u(rt|ct|ht))$/i;
const BY_VALUE = ['compareByValue', 'orderByValue'];

/** Which of a stage's input columns may hold lists. */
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

function rewriteChain(chain: Chain, scanned: Lists): Chain {
  let lists = scanned;
  const stages = chain.stages.map((stage): Chain['stages'][number] => {
    const { asValue, asWritten } = rewriterFor(lists);
    const passOn = (values: readonly Expression[]) => {
      lists = values.map((value) => mayBeList(value, lists));
      return values.map(asWritten);
    };
    switch (stage.kind) {
      case 'filter':
        return { ...stage, condition: asWritten(stage.condition) };
      case 'project':
        return { ...stage, expressions: passOn(stage.expressions) };
      case 'aggregate': {
        const aggregates = stage.aggregates.map((aggregate) => ({
          ...aggregate,
          argument: (aggregate.kind.startsWith('count') ? asWritten : asValue)(aggregate.argument),
        }));
        return { ...stage, aggregates, keys: passOn(stage.keys) };
      }
      case 'sort': {
        const keys = stage.keys.map((key) => ({ ...key, expression: asValue(key.expression) }));
        return { ...stage, keys, expressions: passOn(stage.expressions) };
      }
      default:
        return stage;
    }
  });
  return { ...chain, stages };
}

export function withSummedLists(plan: Plan): Plan {
  const lists = plan.scan.map(({ name }) => NAME.test(name));
  return lists.includes(true) ? { ...plan, chains: plan.chains.map((chain) => rewriteChain(chain, lists)) } : plan;
}
