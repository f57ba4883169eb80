// The times of records, from text, and the buckets that times fall into.

import { Column, cellAt, endOf, NULL, setCell, startOf } from '../base/cells';
import { newColumn } from '../base/memory';
import { skipBlanks, trimEnd } from '../base/search';
import { hasMetStamp, stampOf } from '../scan/wrappings';
import { floorDivide, SECOND } from '../time/calendar';
import { hadOffset, takeBareWallClock } from '../time/read-time';
import { timeOfText, timeOfValue } from '../time/time-of-text';
import { offsetOfTime, periodEnd, periodStart, utcOfWallClock } from '../time/zones';

const ZONE_STEP: i64 = 1800;
const LARGEST_OFFSET: i64 = 14 * 3600;
/** How far a line's own time may be from its stamp, in seconds, and still be of the same moment. */
const STAMP_DELAY: i64 = 120;

/** A container has its own zone. Where the time just read from a line had no offset, the line's stamp shows that. */
export function inZoneOfStamp(time: i64, written: i64): i64 {
  const wallClock = takeBareWallClock();
  const stamp = wallClock === NULL || time === NULL ? NULL : stampOf(written);
  const taken = stamp === NULL ? NULL : timeOfValue(startOf(stamp), endOf(stamp));
  if (taken === NULL || !hadOffset()) return time;
  const ahead = wallClock - taken / SECOND;
  const offset = floorDivide(ahead + ZONE_STEP / 2, ZONE_STEP) * ZONE_STEP;
  const isSameMoment = abs(ahead - offset) <= STAMP_DELAY && abs(offset) <= LARGEST_OFFSET;
  return isSameMoment ? (wallClock - offset) * SECOND + (time % SECOND) : time;
}

/** Fills the NULLs of `times` from the texts that are times, and gives how many are left. */
export function fillRecordTimes(times: Column, texts: Column, written: Column, dateOrder: i32, rows: usize): Column {
  let left: usize = 0;
  for (let row: usize = 0; row < rows; row++) {
    if (cellAt(times, row) !== NULL) continue;
    const text = cellAt(texts, row);
    const start: usize = text === NULL ? 0 : skipBlanks(startOf(text), endOf(text));
    takeBareWallClock();
    const time = text === NULL ? NULL : timeOfText(start, trimEnd(start, endOf(text)), dateOrder);
    setCell(times, row, hasMetStamp ? inZoneOfStamp(time, cellAt(written, row)) : time);
    left += <usize>(time === NULL);
  }
  return left;
}

/** The time of each line's wrapping. Its offset is the runtime's, and so says nothing of the log's clock. */
export function wrappingTimes(lines: Column, rows: usize): Column {
  const result = newColumn(rows);
  for (let row: usize = 0; row < rows; row++) {
    const stamp = stampOf(cellAt(lines, row));
    setCell(result, row, stamp === NULL ? NULL : timeOfValue(startOf(stamp), endOf(stamp)));
  }
  return result;
}

/** NULL is less than any time, and so takes the latest before it. */
export function runningMaxima(times: Column, before: i64, rows: usize): Column {
  const result = newColumn(rows);
  let latest = before;
  for (let row: usize = 0; row < rows; row++) {
    latest = max(latest, cellAt(times, row));
    setCell(result, row, latest);
  }
  return result;
}

let earliest: i64 = 0;

/** The earliest start that `floorTimes` last gave, in microseconds. */
export function earliestBucket(): f64 {
  return <f64>earliest;
}

/** The start of each time's bucket on the zone's wall clock. The width and origin are the first cells of columns. */
export function floorTimes(column: Column, widths: Column, origins: Column, rows: usize): Column {
  const result = newColumn(rows);
  const width = cellAt(widths, 0);
  const origin = cellAt(origins, 0);
  // Times mostly come in order, so the instants that share the last one's bucket and offset save the slow divisions.
  let from: i64 = 0;
  let length: u64 = 0;
  let start = NULL;
  earliest = i64.MAX_VALUE;
  for (let row: usize = 0; row < rows; row++) {
    const time = cellAt(column, row);
    if (<u64>(time - from) >= length && time !== NULL) {
      const offset = offsetOfTime(time);
      const bucket = origin + floorDivide(time + <i64>offset * SECOND - origin, width) * width;
      const first = bucket - <i64>offset * SECOND;
      from = max(first, periodStart());
      length = max<i64>(min(first + width, periodEnd()) - from, 0);
      start = startOfBucket(bucket, offset);
      earliest = min(earliest, start);
    }
    setCell(result, row, select(NULL, start, time === NULL));
  }
  return result;
}

/** An hour that a change of clocks repeats is two buckets, so a time's own offset is kept where it holds. */
function startOfBucket(wallClock: i64, offset: i32): i64 {
  const seconds = floorDivide(wallClock, SECOND);
  const start = offsetOfTime((seconds - offset) * SECOND) === offset ? seconds - offset : utcOfWallClock(seconds);
  return wallClock + (start - seconds) * SECOND;
}
