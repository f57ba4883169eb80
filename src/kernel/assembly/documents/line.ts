// Copies one object of a document, or one stretch of damage, as a line. The JSON scanner will judge that line, so only
// so much is checked here as it takes to notice that quotes and brackets no longer show where the object ends.

import {
  BACKSLASH,
  byteAt,
  CLOSE_BRACE,
  CLOSE_BRACKET,
  COLON,
  COMMA,
  CR,
  LF,
  OPEN_BRACE,
  OPEN_BRACKET,
  QUOTE,
  SPACE,
} from '../base/ascii';
import { hasSameFirstKey } from './first-key';
import { afterSpace, inputEnd, isStarved, moveTo, peek, position } from './input';
import { outputEnd, put, putWord, setOutputEnd } from './output';

export const NO_LINE = 0;
export const IN_VALUE = 1;
export const IN_STRING = 2;
/** The rest of an object whose quotes can no longer be trusted. */
const IN_DAMAGE = 3;
/** Something else where an object should be. It ends with its line of the input, at the latest. */
export const IN_STRAY_TEXT = 4;

export let state = NO_LINE;
/** How many objects and arrays are open within the line. */
let depth: u32 = 0;
/** A bit for each of them, innermost lowest, which is set for an array. */
let arrays: u64 = 0;
/** The last byte that was neither white space nor within a string. */
let previous: u32 = 0;
let isInArray = false;

/** The indentation of the input's line at hand, and of the one in which the object began. */
export let indent: usize = 0;
let firstIndent: usize = 0;
/** Whether the object's lines are not indented, so that indentation tells nothing. */
let isFlush = false;

export function setIndent(columns: usize): void {
  indent = columns;
}

export function clearLine(): void {
  state = NO_LINE;
  indent = 0;
}

/** `opening` is the line's first byte, and `isElement` whether an array encloses the line. */
export function beginLine(opening: u32, firstState: i32, isElement: bool): void {
  put(opening);
  state = firstState;
  depth = u32(firstState === IN_VALUE || isOpener(opening));
  arrays = 0;
  previous = opening;
  isInArray = isElement;
  firstIndent = indent;
  isFlush = false;
}

function endLine(): void {
  put(LF);
  state = NO_LINE;
}

export function continueLine(): void {
  if (state === IN_VALUE) copyValue();
  else if (state === IN_STRING) copyString();
  else copyDamage();
}

// @inline
export function isLineEnd(byte: u32): bool {
  return byte === LF || byte === CR;
}

// @inline
function isCloser(byte: u32): bool {
  return (byte | 0x20) === CLOSE_BRACE;
}

// @inline
function isOpener(byte: u32): bool {
  return (byte | 0x20) === OPEN_BRACE;
}

// @inline
function awaitsValue(): bool {
  return previous === COLON || previous === OPEN_BRACKET || (previous === COMMA && (arrays & 1) !== 0);
}

// @inline
function take(byte: u32): void {
  put(byte);
  moveTo(position + 1);
}

/** Copies up to a quote, a backslash or a control character, and gives its place, which may be past the input's end. */
// @inline
function copyPlainText(from: usize, to: usize): usize {
  let done: usize = 0;
  while (true) {
    const bytes = v128.load(from + done);
    v128.store(to + done, bytes);
    const marks = v128.or(i8x16.eq(bytes, i8x16.splat(<i8>QUOTE)), i8x16.eq(bytes, i8x16.splat(<i8>BACKSLASH)));
    const bits = i8x16.bitmask(v128.or(marks, i8x16.lt_u(bytes, i8x16.splat(<i8>SPACE))));
    if (bits !== 0) return from + done + <usize>ctz(bits);
    done += 16;
    if (from + done >= inputEnd) return from + done;
  }
}

/** Takes all that is usual in one loop, and leaves the rest to the other steps. */
function copyValue(): void {
  let at = position;
  let to = outputEnd;
  while (at < inputEnd) {
    const byte = byteAt(at);
    store<u8>(to, byte);
    if (byte <= SPACE) {
      if (isLineEnd(byte)) break;
      at++;
      to++;
      continue;
    }
    const mayFollow = previous !== QUOTE || byte === COLON || byte === COMMA || isCloser(byte);
    if (!mayFollow || (isOpener(byte) && !awaitsValue())) {
      state = IN_DAMAGE;
      break;
    }
    previous = byte;
    at++;
    to++;
    if (byte === QUOTE) {
      const mark = copyPlainText(at, to);
      if (mark >= inputEnd || byteAt(mark) !== QUOTE) {
        state = IN_STRING;
        break;
      }
      to += mark + 1 - at;
      at = mark + 1;
    } else if (isOpener(byte)) {
      depth++;
      arrays = (arrays << 1) | u64(byte === OPEN_BRACKET);
    } else if (isCloser(byte)) {
      arrays >>= 1;
      if (--depth === 0) break;
    }
  }
  moveTo(at);
  setOutputEnd(to);
  if (depth === 0) endLine();
  else if (state === IN_VALUE && at < inputEnd) joinNextLine();
}

function copyString(): void {
  const mark = min(copyPlainText(position, outputEnd), inputEnd);
  setOutputEnd(outputEnd + mark - position);
  moveTo(mark);
  if (mark === inputEnd) return;
  const byte = byteAt(mark);
  if (isLineEnd(byte)) {
    takeLineEndInString(byte);
  } else if (byte === BACKSLASH) {
    const escaped = peek(mark + 1);
    if (isStarved) return;
    take(byte);
    if (escaped === QUOTE || escaped === BACKSLASH) take(escaped);
  } else {
    take(byte);
    if (byte !== QUOTE) return;
    if (depth === 0) endLine();
    else state = IN_VALUE;
  }
}

function takeLineEndInString(byte: u32): void {
  const isCut = depth === 0 || startsNextObject(afterSpace(position));
  if (isStarved) return;
  if (isCut) {
    endLine();
  } else {
    putWord(byte === LF ? '\\n' : '\\r');
    moveTo(position + 1);
  }
}

/** `first` is the first byte after a line end that is no white space. */
// @inline
function indentAt(first: usize): usize {
  let start = first;
  while (!isLineEnd(byteAt(start - 1))) start--;
  return first - start;
}

/** Whether the object at hand was cut, since a line begins another that is indented no further. */
function startsNextObject(first: usize): bool {
  if (peek(first) !== OPEN_BRACE || indentAt(first) > firstIndent) return false;
  return state !== IN_VALUE || !awaitsValue() || (!isFlush && hasSameFirstKey(first));
}

/** A line end and the indentation after it become one space. */
function joinNextLine(): void {
  const first = afterSpace(position);
  const isCut = startsNextObject(first);
  if (isStarved) return;
  if (isCut) {
    endLine();
    return;
  }
  indent = indentAt(first);
  if (indent <= firstIndent) isFlush = true;
  put(SPACE);
  moveTo(first);
}

/** Whether an object that opens here is the next one, and no part of the damaged one. */
function resumesHere(): bool {
  if (indent > firstIndent) return false;
  if (previous === CLOSE_BRACE) return true;
  return state === IN_DAMAGE && previous !== COLON && previous !== OPEN_BRACKET && hasSameFirstKey(position);
}

function copyDamage(): void {
  const byte = byteAt(position);
  const isStray = state === IN_STRAY_TEXT;
  if (isLineEnd(byte)) {
    if (isStray) endLine();
    else joinNextLine();
    return;
  }
  const endsElement = isInArray && depth === 0 && (byte === COMMA || byte === CLOSE_BRACKET);
  const isOver = endsElement || (byte === OPEN_BRACE && resumesHere());
  if (isStarved) return;
  if (isOver) {
    endLine();
    return;
  }
  take(byte);
  if (byte > SPACE) previous = byte;
  if (isOpener(byte)) depth++;
  else if (isCloser(byte) && depth > 0 && --depth === 0 && !isStray) endLine();
}
