// Whether a line has a time near its start, and so begins an event.

import { byteAt, COLON, COMMA, isCapital, isDigit, SPACE } from '../../base/ascii';
import { skipDigits } from '../../base/digits';
import { levelOfWord } from '../../base/level-spellings';
import { NO_LEVEL, SPELLED_CLEARLY, TIME_AMONG_WORDS } from '../../codes';
import { leading, readLeadingTime } from '../../time/leading-time';
import { readFraction, timeEnd } from '../../time/read-time';
import { scanner } from '../scanner';
import { head } from './head';
import { findLevel, skipLevel } from './head-level';
import { isNumber, isOpener, readToken, skipJoint, token } from './tokens';

const MOST_WORDS_BEFORE_TIME = 8;

/** Whether a line has a time near its start. */
// @inline
export function findTime(start: usize, end: usize): bool {
  head.isCount = head.isRead = false;
  head.timeStart = start + <usize>isOpener(byteAt(start));
  const isFound = readLeadingTime(head.timeStart, end, scanner.dateOrder) || findLaterTime(start, end);
  return isFound && (head.isCount || leading.hasDate || hasLevel(start, end));
}

/** A clock alone may as well begin a line of some message. */
function hasLevel(start: usize, end: usize): bool {
  findLevel(start, end);
  return head.level !== NO_LEVEL;
}

function findLaterTime(start: usize, end: usize): bool {
  const takesAnyWords = scanner.eventStart === TIME_AMONG_WORDS;
  // A level may be padded on its left.
  let at = start + <usize>(byteAt(start) === SPACE && isCapital(byteAt(start + 1)));
  for (let words = 0; words < MOST_WORDS_BEFORE_TIME && at < end && byteAt(at) > SPACE; words++) {
    const inside = at + <usize>isOpener(byteAt(at));
    head.timeStart = inside;
    if (words > 0 && readLeadingTime(inside, end, scanner.dateOrder)) return true;
    if (takesAnyWords && readCount(inside, end)) return true;
    // A bracket may hold a level and the time, or follow the level with no space.
    const afterLevel = skipLevel(inside, end);
    const isBeforeTime = afterLevel > inside && isDigit(byteAt(afterLevel + <usize>isOpener(byteAt(afterLevel))));
    const next = isBeforeTime ? afterLevel : readToken(at, end);
    if (!takesAnyWords && next !== afterLevel && !mayComeBeforeTime(words)) return false;
    at = next;
  }
  return false;
}

/** Brackets, a level, a process's number after them, Ruby's `E,` or Redis's `1:M`. */
function mayComeBeforeTime(wordsBefore: i32): bool {
  const start = token.start;
  const end = token.end;
  if (token.isBracketed || levelOfWord(start, end, SPELLED_CLEARLY) !== NO_LEVEL) return true;
  if (isNumber()) return wordsBefore > 0;
  if (end === start + 2 && byteAt(start + 1) === COMMA) return isCapital(byteAt(start));
  return skipDigits(start, end) + 2 === end && byteAt(end - 2) === COLON && isCapital(byteAt(end - 1));
}

/** Seconds or milliseconds since 1970, from 2001 to 2065. */
function readCount(start: usize, end: usize): bool {
  const last = skipDigits(start, end);
  if ((last !== start + 10 && last !== start + 13) || byteAt(start) - 0x31 > 1) return false;
  readFraction(last, end);
  head.timeEnd = timeEnd;
  head.isCount = timeEnd === end || skipJoint(timeEnd, end) > timeEnd;
  return head.isCount;
}

/** The head of a line with no time of its own, whose wrapping has one. */
export function assumeNoTime(start: usize): void {
  head.timeStart = head.timeEnd = start;
  head.isCount = true;
  head.isRead = false;
}
