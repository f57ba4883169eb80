// An aggregate stage in the kernel's terms: the cells that each group keeps, its sets of distinct values, and how
// each aggregate's value comes out of the merge.

import * as codes from '../kernel/assembly/codes.ts';
import { TYPE_CODES } from '../kernel/cells.ts';
import type { ColumnHandle, Kernel, LayoutHandle } from '../kernel/kernel.ts';
import type { Expression } from '../plan/expression.ts';
import type { Aggregate, Aggregation } from '../plan/relation.ts';
import { isSpan, type ValueType } from '../plan/values.ts';
import type { HolisticAggregate } from '../shuffle/merge.ts';

interface GroupCell {
  readonly role: number;
  readonly argument: Expression;
  readonly type: ValueType;
}

/** The columns of a merged batch. */
interface Merged {
  readonly kernel: Kernel;
  readonly rows: number;
  cell(index: number): ColumnHandle;
  holistic(index: number): ColumnHandle;
}

export interface Result {
  readonly type: ValueType;
  /** Set where one cell holds it. */
  readonly cell?: number;
  column(merged: Merged): ColumnHandle;
}

const ROLES = { count: codes.COUNT, sum: codes.SUM, min: codes.MIN, max: codes.MAX };

export class Grouping {
  readonly keys: readonly Expression[];
  /** Where no order is asked for, groups are kept by their hash, which sorts faster than keys that start alike. */
  readonly leadsWithHash: boolean;
  readonly cells: GroupCell[] = [];
  /**
   * The values of which a group must know each that it has met. Those of eight bytes come first, and have a set in the
   * cell of the same place. The others share a second table.
   */
  readonly sets: readonly Expression[];
  readonly holistics: HolisticAggregate[] = [];
  readonly results: readonly Result[];

  constructor({ keys, aggregates, ordered }: Aggregation) {
    this.keys = keys;
    this.leadsWithHash = !ordered && keys.length > 0;
    const holistic = aggregates.filter((aggregate) => aggregate.kind === 'countDistinct' || 'fraction' in aggregate);
    const values = [...new Set(holistic.map(({ argument }) => argument))];
    const ranked = new Set(holistic.flatMap((aggregate) => ('fraction' in aggregate ? aggregate.argument : [])));
    const words = values.filter(({ type }) => !isSpan(type));
    for (const value of words) this.cell(ranked.has(value) ? codes.COUNTED_SET : codes.VALUE_SET, value, value.type);
    this.sets = [...words, ...values.filter(({ type }) => isSpan(type))];
    this.results = aggregates.map((aggregate) => this.resultOf(aggregate));
  }

  layout(kernel: Kernel): LayoutHandle {
    const cells = this.cells.map(({ type, role }) => ({ type: TYPE_CODES[type], flags: role }));
    return kernel.call.createLayout(kernel.listColumns(cells), cells.length);
  }

  private resultOf(aggregate: Aggregate): Result {
    const { kind, argument } = aggregate;
    if (kind === 'countDistinct') {
      const count = this.holistic(codes.DISTINCT_COUNT, argument, 0, 0);
      return { type: 'integer', column: (merged) => merged.holistic(count) };
    }
    if ('fraction' in aggregate)
      return this.quantile(aggregate.kind === 'quantileDiscrete', argument, aggregate.fraction);
    if (kind === 'sum' && (argument.type === 'number' || argument.type === 'float')) return this.exactSum(argument);
    const type = kind === 'count' ? 'integer' : argument.type;
    const index = this.cell(ROLES[aggregate.kind as keyof typeof ROLES], argument, type);
    return { type, cell: index, column: (merged) => merged.cell(index) };
  }

  private exactSum(argument: Expression): Result {
    const [head, body] = [this.cell(codes.SUM_HEAD, argument, 'integer'), this.cell(codes.SUM_BODY, argument, 'float')];
    const read = argument.type === 'float' ? 'floatsOfSums' : 'numbersOfSums';
    return { type: argument.type, column: ({ kernel, cell, rows }) => kernel.call[read](cell(head), cell(body), rows) };
  }

  private quantile(isDiscrete: boolean, argument: Expression, fraction: number): Result {
    const { type } = argument;
    const count = this.cell(codes.COUNT, argument, 'integer');
    const rank = (kind: number) => {
      const index = this.holistic(kind, argument, count, fraction);
      return ({ kernel, holistic, rows }: Merged) => kernel.call.decodeKeys(TYPE_CODES[type], 0, holistic(index), rows);
    };
    if (isDiscrete) return { type, column: rank(codes.DISCRETE_RANK) };
    const [below, above] = [rank(codes.RANK_BELOW), rank(codes.RANK_ABOVE)];
    return {
      type,
      column: (merged) =>
        merged.kernel.call.interpolate(below(merged), above(merged), merged.cell(count), fraction, merged.rows),
    };
  }

  private cell(role: number, argument: Expression, type: ValueType): number {
    const index = this.cells.findIndex(
      (cell) => cell.role === role && cell.argument === argument && cell.type === type,
    );
    return index >= 0 ? index : this.cells.push({ role, argument, type }) - 1;
  }

  private holistic(kind: number, argument: Expression, countCell: number, fraction: number): number {
    return this.holistics.push({ kind, set: this.sets.indexOf(argument), countCell, fraction }) - 1;
  }
}
