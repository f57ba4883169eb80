// What a query computes, as a tree of relations. It is plain data, and a part that is used twice is one object.
// The `column` expressions of an operator count into the columns of its input.

import { column, type Expression } from './expression.ts';
import type { Column, Value, ValueType } from './values.ts';

/** The records of the log. */
export interface Scan {
  readonly kind: 'scan';
  /** By their names in the schema. */
  readonly columns: readonly Column[];
}

export interface Values {
  readonly kind: 'values';
  readonly columns: readonly Column[];
  readonly rows: readonly (readonly Value[])[];
}

export interface Filter {
  readonly kind: 'filter';
  readonly condition: Expression;
  /** Whether a scan's tally counts the rows that it leaves out. */
  readonly isCounted?: boolean;
}

export interface Project {
  readonly kind: 'project';
  readonly expressions: readonly Expression[];
}

/** Gives the keys and then the aggregates. With no key it gives one row, even of no input. */
export interface Aggregation {
  readonly kind: 'aggregate';
  readonly keys: readonly Expression[];
  readonly aggregates: readonly Aggregate[];
  /** Whether groups must leave by key, NULL first. Any order is cheaper where a sort follows. */
  readonly ordered: boolean;
}

/**
 * Aggregates pass over NULL, so a FILTER is a CASE around the argument, and `count(*)` counts a constant.
 * The counts give integers, and the others their argument's type. `sum` takes an integer, interval, float or number,
 * and `quantileContinuous` a float.
 */
export type Aggregate =
  | { readonly kind: 'count' | 'countDistinct' | 'sum' | 'min' | 'max'; readonly argument: Expression }
  | {
      readonly kind: 'quantileDiscrete' | 'quantileContinuous';
      readonly argument: Expression;
      readonly fraction: number;
    };

/** A stable sort, and then a window of its rows. With no key it is a plain LIMIT. */
export interface Sort {
  readonly kind: 'sort';
  readonly keys: readonly SortKey[];
  /** What it gives for each row. */
  readonly expressions: readonly Expression[];
  readonly offset: number;
  readonly limit?: number | undefined;
}

export interface SortKey {
  readonly expression: Expression;
  readonly descending: boolean;
  readonly nullsFirst: boolean;
}

/** The rows of all its inputs, which have the same types. Each input's keep their order, but the inputs are mingled. */
export interface Union {
  readonly kind: 'union';
  readonly inputs: readonly Relation[];
}

/** Calls a job's `map` on each row. A job's tree ends in this, or in this and a `reduce`. */
export interface Mapper {
  readonly kind: 'map';
  /** The names of the columns. Without them there is one column, and `map` gets its text. */
  readonly fields?: readonly string[] | undefined;
  readonly combines: boolean;
}

/** Sorts a job's pairs by key and then by their place in the input, and calls its `reduce` on each group. */
export interface Reducer {
  readonly kind: 'reduce';
  /** The first columns of the sort key. Records that agree on them are one group, and must meet in one task. */
  readonly groupKey: readonly ('text' | 'integer')[];
}

export type Operator = Filter | Project | Aggregation | Sort | Mapper | Reducer;
export type Over<Kind extends Operator> = Kind & { readonly input: Relation };
export type Relation =
  Scan | Values | Union | Over<Filter> | Over<Project> | Over<Aggregation> | Over<Sort> | Over<Mapper> | Over<Reducer>;

export function inputsOf(relation: Relation): readonly Relation[] {
  return 'input' in relation ? [relation.input] : 'inputs' in relation ? relation.inputs : [];
}

export function withInputs(relation: Relation, change: (input: Relation) => Relation): Relation {
  if ('input' in relation) return { ...relation, input: change(relation.input) };
  return 'inputs' in relation ? { ...relation, inputs: relation.inputs.map((input) => change(input)) } : relation;
}

/** Every relation under these, once, and each after its inputs. */
export function relationsOf(roots: readonly Relation[], found = new Set<Relation>()): Set<Relation> {
  for (const root of roots) if (!found.has(root)) relationsOf(inputsOf(root), found).add(root);
  return found;
}

export function withExpressions<Kind extends Relation>(
  relation: Kind,
  change: (expression: Expression) => Expression,
): Kind {
  const operator: Relation = relation;
  switch (operator.kind) {
    case 'filter':
      return { ...relation, condition: change(operator.condition) };
    case 'project':
      return { ...relation, expressions: operator.expressions.map(change) };
    case 'aggregate': {
      const aggregates = operator.aggregates.map((aggregate) => ({
        ...aggregate,
        argument: change(aggregate.argument),
      }));
      return { ...relation, keys: operator.keys.map(change), aggregates };
    }
    case 'sort': {
      const keys = operator.keys.map((key) => ({ ...key, expression: change(key.expression) }));
      return { ...relation, keys, expressions: operator.expressions.map(change) };
    }
    default:
      return relation;
  }
}

export function aggregateType({ kind, argument }: Aggregate): ValueType {
  return kind === 'count' || kind === 'countDistinct' ? 'integer' : argument.type;
}

/** The types of the columns that a relation gives. A job's pairs are no columns. */
export function typesOf(relation: Relation): ValueType[] {
  if ('columns' in relation) return relation.columns.map(({ type }) => type);
  if ('expressions' in relation) return relation.expressions.map(({ type }) => type);
  if (relation.kind === 'aggregate')
    return [...relation.keys.map(({ type }) => type), ...relation.aggregates.map(aggregateType)];
  return relation.kind === 'filter' || relation.kind === 'union' ? typesOf(inputsOf(relation)[0] as Relation) : [];
}

/** Each of a relation's columns, for an operator over it. */
export function columnsOf(relation: Relation): Expression[] {
  return typesOf(relation).map((type, index) => column(index, type));
}

/** For each relation, which of its columns carry on something of the scan's, as the two tests tell. */
export function traceColumns(
  roots: readonly Relation[],
  hasIt: (scanned: Column) => boolean,
  keepsIt: (expression: Expression, inputs: readonly boolean[]) => boolean,
): Map<Relation, readonly boolean[]> {
  const traced = new Map<Relation, readonly boolean[]>();
  for (const relation of relationsOf(roots)) {
    const inputs = inputsOf(relation).map((input) => traced.get(input) ?? []);
    const passed = typesOf(inputsOf(relation)[0] ?? relation).map((_type, index) =>
      inputs.some((input) => input[index]),
    );
    const given =
      relation.kind === 'aggregate' ? relation.keys : 'expressions' in relation ? relation.expressions : undefined;
    const own = given?.map((expression) => passed.includes(true) && keepsIt(expression, passed));
    traced.set(relation, relation.kind === 'scan' ? relation.columns.map(hasIt) : (own ?? passed));
  }
  return traced;
}

export function hasWindow({ offset, limit }: Sort): boolean {
  return offset > 0 || limit !== undefined;
}
