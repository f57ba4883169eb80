// A cursor reads one run through a small buffer.

import { bigEndian } from '../base/cells';
import { allocate, reallocate, release } from '../base/memory';
import { readRun } from '../host';
import { DISTINCT_FLAG, HEADER_BYTES, keyBytesOf, sizeOf } from './store';
import { DISTINCT_KEY_OFFSET } from './write-run';

@unmanaged
export class Cursor {
  /** The first word of the key as a number, which settles most comparisons. For a distinct value, that of the value. */
  order: u64 = 0;
  record: usize = 0;
  key: usize = 0;
  keyBytes: usize = 0;
  /** Which set a distinct value belongs to, counted from 1; 0 for a group. */
  distinctSet: usize = 0;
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
    return this.moveTo(this.record + sizeOf(this.record));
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
    const isDistinct = (load<usize>(record, 4) & DISTINCT_FLAG) !== 0;
    this.record = record;
    this.key = record + (isDistinct ? DISTINCT_KEY_OFFSET + 8 : this.keyOffset);
    this.keyBytes = keyBytesOf(record) - (isDistinct ? 8 : 0);
    this.distinctSet = isDistinct ? <usize>bswap(load<u16>(record + DISTINCT_KEY_OFFSET, 6)) + 1 : 0;
    this.order = this.keyBytes === 0 ? 0 : bigEndian(load<i64>(this.key));
    return true;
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
