// One task merges all the values of a group, so a distinct count over few groups would leave the other threads idle.
// Grouping by the value too, and then counting those groups, spreads the values over all tasks by their hash.

import { column, constant, type Expression, operation } from '../../plan/expression.ts';
import {
  type Aggregate,
  type Aggregation,
  aggregateType,
  type Over,
  type Relation,
  withInputs,
} from '../../plan/relation.ts';
import { isText } from '../../plan/values.ts';

function split({ keys, aggregates, ordered, input }: Over<Aggregation>, value: Expression): Relation {
  const partials = aggregates.filter(({ kind }) => kind !== 'countDistinct');
  const totalOf = (aggregate: Aggregate): Aggregate => {
    if (aggregate.kind === 'countDistinct') return { kind: 'count', argument: column(keys.length, value.type) };
    const argument = column(keys.length + 1 + partials.indexOf(aggregate), aggregateType(aggregate));
    return aggregate.kind === 'count' ? { kind: 'sum', argument } : { ...aggregate, argument };
  };
  const sameKeys = keys.map(({ type }, index) => column(index, type));
  // With no key and no row there is still a group, and the sum of its counts is NULL.
  const results = aggregates.map((aggregate, index) => {
    const total = column(keys.length + index, aggregateType(aggregate));
    return aggregate.kind === 'count' ? operation('coalesce', 'integer', total, constant(0, 'integer')) : total;
  });
  const values: Relation = { kind: 'aggregate', keys: [...keys, value], aggregates: partials, ordered: false, input };
  const totals: Relation = {
    kind: 'aggregate',
    keys: sameKeys,
    aggregates: aggregates.map(totalOf),
    ordered,
    input: values,
  };
  return { kind: 'project', expressions: [...sameKeys, ...results], input: totals };
}

/** Keys that are times or numbers are taken to be few, and add little to each value's record. */
export function splitDistinctCounts(root: Relation): Relation {
  const relation = withInputs(root, splitDistinctCounts);
  if (relation.kind !== 'aggregate' || relation.keys.some(({ type }) => isText(type))) return relation;
  const values = new Set(
    relation.aggregates.flatMap(({ kind, argument }) => (kind === 'countDistinct' ? argument : [])),
  );
  const [value] = values;
  const hasQuantile = relation.aggregates.some((aggregate) => 'fraction' in aggregate);
  return value && values.size === 1 && !hasQuantile ? split(relation, value) : relation;
}
