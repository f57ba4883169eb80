// Reads a literal as a number, with the parser that columns go through.

import { cellReader, TYPE_CODES, writeColumn } from '../../kernel/cells.ts';
import { Kernel } from '../../kernel/kernel.ts';
import { constant, type Expression } from '../../plan/expression.ts';
import type { Value } from '../../plan/values.ts';

let kernel: Kernel | undefined;

function read(text: string, type: 'integer' | 'float'): Value {
  kernel ??= new Kernel();
  kernel.beginBatch();
  const cells = kernel.call.convert(TYPE_CODES.text, TYPE_CODES[type], false, writeColumn(kernel, 'text', [text]), 1);
  return cellReader(kernel, type, cells, 1)(0);
}

/** An integer where the digits are one that fits in 64 bits, else a float. */
export function numberConstant(text: string): Expression | undefined {
  const integer = /[.e]/i.test(text) ? null : read(text, 'integer');
  if (integer !== null) return constant(integer, 'integer');
  const float = read(text, 'float');
  return float === null ? undefined : constant(float, 'float');
}
