// The addresses that no visitor from the internet has, which Tomcat's RemoteIpValve and Rails' RemoteIp take for proxies.

import { byteAt, COLON, DOT, hexValue, isDigit, isHexDigit, OPEN_BRACKET, startsWith, ZERO } from './ascii';
import { find } from './search';

/** `10.`, `100`, `127`, `169`, `172` and `192` as little-endian words, and the last twice more to fill the vector. */
const PRIVATE_STARTS = memory.data<u32>(
  [0x2e3031, 0x303031, 0x373231, 0x393631, 0x323731, 0x323931, 0x323931, 0x323931],
  16,
);

/** False for most public addresses, without a branch: their first digits cannot be predicted. */
// @inline
export function mayBePrivate(start: usize): bool {
  const head = load<u32>(start) & 0xffffff;
  const heads = i32x4.splat(head);
  const isListed = v128.or(i32x4.eq(heads, v128.load(PRIVATE_STARTS)), i32x4.eq(heads, v128.load(PRIVATE_STARTS, 16)));
  return (i32x4.bitmask(isListed) | <i32>((head & 0xff) - (ZERO + 1) > 8)) !== 0;
}

/** Private, loopback, link-local or unique-local, or a socket of this machine. A port may follow. */
export function isPrivate(written: usize, end: usize): bool {
  const start = written + <usize>(byteAt(written) === OPEN_BRACKET);
  if (startsWith(start, end, 'unix:') || startsWith(start, end, 'localhost')) return true;
  const dot = find(start, end, DOT);
  const colon = find(start, end, COLON);
  return colon < dot ? isPrivateIpv6(start, colon, end) : isPrivateIpv4(firstOctets(start, end));
}

// @inline
function isPrivateIpv4(top: u32): bool {
  return (
    isInBlock(top, 10 << 8, 8) ||
    isInBlock(top, 127 << 8, 8) ||
    isInBlock(top, (172 << 8) | 16, 12) ||
    isInBlock(top, (192 << 8) | 168, 16) ||
    isInBlock(top, (169 << 8) | 254, 16) ||
    // Shared address space, where clouds put their load balancers.
    isInBlock(top, (100 << 8) | 64, 10)
  );
}

function isPrivateIpv6(start: usize, firstColon: usize, end: usize): bool {
  const top = groupValue(start, firstColon);
  if (top !== 0) return isInBlock(top, 0xfc00, 7) || isInBlock(top, 0xfe80, 10);
  let at = start;
  while (at < end && (byteAt(at) === ZERO || byteAt(at) === COLON)) at++;
  const groupEnd = skipHexDigits(at, end);
  const group = groupValue(at, groupEnd);
  if (groupEnd === end || byteAt(groupEnd) !== COLON) return group === 1;
  const mapped = groupEnd + 1;
  const isDotted = find(mapped, end, DOT) < end;
  return group === 0xffff && isPrivateIpv4(isDotted ? firstOctets(mapped, end) : groupValue(mapped, end));
}

/** Takes the top 16 bits of an address and of a block. */
// @inline
function isInBlock(top: u32, block: u32, prefixLength: u32): bool {
  return (top ^ block) >>> (16 - prefixLength) === 0;
}

/** The top 16 bits of an IPv4 address, or 0 for a host name such as `10.0.0.5.example.com`. */
function firstOctets(start: usize, end: usize): u32 {
  let address: u32 = 0;
  let octet: u32 = 0;
  let dots = 0;
  for (let at = start; at < end && (isDigit(byteAt(at)) || byteAt(at) === DOT); at++) {
    if (byteAt(at) === DOT) {
      address = (address << 8) | octet;
      octet = 0;
      dots++;
    } else {
      octet = octet * 10 + byteAt(at) - ZERO;
    }
  }
  return dots === 3 ? address >>> 8 : 0;
}

function skipHexDigits(from: usize, end: usize): usize {
  let at = from;
  while (at < end && isHexDigit(byteAt(at))) at++;
  return at;
}

function groupValue(start: usize, end: usize): u32 {
  let value: u32 = 0;
  for (let at = start; at < end && isHexDigit(byteAt(at)); at++) value = value * 16 + hexValue(byteAt(at));
  return value;
}
