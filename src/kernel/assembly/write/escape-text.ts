// Text as each output type needs it. Each writer copies a vector or two at a time up to the next byte that needs care,
// may write MOST_GROWTH bytes for each one read, and gives the end of what it wrote.

import {
  APOSTROPHE,
  AT_SIGN,
  BACKSLASH,
  byteAt,
  COMMA,
  CR,
  DASH,
  EQUALS,
  LETTER_A,
  LETTER_N,
  LETTER_R,
  LETTER_T,
  LF,
  PLUS,
  QUOTE,
  SEMICOLON,
  TAB,
  writeByte,
  writeWord,
  ZERO,
} from '../base/ascii';
import { NULL } from '../base/cells';
import { copyBytes } from '../base/memory';
import { readDecimal } from '../base/read-number';
import { atMost, find, repeated, skipBlanks, within } from '../base/search';
import { REPLACEMENT_CHARACTER, wideLength, writeUtf8 } from '../base/utf8';

export const MOST_GROWTH: usize = 6;

// @inline
export function writeTsvText(into: usize, start: usize, end: usize): usize {
  let to = into;
  let at = start;
  while (at < end) {
    const low = v128.load(at);
    const high = v128.load(at, 16);
    v128.store(to, low);
    v128.store(to, high, 16);
    const control = <usize>ctz(atMost(low, CR) | (atMost(high, CR) << 16));
    const left = min<usize>(end - at, 32);
    if (control < left) {
      to = writeControl(to + control, byteAt(at + control));
      at += control + 1;
    } else {
      to += left;
      at += left;
    }
  }
  return to;
}

function writeControl(at: usize, byte: u32): usize {
  const letter = byte === TAB ? LETTER_T : byte === LF ? LETTER_N : byte === CR ? LETTER_R : 0;
  return letter === 0 ? writeByte(at, byte) : writeByte(writeByte(at, BACKSLASH), letter);
}

/** A spreadsheet may also split at semicolons and tabs, and what follows one must not become a formula either. */
// @inline
function csvMarks(bytes: v128): u32 {
  const separators = v128.or(i8x16.eq(bytes, repeated(COMMA)), i8x16.eq(bytes, repeated(SEMICOLON)));
  const others = v128.or(i8x16.eq(bytes, repeated(TAB)), i8x16.eq(bytes, repeated(QUOTE)));
  const lineEnds = v128.or(i8x16.eq(bytes, repeated(LF)), i8x16.eq(bytes, repeated(CR)));
  return i8x16.bitmask(v128.or(v128.or(separators, others), lineEnds));
}

// @inline
export function writeCsvText(into: usize, start: usize, end: usize): usize {
  const length = end - start;
  let marks: u64 = 0;
  for (let done: usize = 0; done < length; done += 32) {
    const low = v128.load(start + done);
    const high = v128.load(start + done, 16);
    v128.store(into + done, low);
    v128.store(into + done, high, 16);
    marks |= within(csvMarks(low) | (csvMarks(high) << 16), length - done);
  }
  const isFormula = startsFormula(start, end);
  return marks === 0 && length > 0 && !isFormula ? into + length : writeQuotedCsv(into, start, end, isFormula);
}

function writeQuotedCsv(into: usize, start: usize, end: usize, isFormula: bool): usize {
  let to = writeByte(into, QUOTE);
  if (isFormula) to = writeByte(to, APOSTROPHE);
  for (let at = start; at < end; ) {
    const quote = find(at, end, QUOTE);
    const length = min(quote + 1, end) - at;
    copyBytes(to, at, length);
    to += length;
    at += length;
    if (quote < end) to = writeByte(to, QUOTE);
  }
  return writeByte(to, QUOTE);
}

// @inline
function startsFormula(start: usize, end: usize): bool {
  if (start < end && (byteAt(start) === TAB || byteAt(start) === CR)) return true;
  const at = skipBlanks(start, end);
  const first = at < end ? byteAt(at) : 0;
  if (first === EQUALS || first === AT_SIGN) return true;
  return (first === PLUS || first === DASH) && at + 1 < end && readDecimal(at, end) === NULL;
}

/** JSON must be UTF-8, so each byte that is not becomes the replacement character. */
export function writeJsonText(into: usize, start: usize, end: usize): usize {
  let to = writeByte(into, QUOTE);
  let at = start;
  while (at < end) {
    const bytes = v128.load(at);
    v128.store(to, bytes);
    const marks = v128.or(i8x16.eq(bytes, repeated(QUOTE)), i8x16.eq(bytes, repeated(BACKSLASH)));
    const others = i8x16.bitmask(v128.or(marks, i8x16.lt_s(bytes, repeated(0x20))));
    const left = min<usize>(end - at, 16);
    const plain = min<usize>(ctz(others), left);
    to += plain;
    at += plain;
    if (plain === left) continue;
    const length: usize = byteAt(at) < 0x80 ? 0 : wideLength(at, end);
    store<u32>(to, load<u32>(at));
    to = length > 0 ? to + length : writeJsonEscape(to, byteAt(at));
    at += max<usize>(length, 1);
  }
  return writeByte(to, QUOTE);
}

function writeJsonEscape(at: usize, byte: u32): usize {
  if (byte >= 0x80) return writeUtf8(at, REPLACEMENT_CHARACTER);
  if (byte >= 0x20) return writeByte(writeByte(at, BACKSLASH), byte);
  if (byte === TAB || byte === LF || byte === CR) return writeControl(at, byte);
  const low = byte & 15;
  return writeByte(writeByte(writeWord(at, '\\u00'), ZERO + (byte >>> 4)), low < 10 ? ZERO + low : LETTER_A + low - 10);
}
