// The ways to read one line: as it is, without the wrappings that are certain, and without more and more of those that
// a log's own line might begin with. The first that the scanner takes holds. The wrappings of the file's sample are
// tried first, which saves time, and settles the doubtful ones for scanners that take any line.

import { BAR, byteAt, ESCAPE, QUOTE, SPACE } from '../base/ascii';
import { endOf, NULL, span, startOf } from '../base/cells';
import { withoutColours } from '../base/colours';
import { countOf, find, mayHold, skipBlanks } from '../base/search';
import {
  BLANK,
  LINE_FIELD,
  MAX_LINE_BYTES,
  PIECE,
  RECORD,
  SCAN_DELIMITED,
  SCAN_EVENTS,
  SCAN_LINES,
  UNFINISHED,
  WRAP_CERTAIN,
  WRAP_COMPOSE,
  WRAP_DOUBTFUL,
  WRAP_NAME_AND_BAR,
} from '../codes';
import { joinPieces, RUNTIMES, takeJoinedPiece } from './containers';
import { scanner } from './scanner';
import { faultAt, fieldOf, refuse, setField, skipDebris } from './state';
import { isPartial, mayBeWrapped, textInside, wrapping } from './wrappings';

/** The line that was last unwrapped, its text without the certain wrappings, and whether that is of several pieces. */
let line: usize = 0;
let core: i64 = NULL;
let isJoined = false;
/** Whether the line that `ownText` last read is a runtime's piece with more to come. */
export let goesOn = false;
/** Why the likeliest reading was refused. */
let firstVerdict = RECORD;
let firstFault: usize = 0;

/** Addresses come again in the next chunk. */
export function forgetLine(): void {
  line = 0;
}

export function wasJoined(lineStart: usize): bool {
  return line === lineStart && isJoined;
}

/** In a table with bars between its cells, the first is no container's name. */
function possible(kinds: i32, text: i64): i32 {
  if (scanner.kind !== SCAN_DELIMITED || countOf(startOf(text), endOf(text), BAR) < 2) return kinds;
  return kinds & (scanner.wrapper | ~(WRAP_COMPOSE | WRAP_NAME_AND_BAR));
}

/** Takes off these kinds in any order, and each doubtful one at most once. */
function without(kinds: i32, wrapped: i64): i64 {
  let text = wrapped;
  let left = kinds;
  for (let inner = wrapped; inner !== NULL; left &= ~(wrapping & WRAP_DOUBTFUL)) {
    text = inner;
    inner = textInside(left, startOf(text), endOf(text));
  }
  return text;
}

/** Sets the row's line to its likeliest reading, and gives RECORD, PIECE or UNFINISHED. */
export function unwrap(lineStart: usize, start: usize, end: usize, row: usize): i32 {
  let text = textInside(RUNTIMES, start, end);
  isJoined = false;
  if (text === NULL) {
    text = span(start, end);
  } else if (takeJoinedPiece()) {
    return PIECE;
  } else if (isPartial) {
    text = joinPieces(lineStart);
    if (text === NULL) return UNFINISHED;
    isJoined = true;
  }
  line = lineStart;
  core = withoutCertain(text);
  setField(row, LINE_FIELD, likeliest(text, core));
  return RECORD;
}

// @inline
function withoutCertain(text: i64): i64 {
  const mayHaveMore = mayBeWrapped(startOf(text), endOf(text)) || byteAt(startOf(text)) === ESCAPE;
  const inner = mayHaveMore ? without(possible(WRAP_CERTAIN, text), text) : text;
  return mayHold(startOf(inner), endOf(inner), ESCAPE) && !keepsColours(inner) ? withoutColours(inner) : inner;
}

/**
 * Plain lines stay as they are, and a table's quoted cell, which may go on in the next line, is read where it lies. A
 * writer that colours part of a line ends that with a second code, so a lone one came with some value, and is its text.
 */
function keepsColours(text: i64): bool {
  const start = startOf(text);
  const end = endOf(text);
  if (scanner.kind === SCAN_LINES || (scanner.kind === SCAN_DELIMITED && find(start, end, QUOTE) < end)) return true;
  return scanner.kind !== SCAN_EVENTS && byteAt(start) !== ESCAPE && countOf(start, end, ESCAPE) === 1;
}

// @inline
function likeliest(text: i64, inner: i64): i64 {
  return scanner.wrapper & WRAP_DOUBTFUL ? without(possible(WRAP_CERTAIN, text) | scanner.wrapper, inner) : inner;
}

/** Most lines start with a visible ASCII character, and need nothing taken off unless the sample's did. */
// @inline
export function isBare(start: usize, end: usize): bool {
  return byteAt(start) - (SPACE + 1) < 0x5e && end - start <= <usize>MAX_LINE_BYTES;
}

/** The likeliest reading of a line by itself, or NULL if it is too long. */
// @inline
export function ownText(lineStart: usize, end: usize): i64 {
  if (end - lineStart > <usize>MAX_LINE_BYTES) return NULL;
  const start = skipDebris(lineStart, end);
  let text = textInside(RUNTIMES, start, end);
  goesOn = text !== NULL && isPartial;
  if (text === NULL) text = span(start, end);
  return likeliest(text, withoutCertain(text));
}

/** The same, but NULL too if it is blank, or goes on in another. */
export function wholeText(lineStart: usize, end: usize): i64 {
  const text = ownText(lineStart, end);
  return text !== NULL && !goesOn && skipBlanks(startOf(text), endOf(text)) < endOf(text) ? text : NULL;
}

const MOST_READINGS = 8;

/** After the scanner has refused so many readings, sets the row's line to another and gives RECORD, or gives the verdict. */
export function readOtherwise(lineStart: usize, refused: i32, verdict: i32, row: usize): i32 {
  const tried = fieldOf(row, LINE_FIELD);
  if (refused === 1) {
    firstVerdict = verdict;
    firstFault = faultAt;
    if (line !== lineStart) {
      const outcome = unwrap(lineStart, startOf(tried), endOf(tried), row);
      if (outcome !== RECORD) return outcome;
      if (skipBlanks(startOf(core), endOf(core)) >= endOf(core)) return BLANK;
      if (core !== tried) firstVerdict = RECORD;
    }
    setField(row, LINE_FIELD, core);
    if (core !== tried) return RECORD;
  } else if (firstVerdict === RECORD) {
    firstVerdict = verdict;
    firstFault = faultAt;
  }
  const inner =
    refused < MOST_READINGS ? textInside(possible(WRAP_DOUBTFUL, tried), startOf(tried), endOf(tried)) : NULL;
  const text = inner === NULL ? NULL : without(possible(WRAP_CERTAIN, inner), inner);
  const isReadable = text !== NULL && skipBlanks(startOf(text), endOf(text)) < endOf(text);
  setField(row, LINE_FIELD, isReadable ? text : core);
  return isReadable ? RECORD : refuse(firstVerdict, firstFault);
}
