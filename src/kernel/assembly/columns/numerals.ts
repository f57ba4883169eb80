// Addresses, phone numbers and numeric ids are short texts of few kinds of bytes, so each fits in one integer, which is
// far cheaper to hash, keep and compare.

import { PLUS } from '../base/ascii';
import { Column, cellAt, lengthOf, NULL, setCell, startOf } from '../base/cells';
import { newColumn } from '../base/memory';
import { repeated } from '../base/search';

const LONGEST: usize = 15;

/**
 * For each text of 1 to 15 digits and `+,-./`, an integer that no other text gives, with four bits for each byte and
 * zeros after the last. Any other text gives NULL.
 */
export function packNumerals(texts: Column, rows: usize): Column {
  const result = newColumn(rows);
  const places = v128(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  for (let row: usize = 0; row < rows; row++) {
    const text = cellAt(texts, row);
    const isInText = i8x16.lt_s(places, i8x16.splat(<i8>lengthOf(text)));
    const fromZero = i8x16.sub(v128.load(startOf(text)), repeated(PLUS));
    const others = v128.and(i8x16.sub_sat_u(fromZero, repeated(14)), isInText);
    const nibbles = v128.and(i8x16.add(fromZero, repeated(1)), isInText);
    const pairs = v128.or(nibbles, i16x8.shr_u(nibbles, 4));
    const packed = i64x2.extract_lane(
      i8x16.shuffle(pairs, pairs, 0, 2, 4, 6, 8, 10, 12, 14, 0, 0, 0, 0, 0, 0, 0, 0),
      0,
    );
    setCell(result, row, select(NULL, packed, u32(v128.any_true(others)) | u32(lengthOf(text) - 1 >= LONGEST)));
  }
  return result;
}
