// A column is an array of 8-byte cells, whatever its type, so selecting and copying rows never asks for the type.
//
//   integer, boolean, time, date, interval   a signed 64-bit integer
//   float                                    its IEEE bits; negative zero is stored as zero
//   text, loose, number                      a span: | start: u32 | length: u32 |
//   NULL                                     the top bit alone, which none of the above uses

import { NUMBER } from '../codes';
import { byteAt, DASH } from './ascii';

// Addresses that the host must not mix up. The build gives each of these, like each class, a handle type of its own.
export type Column = usize;
/** Of `ColumnEntry`. */
export type ColumnList = usize;
/** A rising list of row numbers. */
export type Selection = usize;
/** The address of each row's record. */
export type RecordList = usize;

export const NULL: i64 = i64.MIN_VALUE;

// @inline
export function cellAt(column: usize, row: usize): i64 {
  return load<i64>(column + (row << 3));
}

// @inline
export function setCell(column: usize, row: usize, cell: i64): void {
  store<i64>(column + (row << 3), cell);
}

/** Lists of rows and of addresses have 4-byte entries. */
// @inline
export function wordAt(list: usize, index: usize): usize {
  return load<usize>(list + (index << 2));
}

// @inline
export function setWord(list: usize, index: usize, word: usize): void {
  store<usize>(list + (index << 2), word);
}

// @inline
export function span(start: usize, end: usize): i64 {
  return <i64>start | ((<i64>(end - start)) << 32);
}

// @inline
export function spanOrNull(start: usize, end: usize): i64 {
  return start < end ? span(start, end) : NULL;
}

/** Logs write `-` for a value that is absent. Whether they do is hard to guess, so this does not branch. */
// @inline
export function spanUnlessDash(start: usize, end: usize): i64 {
  return select(NULL, span(start, end), ((end - start - 1) | (byteAt(start) ^ DASH)) === 0);
}

// @inline
export function startOf(cell: i64): usize {
  return <usize>cell;
}

/** NULL has the length 0. */
// @inline
export function lengthOf(cell: i64): usize {
  return <usize>(cell >>> 32) & 0x7fffffff;
}

// @inline
export function endOf(cell: i64): usize {
  return startOf(cell) + lengthOf(cell);
}

// @inline
export function isSpan(type: i32): bool {
  return type >= NUMBER;
}

// @inline
export function floatOf(cell: i64): f64 {
  return reinterpret<f64>(cell);
}

/** All NaNs become one, so that they group together. */
// @inline
export function floatCell(value: f64): i64 {
  const bits = reinterpret<i64>(value);
  if (isNaN(value)) return 0x7ff8000000000000;
  return bits === NULL ? 0 : bits;
}

/** Maps a float's bits to an integer that sorts as the float does, and back again. */
// @inline
export function floatOrder(bits: i64): i64 {
  return bits ^ ((bits >> 63) >>> 1);
}

/** WebAssembly has no instruction that swaps an integer's bytes, but it has one for a vector's. */
// @inline
export function bigEndian(word: i64): i64 {
  const bytes = i64x2.splat(word);
  return i64x2.extract_lane(i8x16.shuffle(bytes, bytes, 7, 6, 5, 4, 3, 2, 1, 0, 15, 14, 13, 12, 11, 10, 9, 8), 0);
}

/** A column as the host hands it over, in lists: | cells | type | flags | label start | label length | */
@unmanaged
export class ColumnEntry {
  cells: usize;
  type: i32;
  flags: i32;
  labelStart: usize;
  labelLength: usize;
}

// @inline
export function columnAt(list: usize, index: usize): ColumnEntry {
  return changetype<ColumnEntry>(list + index * offsetof<ColumnEntry>());
}
