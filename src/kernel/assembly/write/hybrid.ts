// Small integers in Parquet's hybrid of run-length encoding and bit packing. It is a series of:
//
//   | count << 1: varint | the value, in whole bytes |
//   | groups << 1 | 1: varint | groups of eight values, the lowest bits first |

import { Column, cellAt } from '../base/cells';
import { Output } from './rows';
import { MOST_VARINT_BYTES, writeVarint } from './varint';

const GROUP: usize = 8;
/** A shorter run saves less than its headers take. */
const LEAST_RUN_BITS: usize = 32;

/** Appends cells that each fit in `bits`, which is 1 to 32. */
export function writeHybrid(output: Output, column: Column, rows: usize, bits: usize): void {
  const leastRun = max(GROUP, LEAST_RUN_BITS / bits);
  let at = output.bytes.reserve((rows / GROUP + 1) * (MOST_VARINT_BYTES + max<usize>(bits, 4)));
  let written: usize = 0;
  let row: usize = 0;
  while (row + leastRun <= rows) {
    const value = cellAt(column, row);
    let end = row;
    if (isSteady(column + row * 8)) while (end < rows && cellAt(column, end) === value) end++;
    if (end - row < leastRun) {
      row += GROUP;
      continue;
    }
    at = writeVarint(writePacked(at, column, written, row, bits), (end - row) << 1);
    store<u32>(at, <u32>value);
    at += (bits + 7) >>> 3;
    written = row = end;
  }
  output.bytes.length = writePacked(at, column, written, rows, bits) - output.bytes.start;
}

/** Whether a group's cells are all the same. One test is easier to predict than one for each. */
// @inline
function isSteady(cells: usize): bool {
  const first = v128.load64_splat(cells);
  const low = v128.or(v128.xor(v128.load(cells), first), v128.xor(v128.load(cells, 16), first));
  const high = v128.or(v128.xor(v128.load(cells, 32), first), v128.xor(v128.load(cells, 48), first));
  return !v128.any_true(v128.or(low, high));
}

/** Zeros fill the last group. */
function writePacked(start: usize, column: usize, first: usize, end: usize, bits: usize): usize {
  if (first === end) return start;
  const groups = (end - first + GROUP - 1) / GROUP;
  let at = writeVarint(start, (groups << 1) | 1);
  const packedEnd = at + groups * bits;
  let pending: u64 = 0;
  let pendingBits: usize = 0;
  for (let row = first; row < end; row++) {
    pending |= (<u64>cellAt(column, row)) << pendingBits;
    pendingBits += bits;
    store<u64>(at, pending);
    at += pendingBits >>> 3;
    pending >>>= pendingBits & ~7;
    pendingBits &= 7;
  }
  for (at += usize(pendingBits !== 0); at < packedEnd; at++) store<u8>(at, 0);
  return packedEnd;
}
