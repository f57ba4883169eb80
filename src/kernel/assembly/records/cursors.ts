// A cursor reads one run through a small buffer.

import { bigEndian } from '../base/cells';
import { allocate, reallocate, release } from '../base/memory';
import { readRun } from '../host';
import { DISTINCT_FLAG, DISTINCT_KEY_OFFSET, HEADER_BYTES, keyBytesOf, PACKED_FLAG, sizeOf } from './record';
import { ENTRY_BYTES } from './sort';

@unmanaged
export class Cursor {
  /** The first word of the key as a number, which settles most comparisons. For a distinct value, that of the value. */
  order: u64 = 0;
  record: usize = 0;
  key: usize = 0;
  keyBytes: usize = 0;
  /** Which set a distinct value belongs to, counted from 1; 0 for a group. */
  distinctSet: usize = 0;
  /** How often a distinct value came. */
  occurrences: i64 = 0;
  /** In a record of packed values, the entries after the one at hand. Such a value is all in `order`, and has no key. */
  nextEntry: usize = 0;
  entriesEnd: usize = 0;
  end: usize = 0;
  buffer: usize;
  capacity: usize;
  merge: usize;
  run: usize;
  keyOffset: usize;

  constructor(merge: usize, run: usize, capacity: usize, keyOffset: usize) {
    this.merge = merge;
    this.run = run;
    this.capacity = capacity;
    this.keyOffset = keyOffset;
    this.buffer = allocate(capacity);
  }

  /** Moves to the next record, after which the one before may be gone. False at the end of the run. */
  // @inline
  advance(): bool {
    return this.nextEntry < this.entriesEnd ? this.takeEntry() : this.moveTo(this.record + sizeOf(this.record));
  }

  // @inline
  takeEntry(): bool {
    this.order = load<u64>(this.nextEntry);
    this.occurrences = load<u32>(this.nextEntry, 8);
    this.nextEntry += ENTRY_BYTES;
    return true;
  }

  start(): bool {
    this.end = this.buffer;
    return this.moveTo(this.buffer);
  }

  destroy(): void {
    release(this.buffer);
    release(changetype<usize>(this));
  }

  // @inline
  private moveTo(next: usize): bool {
    const record = next + HEADER_BYTES <= this.end && next + sizeOf(next) <= this.end ? next : this.refill(next);
    if (record === 0) return false;
    this.record = record;
    if (load<usize>(record, 4) & DISTINCT_FLAG) return this.readDistinct(record);
    this.distinctSet = 0;
    return this.readKey(record + this.keyOffset, keyBytesOf(record));
  }

  // @inline
  private readKey(key: usize, keyBytes: usize): bool {
    this.key = key;
    this.keyBytes = keyBytes;
    this.order = keyBytes === 0 ? 0 : bigEndian(load<i64>(key));
    return true;
  }

  private readDistinct(record: usize): bool {
    if (load<usize>(record, 4) & PACKED_FLAG) {
      this.distinctSet = (load<usize>(record, 4) >>> 2) + 1;
      this.nextEntry = record + HEADER_BYTES;
      this.entriesEnd = record + sizeOf(record);
      return this.readKey(record, 0) && this.takeEntry();
    }
    this.distinctSet = <usize>bswap(load<u16>(record + DISTINCT_KEY_OFFSET, 6)) + 1;
    this.occurrences = load<i64>(record, HEADER_BYTES);
    return this.readKey(record + DISTINCT_KEY_OFFSET + 8, keyBytesOf(record) - 8);
  }

  private refill(next: usize): usize {
    let filled = this.end - next;
    memory.copy(this.buffer, next, filled);
    while (filled < HEADER_BYTES || filled < sizeOf(this.buffer)) {
      if (filled >= HEADER_BYTES && sizeOf(this.buffer) > this.capacity) {
        this.capacity = sizeOf(this.buffer);
        this.buffer = reallocate(this.buffer, this.capacity);
      }
      const count = readRun(this.merge, this.run, this.buffer + filled, this.capacity - filled);
      if (count === 0) return 0;
      filled += count;
    }
    this.end = this.buffer + filled;
    return this.buffer;
  }
}
