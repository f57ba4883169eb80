// A time with any text after it, as programs begin their lines. Besides the forms of time-parts.ts, these are read:
//
//   Mar  5 10:00:00    03-05 10:00:00.123    I0305 10:00:00.123456    260305 100000    26/03/05 10:00:00
//   10:00:00.123       2026-03-05-10.00.00   20260305-10:0:0:123
//
// A date and a clock make it a time. What follows them is read only when it is asked for, and cannot undo that.

import {
  byteAt,
  COLON,
  DASH,
  DOT,
  isCapital,
  isDigit,
  isLetter,
  LETTER_M,
  OPEN_BRACKET,
  SLASH,
  SPACE,
  UNDERSCORE,
} from '../base/ascii';
import { NULL } from '../base/cells';
import { nonDigits16, readTwoDigits, skipDigits, valueOfDigits } from '../base/digits';
import { levelOfWord } from '../base/level-spellings';
import { bitsPast, hasText } from '../base/search';
import {
  DAY_FIRST,
  MONTH_FIRST,
  NO_DATE_ORDER,
  NO_LEVEL,
  NO_OFFSET,
  SPELLED_AS_LETTER,
  SPELLED_AS_WORD,
  UNKNOWN_OFFSET,
  YEAR_FIRST,
} from '../codes';
import { DAY_SECONDS, isDate, LEAP_YEAR } from './calendar';
import { signAt, skipLetters } from './date-words';
import { isUsualClock, readFraction, readOffsetAt, readYear, secondsOfClock, timeEnd } from './read-time';
import {
  addNumber,
  clearParts,
  daysOf,
  daysOfParts,
  fullYear,
  halfOfDay,
  inHalfOfDay,
  NARROW_SPACE,
  NO_HALF,
  NONE,
  Parts,
  parts,
  readPart,
  setClock,
} from './time-parts';
import { offsetOfZone } from './zones';

/** The time that was last read. */
@unmanaged
class LeadingTime {
  /** Of what has been read so far. */
  end: usize;
  hasDate: bool;
  /** Since 1970, or NULL where the date has no year, or may be in either order. */
  days: i64;
  /** Of a date with no year; else 0. */
  month: i32;
  day: i32;
  hasMonthName: bool;
  /** Seconds into the day. */
  clock: i32;
  micros: i64;
  offset: i32;
}

export const leading = changetype<LeadingTime>(memory.data(offsetof<LeadingTime>(), 8));

/** A log has few dates, so the last one is kept with its text, and a time on that day needs only its clock read. */
@unmanaged
class KnownDate {
  /** Up to the clock; 0 where none is known. */
  length: usize;
  /** The bits past that length, for each of the text's two vectors. */
  firstPast: u32;
  secondPast: u32;
  order: i32;
  days: i64;
  month: i32;
  day: i32;
  hasMonthName: bool;
}

const known = changetype<KnownDate>(memory.data(offsetof<KnownDate>(), 8));
const KNOWN_TEXT = memory.data(32, 16);
const LONGEST_DATE: usize = 48;

/** Whether a time starts here. That depends neither on the order of day and month, nor on the times before. */
// @inline
export function readLeadingTime(start: usize, end: usize, order: i32): bool {
  const clock = start + known.length;
  const isOnKnownDate =
    hasText(start, v128.load(KNOWN_TEXT), known.firstPast) &&
    known.length !== 0 &&
    clock + 8 <= end &&
    hasText(start + 16, v128.load(KNOWN_TEXT, 16), known.secondPast) &&
    isUsualClock(clock) &&
    !isDigit(byteAt(clock + 8)) &&
    known.order === order;
  if (!isOnKnownDate) return readNewTime(start, end, order);
  leading.hasDate = true;
  leading.offset = NO_OFFSET;
  leading.days = known.days;
  leading.month = known.month;
  leading.day = known.day;
  leading.hasMonthName = known.hasMonthName;
  leading.clock = <i32>secondsOfClock(clock);
  leading.micros = readFraction(clock + 8, end);
  leading.end = timeEnd;
  return true;
}

function readNewTime(start: usize, end: usize, order: i32): bool {
  const first = byteAt(start);
  if (start >= end || !(isDigit(first) || isLetter(first) || first >= 0x80)) return false;
  clearParts();
  let at = readPackedDate(start, end);
  let clock = at;
  while (parts.clock === NONE) {
    if (at >= end || at > start + LONGEST_DATE) return false;
    clock = at;
    at = parts.numberCount === 3 && isDottedClock(at, end) ? readDottedClock(at, end) : readPart(at, end);
    if (at === 0) return false;
  }
  // Few logs leave out the seconds, and many a number looks like a clock without them.
  const isIso = parts.firstDigits === 4 && byteAt(clock + 2) === COLON;
  if (!parts.hasSeconds && !isIso && halfOfDay(at, skipLetters(at, end)) === NO_HALF) return false;
  leading.hasDate = clock > start || parts.numberCount > 0;
  leading.days = NULL;
  leading.month = 0;
  leading.hasMonthName = parts.month !== 0;
  if (leading.hasDate && !settleDate(parts, order)) return false;
  leading.clock = parts.clock;
  leading.micros = parts.micros;
  leading.offset = NO_OFFSET;
  leading.end = at;
  if (clock - start - 1 < 32 && parts.half === NO_HALF && isUsualClock(clock)) learnDate(start, clock - start, order);
  return true;
}

/** Reads klog's `I0305` or a `260305`, if that is there, and gives where to go on. */
function readPackedDate(start: usize, end: usize): usize {
  const isKlog = isCapital(byteAt(start)) && levelOfWord(start, start + 1, SPELLED_AS_LETTER) !== NO_LEVEL;
  const digits = start + <usize>isKlog;
  const last = skipDigits(digits, end);
  if (last === digits) return start;
  if (last - digits !== (isKlog ? 4 : 6)) return digits;
  for (let at = digits; at < last; at += 2) addNumber(at, at + 2);
  parts.separator = DASH;
  if (!isKlog) {
    parts.first = fullYear(parts.first);
    parts.firstDigits = 4;
  }
  return last;
}

/** `10.00.00` */
function isDottedClock(at: usize, end: usize): bool {
  return at + 8 <= end && (nonDigits16(at) & 0x1ff) === 0b100100100 && byteAt(at + 2) === DOT && byteAt(at + 5) === DOT;
}

function readDottedClock(at: usize, end: usize): usize {
  parts.hasSeconds = true;
  parts.micros = readFraction(at + 8, end);
  return setClock(readTwoDigits(at), readTwoDigits(at + 3), readTwoDigits(at + 6)) ? timeEnd : 0;
}

/** Tells whether the parts are a date in some order. */
function settleDate(date: Parts, order: i32): bool {
  if (date.month !== 0 && date.numberCount === 1) return setYearless(date.month, date.first);
  if (date.month === 0 && date.numberCount === 2) {
    if (date.firstDigits !== 2 || date.lastDigits !== 2 || date.separator === SPACE || date.separator === COLON)
      return false;
    const fits = order === DAY_FIRST ? setYearless(date.second, date.first) : setYearless(date.first, date.second);
    return fits || isDate(LEAP_YEAR, date.first, date.second) || isDate(LEAP_YEAR, date.second, date.first);
  }
  leading.days = daysOfParts(date, NO_DATE_ORDER);
  if (leading.days === NULL) leading.days = daysOfParts(date, order);
  return (
    leading.days !== NULL ||
    daysOfParts(date, DAY_FIRST) !== NULL ||
    daysOfParts(date, MONTH_FIRST) !== NULL ||
    daysOfParts(date, YEAR_FIRST) !== NULL
  );
}

function setYearless(month: i32, day: i32): bool {
  if (!isDate(LEAP_YEAR, month, day)) return false;
  leading.month = month;
  leading.day = day;
  return true;
}

function learnDate(start: usize, length: usize, order: i32): void {
  memory.copy(KNOWN_TEXT, start, length);
  known.length = length;
  known.firstPast = bitsPast(length);
  known.secondPast = bitsPast(max<usize>(length, 16) - 16);
  known.order = order;
  known.days = leading.days;
  known.month = leading.month;
  known.day = leading.day;
  known.hasMonthName = leading.hasMonthName;
}

/** Reads what may follow the clock: milliseconds after a colon, AM or PM, a zone, and a year. */
export function finishLeadingTime(end: usize): void {
  let at = leading.end;
  if (byteAt(at) === SPACE && byteAt(at + 1) === OPEN_BRACKET) return;
  if (byteAt(at) === COLON && leading.micros === 0 && skipDigits(at + 1, end) - at - 2 < 3) {
    leading.end = skipDigits(at + 1, end);
    leading.micros = valueOfDigits(at + 1, leading.end) * 1000;
    at = leading.end;
  }
  const word = at + (signAt(at) === NARROW_SPACE ? 3 : <usize>(byteAt(at) === SPACE));
  if ((byteAt(word + 1) | 0x20) === LETTER_M || byteAt(word) >= 0x80) at = readHalfOfDay(at, word, end);
  leading.offset = readOffsetAt(at, end);
  at = leading.offset === NO_OFFSET ? readZoneName(at, end) : timeEnd;
  leading.end = leading.month === 0 ? at : readLateYear(at, end);
}

// Each of these gives its end, which is where it began if it found nothing.

function readHalfOfDay(at: usize, word: usize, end: usize): usize {
  const wordEnd = skipLetters(word, end);
  const half = halfOfDay(word, wordEnd);
  if (half === NO_HALF) return at;
  leading.clock = inHalfOfDay(leading.clock, half);
  return wordEnd;
}

/** `CEST` or `Europe/Berlin`. */
// @inline
function readZoneName(at: usize, end: usize): usize {
  const start = at + 1;
  if (byteAt(at) !== SPACE || !isCapital(byteAt(start))) return at;
  let last = start;
  while (last < end && isLetter(byteAt(last))) last++;
  if (byteAt(last) === SLASH && last < end) {
    if (isCapital(byteAt(last - 1)) || !isCapital(byteAt(last + 1))) return at;
    while (last < end && (isLetter(byteAt(last)) || byteAt(last) === SLASH || byteAt(last) === UNDERSCORE)) last++;
  } else if (
    last - start - 3 >= 2 ||
    !isCapital(byteAt(last - 1)) ||
    levelOfWord(start, last, SPELLED_AS_WORD) !== NO_LEVEL
  ) {
    return at;
  }
  if (last < end && isDigit(byteAt(last))) return at;
  const offset = offsetOfZone(start, last, leading.days === NULL ? 0 : leading.days * DAY_SECONDS + leading.clock);
  if (offset === UNKNOWN_OFFSET) return at;
  leading.offset = offset;
  return last;
}

/** As C's `ctime` has it. */
function readLateYear(at: usize, end: usize): usize {
  const year = byteAt(at) === SPACE && skipDigits(at + 1, end) === at + 5 ? readYear(at + 1) : 0;
  if (!leading.hasMonthName || year < 1970 || year >= 2200) return at;
  leading.days = daysOf(year, leading.month, leading.day);
  leading.month = 0;
  return at + 5;
}
