// From blocks of packed columns to the objects that a program gets.

import { isAscii } from 'node:buffer';
import { compileFunction } from 'node:vm';
import { cellReader } from '../kernel/cells.ts';
import { Kernel } from '../kernel/kernel.ts';
import { type UnpackedColumn, unpackColumns } from '../kernel/packed-columns.ts';
import { type Column, isText, type Value, type ValueType } from '../plan/values.ts';

/**
 * A time is a `Date`, a date is text as `2024-03-05`, and an interval counts seconds. An integer is a `number` while
 * that is exact, and a `bigint` beyond 2^53.
 */
export type Cell = Value | Date;
export type Row = Record<string, Cell>;

type CellReader = (row: number) => Cell;

const DAY_MS = 86_400_000;
const CONVERSIONS: Partial<Record<ValueType, (value: number) => Cell>> = {
  time: (micros) => new Date(Math.floor(micros / 1000)),
  date: (days) => new Date(days * DAY_MS).toISOString().slice(0, -14),
  interval: (micros) => micros / 1e6,
};

/** V8 copies a substring up to this length. A longer one would keep the whole block alive for as long as it lives. */
const LONGEST_COPIED = 12;

/** Decoding a value is a call into Node, which takes several times as long as cutting it from a decoded column. */
function asciiReader(kernel: Kernel, { cells, textStart, textEnd }: UnpackedColumn): CellReader {
  const text = kernel.bytes.toString('latin1', textStart, textEnd);
  return (row) => {
    const { words } = kernel;
    const start = words[(cells >>> 2) + row * 2] as number;
    const length = words[(cells >>> 2) + row * 2 + 1] as number;
    if (length < 0) return null;
    const from = start - textStart;
    if (length <= LONGEST_COPIED) return text.substring(from, from + length);
    return kernel.bytes.toString('latin1', start, start + length);
  };
}

function readerOf(kernel: Kernel, column: UnpackedColumn, rows: number): CellReader {
  const { type, cells, textStart, textEnd } = column;
  if (isText(type) && isAscii(kernel.bytes.subarray(textStart, textEnd))) return asciiReader(kernel, column);
  const read = cellReader(kernel, type, cells, rows);
  const convert = CONVERSIONS[type];
  if (!convert) return read;
  return (row) => {
    const value = read(row);
    return value === null ? null : convert(value as number);
  };
}

/** V8 makes and keeps the objects of a literal over twice as fast as those that are filled in name by name. */
function rowMaker<Shape>(columns: readonly Column[]): (readers: readonly CellReader[], row: number) => Shape {
  // Names may come from a log. As JSON they are plain text, and in brackets `__proto__` is a name like any other.
  const keyOf = (name: string) => (name === '__proto__' ? '["__proto__"]' : JSON.stringify(name));
  const fields = columns.map(({ name }, index) => `${keyOf(name)}: readers[${index}](row)`);
  return compileFunction(`return { ${fields.join(', ')} };`, ['readers', 'row']) as ReturnType<typeof rowMaker<Shape>>;
}

interface RowReader<Shape> extends Disposable {
  rowsOf(block: { data: Uint8Array; rows: number }): Shape[];
}

/** @internal */
export function rowReader<Shape>(columns: readonly Column[]): RowReader<Shape> {
  const kernel = new Kernel();
  const rowOf = rowMaker<Shape>(columns);
  return {
    rowsOf(block) {
      kernel.beginBatch();
      const readers = unpackColumns(kernel, columns, block).map((column) => readerOf(kernel, column, block.rows));
      const rows: Shape[] = [];
      for (let row = 0; row < block.rows; row++) rows.push(rowOf(readers, row));
      return rows;
    },
    [Symbol.dispose]: () => kernel[Symbol.dispose](),
  };
}
