// Fills an event's fields, as far as the query wants them.

import { byteAt, CLOSE_BRACKET, COLON, DOT, isCapital, OPEN_BRACKET, SPACE, startsWith } from '../../base/ascii';
import { Column, cellAt, endOf, NULL, setCell, span, spanOrNull, startOf } from '../../base/cells';
import { withoutColours } from '../../base/colours';
import { levelOfWord, nameOfLevel } from '../../base/level-spellings';
import { newColumn } from '../../base/memory';
import { afterLastEither, find, skipBlanks } from '../../base/search';
import {
  EVENT_EXCEPTION,
  EVENT_LEVEL,
  EVENT_LOGGER,
  EVENT_MESSAGE,
  EVENT_THREAD,
  EVENT_TIME,
  EVENT_TIME_TEXT,
  LINE_FIELD,
  NO_DATE_ORDER,
  NO_LEVEL,
  SPELLED_AS_WORD,
  TIME_AMONG_WORDS,
  TIME_AT_START,
  WRITTEN_FIELD,
} from '../../codes';
import { inZoneOfStamp } from '../../columns/times';
import { DAY_SECONDS, daysOfDate, SECOND } from '../../time/calendar';
import { leading } from '../../time/leading-time';
import { instantOf, takeBareWallClock } from '../../time/read-time';
import { timeOfText } from '../../time/time-of-text';
import { isWanted, scanner } from '../scanner';
import { clearFields, fieldOf, firstLineEnd, nextLineStart, setField } from '../state';
import { hasMetStamp, stampOf } from '../wrappings';
import { yearOf } from '../years';
import { findException } from './exceptions';
import { head } from './head';
import { findLevel, openingLevel } from './head-level';
import { readNames } from './head-names';
import { assumeNoTime, findTime } from './head-time';

/** Of a time that has been read to its end. It is NULL where the date is not known. */
export function instantOfLeadingTime(): i64 {
  const month = leading.month;
  const days = month === 0 ? leading.days : daysOfDate(yearOf(month, leading.day, leading.clock), month, leading.day);
  return days === NULL ? NULL : instantOf(days * DAY_SECONDS + leading.clock, leading.offset) * SECOND + leading.micros;
}

function timeOfHead(written: i64): i64 {
  takeBareWallClock();
  const time = head.isCount ? timeOfText(head.timeStart, head.timeEnd, NO_DATE_ORDER) : instantOfLeadingTime();
  return hasMetStamp ? inZoneOfStamp(time, written) : time;
}

/** From a line in which `findTime` has just found a time. The row has that line as it is written. */
// @inline
export function fillFromHead(start: usize, end: usize, row: usize): void {
  findLevel(start, end);
  setField(row, EVENT_LEVEL, nameOfLevel(head.level));
  if (scanner.lastWantedField > EVENT_LEVEL) fillAfterLevel(start, end, row);
}

function fillAfterLevel(start: usize, end: usize, row: usize): void {
  setField(row, EVENT_TIME_TEXT, spanOrNull(head.timeStart, head.timeEnd));
  if (isWanted(EVENT_TIME)) setField(row, EVENT_TIME, timeOfHead(fieldOf(row, WRITTEN_FIELD)));
  if (scanner.lastWantedField <= EVENT_TIME) return;
  // Rails ends a request's first line with its time.
  const isTimeLast = head.timeEnd === end && scanner.eventStart === TIME_AMONG_WORDS;
  setField(row, EVENT_MESSAGE, span(isTimeLast ? start : readNames(end), end));
  setField(row, EVENT_LOGGER, head.logger);
  setField(row, EVENT_THREAD, head.thread);
}

/** From a line with no time. It may still begin with a level, or with a whole head if a container's runtime has stamped it. */
export function fillFromOtherLine(start: usize, end: usize, row: usize): void {
  clearFields(row, EVENT_LEVEL, EVENT_THREAD);
  setField(row, EVENT_MESSAGE, span(start, end));
  setField(row, EVENT_LEVEL, nameOfLevel(openingLevel(start, end)));
  if (!hasMetStamp || stampOf(fieldOf(row, WRITTEN_FIELD)) === NULL) return;
  assumeNoTime(start);
  findLevel(start, end);
  setField(row, EVENT_LEVEL, nameOfLevel(head.level));
}

/** For the scanners of plain lines. */
export function fillFromLine(row: usize): void {
  const text = withoutColours(fieldOf(row, LINE_FIELD));
  if (findTime(startOf(text), endOf(text))) fillFromHead(startOf(text), endOf(text), row);
  else fillFromOtherLine(startOf(text), endOf(text), row);
}

/** The time that each line begins with, for scanners that do not seek one. They know no year for a date that has none. */
export function leadingTimes(lines: Column, written: Column, rows: usize): Column {
  scanner.eventStart = TIME_AT_START;
  scanner.dateOrder = NO_DATE_ORDER;
  const result = newColumn(rows);
  for (let row: usize = 0; row < rows; row++) {
    const line = cellAt(lines, row);
    const isFound = findTime(startOf(line), endOf(line));
    if (isFound) findLevel(startOf(line), endOf(line));
    setCell(result, row, isFound && leading.month === 0 ? timeOfHead(cellAt(written, row)) : NULL);
  }
  return result;
}

/** Once the row's line is the whole event. Its first line has so many bytes. */
// @inline
export function fillFromBody(row: usize, firstLineBytes: usize): void {
  const event = fieldOf(row, LINE_FIELD);
  const end = endOf(event);
  const firstEnd = startOf(event) + firstLineBytes;
  if (fieldOf(row, EVENT_LEVEL) === NULL && firstEnd < end) takeSecondLine(row, firstEnd, end);
  if (isWanted(EVENT_EXCEPTION))
    setField(row, EVENT_EXCEPTION, findException(fieldOf(row, EVENT_MESSAGE), min(nextLineStart(firstEnd), end), end));
  if (firstEnd < end && isWanted(EVENT_MESSAGE)) takeLateMessage(row, firstEnd, end);
}

/** Rails logs an error under a head that has no text, or only the request's tags. */
function takeLateMessage(row: usize, firstEnd: usize, end: usize): void {
  const message = fieldOf(row, EVENT_MESSAGE);
  if (hasOwnText(startOf(message), endOf(message))) return;
  for (let line = nextLineStart(firstEnd); line < end; ) {
    const lineEnd = firstLineEnd(line, end);
    if (hasOwnText(line, lineEnd)) {
      setField(row, EVENT_MESSAGE, span(skipBlanks(line, lineEnd), lineEnd));
      return;
    }
    line = nextLineStart(lineEnd);
  }
}

/** Besides blanks, and tags in brackets that are one word each. */
function hasOwnText(start: usize, end: usize): bool {
  let at = skipBlanks(start, end);
  while (at < end && byteAt(at) === OPEN_BRACKET) {
    const wordEnd = find(at, end, SPACE);
    if (byteAt(wordEnd - 1) !== CLOSE_BRACKET) break;
    at = skipBlanks(wordEnd, end);
  }
  return at < end;
}

/** java.util.logging ends its first line with a class and a method, and goes on with `LEVEL: text`. */
function takeSecondLine(row: usize, firstEnd: usize, end: usize): void {
  const start = nextLineStart(firstEnd);
  const lineEnd = firstLineEnd(start, end);
  const colon = find(start, lineEnd, COLON);
  const isLevel = colon < lineEnd && (isCapital(byteAt(colon - 1)) || byteAt(start) >= 0x80);
  const level = isLevel ? levelOfWord(start, colon, SPELLED_AS_WORD) : NO_LEVEL;
  const line = startOf(fieldOf(row, LINE_FIELD));
  const method = afterLastEither(line, firstEnd, SPACE, SPACE);
  const source = afterLastEither(line, max(method, line + 1) - 1, SPACE, SPACE);
  if (level === NO_LEVEL || source === line) return;
  // A class in no package is known only by its place after the clock.
  const followsClock =
    source > line + 3 && (startsWith(source - 3, source, 'AM ') || startsWith(source - 3, source, 'PM '));
  if (followsClock) setField(row, EVENT_LOGGER, span(source, method - 1));
  else if (find(source, firstEnd, DOT) === firstEnd) return;
  setField(row, EVENT_LEVEL, nameOfLevel(level));
  setField(row, EVENT_MESSAGE, span(skipBlanks(colon + 1, lineEnd), lineEnd));
}
