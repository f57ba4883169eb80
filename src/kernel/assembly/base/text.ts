// Text as characters. A character starts at each byte that does not continue one in UTF-8, so any bytes are a text.

import { FAULT_LONG_TEXT, MAX_LINE_BYTES } from '../codes';
import { fail } from '../host';
import { byteAt } from './ascii';
import { endOf, lengthOf, NULL, span, startOf } from './cells';
import { copyBytes, scratch } from './memory';
import { find, repeated, sameBytes, within } from './search';
import { continuesCharacter } from './utf8';

/** A bit for each of 32 bytes that starts a character. */
// @inline
function characterStarts(at: usize, end: usize): u32 {
  const lastContinuation = repeated(0xbf);
  const low = i8x16.bitmask(i8x16.gt_s(v128.load(at), lastContinuation));
  const high = i8x16.bitmask(i8x16.gt_s(v128.load(at, 16), lastContinuation));
  return <u32>within(<u32>(low | (high << 16)), end - at);
}

// @inline
export function countCharacters(start: usize, end: usize): i64 {
  let count: u32 = 0;
  for (let at = start; at < end; at += 32) count += popcnt(characterStarts(at, end));
  return count;
}

/** The place that so many characters lie before, or `end`. */
function skipCharacters(start: usize, end: usize, count: i64): usize {
  if (count <= 0) return start;
  if (count >= <i64>(end - start)) return end;
  let left = <u32>count;
  for (let at = start; at < end; at += 32) {
    let starts = characterStarts(at, end);
    if (left < popcnt(starts)) {
      if ((starts & (starts + 1)) === 0) return at + left;
      for (; left > 0; left--) starts &= starts - 1;
      return at + ctz(starts);
    }
    left -= popcnt(starts);
  }
  return end;
}

/** The characters from one index up to another, counted from 0. Indexes may lie outside the text. */
export function characters(text: i64, from: i64, to: i64): i64 {
  const start = skipCharacters(startOf(text), endOf(text), from);
  return span(start, skipCharacters(start, endOf(text), to - max(from, 0)));
}

/** The first place of a text that is not empty, or `end`. */
// @inline
export function findText(from: usize, end: usize, part: i64): usize {
  const first = byteAt(startOf(part));
  const length = lengthOf(part);
  let at = find(from, end, first);
  while (length > 1 && at < end && !(at + length <= end && sameBytes(at, startOf(part), length)))
    at = find(at + 1, end, first);
  return at;
}

// @inline
export function hasPrefix(text: i64, part: i64): bool {
  return lengthOf(part) <= lengthOf(text) && sameBytes(startOf(text), startOf(part), lengthOf(part));
}

// @inline
export function hasSuffix(text: i64, part: i64): bool {
  return lengthOf(part) <= lengthOf(text) && sameBytes(endOf(text) - lengthOf(part), startOf(part), lengthOf(part));
}

function countText(text: i64, part: i64): usize {
  const end = endOf(text);
  let count: usize = 0;
  for (let at = findText(startOf(text), end, part); at < end; at = findText(at + lengthOf(part), end, part)) count++;
  return count;
}

/** Counted from 1, or from the end if negative. With an empty separator each character is a part. */
export function splitPart(text: i64, separator: i64, position: i64): i64 {
  const end = endOf(text);
  let index = position - 1;
  if (position < 0) {
    const parts = lengthOf(separator) === 0 ? countCharacters(startOf(text), end) : <i64>countText(text, separator) + 1;
    index = position + parts;
  }
  if (index < 0) return span(end, end);
  if (lengthOf(separator) === 0) return characters(text, index, index + 1);
  let start = startOf(text);
  let partEnd = findText(start, end, separator);
  for (; index > 0; index--) {
    if (partEnd === end) return span(end, end);
    start = partEnd + lengthOf(separator);
    partEnd = findText(start, end, separator);
  }
  return span(start, partEnd);
}

/** A stray byte is not found in a character that starts with it. */
// @inline
function isAmong(start: usize, end: usize, unwanted: i64): bool {
  const last = endOf(unwanted);
  const character = span(start, end);
  let at = findText(startOf(unwanted), last, character);
  if (byteAt(start) < 0x80) return at < last;
  while (at + lengthOf(character) < last && continuesCharacter(at + lengthOf(character)))
    at = findText(at + 1, last, character);
  return at < last && !continuesCharacter(start);
}

/** The text without those characters at its start that `unwanted` has. */
export function withoutLeading(text: i64, unwanted: i64): i64 {
  const end = endOf(text);
  let start = startOf(text);
  while (start < end) {
    let next = start + 1;
    while (byteAt(start) >= 0x80 && next < end && continuesCharacter(next)) next++;
    if (!isAmong(start, next, unwanted)) break;
    start = next;
  }
  return span(start, end);
}

export function withoutTrailing(text: i64, unwanted: i64): i64 {
  const start = startOf(text);
  let end = endOf(text);
  while (end > start) {
    let last = end - 1;
    while (last > start && continuesCharacter(last)) last--;
    if (!isAmong(last, end, unwanted)) break;
    end = last;
  }
  return span(start, end);
}

/** Scratch space for a text that a function builds. It may be as long as the longest line. */
// @inline
export function newText(length: i64, row: usize): usize {
  if (length > MAX_LINE_BYTES) fail(FAULT_LONG_TEXT, row);
  return scratch(<usize>length);
}

export function replaced(text: i64, from: i64, to: i64, row: usize): i64 {
  const count = lengthOf(from) === 0 ? 0 : <i64>countText(text, from);
  if (count === 0) return text;
  const length = <i64>lengthOf(text) + count * (<i64>lengthOf(to) - <i64>lengthOf(from));
  const result = newText(length, row);
  const end = endOf(text);
  let next = result;
  for (let at = startOf(text); at < end; ) {
    const found = findText(at, end, from);
    copyBytes(next, at, found - at);
    next += found - at;
    if (found < end) copyBytes(next, startOf(to), lengthOf(to));
    next += lengthOf(to);
    at = found + lengthOf(from);
  }
  return span(result, result + <usize>length);
}

/**
 * Changes the case of the 26 letters from `firstLetter` on. It gives NULL for a text that may have other letters with
 * a case: one with a character beyond ASCII, unless that is from U+3000 to U+9FFF, as Chinese and Japanese ones are.
 */
export function withOtherCase(text: i64, firstLetter: u32): i64 {
  const length = lengthOf(text);
  const result = scratch(length);
  for (let done: usize = 0; done < length; done += 16) {
    const bytes = v128.load(startOf(text) + done);
    const others = v128.andnot(inRange(bytes, 0xc0, 0x40), inRange(bytes, 0xe3, 7));
    if (within(i8x16.bitmask(others), length - done) !== 0) return NULL;
    v128.store(result + done, v128.xor(bytes, v128.and(inRange(bytes, firstLetter, 26), repeated(0x20))));
  }
  return span(result, result + length);
}

// @inline
export function inRange(bytes: v128, first: u32, count: u32): v128 {
  return i8x16.lt_u(i8x16.sub(bytes, repeated(first)), repeated(count));
}
