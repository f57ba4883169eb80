// The rules for distinct counts of text. Values of eight bytes need none: each group keeps a compact set of those.

import { choice, column, constant, type Expression, operation } from '../../plan/expression.ts';
import {
  type Aggregate,
  type Aggregation,
  aggregateType,
  columnsOf,
  type Over,
  type Relation,
  relationsOf,
  withInputs,
} from '../../plan/relation.ts';
import { isSpan, isText } from '../../plan/values.ts';

const not = (truth: Expression) => operation('not', 'boolean', truth);
const isNull = (value: Expression) => operation('isNull', 'boolean', value);
const countsSpans = ({ kind, argument }: Aggregate) => kind === 'countDistinct' && isSpan(argument.type);

/** Texts such as addresses and ids fit an integer, and are counted as those. The other texts are counted beside them. */
function packNumerals(relation: Over<Aggregation>): [aggregation: Over<Aggregation>, results: Expression[]] {
  const aggregates: Aggregate[] = [];
  const add = (aggregate: Aggregate) =>
    column(relation.keys.length + aggregates.push(aggregate) - 1, aggregateType(aggregate));
  const results = relation.aggregates.map((aggregate) => {
    const { kind, argument } = aggregate;
    if (kind !== 'countDistinct' || !isText(argument.type)) return add(aggregate);
    const packed = operation('packNumeral', 'integer', argument);
    const other = choice([{ when: isNull(packed), result: argument }], constant(null, argument.type));
    return operation('add', 'integer', add({ kind, argument: packed }), add({ kind, argument: other }));
  });
  return [{ ...relation, aggregates }, results];
}

/**
 * One task merges all the values of a group, so a distinct count over few groups would leave the other threads idle.
 * Grouping by the value too, and then counting those groups, spreads the values over all tasks by their hash.
 */
function spread({ keys, aggregates, ordered, input }: Over<Aggregation>): Relation {
  const keyColumns = keys.map(({ type }, index) => column(index, type));
  const others = aggregates.filter((aggregate) => !countsSpans(aggregate));

  /** The keys, and a column for each aggregate, of which those that the relation does not give are NULL. */
  function widened(relation: Relation, given: ReadonlyMap<Aggregate, Expression>): Relation {
    const values = aggregates.map((aggregate) => given.get(aggregate) ?? constant(null, aggregateType(aggregate)));
    return { kind: 'project', expressions: [...keyColumns, ...values], input: relation };
  }

  const groups: Relation = { kind: 'aggregate', keys, aggregates: others, ordered: false, input };
  const results = columnsOf(groups).slice(keys.length);
  const values = aggregates.filter(countsSpans).map((aggregate) => {
    const present: Relation = { kind: 'filter', condition: not(isNull(aggregate.argument)), input };
    const byValue = [...keys, aggregate.argument];
    const distinct: Relation = { kind: 'aggregate', keys: byValue, aggregates: [], ordered: false, input: present };
    return widened(distinct, new Map([[aggregate, constant(1, 'integer')]]));
  });
  const inputs = [widened(groups, new Map(others.map((other, at) => [other, results[at] as Expression]))), ...values];
  // Of the other aggregates a group has one value each.
  const totals = aggregates.map(
    (aggregate, index): Aggregate => ({
      kind: countsSpans(aggregate) ? 'count' : 'max',
      argument: column(keys.length + index, aggregateType(aggregate)),
    }),
  );
  return { kind: 'aggregate', keys: keyColumns, aggregates: totals, ordered, input: { kind: 'union', inputs } };
}

/** Each count that is spread has a table of its own, and a column in the rows of all the others. */
const MOST_SPREAD = 4;

export function splitDistinctCounts(root: Relation): Relation {
  const relation = withInputs(root, splitDistinctCounts);
  if (relation.kind !== 'aggregate' || !relation.aggregates.some(countsSpans)) return relation;
  const [packed, results] = packNumerals(relation);
  // Keys that are times or numbers are taken to be few, and add little to each value's record.
  const hasFewGroups = !relation.keys.some(({ type }) => isText(type));
  // Spreading names the input several times, which at every level of a query would multiply.
  const isOverUnion = relationsOf([relation])
    .values()
    .some(({ kind }) => kind === 'union');
  const isSpread = hasFewGroups && !isOverUnion && packed.aggregates.filter(countsSpans).length <= MOST_SPREAD;
  const keys = columnsOf(relation).slice(0, relation.keys.length);
  return { kind: 'project', expressions: [...keys, ...results], input: isSpread ? spread(packed) : packed };
}
