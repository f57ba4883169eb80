// Deflate's Huffman codes (RFC 1951, 3.2.2), and what their symbols stand for.

import { bitsAt, moveTo, position } from './input';

export const END_OF_BLOCK: u32 = 256;
export const FIRST_LENGTH: u32 = 257;
/** The fixed codes have two more symbols each, which must not occur. */
export const LITERAL_SYMBOLS: u32 = 286;
export const DISTANCE_SYMBOLS: u32 = 30;
export const MOST_SYMBOLS: u32 = 288;
const NO_SYMBOL: u32 = MOST_SYMBOLS;
export const LONGEST_MATCH: u32 = 258;

const LONGEST_CODE: u32 = 15;
const ALL_CODES: u32 = 1 << LONGEST_CODE;

// @inline
export function lengthExtraBits(symbol: u32): u32 {
  const index = symbol - FIRST_LENGTH;
  return index < 4 || index === 28 ? 0 : (index >> 2) - 1;
}

// @inline
export function leastLength(symbol: u32): u32 {
  const index = symbol - FIRST_LENGTH;
  if (index === 28) return LONGEST_MATCH;
  return 3 + (index < 4 ? index : (4 + (index & 3)) << lengthExtraBits(symbol));
}

// @inline
export function distanceExtraBits(symbol: u32): u32 {
  return symbol < 2 ? 0 : (symbol >> 1) - 1;
}

// @inline
export function leastDistance(symbol: u32): u32 {
  return 1 + (symbol < 2 ? symbol : (2 + (symbol & 1)) << distanceExtraBits(symbol));
}

/** Codes are counted from their first bit, which the input has lowest. This turns the low 15 bits round. */
// @inline
function reversed(bits: u32): u32 {
  let turned = ((bits & 0x5555) << 1) | ((bits >> 1) & 0x5555);
  turned = ((turned & 0x3333) << 2) | ((turned >> 2) & 0x3333);
  turned = ((turned & 0x0f0f) << 4) | ((turned >> 4) & 0x0f0f);
  return (((turned & 0xff) << 8) | (turned >> 8)) >> 1;
}

// A code is three lists of u16. The first two have an item for each length from 0 to 15.
/** The first code, padded to 15 bits, that is longer than this. */
const LIMITS: usize = 0;
/** How many codes are no longer than this. */
const COUNTS: usize = 32;
/** The symbols, in the order of their codes. A code's place here is its rank. */
const SYMBOLS: usize = 64;
const CODE_BYTES = <i32>SYMBOLS + MOST_SYMBOLS * 2;

const NEXT_RANKS = memory.data(32, 16);
const USED_SYMBOLS = memory.data(MOST_SYMBOLS * 2, 16);

/** A short block has codes for few symbols. Reads up to 15 bytes past the lengths, and gives the count. */
function listUsedSymbols(lengths: usize, symbolCount: u32): u32 {
  let count: u32 = 0;
  for (let first: u32 = 0; first < symbolCount; first += 16) {
    let used = <u32>i8x16.bitmask(i8x16.ne(v128.load(lengths + first), i8x16.splat(0)));
    used &= ((<u32>1) << min(symbolCount - first, 16)) - 1;
    for (; used !== 0; used &= used - 1) store<u16>(USED_SYMBOLS + count++ * 2, first + ctz(used));
  }
  return count;
}

@unmanaged
export class Code {
  /** Takes a byte for each symbol: the length of its code, or 0. Tells whether they make a code that may be used. */
  assign(lengths: usize, symbolCount: u32, mayBeSparse: bool): bool {
    const self = changetype<usize>(this);
    const usedCount = listUsedSymbols(lengths, symbolCount);
    v128.store(NEXT_RANKS, i16x8.splat(0));
    v128.store(NEXT_RANKS, i16x8.splat(0), 16);
    for (let used: u32 = 0; used < usedCount; used++) {
      const length = <usize>load<u8>(lengths + load<u16>(USED_SYMBOLS + used * 2));
      store<u16>(NEXT_RANKS + length * 2, load<u16>(NEXT_RANKS + length * 2) + 1);
    }
    let limit: u32 = 0;
    let count: u32 = 0;
    for (let length: u32 = 0; length <= LONGEST_CODE; length++) {
      const ofLength = <u32>load<u16>(NEXT_RANKS + length * 2);
      store<u16>(NEXT_RANKS + length * 2, count);
      count += ofLength;
      limit += ofLength << (LONGEST_CODE - length);
      store<u16>(self + length * 2, limit, LIMITS);
      store<u16>(self + length * 2, count, COUNTS);
    }
    for (let used: u32 = 0; used < usedCount; used++) {
      const symbol = <u32>load<u16>(USED_SYMBOLS + used * 2);
      const length = <usize>load<u8>(lengths + symbol);
      const rank = <usize>load<u16>(NEXT_RANKS + length * 2);
      store<u16>(NEXT_RANKS + length * 2, rank + 1);
      store<u16>(self + rank * 2, symbol, SYMBOLS);
    }
    // As zlib has it, codes may be left unused only where there is none, or one of a single bit.
    return limit === ALL_CODES || (mayBeSparse && count <= 1 && count === this.countUpTo(1));
  }

  // @inline
  countUpTo(length: u32): u32 {
    return load<u16>(changetype<usize>(this) + length * 2, COUNTS);
  }

  // @inline
  symbolAt(rank: u32): u32 {
    return load<u16>(changetype<usize>(this) + rank * 2, SYMBOLS);
  }

  /** A code of this length, as the input has it. */
  // @inline
  bitsOf(rank: u32, length: u32): u32 {
    return reversed(this.limitOf(length - 1) + ((rank - this.countUpTo(length - 1)) << (LONGEST_CODE - length)));
  }

  /** Takes a symbol from the input. */
  // @inline
  take(): u32 {
    const padded = reversed(<u32>bitsAt(position));
    const lanes = i16x8.splat(<i16>padded);
    const self = changetype<usize>(this);
    const passedLow = i16x8.ge_u(lanes, v128.load(self, LIMITS));
    const passedHigh = i16x8.ge_u(lanes, v128.load(self, LIMITS + 16));
    const length = <u32>popcnt(i8x16.bitmask(i8x16.narrow_i16x8_s(passedLow, passedHigh)));
    if (length > LONGEST_CODE) {
      moveTo(position + 1);
      return NO_SYMBOL;
    }
    moveTo(position + length);
    return this.symbolAt(this.countUpTo(length - 1) + ((padded - this.limitOf(length - 1)) >> (LONGEST_CODE - length)));
  }

  // @inline
  private limitOf(length: u32): u32 {
    return load<u16>(changetype<usize>(this) + length * 2, LIMITS);
  }
}

const LENGTH_CODE = memory.data(CODE_BYTES, 16);
const LITERAL_CODE = memory.data(CODE_BYTES, 16);
const DISTANCE_CODE = memory.data(CODE_BYTES, 16);

// The codes of the block at hand. Its header gives the lengths of the other two in the first.
export const lengthCode = changetype<Code>(LENGTH_CODE);
export const literalCode = changetype<Code>(LITERAL_CODE);
export const distanceCode = changetype<Code>(DISTANCE_CODE);
