// IPv4 addresses to the numbers of their places. The table's layout is drawn in functions/places/range-table.ts.

import { DOT, ZERO } from '../base/ascii';
import { Column, cellAt, lengthOf, NULL, setCell, setWord, startOf, wordAt } from '../base/cells';
import { newColumn, touchAll } from '../base/memory';
import { atMost, repeated, within } from '../base/search';

const PAGES: usize = 65536;
const FIRSTS_OFFSET: usize = 8 + PAGES * 4;
const SUFFIXES_OFFSET: usize = FIRSTS_OFFSET + (PAGES + 1) * 4;

// An address has one of 81 shapes, by the lengths of its octets. Each has a word for each octet, twice over:
//
//   | where its hundreds, tens and ones lie, if anywhere | the least value that has no leading zero |
const SHAPES = memory.data(81 * 32, 16);
const NOWHERE: u8 = 0x80;
const PLACE_VALUES = memory.data<i16>([100, 10, 1, 0, 100, 10, 1, 0], 16);
let hasShapes = false;

function listShapes(): void {
  for (let shape: usize = 0; shape < 81; shape++) {
    let start: usize = 0;
    for (let octet: usize = 0, weight: usize = 27; octet < 4; octet++, weight /= 3) {
      const length = ((shape / weight) % 3) + 1;
      const word = SHAPES + shape * 32 + octet * 4;
      memory.fill(word, NOWHERE, 4);
      for (let digit: usize = 0; digit < length; digit++) store<u8>(word + 3 - length + digit, start + digit);
      store<u32>(word, length === 3 ? 100 : length === 2 ? 10 : 0, 16);
      start += length + 1;
    }
  }
  hasShapes = true;
}

/** NULL for any other text. The lengths of octets cannot be predicted, so nothing branches on them. */
// @inline
function readIpv4(start: usize, length: u32): i64 {
  if (length - 1 > 14) return NULL;
  const bytes = v128.load(start);
  const digits = i8x16.sub(bytes, repeated(ZERO));
  const all: u32 = (1 << length) - 1;
  const dots = i8x16.bitmask(i8x16.eq(bytes, repeated(DOT))) & all;
  const digitPlaces = atMost(digits, 9) & all;
  const pairs = digitPlaces & (digitPlaces >>> 1);
  const emptyOctets = dots & ~((digitPlaces << 1) & (digitPlaces >>> 1));
  if (((dots | digitPlaces) ^ all) | (popcnt(dots) ^ 3) | emptyOctets | (pairs & (pairs >>> 2))) return NULL;
  // Each octet's length less one is a digit of the shape's number in base 3. Here that is in terms of the dots.
  const shape = SHAPES + (ctz(dots) * 18 + ctz(dots & (dots - 1)) * 6 + (31 - clz(dots)) * 2 + length - 53) * 32;
  const placed = i8x16.swizzle(digits, v128.load(shape));
  const low = i32x4.dot_i16x8_s(i16x8.extend_low_i8x16_u(placed), v128.load(PLACE_VALUES));
  const high = i32x4.dot_i16x8_s(i16x8.extend_high_i8x16_u(placed), v128.load(PLACE_VALUES));
  const octets = i32x4.add(i32x4.shuffle(low, high, 0, 2, 4, 6), i32x4.shuffle(low, high, 1, 3, 5, 7));
  if (v128.any_true(v128.or(i32x4.shr_u(octets, 8), i32x4.gt_s(v128.load(shape, 16), octets)))) return NULL;
  const address = i8x16.shuffle(octets, octets, 12, 8, 4, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
  return <i64>(<u32>i32x4.extract_lane(address, 0));
}

export function readAddresses(column: Column, rows: usize): Column {
  if (!hasShapes) listShapes();
  const result = newColumn(rows);
  for (let row: usize = 0; row < rows; row++) {
    const cell = cellAt(column, row);
    setCell(result, row, readIpv4(startOf(cell), <u32>lengthOf(cell)));
  }
  return result;
}

/** The last steps of a search are one look at this many ranges. */
const LAST_RANGES: usize = 32;

/** How many of some ascending suffixes, at most LAST_RANGES, are not above the address's. */
// @inline
function countUpTo(suffixes: usize, count: usize, address: i64): usize {
  const wanted = i16x8.splat(<i16>address);
  const bits = sixteenUpTo(suffixes, wanted) | (sixteenUpTo(suffixes + 32, wanted) << 16);
  return <usize>popcnt(within(bits, count));
}

// @inline
function sixteenUpTo(suffixes: usize, wanted: v128): u32 {
  const low = i16x8.le_u(v128.load(suffixes), wanted);
  return i8x16.bitmask(i8x16.narrow_i16x8_s(low, i16x8.le_u(v128.load(suffixes, 16), wanted)));
}

const SLICE_ROWS: usize = 256;
const RANGES = memory.data(<i32>SLICE_ROWS * 4, 16);
const COUNTS = memory.data(<i32>SLICE_ROWS * 4, 16);
const OPEN_ROWS = memory.data(<i32>SLICE_ROWS * 4, 16);

export function findPlaces(table: usize, addresses: Column, rows: usize): Column {
  const result = newColumn(rows);
  for (let first: usize = 0; first < rows; first += SLICE_ROWS)
    placeSlice(table, addresses + first * 8, min(rows - first, SLICE_ROWS), result + first * 8);
  return result;
}

/** All the binary searches take a step in turn, so that their cache misses overlap. A range is its suffix's address. */
function placeSlice(table: usize, addresses: usize, rows: usize, result: usize): void {
  const suffixes = table + SUFFIXES_OFFSET;
  const placesOffset = wordAt(table, 1) * 2;
  let open: usize = 0;
  for (let row: usize = 0; row < rows; row++) {
    const page = <usize>cellAt(addresses, row) >>> 16;
    const first = wordAt(table + FIRSTS_OFFSET, page);
    const count = wordAt(table + FIRSTS_OFFSET, page + 1) - first;
    setWord(RANGES, row, suffixes + first * 2);
    setWord(COUNTS, row, count);
    setWord(OPEN_ROWS, open, row);
    open += usize(count > LAST_RANGES);
  }
  while (open > 0) {
    let stillOpen: usize = 0;
    for (let index: usize = 0; index < open; index++) {
      const row = wordAt(OPEN_ROWS, index);
      const half = wordAt(COUNTS, row) >>> 1;
      const left = wordAt(COUNTS, row) - half;
      const range = wordAt(RANGES, row);
      const isBeyond = load<u16>(range + half * 2) <= <u16>cellAt(addresses, row);
      setWord(RANGES, row, range + half * 2 * usize(isBeyond));
      setWord(COUNTS, row, left);
      setWord(OPEN_ROWS, stillOpen, row);
      stillOpen += usize(left > LAST_RANGES);
    }
    open = stillOpen;
  }
  touchAll(RANGES, rows, 0, 63);
  for (let row: usize = 0; row < rows; row++) {
    const first = wordAt(RANGES, row);
    setWord(RANGES, row, first + countUpTo(first, wordAt(COUNTS, row), cellAt(addresses, row)) * 2 - 2);
  }
  for (let row: usize = 0; row < rows; row++)
    setCell(
      result,
      row,
      select(NULL, <i64>load<u16>(wordAt(RANGES, row) + placesOffset), cellAt(addresses, row) === NULL),
    );
}
