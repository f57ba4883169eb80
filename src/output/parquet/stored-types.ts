// Which Parquet type holds each of logfold's, and the cells that need a change to fit it.

import { isUtf8 } from 'node:buffer';
import type { SchemaElement } from 'hyparquet-writer';
import { RunError } from '../../base/errors.ts';
import { readColumn, writeColumn } from '../../kernel/cells.ts';
import type { ColumnHandle, Kernel } from '../../kernel/kernel.ts';
import type { UnpackedColumn } from '../../kernel/packed-columns.ts';
import { isText, type Value, type ValueType } from '../../plan/values.ts';

export type StoredType = Exclude<ValueType, 'number' | 'loose'>;

export const ELEMENTS = {
  boolean: { type: 'BOOLEAN' },
  integer: { type: 'INT64' },
  float: { type: 'DOUBLE' },
  text: { type: 'BYTE_ARRAY', converted_type: 'UTF8', logical_type: { type: 'STRING' } },
  time: {
    type: 'INT64',
    converted_type: 'TIMESTAMP_MICROS',
    logical_type: { type: 'TIMESTAMP', isAdjustedToUTC: true, unit: 'MICROS' },
  },
  date: { type: 'INT32', converted_type: 'DATE', logical_type: { type: 'DATE' } },
  // Microseconds: Parquet's own INTERVAL has neither those nor a sign.
  interval: { type: 'INT64' },
} as const satisfies Record<StoredType, Omit<SchemaElement, 'name'>>;

/** Parquet's text must be UTF-8, so bytes that are not become the replacement character. */
export function wellFormed(
  kernel: Kernel,
  { type, cells, textStart, textEnd }: UnpackedColumn,
  rows: number,
): ColumnHandle {
  if (!isText(type) || isUtf8(kernel.bytes.subarray(textStart, textEnd))) return cells;
  return writeColumn(kernel, type, readColumn(kernel, type, cells, rows));
}

/** A double holds every `number` but an integer past 2^53, so only such a one makes the column INT64. */
export function storedType(kernel: Kernel, type: ValueType, firstCells: ColumnHandle, rows: number): StoredType {
  if (type !== 'number') return type === 'loose' ? 'text' : type;
  return readColumn(kernel, type, firstCells, rows).some((value) => typeof value === 'bigint') ? 'integer' : 'float';
}

export function storedNumbers(
  kernel: Kernel,
  name: string,
  stored: StoredType,
  cells: ColumnHandle,
  rows: number,
): ColumnHandle {
  const values = readColumn(kernel, 'number', cells, rows);
  const isInteger = stored === 'integer';
  const fits = (value: Value) =>
    typeof value === 'bigint' ? isInteger : value === null || !isInteger || Number.isSafeInteger(value);
  if (values.every(fits)) return writeColumn(kernel, stored, values);
  throw new RunError(
    `no one Parquet type is exact for column ${name}, which has integers past 2^53 among other numbers. ` +
      'CAST it to BIGINT, DOUBLE or VARCHAR.',
  );
}
