// Undoing the escapes of log text. Text with none is given back as it lies; the rest is rewritten in scratch space.

import {
  BACKSLASH,
  byteAt,
  CR,
  hexValue,
  isHexDigit,
  LETTER_B,
  LETTER_F,
  LETTER_N,
  LETTER_R,
  LETTER_T,
  LETTER_U,
  LF,
  QUOTE,
  SLASH,
  TAB,
  writeByte,
} from './ascii';
import { NULL, span } from './cells';
import { copy64, scratch } from './memory';
import { eitherMatches64, findFar, repeated } from './search';
import { REPLACEMENT_CHARACTER, writeUtf8 } from './utf8';

// Which escapes to undo, as bits. Any other stays as it is written.
export const QUOTE_ESCAPES = 1;
export const CONTROL_ESCAPES = 2;
const UNICODE_ESCAPES = 4;
export const JSON_ESCAPES = QUOTE_ESCAPES | CONTROL_ESCAPES | UNICODE_ESCAPES;

// @inline
export function unescaped(start: usize, end: usize, escapes: i32): i64 {
  return findFar(start, end, BACKSLASH) === end ? span(start, end) : rewrite(start, end, escapes);
}

function rewrite(start: usize, end: usize, escapes: i32): i64 {
  return rewriteUpTo(BACKSLASH, start, end, escapes);
}

/** Where the string that was last unescaped closed. */
export let closingQuote: usize = 0;

/** A JSON string from the place after its opening quote, in one pass, or NULL if it does not close. */
export function unescapedString(start: usize, end: usize): i64 {
  return rewriteUpTo(QUOTE, min(start, end), end, JSON_ESCAPES);
}

/** With a backslash for `closer`, all of the text is rewritten. */
// @inline
function rewriteUpTo(closer: u32, start: usize, end: usize, escapes: i32): i64 {
  const text = scratch(end - start + 64);
  let to = text;
  let at = start;
  while (true) {
    to = copyPlainly(closer, at, end, to, escapes);
    at = stoppedAt;
    if (at >= end) return closer === BACKSLASH ? span(text, to - (at - end)) : NULL;
    if (byteAt(at) !== BACKSLASH) {
      closingQuote = at;
      return span(text, to);
    }
    const unit = escapes & UNICODE_ESCAPES ? readCodeUnit(at, end) : -1;
    if (unit >= 0) {
      const low = (unit & 0xfc00) === 0xd800 ? readCodeUnit(at + 6, end) : -1;
      const isPair = low >= 0 && (low & 0xfc00) === 0xdc00;
      const single = (unit & 0xf800) === 0xd800 ? REPLACEMENT_CHARACTER : unit;
      to = writeUtf8(to, isPair ? 0x10000 + ((unit & 0x3ff) << 10) + (low & 0x3ff) : single);
      at += isPair ? 12 : 6;
    } else {
      to = writeByte(to, byteAt(at++));
    }
  }
}

let stoppedAt: usize = 0;

/**
 * Copies text and undoes its escapes of one letter, up to a closer or another backslash, or to some place from `end` on.
 * Gives the end of what it wrote. It makes no call, so that all it needs stays in registers.
 */
function copyPlainly(closer: u32, start: usize, end: usize, text: usize, escapes: i32): usize {
  const backslashes = repeated(BACKSLASH);
  const closers = repeated(closer);
  let to = text;
  let at = start;
  while (at < end) {
    const block = at;
    copy64(to, at);
    for (let marks = eitherMatches64(block, backslashes, closers); marks !== 0; ) {
      const place = <usize>ctz(marks);
      to += block + place - at;
      at = block + place;
      const byte = at + 1 < end && byteAt(at) === BACKSLASH ? escapedByte(byteAt(at + 1), escapes) : 0;
      if (byte === 0) {
        stoppedAt = at;
        return to;
      }
      to = writeByte(to, byte);
      at += 2;
      copy64(to, at);
      marks &= (<u64>-4) << place;
    }
    const next = max(block + 64, at);
    to += next - at;
    at = next;
  }
  stoppedAt = at;
  return to;
}

// @inline
function escapedByte(letter: u32, escapes: i32): u32 {
  if (escapes & QUOTE_ESCAPES && (letter === QUOTE || letter === BACKSLASH)) return letter;
  if (escapes & CONTROL_ESCAPES) {
    if (letter === LETTER_N) return LF;
    if (letter === LETTER_R) return CR;
    if (letter === LETTER_T) return TAB;
  }
  if (escapes & UNICODE_ESCAPES) {
    if (letter === SLASH) return SLASH;
    if (letter === LETTER_B) return 0x08;
    if (letter === LETTER_F) return 0x0c;
  }
  return 0;
}

/** The value of `\uXXXX`, or -1. */
function readCodeUnit(at: usize, end: usize): i32 {
  if (at + 6 > end || byteAt(at) !== BACKSLASH || byteAt(at + 1) !== LETTER_U) return -1;
  let unit: u32 = 0;
  for (let digit = at + 2; digit < at + 6; digit++) {
    const byte = byteAt(digit);
    if (!isHexDigit(byte)) return -1;
    unit = unit * 16 + hexValue(byte);
  }
  return <i32>unit;
}

/** A CSV cell's text, where each quote is doubled. */
export function undoubled(start: usize, end: usize): i64 {
  const text = scratch(end - start);
  let to = text;
  for (let at = start; at < end; at += byteAt(at) === QUOTE ? 2 : 1) to = writeByte(to, byteAt(at));
  return span(text, to);
}
