// Reads a block in the `columns` encoding, whose layout is drawn in assembly/write/columns.ts.

import { type Column, isText, type ValueType } from '../plan/values.ts';
import { TYPE_CODES } from './cells.ts';
import type { Address, ColumnHandle, Kernel } from './kernel.ts';

interface PackedBlock {
  readonly data: Uint8Array;
  readonly rows: number;
  /** The zone of the run's clock when the rows were computed. */
  readonly zone?: string | undefined;
}

export interface UnpackedColumn {
  readonly type: ValueType;
  readonly cells: ColumnHandle;
  /** All of its text lies between these, in the order of the rows. */
  readonly textStart: Address;
  readonly textEnd: Address;
}

/** Copies the block into scratch space. */
export function unpackColumns(
  kernel: Kernel,
  columns: readonly Column[],
  { data, rows }: PackedBlock,
): UnpackedColumn[] {
  let next = kernel.call.scratch(data.length);
  kernel.bytes.set(data, next);
  return columns.map(({ type }) => {
    const cells = next as ColumnHandle;
    next = kernel.call.unpackColumn(TYPE_CODES[type], cells, rows);
    return { type, cells, textStart: cells + rows * 8, textEnd: next };
  });
}

/** The block's columns as the texts that a result shows, in scratch space. */
export function printColumns(kernel: Kernel, columns: readonly Column[], block: PackedBlock): ColumnHandle[] {
  if (block.zone) kernel.clock.state = { zone: block.zone };
  kernel.beginBatch();
  return unpackColumns(kernel, columns, block).map(({ type, cells }) =>
    isText(type) ? cells : kernel.call.printColumn(TYPE_CODES[type], cells, block.rows),
  );
}
