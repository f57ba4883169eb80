// Most syslog times have no year, nor have some programs'. Each gets the last one that does not put it past a latest time, which is set here for
// a whole file. So no record's year depends on the record before it.

import { SECOND, SECONDS_PER_DAY, startOfDay } from '../../time/calendar.ts';
import type { Zone } from '../../time/zone.ts';
import { field } from '../format.ts';
import type { FileSetup } from '../scanner/scanner.ts';
import { yearlessTimeField } from '../scanner/setup.ts';
import type { Fit } from './detect.ts';

type Years = NonNullable<FileSetup['years']>;

/** Days are counted from 0 in a year that has every date, and that no log names. */
const LEAP_YEAR = 1904;
const YEAR_DAYS = 366;
const HALF_YEAR = YEAR_DAYS / 2;
/** Lines may be this many days out of order. */
const SLACK = 7;
/** A file that begins so soon after the one before it goes on from that. */
const LONGEST_PAUSE = 62;

/** A clock may be wrong, or in another zone, but no record is over a day later than its file's last change. */
export function yearsUpTo(changedMs: number, local: Zone): Years {
  const seconds = Math.floor(changedMs / 1000) + SECONDS_PER_DAY;
  return { latest: seconds + local.offsetAt(seconds), isGuessed: true };
}

function yearlessDaysOf({ sample, layout: { scanner } }: Fit): number[] {
  const time = yearlessTimeField(scanner);
  if (time === undefined) return [];
  const newYear = startOfDay(LEAP_YEAR, 1, 1);
  const years = { latest: newYear + YEAR_DAYS * SECONDS_PER_DAY - 1, isGuessed: false };
  return sample
    .fields(scanner, [field(time, 'time')], { years })
    .map(([time]) => Math.floor((Number(time ?? Number.NaN) / SECOND - newYear) / SECONDS_PER_DAY))
    .filter((day) => day >= 0 && day < YEAR_DAYS);
}

/** Whether the days go forward, with one New Year among them at most. */
function runForward(days: readonly number[]): boolean {
  const setBacks = days
    .slice(1)
    .flatMap((day, index) => ((days[index] as number) - day > SLACK ? (days[index] as number) - day : []));
  return setBacks.length <= 1 && setBacks.every((setBack) => setBack >= HALF_YEAR);
}

/** The first day of the twelve months that a file lies in. It is negative where that is in the year before its first record's. */
function firstDayOf(sampled: readonly number[]): number {
  const [first = 0] = sampled;
  // A router writes Jan 1 until it has learned the time.
  const days = sampled.filter((day, index) => index === 0 || day > 0);
  if (runForward(days)) return Math.max(first - SLACK, 0);
  const leaps = days.filter((day, index) => Math.abs(day - (days[index - 1] ?? day)) > HALF_YEAR);
  if (leaps.length <= 1 && runForward(days.toReversed())) return first + SLACK + 1 - YEAR_DAYS;
  // Lines in no order cross New Year if they leave the middle of the year empty.
  const sorted = days.toSorted((one, other) => one - other);
  const start = sorted.find((day, index) => day - (sorted[index - 1] ?? day) > HALF_YEAR);
  return start === undefined ? 0 : start - SLACK - (first < start ? YEAR_DAYS : 0);
}

/** For the files of one input, in their order, where `year` is that of the first record. */
export function yearsFrom(year: number, fits: readonly Fit[]): Years[] {
  let before: { year: number; days: readonly number[] } | undefined;
  return fits.map((fit) => {
    const days = yearlessDaysOf(fit);
    const [first = 0] = days;
    const [firstBefore = 0, lastBefore = 0] = [before?.days[0], before?.days.at(-1)];
    const pause = (first - lastBefore + YEAR_DAYS) % YEAR_DAYS;
    const goesOn = before !== undefined && days.length > 0 && pause <= LONGEST_PAUSE;
    const ownYear = before && goesOn ? before.year + Number(first < firstBefore - HALF_YEAR) : year;
    if (days.length > 0) before = { year: ownYear, days };
    const firstDay = firstDayOf(days);
    const date = new Date(startOfDay(LEAP_YEAR, 1, 1 + ((firstDay + YEAR_DAYS) % YEAR_DAYS)) * 1000);
    const end = startOfDay(ownYear + Number(firstDay >= 0), date.getUTCMonth() + 1, date.getUTCDate());
    return { latest: end - 1, isGuessed: false };
  });
}
