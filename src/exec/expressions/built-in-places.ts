// A log has too many distinct addresses for a dictionary to be quick, so the kernel searches the built-in IPv4 table.

import { readTable, tableBytes } from '../../functions/places/table-file.ts';
import { writeColumn } from '../../kernel/cells.ts';
import type { Address, ColumnHandle, Kernel } from '../../kernel/kernel.ts';
import type { Settings } from '../../plan/settings.ts';
import type { Batch, Node } from '../batch.ts';

const tables = new WeakMap<Kernel, Address>();

function loadTable(kernel: Kernel): Address {
  const bytes = tableBytes(4);
  const table = kernel.call.allocate(bytes);
  readTable(4, kernel.bytes.subarray(table, table + bytes));
  return table;
}

export function builtInPlaces(batch: Batch, address: Node, { geo }: Settings): ColumnHandle {
  const { kernel, rows } = batch;
  if (geo !== undefined) return kernel.call.repeatCell(writeColumn(kernel, 'integer', [null]), rows);
  const table = tables.getOrInsertComputed(kernel, loadTable);
  return kernel.call.findPlaces(table, batch.column(address), rows);
}
