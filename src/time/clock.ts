// The wall clock on which a run shows its times, cuts them into days, and reads its literals.
//
// Unless --tz sets it, it is the log's own. It starts at the first record's offset. A later record with another offset
// moves it if some place with summer time explains both, and is otherwise from another zone.

import { RunError } from '../base/errors.ts';
import type { ClockState, Settings } from '../plan/settings.ts';
import { type Integer, joinTime, splitTime } from './calendar.ts';
import { offsetText, SUMMER_TIME_ZONES, Zone } from './zone.ts';

/** About 250,000 years, which both a Date and 64 bits of microseconds can hold. */
const FARTHEST_SECOND = 8e12;

export function inRange(seconds: number): number {
  if (Math.abs(seconds) <= FARTHEST_SECOND) return seconds;
  throw new RunError('A time is over 250,000 years from 1970. Check the unit of the number that it was made from.');
}

/** What the clock shows at one instant. */
export interface Reading {
  /** Its UTC fields hold the wall clock, to the second. */
  readonly wall: Date;
  readonly microseconds: number;
  readonly offset: number;
  readonly zone: string;
}

/** All that a clock has learnt. */
export interface ClockRecord extends ClockState {
  readonly hasMovedStarts: boolean;
  readonly earliestStart: number | undefined;
}

export class Clock {
  /** A new object whenever the clock has moved. */
  zone: Zone;
  /** Where a record's time has no offset, it is read in this zone. */
  readonly local: Zone;
  /** Whether the clock has moved the start of a day, or the like, after that was worked out. */
  hasMovedStarts = false;
  private sightings: ClockState['sightings'];
  /** The zones with summer time that agree with all sightings. */
  private candidates: Zone[] | undefined;
  private earliestStart = Infinity;

  constructor({ clock, localZone }: Pick<Settings, 'clock' | 'localZone'>) {
    this.zone = new Zone(clock.zone);
    this.sightings = clock.sightings;
    this.local = new Zone(localZone);
  }

  /** A clock that never moves. */
  static of(zone: string): Clock {
    return new Clock({ clock: { zone }, localZone: zone });
  }

  get state(): ClockState {
    return { zone: this.zone.name, sightings: this.sightings };
  }

  set state({ zone, sightings }: ClockState) {
    if (zone !== this.zone.name) this.zone = new Zone(zone);
    this.sightings = sightings;
    this.candidates = undefined;
  }

  /** Takes note of a record's time, and of its offset if it has one. Tells whether that has moved the clock. */
  see(utcSeconds: number, offset: number | undefined): boolean {
    const { sightings } = this;
    const [first] = sightings ?? [];
    if (sightings && !first) {
      this.state =
        offset === undefined
          ? { zone: this.local.name }
          : { zone: offsetText(offset), sightings: [[utcSeconds, offset]] };
      return true;
    }
    if (!sightings || !first || offset === undefined || offset === this.zone.offsetAt(utcSeconds)) return false;
    this.candidates ??= SUMMER_TIME_ZONES.map((name) => new Zone(name)).filter((zone) =>
      sightings.every(([seconds, seen]) => zone.offsetAt(seconds) === seen),
    );
    const zone = this.candidates.find((candidate) => candidate.offsetAt(utcSeconds) === offset);
    if (!zone) return false;
    this.hasMovedStarts ||= this.earliestStart < zone.periodAt(first[0]).start;
    this.state = { zone: zone.name, sightings: [...sightings, [utcSeconds, offset]] };
    return true;
  }

  /** Takes note of what a later part of the log has shown to another thread's clock. */
  adopt({ sightings }: ClockState): void {
    if (!sightings) this.see(0, undefined);
    for (const [utcSeconds, offset] of sightings ?? []) this.see(utcSeconds, offset);
  }

  get record(): ClockRecord {
    const { state, hasMovedStarts, earliestStart } = this;
    return { ...state, hasMovedStarts, earliestStart: Number.isFinite(earliestStart) ? earliestStart : undefined };
  }

  /** Goes on where another thread's clock has got to. */
  takeOver(record: ClockRecord): void {
    this.noteStart(record.earliestStart ?? Infinity);
    this.hasMovedStarts ||= record.hasMovedStarts;
    this.adopt(record);
  }

  /** A result now rests on the clock's offset at this instant. */
  noteStart(utcSeconds: number): void {
    this.earliestStart = Math.min(this.earliestStart, utcSeconds);
  }

  read(time: Integer): Reading {
    const [seconds, microseconds] = splitTime(time);
    const offset = this.zone.offsetAt(inRange(seconds));
    return { wall: new Date((seconds + offset) * 1000), microseconds, offset, zone: this.zone.name };
  }

  /** The instant at which the clock shows the given time. */
  instant(wallSeconds: number, microseconds?: number): Integer {
    return joinTime(this.zone.toUtc(inRange(wallSeconds)), microseconds);
  }
}
