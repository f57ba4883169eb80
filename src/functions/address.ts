// IP addresses as numbers: IPv4 is a `number`, and IPv6 a `bigint`.

import { UsageError } from '../base/errors.ts';
import { type Expression, operation } from '../plan/expression.ts';
import { constantText, type Family, integer, type PlannedOverload, patterned } from './family.ts';

export type Address = number | bigint;

const DOT = 0x2e;
const ZERO = 0x30;
const COLON = 0x3a;
const LETTER_A = 0x61;
const LONGEST_ADDRESS = 64;
const MAPPED_IPV4 = 0xffffn << 32n;

/** With --geo this runs for every distinct address, so it makes no strings. A leading zero could mean octal, and is refused. */
function parseIpv4(text: string): number | undefined {
  let address = 0;
  let octet = -1;
  let dots = 0;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    if (code === DOT && octet >= 0) {
      address = address * 256 + octet;
      octet = -1;
      dots++;
    } else {
      if (code < ZERO || code > ZERO + 9 || octet === 0) return undefined;
      octet = Math.max(octet, 0) * 10 + code - ZERO;
      if (octet > 255) return undefined;
    }
  }
  return dots === 3 && octet >= 0 ? address * 256 + octet : undefined;
}

const GROUPS = 8;
const groups = new Uint16Array(GROUPS);

function hexValue(code: number): number | undefined {
  if (code >= ZERO && code <= ZERO + 9) return code - ZERO;
  const letter = (code | 0x20) - LETTER_A;
  return letter >= 0 && letter < 6 ? letter + 10 : undefined;
}

/** It runs for every distinct IPv6 address, so it makes no lists. */
function parseIpv6(text: string): bigint | undefined {
  const zone = text.indexOf('%');
  const end = zone < 0 ? text.length : zone;
  let count = 0;
  // How many groups stand before the `::`.
  let gap = text.startsWith('::') ? 0 : undefined;
  for (let at = gap === 0 ? 2 : 0; at < end; ) {
    const start = at;
    let group = 0;
    for (let digit = hexValue(text.charCodeAt(at)); digit !== undefined; digit = hexValue(text.charCodeAt(++at)))
      group = group * 16 + digit;
    if (text.charCodeAt(at) === DOT) {
      const ipv4 = parseIpv4(text.slice(start, end));
      if (ipv4 === undefined) return undefined;
      groups[count++] = ipv4 >>> 16;
      groups[count++] = ipv4;
      break;
    }
    if (at === start || at > start + 4) return undefined;
    groups[count++] = group;
    if (at === end) break;
    if (text.charCodeAt(at++) !== COLON || at === end) return undefined;
    if (text.charCodeAt(at) === COLON && gap === undefined) {
      gap = count;
      at++;
    }
  }
  if (gap === undefined ? count !== GROUPS : count >= GROUPS) return undefined;
  if (gap !== undefined) groups.copyWithin(GROUPS - count + gap, gap, count).fill(0, gap, GROUPS - count + gap);
  let address = 0n;
  for (let at = 0; at < GROUPS; at += 2)
    address = (address << 32n) | BigInt((groups[at] as number) * 0x10000 + (groups[at + 1] as number));
  return address;
}

/** Gives undefined for a host name or a malformed address. An IPv4-mapped IPv6 address comes back as IPv4. */
export function parseAddress(text: string): Address | undefined {
  if (text.length > LONGEST_ADDRESS) return undefined;
  const ipv4 = parseIpv4(text);
  if (ipv4 !== undefined || !text.includes(':')) return ipv4;
  const ipv6 = parseIpv6(text);
  return ipv6 !== undefined && ipv6 >> 32n === 0xffffn ? Number(ipv6 - MAPPED_IPV4) : ipv6;
}

/** The 4 or 16 bytes of an address, in network order. */
export function addressBytes(address: Address): Buffer {
  return Buffer.from(address.toString(16).padStart(typeof address === 'number' ? 8 : 32, '0'), 'hex');
}

/** The first address of a block such as `192.0.2.0/24`, and the one after its last. An address alone is a block of one. */
function parseBlock(block: string): [start: Address, end: Address] {
  const [, written = '', prefix] = /^([^/]*)(?:\/(\d{1,3}))?$/.exec(block) ?? [];
  const base = parseAddress(written);
  const hostBits = prefix === undefined ? 0 : (written.includes(':') ? 128 : 32) - Number(prefix);
  if (base === undefined || hostBits < 0 || (typeof base === 'number' && hostBits > 32)) {
    throw new UsageError(
      `${JSON.stringify(block.slice(0, 80))} is not a CIDR block. Write it as 192.0.2.0/24 or 2001:db8::/32.`,
    );
  }
  const size = 1n << BigInt(hostBits);
  const first = BigInt(base) - (BigInt(base) % size);
  return typeof base === 'number' ? [Number(first), Number(first + size)] : [first, first + size];
}

const anyAddress = patterned(['text', 'text'], 'boolean', (block) => {
  const [start, end] = parseBlock(block);
  return (text) => {
    const address = parseAddress(text);
    return address === undefined ? null : typeof address === typeof start && address >= start && address < end;
  };
});

/** With a constant block, the kernel answers for IPv4 addresses. */
const inBlock: PlannedOverload = {
  ...anyAddress,
  plan(args, compute) {
    const block = constantText(args[1]);
    if (block === undefined) return compute(...args);
    const [start, end] = parseBlock(block).map((bound) => integer(typeof bound === 'number' ? bound : 0));
    const address = operation('ipv4', 'integer', args[0] as Expression);
    const isBelow = (bound?: Expression) => operation('less', 'boolean', address, bound as Expression);
    const isInside = operation('notEqual', 'boolean', isBelow(start), isBelow(end));
    return operation('coalesce', 'boolean', isInside, compute(...args));
  },
};

export const addressFunctions: Family = { in_cidr: [inBlock] };
