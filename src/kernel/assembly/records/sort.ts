// Sorts records by key: a radix sort from the most significant bit, on entries that carry one word of the
// key, so that a record is only read again once that word is used up.
//
//   entry   | a word of the key, as a number: u64 | record: u32 |
//
// Entries whose words all differ may carry anything in place of a record.

import { bigEndian, setWord, wordAt } from '../base/cells';
import { allocate, ByteList, PIECE, release } from '../base/memory';
import { keyBytesOf } from './record';

export const ENTRY_BYTES: usize = 12;
const SMALL_RANGE: usize = 16;
const MOST_TIES: usize = 64;
const MOST_DIGIT_BITS: u64 = 12;
const PIECE_BYTES: usize = PIECE * ENTRY_BYTES;

/** Entries that agree on their keys before the word at `depth`. */
@unmanaged
class Range {
  start: usize;
  end: usize;
  depth: usize;
}

/** The room that sorting needs, which serves any number of sorts. */
@unmanaged
export class Sort {
  keyOffset: usize = 0;
  entries: ByteList = new ByteList();
  /** Room for as many entries again, and a counter for each digit. */
  spare: ByteList = new ByteList();
  buckets: usize = allocate((<usize>4) << (<usize>MOST_DIGIT_BITS));
  pending: ByteList = new ByteList();
  /** Ranges whose words are all equal. */
  tied: ByteList = new ByteList();

  /** Gives the place for so many entries. */
  reserve(count: usize): usize {
    this.spare.reserveAfresh(count * ENTRY_BYTES);
    return this.entries.reserveAfresh(count * ENTRY_BYTES);
  }

  destroy(): void {
    this.entries.destroy();
    this.spare.destroy();
    this.pending.destroy();
    this.tied.destroy();
    release(this.buckets);
    release(changetype<usize>(this));
  }
}

/** Puts a list of records in order. */
export function sortRecords(list: usize, count: usize, keyOffset: usize): void {
  const sort = new Sort();
  sort.keyOffset = keyOffset;
  const entries = sort.reserve(count);
  for (let first: usize = 0; first < count; first += PIECE)
    makeEntries(sort, entries, list, first, min(first + PIECE, count));
  sortEntries(sort, count);
  for (let first: usize = 0; first < count; first += PIECE)
    listRecords(entries, list, first, min(first + PIECE, count));
  sort.destroy();
}

export function sortEntries(sort: Sort, count: usize): void {
  if (count > 1) addRange(sort.pending, sort.entries.start, sort.entries.start + count * ENTRY_BYTES, 0);
  while (sort.pending.length > 0) {
    sort.pending.length -= offsetof<Range>();
    const range = changetype<Range>(sort.pending.start + sort.pending.length);
    if (range.end - range.start > SMALL_RANGE * ENTRY_BYTES) divide(sort, range.start, range.end, range.depth);
    else sortSmall(sort, range.start, range.end, range.depth);
    if (sort.pending.length === 0 || sort.tied.length >= MOST_TIES * offsetof<Range>()) deepenTies(sort);
  }
}

// @inline
export function setEntry(entry: usize, word: u64, carried: usize): void {
  store<u64>(entry, word);
  store<usize>(entry, carried, 8);
}

function makeEntries(sort: Sort, entries: usize, list: usize, first: usize, end: usize): void {
  for (let index = first; index < end; index++) store<usize>(entries + index * ENTRY_BYTES, wordAt(list, index), 8);
  loadWords(entries + first * ENTRY_BYTES, entries + end * ENTRY_BYTES, sort.keyOffset);
}

function listRecords(entries: usize, list: usize, first: usize, end: usize): void {
  for (let index = first; index < end; index++) setWord(list, index, recordOf(entries + index * ENTRY_BYTES));
}

// @inline
function recordOf(entry: usize): usize {
  return load<usize>(entry, 8);
}

// @inline
function moveEntry(to: usize, from: usize): void {
  setEntry(to, load<u64>(from), recordOf(from));
}

/** `offset` counts from the start of a record. */
function loadWords(start: usize, end: usize, offset: usize): void {
  for (let entry = start; entry < end; entry += ENTRY_BYTES) {
    store<i64>(entry, bigEndian(load<i64>(recordOf(entry) + offset)));
  }
}

// @inline
function addRange(list: ByteList, start: usize, end: usize, depth: usize): void {
  const range = changetype<Range>(list.append(offsetof<Range>()));
  range.start = start;
  range.end = end;
  range.depth = depth;
}

/** Splits a range by the highest bits in which its words differ. */
function divide(sort: Sort, start: usize, end: usize, depth: usize): void {
  let differing: u64 = 0;
  for (let at = start; at < end; at += PIECE_BYTES)
    differing |= differingBits(at, min(at + PIECE_BYTES, end), load<u64>(start));
  if (differing === 0) {
    addRange(sort.tied, start, end, depth);
    return;
  }
  const countBits = <u64>(32 - clz((end - start) / ENTRY_BYTES));
  const top = 64 - clz(differing);
  const bits = min(min(max<u64>(countBits - 1, 6), MOST_DIGIT_BITS), top - ctz(differing));
  const shift = top - bits;
  const mask = ((<usize>1) << (<usize>bits)) - 1;

  const buckets = sort.buckets;
  memory.fill(buckets, 0, (mask + 1) * 4);
  for (let at = start; at < end; at += PIECE_BYTES) countDigits(buckets, at, min(at + PIECE_BYTES, end), shift, mask);
  const spare = sort.spare.start;
  let next = spare;
  for (let digit: usize = 0; digit <= mask; digit++) {
    const bytes = wordAt(buckets, digit);
    setWord(buckets, digit, next);
    next += bytes;
  }
  for (let at = start; at < end; at += PIECE_BYTES) distribute(buckets, at, min(at + PIECE_BYTES, end), shift, mask);
  memory.copy(start, spare, end - start);

  let bucketStart = start;
  for (let digit: usize = 0; digit <= mask; digit++) {
    const bucketEnd = start + (wordAt(buckets, digit) - spare);
    if (bucketEnd - bucketStart > SMALL_RANGE * ENTRY_BYTES) addRange(sort.pending, bucketStart, bucketEnd, depth);
    else if (bucketEnd - bucketStart > ENTRY_BYTES) sortSmall(sort, bucketStart, bucketEnd, depth);
    bucketStart = bucketEnd;
  }
}

function differingBits(start: usize, end: usize, word: u64): u64 {
  let differing: u64 = 0;
  for (let entry = start; entry < end; entry += ENTRY_BYTES) differing |= load<u64>(entry) ^ word;
  return differing;
}

function countDigits(buckets: usize, start: usize, end: usize, shift: u64, mask: usize): void {
  for (let entry = start; entry < end; entry += ENTRY_BYTES) {
    const digit = <usize>(load<u64>(entry) >>> shift) & mask;
    setWord(buckets, digit, wordAt(buckets, digit) + ENTRY_BYTES);
  }
}

function distribute(buckets: usize, start: usize, end: usize, shift: u64, mask: usize): void {
  for (let entry = start; entry < end; entry += ENTRY_BYTES) {
    const digit = <usize>(load<u64>(entry) >>> shift) & mask;
    const to = wordAt(buckets, digit);
    moveEntry(to, entry);
    setWord(buckets, digit, to + ENTRY_BYTES);
  }
}

/** Sorts by the word at hand, and then each stretch of equal words by the next one. */
function sortSmall(sort: Sort, start: usize, end: usize, depth: usize): void {
  for (let next = start + ENTRY_BYTES; next < end; next += ENTRY_BYTES) {
    const word = load<u64>(next);
    const record = recordOf(next);
    let place = next;
    for (; place > start && load<u64>(place - ENTRY_BYTES) > word; place -= ENTRY_BYTES)
      moveEntry(place, place - ENTRY_BYTES);
    setEntry(place, word, record);
  }
  let stretch = start;
  for (let next = start + ENTRY_BYTES; next <= end; next += ENTRY_BYTES) {
    if (next < end && load<u64>(next) === load<u64>(stretch)) continue;
    if (next - stretch > ENTRY_BYTES) addRange(sort.tied, stretch, next, depth);
    stretch = next;
  }
}

/** Gives the tied ranges their next words. Doing many at once lets their cache misses overlap. */
function deepenTies(sort: Sort): void {
  for (let at = sort.tied.start; at < sort.tied.start + sort.tied.length; at += offsetof<Range>()) {
    const range = changetype<Range>(at);
    loadWords(range.start, range.end, sort.keyOffset + range.depth + 8);
  }
  for (let at = sort.tied.start; at < sort.tied.start + sort.tied.length; at += offsetof<Range>()) {
    const range = changetype<Range>(at);
    if (range.depth + 8 < keyBytesOf(recordOf(range.start)))
      addRange(sort.pending, range.start, range.end, range.depth + 8);
  }
  sort.tied.length = 0;
}
