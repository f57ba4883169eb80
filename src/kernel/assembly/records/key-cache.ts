// A key of one integer or one short text seldom has many values at once: a status, a day, a service. A store keeps the
// records of recent ones by the value itself, and only the other rows need to be hashed and looked up.
//
//   entry   | an integer, or a text padded with zeros: 24 bytes | the text's length word | record |

import { cellAt, lengthOf, setCell, setWord, startOf, wordAt } from '../base/cells';
import { allocateZeroed } from '../base/memory';
import { GOLDEN_RATIO, maskFor } from './hashing';
import { SLICE_ROWS } from './keys';
import { Store } from './store';

const ENTRY_BITS: u64 = 13;
const ENTRY_BYTES: usize = 32;
const LONGEST_TEXT: usize = 24;
/** Slices that often miss add to a store's miss score, and the others take from it. At this much, it does without. */
const HIGHEST_MISS_SCORE = 64;
const RESTING_SLICES = 4096;

/** The rows that `probeCache` did not find, and their cells. */
export const UNKNOWN_ROWS = memory.data(<i32>SLICE_ROWS * 4, 16);
export const UNKNOWN_CELLS = memory.data(<i32>SLICE_ROWS * 8, 16);
const UNKNOWN_ENTRIES = memory.data(<i32>SLICE_ROWS * 4, 16);

/** Spares a store the memory of the entries. */
export function disableKeyCache(table: Store): void {
  table.mayCacheKeys = false;
}

export function isCacheWorthwhile(table: Store): bool {
  if (!table.mayCacheKeys) return false;
  if (table.missScore < HIGHEST_MISS_SCORE) return true;
  if (++table.missScore === HIGHEST_MISS_SCORE + RESTING_SLICES) table.missScore = 0;
  return false;
}

// @inline
function partOf(text: i64, offset: usize): u64 {
  return load<u64>(startOf(text) + offset) & load<u64>(maskFor(min(lengthOf(text), LONGEST_TEXT)) + offset);
}

/** Fills in the records of the rows that it knows, and gives the number of the others. */
export function probeCache(
  table: Store,
  isText: bool,
  column: usize,
  first: usize,
  count: usize,
  records: usize,
): usize {
  if (table.keyCache === 0) table.keyCache = allocateZeroed(ENTRY_BYTES << (<usize>ENTRY_BITS));
  const unknown = isText
    ? probeRows(true, table.keyCache, column, first, first + count, records)
    : probeRows(false, table.keyCache, column, first, first + count, records);
  for (let index: usize = 0; index < unknown; index++)
    setCell(UNKNOWN_CELLS, index, cellAt(column, wordAt(UNKNOWN_ROWS, index)));
  table.missScore = max(table.missScore + (unknown * 6 > count ? 1 : -1), 0);
  return unknown;
}

// @inline
function probeRows(isText: bool, cache: usize, column: usize, first: usize, end: usize, records: usize): usize {
  let unknown: usize = 0;
  for (let row = first; row < end; row++) {
    const cell = cellAt(column, row);
    const head = isText ? partOf(cell, 0) : <u64>cell;
    const middle: u64 = isText ? partOf(cell, 8) : 0;
    const tail: u64 = isText ? partOf(cell, 16) : 0;
    const hash = (isText ? rotl(head * GOLDEN_RATIO, 29) ^ middle ^ rotl(tail, 13) : head) * GOLDEN_RATIO;
    const entry = cache + <usize>(hash >>> (64 - ENTRY_BITS)) * ENTRY_BYTES;
    let differing = load<u64>(entry) ^ head;
    if (isText)
      differing |=
        (load<u64>(entry, 8) ^ middle) |
        (load<u64>(entry, 16) ^ tail) |
        (<u64>load<u32>(entry, 24) ^ (<u64>cell >>> 32));
    const record = load<usize>(entry, 28);
    setWord(records, row, record);
    setWord(UNKNOWN_ROWS, unknown, row);
    setWord(UNKNOWN_ENTRIES, unknown, entry);
    unknown += usize(differing !== 0) | usize(record === 0);
  }
  return unknown;
}

/** Takes the records that were `found` for the unknown rows. */
export function fillCache(isText: bool, unknown: usize, found: usize, records: usize): void {
  for (let index: usize = 0; index < unknown; index++) {
    const cell = cellAt(UNKNOWN_CELLS, index);
    const entry = wordAt(UNKNOWN_ENTRIES, index);
    setWord(records, wordAt(UNKNOWN_ROWS, index), wordAt(found, index));
    if (isText) {
      if (lengthOf(cell) > LONGEST_TEXT) continue;
      store<u64>(entry, partOf(cell, 8), 8);
      store<u64>(entry, partOf(cell, 16), 16);
      store<u32>(entry, <u32>(cell >>> 32), 24);
    }
    store<u64>(entry, isText ? partOf(cell, 0) : <u64>cell);
    store<usize>(entry, wordAt(found, index), 28);
  }
}
