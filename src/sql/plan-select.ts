// One SELECT as stages: WHERE, grouping, HAVING, DISTINCT, and last a sort or a projection that gives the result.

import { column, type Expression } from '../plan/expression.ts';
import type { Chain, Schema, Stage } from '../plan/plan.ts';
import type { Settings } from '../plan/settings.ts';
import type { Column } from '../plan/values.ts';
import { Binder } from './binder.ts';
import { aliasesAfterGrouping, bindGroupKeys, failUngrouped, keyColumnsOf, lifter } from './grouping.ts';
import { bindOrderBy, type OrderTerm, sortKeys } from './ordering.ts';
import { fail } from './place.ts';
import { bindSelectList, type Output, resultColumns, type Term } from './select-list.ts';
import type { Select } from './syntax.ts';
import { Table } from './table.ts';

export interface Input {
  readonly schema: Schema;
  readonly settings: Settings;
  /** The stages that pick the log's records before any query sees them. */
  filters(log: Table): Stage[];
}

/** A chain whose first stage counts into `log`. It may still compute columns that nothing reads. */
interface Draft extends Chain {
  readonly stages: readonly Stage[];
  readonly log: readonly Column[];
  readonly selectsAll: boolean;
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

/** The clauses that are left once the rows are grouped, over the columns that `stages` give. */
interface Grouped extends Pick<Clauses, 'outputs' | 'orderBy'> {
  readonly stages: readonly Stage[];
  /** The columns that give the rows their default order. */
  readonly keys: readonly Expression[];
}

export function planSelect(select: Select, input: Input): Draft {
  const inner = select.subquery && planSelect(select.subquery, input);
  const table = new Table(
    inner ? { columns: inner.columns, extras: [], open: false } : input.schema,
    select.tableAlias,
  );
  const binder = new Binder(table, input.settings);
  const clauses = bindClauses(select, binder);
  const afterGrouping = group(clauses, binder);
  const { outputs, orderBy, keys, ...rest } = select.distinct ? distinct(afterGrouping, binder) : afterGrouping;

  const stages = inner ? [...inner.stages] : input.filters(table);
  if (clauses.where !== undefined) stages.push({ kind: 'filter', condition: clauses.where });
  stages.push(...rest.stages);
  const { offset, limit } = select;
  const expressions = outputs.map(({ expression }) => expression);
  const total = orderBy.length > 0 || limit !== undefined || offset > 0;
  if (total) {
    // This sort ends with the keys, so the groups may reach it in any order.
    const last = stages.findLastIndex(({ kind }) => kind === 'aggregate');
    const grouping = stages[last];
    if (keys.length > 0 && grouping?.kind === 'aggregate') stages[last] = { ...grouping, ordered: false };
    stages.push({ kind: 'sort', keys: sortKeys(orderBy, keys, binder.facts), expressions, offset, limit });
  } else {
    stages.push({ kind: 'project', expressions });
  }

  const grouped = rest.stages.length > 0;
  const keyIndexes = new Set(grouped ? keys.keys() : inner?.keyColumns);
  const defaultOrder = grouped ? 'key' : (inner?.order ?? 'input');
  return {
    log: inner?.log ?? table.columns,
    selectsAll: inner?.selectsAll ?? table.isStarred,
    stages,
    columns: resultColumns(outputs),
    order: total ? 'total' : defaultOrder,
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
  if (keys === undefined) return { stages: [], keys: [], outputs, orderBy };
  const lift = lifter(keys, binder, ({ index, type }, term) =>
    index < 0 ? column(keys.length - 1 - index, type) : failUngrouped(index, term, binder),
  );
  const lifted = outputs.map(lift);
  const stages: Stage[] = [{ kind: 'aggregate', keys, aggregates: binder.aggregates, ordered: true }];
  if (having !== undefined) stages.push({ kind: 'filter', condition: lift(having).expression });
  return { stages, keys: keyColumnsOf(keys), outputs: lifted, orderBy: orderBy.map(lift) };
}

function distinct({ stages, outputs, orderBy }: Grouped, binder: Binder): Grouped {
  const keys = binder.facts.unique(outputs.map(({ expression }) => expression));
  const lift = lifter(keys, binder, (_, { place }) =>
    fail(place, 'With SELECT DISTINCT, ORDER BY can only use what is selected.'),
  );
  return {
    stages: [...stages, { kind: 'aggregate', keys, aggregates: [], ordered: true }],
    keys: keyColumnsOf(keys),
    outputs: outputs.map(lift),
    orderBy: orderBy.map(lift),
  };
}
