// One SELECT as relations: WHERE, grouping, HAVING, DISTINCT, and last a sort or a projection that gives the result.

import { column, type Expression } from '../../plan/expression.ts';
import type { Output as Result } from '../../plan/plan.ts';
import type { Aggregation, Filter, Relation } from '../../plan/relation.ts';
import type { Settings } from '../../plan/settings.ts';
import { fail } from '../parse/place.ts';
import type { Select } from '../parse/syntax.ts';
import { Binder } from './binder.ts';
import { aliasesAfterGrouping, bindGroupKeys, failUngrouped, keyColumnsOf, lifter } from './grouping.ts';
import { bindOrderBy, type OrderTerm, sortKeys } from './ordering.ts';
import { bindSelectList, type Output, resultColumns, type Term } from './select-list.ts';
import type { Table } from './table.ts';

/** A query as a relation, which may still compute columns that nothing reads. */
export interface Bound extends Result {
  readonly relation: Relation;
}

/** A SELECT's clauses over the columns of its table, with placeholders for the aggregates. */
interface Clauses {
  readonly outputs: readonly Output[];
  readonly where?: Expression;
  /** Absent where the rows are not grouped. */
  readonly keys?: readonly Expression[];
  readonly having?: Term;
  readonly orderBy: readonly OrderTerm[];
}

/** The clauses that are left once the rows are grouped, over the columns that `operators` give. */
interface Grouped extends Pick<Clauses, 'outputs' | 'orderBy'> {
  readonly operators: readonly (Aggregation | Filter)[];
  /** The columns that give the rows their default order. */
  readonly keys: readonly Expression[];
}

/** `from` gives the rows of the table, once the SELECT has named the columns that it wants. */
export function bindSelect(select: Select, table: Table, settings: Settings, from: () => Bound): Bound {
  const binder = new Binder(table, settings);
  const clauses = bindClauses(select, binder);
  const afterGrouping = group(clauses, binder);
  const { outputs, orderBy, keys, operators } = select.distinct ? distinct(afterGrouping, binder) : afterGrouping;
  const { offset, limit } = select;
  const total = orderBy.length > 0 || limit !== undefined || offset > 0;

  const inner = from();
  let input = inner.relation;
  if (clauses.where !== undefined) input = { kind: 'filter', condition: clauses.where, input };
  // The sort ends with the keys, so the groups may reach it in any order.
  const unordered = total && keys.length > 0 ? operators.findLast(({ kind }) => kind === 'aggregate') : undefined;
  for (const operator of operators) input = { ...operator, ...(operator === unordered && { ordered: false }), input };
  const expressions = outputs.map(({ expression }) => expression);
  const relation: Relation = total
    ? { kind: 'sort', keys: sortKeys(orderBy, keys, binder.facts), expressions, offset, limit, input }
    : { kind: 'project', expressions, input };

  const grouped = operators.length > 0;
  const keyIndexes = new Set(grouped ? keys.keys() : inner.keyColumns);
  return {
    relation,
    columns: resultColumns(outputs),
    order: total ? 'total' : grouped ? 'key' : inner.order,
    keyColumns: expressions.flatMap((value, at) => (value.kind === 'column' && keyIndexes.has(value.index) ? at : [])),
  };
}

function bindClauses(select: Select, binder: Binder): Clauses {
  const outputs = bindSelectList(select.items, binder);
  const misplaced = 'WHERE picks rows before they are grouped, so it cannot hold an aggregate. Use HAVING.';
  const where = select.where && binder.perRow(binder.bindAs('boolean', select.where), select.where.place, misplaced);
  const keys = bindGroupKeys(select.groupBy, outputs, binder);
  const grouped = () => keys.length > 0 || select.having !== undefined || binder.aggregates.length > 0;
  return binder.overriding(grouped() ? aliasesAfterGrouping(keys, binder) : undefined, () => {
    const having = select.having && { expression: binder.bindAs('boolean', select.having), place: select.having.place };
    const orderBy = bindOrderBy(select.orderBy, outputs, binder);
    return { outputs, where, having, orderBy, keys: grouped() ? keys : undefined };
  });
}

function group({ outputs, keys, having, orderBy }: Clauses, binder: Binder): Grouped {
  if (keys === undefined) return { operators: [], keys: [], outputs, orderBy };
  const lift = lifter(keys, binder, ({ index, type }, term) =>
    index < 0 ? column(keys.length - 1 - index, type) : failUngrouped(index, term, binder),
  );
  const lifted = outputs.map(lift);
  const operators: (Aggregation | Filter)[] = [
    { kind: 'aggregate', keys, aggregates: binder.aggregates, ordered: true },
  ];
  if (having !== undefined) operators.push({ kind: 'filter', condition: lift(having).expression });
  return { operators, keys: keyColumnsOf(keys), outputs: lifted, orderBy: orderBy.map(lift) };
}

function distinct({ operators, outputs, orderBy }: Grouped, binder: Binder): Grouped {
  const keys = binder.facts.unique(outputs.map(({ expression }) => expression));
  const lift = lifter(keys, binder, (_, { place }) =>
    fail(place, 'With SELECT DISTINCT, ORDER BY can only use what is selected.'),
  );
  return {
    operators: [...operators, { kind: 'aggregate', keys, aggregates: [], ordered: true }],
    keys: keyColumnsOf(keys),
    outputs: outputs.map(lift),
    orderBy: orderBy.map(lift),
  };
}
