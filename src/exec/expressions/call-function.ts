// Calls a TypeScript function on each row of a batch.

import { LogfoldError } from '../../base/errors.ts';
import type { Implementation } from '../../functions/definition.ts';
import { cellReader, writeColumn } from '../../kernel/cells.ts';
import type { ColumnHandle } from '../../kernel/kernel.ts';
import type { Value, ValueType } from '../../plan/values.ts';
import type { Batch, Node } from '../batch.ts';

export interface Callee {
  readonly implementation: Implementation;
  readonly returns: ValueType;
  readonly args: readonly Node[];
  /** Each argument's value where it is a constant. */
  readonly constants: readonly (Value | undefined)[];
}

export function callFunction({ implementation, returns, args, constants }: Callee, batch: Batch): ColumnHandle {
  const { kernel, rows } = batch;
  const readers = args.map((node, position) => {
    const value = constants[position];
    return value === undefined ? cellReader(kernel, node.type, batch.column(node), rows) : () => value;
  });
  const values: Value[] = new Array(readers.length);
  const results: Value[] = new Array(rows);
  let row = 0;
  try {
    for (; row < rows; row++) {
      for (let position = 0; position < readers.length; position++) values[position] = readers[position]?.(row) ?? null;
      results[row] = values.includes(null) ? null : implementation(...(values as never[]));
    }
  } catch (error) {
    throw error instanceof LogfoldError ? batch.failure(row, error.message) : error;
  }
  return writeColumn(kernel, returns, results);
}
