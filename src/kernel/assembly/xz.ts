// The byte work of xz: LZMA, as the LZMA SDK's specification gives it, and CRC-64. This is a module apart from the
// kernel, with one instance for each open stream. input/unpack/xz.ts reads the container.

const MOST_CHUNK_INPUT = 1 << 16;
/** A symbol takes fewer bytes than this, so the input's end is checked once for each. */
const INPUT_SLACK = 64;

// Where each table of probabilities starts, counted in probabilities.
const STATES: u32 = 12;
const POSITION_STATES: u32 = 16;
const IS_MATCH: u32 = 0;
const IS_REPEAT = IS_MATCH + STATES * POSITION_STATES;
const IS_NOT_FIRST = IS_REPEAT + STATES;
const IS_NOT_SECOND = IS_NOT_FIRST + STATES;
const IS_NOT_THIRD = IS_NOT_SECOND + STATES;
const IS_LONG_REPEAT = IS_NOT_THIRD + STATES;
const DISTANCE_SLOTS = IS_LONG_REPEAT + STATES * POSITION_STATES;
const NEAR_DISTANCES = DISTANCE_SLOTS + 4 * 64;
const ALIGNMENT = NEAR_DISTANCES + 128;
// A length coder has two choices, and then trees for low, middle and high lengths.
const LOW_LENGTHS: u32 = 2;
const MIDDLE_LENGTHS = LOW_LENGTHS + POSITION_STATES * 8;
const HIGH_LENGTHS = MIDDLE_LENGTHS + POSITION_STATES * 8;
const MATCH_LENGTHS = ALIGNMENT + 16;
const REPEAT_LENGTHS = MATCH_LENGTHS + HIGH_LENGTHS + 256;
const LITERALS = REPEAT_LENGTHS + HIGH_LENGTHS + 256;
const LITERAL_CODER: u32 = 0x300;
const ALL_PROBABILITIES = LITERALS + LITERAL_CODER * 16;

/** States below this one follow a literal. */
const LITERAL_STATES: u32 = 7;
const PROBABILITY_BITS: u32 = 11;
const CERTAIN: u32 = 1 << PROBABILITY_BITS;
const ADAPTION_BITS: u32 = 5;
const CRC_POLYNOMIAL: u64 = 0xc96c5795d7870f42;

const probabilities = memory.data(ALL_PROBABILITIES * 2, 16);
const crcTables = memory.data(8 * 256 * 8, 16);
const chunkInput = memory.data(MOST_CHUNK_INPUT + INPUT_SLACK, 16);

let range: u32 = 0;
let code: u32 = 0;
let input: usize = 0;
let inputEnd: usize = 0;

let contextBits: u32 = 0;
let literalPositionMask: u32 = 0;
let positionMask: u32 = 0;
let savedState: u32 = 0;
/** The last four distances, each less one. */
const savedDistances = memory.data(16, 16);

// The window is a ring that wraps between chunks, so each chunk's text is in one piece.
let dictionaryBytes: u32 = 0;
let written: usize = 0;
let wrappedBytes: u32 = 0;
/** The low bits of how many bytes came before the ring's start. */
let bytesBefore: u32 = 0;

// @inline
function windowStart(): usize {
  return __heap_base;
}

export function inputAddress(): usize {
  return chunkInput;
}

export function resetDictionary(bytes: u32): void {
  dictionaryBytes = bytes;
  written = windowStart();
  wrappedBytes = 0;
  bytesBefore = 0;
}

export function setProperties(literalContextBits: u32, literalPositionBits: u32, positionBits: u32): void {
  contextBits = literalContextBits;
  literalPositionMask = (1 << literalPositionBits) - 1;
  positionMask = (1 << positionBits) - 1;
}

export function resetState(): void {
  for (let index: u32 = 0; index < ALL_PROBABILITIES; index++) store<u16>(probabilities + index * 2, CERTAIN / 2);
  memory.fill(savedDistances, 0, 16);
  savedState = 0;
}

/** Gives where the chunk's text will be, or 0 if there is no memory for it. */
export function beginChunk(textBytes: u32): usize {
  const filled = <u32>(written - windowStart());
  // Matches are copied 16 bytes at a time, so they spoil a few bytes past their end.
  if (filled >= dictionaryBytes + 16) {
    wrappedBytes = filled;
    bytesBefore += filled;
    written = windowStart();
  }
  const missingPages = <i32>((written + textBytes + 16) >> 16) + 1 - memory.size();
  return missingPages > 0 && memory.grow(missingPages) < 0 ? 0 : written;
}

/** For a chunk that is stored as it is, which the host has put into the window. */
export function skip(bytes: u32): void {
  written += bytes;
}

export function beginRange(inputBytes: u32): bool {
  range = u32.MAX_VALUE;
  code = bswap(load<u32>(chunkInput, 1));
  input = chunkInput + 5;
  inputEnd = chunkInput + inputBytes;
  return load<u8>(chunkInput) === 0;
}

export function endsRange(): bool {
  normalize();
  return input === inputEnd && code === 0;
}

// @inline
function normalize(): void {
  if (range < 1 << 24) {
    range <<= 8;
    code = (code << 8) | load<u8>(input++);
  }
}

/** Without a branch, since the bits of a tree cannot be predicted. */
// @inline
function readBit(index: u32): u32 {
  normalize();
  const address = probabilities + index * 2;
  const probability: u32 = load<u16>(address);
  const bound = (range >> PROBABILITY_BITS) * probability;
  const isSet = code >= bound;
  range = select(range - bound, bound, isSet);
  code = select(code - bound, code, isSet);
  const raised = probability + ((CERTAIN - probability) >> ADAPTION_BITS);
  store<u16>(address, select(probability - (probability >> ADAPTION_BITS), raised, isSet));
  return <u32>isSet;
}

// @inline
function readTree(table: u32, leaves: u32): u32 {
  let node: u32 = 1;
  while (node < leaves) node = node * 2 + readBit(table + node);
  return node - leaves;
}

// @inline
function readReversedTree(table: u32, bits: u32): u32 {
  let node: u32 = 1;
  let value: u32 = 0;
  for (let index: u32 = 0; index < bits; index++) {
    const bit = readBit(table + node);
    node = node * 2 + bit;
    value |= bit << index;
  }
  return value;
}

// @inline
function readEvenBits(bits: u32): u32 {
  let value: u32 = 0;
  for (let index: u32 = 0; index < bits; index++) {
    normalize();
    range >>= 1;
    const isSet = code >= range;
    code = select(code - range, code, isSet);
    value = value * 2 + <u32>isSet;
  }
  return value;
}

/** After a match, the byte that would have continued it is the context, for as long as the bits agree. */
// @inline
function readMatchedLiteral(table: u32, matched: u32): u32 {
  let node: u32 = 1;
  let agreement: u32 = 0x100;
  while (node < 0x100) {
    matched <<= 1;
    const expected = matched & agreement;
    const bit = readBit(table + agreement + expected + node);
    node = node * 2 + bit;
    agreement = select(expected, agreement ^ expected, bit);
  }
  return node;
}

// @inline
function readLength(coder: u32, positionState: u32): u32 {
  if (!readBit(coder)) return 2 + readTree(coder + LOW_LENGTHS + positionState * 8, 8);
  if (!readBit(coder + 1)) return 10 + readTree(coder + MIDDLE_LENGTHS + positionState * 8, 8);
  return 18 + readTree(coder + HIGH_LENGTHS, 256);
}

// @inline
function readDistance(length: u32): u32 {
  const slot = readTree(DISTANCE_SLOTS + min(length - 2, 3) * 64, 64);
  if (slot < 4) return slot;
  const bits = (slot >> 1) - 1;
  const base = (2 | (slot & 1)) << bits;
  if (slot < 14) return base + readReversedTree(NEAR_DISTANCES + base - slot, bits);
  const middle = readEvenBits(bits - 4) << 4;
  return base + middle + readReversedTree(ALIGNMENT, 4);
}

// @inline
function byteBefore(at: usize, distance: u32): u32 {
  return load<u8>(at - distance - 1 + select<u32>(0, wrappedBytes, distance < <u32>(at - windowStart())));
}

// @inline
function copyMatch(at: usize, distance: u32, length: u32): void {
  if (distance >= 15 && distance < <u32>(at - windowStart())) {
    for (let done: u32 = 0; done < length; done += 16) v128.store(at + done, v128.load(at + done - distance - 1));
  } else {
    for (let done: u32 = 0; done < length; done++) store<u8>(at + done, byteBefore(at + done, distance));
  }
}

/** Decodes at least `wanted` of the bytes that are `left` of the chunk. Gives how many, or 0 if the data is damaged. */
export function decode(wanted: u32, left: u32): u32 {
  const start = written;
  let at = start;
  let state = savedState;
  let first = load<u32>(savedDistances);
  let second = load<u32>(savedDistances, 4);
  let third = load<u32>(savedDistances, 8);
  let fourth = load<u32>(savedDistances, 12);
  while (at < start + wanted) {
    if (input > inputEnd) return 0;
    const filled = <u32>(at - windowStart());
    const position = bytesBefore + filled;
    const positionState = position & positionMask;
    const followsLiteral = state < LITERAL_STATES;
    if (!readBit(IS_MATCH + state * POSITION_STATES + positionState)) {
      const previous = filled | wrappedBytes ? byteBefore(at, 0) : 0;
      const context = ((position & literalPositionMask) << contextBits) + (previous >> (8 - contextBits));
      const table = LITERALS + context * LITERAL_CODER;
      store<u8>(at, followsLiteral ? readTree(table, 0x100) : readMatchedLiteral(table, byteBefore(at, first)));
      at++;
      state = state < 4 ? 0 : state - (state < 10 ? 3 : 6);
      continue;
    }
    let length: u32 = 1;
    if (!readBit(IS_REPEAT + state)) {
      length = readLength(MATCH_LENGTHS, positionState);
      fourth = third;
      third = second;
      second = first;
      first = readDistance(length);
      state = followsLiteral ? 7 : 10;
    } else {
      let isLong = true;
      if (readBit(IS_NOT_FIRST + state)) {
        let chosen = second;
        if (readBit(IS_NOT_SECOND + state)) {
          chosen = third;
          if (readBit(IS_NOT_THIRD + state)) {
            chosen = fourth;
            fourth = third;
          }
          third = second;
        }
        second = first;
        first = chosen;
      } else {
        isLong = readBit(IS_LONG_REPEAT + state * POSITION_STATES + positionState) !== 0;
      }
      if (isLong) length = readLength(REPEAT_LENGTHS, positionState);
      state = followsLiteral ? (isLong ? 8 : 9) : 11;
    }
    if (first >= dictionaryBytes || first >= filled + wrappedBytes || at + length > start + left) return 0;
    copyMatch(at, first, length);
    at += length;
  }
  savedState = state;
  store<u32>(savedDistances, first);
  store<u32>(savedDistances, second, 4);
  store<u32>(savedDistances, third, 8);
  store<u32>(savedDistances, fourth, 12);
  written = at;
  return <u32>(at - start);
}

/** What the lowest byte of `bytes` adds to the CRC when so many others follow it. */
// @inline
function crcTerm(bytes: u64, following: u32): u64 {
  return load<u64>(crcTables + (following * 256 + <u8>bytes) * 8);
}

function fillCrcTables(): void {
  for (let index: u32 = 0; index < 8 * 256; index++) {
    let term: u64 = index < 256 ? index : load<u64>(crcTables + (index - 256) * 8);
    for (let bit = 0; bit < 8; bit++) term = (term >> 1) ^ (term & 1 ? CRC_POLYNOMIAL : 0);
    store<u64>(crcTables + index * 8, term);
  }
}

export function crc64(before: u64, start: usize, length: u32): u64 {
  const end = start + length;
  let crc = ~before;
  let at = start;
  for (; at + 8 <= end; at += 8) {
    const word = crc ^ load<u64>(at);
    const low = crcTerm(word, 7) ^ crcTerm(word >> 8, 6) ^ crcTerm(word >> 16, 5) ^ crcTerm(word >> 24, 4);
    crc = low ^ crcTerm(word >> 32, 3) ^ crcTerm(word >> 40, 2) ^ crcTerm(word >> 48, 1) ^ crcTerm(word >> 56, 0);
  }
  for (; at < end; at++) crc = (crc >> 8) ^ crcTerm(crc ^ load<u8>(at), 0);
  return ~crc;
}

fillCrcTables();
