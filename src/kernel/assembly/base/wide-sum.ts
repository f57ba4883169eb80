// Kulisch's long accumulator: a fixed-point number that holds any sum of finite floats and integers exactly.
//
//   | 34 limbs: u64 | has floats: u64 |   a count of 2^-1074, in two's complement, with room for 2^64 terms

import { cellAt, NULL, setCell } from './cells';

const LIMBS: usize = 34;
const HAS_FLOATS: usize = LIMBS * 8;
export const WIDE_BYTES: usize = HAS_FLOATS + 8;
/** The bit that stands for 1. */
const UNIT_BIT: usize = 1074;
const FRACTION_BITS: i64 = 52;
const MAGNITUDE = memory.data(<i32>LIMBS * 8, 8);

// @inline
export function addFloatToWide(wide: usize, term: f64): void {
  const bits = reinterpret<i64>(term);
  const exponent = <usize>(bits >>> FRACTION_BITS) & 0x7ff;
  const bit = exponent - usize(exponent !== 0);
  const significand = (bits & i64.MAX_VALUE) - ((<i64>bit) << FRACTION_BITS);
  addAtBit(wide, select(-significand, significand, bits < 0), bit);
  store<u64>(wide, 1, HAS_FLOATS);
}

export function addIntegerToWide(wide: usize, term: i64): void {
  addAtBit(wide, term, UNIT_BIT);
}

export function addWideToWide(wide: usize, other: usize): void {
  let carry: i64 = 0;
  for (let at: usize = 0; at < LIMBS * 8; at += 8)
    carry = addToLimb(wide + at, carry) + addToLimb(wide + at, load<u64>(other + at));
  if (hasFloats(other)) store<u64>(wide, 1, HAS_FLOATS);
}

// @inline
function addAtBit(wide: usize, value: i64, bit: usize): void {
  const shift = <i64>(bit & 63);
  let at = wide + (bit >>> 6) * 8;
  let carry = ((value >> 1) >> (63 - shift)) + addToLimb(at, value << shift);
  do {
    at += 8;
    carry = (carry >> 63) + addToLimb(at, carry);
  } while (carry !== 0 && at < wide + (LIMBS - 1) * 8);
}

/** Gives the carry. */
// @inline
function addToLimb(at: usize, value: u64): i64 {
  const total = load<u64>(at) + value;
  store<u64>(at, total);
  return <i64>(total < value);
}

export function roundedWide(wide: usize): f64 {
  const sign = cellAt(wide, LIMBS - 1) >> 63;
  let carry = -sign;
  let top: usize = 0;
  for (let limb: usize = 0; limb < LIMBS; limb++) {
    setCell(MAGNITUDE, limb, cellAt(wide, limb) ^ sign);
    carry = addToLimb(MAGNITUDE + limb * 8, carry);
    if (cellAt(MAGNITUDE, limb) !== 0) top = limb;
  }
  const shift = clz(cellAt(MAGNITUDE, top));
  const next = top > 0 ? cellAt(MAGNITUDE, top - 1) : 0;
  const leading = (cellAt(MAGNITUDE, top) << shift) | ((next >>> 1) >>> (63 - shift));
  // Of the bits after the leading 64, it only matters whether any is set: that breaks a tie.
  let rest = next << shift;
  for (let limb: usize = 0; limb + 1 < top; limb++) rest |= cellAt(MAGNITUDE, limb);
  const nearest = <f64>(<u64>(leading | <i64>(rest !== 0)));
  return NativeMath.scalbn(sign < 0 ? -nearest : nearest, <i32>top * 64 - <i32>shift - <i32>UNIT_BIT);
}

export function hasFloats(wide: usize): bool {
  return load<u64>(wide, HAS_FLOATS) !== 0;
}

/** The value of a sum that has no floats, or NULL where it is past 64 bits. */
export function integerOfWide(wide: usize): i64 {
  const unit = wide + (UNIT_BIT >>> 6) * 8;
  const shift = <i64>(UNIT_BIT & 63);
  const value = (cellAt(unit, 0) >>> shift) | (cellAt(unit, 1) << (64 - shift));
  // Within 2^64 of zero, the sign tells whether the lowest 64 bits are all of it.
  const nearest = roundedWide(wide);
  return abs(nearest) < 2.0 ** 64 && nearest < 0 === value < 0 ? value : NULL;
}
