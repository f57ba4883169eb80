// Time zones. A zone is named by IANA or as `+HH:MM`, and an offset is in seconds east of UTC.

import { UsageError } from '../base/errors.ts';
import { SECONDS_PER_DAY } from './calendar.ts';

const OFFSET = /^(?:UTC|GMT)?([+-])(\d\d?)(?::?([0-5]\d))?$/i;
const LARGEST_OFFSET = 18 * 3600;
const LAST_DATE_SECOND = 8.64e12 - 1;
const MOST_CACHED_DAYS = 100_000;

/** One place for each pair of offsets and each rule of summer time since 2010, the most used first. */
export const SUMMER_TIME_ZONES = `Europe/Berlin America/New_York America/Chicago America/Los_Angeles Europe/London
  Europe/Athens America/Denver Australia/Sydney Pacific/Auckland America/Halifax Australia/Adelaide America/Anchorage
  America/St_Johns America/Santiago Asia/Jerusalem Africa/Cairo Africa/Casablanca Asia/Beirut Europe/Chisinau
  Atlantic/Azores America/Havana America/Sao_Paulo America/Mexico_City America/Mazatlan America/Asuncion Asia/Tehran
  Asia/Amman Asia/Gaza Europe/Moscow America/Adak America/Nuuk America/Miquelon Australia/Lord_Howe Pacific/Chatham
  Pacific/Norfolk Pacific/Easter Pacific/Fiji`.split(/\s+/);

/** As in `CET-1CEST,M3.5.0,M10.5.0/3`: the hours west of Greenwich, and the months of the changes. */
const POSIX_ZONE = /^(?:[a-z]{3,}|<.+?>)([+-]?)(\d\d?(?::\d\d)?)(?:$|[a-z<].*,M(\d+)\..*,M(\d+)\.)/i;

/** The offset of a zone that never changes it, or undefined for a zone with rules. */
export function fixedOffset(name: string): number | undefined {
  if (/^(?:UTC|GMT|Z)$/i.test(name)) return 0;
  const [, sign, hours, minutes = 0] = OFFSET.exec(name) ?? [];
  if (hours === undefined) return undefined;
  const size = Number(hours) * 3600 + Number(minutes) * 60;
  return sign === '-' ? 0 - size : size;
}

/** An offset as `+HH:MM`. */
export function offsetText(offset: number): string {
  return `${offset < 0 ? '-' : '+'}${new Date(Math.abs(offset) * 1000).toISOString().slice(11, 16)}`;
}

/** The zone that a text names, or undefined if it names none. */
export function findZone(text: string): string | undefined {
  const offset = fixedOffset(text);
  if (offset !== undefined) {
    if (Math.abs(offset) > LARGEST_OFFSET) return undefined;
    return /\d/.test(text) ? offsetText(offset) : 'UTC';
  }
  try {
    return new Temporal.ZonedDateTime(0n, text).timeZoneId;
  } catch {
    return undefined;
  }
}

/** Node takes most zones that TZ spells out for UTC. One with summer time is known by the place that has its rule. */
function spelledZone(text: string): string | undefined {
  const [, sign, hours, firstMonth, lastMonth] = POSIX_ZONE.exec(text) ?? [];
  const offset = hours === undefined ? undefined : findZone(`${sign === '-' ? '+' : '-'}${hours}`);
  if (offset === undefined || firstMonth === undefined) return offset;
  const { year } = Temporal.Now.plainDateISO();
  const changeIn = (timeZone: string, month: number) => {
    const before = Temporal.ZonedDateTime.from({ year, month, day: 1, timeZone });
    const after = before.getTimeZoneTransition('next');
    return after?.year === year && after.month === month ? { before, after } : undefined;
  };
  return SUMMER_TIME_ZONES.find(
    (name) =>
      changeIn(name, Number(firstMonth))?.before.offset === offset &&
      changeIn(name, Number(lastMonth))?.after.offset === offset,
  );
}

export function machineZone(): string {
  const spelled = spelledZone(process.env.TZ ?? '');
  if (spelled !== undefined) return spelled;
  const now = new Date();
  const offset = 0 - now.getTimezoneOffset() * 60;
  const name = findZone(Temporal.Now.timeZoneId());
  // Node may know the offset and no name.
  return name !== undefined && new Zone(name).offsetAt(now.getTime() / 1000) === offset ? name : offsetText(offset);
}

/** The zone that --tz names. */
export function resolveZone(text: string): string {
  const zone = text.toLowerCase() === 'local' ? machineZone() : findZone(text);
  if (zone !== undefined) return zone;
  throw new UsageError(
    `Unknown time zone '${text}'. Give an IANA name such as Asia/Shanghai, an offset such as +08:00, or local.`,
  );
}

/** The seconds from `start` up to `end`, in which a zone keeps one offset. */
export interface Period {
  readonly start: number;
  readonly end: number;
  readonly offset: number;
}

const holds = ({ start, end }: Period, seconds: number) => seconds >= start && seconds < end;

export class Zone {
  readonly name: string;
  private period: Period;
  private readonly periodsByDay = new Map<number, Period>();

  constructor(name: string) {
    this.name = name;
    const offset = fixedOffset(name);
    this.period = offset === undefined ? { start: 0, end: 0, offset: 0 } : { start: -Infinity, end: Infinity, offset };
  }

  periodAt(utcSeconds: number): Period {
    if (holds(this.period, utcSeconds)) return this.period;
    const { periodsByDay } = this;
    const day = Math.floor(utcSeconds / SECONDS_PER_DAY);
    const known = periodsByDay.get(day);
    this.period = known && holds(known, utcSeconds) ? known : this.lookUp(utcSeconds);
    if (periodsByDay.size >= MOST_CACHED_DAYS) periodsByDay.clear();
    periodsByDay.set(day, this.period);
    return this.period;
  }

  offsetAt(utcSeconds: number): number {
    return this.periodAt(utcSeconds).offset;
  }

  /** As in DuckDB, a time that comes twice is the later one, and a time that was skipped moves forward by the gap. */
  toUtc(wallSeconds: number): number {
    const later = this.offsetAt(wallSeconds + SECONDS_PER_DAY);
    const isLater = this.offsetAt(wallSeconds - later) === later;
    return wallSeconds - (isLater ? later : this.offsetAt(wallSeconds - SECONDS_PER_DAY));
  }

  private lookUp(utcSeconds: number): Period {
    const second = Math.max(-LAST_DATE_SECOND, Math.min(Math.floor(utcSeconds), LAST_DATE_SECOND));
    // Half a second on, a change at this very second is the previous one.
    const time = Temporal.Instant.fromEpochMilliseconds(second * 1000 + 500).toZonedDateTimeISO(this.name);
    const change = (direction: 'previous' | 'next', never: number) =>
      (time.getTimeZoneTransition(direction)?.epochMilliseconds ?? never) / 1000;
    return {
      start: change('previous', -Infinity),
      end: change('next', Infinity),
      offset: time.offsetNanoseconds / 1e9,
    };
  }
}
