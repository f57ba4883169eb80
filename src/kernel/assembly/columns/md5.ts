// MD5, as RFC 1321 has it. Each step of a hash waits for the one before, so eight texts are hashed at once, in the lanes
// of two vectors. A lane takes the next row as soon as its own is done.

import { Column, cellAt, lengthOf, NULL, setCell, span, startOf } from '../base/cells';
import { copy64, copyBytes, newColumn, scratch } from '../base/memory';
import { repeated } from '../base/search';

const LANES: usize = 8;
const BLOCK_BYTES: usize = 64;
/** The bytes of one word in all lanes. */
const STRIDE: usize = LANES * 4;

@unmanaged
class Lane {
  row: usize;
  text: usize;
  length: usize;
  /** The bytes that have been hashed, with their padding. */
  done: usize;
}

const LANE_LIST = memory.data(<i32>(LANES * offsetof<Lane>()), 16);
/** The four words of the state, and the sixteen of the block. */
const STATE = memory.data(<i32>STRIDE * 4, 16);
const WORDS = memory.data(<i32>STRIDE * 16, 16);
/** Each lane's block as it is written, with room for padding that runs over. */
const BLOCKS = memory.data(<i32>(LANES * BLOCK_BYTES * 2 + 16), 16);
const ZEROS = memory.data(64, 16);
/** The state between two rounds. */
const WORKING = memory.data(<i32>STRIDE * 4, 16);

const FIRST_STATE = memory.data<u32>([0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476]);
/** For each step, the whole part of 2³² × |sin(step + 1)|. */
const SINES = memory.data<u32>([
  0xd76aa478, 0xe8c7b756, 0x242070db, 0xc1bdceee, 0xf57c0faf, 0x4787c62a, 0xa8304613, 0xfd469501, 0x698098d8,
  0x8b44f7af, 0xffff5bb1, 0x895cd7be, 0x6b901122, 0xfd987193, 0xa679438e, 0x49b40821, 0xf61e2562, 0xc040b340,
  0x265e5a51, 0xe9b6c7aa, 0xd62f105d, 0x2441453, 0xd8a1e681, 0xe7d3fbc8, 0x21e1cde6, 0xc33707d6, 0xf4d50d87, 0x455a14ed,
  0xa9e3e905, 0xfcefa3f8, 0x676f02d9, 0x8d2a4c8a, 0xfffa3942, 0x8771f681, 0x6d9d6122, 0xfde5380c, 0xa4beea44,
  0x4bdecfa9, 0xf6bb4b60, 0xbebfbc70, 0x289b7ec6, 0xeaa127fa, 0xd4ef3085, 0x4881d05, 0xd9d4d039, 0xe6db99e5, 0x1fa27cf8,
  0xc4ac5665, 0xf4292244, 0x432aff97, 0xab9423a7, 0xfc93a039, 0x655b59c3, 0x8f0ccc92, 0xffeff47d, 0x85845dd1,
  0x6fa87e4f, 0xfe2ce6e0, 0xa3014314, 0x4e0811a1, 0xf7537e82, 0xbd3af235, 0x2ad7d2bb, 0xeb86d391,
]);
const HEX_DIGITS = memory.data<u8>([48, 49, 50, 51, 52, 53, 54, 55, 56, 57, 97, 98, 99, 100, 101, 102], 16);

export function md5Texts(texts: Column, rows: usize): Column {
  const result = newColumn(rows);
  const digests = scratch(rows * 32);
  let busy: usize = 0;
  for (let row: usize = 0; row < rows || busy > 0; ) {
    for (; busy < LANES && row < rows; row++) {
      const text = cellAt(texts, row);
      setCell(result, row, text === NULL ? NULL : span(digests + row * 32, digests + row * 32 + 32));
      if (text !== NULL) beginLane(busy++, row, text);
    }
    for (let index: usize = 0; index < busy; index++) takeBlock(index);
    hashBlocks();
    // From the back, so that the last busy lane can move into one that is done.
    for (let index = busy; index-- > 0; ) {
      const lane = laneAt(index);
      if (lane.done <= lane.length + 8) continue;
      writeDigest(index, digests + lane.row * 32);
      if (index < --busy) moveLane(busy, index);
    }
  }
  return result;
}

// @inline
function laneAt(index: usize): Lane {
  return changetype<Lane>(LANE_LIST + index * offsetof<Lane>());
}

// @inline
function stateOf(index: usize): v128 {
  const at = STATE + index * 4;
  const low = v128.load_lane<u32>(at + STRIDE, v128.load32_zero(at), 1);
  return v128.load_lane<u32>(at + STRIDE * 3, v128.load_lane<u32>(at + STRIDE * 2, low, 2), 3);
}

// @inline
function setState(index: usize, state: v128): void {
  const at = STATE + index * 4;
  v128.store_lane<u32>(at, state, 0);
  v128.store_lane<u32>(at + STRIDE, state, 1);
  v128.store_lane<u32>(at + STRIDE * 2, state, 2);
  v128.store_lane<u32>(at + STRIDE * 3, state, 3);
}

// @inline
function beginLane(index: usize, row: usize, text: i64): void {
  const lane = laneAt(index);
  lane.row = row;
  lane.text = startOf(text);
  lane.length = lengthOf(text);
  lane.done = 0;
  setState(index, v128.load(FIRST_STATE));
}

// @inline
function moveLane(from: usize, to: usize): void {
  v128.store(changetype<usize>(laneAt(to)), v128.load(changetype<usize>(laneAt(from))));
  setState(to, stateOf(from));
}

/** A text is followed by one set bit, zeros, and at the end of a block its length in bits. */
// @inline
function takeBlock(index: usize): void {
  const lane = laneAt(index);
  const block = BLOCKS + index * BLOCK_BYTES * 2;
  const left = <i32>(lane.length - lane.done);
  copy64(block, lane.text + min(lane.done, lane.length));
  const padding = block + <usize>min(max(left, 0), <i32>BLOCK_BYTES);
  copy64(padding, ZEROS);
  if (left >= 0) store<u8>(padding, 0x80);
  if (left + 8 < <i32>BLOCK_BYTES) store<u64>(block + BLOCK_BYTES - 8, <u64>lane.length * 8);
  lane.done += BLOCK_BYTES;
}

/** Turns four words of four lanes' blocks into a vector for each word. */
// @inline
function transpose(from: usize, to: usize): void {
  const first = v128.load(from);
  const second = v128.load(from + BLOCK_BYTES * 2);
  const third = v128.load(from + BLOCK_BYTES * 4);
  const fourth = v128.load(from + BLOCK_BYTES * 6);
  const lowLeft = i32x4.shuffle(first, second, 0, 4, 1, 5);
  const lowRight = i32x4.shuffle(third, fourth, 0, 4, 1, 5);
  const highLeft = i32x4.shuffle(first, second, 2, 6, 3, 7);
  const highRight = i32x4.shuffle(third, fourth, 2, 6, 3, 7);
  v128.store(to, i64x2.shuffle(lowLeft, lowRight, 0, 2));
  v128.store(to + STRIDE, i64x2.shuffle(lowLeft, lowRight, 1, 3));
  v128.store(to + STRIDE * 2, i64x2.shuffle(highLeft, highRight, 0, 2));
  v128.store(to + STRIDE * 3, i64x2.shuffle(highLeft, highRight, 1, 3));
}

function hashBlocks(): void {
  for (let word: usize = 0; word < 16; word += 4) {
    transpose(BLOCKS + word * 4, WORDS + word * STRIDE);
    transpose(BLOCKS + word * 4 + BLOCK_BYTES * 8, WORDS + word * STRIDE + 16);
  }
  copyBytes(WORKING, STATE, 4 * STRIDE);
  runRound(0, 0, 1, 7, 12, 17, 22);
  runRound(1, 1, 5, 5, 9, 14, 20);
  runRound(2, 5, 3, 4, 11, 16, 23);
  runRound(3, 0, 7, 6, 10, 15, 21);
  for (let at: usize = 0; at < 4 * STRIDE; at += 16)
    v128.store(STATE + at, i32x4.add(v128.load(STATE + at), v128.load(WORKING + at)));
}

/** Its steps take the block's words from `firstWord` on, `wordStep` apart, and rotate by four amounts in turn. */
// @inline
function runRound(round: i32, firstWord: i32, wordStep: i32, turnA: i32, turnD: i32, turnC: i32, turnB: i32): void {
  let a = v128.load(WORKING);
  let b = v128.load(WORKING + STRIDE);
  let c = v128.load(WORKING + STRIDE * 2);
  let d = v128.load(WORKING + STRIDE * 3);
  let otherA = v128.load(WORKING + 16);
  let otherB = v128.load(WORKING + STRIDE + 16);
  let otherC = v128.load(WORKING + STRIDE * 2 + 16);
  let otherD = v128.load(WORKING + STRIDE * 3 + 16);
  for (let count = 0; count < 16; count += 4) {
    const sines = SINES + (round * 16 + count) * 4;
    const word = firstWord + count * wordStep;
    a = step(round, a, b, c, d, sines, wordAt(word), turnA);
    otherA = step(round, otherA, otherB, otherC, otherD, sines, wordAt(word) + 16, turnA);
    d = step(round, d, a, b, c, sines + 4, wordAt(word + wordStep), turnD);
    otherD = step(round, otherD, otherA, otherB, otherC, sines + 4, wordAt(word + wordStep) + 16, turnD);
    c = step(round, c, d, a, b, sines + 8, wordAt(word + wordStep * 2), turnC);
    otherC = step(round, otherC, otherD, otherA, otherB, sines + 8, wordAt(word + wordStep * 2) + 16, turnC);
    b = step(round, b, c, d, a, sines + 12, wordAt(word + wordStep * 3), turnB);
    otherB = step(round, otherB, otherC, otherD, otherA, sines + 12, wordAt(word + wordStep * 3) + 16, turnB);
  }
  v128.store(WORKING, a);
  v128.store(WORKING + STRIDE, b);
  v128.store(WORKING + STRIDE * 2, c);
  v128.store(WORKING + STRIDE * 3, d);
  v128.store(WORKING + 16, otherA);
  v128.store(WORKING + STRIDE + 16, otherB);
  v128.store(WORKING + STRIDE * 2 + 16, otherC);
  v128.store(WORKING + STRIDE * 3 + 16, otherD);
}

// @inline
function wordAt(word: i32): usize {
  return WORDS + <usize>(word & 15) * STRIDE;
}

// @inline
function step(round: i32, a: v128, b: v128, c: v128, d: v128, sine: usize, word: usize, turn: i32): v128 {
  let mixed: v128;
  if (round === 0) mixed = v128.xor(v128.and(v128.xor(c, d), b), d);
  else if (round === 1) mixed = v128.or(v128.andnot(c, d), v128.and(b, d));
  else if (round === 2) mixed = v128.xor(v128.xor(c, d), b);
  else mixed = v128.xor(v128.or(v128.not(d), b), c);
  const sum = i32x4.add(i32x4.add(a, i32x4.add(v128.load32_splat(sine), v128.load(word))), mixed);
  return i32x4.add(b, v128.or(i32x4.shl(sum, turn), i32x4.shr_u(sum, 32 - turn)));
}

/** Every index lies within the table, where a relaxed swizzle is the same on all processors. */
// @inline
function writeDigest(index: usize, to: usize): void {
  const state = stateOf(index);
  const high = i8x16.relaxed_swizzle(v128.load(HEX_DIGITS), v128.and(i16x8.shr_u(state, 4), repeated(0x0f)));
  const low = i8x16.relaxed_swizzle(v128.load(HEX_DIGITS), v128.and(state, repeated(0x0f)));
  v128.store(to, i8x16.shuffle(high, low, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23));
  v128.store(to, i8x16.shuffle(high, low, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31), 16);
}
