// Turns a block's symbols into text. A fast loop takes the usual ones, and a careful decoder takes each of the others.

import {
  Code,
  DISTANCE_SYMBOLS,
  distanceExtraBits,
  END_OF_BLOCK,
  LITERAL_SYMBOLS,
  leastDistance,
  leastLength,
  lengthExtraBits,
} from './huffman';
import { bitsAt, hasOverrun, inputEnd, moveTo, position, takeBits } from './input';
import { BAD_SYMBOL, GO_ON, NEEDS_INPUT, TEXT_IS_FULL } from './outcomes';
import {
  bitsOfDistance,
  bitsOfStep,
  distanceAt,
  distanceOf,
  literalCountOf,
  literalsOf,
  matchLengthOf,
  SPENT_BITS,
  STEP_BITS,
  stepAt,
  UNUSUAL_LENGTH,
  WORD_BYTES,
} from './tables';
import { historyStart, setTextEnd, textEnd, textStop } from './text';

/** More than a step and its distance take. */
const STEP_MARGIN_BITS: usize = 64;
/** So much is copied for every step, since a loop over a match's length would end at random. */
const USUAL_MATCH_BYTES: u32 = 4 * WORD_BYTES;

// @inline
function copyWord(to: usize, from: usize, offset: usize): void {
  v128.store(to + offset, v128.load(from + offset));
}

/**
 * Whether a literal or a match comes next is too random to branch on. So every step stores two literals, looks up a
 * distance and copies a match, and its entry says how much of that counts. Its time is that of the two look-ups.
 */
function takeUsualSteps(): void {
  if (position + STEP_MARGIN_BITS >= inputEnd) return;
  // No byte of text takes more bits than the table has, so one test guards both the input and the text.
  const stop = min(textStop, textEnd + (inputEnd - STEP_MARGIN_BITS - position) / STEP_BITS);
  const earliest = <isize>historyStart;
  let at = position - SPENT_BITS;
  let bits = <u32>bitsAt(at);
  let end = textEnd;
  while (end < stop) {
    const step = stepAt(bits);
    const stepBits = bitsOfStep(step);
    const distance = distanceAt(bits >> stepBits, step);
    store<u16>(end, literalsOf(step));
    end += literalCountOf(step);
    at += stepBits;
    // The next bits are loaded while the distance is looked up.
    const later = bitsAt(at);
    const distanceBits = bitsOfDistance(distance);
    bits = <u32>(later >> distanceBits);
    const from = end - distanceOf(distance, <u32>later);
    const length = matchLengthOf(step);
    if (<isize>from < earliest && length !== 0) {
      at -= bitsOfStep(step);
      end -= literalCountOf(step);
      break;
    }
    v128.store(end, v128.load(from));
    v128.store(end, v128.load(from, 16), 16);
    v128.store(end, v128.load(from, 32), 32);
    v128.store(end, v128.load(from, 48), 48);
    if (length > USUAL_MATCH_BYTES) {
      if (length === UNUSUAL_LENGTH) break;
      for (let done = USUAL_MATCH_BYTES; done < length; done += WORD_BYTES) copyWord(end, from, done);
    }
    at += distanceBits;
    end += length;
  }
  moveTo(at + SPENT_BITS);
  setTextEnd(end);
}

function copyMatch(length: u32, distance: u32): void {
  const to = textEnd;
  let done: u32 = 0;
  let period = distance;
  // A near match repeats itself, so after its first bytes it may be copied from any multiple of its distance.
  if (distance < WORD_BYTES) {
    for (; done < WORD_BYTES; done++) store<u8>(to + done, load<u8>(to + done - distance));
    period = WORD_BYTES + distance - 1 - ((WORD_BYTES - 1) % distance);
  }
  for (; done < length; done += WORD_BYTES) copyWord(to, to - period, done);
  setTextEnd(to + length);
}

/** Gives GO_ON at the end of the block. The tables must have been filled from these codes. */
export function takeSymbols(literals: Code, distances: Code): i32 {
  while (true) {
    takeUsualSteps();
    if (textEnd >= textStop) return TEXT_IS_FULL;
    const start = position;
    const symbol = literals.take();
    let length: u32 = 0;
    let distance: u32 = 0;
    if (symbol > END_OF_BLOCK && symbol < LITERAL_SYMBOLS) {
      length = leastLength(symbol) + takeBits(lengthExtraBits(symbol));
      const far = distances.take();
      if (far < DISTANCE_SYMBOLS) distance = leastDistance(far) + takeBits(distanceExtraBits(far));
    }
    if (hasOverrun()) {
      moveTo(start);
      return NEEDS_INPUT;
    }
    if (symbol === END_OF_BLOCK) return GO_ON;
    if (symbol < END_OF_BLOCK) {
      store<u8>(textEnd, symbol);
      setTextEnd(textEnd + 1);
    } else if (distance === 0 || <usize>distance > textEnd - historyStart) {
      return BAD_SYMBOL;
    } else {
      copyMatch(length, distance);
    }
  }
}
