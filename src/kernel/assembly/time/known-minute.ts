// A busy log has many times in each minute. So the text of one is kept, and of a time that differs from it only in its
// seconds and their fraction, only those are read.

import { byteAt, CLOSE_BRACKET, COLON, COMMA, DOT, QUOTE, SPACE, ZERO } from '../base/ascii';
import { NULL } from '../base/cells';
import { nonDigits16, skipDigits, valueOfDigits } from '../base/digits';
import { bitsPast, hasText } from '../base/search';
import { NO_OFFSET } from '../codes';
import { SECOND } from './calendar';

@unmanaged
class KnownMinute {
  /** The first instant of the minute, in UTC and on the wall. */
  micros: i64;
  wallClock: i64;
  offset: i32;
  /** Of the text; 0 where none is known. */
  length: usize;
  /** The byte after it, or NOTHING. */
  follower: u32;
  secondsAt: usize;
  fractionDigits: usize;
  /** Of the text's second vector: the digits that may differ, and those with what lies past the text. */
  digitBits: u32;
  freeBits: u32;
}

export const knownMinute = changetype<KnownMinute>(memory.data(offsetof<KnownMinute>(), 8));
const TEXT = memory.data(32, 16);
const NOTHING: u32 = 256;
export const MICROS_IN_LAST_DIGIT = memory.data<u32>([0, 100_000, 10_000, 1000, 100, 10, 1]);

// @inline
function followerAt(at: usize, end: usize): u32 {
  return at === end ? NOTHING : byteAt(at);
}

/** How many microseconds a time lies into the known minute, or NULL if it is not in it. */
// @inline
export function microsInKnownMinute(start: usize, end: usize): i64 {
  const known = knownMinute;
  const isAlike =
    hasText(start, v128.load(TEXT), 0) &&
    known.length - 1 < end - start &&
    start < end &&
    hasText(start + 16, v128.load(TEXT, 16), known.freeBits) &&
    (nonDigits16(start + 16) & known.digitBits) === 0 &&
    byteAt(start + known.secondsAt) < ZERO + 6 &&
    followerAt(start + known.length, end) === known.follower;
  return isAlike ? microsAt(start + known.secondsAt, known.fractionDigits) : NULL;
}

// @inline
export function microsAt(seconds: usize, digits: usize): i64 {
  const whole = <i64>((byteAt(seconds) - ZERO) * 10 + byteAt(seconds + 1) - ZERO) * SECOND;
  if (digits === 0) return whole;
  return whole + valueOfDigits(seconds + 3, seconds + 3 + digits) * load<u32>(MICROS_IN_LAST_DIGIT + digits * 4);
}

/** Takes a time that was just read, up to `timeEnd`. Its wall clock is only needed where it has no offset. */
export function learnMinute(start: usize, timeEnd: usize, end: usize, micros: i64, wallClock: i64, offset: i32): void {
  const follower = followerAt(timeEnd, end);
  // After any other byte, what comes next could still belong to the time.
  const isClosed =
    follower === NOTHING ||
    follower === CLOSE_BRACKET ||
    follower === QUOTE ||
    (follower === SPACE && offset !== NO_OFFSET);
  const seconds = start + (byteAt(start + 13) === COLON ? 17 : 18);
  if (!isClosed || byteAt(seconds - 1) !== COLON || byteAt(seconds - 4) !== COLON) return;
  if (timeEnd < seconds + 2 || timeEnd > start + 32) return;
  const hasFraction = seconds + 2 < timeEnd && (byteAt(seconds + 2) === DOT || byteAt(seconds + 2) === COMMA);
  const digits = hasFraction ? skipDigits(seconds + 3, timeEnd) - (seconds + 3) : 0;
  const known = knownMinute;
  memory.copy(TEXT, start, 32);
  known.length = timeEnd - start;
  known.follower = follower;
  known.secondsAt = seconds - start;
  known.fractionDigits = min<usize>(digits, 6);
  known.digitBits = (0b11 | (((1 << (<u32>digits)) - 1) << 3)) << (<u32>(known.secondsAt - 16));
  known.freeBits = known.digitBits | bitsPast(known.length - 16);
  const past = microsAt(seconds, known.fractionDigits);
  known.micros = micros - past;
  known.wallClock = wallClock - past / SECOND;
  known.offset = offset;
}
