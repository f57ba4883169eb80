// Deflate's blocks (RFC 1951). Exactly those are accepted that zlib accepts.

import { ACCESS_POINT, CODE_LENGTHS, CODE_LENGTHS_BYTES } from './access-point';
import {
  DISTANCE_SYMBOLS,
  distanceCode,
  END_OF_BLOCK,
  FIRST_LENGTH,
  LITERAL_SYMBOLS,
  lengthCode,
  literalCode,
  MOST_SYMBOLS,
} from './huffman';
import { bytesLeft, hasOverrun, moveTo, position, skipToByte, takeBits, takeBytes } from './input';
import { BAD_BLOCK, BLOCK_HAS_ENDED, GO_ON, NEEDS_INPUT, TEXT_IS_FULL } from './outcomes';
import { takeSymbols, takeSymbolsSingly } from './symbols';
import { fillDistances, fillSteps } from './tables';
import { forgetHistory, setTextEnd, textEnd, textStop } from './text';

// The types of block.
const STORED: u32 = 0;
const FIXED: u32 = 1;
const DYNAMIC: u32 = 2;
const BETWEEN_BLOCKS: u32 = 4;

// The symbols in which a dynamic block gives the lengths of its codes. Those below these are lengths.
const REPEAT_LAST: u32 = 16;
const FEW_ZEROS: u32 = 17;
const MANY_ZEROS: u32 = 18;
const LENGTH_SYMBOLS: u32 = 19;
const LENGTH_ORDER = memory.data<u8>([16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15]);
const FIXED_DISTANCE_SYMBOLS: u32 = 32;
/** For so little text, filling the whole table of steps would take longer than it saves. */
const SHORT_BLOCK_BYTES: usize = 16 << 10;
/** And for this little, so would any table. A log that is packed at each flush has only such blocks. */
const TINY_BLOCK_BYTES: usize = 512;

/** With room for a vector that begins at the last of them. */
const LENGTHS = memory.data(CODE_LENGTHS_BYTES + 16);

let blockType = BETWEEN_BLOCKS;
let isLastBlock = false;
let storedBytesLeft: usize = 0;
/** A log that is flushed line by line is a fixed block for each. */
let hasFixedCodes = false;
let hasTables = false;
/** How many of LENGTHS belong to each of the block's codes. */
let literalLengths: u32 = 0;
let distanceLengths: u32 = 0;
/** A block does not tell its length, so it is taken to give as much text as the last one that had some. */
let likelyBytes: usize = 1 << 20;
let blockBytes: usize = 0;

export function beginStream(): void {
  blockType = BETWEEN_BLOCKS;
  forgetHistory();
}

export function saveBlock(): void {
  ACCESS_POINT.blockType = blockType;
  ACCESS_POINT.isLastBlock = isLastBlock;
  ACCESS_POINT.storedBytesLeft = storedBytesLeft;
  ACCESS_POINT.literalLengths = literalLengths;
  ACCESS_POINT.distanceLengths = distanceLengths;
  memory.copy(CODE_LENGTHS, LENGTHS, CODE_LENGTHS_BYTES);
}

export function restoreBlock(): void {
  blockType = ACCESS_POINT.blockType;
  isLastBlock = ACCESS_POINT.isLastBlock;
  storedBytesLeft = ACCESS_POINT.storedBytesLeft;
  hasFixedCodes = false;
  memory.copy(LENGTHS, CODE_LENGTHS, CODE_LENGTHS_BYTES);
  if (blockType === FIXED || blockType === DYNAMIC) useCodes(ACCESS_POINT.literalLengths, ACCESS_POINT.distanceLengths);
}

/** Gives GO_ON at the end of the stream. */
export function inflate(): i32 {
  while (true) {
    if (blockType === BETWEEN_BLOCKS) {
      const begun = beginBlock();
      if (begun !== GO_ON) return begun;
    }
    const start = textEnd;
    const outcome = blockType === STORED ? copyStored() : decodeBlock();
    blockBytes += textEnd - start;
    if (outcome !== BLOCK_HAS_ENDED) return outcome;
    if (blockBytes > 0) likelyBytes = blockBytes;
    blockBytes = 0;
    if (isLastBlock) return GO_ON;
    blockType = BETWEEN_BLOCKS;
  }
}

function decodeBlock(): i32 {
  if (!hasTables) {
    // The tables of the fixed codes serve many blocks.
    if (!hasFixedCodes && likelyBytes <= TINY_BLOCK_BYTES) {
      const outcome = takeSymbolsSingly(textEnd + 2 * TINY_BLOCK_BYTES);
      if (outcome !== GO_ON) return outcome;
    }
    fillSteps(literalCode, hasFixedCodes || likelyBytes > SHORT_BLOCK_BYTES);
    fillDistances(distanceCode);
    hasTables = true;
  }
  return takeSymbols(max(likelyBytes, blockBytes));
}

function beginBlock(): i32 {
  const start = position;
  isLastBlock = takeBits(1) !== 0;
  const type = takeBits(2);
  const isSound =
    type === STORED ? takeStoredLength() : type === FIXED ? useFixedCodes() : type === DYNAMIC && takeCodes();
  if (hasOverrun()) {
    moveTo(start);
    return NEEDS_INPUT;
  }
  blockType = type;
  return isSound ? GO_ON : BAD_BLOCK;
}

function takeStoredLength(): bool {
  skipToByte();
  storedBytesLeft = takeBits(16);
  return (<u32>storedBytesLeft ^ takeBits(16)) === 0xffff;
}

function copyStored(): i32 {
  while (storedBytesLeft > 0) {
    if (textEnd >= textStop) return TEXT_IS_FULL;
    const count = min(min(storedBytesLeft, bytesLeft()), textStop - textEnd);
    if (count === 0) return NEEDS_INPUT;
    memory.copy(textEnd, takeBytes(count), count);
    setTextEnd(textEnd + count);
    storedBytesLeft -= count;
  }
  return BLOCK_HAS_ENDED;
}

function useFixedCodes(): bool {
  if (hasFixedCodes) return true;
  memory.fill(LENGTHS, 8, MOST_SYMBOLS);
  memory.fill(LENGTHS + 144, 9, 256 - 144);
  memory.fill(LENGTHS + 256, 7, 280 - 256);
  memory.fill(LENGTHS + MOST_SYMBOLS, 5, FIXED_DISTANCE_SYMBOLS);
  hasFixedCodes = true;
  return useCodes(MOST_SYMBOLS, FIXED_DISTANCE_SYMBOLS);
}

function takeCodes(): bool {
  hasFixedCodes = false;
  const literalCount = FIRST_LENGTH + takeBits(5);
  const distanceCount = takeBits(5) + 1;
  if (literalCount > LITERAL_SYMBOLS || distanceCount > DISTANCE_SYMBOLS) return false;
  if (!takeLengthCode() || !takeLengths(literalCount + distanceCount)) return false;
  return load<u8>(LENGTHS + END_OF_BLOCK) !== 0 && useCodes(literalCount, distanceCount);
}

function takeLengthCode(): bool {
  const given = takeBits(4) + 4;
  for (let index: u32 = 0; index < LENGTH_SYMBOLS; index++)
    store<u8>(LENGTHS + load<u8>(LENGTH_ORDER + index), index < given ? takeBits(3) : 0);
  return lengthCode.assign(LENGTHS, LENGTH_SYMBOLS, false);
}

function takeLengths(count: u32): bool {
  for (let index: u32 = 0; index < count; ) {
    const symbol = lengthCode.take();
    if (symbol < REPEAT_LAST) {
      store<u8>(LENGTHS + index++, symbol);
      continue;
    }
    const times = symbol === MANY_ZEROS ? takeBits(7) + 11 : takeBits(symbol === FEW_ZEROS ? 3 : 2) + 3;
    if (index + times > count || (symbol === REPEAT_LAST && index === 0)) return false;
    // `memory.fill` is a call out of the module, which takes longer than so few bytes.
    const repeated = i8x16.splat(symbol === REPEAT_LAST ? load<i8>(LENGTHS + index - 1) : 0);
    for (let filled: u32 = 0; filled < times; filled += 16) v128.store(LENGTHS + index + filled, repeated);
    index += times;
  }
  return true;
}

function useCodes(literalCount: u32, distanceCount: u32): bool {
  hasTables = false;
  literalLengths = literalCount;
  distanceLengths = distanceCount;
  return (
    literalCode.assign(LENGTHS, literalCount, true) && distanceCode.assign(LENGTHS + literalCount, distanceCount, true)
  );
}
