// The fast loop's tables, which the next bits of the input index.
//
// A table is built one width at a time: it is doubled, and then gets the entries that take exactly so many bits. So a
// pair of symbols replaces its first, and what is too long for the table keeps the entry that the table began with.

import {
  Code,
  DISTANCE_SYMBOLS,
  distanceExtraBits,
  END_OF_BLOCK,
  FIRST_LENGTH,
  LITERAL_SYMBOLS,
  leastDistance,
  leastLength,
  lengthExtraBits,
} from './huffman';
import { DISTANCE, IDLE_DISTANCE, LITERAL_COUNT, tokenOf } from './tokens';

/** Entries have 8 bytes. Given so many spent bits below the next ones, a mask alone makes an entry's offset. */
export const SPENT_BITS: u32 = 3;
const STEP_BITS: u32 = 12;
const SHORT_STEP_BITS: u32 = 9;
const DISTANCE_BITS: u32 = 9;
const STEP_MASK: u32 = ((1 << STEP_BITS) - 1) << SPENT_BITS;
const DISTANCE_MASK: u32 = ((1 << DISTANCE_BITS) - 1) << SPENT_BITS;

export const STEPS = memory.data(8 << STEP_BITS, 64);
/** The entry for a step with no match, two for an unusual step, and at DISTANCE_MASK the table. */
const DISTANCES = memory.data(16 << DISTANCE_BITS, 64);
const UNUSUAL_MASK: u32 = 8;

// The fields of a distance's entry, after its bits. The factor moves the extra bits to the upper half of a word.
const FACTOR: usize = 2;
const EXTRA_MASK: usize = 4;
const LEAST: usize = 6;

// An entry is known by its offset in its table, so that the table's address is a constant of each load.

/**
 * A step is one or two literals, a match's length with its extra bits, or a literal and then a length. It is laid out as a
 * token, with its bits in the first byte and a mask for its distance.
 */
// @inline
export function stepAt(bits: u32): usize {
  return bits & STEP_MASK;
}

// @inline
export function bitsOfStep(step: usize): u32 {
  return load<u8>(step, STEPS);
}

/** A step with no match has a mask of 0, which leads to an entry that takes no bits. */
// @inline
export function distanceAt(bits: u32, step: usize): usize {
  const mask = <u32>load<u16>(step, STEPS + DISTANCE);
  return (bits & mask) + mask;
}

/** With its extra bits. */
// @inline
export function bitsOfDistance(entry: usize): u32 {
  return load<u8>(entry, DISTANCES);
}

/** 0 where it is not in the table, or its step is not. */
// @inline
export function distanceOf(entry: usize, bits: u32): u32 {
  // A shift by a variable would tie up a register that V8 then shuffles.
  const extra = ((bits * load<u16>(entry, DISTANCES + FACTOR)) >> 16) & load<u16>(entry, DISTANCES + EXTRA_MASK);
  return extra + load<u16>(entry, DISTANCES + LEAST);
}

// @inline
function stepOf(bits: u32, literalCount: u32, literal: u32, length: u32): u64 {
  return tokenOf(literalCount, literal, length, length === 0 ? 0 : DISTANCE_MASK) | bits;
}

// @inline
function afterLiteral(literal: u64, step: u64): u64 {
  const ownLiteral = step & 0xff0000;
  return literal + (step - ownLiteral) + (ownLiteral << 8);
}

// @inline
function double(table: usize, width: u32): void {
  const bytes: usize = 4 << width;
  // `memory.copy` is a call out of the module, which only a long copy pays for.
  if (bytes > 256) memory.copy(table + bytes, table, bytes);
  else for (let at = table; at < table + bytes; at += 8) store<u64>(at + bytes, load<u64>(at));
}

// The steps of one symbol, with their bits in the input. They are in order of width, and each width's literals are first.
const MOST_SINGLES = 256 + 257;
const SINGLE_STEPS = memory.data(MOST_SINGLES * 8, 8);
const SINGLE_CODES = memory.data(MOST_SINGLES * 4, 8);
/** For each width, the number of the singles up to its end. */
const SINGLE_ENDS = memory.data((STEP_BITS + 1) * 4, 8);
let singles: u32 = 0;

// @inline
function singlesUpTo(width: u32): u32 {
  return load<u32>(SINGLE_ENDS + width * 4);
}

// @inline
function addSingle(code: u32, step: u64): void {
  store<u64>(STEPS + code * 8, step);
  store<u64>(SINGLE_STEPS + singles * 8, step);
  store<u32>(SINGLE_CODES + singles * 4, code);
  singles++;
}

function addLiterals(code: Code, width: u32): void {
  for (let rank = code.countUpTo(width - 1); rank < code.countUpTo(width); rank++) {
    const symbol = code.symbolAt(rank);
    if (symbol < END_OF_BLOCK) addSingle(code.bitsOf(rank, width), stepOf(width, 1, symbol, 0));
  }
}

function addLengths(code: Code, codeBits: u32, extraBits: u32): void {
  // Among the codes of one length, those of matches are last.
  for (let rank = code.countUpTo(codeBits); rank-- > code.countUpTo(codeBits - 1); ) {
    const symbol = code.symbolAt(rank);
    if (symbol < FIRST_LENGTH) return;
    if (symbol >= LITERAL_SYMBOLS || lengthExtraBits(symbol) !== extraBits) continue;
    const bits = code.bitsOf(rank, codeBits);
    for (let extra: u32 = 0; extra < (<u32>1) << extraBits; extra++)
      addSingle(bits | (extra << codeBits), stepOf(codeBits + extraBits, 0, 0, leastLength(symbol) + extra));
  }
}

function addPairs(firstBits: u32, secondBits: u32): void {
  const start = singlesUpTo(secondBits - 1);
  const end = singlesUpTo(secondBits);
  for (let first = singlesUpTo(firstBits - 1); first < singlesUpTo(firstBits); first++) {
    if (load<u8>(SINGLE_STEPS + first * 8, LITERAL_COUNT) === 0) return;
    const literal = load<u64>(SINGLE_STEPS + first * 8);
    const literalCode = load<u32>(SINGLE_CODES + first * 4);
    for (let second = start; second < end; second++) {
      const code = literalCode | (load<u32>(SINGLE_CODES + second * 4) << firstBits);
      store<u64>(STEPS + code * 8, afterLiteral(literal, load<u64>(SINGLE_STEPS + second * 8)));
    }
  }
}

const MOST_LENGTH_EXTRA_BITS: u32 = 5;

export function fillSteps(code: Code, isWhole: bool): void {
  singles = 0;
  store<u64>(STEPS, tokenOf(0, 0, 0, UNUSUAL_MASK));
  for (let width: u32 = 1; width <= STEP_BITS; width++) {
    double(STEPS, width);
    if (width > SHORT_STEP_BITS && !isWhole) continue;
    addLiterals(code, width);
    for (let extraBits: u32 = 0; extraBits < width && extraBits <= MOST_LENGTH_EXTRA_BITS; extraBits++)
      addLengths(code, width - extraBits, extraBits);
    store<u32>(SINGLE_ENDS + width * 4, singles);
    for (let firstBits: u32 = 1; firstBits < width; firstBits++) addPairs(firstBits, width - firstBits);
  }
}

// @inline
function setDistance(at: usize, codeBits: u32, extraBits: u32, least: u32): void {
  store<u8>(at, codeBits + extraBits);
  store<u16>(at, (<u32>1) << (16 - SPENT_BITS - codeBits), FACTOR);
  store<u16>(at, ((<u32>1) << extraBits) - 1, EXTRA_MASK);
  store<u16>(at, least, LEAST);
}

/** Early in a member there is less to copy from, and a step that reached before it would count as unusual. */
// @inline
export function fitIdleDistance(historyBytes: u32): void {
  store<u16>(DISTANCES, max(min(historyBytes, IDLE_DISTANCE), 1), LEAST);
}

export function fillDistances(code: Code): void {
  const table = DISTANCES + DISTANCE_MASK;
  setDistance(table, 0, 0, 0);
  for (let width: u32 = 1; width <= DISTANCE_BITS; width++) {
    double(table, width);
    for (let rank = code.countUpTo(width - 1); rank < code.countUpTo(width); rank++) {
      const symbol = code.symbolAt(rank);
      if (symbol < DISTANCE_SYMBOLS)
        setDistance(table + code.bitsOf(rank, width) * 8, width, distanceExtraBits(symbol), leastDistance(symbol));
    }
  }
}
