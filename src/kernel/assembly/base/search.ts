// Finding and comparing bytes, 16 to 64 at a time. A search that finds nothing gives `end`.

import { BACKSLASH, byteAt, isBlank, QUOTE, SPACE } from './ascii';
import { lengthOf, startOf } from './cells';

// Loading a vector takes one instruction, where V8 builds a constant one anew with four.
const REPEATED = memory.data(256 * 16, 16);
for (let byte = 0; byte < 256; byte++) v128.store(REPEATED + byte * 16, i8x16.splat(<i8>byte));

// @inline
export function repeated(byte: u32): v128 {
  return v128.load((<usize>byte) << 4, REPEATED);
}

/** A bit for each of 16 bytes that equals the wanted one. */
// @inline
export function matches16(at: usize, wanted: v128): u32 {
  return i8x16.bitmask(i8x16.eq(v128.load(at), wanted));
}

// @inline
export function matches32(at: usize, wanted: v128): u32 {
  return matches16(at, wanted) | (matches16(at + 16, wanted) << 16);
}

// @inline
export function matches64(at: usize, wanted: v128): u64 {
  return <u64>matches32(at, wanted) | ((<u64>matches32(at + 32, wanted)) << 32);
}

// @inline
export function eitherMatches16(at: usize, one: v128, other: v128): u32 {
  const bytes = v128.load(at);
  return i8x16.bitmask(v128.or(i8x16.eq(bytes, one), i8x16.eq(bytes, other)));
}

// @inline
export function eitherMatches32(at: usize, one: v128, other: v128): u32 {
  return eitherMatches16(at, one, other) | (eitherMatches16(at + 16, one, other) << 16);
}

// @inline
export function eitherMatches64(at: usize, one: v128, other: v128): u64 {
  return <u64>eitherMatches32(at, one, other) | ((<u64>eitherMatches32(at + 32, one, other)) << 32);
}

/** A bit for each byte that is not above the limit. */
// @inline
export function atMost(bytes: v128, limit: u32): u32 {
  return i8x16.bitmask(i8x16.eq(i8x16.min_u(bytes, repeated(limit)), bytes));
}

/** Keeps the bits of a 64-byte block that lie within `length`. */
// @inline
export function within(bits: u64, length: usize): u64 {
  return bits & select<u64>(((<u64>1) << length) - 1, <u64>-1, length < 64);
}

// Each search looks at its first block in place. The loop for the rest is a call, which keeps its callers small.

// @inline
export function find(from: usize, end: usize, byte: u32): usize {
  const bits = matches32(from, repeated(byte));
  return bits !== 0 ? min(from + ctz(bits), end) : findRest(from + 32, end, byte, byte);
}

const EACH_BYTE: u64 = 0x0101010101010101;

/** How far the byte is, up to 8. A word gives its answer in half the time that a vector takes. */
// @inline
export function distanceInWord(at: usize, byte: u32): usize {
  const differences = load<u64>(at) ^ (<u64>byte * EACH_BYTE);
  return <usize>ctz((differences - EACH_BYTE) & ~differences & (EACH_BYTE << 7)) >>> 3;
}

/** False only where a text lacks the byte. It does not ask where it is, and looks up to 64 bytes past the end. */
// @inline
export function mayHold(start: usize, end: usize, byte: u32): bool {
  const wanted = repeated(byte);
  // Most texts are within two blocks, which may overlap, so their lengths need no guess.
  let seen = v128.or(seenIn64(start, wanted), seenIn64(max(start + 64, end) - 64, wanted));
  for (let at = start + 64; at + 64 < end; at += 64) seen = v128.or(seen, seenIn64(at, wanted));
  return v128.any_true(seen);
}

// @inline
function seenIn64(at: usize, wanted: v128): v128 {
  const low = v128.or(i8x16.eq(v128.load(at), wanted), i8x16.eq(v128.load(at, 16), wanted));
  return v128.or(low, v128.or(i8x16.eq(v128.load(at, 32), wanted), i8x16.eq(v128.load(at, 48), wanted)));
}

/** As `find`, for a byte that is seldom near: fewer steps are fewer wrong guesses by the processor. */
// @inline
export function findFar(from: usize, end: usize, byte: u32): usize {
  const bits = matches64(from, repeated(byte));
  if ((bits | <u64>(from + 64 >= end)) === 0) return findRest(from + 64, end, byte, byte);
  return min(from + <usize>ctz(bits), end);
}

// @inline
export function findEither(from: usize, end: usize, one: u32, other: u32): usize {
  const bits = eitherMatches32(from, repeated(one), repeated(other));
  return bits !== 0 ? min(from + ctz(bits), end) : findRest(from + 32, end, one, other);
}

/** As `find`, for a byte that a long text is not likely to have. */
export function findRare(from: usize, end: usize, byte: u32): usize {
  const wanted = repeated(byte);
  for (let at = from; at < end; at += 64) {
    const low = v128.or(i8x16.eq(v128.load(at), wanted), i8x16.eq(v128.load(at, 16), wanted));
    const high = v128.or(i8x16.eq(v128.load(at, 32), wanted), i8x16.eq(v128.load(at, 48), wanted));
    if (i8x16.bitmask(v128.or(low, high)) !== 0) return min(at + <usize>ctz(matches64(at, wanted)), end);
  }
  return end;
}

function findRest(from: usize, end: usize, one: u32, other: u32): usize {
  for (let at = from; at < end; at += 64) {
    const bits = eitherMatches64(at, repeated(one), repeated(other));
    if (bits !== 0) return min(at + <usize>ctz(bits), end);
  }
  return end;
}

/** The place after the last of either byte, or `start`. */
// @inline
export function afterLastEither(start: usize, end: usize, one: u32, other: u32): usize {
  let at = end;
  let bits = eitherMatches16(at - 16, repeated(one), repeated(other));
  while (bits === 0 && at - 16 > start) {
    at -= 16;
    bits = eitherMatches16(at - 16, repeated(one), repeated(other));
  }
  return max(at + 16 - clz(bits), start);
}

// @inline
export function countOf(start: usize, end: usize, byte: u32): usize {
  let count: usize = 0;
  for (let at = start; at < end; at += 64) count += <usize>popcnt(within(matches64(at, repeated(byte)), end - at));
  return count;
}

/** The next quote that no backslash escapes. */
// @inline
export function findQuote(from: usize, end: usize): usize {
  const quote = findFar(from, end, QUOTE);
  return byteAt(quote - 1) === BACKSLASH ? skipEscapedQuotes(from, quote, end) : quote;
}

function skipEscapedQuotes(from: usize, first: usize, end: usize): usize {
  let quote = first;
  while (quote < end && isEscaped(from, quote)) quote = findRest(quote + 1, end, QUOTE, QUOTE);
  return quote;
}

export function isEscaped(start: usize, at: usize): bool {
  let first = at;
  while (first > start && byteAt(first - 1) === BACKSLASH) first--;
  return ((at - first) & 1) === 1;
}

// @inline
export function skipBlanks(from: usize, end: usize): usize {
  return byteAt(from) > SPACE ? from : skipManyBlanks(from, end);
}

/** As `skipBlanks`, where one space is the rule. */
// @inline
export function skipSpace(from: usize, end: usize): usize {
  return byteAt(from) === SPACE && byteAt(from + 1) > SPACE && from < end ? from + 1 : skipManyBlanks(from, end);
}

function skipManyBlanks(from: usize, end: usize): usize {
  let at = from;
  while (at < end && isBlank(byteAt(at))) at++;
  return at;
}

// @inline
export function trimEnd(start: usize, end: usize): usize {
  return byteAt(end - 1) > SPACE ? end : trimManyBlanks(start, end);
}

function trimManyBlanks(start: usize, end: usize): usize {
  let at = end;
  while (at > start && isBlank(byteAt(at - 1))) at--;
  return at;
}

/** A bit for each of 16 bytes that lies past a text of this length. */
// @inline
export function bitsPast(length: usize): u32 {
  return (0xffff << (<u32>min<usize>(length, 16))) & 0xffff;
}

/** Whether there is a text that fits a vector. */
// @inline
export function hasText(at: usize, text: v128, past: u32): bool {
  return (matches16(at, text) | past) === 0xffff;
}

/** How many bytes two texts share at their start, up to `length`. */
// @inline
function sharedLength(left: usize, right: usize, length: usize): usize {
  let done: usize = 0;
  let differing = matches16(left, v128.load(right)) ^ 0xffff;
  while (differing === 0 && done + 16 < length) {
    done += 16;
    differing = matches16(left + done, v128.load(right + done)) ^ 0xffff;
  }
  return min(done + ctz(differing), length);
}

// @inline
export function sameBytes(left: usize, right: usize, length: usize): bool {
  return sharedLength(left, right, length) === length;
}

/** By unsigned bytes, with a prefix first. */
// @inline
export function compareBytes(left: usize, leftLength: usize, right: usize, rightLength: usize): i32 {
  const length = min(leftLength, rightLength);
  const shared = sharedLength(left, right, length);
  return shared < length ? <i32>(byteAt(left + shared) - byteAt(right + shared)) : <i32>(leftLength - rightLength);
}

// @inline
export function compareSpans(left: i64, right: i64): i32 {
  return compareBytes(startOf(left), lengthOf(left), startOf(right), lengthOf(right));
}
