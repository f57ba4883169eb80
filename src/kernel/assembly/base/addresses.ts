// The shapes of IP and MAC addresses in text.

import { byteAt, CLOSE_BRACKET, COLON, DASH, DOT, isDigit, isHexDigit, isLetter, OPEN_BRACKET, ZERO } from './ascii';

import { NULL, span, spanOrNull, spanUnlessDash } from './cells';
import { skipDigits } from './digits';
import { scratch } from './memory';
import { afterLastEither, eitherMatches64, find, repeated, within } from './search';

export const MAC_LENGTH: usize = 17;

/** Tells an IPv4 or IPv6 address from a name, a number or a clock; it does not check the ranges. */
export function looksLikeAddress(start: usize, end: usize): bool {
  if (start < end && byteAt(start) === OPEN_BRACKET) return hasAddressShape(start + 1, find(start, end, CLOSE_BRACKET));
  return hasAddressShape(start, end);
}

function hasAddressShape(start: usize, end: usize): bool {
  let dots = 0;
  let colons = 0;
  let isShortened = false;
  let hasLetter = false;
  for (let at = start; at < end; at++) {
    const byte = byteAt(at);
    if (byte === DOT) dots++;
    else if (byte === COLON) colons++;
    else if (!isHexDigit(byte)) return false;
    else if (!isDigit(byte)) hasLetter = true;
    if (byte === COLON && at > start && byteAt(at - 1) === COLON) isShortened = true;
  }
  return isShortened || colons >= 6 || (dots === 3 && !hasLetter);
}

/** Takes the port off `192.0.2.1:80`, `host:80` and `[2001:db8::1]:80`. An IPv6 address with no brackets stays whole. */
export function withoutClearPort(start: usize, end: usize): i64 {
  if (start < end && byteAt(start) === OPEN_BRACKET) return spanOrNull(start + 1, find(start, end, CLOSE_BRACKET));
  const firstColon = find(start, end, COLON);
  if (firstColon >= end) return spanUnlessDash(start, end);
  const port = afterLastEither(start, end, COLON, COLON);
  const hasPort =
    port < end && skipDigits(port, end) === end && (port === firstColon + 1 || find(start, port, DOT) < port);
  return span(start, hasPort ? port - 1 : end);
}

/** The first place with five colons or dashes, three bytes apart, as `xx:xx:xx:xx:xx:xx` has them; or `end`. */
// @inline
export function findMacShape(from: usize, end: usize): usize {
  let found = end;
  // Blocks overlap, so that an address that starts in one lies whole in it.
  for (let at = from; at + MAC_LENGTH <= end; at += 48) {
    const joints = eitherMatches64(at, repeated(COLON), repeated(DASH)) >>> 2;
    const pairs = joints & (joints >>> 3);
    const starts = within(pairs & (pairs >>> 6) & (joints >>> 12), end - at - MAC_LENGTH + 1);
    if (starts !== 0) {
      found = at + <usize>ctz(starts);
      break;
    }
  }
  return found;
}

/** The first MAC address in a text, in lower case with colons, or NULL. */
export function firstMac(start: usize, end: usize): i64 {
  for (let mac = findMacShape(start, end); mac < end; mac = findMacShape(mac + 1, end)) {
    const joint = byteAt(mac + 2);
    if (!hasMacDigits(mac) || goesOnBefore(start, mac, joint) || goesOnAfter(mac + MAC_LENGTH, end, joint)) continue;
    const text = scratch(MAC_LENGTH);
    const folded = v128.or(v128.load(mac), repeated(0x20));
    v128.store(text, v128.bitselect(repeated(COLON), folded, i8x16.eq(folded, repeated(DASH))));
    store<u8>(text, byteAt(mac + 16) | 0x20, 16);
    return span(text, text + MAC_LENGTH);
  }
  return firstGroupedMac(start, end);
}

const GROUPED_LENGTH: usize = 14;

/** As Cisco writes one, `0000.5e00.5301`, or Huawei, `0000-5e00-5301`. */
// @inline
function firstGroupedMac(start: usize, end: usize): i64 {
  let mac = NULL;
  for (let at = start; at + GROUPED_LENGTH <= end && mac === NULL; at += 48) {
    const joints = eitherMatches64(at, repeated(DOT), repeated(DASH)) >>> 4;
    let starts = within(joints & (joints >>> 5), end - at - GROUPED_LENGTH + 1);
    for (; starts !== 0 && mac === NULL; starts &= starts - 1) mac = groupedMacAt(start, at + <usize>ctz(starts), end);
  }
  return mac;
}

function groupedMacAt(start: usize, mac: usize, end: usize): i64 {
  const joint = byteAt(mac + 4);
  if (byteAt(mac + 9) !== joint || goesOnBefore(start, mac, joint) || goesOnAfter(mac + GROUPED_LENGTH, end, joint))
    return NULL;
  const text = scratch(MAC_LENGTH);
  memory.fill(text, <u8>COLON, MAC_LENGTH);
  let hasLetter = false;
  for (let digit: usize = 0; digit < 12; digit++) {
    const byte = byteAt(mac + digit + digit / 4);
    if (!isHexDigit(byte)) return NULL;
    hasLetter = hasLetter || isLetter(byte);
    store<u8>(text + digit + digit / 2, byte | 0x20);
  }
  // Dates and serial numbers are written with dashes too.
  return joint === DOT || hasLetter || byteAt(mac) === ZERO ? span(text, text + MAC_LENGTH) : NULL;
}

// @inline
function hasMacDigits(mac: usize): bool {
  const JOINT_PLACES = 0b0100100100100100;
  const bytes = v128.load(mac);
  const digits = i8x16.lt_u(i8x16.sub(bytes, repeated(0x30)), repeated(10));
  const letters = i8x16.lt_u(i8x16.sub(v128.or(bytes, repeated(0x20)), repeated(0x61)), repeated(6));
  const joints = i8x16.bitmask(i8x16.eq(bytes, repeated(byteAt(mac + 2))));
  const isHex = (i8x16.bitmask(v128.or(digits, letters)) | JOINT_PLACES) === 0xffff;
  return isHex && joints === JOINT_PLACES && isHexDigit(byteAt(mac + 16));
}

/** Whether this is the tail of longer hex, such as an IPv6 address or a fingerprint. `STA` or `MAC:` may be glued on. */
// @inline
function goesOnBefore(start: usize, mac: usize, joint: u32): bool {
  const wordEnd = mac > start && byteAt(mac - 1) === joint ? mac - 1 : mac;
  let at = wordEnd;
  while (at > start && isHexDigit(byteAt(at - 1))) at--;
  return at < wordEnd && !(at > start && isLetter(byteAt(at - 1)));
}

// @inline
function goesOnAfter(after: usize, end: usize, joint: u32): bool {
  if (after >= end) return false;
  if (byteAt(after) !== joint) return isHexDigit(byteAt(after));
  let at = after + 1;
  while (at < end && isHexDigit(byteAt(at))) at++;
  return at > after + 1 && !(at < end && isLetter(byteAt(at)));
}
