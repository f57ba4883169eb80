// The order of loose values: numbers by value, then all other text, with ties by bytes. A value's rank is bytes that
// sort in that order, short of the ties:
//
//   number   | its kind | its power of ten, big-endian: 2 | its significant digits | 00 |    inverted where negative
//   other    | its kind |                                                                    also for zero
//
// A rank is made of the digits themselves, so it is exact for any number of them. A key starts with it, so
// nothing is converted, most texts are settled by their first byte, and groups need no second sort.

import { byteAt, DASH, DOT, LETTER_E, SPACE, writeByte, ZERO } from './ascii';
import { endOf, lengthOf, startOf } from './cells';
import { nonDigits16, skipDigits } from './digits';
import { ByteList, blockSize } from './memory';
import { decimalEnd, decimalExponent, decimalPoint, findDecimal, skipSign } from './read-number';
import { compareBytes, compareSpans, findEither, matches16, repeated, skipBlanks, trimEnd } from './search';

// Kinds of values. Inverted, all but the first still lie between the two ends, where NULL and the blanks go.
export const BLANK: u32 = 0x02;
const NEGATIVE: u32 = 0x7e;
const NOUGHT: u32 = 0x7f;
const POSITIVE: u32 = 0x80;
export const OTHER_TEXT: u32 = 0x81;

const POWER_BIAS: i64 = 0x8000;
const HEAD_BYTES: usize = 3;
/** Beyond a value's own length: its rank's head and end, and what a vector writes past them. */
const RANK_ROOM: usize = 32;

const ranks = new ByteList();

/** Empty text and `-`, which logs write for a value that is absent. */
// @inline
export function isBlankValue(cell: i64): bool {
  return (lengthOf(cell) === 0 || byteAt(startOf(cell)) <= DASH) && isBlankOnceTrimmed(cell);
}

function isBlankOnceTrimmed(cell: i64): bool {
  const start = skipBlanks(startOf(cell), endOf(cell));
  const end = trimEnd(start, endOf(cell));
  return start >= end || (start + 1 === end && byteAt(start) === DASH);
}

/** Letters, and a path's slash, settle most texts at once. */
// @inline
function startsAsText(cell: i64): bool {
  const first = byteAt(startOf(cell));
  return (first > ZERO + 9 || first === ZERO - 1) && lengthOf(cell) > 0;
}

// @inline
export function isNumberKind(kind: u32): bool {
  return kind - NEGATIVE <= POSITIVE - NEGATIVE;
}

/** Gives the rank's end. Its first byte is the value's kind. */
// @inline
export function writeRank(at: usize, cell: i64): usize {
  if (startsAsText(cell)) return writeByte(at, OTHER_TEXT);
  const start = startOf(cell);
  const length = lengthOf(cell);
  const others = nonDigits16(start) | 0x8000;
  if (length - 1 >= ctz(others) || byteAt(start) === ZERO)
    return goesOnAsText(start, length, others) ? writeByte(at, OTHER_TEXT) : writeAnyRank(at, cell);
  writeHead(at, POSITIVE, length);
  v128.store(at + HEAD_BYTES, v128.load(start));
  const significant = 32 - clz(~matches16(start, repeated(ZERO)) & ((1 << (<u32>length)) - 1));
  return writeByte(at + HEAD_BYTES + significant, 0);
}

/** Settles addresses, dates and most hashes by what follows their first digits. `others` marks the other bytes. */
// @inline
function goesOnAsText(start: usize, length: usize, others: u32): bool {
  const first = <usize>ctz(others);
  const next = byteAt(start + first) === DOT ? <usize>ctz(others & (others - 1)) : first;
  if (first === 0 || next >= min<usize>(length, 15)) return false;
  return byteAt(start + next) > SPACE && (byteAt(start + next) | 0x20) !== LETTER_E;
}

// @inline
function writeHead(at: usize, kind: u32, power: i64): void {
  const biased = <u32>(power + POWER_BIAS);
  store<u32>(at, kind | (biased & 0xff00) | ((biased & 0xff) << 16));
}

function writeAnyRank(at: usize, cell: i64): usize {
  const start = skipBlanks(startOf(cell), endOf(cell));
  if (!findDecimal(start, trimEnd(start, endOf(cell)))) return writeByte(at, isBlankValue(cell) ? BLANK : OTHER_TEXT);
  let first = skipSign(start);
  while (first < decimalEnd && byteAt(first) <= ZERO) first++;
  if (first === decimalEnd) return writeByte(at, NOUGHT);
  let last = decimalEnd;
  while (byteAt(last - 1) <= ZERO) last--;
  const places = <i64>decimalPoint - <i64>first + <i64>(first > decimalPoint);
  const power = places + max(min(decimalExponent, i32.MAX_VALUE), i32.MIN_VALUE);
  writeHead(at, POSITIVE, max(min(power, POWER_BIAS - 1), -POWER_BIAS));
  let end = at + HEAD_BYTES;
  for (let digit = first; digit < last; digit++) if (digit !== decimalPoint) end = writeByte(end, byteAt(digit));
  end = writeByte(end, 0);
  if (byteAt(start) === DASH) {
    writeByte(at, NEGATIVE);
    invert(at + 1, end);
  }
  return end;
}

export function invert(start: usize, end: usize): void {
  for (let at = start; at < end; at += 16) v128.store(at, v128.not(v128.load(at)));
}

// @inline
export function skipRank(at: usize): usize {
  const hasDigits = byteAt(at) === POSITIVE || byteAt(at) === NEGATIVE;
  return hasDigits ? findEither(at + HEAD_BYTES, usize.MAX_VALUE, 0, 0xff) + 1 : at + 1;
}

/** The kinds of the two values that `compareRanks` last met. */
export let leftKind: u32 = 0;
export let rightKind: u32 = 0;

/** Zero for equal numbers, and for two texts. */
export function compareRanks(left: i64, right: i64): i32 {
  const one = ranks.reserve(blockSize(<u64>lengthOf(left) + lengthOf(right) + 2 * RANK_ROOM));
  const other = writeRank(one, left);
  const end = writeRank(other, right);
  leftKind = byteAt(one);
  rightKind = byteAt(other);
  return compareBytes(one, other - one, other, end - other);
}

/** How many digits a number such as `12` or `0.5` has before its point; 0 for any other spelling or text. */
// @inline
export function plainWholeDigits(cell: i64): usize {
  const start = startOf(cell);
  const end = endOf(cell);
  const point = skipDigits(start, end);
  if (point > start + 1 && byteAt(start) === ZERO) return 0;
  return point === end || (byteAt(point) === DOT && skipDigits(point + 1, end) === end) ? point - start : 0;
}

/** Negative, zero or positive. Zero only for the same bytes. */
export function compareLoose(left: i64, right: i64): i32 {
  if (startsAsText(left) && startsAsText(right)) return compareSpans(left, right);
  const leftDigits = plainWholeDigits(left);
  const rightDigits: usize = leftDigits === 0 ? 0 : plainWholeDigits(right);
  const order = rightDigits === 0 ? compareRanks(left, right) : <i32>(leftDigits - rightDigits);
  return order !== 0 ? order : compareSpans(left, right);
}
