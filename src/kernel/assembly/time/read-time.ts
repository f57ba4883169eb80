// Times as logs spell them. A reader gives microseconds since 1970, or NULL, and leaves its end in `timeEnd`.

import {
  byteAt,
  CAPITAL_A,
  COLON,
  COMMA,
  DASH,
  DOT,
  isDigit,
  isLetter,
  LETTER_T,
  LETTER_Z,
  PLUS,
  SLASH,
  SPACE,
  startsWith,
} from '../base/ascii';
import { NULL } from '../base/cells';
import { readTwoDigits, skipDigits, valueOfDigits } from '../base/digits';
import { NO_OFFSET, UNKNOWN_OFFSET } from '../codes';
import { DAY_SECONDS, daysOfDate, isDate, SECOND } from './calendar';
import { MONTH_SIGN, meaningOfDateWord, signAt, skipLetters, WEEKDAY } from './date-words';
import { knownMinute, learnMinute, MICROS_IN_LAST_DIGIT, microsInKnownMinute } from './known-minute';
import { forgetSightings, noteRecordTime, offsetOfZone, utcOfLocalTime, utcOfRecord, utcOfWallClock } from './zones';

export let timeEnd: usize = 0;
let lastOffset = NO_OFFSET;
let readsRecordTimes = true;
let bareWallClock = NULL;

// What may follow a time.
const ANYTHING = 0;
/** Anything, and a word in capitals is tried as the name of its zone. */
const ZONE_NAME = 1;
const NOTHING = 2;
let follower = ANYTHING;

export function readAsRecordTimes(isOn: bool): void {
  readsRecordTimes = isOn;
}

/** Whether the last time that was read said which instant it is, by an offset or as a count. */
export function hadOffset(): bool {
  return lastOffset !== NO_OFFSET;
}

/** The last date and clock that was read with no offset since this was last called, in seconds; or else NULL. */
export function takeBareWallClock(): i64 {
  const wallClock = bareWallClock;
  bareWallClock = NULL;
  return wallClock;
}

/** The seconds since 1970 of a time on the wall. Its offset may be NO_OFFSET. */
// @inline
export function instantOf(wallClock: i64, offset: i32): i64 {
  lastOffset = offset;
  if (offset === NO_OFFSET) bareWallClock = wallClock;
  if (readsRecordTimes) return utcOfRecord(wallClock, offset);
  return offset === NO_OFFSET ? utcOfWallClock(wallClock) : wallClock - offset;
}

/** A date alone says nothing of the log's clock: its time may be in another cell. */
export function instantOfDate(midnight: i64): i64 {
  lastOffset = NO_OFFSET;
  return readsRecordTimes ? utcOfLocalTime(midnight) : utcOfWallClock(midnight);
}

/** A count since 1970 is an instant, but has no offset. */
export function noteCount(micros: i64): i64 {
  lastOffset = 0;
  if (readsRecordTimes) noteRecordTime(micros / SECOND, NO_OFFSET);
  return micros;
}

export function forgetTimes(): void {
  forgetSightings();
  knownMinute.length = 0;
  // Each slot gets a text that belongs in another.
  for (let slot: usize = 0; slot < DAY_SLOTS; slot++)
    store<u64>(KNOWN_DAYS + slot * offsetof<KnownDay>(), (slot ^ 1) << 8);
}

// The three letters of each month in lower case, as little-endian words.
const MONTHS = memory.data<u32>([
  0x6e616a, 0x626566, 0x72616d, 0x727061, 0x79616d, 0x6e756a, 0x6c756a, 0x677561, 0x706573, 0x74636f, 0x766f6e,
  0x636564,
]);

/** From 1 to 12, in any letter case, or else 0. */
// @inline
export function readMonth(at: usize): i32 {
  const name = i32x4.splat((load<u32>(at) & 0xffffff) | 0x202020);
  const bits =
    i32x4.bitmask(i32x4.eq(name, v128.load(MONTHS))) |
    (i32x4.bitmask(i32x4.eq(name, v128.load(MONTHS, 16))) << 4) |
    (i32x4.bitmask(i32x4.eq(name, v128.load(MONTHS, 32))) << 8);
  return 32 - clz(bits);
}

/** As `readMonth`, in any language and at any length, as in `janv.` and `3月`. It leaves its end in `timeEnd`. */
export function readLocalMonth(start: usize, end: usize): i32 {
  const digitsEnd = skipDigits(start, end);
  if (digitsEnd > start) {
    timeEnd = digitsEnd + 3;
    const number =
      digitsEnd <= start + 2 && signAt(digitsEnd) === MONTH_SIGN ? <i32>valueOfDigits(start, digitsEnd) : 0;
    return number <= 12 ? number : 0;
  }
  const wordEnd = skipLetters(start, end);
  timeEnd = wordEnd + <usize>(byteAt(wordEnd) === DOT);
  const meaning = meaningOfDateWord(start, wordEnd);
  return meaning === WEEKDAY ? 0 : meaning;
}

export function readYear(at: usize): i32 {
  const century = readTwoDigits(at);
  const year = readTwoDigits(at + 2);
  return century < 0 || year < 0 ? -1 : century * 100 + year;
}

const MIDNIGHT_TEXT: u64 = 0x30303a30303a3030;

/** Whether there is an `HH:MM:SS`, other than a leap second. */
// @inline
export function isUsualClock(at: usize): bool {
  const values = load<u64>(at) ^ MIDNIGHT_TEXT;
  // Adding this carries into the top bit of each byte that is past its limit in `29:59:59`.
  const excess = ((values + 0x767a7f767a7f767d) | values) & 0x8080808080808080;
  return excess === 0 && ((<u32>values * 2561) & 0xff00) < 24 << 8;
}

// @inline
export function secondsOfClock(at: usize): i64 {
  const pairs = ((load<u64>(at) ^ MIDNIGHT_TEXT) * 2561) >>> 8;
  return (<u32>pairs & 0xff) * 3600 + (<u32>pairs >>> 24) * 60 + <u32>(pairs >>> 48);
}

/** The seconds of `HH:MM:SS`, or -1. */
// @inline
export function readClock(at: usize): i64 {
  return isUsualClock(at) ? secondsOfClock(at) : readLeapSecond(at);
}

function readLeapSecond(at: usize): i64 {
  const hour = <u32>readTwoDigits(at);
  const minute = <u32>readTwoDigits(at + 3);
  const isLeap = hour < 24 && byteAt(at + 2) === COLON && minute < 60 && startsWith(at + 5, at + 8, ':60');
  return isLeap ? <i64>(hour * 3600 + minute * 60 + 60) : -1;
}

/** The microseconds of a fraction of a second, if there is one. */
// @inline
export function readFraction(at: usize, end: usize): i64 {
  timeEnd = at;
  if (at + 1 >= end || (byteAt(at) !== DOT && byteAt(at) !== COMMA) || !isDigit(byteAt(at + 1))) return 0;
  timeEnd = skipDigits(at + 1, end);
  const digits = min<usize>(timeEnd - at - 1, 6);
  return valueOfDigits(at + 1, at + 1 + digits) * load<u32>(MICROS_IN_LAST_DIGIT + digits * 4);
}

/** Seconds east of `Z`, `+08`, `+0800`, `+08:00` or ` UTC` at `timeEnd`, or else NO_OFFSET. */
function readOffset(end: usize): i32 {
  if (timeEnd < end && (byteAt(timeEnd) | 0x20) === LETTER_Z) {
    timeEnd++;
    return 0;
  }
  const sign = timeEnd + <usize>(byteAt(timeEnd) === SPACE);
  if (byteAt(sign) !== PLUS && byteAt(sign) !== DASH) {
    if (!startsWith(sign, end, 'UTC') && !startsWith(sign, end, 'GMT')) return NO_OFFSET;
    timeEnd = sign + 3;
    return 0;
  }
  const hours = readTwoDigits(sign + 1);
  if (sign + 3 > end || hours < 0 || hours > 23) return NO_OFFSET;
  const minutesAt = sign + 3 + <usize>(byteAt(sign + 3) === COLON);
  const minutes = minutesAt + 2 <= end ? readTwoDigits(minutesAt) : -1;
  if (minutes > 59) return NO_OFFSET;
  timeEnd = minutes < 0 ? sign + 3 : minutesAt + 2;
  return (hours * 3600 + max(minutes, 0) * 60) * (byteAt(sign) === DASH ? -1 : 1);
}

/** As `readOffset`, at any place. */
// @inline
export function readOffsetAt(at: usize, end: usize): i32 {
  timeEnd = at;
  return readOffset(end);
}

/** The offset of a zone's abbreviation after a space at `timeEnd`, or else NO_OFFSET. */
export function readAbbreviation(wallClock: i64, end: usize): i32 {
  const start = timeEnd + 1;
  let last = start;
  while (last < end && byteAt(last) - CAPITAL_A < 26) last++;
  const isWord = byteAt(timeEnd) === SPACE && (last === end || !(isLetter(byteAt(last)) || isDigit(byteAt(last))));
  const offset = isWord && last - start - 3 < 2 ? offsetOfZone(start, last, wallClock) : UNKNOWN_OFFSET;
  if (offset === UNKNOWN_OFFSET) return NO_OFFSET;
  timeEnd = last;
  return offset;
}

/** Finishes a time whose date and clock are read, with the fraction and offset that follow at `at`. */
export function finishTime(wallClock: i64, at: usize, end: usize): i64 {
  const micros = readFraction(at, end);
  let offset = readOffset(end);
  if (follower === NOTHING && timeEnd !== end) return NULL;
  if (follower === ZONE_NAME && offset === NO_OFFSET) offset = readAbbreviation(wallClock, end);
  return instantOf(wallClock, offset) * SECOND + micros;
}

// The last ISO date that was read, and its text.
let isoMonthText: u64 = 0;
let isoDayText: u32 = u32.MAX_VALUE;
let isoMidnight: i64 = 0;

function learnIsoDate(start: usize): bool {
  const separator = byteAt(start + 4);
  if ((separator !== DASH && separator !== SLASH) || byteAt(start + 7) !== separator) return false;
  const year = readYear(start);
  const month = readTwoDigits(start + 5);
  const day = readTwoDigits(start + 8);
  if (year < 1 || !isDate(year, month, day)) return false;
  isoMonthText = load<u64>(start);
  isoDayText = load<u16>(start, 8);
  isoMidnight = daysOfDate(year, month, day) * DAY_SECONDS;
  return true;
}

/** `2024-03-05`, also with slashes, and then perhaps a clock after `T` or a space. */
export function readIsoTime(start: usize, end: usize): i64 {
  if (start + 10 > end) return NULL;
  const isKnown = load<u64>(start) === isoMonthText && <u32>load<u16>(start, 8) === isoDayText;
  if (!isKnown && !learnIsoDate(start)) return NULL;
  const midnight = isoMidnight;
  const joint = byteAt(start + 10);
  if (start + 16 <= end && (joint === SPACE || (joint | 0x20) === LETTER_T) && byteAt(start + 13) === COLON) {
    const clock = start + 19 <= end ? readClock(start + 11) : -1;
    if (clock >= 0) return finishTime(midnight + clock, start + 19, end);
    const hour = <u32>readTwoDigits(start + 11);
    const minute = <u32>readTwoDigits(start + 14);
    if (hour > 23 || minute > 59 || (start + 16 < end && byteAt(start + 16) === COLON)) return NULL;
    return finishTime(midnight + hour * 3600 + minute * 60, start + 16, end);
  }
  timeEnd = start + 10;
  return follower === ANYTHING || (follower === NOTHING && timeEnd === end) ? instantOfDate(midnight) * SECOND : NULL;
}

/** An ISO date and its clock, and perhaps the abbreviation of their zone, with any text after them. */
export function readZonedIsoTime(start: usize, end: usize): i64 {
  follower = ZONE_NAME;
  const time = readIsoTime(start, end);
  follower = ANYTHING;
  return time;
}

// A log has few dates and offsets, so the last one read for each day of the month is kept with its text.
@unmanaged
class KnownDay {
  dateText: u64;
  yearText: u32;
  offset: i32;
  offsetText: u64;
  /** On the wall clock. */
  midnight: i64;
}

export const WEB_TIME_LENGTH: usize = 26;
const SIX_BYTES: u64 = 0xffffffffffff;
const DAY_SLOTS: usize = 64;
const KNOWN_DAYS = memory.data(<i32>(DAY_SLOTS * offsetof<KnownDay>()), 32);

// @inline
function knownDayFor(digits: usize): KnownDay {
  const slot = <usize>((byteAt(digits) << 4) ^ byteAt(digits + 1)) & (DAY_SLOTS - 1);
  return changetype<KnownDay>(KNOWN_DAYS + slot * offsetof<KnownDay>());
}

forgetTimes();

// @inline
function hasKnownDate(start: usize, known: KnownDay): bool {
  return load<u64>(start) === known.dateText && load<u32>(start, 8) === known.yearText;
}

/** Whether the next WEB_TIME_LENGTH bytes are a time whose date and offset have been read before. */
// @inline
export function isKnownWebTime(start: usize): bool {
  const known = knownDayFor(start);
  return (
    hasKnownDate(start, known) && (load<u64>(start, 20) & SIX_BYTES) === known.offsetText && isUsualClock(start + 12)
  );
}

// @inline
export function knownWebTime(start: usize): i64 {
  const known = knownDayFor(start);
  return (known.midnight - known.offset + secondsOfClock(start + 12)) * SECOND;
}

/** `05/Mar/2024:10:00:00 +0000`, or an ISO time. */
// @inline
export function readTime(start: usize, end: usize): i64 {
  if (!isKnownWebTime(start) || start + WEB_TIME_LENGTH > end) return readOtherTime(start, end);
  timeEnd = start + WEB_TIME_LENGTH;
  return knownWebTime(start);
}

function readOtherTime(start: usize, end: usize): i64 {
  const micros = readsRecordTimes ? microsInKnownMinute(start, end) : NULL;
  if (micros === NULL) return readAndLearnTime(start, end);
  timeEnd = start + knownMinute.length;
  if (follower === NOTHING && timeEnd !== end) return NULL;
  lastOffset = knownMinute.offset;
  if (lastOffset === NO_OFFSET) bareWallClock = knownMinute.wallClock + micros / SECOND;
  return knownMinute.micros + micros;
}

let timeBefore: i64 = 0;

/** A minute is only worth learning where times come close together. */
function readAndLearnTime(start: usize, end: usize): i64 {
  const time = readInFull(start, end);
  if (time === NULL || !readsRecordTimes) return time;
  if (abs(time - timeBefore) < 10 * SECOND) learnMinute(start, timeEnd, end, time, bareWallClock, lastOffset);
  timeBefore = time;
  return time;
}

// @inline
function readInFull(start: usize, end: usize): i64 {
  const known = knownDayFor(start);
  const clock = hasKnownDate(start, known) ? readClock(start + 12) : -1;
  if (clock < 0) return readNewTime(start, end);
  return start + 20 <= end ? finishWebTime(start, known, clock, end) : NULL;
}

function finishWebTime(start: usize, known: KnownDay, clock: i64, end: usize): i64 {
  const time = finishTime(known.midnight + clock, start + 20, end);
  const isUsual = time !== NULL && timeEnd === start + WEB_TIME_LENGTH && byteAt(start + 20) === SPACE;
  // Only an offset that the run's clock has seen may be passed by from now on.
  if (isUsual && lastOffset !== NO_OFFSET && readsRecordTimes) {
    known.offsetText = load<u64>(start, 20) & SIX_BYTES;
    known.offset = lastOffset;
  }
  return time;
}

function readNewTime(start: usize, end: usize): i64 {
  const dayEnd = skipDigits(start, end);
  if (dayEnd === start + 4) return readIsoTime(start, end);
  const separator = byteAt(dayEnd);
  if (dayEnd === start || dayEnd > start + 2 || dayEnd + 18 > end) return NULL;
  const day = <i32>valueOfDigits(start, dayEnd);
  let month = byteAt(dayEnd + 4) === separator ? readMonth(dayEnd + 1) : 0;
  let monthEnd = dayEnd + 4;
  if (month === 0) {
    month = readLocalMonth(dayEnd + 1, end);
    monthEnd = timeEnd;
    if (monthEnd + 14 > end || byteAt(monthEnd) !== separator) return NULL;
  }
  const year = readYear(monthEnd + 1);
  const clock = readClock(monthEnd + 6);
  if (year < 1 || clock < 0 || !isDate(year, month, day)) return NULL;
  const midnight = daysOfDate(year, month, day) * DAY_SECONDS;
  if (dayEnd !== start + 2 || monthEnd !== start + 6) return finishTime(midnight + clock, monthEnd + 14, end);
  const known = knownDayFor(start);
  known.dateText = load<u64>(start);
  known.yearText = load<u32>(start, 8);
  known.midnight = midnight;
  known.offsetText = -1;
  return finishWebTime(start, known, clock, end);
}

/** What `readTime` reads, if that is all of the text. */
// @inline
export function readWholeTime(start: usize, end: usize): i64 {
  follower = NOTHING;
  const time = readTime(start, end);
  follower = ANYTHING;
  return timeEnd === end ? time : NULL;
}
