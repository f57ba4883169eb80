// Durations as web servers spell them. Each reader gives seconds as text, or the text itself where it is no such thing.

import { byteAt, COLON, COMMA, DASH, DOT, isDigit, isWord, SPACE, writeByte, ZERO } from '../base/ascii';
import { floatOf, NULL, span } from '../base/cells';
import { writeUnsigned } from '../base/digits';
import { scratch } from '../base/memory';
import { readDecimal } from '../base/read-number';
import { findEither, skipBlanks, trimEnd } from '../base/search';

/** nginx's `0.500, 0.250 : -`. With nothing but dashes it is NULL. */
export function sumOfTimes(start: usize, end: usize): i64 {
  if (findEither(start, end, COMMA, COLON) >= end) return span(start, end);
  let sum: f64 = 0;
  let hasNumber = false;
  for (let at = start; at < end; ) {
    const joint = findEither(at, end, COMMA, COLON);
    if (joint + 1 < end && byteAt(joint + 1) !== SPACE) return span(start, end);
    const item = min(skipBlanks(at, joint), joint);
    const itemEnd = trimEnd(item, joint);
    at = joint + 1;
    if (item === itemEnd || (item + 1 === itemEnd && byteAt(item) === DASH)) continue;
    const value = isDigit(byteAt(item)) ? readDecimal(item, itemEnd) : NULL;
    if (value === NULL) return span(start, end);
    sum += floatOf(value);
    hasNumber = true;
  }
  return hasNumber ? secondsText(sum, start, end) : NULL;
}

/** Go's `1m2.5s` and `350µs`. */
export function spelledSeconds(start: usize, end: usize): i64 {
  if (start >= end || isDigit(byteAt(end - 1))) return span(start, end);
  let sum: f64 = 0;
  for (let at = start; at < end; ) {
    let unit = at;
    while (unit < end && (isDigit(byteAt(unit)) || byteAt(unit) === DOT)) unit++;
    const count = readDecimal(at, unit);
    for (at = unit; at < end && !isDigit(byteAt(at)); ) at++;
    if (count === NULL || secondsIn(unit, at) === 0) return span(start, end);
    sum += floatOf(count) * secondsIn(unit, at);
  }
  return secondsText(sum, start, end);
}

/** `µs` as a little-endian word. */
const MICROSECONDS: u32 = 0x73b5c2;

function secondsIn(unit: usize, end: usize): f64 {
  if (isWord(unit, end, 'h')) return 3600;
  if (isWord(unit, end, 'm')) return 60;
  if (isWord(unit, end, 's')) return 1;
  if (isWord(unit, end, 'ms')) return 1e-3;
  if (isWord(unit, end, 'us') || (end - unit === 3 && (load<u32>(unit) & 0xffffff) === MICROSECONDS)) return 1e-6;
  return isWord(unit, end, 'ns') ? 1e-9 : 0;
}

/** With three decimals as nginx writes them, or up to nine. */
function secondsText(seconds: f64, start: usize, end: usize): i64 {
  if (seconds >= 1e9) return span(start, end);
  const nanos = <u64>nearest(seconds * 1e9);
  const text = scratch(48);
  let to = writeByte(writeUnsigned(text, nanos / 1_000_000_000), DOT);
  for (let unit: u64 = 100_000_000; unit >= 1_000_000 || nanos % max<u64>(unit * 10, 1) !== 0; unit /= 10)
    to = writeByte(to, ZERO + <u32>((nanos / unit) % 10));
  return span(text, to);
}
