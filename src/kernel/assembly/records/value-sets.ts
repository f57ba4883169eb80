// The distinct values of eight bytes that a group has met, for its distinct counts and quantiles. Each group has a hash
// set of its own, so a value needs no record, and the groups of a past day or a rare path stay out of the cache.
//
//   a group's cell   | the set's address × 2, plus the base-2 logarithm of its buckets: u32 | its values: u32 |
//   a bucket         | value: u64 × 4 | and in a counted set, how often each came: u32 × 4 |
//
// A value is never 0, which marks a free slot. A counted set holds words that sort as the values do. The other kind
// needs no order of theirs, and holds their hashes, which sort quickly and tell them apart just as well.

import { cellAt, NULL, setWord, wordAt } from '../base/cells';
import { Arena, allocate, allocateZeroed, ByteList, PIECE, release, touchAll } from '../base/memory';
import { repeated } from '../base/search';
import { COUNTED_SET, FLOAT, VALUE_SET } from '../codes';
import { scramble } from './hashing';
import { orderOf, SLICE_ROWS } from './keys';
import { HEADER_BYTES, MOST_PACKED_VALUES } from './record';
import { ENTRY_BYTES, setEntry } from './sort';

const BUCKET_SLOTS: usize = 4;
const COUNTS_OFFSET: usize = BUCKET_SLOTS * 8;
/** Addresses are multiples of 16 below 2^31, which leaves five bits. */
const BITS_MASK: usize = 31;
/** Smaller sets stay in the cache anyway. */
const CACHED_BYTES: usize = 256 * 1024;
const BUCKETS = memory.data(<i32>SLICE_ROWS * 4, 16);

/** Sets of up to so many buckets are too many and too small to be worth the heap's book-keeping. */
const MOST_POOLED_BITS: usize = 6;

/** The memory of the sets of a store's groups, and what they come to. */
@unmanaged
export class Sets {
  rows: u64 = 0;
  count: usize = 0;
  values: usize = 0;
  pool: Arena = new Arena(64 * 1024);
  /** For each kind and size of pooled set, the first of a chain of blocks that have been outgrown. */
  spares: usize = allocateZeroed((MOST_POOLED_BITS + 1) * 8);
  /** The cells of the sets that are on the heap, their bytes, and those of the largest. */
  large: ByteList = new ByteList();
  largeBytes: usize = 0;
  largestBytes: usize = 0;

  runBytes(): f64 {
    return <f64>this.values * ENTRY_BYTES + <f64>(this.count + this.values / MOST_PACKED_VALUES) * HEADER_BYTES;
  }

  /**
   * With the gaps that growth leaves, and room to double or sort the largest set. It is infinite well before a value's
   * count could overflow, so that the store is emptied.
   */
  footprint(): f64 {
    if (this.rows > <u64>i32.MAX_VALUE) return Infinity;
    return <f64>this.pool.used() + <f64>this.largeBytes * 1.25 + <f64>this.largestBytes * 2.25;
  }

  take(bits: usize, isCounted: bool): usize {
    const bytes = bucketBytes(isCounted) << bits;
    if (bits > MOST_POOLED_BITS) {
      this.largeBytes += bytes;
      this.largestBytes = max(this.largestBytes, bytes);
      return allocate(bytes);
    }
    const chain = this.chainFor(bits, isCounted);
    const spare = load<usize>(chain);
    if (spare === 0) return this.pool.take(bytes);
    store<usize>(chain, load<usize>(spare));
    return spare;
  }

  giveBack(block: usize, bits: usize, isCounted: bool): void {
    if (bits > MOST_POOLED_BITS) {
      this.largeBytes -= bucketBytes(isCounted) << bits;
      release(block);
    } else {
      store<usize>(block, load<usize>(this.chainFor(bits, isCounted)));
      store<usize>(this.chainFor(bits, isCounted), block);
    }
  }

  /** The groups' cells must still be there. */
  clear(): void {
    for (let at: usize = 0; at < this.large.length; at += 4) release(firstBucket(load<usize>(this.large.start + at)));
    this.pool.clear();
    memory.fill(this.spares, 0, (MOST_POOLED_BITS + 1) * 8);
    this.rows = this.count = this.values = this.large.length = this.largeBytes = this.largestBytes = 0;
  }

  destroy(): void {
    this.clear();
    this.pool.destroy();
    this.large.destroy();
    release(this.spares);
    release(changetype<usize>(this));
  }

  // @inline
  private chainFor(bits: usize, isCounted: bool): usize {
    return this.spares + bits * 8 + usize(isCounted) * 4;
  }
}

// @inline
export function isSet(role: i32): bool {
  return role === VALUE_SET || role === COUNTED_SET;
}

// These take the address of a group's cell, which starts as NULL.

// @inline
export function setSize(set: usize): usize {
  return load<usize>(set, 4) & <usize>i32.MAX_VALUE;
}

// @inline
function firstBucket(set: usize): usize {
  return (load<usize>(set) & ~BITS_MASK) >>> 1;
}

// @inline
function bucketBits(set: usize): usize {
  return load<usize>(set) & BITS_MASK;
}

// @inline
function bucketBytes(isCounted: bool): usize {
  return COUNTS_OFFSET + (isCounted ? BUCKET_SLOTS * 4 : 0);
}

// @inline
function bytesOf(set: usize, isCounted: bool): usize {
  return load<usize>(set) === 0 ? 0 : bucketBytes(isCounted) << bucketBits(set);
}

// @inline
function wordFor(cell: i64, isFloat: bool, isCounted: bool): u64 {
  return isCounted ? orderOf(cell, isFloat) : scramble(cell ^ NULL);
}

// @inline
function homeOf(set: usize, word: u64, isCounted: bool): usize {
  const top = (isCounted ? scramble(word) : word) >>> 32;
  return firstBucket(set) + <usize>((top << (<u64>bucketBits(set))) >>> 32) * bucketBytes(isCounted);
}

/** A bit for each slot that has the word or is free. Buckets fill from their first slot, so the first bit is the one. */
// @inline
function slotsFor(bucket: usize, word: v128): u32 {
  const low = v128.load(bucket);
  const high = v128.load(bucket, 16);
  return (
    i64x2.bitmask(v128.or(i64x2.eq(low, word), i64x2.eq(low, repeated(0)))) |
    (i64x2.bitmask(v128.or(i64x2.eq(high, word), i64x2.eq(high, repeated(0)))) << 2)
  );
}

/** Gives 1 if the word is new. A full bucket passes words on to the next. */
// @inline
function put(set: usize, word: u64, occurrences: usize, isCounted: bool): usize {
  let bucket = homeOf(set, word, isCounted);
  let slots = slotsFor(bucket, i64x2.splat(word));
  while (slots === 0) {
    bucket += bucketBytes(isCounted);
    if (bucket === firstBucket(set) + (bucketBytes(isCounted) << bucketBits(set))) bucket = firstBucket(set);
    slots = slotsFor(bucket, i64x2.splat(word));
  }
  const slot = <usize>ctz(slots);
  const isNew = usize(cellAt(bucket, slot) === 0);
  store<u64>(bucket + slot * 8, word);
  if (isCounted) setWord(bucket + COUNTS_OFFSET, slot, wordAt(bucket + COUNTS_OFFSET, slot) + occurrences);
  return isNew;
}

/** Takes some rows of a column into the set at `offset` in each row's record. */
export function addToSets(
  sets: Sets,
  records: usize,
  offset: usize,
  values: usize,
  type: i32,
  role: i32,
  count: usize,
): void {
  sets.rows += count;
  if (role === COUNTED_SET) addRows(true, sets, records, offset, values, type === FLOAT, count);
  else addRows(false, sets, records, offset, values, false, count);
}

// @inline
function addRows(
  isCounted: bool,
  sets: Sets,
  records: usize,
  offset: usize,
  values: usize,
  isFloat: bool,
  count: usize,
): void {
  if (sets.pool.used() + sets.largeBytes > CACHED_BYTES) {
    for (let row: usize = 0; row < count; row++)
      setWord(
        BUCKETS,
        row,
        homeOf(wordAt(records, row) + offset, wordFor(cellAt(values, row), isFloat, isCounted), isCounted),
      );
    touchAll(BUCKETS, count, 0, bucketBytes(isCounted) - 1);
  }
  let added: usize = 0;
  for (let row: usize = 0; row < count; row++) {
    const cell = cellAt(values, row);
    if (cell === NULL) continue;
    const set = wordAt(records, row) + offset;
    // Three quarters of the slots may be taken.
    if (load<usize>(set) === 0 || setSize(set) >>> bucketBits(set) >= 3) grow(sets, set, isCounted);
    const isNew = put(set, wordFor(cell, isFloat, isCounted), 1, isCounted);
    store<usize>(set, setSize(set) + isNew, 4);
    added += isNew;
  }
  sets.values += added;
}

function grow(sets: Sets, set: usize, isCounted: bool): void {
  const old = firstBucket(set);
  const oldBits = bucketBits(set);
  const oldEnd = old + bytesOf(set, isCounted);
  // A small set grows fourfold, since moving it costs more than its bytes.
  const bits: usize = old === 0 ? 0 : oldBits + (oldBits < 4 ? 2 : 1);
  store<usize>(set, (sets.take(bits, isCounted) << 1) | bits);
  if (bits === MOST_POOLED_BITS + 1) store<usize>(sets.large.append(4), set);
  zeroBuckets(firstBucket(set), bytesOf(set, isCounted));
  const piece = PIECE * bucketBytes(isCounted);
  for (let at = old; at < oldEnd; at += piece) moveBuckets(set, at, min(at + piece, oldEnd), isCounted);
  if (old === 0) sets.count++;
  else sets.giveBack(old, oldBits, isCounted);
}

/** `memory.fill` is a call out of the module, which is slow for the smallest. */
// @inline
function zeroBuckets(start: usize, bytes: usize): void {
  if (bytes > 256) memory.fill(start, 0, bytes);
  else for (let at = start; at < start + bytes; at += 16) v128.store(at, repeated(0));
}

function moveBuckets(set: usize, start: usize, end: usize, isCounted: bool): void {
  for (let bucket = start; bucket < end; bucket += bucketBytes(isCounted)) {
    for (let slot: usize = 0; slot < BUCKET_SLOTS && cellAt(bucket, slot) !== 0; slot++) {
      if (isCounted) put(set, cellAt(bucket, slot), wordAt(bucket + COUNTS_OFFSET, slot), true);
      else put(set, cellAt(bucket, slot), 1, false);
    }
  }
}

/** Writes a sort's entry for each value, with how often it came. It may write one more past the last. */
export function listValues(set: usize, isCounted: bool, entries: usize): void {
  const end = firstBucket(set) + bytesOf(set, isCounted);
  const piece = PIECE * bucketBytes(isCounted);
  let next = entries;
  for (let at = firstBucket(set); at < end; at += piece) next = listBuckets(at, min(at + piece, end), isCounted, next);
}

function listBuckets(start: usize, end: usize, isCounted: bool, entries: usize): usize {
  let next = entries;
  for (let bucket = start; bucket < end; bucket += bucketBytes(isCounted)) {
    for (let slot: usize = 0; slot < BUCKET_SLOTS; slot++) {
      setEntry(next, cellAt(bucket, slot), isCounted ? wordAt(bucket + COUNTS_OFFSET, slot) : 1);
      next += usize(cellAt(bucket, slot) !== 0) * ENTRY_BYTES;
    }
  }
  return next;
}

/** Brings the start of the set at `offset` in each of a slice of records into the cache. */
export function touchSets(records: usize, offset: usize, count: usize): void {
  for (let row: usize = 0; row < count; row++) setWord(BUCKETS, row, firstBucket(wordAt(records, row) + offset));
  touchAll(BUCKETS, count, 0, 64);
  touchAll(BUCKETS, count, 127, 127);
}
