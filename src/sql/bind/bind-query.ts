// Gives a query's tables their meaning, and makes it a tree of relations.

import { column, constant, type Expression } from '../../plan/expression.ts';
import { columnsOf, type Relation } from '../../plan/relation.ts';
import type { Schema } from '../../plan/schema.ts';
import type { Settings } from '../../plan/settings.ts';
import { isText, type ValueType } from '../../plan/values.ts';
import { MAX_SELECTS } from '../parse/limits.ts';
import { fail, quote, within } from '../parse/place.ts';
import type { NamedQuery, Query, Select, TableName, UnionAll } from '../parse/syntax.ts';
import { type Bound, bindSelect } from './bind-select.ts';
import { isNullConstant } from './build.ts';
import { convert } from './convert.ts';
import { Table } from './table.ts';
import { commonType } from './unify.ts';

/** The queries that a WITH has named, the innermost first. Each sees only those after it. */
type Scope = readonly NamedQuery[];

export class QueryBinder {
  /** Whether a `*` stands for the log's columns. */
  selectsAll = false;
  private readonly schema: Schema;
  private readonly settings: Settings;
  private readonly conditionsOn: (log: Table) => readonly Expression[];
  private selects = 0;

  /** `conditionsOn` gives those that pick the log's records before any query sees them. */
  constructor(schema: Schema, settings: Settings, conditionsOn: (log: Table) => readonly Expression[]) {
    this.schema = schema;
    this.settings = settings;
    this.conditionsOn = conditionsOn;
  }

  bind(query: Query, scope: Scope = []): Bound {
    if (query.kind === 'with') return this.bind(query.query, [...query.named.toReversed(), ...scope]);
    if (query.kind === 'union') return this.union(query, scope);
    if (++this.selects > MAX_SELECTS)
      fail(query.place, `A query may have ${MAX_SELECTS} SELECTs at most, with those of a WITH counted at each use.`);
    const { from, tableAlias } = query;
    const inner = from.kind === 'table' ? this.named(from, scope) : this.bind(from, scope);
    if (!inner) return this.overLog(query);
    const name = tableAlias ?? (from.kind === 'table' ? from.name : undefined);
    return bindSelect(
      query,
      new Table({ columns: inner.columns, extras: [], open: false }, name),
      this.settings,
      () => inner,
    );
  }

  private overLog(select: Select): Bound {
    const log = new Table(this.schema, select.tableAlias);
    // An open table has all of its columns only once every name has been met.
    const bound = bindSelect(select, log, this.settings, () => {
      const conditions = this.conditionsOn(log);
      const scan: Relation = { kind: 'scan', columns: log.columns };
      const relation = conditions.reduce<Relation>((input, condition) => ({ kind: 'filter', condition, input }), scan);
      return { relation, columns: log.columns, order: 'input', keyColumns: [] };
    });
    this.selectsAll ||= log.isStarred;
    return bound;
  }

  /** A named query is bound anew at each use, so that each can be optimized for itself. Nothing stands for the log. */
  private named({ name, place }: TableName, scope: Scope): Bound | undefined {
    const at = scope.findIndex((known) => known.name.toLowerCase() === name.toLowerCase());
    const found = scope[at];
    if (!found) {
      if (name.toLowerCase() === 'log') return undefined;
      const known =
        scope.length > 0 ? `There are log, ${scope.map((one) => one.name).join(', ')}` : 'The one table is called log';
      return fail(
        place,
        `No table is called ${quote(name)}. ${known}: write FROM log, and name the files after the query.`,
      );
    }
    const bound = this.bind(found.query, scope.slice(at + 1));
    if (found.columnNames.length > bound.columns.length)
      fail(found.place, `${quote(name)} names more columns than it selects.`);
    return {
      ...bound,
      columns: bound.columns.map((own, index) => ({ ...own, name: found.columnNames[index] ?? own.name })),
    };
  }

  /** The rows of each input follow those of the one before, by a sort on the inputs' numbers. */
  private union({ inputs, place }: UnionAll, scope: Scope): Bound {
    const bound = inputs.map((input) => this.bind(input, scope));
    const { columns: first } = bound[0] as Bound;
    const odd = bound.find(({ columns }) => columns.length !== first.length);
    if (odd)
      fail(place, `Each side of UNION ALL must select as many columns, not ${first.length} and ${odd.columns.length}.`);
    const values = bound.map(({ relation }) => valuesOf(relation));
    const columns = first.map(({ name }, at) => ({
      name,
      type: within(place, () => unitedType(values.map((own) => own[at] as Expression))),
    }));
    const numbered = bound.map(({ relation }, index): Relation => {
      const converted = columns.map(({ type }, at) => convert(values[index]?.[at] as Expression, type, this.settings));
      return { kind: 'project', expressions: [...converted, constant(index, 'integer')], input: relation };
    });
    const relation: Relation = {
      kind: 'sort',
      keys: [{ expression: column(columns.length, 'integer'), descending: false, nullsFirst: true }],
      expressions: columns.map(({ type }, at) => column(at, type)),
      offset: 0,
      input: { kind: 'union', inputs: numbered },
    };
    return { relation, columns, order: 'total', keyColumns: [] };
  }
}

/** A selected NULL stays a constant, and so fits any type. */
function valuesOf(relation: Relation): Expression[] {
  const selected = 'expressions' in relation ? relation.expressions : [];
  return columnsOf(relation).map((value, at) => (selected[at] && isNullConstant(selected[at]) ? selected[at] : value));
}

/** Text holds any value, as the row of a total needs: `SELECT status … UNION ALL SELECT 'all' …`. */
function unitedType(values: readonly Expression[]): ValueType {
  const types = values.filter((value) => !isNullConstant(value)).map(({ type }) => type);
  return types.includes('loose') ? 'loose' : types.some(isText) ? 'text' : commonType(values);
}
