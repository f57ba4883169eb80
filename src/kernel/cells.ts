// Between the kernel's columns and JavaScript values. The layout of a cell is drawn in assembly/base/cells.ts.

import { RunError } from '../base/errors.ts';
import { isText, type Value, type ValueType } from '../plan/values.ts';
import * as codes from './assembly/codes.ts';
import type { Address, ColumnHandle, Kernel } from './kernel.ts';

export const TYPE_CODES: Readonly<Record<ValueType, number>> = {
  integer: codes.INTEGER,
  boolean: codes.BOOLEAN,
  time: codes.TIME,
  date: codes.DATE,
  interval: codes.INTERVAL,
  float: codes.FLOAT,
  number: codes.NUMBER,
  text: codes.TEXT,
  loose: codes.LOOSE,
};

const NULL_HIGH_WORD = -(2 ** 31);
const WORD = 2 ** 32;
const INTEGER_LIMIT = 2 ** 63;

/** Reads the cells of a column, which must last as long as the reader is used. */
export function cellReader(
  kernel: Kernel,
  type: ValueType,
  column: ColumnHandle,
  rows: number,
): (row: number) => Value {
  if (type === 'number') {
    const integers = kernel.call.integersAmong(column, rows);
    const integer = cellReader(kernel, 'integer', integers, rows);
    const floats = kernel.call.floatsAmong(column, integers, rows);
    const float = cellReader(kernel, 'float', floats, rows);
    return floats === 0 ? integer : (row) => integer(row) ?? float(row);
  }
  const first = column >>> 2;
  const holdsText = isText(type);
  return (row) => {
    const { words } = kernel;
    const low = (words[first + row * 2] as number) >>> 0;
    const high = words[first + row * 2 + 1] as number;
    if (low === 0 && high === NULL_HIGH_WORD) return null;
    if (holdsText) return kernel.text(low, low + high);
    if (type === 'boolean') return low !== 0;
    if (type === 'float') return kernel.floats[(column >>> 3) + row] as number;
    const value = high * WORD + low;
    return type !== 'integer' || Number.isSafeInteger(value) ? value : (BigInt(high) << 32n) + BigInt(low);
  };
}

/** The part of a column that starts at a row. */
export function columnFrom(column: ColumnHandle, row: number): ColumnHandle {
  return (column + row * 8) as ColumnHandle;
}

export function readColumn(kernel: Kernel, type: ValueType, column: ColumnHandle, rows: number): Value[] {
  const read = cellReader(kernel, type, column, rows);
  const values: Value[] = new Array(rows);
  for (let row = 0; row < rows; row++) values[row] = read(row);
  return values;
}

/** A column in scratch space. */
export function writeColumn(kernel: Kernel, type: ValueType, values: readonly Value[]): ColumnHandle {
  if (type === 'number') {
    const isExact = (value: Value) => typeof value === 'bigint';
    const part = (as: ValueType, exact: boolean) => {
      const kept = values.map((value) => (isExact(value) === exact ? value : null));
      return writeColumn(kernel, as, kept);
    };
    return kernel.call.joinNumberParts(part('integer', true), part('float', false), values.length);
  }
  const column = kernel.call.newColumn(values.length);
  for (let row = 0; row < values.length; row++) writeCell(kernel, type, column + row * 8, values[row] ?? null);
  return column;
}

/** A cell that lasts as long as the kernel. */
export function keepCell(kernel: Kernel, type: ValueType, value: Value): Address {
  const cell = writeColumn(kernel, type, [value]);
  const [kept] = kernel.keep(kernel.copyOut(cell, cell + 8));
  if (value !== null && TYPE_CODES[type] >= codes.NUMBER) {
    const [start, length] = [kernel.word(cell, 0), kernel.word(cell, 1)];
    writeWords(kernel, kept, kernel.keep(kernel.copyOut(start, start + length))[0], length);
  }
  return kept;
}

function writeCell(kernel: Kernel, type: Exclude<ValueType, 'number'>, cell: Address, value: Value): void {
  if (value === null) {
    writeWords(kernel, cell, 0, NULL_HIGH_WORD);
  } else if (typeof value === 'string') {
    const start = kernel.call.scratch(value.length * 3);
    writeWords(kernel, cell, start, kernel.bytes.write(value, start));
  } else if (type === 'float') {
    // Adding zero turns -0, whose bits are NULL's, into 0.
    kernel.floats[cell >>> 3] = Number.isNaN(value) ? Number.NaN : Number(value) + 0;
  } else if (!(typeof value === 'boolean' || (value > -INTEGER_LIMIT && value < INTEGER_LIMIT))) {
    throw new RunError(`${value} does not fit a 64-bit integer`);
  } else if (typeof value === 'bigint') {
    writeWords(kernel, cell, Number(BigInt.asIntN(32, value)), Number(value >> 32n));
  } else {
    writeWords(kernel, cell, Number(value) | 0, Math.floor(Number(value) / WORD));
  }
}

function writeWords(kernel: Kernel, cell: Address, low: number, high: number): void {
  const { words } = kernel;
  words[cell >>> 2] = low;
  words[(cell >>> 2) + 1] = high;
}
