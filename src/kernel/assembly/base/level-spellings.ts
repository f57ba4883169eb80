// Every way in which logs write a level, and which of the six it is.

import {
  LEVEL_DEBUG,
  LEVEL_ERROR,
  LEVEL_FATAL,
  LEVEL_INFO,
  LEVEL_NAMES,
  LEVEL_TRACE,
  LEVEL_WARN,
  NO_LEVEL,
  NO_NUMBERS,
  PYTHON_NUMBERS,
  SPELLED_ANYHOW,
  USUAL_NUMBERS,
} from '../codes';
import { BAR, byteAt, DASH, isDigit, PLUS, SPACE } from './ascii';
import { cellAt, endOf, NULL, setCell, span, startOf } from './cells';
import { readUnsigned, skipDigitsBack } from './digits';
import { allocate, allocateZeroed } from './memory';
import { find, repeated, skipBlanks, trimEnd } from './search';

/**
 * A row for each level, with a cell for each SPELLED_ bit: names | short forms | grades | everyday words | letters.
 * java.util.logging translates its names, so those of its commonest locales are here too.
 */
const WORDS: StaticArray<string> = [
  'trace | trc trce trac vrb | finer finest verbose | silly | t v',
  'debug | dbg dbug debu | | fine | d',
  'info information informational 信息 | inf | notice | log note config success system infos | i n',
  'warn warning warnung avertissement advertencia 警告 | wrn | | deprecated | w',
  'error severe schwerwiegend 严重 | err erro eror | | fail failure grave | e',
  'fatal | ftl fata | crit critical alert emerg emergency panic dpanic pani crt pnc | assert | f c a',
];

// The least number of each range, and its level. One array of them all would be built at start-up, outside the allocator.
// biome-ignore format: syslog's severities, pino and Bunyan, Monolog, and java.util.logging
const USUAL_RANGES: StaticArray<i32> = [
  0, LEVEL_FATAL, 3, LEVEL_ERROR, 4, LEVEL_WARN, 5, LEVEL_INFO, 7, LEVEL_DEBUG, 8, NO_LEVEL,
  10, LEVEL_TRACE, 20, LEVEL_DEBUG, 30, LEVEL_INFO, 40, LEVEL_WARN, 50, LEVEL_ERROR, 60, LEVEL_FATAL, 70, NO_LEVEL,
  100, LEVEL_DEBUG, 200, LEVEL_INFO, 300, LEVEL_WARN, 400, LEVEL_ERROR, 500, LEVEL_FATAL,
  700, LEVEL_INFO, 900, LEVEL_WARN, 1000, LEVEL_ERROR, 1001, NO_LEVEL,
];
// biome-ignore format: pairs
const PYTHON_RANGES: StaticArray<i32> = [
  1, LEVEL_TRACE, 10, LEVEL_DEBUG, 20, LEVEL_INFO, 30, LEVEL_WARN, 40, LEVEL_ERROR, 50, LEVEL_FATAL,
];
// biome-ignore format: pairs
const OPENTELEMETRY_RANGES: StaticArray<i32> = [
  1, LEVEL_TRACE, 5, LEVEL_DEBUG, 9, LEVEL_INFO, 13, LEVEL_WARN, 17, LEVEL_ERROR, 21, LEVEL_FATAL, 25, NO_LEVEL,
];

/** A slot of the hash table: | the word in lower case, 16 bytes | level: i32 | kind: i32 | */
const SLOT_BYTES: usize = 32;
const SLOTS: usize = 256;
const LONGEST_WORD: usize = 16;

/** Both are made at their first use. */
let slots: usize = 0;
let names: usize = 0;

/** In any case. `kinds` has the SPELLED_ bits of the spellings that count. */
// @inline
export function levelOfWord(start: usize, end: usize, kinds: i32): i32 {
  if (end - start - 1 >= LONGEST_WORD) return NO_LEVEL;
  if (slots === 0) fillSlots();
  const slot = slotOf(folded(start, end));
  return (load<i32>(slot, 20) & kinds) === 0 ? NO_LEVEL : load<i32>(slot, 16);
}

/** For a text that stands where a level does: any word, also with a step as in `DEBUG2` and `INFO+2`, or a number. */
// @inline
export function levelOfValue(start: usize, end: usize, numbers: i32): i32 {
  const level = levelOfWord(start, end, SPELLED_ANYHOW);
  return level === NO_LEVEL ? levelOfOtherValue(start, end, numbers) : level;
}

/** The cell of a level's name, which is NULL for NO_LEVEL. */
// @inline
export function nameOfLevel(level: i32): i64 {
  if (names === 0) fillNames();
  return cellAt(names, level - NO_LEVEL);
}

function levelOfOtherValue(from: usize, to: usize, numbers: i32): i32 {
  const start = skipBlanks(from, to);
  const end = trimEnd(start, to);
  if (start >= end) return NO_LEVEL;
  if (isDigit(byteAt(start))) return levelOfNumber(readUnsigned(start, end), numbers);
  const step = skipDigitsBack(start, end);
  const hasSign = step < end && (byteAt(step - 1) === PLUS || byteAt(step - 1) === DASH);
  return end - step > 1 ? NO_LEVEL : levelOfWord(start, step - <usize>hasSign, SPELLED_ANYHOW);
}

function levelOfNumber(value: i64, numbers: i32): i32 {
  if (numbers === NO_NUMBERS) return NO_LEVEL;
  const ranges =
    numbers === USUAL_NUMBERS ? USUAL_RANGES : numbers === PYTHON_NUMBERS ? PYTHON_RANGES : OPENTELEMETRY_RANGES;
  let level = NO_LEVEL;
  for (let at = 0; at < ranges.length && <i64>ranges[at] <= value; at += 2) level = ranges[at + 1];
  return level;
}

// @inline
function folded(start: usize, end: usize): v128 {
  const isInside = i8x16.lt_u(
    i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15),
    repeated(<u32>(end - start)),
  );
  return v128.and(v128.or(v128.load(start), repeated(0x20)), isInside);
}

/** The word's slot, or the empty one where it would be. */
// @inline
function slotOf(word: v128): usize {
  let index = <usize>((<u64>i64x2.extract_lane(word, 0) * 0x9e3779b97f4a7c15) >>> 56);
  let slot = slots + index * SLOT_BYTES;
  while (v128.any_true(v128.xor(v128.load(slot), word)) && load<i32>(slot, 20) !== 0) {
    index = (index + 1) & (SLOTS - 1);
    slot = slots + index * SLOT_BYTES;
  }
  return slot;
}

/** As UTF-8, for as long as the kernel lives. */
function keptBytes(text: string): i64 {
  const start = allocate(text.length * 3);
  return span(start, start + String.UTF8.encodeUnsafe(changetype<usize>(text), text.length, start));
}

function fillSlots(): void {
  slots = allocateZeroed(SLOTS * SLOT_BYTES);
  for (let level = 0; level < WORDS.length; level++) {
    const row = keptBytes(WORDS[level]);
    let kind = 1;
    for (let at = startOf(row); at < endOf(row); ) {
      const wordEnd = find(at, endOf(row), SPACE);
      if (byteAt(at) === BAR) {
        kind <<= 1;
      } else {
        const slot = slotOf(folded(at, wordEnd));
        v128.store(slot, folded(at, wordEnd));
        store<i32>(slot, level, 16);
        store<i32>(slot, kind, 20);
      }
      at = wordEnd + 1;
    }
  }
}

function fillNames(): void {
  const all = keptBytes(LEVEL_NAMES);
  names = allocate((WORDS.length + 1) * 8);
  setCell(names, 0, NULL);
  for (let level = 0, at = startOf(all); level < WORDS.length; level++) {
    const end = find(at, endOf(all), SPACE);
    setCell(names, level - NO_LEVEL, span(at, end));
    at = end + 1;
  }
}
