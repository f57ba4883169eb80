// The run's two zones, whose rules the host knows: its wall clock, and the local zone of records that have no offset.

import { AMBIGUOUS_OFFSET, NO_OFFSET, SAW_AMBIGUOUS_ZONE, SAW_OTHER_OFFSET } from '../codes';
import { findPeriod, offsetOfName, seeOffset, wallClockToUtc } from '../host';
import { DAY_SECONDS, SECOND } from './calendar';

/** The microseconds in which a zone keeps one offset. The host fills it in. */
@unmanaged
class Period {
  start: f64;
  end: f64;
  offset: f64;
}

const CLOCK = memory.data(offsetof<Period>(), 8);
const LOCAL = memory.data(offsetof<Period>(), 8);
/** No zone's summer time is further than this from its winter time. */
const LARGEST_CHANGE = 3600;
/** Programs write the years 1, 1970 and 9999 for a time that was never set. */
const FIRST_REAL_SECOND: i64 = 365 * DAY_SECONDS;
const LAST_REAL_SECOND: i64 = 8000 * FIRST_REAL_SECOND;

let awaitsFirstRecord = true;
let sightings = 0;

/** The SAW_ bits. */
export function timeSightings(): i32 {
  return sightings;
}

export function noteSighting(bit: i32): void {
  sightings |= bit;
}

export function forgetSightings(): void {
  awaitsFirstRecord = true;
  sightings = 0;
}

/** To be called when the clock has moved. */
export function forgetClock(): void {
  memory.fill(CLOCK, 0, offsetof<Period>());
}

// @inline
function offsetIn(zone: usize, micros: i64): i32 {
  const period = changetype<Period>(zone);
  if (<f64>micros < period.start || <f64>micros >= period.end) findPeriod(zone === LOCAL, <f64>micros, zone);
  return <i32>period.offset;
}

// @inline
export function offsetOfTime(micros: i64): i32 {
  return offsetIn(CLOCK, micros);
}

/** The instants between which the offset that `offsetOfTime` last gave holds. */
export function periodStart(): i64 {
  return <i64>changetype<Period>(CLOCK).start;
}

export function periodEnd(): i64 {
  return <i64>changetype<Period>(CLOCK).end;
}

/** Near a change of offset, a time on the wall may come twice or never, and the host decides. */
// @inline
function utcIn(zone: usize, wallClock: i64): i64 {
  const offset = offsetIn(zone, wallClock * SECOND);
  const period = changetype<Period>(zone);
  const isClear =
    <f64>((wallClock - DAY_SECONDS) * SECOND) >= period.start && <f64>((wallClock + DAY_SECONDS) * SECOND) < period.end;
  return isClear ? wallClock - offset : <i64>wallClockToUtc(zone === LOCAL, <f64>wallClock);
}

export function utcOfWallClock(seconds: i64): i64 {
  return utcIn(CLOCK, seconds);
}

export function utcOfLocalTime(seconds: i64): i64 {
  return utcIn(LOCAL, seconds);
}

/** Tells the host of the first record's time, and of those that may show a change to or from summer time. */
// @inline
export function noteRecordTime(utcSeconds: i64, offset: i32): void {
  if (awaitsFirstRecord || (offset !== NO_OFFSET && offset !== offsetOfTime(utcSeconds * SECOND)))
    noteOffset(utcSeconds, offset);
}

function noteOffset(utcSeconds: i64, offset: i32): void {
  if (utcSeconds < FIRST_REAL_SECOND || utcSeconds > LAST_REAL_SECOND) return;
  const mayMoveClock = awaitsFirstRecord || abs(offset - offsetOfTime(utcSeconds * SECOND)) <= LARGEST_CHANGE;
  awaitsFirstRecord = false;
  if (mayMoveClock && seeOffset(<f64>utcSeconds, offset)) forgetClock();
  if (offset !== NO_OFFSET && offset !== offsetOfTime(utcSeconds * SECOND)) sightings |= SAW_OTHER_OFFSET;
}

/** The instant of a record's time, in seconds. Its offset may be NO_OFFSET. */
// @inline
export function utcOfRecord(wallClock: i64, offset: i32): i64 {
  const seconds = offset === NO_OFFSET ? utcOfLocalTime(wallClock) : wallClock - offset;
  noteRecordTime(seconds, offset);
  return seconds;
}

/** The host's answers for short words, which in a log come again and again. */
@unmanaged
class KnownName {
  text: u32;
  offset: i32;
}

const NAME_SLOT_BITS = 5;
const KNOWN_NAMES = memory.data(offsetof<KnownName>() << NAME_SLOT_BITS, 8);
const LONGEST_ABBREVIATION: usize = 4;

/** The offset of a zone's name. One with several meanings has NO_OFFSET, and any other word UNKNOWN_OFFSET. */
export function offsetOfZone(start: usize, end: usize, wallClock: i64): i32 {
  const offset =
    end - start <= LONGEST_ABBREVIATION
      ? offsetOfShortName(start, end, wallClock)
      : offsetOfName(start, end, <f64>wallClock);
  if (offset !== AMBIGUOUS_OFFSET) return offset;
  sightings |= SAW_AMBIGUOUS_ZONE;
  return NO_OFFSET;
}

function offsetOfShortName(start: usize, end: usize, wallClock: i64): i32 {
  const text = load<u32>(start) << (32 - <u32>(end - start) * 8);
  const known = changetype<KnownName>(
    KNOWN_NAMES + ((text * 0x9e3779b1) >>> (32 - NAME_SLOT_BITS)) * offsetof<KnownName>(),
  );
  if (known.text !== text) {
    known.offset = offsetOfName(start, end, <f64>wallClock);
    known.text = text;
  }
  return known.offset;
}
