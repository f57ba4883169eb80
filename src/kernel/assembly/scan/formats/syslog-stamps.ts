// The time at the start of a system log's line, in each of the forms that syslog.ts lists before RFC 5424.

import {
  byteAt,
  CAPITAL_A,
  CLOSE_BRACKET,
  COLON,
  DOT,
  isDigit,
  isLetter,
  OPEN_BRACKET,
  SPACE,
  startsWith,
  ZERO,
} from '../../base/ascii';
import { NULL } from '../../base/cells';
import { readUnsigned, skipDigits } from '../../base/digits';
import { skipBlanks } from '../../base/search';
import { NO_OFFSET, SYSLOG_TIME } from '../../codes';
import { DAY_SECONDS, daysOfDate, isDate, LEAP_YEAR, SECOND } from '../../time/calendar';
import {
  finishTime,
  instantOf,
  noteCount,
  readAbbreviation,
  readClock,
  readFraction,
  readIsoTime,
  readLocalMonth,
  readMonth,
  readYear,
  readZonedIsoTime,
  timeEnd,
} from '../../time/read-time';
import { scanner } from '../scanner';
import { setField } from '../state';
import { yearOf } from '../years';

/** Seconds since 1970, seconds since the boot, which are no time, or a date after a sequence number or in another language. */
export function readRareStamp(start: usize, end: usize, row: usize): usize {
  const isSinceBoot = byteAt(start) === OPEN_BRACKET;
  const digits = isSinceBoot ? skipBlanks(start + 1, end) : start;
  const dot = skipDigits(digits, end);
  if (dot === digits || byteAt(dot) !== DOT) {
    const month = readLocalMonth(skipBlanks(start, end), end);
    const stampEnd: usize = month === 0 ? 0 : readAfterMonth(month, timeEnd, end, row);
    return stampEnd === 0 ? readStamp(start, end, row) : stampEnd;
  }
  const micros = readFraction(dot, end);
  if (timeEnd !== dot + 7) return 0;
  setField(row, SYSLOG_TIME, isSinceBoot ? NULL : noteCount(readUnsigned(digits, dot) * SECOND + micros));
  if (isSinceBoot) return byteAt(timeEnd) === CLOSE_BRACKET ? timeEnd + 1 : 0;
  return dot === digits + 10 ? timeEnd : 0;
}

/** Passes a zone's abbreviation, if `follower` comes after it. */
function skipZoneName(space: usize, end: usize, follower: u32): usize {
  let at = space + 1;
  while (at < end && byteAt(at) - CAPITAL_A < 26) at++;
  const isName = byteAt(space) === SPACE && at - space - 3 < 4 && at < end && byteAt(at) === follower;
  return isName && (follower !== COLON || startsWith(at, end, ': %')) ? at : space;
}

/** Sets the time, and gives the end of its text, or 0. */
// @inline
export function readStamp(start: usize, end: usize, row: usize): usize {
  let at = start;
  let month = readMonth(at);
  const hasWeekday = month === 0 && isLetter(byteAt(at)) && byteAt(at + 3) === SPACE;
  if (hasWeekday) {
    at += 4;
    month = readMonth(at);
  }
  if (month === 0) {
    // Only journalctl, which writes the weekday, names the zone. In other lines the next word is a host.
    const time = hasWeekday ? readZonedIsoTime(at, end) : readIsoTime(at, end);
    setField(row, SYSLOG_TIME, time);
    if (time === NULL || timeEnd === at + 10) return 0;
    return hasWeekday && timeEnd === at + 19 ? skipZoneName(timeEnd, end, SPACE) : timeEnd;
  }
  return readAfterMonth(month, at + 3, end, row);
}

// @inline
function readAfterMonth(month: i32, monthEnd: usize, end: usize, row: usize): usize {
  if (byteAt(monthEnd) !== SPACE) return 0;
  let at = skipBlanks(monthEnd + 1 + <usize>(byteAt(monthEnd + 1) === SPACE), end);
  if (!isDigit(byteAt(at))) return 0;
  let day = <i32>(byteAt(at++) - ZERO);
  if (isDigit(byteAt(at))) day = day * 10 + <i32>(byteAt(at++) - ZERO);
  if (byteAt(at) !== SPACE || (<u32>(day - 1) >= 28 && !isDate(LEAP_YEAR, month, day))) return 0;
  at = skipBlanks(at + 1, end);
  let year = byteAt(at + 4) === SPACE ? readYear(at) : -1;
  if (year > 0) at += 5;
  const clock = readClock(at);
  if (clock < 0 || at + 8 > end) return 0;
  const micros = readFraction(at + 8, end);
  at = timeEnd;
  if (year > 0 && byteAt(at) !== SPACE && isDate(year, month, day)) {
    setField(row, SYSLOG_TIME, finishTime(daysOfDate(year, month, day) * DAY_SECONDS + clock, at, end) + micros);
    return timeEnd;
  }
  if (at + 5 <= end && isDigit(byteAt(at + 1)) && (at + 5 === end || byteAt(at + 5) === SPACE)) {
    const following = readYear(at + 1);
    if (year < 0 && following >= 1970 && following < 2200) {
      year = following;
      at += 5;
    }
  }
  const stampEnd = byteAt(at + 1) < 0x61 ? skipZoneName(at, end, COLON) : at;
  if (scanner.lastWantedField < SYSLOG_TIME) return stampEnd;
  if (year <= 0) year = yearOf(month, day, clock);
  const wallClock = daysOfDate(year, month, day) * DAY_SECONDS + clock;
  const offset = stampEnd === timeEnd ? NO_OFFSET : readAbbreviation(wallClock, stampEnd);
  setField(row, SYSLOG_TIME, isDate(year, month, day) ? instantOf(wallClock, offset) * SECOND + micros : NULL);
  return stampEnd;
}
