// Values other than text, as every output type shows them. Each writer gives the end of what it wrote.

import { byteAt, COLON, DASH, DOT, PLUS, SPACE, writeByte, writeWord, ZERO } from '../base/ascii';
import { Column, cellAt, floatOf, NULL, setCell, span } from '../base/cells';
import { writePadded, writeUnsigned } from '../base/digits';
import { copyBytes, newColumn, scratch } from '../base/memory';
import { floatOfNumber, integerOfNumber } from '../base/numbers';
import { BOOLEAN, DATE, FLOAT, INTEGER, NO_OFFSET, NUMBER, TIME } from '../codes';
import { writeFloat } from '../host';
import { DAY_SECONDS, dateOfDays, floorDivide, SECOND } from '../time/calendar';
import { offsetOfTime } from '../time/zones';

export const MOST_PRINTED_BYTES: usize = 64;
const LARGEST_EXACT_FLOAT: f64 = 9007199254740992;

export function printColumn(type: i32, column: Column, rows: usize): Column {
  const result = newColumn(rows);
  let at = scratch(rows * MOST_PRINTED_BYTES);
  for (let row: usize = 0; row < rows; row++) {
    const cell = cellAt(column, row);
    const start = at;
    if (cell !== NULL) at = printCell(at, type, cell);
    setCell(result, row, cell === NULL ? NULL : span(start, at));
  }
  return result;
}

// @inline
export function printCell(at: usize, type: i32, cell: i64): usize {
  return type === INTEGER ? printInteger(at, cell) : printOther(at, type, cell);
}

function printOther(at: usize, type: i32, cell: i64): usize {
  switch (type) {
    case BOOLEAN:
      return writeWord(at, cell ? 'true' : 'false');
    case FLOAT:
      return printFloat(at, floatOf(cell));
    case NUMBER: {
      const integer = integerOfNumber(cell);
      return integer === NULL ? printFloat(at, floatOfNumber(cell)) : printInteger(at, integer);
    }
    case TIME:
      return printTime(at, cell);
    case DATE:
      return printDate(at, cell);
    default:
      return printInterval(at, cell);
  }
}

// @inline
function printInteger(at: usize, value: i64): usize {
  return writeUnsigned(value < 0 ? writeByte(at, DASH) : at, abs(value));
}

function printFloat(at: usize, value: f64): usize {
  if (trunc(value) === value && abs(value) < LARGEST_EXACT_FLOAT) return printInteger(at, <i64>value);
  if (isFinite(value)) return writeFloat(at, value);
  return writeWord(at, isNaN(value) ? 'nan' : value > 0 ? 'inf' : '-inf');
}

function printDate(start: usize, days: i64): usize {
  const date = dateOfDays(days);
  const year = floorDivide(date, 10_000);
  const monthAndDay = date - year * 10_000;
  let at = year >= 0 && year < 1000 ? writePadded(start, year, 4) : printInteger(start, year);
  at = writePadded(writeByte(at, DASH), monthAndDay / 100, 2);
  return writePadded(writeByte(at, DASH), monthAndDay % 100, 2);
}

/** `HH:MM:SS`, and a fraction where there is one. */
function printClock(start: usize, micros: i64): usize {
  const seconds = micros / SECOND;
  let at = writePadded(start, seconds / 3600, 2);
  at = writePadded(writeByte(at, COLON), (seconds / 60) % 60, 2);
  at = writePadded(writeByte(at, COLON), seconds % 60, 2);
  if (micros === seconds * SECOND) return at;
  at = writePadded(writeByte(at, DOT), micros - seconds * SECOND, 6);
  while (byteAt(at - 1) === ZERO) at--;
  return at;
}

// Times mostly come in order, so the text of the last minute is kept, and only its seconds are written anew.
const MINUTE_TEXT = memory.data(64, 16);
/** The seconds of a time with no fraction start this far before its end: `SS+HH:MM`. */
const SECONDS_FROM_END: usize = 8;
let knownMinute: i64 = 0;
let knownOffset = NO_OFFSET;
let minuteLength: usize = 0;

function printTime(start: usize, time: i64): usize {
  // ISO 8601 has no offset with seconds, which zones had before standard time.
  const minutes = offsetOfTime(time) / 60;
  if (<u64>(time - knownMinute) >= <u64>(60 * SECOND) || minutes !== knownOffset) {
    knownMinute = floorDivide(time, 60 * SECOND) * 60 * SECOND;
    knownOffset = minutes;
    minuteLength = printInFull(MINUTE_TEXT, knownMinute, minutes) - MINUTE_TEXT;
  }
  const micros = <u32>(time - knownMinute);
  if (micros % <u32>SECOND !== 0) return printInFull(start, time, minutes);
  const seconds = micros / <u32>SECOND;
  copyBytes(start, MINUTE_TEXT, minuteLength);
  store<u16>(start + minuteLength - SECONDS_FROM_END, (ZERO + seconds / 10) | ((ZERO + (seconds % 10)) << 8));
  return start + minuteLength;
}

function printInFull(start: usize, time: i64, minutes: i32): usize {
  const wallClock = time + <i64>minutes * 60 * SECOND;
  const days = floorDivide(wallClock, DAY_SECONDS * SECOND);
  let at = printClock(writeWord(printDate(start, days), 'T'), wallClock - days * DAY_SECONDS * SECOND);
  at = writePadded(writeByte(at, minutes < 0 ? DASH : PLUS), abs(minutes) / 60, 2);
  return writePadded(writeByte(at, COLON), abs(minutes) % 60, 2);
}

/** `2 days 03:04:05`, as DuckDB shows a difference of times. */
function printInterval(start: usize, micros: i64): usize {
  const days = micros / (DAY_SECONDS * SECOND);
  const rest = micros - days * DAY_SECONDS * SECOND;
  let at = start;
  if (days !== 0) at = writeWord(printInteger(at, days), abs(days) === 1 ? ' day' : ' days');
  if (days !== 0 && rest === 0) return at;
  if (days !== 0) at = writeByte(at, SPACE);
  return printClock(rest < 0 ? writeByte(at, DASH) : at, abs(rest));
}
