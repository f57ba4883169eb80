import * as codes from '../kernel/assembly/codes.ts';
import { TYPE_CODES } from '../kernel/cells.ts';
import type { ColumnEntry, Kernel, LayoutHandle } from '../kernel/kernel.ts';
import type { Expression } from '../plan/expression.ts';
import type { Sort } from '../plan/relation.ts';
import type { Run, SpillFile } from '../shuffle/runs.ts';
import type { Batch, Node } from './batch.ts';
import { listNodes } from './expressions/operations.ts';
import type { Sink } from './pipeline.ts';
import type { TaskContext } from './task.ts';
import type { SpillableTable, ThreadMemory } from './thread-memory.ts';

/** While there is memory for them, runs are made of this much: it sorts in the cache, and its pages are used again. */
const CACHED_BYTES = 24 << 20;

/** How a row waits for its sort. */
interface SortedRow {
  readonly keys: readonly { readonly expression: Expression; readonly type: number; readonly flags: number }[];
  /** How many of the keys are read back. What they hold needs no cell. */
  readonly decoded: number;
  readonly cells: readonly Expression[];
}

export function sortedRowOf(stage: Sort): SortedRow {
  const keys = stage.keys.map(({ expression, descending, nullsFirst }) => ({
    expression,
    type: TYPE_CODES[expression.type],
    flags: (descending ? codes.DESCENDING : 0) | (nullsFirst ? 0 : codes.NULLS_LAST),
  }));
  const inverted = keys.findIndex(({ type, flags }) => type >= codes.NUMBER && flags & codes.DESCENDING);
  const readable = keys.slice(0, inverted < 0 ? undefined : inverted).map(({ expression }) => expression);
  return {
    keys,
    decoded: readable.findLastIndex((expression) => stage.expressions.includes(expression)) + 1,
    cells: stage.expressions.filter((expression) => !readable.includes(expression)),
  };
}

export function sortLayout(kernel: Kernel, cells: readonly Expression[]): LayoutHandle {
  const columns = cells.map(({ type }) => ({ type: TYPE_CODES[type] }));
  return kernel.call.createLayout(kernel.listColumns(columns), columns.length);
}

/** Keeps rows under keys that end in their place in the input, which makes the sort stable across threads. */
export class SortSink implements Sink {
  private readonly row: SortedRow;
  private readonly memory: ThreadMemory;
  private readonly table: SpillableTable;
  /** How many of the first rows can matter. */
  private readonly needed: number;
  private rowsTaken = 0;
  private flushesEarly: boolean;

  constructor(kernel: Kernel, stage: Sort, memory: ThreadMemory) {
    this.row = sortedRowOf(stage);
    this.memory = memory;
    this.table = memory.createTable(sortLayout(kernel, this.row.cells));
    this.needed = stage.offset + (stage.limit ?? Number.POSITIVE_INFINITY);
    this.flushesEarly = stage.limit === undefined;
  }

  inputs(): readonly Expression[] {
    return [...this.row.keys.map(({ expression }) => expression), ...this.row.cells];
  }

  take(batch: Batch, inputs: readonly Node[], task: TaskContext): void {
    if (this.isFull()) return;
    const { kernel, rows } = batch;
    const { call } = kernel;
    const { table } = this;
    const key = this.row.keys.map(
      ({ type, flags }, index): ColumnEntry => ({ cells: batch.column(inputs[index] as Node), type, flags }),
    );
    const cells = listNodes(batch, inputs.slice(key.length));
    key.push({ cells: call.numberRows(task.rank, this.rowsTaken, rows), type: codes.INTEGER });
    call.addRows(table.store, kernel.listColumns(key), key.length, cells, rows);
    this.rowsTaken += rows;
    if (call.recordCount(table.store) > this.needed * 2 + codes.BATCH_ROWS) {
      call.sortStore(table.store);
      table.store = call.keepFirst(table.store, this.needed);
    }
    if (this.flushesEarly && call.recordBytes(table.store) > CACHED_BYTES)
      this.flushesEarly = this.memory.flushEarly(table);
  }

  isFull(): boolean {
    return this.needed === 0 || (this.row.keys.length === 0 && this.rowsTaken >= this.needed);
  }

  snapshot(file: SpillFile): Run[] {
    return this.memory.snapshot(this.table, file);
  }

  drain(file: SpillFile): Run[] {
    return this.memory.drain(this.table, file);
  }

  finish(isWanted: boolean): Run[] {
    return this.memory.finish(this.table, isWanted);
  }
}
