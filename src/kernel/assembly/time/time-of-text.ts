// A whole text as a time. Columns and a query's literals both come through here.
//
// The forms that logs mostly have are read at fixed places, by read-time.ts. Any other is taken apart into a date, a
// clock and a zone, in whichever order they come:
//
//   2026-3-5 1:02 PM    5.3.2026 13:02    Thu, 5 Mar 2026 13:02:03 GMT    March 5th, 2026    2026年3月5日
//   05-Mar-26           20260305130203    Thu Mar  5 13:02:03 CET 2026    20260305T130203Z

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
import { floatOf, NULL } from '../base/cells';
import { readUnsigned, skipDigits, valueOfDigits } from '../base/digits';
import { readDecimal } from '../base/read-number';
import { DAY_FIRST, MONTH_FIRST, NO_DATE_ORDER, NO_OFFSET, UNKNOWN_OFFSET } from '../codes';
import { DAY_SECONDS, daysOfDate, isDate, SECOND } from './calendar';
import {
  instantOf,
  instantOfDate,
  noteCount,
  readAsRecordTimes,
  readFraction,
  readMonth,
  readWholeTime,
  timeEnd,
} from './read-time';
import { offsetOfZone } from './zones';

/** A smaller number is a duration or a count sooner than a time before 1973. */
const LEAST_COUNT: i64 = 100_000_000;
const LONGEST_TIME: usize = 80;
const FIRST_COMPACT_YEAR = 1970;
const LAST_COMPACT_YEAR = 2199;

/** `dateOrder` says whether `03/05/2026` has its day or its month first. With neither, such a date is no time. */
export function timeOfText(start: usize, end: usize, dateOrder: i32): i64 {
  const count = readUnsigned(start, end);
  if (count !== NULL) return timeOfDigits(count, start, end);
  const time = readWholeTime(start, end);
  if (time !== NULL) return time;
  const decimal = readDecimal(start, end);
  const value = floatOf(decimal);
  const hasCompactFraction = start + 14 < end && byteAt(start + 14) === DOT;
  const spelled = decimal === NULL || hasCompactFraction ? readSpelledTime(start, end, dateOrder) : NULL;
  if (spelled !== NULL || decimal === NULL || value < <f64>LEAST_COUNT || value >= 1e17) return spelled;
  return noteCount(<i64>nearest(value * <f64>microsInUnit(value)));
}

/** The same for a value that is not a record's own time. With no offset it is on the run's clock, as a literal is. */
export function timeOfValue(start: usize, end: usize): i64 {
  readAsRecordTimes(false);
  const time = timeOfText(start, end, NO_DATE_ORDER);
  readAsRecordTimes(true);
  return time;
}

/** A date without separators, or else a count since 1970 whose size tells its unit. */
function timeOfDigits(count: i64, start: usize, end: usize): i64 {
  const length = end - start;
  // As counts, 12 digits would lie before 1977, and 14 or 17 after 2285.
  const date =
    length === 8 || length === 12 || length === 14 || length === 17 ? readSpelledTime(start, end, NO_DATE_ORDER) : NULL;
  if (date !== NULL || count < LEAST_COUNT) return date;
  return noteCount(count < 100_000_000_000_000_000 ? count * microsInUnit(<f64>count) : count / 1000);
}

function microsInUnit(count: f64): i64 {
  return count < 1e11 ? SECOND : count < 1e14 ? 1000 : 1;
}

const NONE = -1;

/** What has been found of one time. */
@unmanaged
class Parts {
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
  micros: i64;
  offset: i32;
  zoneStart: usize;
  zoneEnd: usize;
}

const parts = changetype<Parts>(memory.data(offsetof<Parts>(), 8));

function readSpelledTime(start: usize, end: usize, dateOrder: i32): i64 {
  if (end - start > LONGEST_TIME || !(isDigit(byteAt(start)) || isLetter(byteAt(start)))) return NULL;
  memory.fill(changetype<usize>(parts), 0, offsetof<Parts>());
  parts.clock = NONE;
  parts.offset = NO_OFFSET;
  for (let at = start; at < end; ) {
    at = readPart(at, end);
    if (at === 0) return NULL;
  }
  const days = daysOfParts(dateOrder);
  if (days === NULL) return NULL;
  const wallClock = days * DAY_SECONDS + max(parts.clock, 0);
  const isNamed = parts.offset === NO_OFFSET && parts.zoneStart !== 0;
  const offset = isNamed ? offsetOfZone(parts.zoneStart, parts.zoneEnd, wallClock) : parts.offset;
  if (offset === UNKNOWN_OFFSET) return NULL;
  const isBareDate = parts.clock === NONE && offset === NO_OFFSET;
  return (isBareDate ? instantOfDate(wallClock) : instantOf(wallClock, offset)) * SECOND + parts.micros;
}

/** Each reader of a part gives its end, or 0 where the text is no time. */
function readPart(at: usize, end: usize): usize {
  const byte = byteAt(at);
  if (isDigit(byte)) return readDigits(at, end);
  if (isLetter(byte)) return readWord(at, end);
  const hasOffset = parts.offset !== NO_OFFSET;
  if ((byte === PLUS || byte === DASH) && parts.clock !== NONE && !hasOffset && !isWithinDate())
    return readOffset(at, end);
  // Java and JavaScript name the zone after its offset.
  if (byte === OPEN_BRACKET || byte === OPEN_PARENTHESIS) return hasOffset ? end : 0;
  const character = load<u32>(at) & 0xffffff;
  // 年, 月 and 日, in UTF-8.
  if (character === 0xb4b9e5 || character === 0x889ce6 || character === 0xa597e6) return at + 3;
  // A narrow no-break space, which newer locales put before AM and PM.
  if (character === 0xaf80e2) return at + 3;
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
  if (parts.clock === NONE && parts.numberCount === 3) return readCompactClock(start, last, end);
  if (length >= 8 && parts.numberCount === 0) return readCompactDate(start, last, end);
  if (length > 4 || parts.numberCount === 3) return 0;
  addNumber(start, last);
  if (parts.numberCount === 1) parts.separator = byteAt(last);
  return last;
}

function addNumber(start: usize, end: usize): void {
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
  const second = hasSecond ? valueOfDigits(minuteEnd + 1, last) : 0;
  parts.micros = readFraction(last, hasSecond ? end : last);
  return setClock(valueOfDigits(start, hourEnd), valueOfDigits(hourEnd + 1, minuteEnd), second) ? timeEnd : 0;
}

/** 24:00:00 is the end of a day, and a minute may have a leap second. */
function setClock(hour: i64, minute: i64, second: i64): bool {
  parts.clock = <i32>(hour * 3600 + minute * 60 + second);
  parts.clockPlace = parts.numberCount;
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

const MONTH_NAMES: StaticArray<string> = [
  'january',
  'february',
  'march',
  'april',
  'may',
  'june',
  'july',
  'august',
  'september',
  'october',
  'november',
  'december',
];
const WEEKDAY_NAMES: StaticArray<string> = [
  'monday',
  'tuesday',
  'wednesday',
  'thursday',
  'friday',
  'saturday',
  'sunday',
];
/** Words that say nothing: between a date and its clock, and after a day. */
const FILLERS: StaticArray<string> = ['t', 'at', 'st', 'nd', 'rd', 'th'];

/** Whether the text is the start of a word, of so many letters at least, in any case. */
function abbreviates(start: usize, end: usize, word: string, fewest: i32): bool {
  const length = <i32>(end - start);
  if (length < fewest || length > word.length) return false;
  for (let index = 0; index < length; index++)
    if (lowerCase(byteAt(start + index)) !== <u32>word.charCodeAt(index)) return false;
  return true;
}

function isAmong(start: usize, end: usize, words: StaticArray<string>): bool {
  for (let index = 0; index < words.length; index++)
    if (abbreviates(start, end, words[index], min(words[index].length, 3))) return true;
  return false;
}

function readWord(start: usize, end: usize): usize {
  let last = start;
  while (last < end && isLetter(byteAt(last))) last++;
  const month = readMonth(start);
  if (month !== 0 && parts.month === 0 && abbreviates(start, last, MONTH_NAMES[month - 1], 3)) {
    parts.month = month;
    parts.monthPlace = parts.numberCount;
    return last;
  }
  if (parts.clock === NONE) return isAmong(start, last, WEEKDAY_NAMES) || isAmong(start, last, FILLERS) ? last : 0;
  const isAfternoon = abbreviates(start, last, 'pm', 2);
  if (isAfternoon || abbreviates(start, last, 'am', 2)) return setHalfOfDay(isAfternoon) ? last : 0;
  return readZoneName(start, last, end);
}

function setHalfOfDay(isAfternoon: bool): bool {
  const HALF_DAY = 12 * 3600;
  if (parts.clock >= HALF_DAY + 3600) return isAfternoon;
  parts.clock = (parts.clock % HALF_DAY) + (isAfternoon ? HALF_DAY : 0);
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
function daysOfParts(dateOrder: i32): i64 {
  const isYearFirst = parts.firstDigits === 4;
  if (parts.month !== 0) {
    if (parts.numberCount !== 2) return NULL;
    if (isYearFirst) return daysOf(parts.first, parts.month, parts.second);
    if (parts.lastDigits === 4) return daysOf(parts.second, parts.month, parts.first);
    // Spreadsheets write 05-Mar-26.
    return parts.monthPlace === 1 && parts.separator === DASH && parts.lastDigits === 2
      ? daysOf(fullYear(parts.second), parts.month, parts.first)
      : NULL;
  }
  if (parts.numberCount !== 3 || parts.separator === SPACE) return NULL;
  if (isYearFirst) return daysOf(parts.first, parts.second, parts.third);
  const isShortYear = parts.lastDigits === 2 && parts.separator === SLASH;
  if (parts.lastDigits !== 4 && !isShortYear) return NULL;
  const year = isShortYear ? fullYear(parts.third) : parts.third;
  // Where dots are the custom, the day comes first.
  if (parts.separator === DOT || dateOrder === DAY_FIRST) return daysOf(year, parts.second, parts.first);
  return dateOrder === MONTH_FIRST ? daysOf(year, parts.first, parts.second) : NULL;
}

/** As POSIX has it. */
function fullYear(twoDigits: i32): i32 {
  return twoDigits + (twoDigits < 69 ? 2000 : 1900);
}

function daysOf(year: i32, month: i32, day: i32): i64 {
  return year > 0 && isDate(year, month, day) ? daysOfDate(year, month, day) : NULL;
}
