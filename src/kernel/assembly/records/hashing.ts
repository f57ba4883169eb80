// Hashes keys where their values lie, a column at a time. A hash rests on the values alone, so all threads agree on it.

import { cellAt, columnAt, endOf, isSpan, setCell, startOf } from '../base/cells';

/** As a fraction of 2^64. Multiplying by it spreads a word over the product's top bits. */
export const GOLDEN_RATIO: u64 = 0x9e3779b97f4a7c15;
const OTHER_FACTOR: u64 = 0xc2b2ae3d27d4eb4f;
const STEP: usize = 32;

/** Ones and then zeros, from which a mask of any length can be loaded. */
const MASKS = memory.data(<i32>STEP * 2, 16);
memory.fill(MASKS, 0xff, STEP);

/** The address of 32 bytes that mask a text of a length up to that. */
// @inline
export function maskFor(length: usize): usize {
  return MASKS + STEP - length;
}

/** No two words give the same, and only 0 gives 0. The top bits are the best. */
// @inline
export function scramble(word: u64): u64 {
  const product = word * GOLDEN_RATIO;
  return (product ^ (product >>> 32)) * OTHER_FACTOR;
}

/**
 * With one product for each word, a change in one word's last byte can be undone by a change in the next. A table
 * compares its keys anyway, but where the hash stands for the text it must be thorough.
 */
// @inline
function absorb(isThorough: bool, lane: u64, first: u64, second: u64, factor: u64): u64 {
  if (isThorough) return scramble(scramble(lane ^ first) ^ second);
  return rotl((rotl((lane ^ first) * factor, 29) ^ second) * factor, 29);
}

/** Two lanes keep the multiplier busy. The cell's upper half holds the length, and tells NULL from empty text. */
// @inline
export function foldText(isThorough: bool, seed: u64, cell: i64): u64 {
  let even = seed;
  let odd = (<u64>cell >>> 32) * GOLDEN_RATIO;
  let at = startOf(cell);
  for (; at + STEP < endOf(cell); at += STEP) {
    even = absorb(isThorough, even, load<u64>(at), load<u64>(at, 16), GOLDEN_RATIO);
    odd = absorb(isThorough, odd, load<u64>(at, 8), load<u64>(at, 24), OTHER_FACTOR);
  }
  const mask = maskFor(endOf(cell) - at);
  const low = v128.and(v128.load(at), v128.load(mask));
  const high = v128.and(v128.load(at, 16), v128.load(mask, 16));
  even = absorb(isThorough, even, i64x2.extract_lane(low, 0), i64x2.extract_lane(high, 0), GOLDEN_RATIO);
  odd = absorb(isThorough, odd, i64x2.extract_lane(low, 1), i64x2.extract_lane(high, 1), OTHER_FACTOR);
  return isThorough ? scramble(scramble(even) ^ odd) : even + odd;
}

/** Fills the cells of `hashes`, from its first, with those of some rows of a list of columns. */
export function hashRows(columns: usize, columnCount: usize, first: usize, count: usize, hashes: usize): void {
  memory.fill(hashes, 0x5a, count * 8);
  for (let index: usize = 0; index < columnCount; index++) {
    const column = columnAt(columns, index);
    if (isSpan(column.type)) hashTexts(column.cells + first * 8, count, hashes);
    else hashWords(column.cells + first * 8, count, hashes);
  }
}

function hashTexts(cells: usize, count: usize, hashes: usize): void {
  for (let row: usize = 0; row < count; row++)
    setCell(hashes, row, foldText(false, cellAt(hashes, row), cellAt(cells, row)) * GOLDEN_RATIO);
}

function hashWords(cells: usize, count: usize, hashes: usize): void {
  for (let row: usize = 0; row < count; row++) setCell(hashes, row, scramble(cellAt(hashes, row) ^ cellAt(cells, row)));
}
