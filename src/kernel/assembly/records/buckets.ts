// The slots of a hash table, in buckets of one cache line:
//
//   | the top of a hash, never 0: u32 × 8 | record: u32 × 8 |
//
// The hash's highest bits pick a key's bucket. Buckets fill from their first slot, and a full one passes keys on to the
// next.

import { setWord, wordAt } from '../base/cells';
import { allocateZeroed, PIECE, release } from '../base/memory';
import { repeated } from '../base/search';
import { Store } from './store';

const BUCKET_SLOTS: usize = 8;
const SLOT_BYTES: usize = 8;
export const BUCKET_BITS = 6;
const BUCKET_BYTES: usize = 1 << BUCKET_BITS;
const FEWEST_SLOTS: usize = 2048;
/** Up to this size a table is kept so sparse that hardly a bucket is full. */
const SPARSE_SLOTS: usize = 128 * 1024;

// @inline
export function firstBucket(slots: usize): usize {
  return (slots + BUCKET_BYTES - 1) & ~(BUCKET_BYTES - 1);
}

/** How many of a hash's low bits have no part in picking its bucket. */
// @inline
export function bucketShift(table: Store): i32 {
  return <i32>clz(table.slotCount / BUCKET_SLOTS) + 1;
}

// @inline
export function bucketOf(table: Store, hash: usize): usize {
  return firstBucket(table.slots) + ((hash >>> bucketShift(table)) << BUCKET_BITS);
}

// @inline
export function nextBucket(table: Store, bucket: usize): usize {
  const first = firstBucket(table.slots);
  return first + ((bucket + BUCKET_BYTES - first) & (table.slotCount * SLOT_BYTES - 1));
}

// @inline
function slotsEqualTo(bucket: usize, hashes: v128): u32 {
  const low = i32x4.eq(v128.load(bucket), hashes);
  return i32x4.bitmask(low) | (i32x4.bitmask(i32x4.eq(v128.load(bucket, 16), hashes)) << 4);
}

/** A bit for each of a bucket's slots that has the hash. */
// @inline
export function slotsWith(bucket: usize, hash: usize): u32 {
  return slotsEqualTo(bucket, i32x4.splat(<i32>hash));
}

// @inline
export function freeSlots(bucket: usize): u32 {
  return slotsEqualTo(bucket, repeated(0));
}

/** The record in the first of some slots. With none, it is any. */
// @inline
export function recordIn(bucket: usize, slots: u32): usize {
  return wordAt(bucket, BUCKET_SLOTS + (<usize>ctz(slots) & (BUCKET_SLOTS - 1)));
}

// @inline
export function fillSlot(bucket: usize, hash: usize, record: usize): void {
  const slot = ctz(freeSlots(bucket));
  setWord(bucket, slot, hash);
  setWord(bucket, BUCKET_SLOTS + slot, record);
}

export function makeRoom(table: Store, newKeys: usize): void {
  const keys = table.count() + newKeys;
  while (table.slotCount <= SPARSE_SLOTS ? keys * 2 > table.slotCount : keys * 4 > table.slotCount * 3) grow(table);
}

/** Slots move over nearly in order, and no record is read. */
function grow(table: Store): void {
  const old = table.slots;
  const end = firstBucket(old) + table.slotCount * SLOT_BYTES;
  // A table that was emptied is likely to fill as it did before.
  const slotCount = max(max(table.slotCount * 2, FEWEST_SLOTS), min(table.formerSlotCount, SPARSE_SLOTS * 2));
  table.slots = allocateZeroed(slotCount * SLOT_BYTES + BUCKET_BYTES);
  table.slotCount = slotCount;
  for (let at = firstBucket(old); at < end; at += PIECE * SLOT_BYTES)
    moveBuckets(table, at, min(at + PIECE * SLOT_BYTES, end));
  release(old);
}

function moveBuckets(table: Store, start: usize, end: usize): void {
  for (let old = start; old < end; old += BUCKET_BYTES) {
    for (let slot: usize = 0; slot < BUCKET_SLOTS && wordAt(old, slot) !== 0; slot++) {
      let bucket = bucketOf(table, wordAt(old, slot));
      while (freeSlots(bucket) === 0) bucket = nextBucket(table, bucket);
      fillSlot(bucket, wordAt(old, slot), wordAt(old, BUCKET_SLOTS + slot));
    }
  }
}
