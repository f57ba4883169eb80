// Takes a time apart into a date, a clock and a zone, in whichever order they come:
//
//   2026-3-5 1:02 PM    5.3.2026 13:02    Thu, 5 Mar 2026 13:02:03 GMT    March 5th, 2026    2026年3月5日
//   05-Mar-26           20260305130203    Thu Mar  5 13:02:03 CET 2026    20260305T130203Z   5 de marzo de 2026

import {
  byteAt,
  COLON,
  COMMA,
  DASH,
  DOT,
  isDigit,
  isLetter,
  lowerCase,
  OPEN_BRACKET,
  OPEN_PARENTHESIS,
  PLUS,
  SLASH,
  SPACE,
  UNDERSCORE,
} from '../base/ascii';
import { NULL } from '../base/cells';
import { readUnsigned, skipDigits, valueOfDigits } from '../base/digits';
import { DAY_FIRST, MONTH_FIRST, NO_DATE_ORDER, NO_OFFSET, YEAR_FIRST } from '../codes';
import { DAY_SECONDS, daysOfDate, isDate } from './calendar';
import {
  DAY_SIGN,
  MONTH_SIGN,
  meaningOfDateWord,
  NO_DATE_WORD,
  signAt,
  skipLetters,
  WEEKDAY,
  YEAR_SIGN,
} from './date-words';
import { readFraction, timeEnd } from './read-time';

const FIRST_COMPACT_YEAR = 1970;
const LAST_COMPACT_YEAR = 2199;
/** A narrow no-break space, which newer locales put before AM and PM. */
export const NARROW_SPACE: u32 = 0xaf80e2;
export const NONE = -1;

/** What has been found of one time. */
@unmanaged
export class Parts {
  /** The date's numbers in the order written, and how many digits each has. */
  numberCount: i32;
  first: i32;
  second: i32;
  third: i32;
  firstDigits: i32;
  lastDigits: i32;
  /** What follows the first number. */
  separator: u32;
  /** From a name, and how many numbers came before that. */
  month: i32;
  monthPlace: i32;
  /** Seconds into the day, and how many numbers came before. */
  clock: i32;
  clockPlace: i32;
  hasSeconds: bool;
  micros: i64;
  /** From AM or PM, where that comes before the clock. */
  half: i32;
  offset: i32;
  zoneStart: usize;
  zoneEnd: usize;
}

export const parts = changetype<Parts>(memory.data(offsetof<Parts>(), 8));

export function clearParts(): void {
  memory.fill(changetype<usize>(parts), 0, offsetof<Parts>());
  parts.clock = NONE;
  parts.offset = NO_OFFSET;
}

/** Each reader of a part gives its end, or 0 where the text is no time. */
export function readPart(at: usize, end: usize): usize {
  const byte = byteAt(at);
  if (isDigit(byte)) return readDigits(at, end);
  const sign = signAt(at);
  if (sign === YEAR_SIGN || sign === DAY_SIGN || sign === NARROW_SPACE) return at + 3;
  if (isLetter(byte) || byte >= 0x80) return readWord(at, end);
  const hasOffset = parts.offset !== NO_OFFSET;
  if ((byte === PLUS || byte === DASH) && parts.clock !== NONE && !hasOffset && !isWithinDate())
    return readOffset(at, end);
  // Java and JavaScript name the zone after its offset.
  if (byte === OPEN_BRACKET || byte === OPEN_PARENTHESIS) return hasOffset ? end : 0;
  const isSeparator =
    byte === SPACE ||
    byte === COMMA ||
    byte === DASH ||
    byte === SLASH ||
    byte === DOT ||
    byte === COLON ||
    byte === UNDERSCORE;
  return isSeparator ? at + 1 : 0;
}

/** Whether a date has begun after the clock, and is not yet whole. */
function isWithinDate(): bool {
  return parts.numberCount > parts.clockPlace && parts.numberCount + <i32>(parts.month !== 0) < 3;
}

function readDigits(start: usize, end: usize): usize {
  const last = skipDigits(start, end);
  const length = last - start;
  if (parts.clock === NONE && length <= 2 && last < end && byteAt(last) === COLON) return readClockAt(start, end);
  if (length <= 2 && last < end && signAt(last) === MONTH_SIGN)
    return setMonth(<i32>valueOfDigits(start, last)) ? last + 3 : 0;
  if (parts.clock === NONE && parts.numberCount === 3) return readCompactClock(start, last, end);
  if (length >= 8 && parts.numberCount === 0) return readCompactDate(start, last, end);
  if (length > 4 || parts.numberCount === 3) return 0;
  addNumber(start, last);
  if (parts.numberCount === 1) parts.separator = byteAt(last);
  return last;
}

export function addNumber(start: usize, end: usize): void {
  store<i32>(
    changetype<usize>(parts) + offsetof<Parts>('first') + parts.numberCount * 4,
    <i32>valueOfDigits(start, end),
  );
  parts.lastDigits = <i32>(end - start);
  if (parts.numberCount++ === 0) parts.firstDigits = parts.lastDigits;
}

function readCompactDate(start: usize, last: usize, end: usize): usize {
  addNumber(start, start + 4);
  addNumber(start + 4, start + 6);
  addNumber(start + 6, start + 8);
  if (parts.first < FIRST_COMPACT_YEAR || parts.first > LAST_COMPACT_YEAR) return 0;
  return last === start + 8 ? last : readCompactClock(start + 8, last, end);
}

/** `HHMM`, `HHMMSS`, or that and three digits of milliseconds. */
function readCompactClock(start: usize, last: usize, end: usize): usize {
  const length = last - start;
  if (length !== 4 && length !== 6 && length !== 9) return 0;
  parts.hasSeconds = length > 4;
  const second = length > 4 ? valueOfDigits(start + 4, start + 6) : 0;
  parts.micros = readFraction(last, end) + (length === 9 ? valueOfDigits(start + 6, last) * 1000 : 0);
  return setClock(valueOfDigits(start, start + 2), valueOfDigits(start + 2, start + 4), second) ? timeEnd : 0;
}

/** `H:M` or `H:M:S`, each of one or two digits. */
function readClockAt(start: usize, end: usize): usize {
  const hourEnd = skipDigits(start, end);
  const minuteEnd = skipDigits(hourEnd + 1, end);
  const hasSecond = minuteEnd < end && byteAt(minuteEnd) === COLON;
  const last = hasSecond ? skipDigits(minuteEnd + 1, end) : minuteEnd;
  if (minuteEnd - hourEnd - 2 > 1 || (hasSecond && last - minuteEnd - 2 > 1)) return 0;
  parts.hasSeconds = hasSecond;
  const second = hasSecond ? valueOfDigits(minuteEnd + 1, last) : 0;
  parts.micros = readFraction(last, hasSecond ? end : last);
  return setClock(valueOfDigits(start, hourEnd), valueOfDigits(hourEnd + 1, minuteEnd), second) ? timeEnd : 0;
}

/** 24:00:00 is the end of a day, and a minute may have a leap second. */
export function setClock(hour: i64, minute: i64, second: i64): bool {
  parts.clock = <i32>(hour * 3600 + minute * 60 + second);
  parts.clockPlace = parts.numberCount;
  if (parts.half !== NO_HALF) parts.clock = inHalfOfDay(parts.clock, parts.half);
  return minute < 60 && second <= 60 && parts.clock <= DAY_SECONDS;
}

/** `+8`, `+08`, `+0800` or `+08:00`. */
function readOffset(sign: usize, end: usize): usize {
  const digitsEnd = skipDigits(sign + 1, end);
  const length = digitsEnd - sign - 1;
  if (length === 0 || length > 4) return 0;
  const hoursEnd = length > 2 ? digitsEnd - 2 : digitsEnd;
  const hasColon = length <= 2 && digitsEnd < end && byteAt(digitsEnd) === COLON;
  const last = hasColon ? digitsEnd + 3 : digitsEnd;
  const minutes = last === hoursEnd ? 0 : last <= end ? readUnsigned(last - 2, last) : NULL;
  const hours = valueOfDigits(sign + 1, hoursEnd);
  if (hours > 23 || <u64>minutes > 59) return 0;
  parts.offset = <i32>(hours * 3600 + minutes * 60) * (byteAt(sign) === DASH ? -1 : 1);
  return last;
}

/** Words that say nothing: between a date and its clock, after a day, and around a month. */
const FILLERS: StaticArray<string> = ['t', 'at', 'st', 'nd', 'rd', 'th', 'de', 'um'];

/** In any case. */
function spells(start: usize, end: usize, word: string): bool {
  if (<i32>(end - start) !== word.length) return false;
  for (let index = 0; index < word.length; index++)
    if (lowerCase(byteAt(start + index)) !== <u32>word.charCodeAt(index)) return false;
  return true;
}

function isFiller(start: usize, end: usize): bool {
  for (let index = 0; index < FILLERS.length; index++) if (spells(start, end, FILLERS[index])) return true;
  return false;
}

function readWord(start: usize, end: usize): usize {
  const last = skipLetters(start, end);
  const half = halfOfDay(start, last);
  if (half !== NO_HALF) return setHalfOfDay(half) ? last : 0;
  const meaning = meaningOfDateWord(start, last);
  if (meaning !== NO_DATE_WORD && meaning !== WEEKDAY && setMonth(meaning)) return last;
  if (parts.clock === NONE) return meaning === WEEKDAY || isFiller(start, last) ? last : 0;
  return readZoneName(start, last, end);
}

/** A second month shows that the first was a weekday: `mar` is Tuesday in French, Spanish and Italian. */
function setMonth(month: i32): bool {
  if (month < 1 || (parts.month !== 0 && (parts.month !== 3 || parts.monthPlace !== 0 || parts.numberCount > 1)))
    return false;
  parts.month = month;
  parts.monthPlace = parts.numberCount;
  return true;
}

export const NO_HALF = 0;
const MORNING = 1;
const AFTERNOON = 2;
const HALF_DAY = 12 * 3600;

/** Of AM and PM, or 上午 and 下午. */
export function halfOfDay(start: usize, end: usize): i32 {
  if (end - start === 6 && signAt(start + 3) === 0x888de5)
    return signAt(start) === 0x8ab8e4 ? MORNING : signAt(start) === 0x8bb8e4 ? AFTERNOON : NO_HALF;
  return spells(start, end, 'am') ? MORNING : spells(start, end, 'pm') ? AFTERNOON : NO_HALF;
}

export function inHalfOfDay(clock: i32, half: i32): i32 {
  return clock >= HALF_DAY + 3600 ? clock : (clock % HALF_DAY) + (half === AFTERNOON ? HALF_DAY : 0);
}

function setHalfOfDay(half: i32): bool {
  parts.half = half;
  if (parts.clock >= HALF_DAY + 3600) return half === AFTERNOON;
  if (parts.clock !== NONE) parts.clock = inHalfOfDay(parts.clock, half);
  return true;
}

function readZoneName(start: usize, firstWordEnd: usize, end: usize): usize {
  if (parts.zoneStart !== 0) return 0;
  let last = firstWordEnd;
  if (last < end && byteAt(last) === SLASH) while (last < end && byteAt(last) !== SPACE) last++;
  parts.zoneStart = start;
  parts.zoneEnd = last;
  return last;
}

/** Days since 1970, or NULL where the numbers are no date, or could be two. */
export function daysOfParts(date: Parts, dateOrder: i32): i64 {
  const isYearFirst = date.firstDigits === 4;
  if (date.month !== 0) {
    if (date.numberCount !== 2) return NULL;
    if (isYearFirst) return daysOf(date.first, date.month, date.second);
    if (date.lastDigits === 4) return daysOf(date.second, date.month, date.first);
    // Spreadsheets write 05-Mar-26.
    return date.monthPlace === 1 && date.separator === DASH && date.lastDigits === 2
      ? daysOf(fullYear(date.second), date.month, date.first)
      : NULL;
  }
  if (date.numberCount !== 3 || date.separator === SPACE) return NULL;
  if (isYearFirst) return daysOf(date.first, date.second, date.third);
  if (dateOrder === YEAR_FIRST)
    return date.firstDigits === 2 && date.lastDigits <= 2
      ? daysOf(fullYear(date.first), date.second, date.third)
      : NULL;
  const isShortYear = date.lastDigits === 2 && (date.separator === SLASH || dateOrder !== NO_DATE_ORDER);
  if (date.lastDigits !== 4 && !isShortYear) return NULL;
  const year = isShortYear ? fullYear(date.third) : date.third;
  // Where dots are the custom, the day comes first.
  if (date.separator === DOT || dateOrder === DAY_FIRST) return daysOf(year, date.second, date.first);
  return dateOrder === MONTH_FIRST ? daysOf(year, date.first, date.second) : NULL;
}

/** As POSIX has it. */
export function fullYear(twoDigits: i32): i32 {
  return twoDigits + (twoDigits < 69 ? 2000 : 1900);
}

export function daysOf(year: i32, month: i32, day: i32): i64 {
  return year > 0 && isDate(year, month, day) ? daysOfDate(year, month, day) : NULL;
}
