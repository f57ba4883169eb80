// The first step to a message's template, and the only one that sees every line: `<*>` in the place of each word that is
// plainly a value. What is left repeats, so the finer rules in functions/templates/ run on few texts.

import { byteAt, COLON, DOT, ESCAPE, SLASH, writeByte } from '../base/ascii';
import { Column, cellAt, endOf, NULL, setCell, span, startOf } from '../base/cells';
import { skipCode } from '../base/colours';
import { newColumn, scratch } from '../base/memory';

/** What would lie past this in a masked text is one value. */
const MOST_BYTES: usize = 1024;
/** `<*>` as a little-endian word. */
const MASK: u32 = 0x3e2a3c;

// A set of ASCII bytes fits a vector: a byte's low half picks a lane, and its high half a bit.
const LANE_BITS = memory.data<u8>([1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0], 16);
/** The bytes that may make their word a value, and the one that starts a colour code. */
const SIGNS = memory.data(16, 16);
const IN_WORDS = memory.data(16, 16);
/** A path goes on through the query of a URL. */
const IN_PATHS = memory.data(16, 16);

const WORD_BYTES = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-/\\@+~$';
addToSet(SIGNS, '0123456789/\\@\x1b');
addToSet(IN_WORDS, WORD_BYTES);
addToSet(IN_PATHS, WORD_BYTES);
addToSet(IN_PATHS, ':?=&%#*');

function addToSet(set: usize, bytes: string): void {
  for (let index = 0; index < bytes.length; index++) {
    const byte = bytes.charCodeAt(index);
    store<u8>(set + (byte & 15), byteAt(set + (byte & 15)) | (1 << (byte >>> 4)));
  }
}

// @inline
function isInSet(set: usize, byte: u32): bool {
  return ((byteAt(set + (byte & 15)) >>> (byte >>> 4)) & 1) !== 0;
}

/** A bit for each of 16 bytes that the set lacks. */
// @inline
function outsideSet(set: usize, bytes: v128): u32 {
  const lanes = i8x16.swizzle(v128.load(set), v128.and(bytes, i8x16.splat(15)));
  const bits = i8x16.swizzle(v128.load(LANE_BITS), i8x16.shr_u(bytes, 4));
  return i8x16.bitmask(i8x16.eq(v128.and(lanes, bits), i8x16.splat(0)));
}

export function maskValues(texts: Column, rows: usize): Column {
  const result = newColumn(rows);
  for (let row: usize = 0; row < rows; row++) {
    const text = cellAt(texts, row);
    setCell(result, row, text === NULL ? NULL : masked(startOf(text), endOf(text)));
  }
  return result;
}

function masked(start: usize, end: usize): i64 {
  // `1 2 3` doubles in length. The last vector and the last mask fit in the room that scratch space has to spare.
  const text = scratch(min((end - start) * 2, MOST_BYTES));
  let to = text;
  let at = start;
  let afterSlash = text;
  while (at < end && to <= text + MOST_BYTES) {
    const bytes = v128.load(at);
    v128.store(to, bytes);
    const plain = min(<usize>ctz(~outsideSet(SIGNS, bytes)), end - at);
    at += plain;
    to += plain;
    if (plain === 16 || at === end) continue;
    const sign = byteAt(at);
    if (sign === ESCAPE) {
      at = max(skipCode(at, end), at + 1);
      continue;
    }
    const word = wordStart(text, to);
    // One slash inside a word makes no path: I/O, read/write.
    if (sign === SLASH && word < to && afterSlash <= word) {
      at++;
      afterSlash = to = writeByte(to, SLASH);
    } else {
      at = valueEnd(sign === SLASH ? IN_PATHS : IN_WORDS, at, end);
      afterSlash = to = writeMask(word);
    }
  }
  if (to > text + MOST_BYTES) to = writeMask(wordStart(text, characterStart(text, text + MOST_BYTES)));
  return span(text, to);
}

// @inline
function writeMask(at: usize): usize {
  store<u32>(at, MASK);
  return at + 3;
}

// @inline
function wordStart(text: usize, from: usize): usize {
  let at = from;
  while (at > text && isInSet(IN_WORDS, byteAt(at - 1))) at--;
  return at;
}

/** A point or a colon after a value belongs to the sentence. */
// @inline
function valueEnd(set: usize, from: usize, end: usize): usize {
  let at = from;
  let others = outsideSet(set, v128.load(at));
  while (others === 0 && at + 16 < end) {
    at += 16;
    others = outsideSet(set, v128.load(at));
  }
  at = min(at + <usize>ctz(others), end);
  while (byteAt(at - 1) === DOT || byteAt(at - 1) === COLON) at--;
  return at;
}

function characterStart(text: usize, from: usize): usize {
  let at = from;
  while (at > text && (byteAt(at) & 0xc0) === 0x80) at--;
  return at;
}
