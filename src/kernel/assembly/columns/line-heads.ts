// The time and the level with which a program begins a line of its log:
//
//   2026-03-05 10:00:00,123 INFO …                 [Thu Mar 05 10:00:00.123456 2026] [core:error] …
//   05-Mar-2026 10:00:00.123 SEVERE …              WARN  [2026-03-05 10:00:00,123] …
//   E, [2026-03-05T10:00:00.123456 #7] ERROR …     1:M 05 Mar 2026 10:00:00.123 * …

import {
  byteAt,
  CLOSE_BRACKET,
  COLON,
  COMMA,
  ESCAPE,
  isDigit,
  isLetter,
  LETTER_M,
  lowerCase,
  OPEN_BRACKET,
  SPACE,
  UNDERSCORE,
} from '../base/ascii';
import { Column, cellAt, endOf, NULL, setCell, span, startOf } from '../base/cells';
import { newColumn } from '../base/memory';
import { find, findEither, skipBlanks } from '../base/search';
import { NO_DATE_ORDER } from '../codes';
import { hasMetStamp } from '../scan/wrappings';
import { readFraction, readLeadingTime, takeBareWallClock, timeEnd } from '../time/read-time';
import { timeOfText } from '../time/time-of-text';
import { inZoneOfStamp } from './times';

const LEVELS: StaticArray<string> = [
  'INFO',
  'DEBUG',
  'WARN',
  'ERROR',
  'WARNING',
  'TRACE',
  'NOTICE',
  'SEVERE',
  'CRIT',
  'CRITICAL',
  'ALERT',
  'EMERG',
  'FATAL',
  'PANIC',
  'LOG',
];
/** How far into a text its level, or a time's clock, must start. */
const LEVEL_REACH: usize = 60;
const CLOCK_REACH: usize = 24;

/** Where the text that may hold the level begins, for the last line that had a time. */
let levelFrom: usize = 0;

/** The time that each line begins with; or else the text in which that line's level is to be sought. */
export function leadingTimes(lines: Column, written: Column, givesRest: bool, rows: usize): Column {
  const result = newColumn(rows);
  for (let row: usize = 0; row < rows; row++) {
    const line = cellAt(lines, row);
    const start = startOf(line);
    takeBareWallClock();
    let time = readLeadingTime(start + <usize>(byteAt(start) === OPEN_BRACKET), endOf(line));
    levelFrom = timeEnd;
    if (time === NULL) time = otherTime(start, endOf(line));
    if (hasMetStamp && !givesRest) time = inZoneOfStamp(time, cellAt(written, row));
    setCell(result, row, givesRest && time !== NULL ? span(levelFrom, endOf(line)) : time);
  }
  return result;
}

function otherTime(start: usize, end: usize): i64 {
  levelFrom = start;
  if (byteAt(start) <= SPACE && byteAt(start) !== ESCAPE) return NULL;
  const opening = skipOpening(start, end);
  const at = opening + <usize>(byteAt(opening) === OPEN_BRACKET);
  const time = at < end ? readLeadingTime(at, end) : NULL;
  return time === NULL ? spelledTime(at, end) : time;
}

/** Passes a colour, a level, Ruby's `E,` or Redis's `1:M`. */
function skipOpening(start: usize, end: usize): usize {
  if (byteAt(start) === ESCAPE) return min(find(start, end, LETTER_M) + 1, end);
  const word = start + <usize>(byteAt(start) === OPEN_BRACKET);
  let at = skipWord(word, end);
  if (isLevel(word, at, word > start)) {
    at = skipBlanks(at, end);
    at += <usize>(byteAt(at) === CLOSE_BRACKET || byteAt(at) === COLON);
  } else if (at === start + 1 && isLetter(byteAt(start)) && byteAt(at) === COMMA) {
    at += 1;
  } else if (isDigit(byteAt(start)) && byteAt(at) === COLON && isLetter(byteAt(at + 1)) && byteAt(at + 2) === SPACE) {
    at += 2;
  } else {
    return start;
  }
  return at < end ? skipBlanks(at, end) : end;
}

/** A time in any form ends with its clock, or one word later: a year, a zone, or PM. */
function spelledTime(start: usize, end: usize): i64 {
  const limit = min(end, start + CLOCK_REACH);
  for (let colon = start + 6; colon < limit; colon++) {
    colon = find(colon, limit, COLON);
    if (colon >= limit || colon + 6 > end) break;
    // The hour may have one digit.
    const hasSeconds = byteAt(colon + 3) === COLON && isDigit(byteAt(colon + 5)) && !isDigit(byteAt(colon - 3));
    if (!hasSeconds) continue;
    readFraction(colon + 6, end);
    const clockEnd = timeEnd;
    const hasWord = clockEnd + 1 < end && byteAt(clockEnd) !== CLOSE_BRACKET;
    const wordEnd = hasWord ? min(findEither(clockEnd + 1, end, SPACE, CLOSE_BRACKET), end) : clockEnd;
    const time = timeOfText(start, wordEnd, NO_DATE_ORDER);
    return time === NULL && hasWord ? timeOfText(start, clockEnd, NO_DATE_ORDER) : time;
  }
  return NULL;
}

/** Each text's first level, as it is written. */
export function firstLevels(texts: Column, rows: usize): Column {
  const result = newColumn(rows);
  for (let row: usize = 0; row < rows; row++) {
    const text = cellAt(texts, row);
    setCell(result, row, text === NULL ? NULL : firstLevel(startOf(text), endOf(text)));
  }
  return result;
}

/** In a message the word `error` means nothing, so a level must be in capitals, or as in `[error]` and `[core:error]`. */
function firstLevel(start: usize, end: usize): i64 {
  for (let at = start; at < end && at <= start + LEVEL_REACH; at++) {
    if (byteAt(at) === ESCAPE) {
      at = find(at, end, LETTER_M);
      continue;
    }
    const wordEnd = skipWord(at, end);
    if (wordEnd === at) continue;
    const isOpened = at > start && (byteAt(at - 1) === OPEN_BRACKET || byteAt(at - 1) === COLON);
    if (isLevel(at, wordEnd, isOpened && wordEnd < end && byteAt(wordEnd) === CLOSE_BRACKET)) return span(at, wordEnd);
    at = wordEnd - 1;
  }
  return NULL;
}

function skipWord(from: usize, end: usize): usize {
  let at = from;
  while (at < end && (isLetter(byteAt(at)) || isDigit(byteAt(at)) || byteAt(at) === UNDERSCORE)) at++;
  return at;
}

function isLevel(start: usize, end: usize, inAnyCase: bool): bool {
  const length = <i32>(end - start);
  if (!inAnyCase && byteAt(start) === lowerCase(byteAt(start))) return false;
  for (let index = 0; index < LEVELS.length; index++) {
    const level = LEVELS[index];
    let same = 0;
    for (; level.length === length && same < length; same++) {
      const byte = byteAt(start + same);
      const capital = <u32>level.charCodeAt(same);
      if (byte !== capital && !(inAnyCase && byte === lowerCase(capital))) break;
    }
    if (same === level.length) return true;
  }
  return false;
}
