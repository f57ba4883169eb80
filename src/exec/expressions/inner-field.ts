// Runs a format's scanner on a column of texts.

import { Scanner } from '../../formats/scanner/scanner.ts';
import { WRAP_NONE } from '../../kernel/assembly/codes.ts';
import { cellReader } from '../../kernel/cells.ts';
import type { ColumnHandle, Kernel } from '../../kernel/kernel.ts';
import type { Batch, Node } from '../batch.ts';

/** By their setups. They are those of a few built-in layouts, and last as long as their kernel. */
const scanners = new WeakMap<Kernel, Map<string, Scanner>>();

function scannerFor(kernel: Kernel, setup: string): Scanner {
  return scanners.getOrInsert(kernel, new Map()).getOrInsertComputed(setup, () => {
    const scanner = new Scanner(kernel, JSON.parse(setup), []);
    scanner.begin({ wrapper: WRAP_NONE, headerLines: 0, fillsEveryCell: true });
    return scanner;
  });
}

export function innerField(batch: Batch, [text, ...constants]: readonly [Node, ...Node[]]): ColumnHandle {
  const { kernel, rows } = batch;
  const texts = batch.column(text);
  if (rows === 0) return texts;
  const [setup, field] = constants.map((node) => cellReader(kernel, node.type, batch.column(node), 1)(0));
  return scannerFor(kernel, String(setup)).innerField(Number(field), texts, rows);
}
