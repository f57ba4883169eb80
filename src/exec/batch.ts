// Expressions are evaluated a column at a time, on batches of rows, and only when something asks for them.

import { RunError } from '../base/errors.ts';
import { IS_TRUE } from '../kernel/assembly/codes.ts';
import { type ColumnHandle, type Kernel, NONE, type SelectionHandle } from '../kernel/kernel.ts';
import type { ValueType } from '../plan/values.ts';

/** A compiled expression. Equal expressions are one node, so a batch computes each only once. */
export interface Node {
  readonly id: number;
  readonly type: ValueType;
  /** Whether it is a column of the source itself, which only a whole batch has. */
  readonly isSource?: boolean;
  compute(batch: Batch): ColumnHandle;
}

/** Where a whole batch's rows come from. */
export interface Source {
  column(index: number): ColumnHandle;
  /** A row's line, counted from the start of the task, where it has one. */
  lineOf?(row: number): number;
  /** Whether it has yet to be told of a record whose time cannot be read. */
  readonly wantsUnreadableTime?: boolean;
  noteUnreadableTime?(text: string, line: number): void;
  noteUntimed?(records: number): void;
}

/** A failure on one row. Only the coordinator knows how many lines came before the task, so it words the place. */
export class RowError extends RunError {
  readonly line: number | undefined;

  constructor(message: string, line: number | undefined) {
    super(message);
    this.line = line;
  }
}

export class Batch {
  readonly kernel: Kernel;
  readonly rows: number;
  readonly source: Source;
  private readonly parent: Batch | undefined;
  /** Which of the parent's rows these are. */
  private readonly selection: SelectionHandle;
  private readonly columns = new Map<Node, ColumnHandle>();

  constructor(kernel: Kernel, rows: number, source: Source, parent?: Batch, selection: SelectionHandle = NONE) {
    this.kernel = kernel;
    this.rows = rows;
    this.source = source;
    this.parent = parent;
    this.selection = selection;
  }

  column(node: Node): ColumnHandle {
    let cells = this.columns.get(node);
    if (cells === undefined) {
      const { parent } = this;
      const isInherited = parent !== undefined && (node.isSource || parent.has(node));
      cells = isInherited
        ? this.kernel.call.gather(parent.column(node), this.selection, this.rows)
        : node.compute(this);
      this.columns.set(node, cells);
    }
    return cells;
  }

  /** The rows whose cells pass a test, and where they lie in this batch. */
  select(cells: ColumnHandle, test: number): { batch: Batch; selection: SelectionHandle } {
    const selection = this.kernel.call.newSelection(this.rows);
    const rows = this.kernel.call.selectRows(cells, this.rows, test, selection);
    return { batch: this.part(selection, rows), selection };
  }

  part(selection: SelectionHandle, rows: number): Batch {
    return rows === this.rows ? this : new Batch(this.kernel, rows, this.source, this, selection);
  }

  where(condition: Node): Batch {
    return this.select(this.column(condition), IS_TRUE).batch;
  }

  lineOf(row: number): number | undefined {
    return this.parent ? this.parent.lineOf(this.kernel.word(this.selection, row)) : this.source.lineOf?.(row);
  }

  failure(row: number, message: string): RowError {
    return new RowError(message, this.lineOf(row));
  }

  private has(node: Node): boolean {
    return this.columns.has(node) || (this.parent?.has(node) ?? false);
  }
}
