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
  readonly isSource: boolean | undefined;
  readonly isConstant: boolean;
  readonly parts: readonly Node[];
  /** How many of the first parts it computes for all of its rows. */
  readonly strictParts: number;
  /** The nearest node, other than itself, whose value alone settles its own. */
  readonly basis: Node | undefined;
  compute(batch: Batch): ColumnHandle;
}

/** Every operation has an argument; those of two know that they have the second. */
export type Arguments = readonly [Node, Node, ...Node[]];

/** Gives each row a code, which equal values share, unless it has found that this does not pay. */
export interface Encoder {
  encode(batch: Batch): ColumnHandle | undefined;
}

/** Where a whole batch's rows come from. */
export interface Source {
  column(index: number): ColumnHandle;
  /** A row's line, counted from the start of the task, where it has one. */
  lineOf?(row: number): number;
  /** Whether it has yet to be told of a record whose time cannot be read. */
  readonly wantsUnreadableTime?: boolean;
  noteUnreadableTime?(text: string, line: number): void;
  /** Records that a condition drops for having no time, or no level. */
  noteLacking?(count: 'untimed' | 'unleveled', records: number): void;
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
  private readonly columns = new Map<Node | Encoder, ColumnHandle>();
  private readonly filtered = new Map<Node, Batch>();
  /** Whether its rows were picked for their new codes, so that looking them up would find nothing. */
  isDistinct: boolean;

  constructor(kernel: Kernel, rows: number, source: Source, parent?: Batch, selection: SelectionHandle = NONE) {
    this.kernel = kernel;
    this.rows = rows;
    this.source = source;
    this.parent = parent;
    this.selection = selection;
    this.isDistinct = parent?.isDistinct ?? false;
  }

  column(node: Node): ColumnHandle {
    // Any rows of a constant are as good as these.
    if (node.isConstant && node.parts.length === 0)
      return this.columns.getOrInsertComputed(node, () => node.compute(this));
    const cells =
      this.known(node) ?? (node.isSource && this.parent ? this.gather(this.parent.column(node)) : node.compute(this));
    this.columns.set(node, cells);
    return cells;
  }

  codes(encoder: Encoder): ColumnHandle | undefined {
    const codes = this.known(encoder) ?? encoder.encode(this);
    if (codes !== undefined) this.columns.set(encoder, codes);
    return codes;
  }

  /** Whether a column or codes are there to be had, in this batch or in one that it is a part of. */
  has(made: Node | Encoder): boolean {
    return this.columns.has(made) || (this.parent?.has(made) ?? false);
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

  distinctPart(selection: SelectionHandle, rows: number): Batch {
    const part = new Batch(this.kernel, rows, this.source, this, selection);
    part.isDistinct = true;
    return part;
  }

  /** Pipelines with the same condition get the same part, and so share its columns. */
  where(condition: Node): Batch {
    return this.filtered.getOrInsertComputed(condition, () => this.select(this.column(condition), IS_TRUE).batch);
  }

  lineOf(row: number): number | undefined {
    return this.parent ? this.parent.lineOf(this.kernel.word(this.selection, row)) : this.source.lineOf?.(row);
  }

  failure(row: number, message: string): RowError {
    return new RowError(message, this.lineOf(row));
  }

  private known(made: Node | Encoder): ColumnHandle | undefined {
    const own = this.columns.get(made);
    const inherited = own === undefined ? this.parent?.known(made) : undefined;
    if (inherited === undefined) return own;
    return this.columns.getOrInsert(made, this.gather(inherited));
  }

  private gather(ofParent: ColumnHandle): ColumnHandle {
    return this.kernel.call.gather(ofParent, this.selection, this.rows);
  }
}
