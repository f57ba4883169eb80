// A token is up to two literals and then perhaps a match. Here any token is decoded and copied, with care and no table.

import {
  DISTANCE_SYMBOLS,
  distanceCode,
  distanceExtraBits,
  END_OF_BLOCK,
  LITERAL_SYMBOLS,
  leastDistance,
  leastLength,
  lengthExtraBits,
  literalCode,
} from './huffman';
import { hasOverrun, moveTo, position, takeBits } from './input';
import { BAD_SYMBOL, BLOCK_HAS_ENDED, GO_ON, NEEDS_INPUT } from './outcomes';
import { historyStart, setTextEnd, textEnd } from './text';

export const TOKEN_BYTES: usize = 8;
// Its fields. The first byte is left to the table of steps.
export const LITERAL_COUNT: usize = 1;
export const LITERALS: usize = 2;
/** 0 where there is no match. */
export const LENGTH: usize = 4;
/** 0 while the token is unfinished. */
export const DISTANCE: usize = 6;

/** Of a token with no match. What is copied from there in vain has long been stored, and so stalls nothing. */
export const IDLE_DISTANCE: u32 = 1024;
export const WORD_BYTES: u32 = 16;
/** Few matches are longer, and a loop that fits the copy to each would end at random. */
const USUAL_MATCH_BYTES: u32 = 4 * WORD_BYTES;

// @inline
export function tokenOf(literalCount: u32, literals: u32, length: u32, distance: u32): u64 {
  return ((<u64>(length | (distance << 16))) << 32) | ((literalCount << 8) | (literals << 16));
}

/** Decodes what a token lacks. Where there is too little input, it takes none. */
export function finishToken(token: usize): i32 {
  if (load<u16>(token, DISTANCE) !== 0) return GO_ON;
  const start = position;
  const outcome = load<u16>(token, LENGTH) === 0 ? takeSymbol(token) : takeDistance(token);
  if (!hasOverrun()) return outcome;
  moveTo(start);
  return NEEDS_INPUT;
}

// @inline
function takeSymbol(token: usize): i32 {
  const symbol = literalCode.take();
  if (symbol === END_OF_BLOCK) return BLOCK_HAS_ENDED;
  if (symbol >= LITERAL_SYMBOLS) return BAD_SYMBOL;
  if (symbol < END_OF_BLOCK) {
    store<u64>(token, tokenOf(1, symbol, 0, IDLE_DISTANCE));
    return GO_ON;
  }
  store<u16>(token, leastLength(symbol) + takeBits(lengthExtraBits(symbol)), LENGTH);
  return takeDistance(token);
}

function takeDistance(token: usize): i32 {
  const symbol = distanceCode.take();
  if (symbol >= DISTANCE_SYMBOLS) return BAD_SYMBOL;
  store<u16>(token, leastDistance(symbol) + takeBits(distanceExtraBits(symbol)), DISTANCE);
  return GO_ON;
}

// @inline
function copyWords(to: usize, from: usize): void {
  v128.store(to, v128.load(from));
  v128.store(to, v128.load(from, 16), 16);
  v128.store(to, v128.load(from, 32), 32);
  v128.store(to, v128.load(from, 48), 48);
}

/** For a distance of a word or more. It spoils bytes past its end. A loop here would crowd its callers' registers. */
// @inline
export function copyMatch(to: usize, from: usize, length: u32): void {
  copyWords(to, from);
  if (length <= USUAL_MATCH_BYTES) return;
  copyWords(to + 64, from + 64);
  if (length <= 2 * USUAL_MATCH_BYTES) return;
  copyWords(to + 128, from + 128);
  copyWords(to + 192, from + 192);
  v128.store(to, v128.load(from, 256), 256);
}

export function copyToken(token: usize): i32 {
  const to = textEnd + load<u8>(token, LITERAL_COUNT);
  const length = <u32>load<u16>(token, LENGTH);
  const distance = <u32>load<u16>(token, DISTANCE);
  store<u16>(textEnd, load<u16>(token, LITERALS));
  setTextEnd(to + length);
  if (length === 0) return GO_ON;
  if (<usize>distance > to - historyStart) return BAD_SYMBOL;
  if (distance >= WORD_BYTES) {
    copyMatch(to, to - distance, length);
    return GO_ON;
  }
  // A near match repeats itself, so after its first word it may be copied from any multiple of its distance.
  for (let at = to; at < to + WORD_BYTES; at++) store<u8>(at, load<u8>(at - distance));
  const period = ((WORD_BYTES + distance - 1) / distance) * distance;
  if (length > WORD_BYTES) copyMatch(to + WORD_BYTES, to + WORD_BYTES - period, length - WORD_BYTES);
  return GO_ON;
}
