// A log has too many distinct addresses for a dictionary to be quick, so the kernel searches the built-in IPv4 table.

import { ipv4TableBytes } from '../../functions/places/built-in.ts';
import { writeColumn } from '../../kernel/cells.ts';
import type { Address, ColumnHandle, Kernel } from '../../kernel/kernel.ts';
import type { Settings } from '../../plan/settings.ts';
import type { Batch, Node } from '../batch.ts';

const tables = new WeakMap<Kernel, Address>();

export function builtInPlaces(batch: Batch, address: Node, { geo }: Settings): ColumnHandle {
  const { kernel, rows } = batch;
  if (geo !== undefined) return kernel.call.repeatCell(writeColumn(kernel, 'integer', [null]), rows);
  const table = tables.get(kernel) ?? kernel.keep(ipv4TableBytes())[0];
  tables.set(kernel, table);
  return kernel.call.findPlaces(table, batch.column(address), rows);
}
