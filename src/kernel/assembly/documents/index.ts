// Turns JSON documents into one line for each object: arrays of objects, CloudTrail's `Records`, objects over several
// lines, and objects with nothing between them. Whatever else there is becomes lines too, which the scanner then skips.
// This is a module apart from the kernel, with one instance for each open stream. It can stop at any byte of its input.

import {
  byteAt,
  CLOSE_BRACE,
  CLOSE_BRACKET,
  COLON,
  COMMA,
  OPEN_BRACE,
  OPEN_BRACKET,
  QUOTE,
  SPACE,
} from '../base/ascii';
import { noteFirstKey } from './first-key';
import { afterSpace, clearInput, hasWord, inputEnd, isStarved, moveTo, peek, position } from './input';
import {
  beginLine,
  clearLine,
  continueLine,
  IN_STRAY_TEXT,
  IN_STRING,
  IN_VALUE,
  indent,
  isLineEnd,
  NO_LINE,
  setIndent,
  state,
} from './line';
import { beginPiece, LONGEST_INDENT, put, putWord } from './output';

export { extendInput, inputRoom } from './input';
export { pieceLength, pieceStart } from './output';

const RECORDS_KEY = '"Records"';
const BYTE_ORDER_MARK = '\xef\xbb\xbf';

/** How many arrays, and objects with `Records`, are open around the objects. */
let levels: u32 = 0;
/** A bit for each of them, innermost lowest, which is set for an object. */
let wrappers: u64 = 0;
/** Whether the input's line has had only white space so far. */
let isIndenting = true;

export function beginDocument(): void {
  clearInput();
  clearLine();
  levels = 0;
  wrappers = 0;
  isIndenting = true;
}

/** Replaces the piece of output with what the input at hand gives. */
export function convertPiece(): void {
  beginPiece();
  while (position < inputEnd && !isStarved) {
    if (state === NO_LINE) stepBetweenLines();
    else continueLine();
  }
}

/** After the last piece. An array that was cut between two objects adds a line, so that the cut does not go unseen. */
export function endDocument(): void {
  if (state === NO_LINE && levels > 0) putWord('[...');
}

function stepBetweenLines(): void {
  const byte = byteAt(position);
  if (byte <= SPACE) {
    if (isLineEnd(byte)) isIndenting = true;
    if (isIndenting) setIndent(isLineEnd(byte) ? 0 : indent + 1);
    moveTo(position + 1);
    return;
  }
  const after = takeMark(byte);
  if (isStarved) return;
  isIndenting = false;
  moveTo(after);
}

// Each of these gives the end of what it has taken.

function takeMark(byte: u32): usize {
  const isInWrapper = (wrappers & 1) !== 0;
  if (byte === COMMA) return position + 1;
  if (levels > 0 && byte === (isInWrapper ? CLOSE_BRACE : CLOSE_BRACKET)) {
    leaveLevel();
    return position + 1;
  }
  if (isInWrapper) {
    // The keys after `Records` are no record.
    leaveLevel();
    beginLine(COMMA, IN_VALUE, false);
    return position;
  }
  if (byte === OPEN_BRACE) return takeOpenBrace();
  if (byte === OPEN_BRACKET && holdsObjects(position)) {
    if (!isStarved) enterLevel(false);
    return position + 1;
  }
  return hasWord(position, BYTE_ORDER_MARK) ? position + BYTE_ORDER_MARK.length : takeOther(byte);
}

function takeOpenBrace(): usize {
  const records = startOfRecords(position);
  noteFirstKey(position);
  if (isStarved) return position;
  if (records === 0) {
    beginLine(OPEN_BRACE, IN_VALUE, levels > 0);
    return position + 1;
  }
  enterLevel(true);
  enterLevel(false);
  return records + 1;
}

function takeOther(byte: u32): usize {
  if (isStarved) return position;
  // The lines of a stack trace do not count against the format while they are indented.
  if (isIndenting && levels === 0) for (let left = min(indent, LONGEST_INDENT); left > 0; left--) put(SPACE);
  beginLine(byte, byte === QUOTE && levels > 0 ? IN_STRING : IN_STRAY_TEXT, levels > 0);
  return position + 1;
}

/** The bracket of the array, if the object that opens here begins with `Records`; otherwise 0. */
function startOfRecords(open: usize): usize {
  const key = afterSpace(open + 1);
  if (!hasWord(key, RECORDS_KEY)) return 0;
  const colon = afterSpace(key + RECORDS_KEY.length);
  const bracket = afterSpace(colon + 1);
  return peek(colon) === COLON && peek(bracket) === OPEN_BRACKET && holdsObjects(bracket) ? bracket : 0;
}

/** A line of text may begin with a bracket too. */
function holdsObjects(bracket: usize): bool {
  const first = peek(afterSpace(bracket + 1));
  return first === OPEN_BRACE || first === OPEN_BRACKET || first === CLOSE_BRACKET || first <= SPACE;
}

function enterLevel(isWrapper: bool): void {
  levels++;
  wrappers = (wrappers << 1) | u64(isWrapper);
}

function leaveLevel(): void {
  levels--;
  wrappers >>= 1;
}
