// The year of a time that has none: the last one that does not put it after a latest time, which holds for a whole file.

import { SAW_YEARLESS_TIME } from '../codes';
import { DAY_SECONDS, dateOfDays, daysOfDate, floorDivide, isDate } from '../time/calendar';
import { noteSighting } from '../time/zones';
import { Scanner, scanner } from './scanner';

/** In seconds on the wall clock. */
export function setLatestTime(target: Scanner, wallClock: f64): void {
  target.latestTime = <i64>wallClock;
  target.latestYear = <i32>(dateOfDays(floorDivide(target.latestTime, DAY_SECONDS)) / 10_000);
}

/** The date must be one that some year has. */
export function yearOf(month: i32, day: i32, clock: i64): i32 {
  noteSighting(SAW_YEARLESS_TIME);
  let year =
    scanner.latestYear - <i32>(daysOfDate(scanner.latestYear, month, day) * DAY_SECONDS + clock > scanner.latestTime);
  while (!isDate(year, month, day)) year--;
  return year;
}
