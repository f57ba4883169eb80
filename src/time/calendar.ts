// Calendar arithmetic with no zone. A wall-clock time is counted like a UTC one, from 1970-01-01 00:00.

export const SECOND = 1_000_000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;
export const WEEK = 7 * DAY;
export const SECONDS_PER_DAY = 86_400;

export type Integer = number | bigint;

/** An integer in the form that a `Value` takes: a `number` while that is exact. */
export function narrow(value: bigint): Integer {
  return Number.isSafeInteger(Number(value)) ? Number(value) : value;
}

export function modulo(value: number, divisor: number): number {
  return ((value % divisor) + divisor) % divisor;
}

/** Microseconds pass 2^53 in the year 2255, so times are taken apart before any arithmetic. */
export function splitTime(time: Integer): [seconds: number, microseconds: number] {
  if (typeof time === 'number') return [Math.floor(time / SECOND), modulo(time, SECOND)];
  const fraction = modulo(Number(time % BigInt(SECOND)), SECOND);
  return [Number((time - BigInt(fraction)) / BigInt(SECOND)), fraction];
}

export function joinTime(seconds: number, microseconds = 0): Integer {
  const time = seconds * SECOND + microseconds;
  return Number.isSafeInteger(time) ? time : BigInt(seconds) * BigInt(SECOND) + BigInt(microseconds);
}

/** The seconds at which a day starts. Months count from 1, and a month or day out of range carries over. */
export function startOfDay(year: number, month: number, day: number): number {
  // Date.UTC would read the years 0 to 99 as 1900 to 1999.
  return new Date(0).setUTCFullYear(year, month - 1, day) / 1000;
}

export function daysInMonth(year: number, month: number): number {
  return (startOfDay(year, month + 1, 1) - startOfDay(year, month, 1)) / SECONDS_PER_DAY;
}

export interface CalendarTime {
  year: number;
  month: number;
  day: number;
  hour: number;
  minute: number;
  second: number;
}

/** Wall-clock seconds, or undefined for a time that no calendar has. 24:00:00 is the end of a day. */
export function wallSeconds({ year, month, day, hour, minute, second }: CalendarTime): number | undefined {
  const ofDay = hour * 3600 + minute * 60 + second;
  const isDate = month >= 1 && month <= 12 && day >= 1 && day <= daysInMonth(year, month);
  const isTime = minute < 60 && second < 60 && ofDay <= SECONDS_PER_DAY;
  return isDate && isTime ? startOfDay(year, month, day) + ofDay : undefined;
}

// The functions below take a Date whose UTC fields show the wall clock.

export function daysSince1970(wall: Date): number {
  return Math.floor(wall.getTime() / (SECONDS_PER_DAY * 1000));
}

export function monthsSinceYearZero(wall: Date): number {
  return wall.getUTCFullYear() * 12 + wall.getUTCMonth();
}

export function dayOfYear(wall: Date): number {
  return daysSince1970(wall) - startOfDay(wall.getUTCFullYear(), 1, 0) / SECONDS_PER_DAY;
}

export function isoWeekday(wall: Date): number {
  return wall.getUTCDay() || 7;
}

/** An ISO week belongs to the year that has its Thursday. */
export function isoWeek(wall: Date): { year: number; week: number } {
  const thursday = new Date(wall.getTime() + (4 - isoWeekday(wall)) * SECONDS_PER_DAY * 1000);
  return { year: thursday.getUTCFullYear(), week: Math.ceil(dayOfYear(thursday) / 7) };
}

export const MONTH_NAMES =
  'January February March April May June July August September October November December'.split(' ');
export const WEEKDAY_NAMES = 'Sunday Monday Tuesday Wednesday Thursday Friday Saturday'.split(' ');
