// Checks rows against the records that their hashes point to, a column at a time, with no need to encode their keys.
// It may fail a row that matches, such as a text with bytes that a key escapes, but never passes one that does not.

import { byteAt } from '../base/ascii';
import { ColumnEntry, cellAt, isSpan, lengthOf, NULL, setWord, startOf, wordAt } from '../base/cells';
import { skipRank } from '../base/loose';
import { repeated } from '../base/search';
import { FLOAT, LOOSE, NUMBER } from '../codes';
import { ESCAPE, keyWord, SLICE_ROWS } from './keys';

/** The rows of a slice that match so far, and for each the place in its record's key of the next column. */
export const CANDIDATES = memory.data(<i32>SLICE_ROWS * 4 + 4, 16);
export const KEY_PLACES = memory.data(<i32>SLICE_ROWS * 4 + 4, 16);

/** Keeps the candidates that match in a column, and gives their number. The slice starts at the row `first`. */
export function matchColumn(column: ColumnEntry, first: usize, count: usize): usize {
  const cells = column.cells + first * 8;
  if (!isSpan(column.type)) return matchWords(cells, count, column.type === FLOAT);
  if (column.type === NUMBER) return 0;
  return column.type === LOOSE ? matchTexts(true, cells, count) : matchTexts(false, cells, count);
}

function matchWords(cells: usize, count: usize, isFloat: bool): usize {
  let kept: usize = 0;
  for (let index: usize = 0; index < count; index++) {
    const row = wordAt(CANDIDATES, index);
    const place = wordAt(KEY_PLACES, index);
    setWord(CANDIDATES, kept, row);
    setWord(KEY_PLACES, kept, place + 8);
    kept += usize(load<i64>(place) === keyWord(cellAt(cells, row), isFloat, 0));
  }
  return kept;
}

// @inline
function matchTexts(mayHaveRank: bool, cells: usize, count: usize): usize {
  let kept: usize = 0;
  for (let index: usize = 0; index < count; index++) {
    const row = wordAt(CANDIDATES, index);
    const place = wordAt(KEY_PLACES, index);
    const cell = cellAt(cells, row);
    const length = lengthOf(cell);
    const isPresent = cell !== NULL;
    // NULL is the one byte 0, which reads as the end of an empty text.
    const body = mayHaveRank ? select(skipRank(place), place, isPresent) : place + usize(isPresent);
    let done: usize = 0;
    // A short key reads its first half twice, rather than a cache line that it may not reach.
    let same = samePlainBytes(body, startOf(cell), usize(length > 16) << 4);
    while (done + 32 < length && same === u32.MAX_VALUE) {
      done += 32;
      same = samePlainBytes(body + done, startOf(cell) + done, 16);
    }
    const shared = min(done + ctz(~same), length);
    setWord(CANDIDATES, kept, row);
    setWord(KEY_PLACES, kept, body + length + 1);
    kept += usize(((length - shared) | byteAt(body + shared) | u32((byteAt(place) !== 0) !== isPresent)) === 0);
  }
  return kept;
}

/** A bit for each of 32 bytes that are equal, and that a key holds as they are. */
// @inline
function samePlainBytes(key: usize, text: usize, secondHalf: usize): u32 {
  const low = samePlain16(v128.load(key), v128.load(text));
  return low | (samePlain16(v128.load(key + secondHalf), v128.load(text, 16)) << 16);
}

// @inline
function samePlain16(key: v128, text: v128): u32 {
  return i8x16.bitmask(v128.and(i8x16.eq(key, text), i8x16.eq(i8x16.max_u(key, repeated(ESCAPE + 1)), key)));
}
