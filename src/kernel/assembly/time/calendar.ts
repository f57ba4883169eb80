// The Gregorian calendar.

export const SECOND: i64 = 1_000_000;
export const DAY_SECONDS: i64 = 86_400;
/** A year that has every date. */
export const LEAP_YEAR = 2000;

// Counting years from 1 March puts the leap day last, and the calendar then repeats every era of 400 years.
const ERA_DAYS: i64 = 146_097;
const DAYS_BEFORE_1970: i64 = 719_468;

// @inline
export function floorDivide(value: i64, divisor: i64): i64 {
  return (value < 0 ? value - divisor + 1 : value) / divisor;
}

export function isDate(year: i32, month: i32, day: i32): bool {
  if (month < 1 || month > 12 || day < 1) return false;
  if (month !== 2) return day <= 30 + ((month + (month >> 3)) & 1);
  return day <= (year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0) ? 29 : 28);
}

/** Days since 1970, for a year from 1 on. */
export function daysOfDate(year: i32, month: i32, day: i32): i64 {
  const years = month <= 2 ? year - 1 : year;
  const months = month <= 2 ? month + 9 : month - 3;
  const days = years * 365 + years / 4 - years / 100 + years / 400 + (153 * months + 2) / 5 + day - 1;
  return <i64>days - DAYS_BEFORE_1970;
}

/** The date as the decimal number yyyymmdd. */
export function dateOfDays(days: i64): i64 {
  const era = floorDivide(days + DAYS_BEFORE_1970, ERA_DAYS);
  const dayOfEra = <i32>(days + DAYS_BEFORE_1970 - era * ERA_DAYS);
  const years = (dayOfEra - dayOfEra / 1460 + dayOfEra / 36_524 - dayOfEra / 146_096) / 365;
  const dayOfYear = dayOfEra - (years * 365 + years / 4 - years / 100);
  const months = (5 * dayOfYear + 2) / 153;
  const month = months < 10 ? months + 3 : months - 9;
  const year = era * 400 + years + <i64>(month <= 2);
  return year * 10_000 + month * 100 + dayOfYear - (153 * months + 2) / 5 + 1;
}
