// A whole text as a time. Columns and a query's literals both come through here.
//
// The forms that logs mostly have are read at fixed places, by read-time.ts. Any other is taken apart by time-parts.ts.

import { byteAt, DOT, isDigit, isLetter } from '../base/ascii';
import { floatOf, NULL } from '../base/cells';
import { readUnsigned } from '../base/digits';
import { readDecimal } from '../base/read-number';
import { NO_DATE_ORDER, NO_OFFSET, UNKNOWN_OFFSET } from '../codes';
import { DAY_SECONDS, SECOND } from './calendar';
import { instantOf, instantOfDate, noteCount, readAsRecordTimes, readWholeTime } from './read-time';
import { clearParts, daysOfParts, NONE, parts, readPart } from './time-parts';
import { offsetOfZone } from './zones';

/** A smaller number is a duration or a count sooner than a time before 1973. */
const LEAST_COUNT: i64 = 100_000_000;
const LONGEST_TIME: usize = 80;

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

function readSpelledTime(start: usize, end: usize, dateOrder: i32): i64 {
  if (end - start > LONGEST_TIME || !(isDigit(byteAt(start)) || isLetter(byteAt(start)) || byteAt(start) >= 0x80))
    return NULL;
  clearParts();
  for (let at = start; at < end; ) {
    at = readPart(at, end);
    if (at === 0) return NULL;
  }
  const days = daysOfParts(parts, dateOrder);
  if (days === NULL) return NULL;
  const wallClock = days * DAY_SECONDS + max(parts.clock, 0);
  const isNamed = parts.offset === NO_OFFSET && parts.zoneStart !== 0;
  const offset = isNamed ? offsetOfZone(parts.zoneStart, parts.zoneEnd, wallClock) : parts.offset;
  if (offset === UNKNOWN_OFFSET) return NULL;
  const isBareDate = parts.clock === NONE && offset === NO_OFFSET;
  return (isBareDate ? instantOfDate(wallClock) : instantOf(wallClock, offset)) * SECOND + parts.micros;
}
