// Snappy's raw format: | length: varint | and then literals, and copies of earlier bytes. Each starts with a tag byte,
// whose low two bits tell its kind. Logs have a match every few bytes, so writing one hardly branches.

import { copyBytes, scratch } from '../base/memory';
import { GOLDEN_RATIO } from '../records/hashing';
import { Output } from './rows';
import { MOST_VARINT_BYTES, writeVarint } from './varint';

const TABLE_BITS: u64 = 14;
const TABLE_BYTES: usize = 2 << (<usize>TABLE_BITS);
/** With fewer, much time goes on matches that save a byte or two. */
const HASHED_BYTES: u64 = 6;
const LONGEST_STEP: usize = 64;

const SHORTEST_COPY: usize = 4;
const LONGEST_COPY: usize = 64;
/** A near copy takes two bytes, and any other three. */
const NEAR_COPY: usize = 1;
const FAR_COPY: usize = 2;
const LONGEST_NEAR_COPY: usize = 11;
const NEAR_OFFSETS: usize = 2048;
/** A longer literal has its length in the bytes after its tag. */
const LONGEST_SHORT_LITERAL: usize = 60;

/** Appends the bytes of `input`, compressed. */
export function compressSnappy(output: Output, input: Output): void {
  const start = input.bytes.start;
  const length = input.bytes.length;
  const end = start + length;
  // For each hash, the low 16 bits of the last place that had it. So no offset is too far for a copy.
  const places = scratch(TABLE_BYTES);
  memory.fill(places, 0, TABLE_BYTES);
  let to = writeVarint(output.bytes.reserve(MOST_VARINT_BYTES + length + length / 6 + 32), length);
  let literal = start;
  let at = start;
  while (at + 8 <= end) {
    const word = load<u64>(at);
    const slot = places + <usize>(((word << (64 - HASHED_BYTES * 8)) * GOLDEN_RATIO) >>> (64 - TABLE_BITS)) * 2;
    const offset = (at - start - load<u16>(slot)) & 0xffff;
    store<u16>(slot, at - start);
    if (load<u32>(at - offset) !== <u32>word || offset === 0) {
      // Bytes that do not compress are passed over ever faster.
      at += min<usize>(1 + ((at - literal) >>> 5), LONGEST_STEP);
      continue;
    }
    const matched = matchLength(at, offset, end);
    to = writeCopies(writeLiteral(to, literal, at - literal), offset, matched);
    at += matched;
    literal = at;
  }
  output.bytes.length = writeLiteral(to, literal, end - literal) - output.bytes.start;
}

// @inline
function matchLength(start: usize, offset: usize, end: usize): usize {
  let at = start;
  let same: usize;
  do {
    const low = i8x16.bitmask(i8x16.ne(v128.load(at), v128.load(at - offset)));
    const high = i8x16.bitmask(i8x16.ne(v128.load(at, 16), v128.load(at - offset, 16)));
    same = ctz(low | (high << 16));
    at += same;
  } while (same === 32 && at < end);
  return min(at, end) - start;
}

/** An empty one takes no bytes. */
// @inline
function writeLiteral(to: usize, from: usize, length: usize): usize {
  store<u8>(to, (length - 1) << 2);
  let text = to + usize(length !== 0);
  if (length > LONGEST_SHORT_LITERAL) {
    const lengthBytes: usize = 4 - (clz(length - 1) >>> 3);
    store<u8>(to, (LONGEST_SHORT_LITERAL - 1 + lengthBytes) << 2);
    store<u32>(text, length - 1);
    text += lengthBytes;
  }
  copyBytes(text, from, length);
  return text + length;
}

// @inline
function writeCopies(start: usize, offset: usize, length: usize): usize {
  let to = start;
  let left = length;
  while (left > LONGEST_COPY) {
    const part = min(left - SHORTEST_COPY, LONGEST_COPY);
    to = writeCopy(to, offset, part);
    left -= part;
  }
  return writeCopy(to, offset, left);
}

// @inline
function writeCopy(to: usize, offset: usize, length: usize): usize {
  const isNear = usize(length <= LONGEST_NEAR_COPY) & usize(offset < NEAR_OFFSETS);
  const near = NEAR_COPY | ((length - SHORTEST_COPY) << 2) | ((offset >>> 8) << 5) | (offset << 8);
  const far = FAR_COPY | ((length - 1) << 2) | (offset << 8);
  store<u32>(to, select<usize>(near, far, isNear !== 0));
  return to + 3 - isNear;
}
