// Lists where the lines of a slice end. A slice is few enough lines that they stay in the cache while they are scanned.

import { CR, ESCAPE, LF } from '../base/ascii';
import { batchRows } from '../base/batch-size';
import { setWord, wordAt } from '../base/cells';
import { repeated } from '../base/search';

const SLICE_LINES: usize = 128;
/** The last 64 bytes that are listed may all be line ends. */
export const MOST_SLICE_LINES = SLICE_LINES + 64;
export const LINE_ENDS = memory.data(<i32>MOST_SLICE_LINES * 4, 16);

/** Whether some line of the slice may have a colour code. */
export let hasEscape = false;

/**
 * Only a CR and an LF find themselves in this table. For an index past it, ARM gives 0 and x86 gives 0 or an entry. All of
 * those are below 16, so they equal no such index, and both find the same line ends.
 */
const ENDINGS = memory.data<u8>([1, 0, 0, 0, 0, 0, 0, 0, 0, 0, <u8>LF, 0, 0, <u8>CR, 0, 0], 16);

// @inline
function endings16(bytes: v128, table: v128): u32 {
  return i8x16.bitmask(i8x16.eq(i8x16.relaxed_swizzle(table, bytes), bytes));
}

// @inline
function endings32(low: v128, high: v128, table: v128): u64 {
  return endings16(low, table) | (endings16(high, table) << 16);
}

// @inline
function seenIn32(low: v128, high: v128, wanted: v128): v128 {
  return v128.or(i8x16.eq(low, wanted), i8x16.eq(high, wanted));
}

/** Lists every CR and LF until the slice is full, and gives their count. */
export function listLineEnds(start: usize, end: usize): usize {
  const table = v128.load(ENDINGS);
  const full = LINE_ENDS + min(SLICE_LINES, batchRows - 1) * 4;
  const escapes = repeated(ESCAPE);
  let seen = i8x16.splat(0);
  let next = LINE_ENDS;
  for (let block = start; block < end && next <= full; block += 64) {
    const first = v128.load(block);
    const second = v128.load(block, 16);
    const third = v128.load(block, 32);
    const fourth = v128.load(block, 48);
    let ends = endings32(first, second, table) | (endings32(third, fourth, table) << 32);
    seen = v128.or(seen, v128.or(seenIn32(first, second, escapes), seenIn32(third, fourth, escapes)));
    // Whether a block has a line end is too random to branch on, so two are always written, and kept if they are real.
    const count = <usize>popcnt(ends);
    store<usize>(next, block + <usize>ctz(ends));
    ends &= ends - 1;
    store<usize>(next, block + <usize>ctz(ends), 4);
    if (count > 2) {
      for (let index: usize = 2; index < count; index++) {
        ends &= ends - 1;
        setWord(next, index, block + <usize>ctz(ends));
      }
    }
    next += count * 4;
  }
  hasEscape = v128.any_true(seen);
  let listed = (next - LINE_ENDS) >>> 2;
  while (listed > 0 && wordAt(LINE_ENDS, listed - 1) >= end) listed--;
  return listed;
}
