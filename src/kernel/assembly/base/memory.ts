// Long-lived blocks come from the heap. What a batch needs comes from scratch space, which is dropped all at once.

import { outOfMemory } from '../host';
import { Column } from './cells';

/**
 * Every block may be read and written this far past its end, so that vector loops need no tail. It may also be read 32
 * bytes before its start, and an empty text may be read at address 0. `npm run fuzz` holds the kernel to this.
 */
const PADDING: usize = 128;
/** A piece of an arena may be touched this far from its start, however short it is. */
export const LONGEST_TOUCH: usize = 512;
const PAGE_HEADER: usize = 16;
/** A little less than the heap can give. */
const LARGEST_BLOCK: usize = 1023 * 1024 * 1024;

/** V8 optimizes a function only between calls, so a loop over a whole store is made of calls for this many records. */
export const PIECE: usize = 4096;

/** Many rows may share one long text, so a sum of lengths can be far more than the memory, and than 32 bits. */
// @inline
export function blockSize(bytes: u64): usize {
  if (bytes > <u64>LARGEST_BLOCK) outOfMemory();
  return <usize>bytes;
}

/** The host takes addresses as signed. */
function reachable(block: usize, bytes: usize): usize {
  if (block + bytes + PADDING > <usize>i32.MAX_VALUE) outOfMemory();
  return block;
}

export function allocate(bytes: usize): usize {
  return reachable(heap.alloc(blockSize(bytes) + PADDING), bytes);
}

export function allocateZeroed(bytes: usize): usize {
  const block = allocate(bytes);
  memory.fill(block, 0, bytes);
  return block;
}

export function reallocate(block: usize, bytes: usize): usize {
  return block === 0 ? allocate(bytes) : reachable(heap.realloc(block, blockSize(bytes) + PADDING), bytes);
}

export function release(block: usize): void {
  heap.free(block);
}

// @inline
export function roundUpToWord(bytes: usize): usize {
  return (bytes + 7) & ~7;
}

// @inline
export function copy64(to: usize, from: usize): void {
  v128.store(to, v128.load(from));
  v128.store(to, v128.load(from, 16), 16);
  v128.store(to, v128.load(from, 32), 32);
  v128.store(to, v128.load(from, 48), 48);
}

/** May write up to 32 bytes past the end. For short text it is much quicker than `memory.copy`, which is a call. */
// @inline
export function copyBytes(to: usize, from: usize, length: usize): void {
  let done: usize = 0;
  do {
    v128.store(to + done, v128.load(from + done));
    v128.store(to + done, v128.load(from + done, 16), 16);
    done += 32;
  } while (done < length);
}

/** Takes what the early loads give, so that the compiler keeps them. */
const TOUCHED = memory.data(4);

/**
 * Brings two places after each address in a list into the cache. WebAssembly cannot prefetch, but loads that nothing
 * waits for do the same.
 */
export function touchAll(list: usize, count: usize, first: usize, last: usize): void {
  let sum: u32 = 0;
  for (let at = list; at < list + count * 4; at += 4)
    sum += load<u8>(load<usize>(at) + first) + load<u8>(load<usize>(at) + last);
  store<u32>(TOUCHED, sum);
}

/** Hands out pieces of pages, and frees them together. A page is | the page before | capacity | pieces … | */
@unmanaged
export class Arena {
  page: usize = 0;
  next: usize = 0;
  end: usize = 0;
  /** Bytes handed out from earlier pages. */
  filled: usize = 0;
  pageBytes: usize;

  constructor(pageBytes: usize) {
    this.pageBytes = pageBytes;
  }

  // @inline
  take(bytes: usize): usize {
    if (bytes > this.end - this.next) this.addPage(bytes);
    const piece = this.next;
    this.next = piece + roundUpToWord(bytes);
    return piece;
  }

  used(): usize {
    return this.page === 0 ? 0 : this.filled + this.next - this.page - PAGE_HEADER;
  }

  /** Keeps one ordinary page, so that steady work allocates nothing. */
  clear(): void {
    while (this.page !== 0 && (wordOfPage(this.page, 0) !== 0 || wordOfPage(this.page, 1) > this.pageBytes)) {
      const earlier = wordOfPage(this.page, 0);
      release(this.page);
      this.page = earlier;
    }
    this.filled = 0;
    this.next = this.page === 0 ? 0 : this.page + PAGE_HEADER;
    this.end = this.page === 0 ? 0 : this.next + this.pageBytes;
  }

  /** Takes back all that was handed out since `next` was at `mark`. */
  rewind(mark: usize): void {
    while (mark - this.page - PAGE_HEADER > wordOfPage(this.page, 1)) {
      const earlier = wordOfPage(this.page, 0);
      release(this.page);
      this.page = earlier;
    }
    this.next = mark;
    this.end = this.page + PAGE_HEADER + wordOfPage(this.page, 1);
  }

  destroy(): void {
    this.clear();
    release(this.page);
    release(changetype<usize>(this));
  }

  private addPage(bytes: usize): void {
    const capacity = max(this.pageBytes, roundUpToWord(bytes));
    const page = allocate(PAGE_HEADER + capacity + LONGEST_TOUCH);
    store<usize>(page, this.page);
    store<usize>(page, capacity, 4);
    this.filled = this.used();
    this.page = page;
    this.next = page + PAGE_HEADER;
    this.end = this.next + capacity;
  }
}

function wordOfPage(page: usize, index: usize): usize {
  return load<usize>(page + index * 4);
}

export const scratchArena = new Arena(2 * 1024 * 1024);

/** Space that lasts until the next batch. Like any block, it has room for `copyBytes` to run over. */
// @inline
export function scratch(bytes: usize): usize {
  return scratchArena.take(bytes + 32);
}

export function newColumn(rows: usize): Column {
  return scratch(rows << 3);
}

/** For work in the middle of a batch: a place in scratch space, to which `rewindScratch` goes back. */
export function markScratch(): usize {
  return scratch(0);
}

export function rewindScratch(mark: usize): void {
  scratchArena.rewind(mark);
}

export function scratchBytes(): usize {
  return scratchArena.used();
}

export function clearScratch(): void {
  scratchArena.clear();
}

/** Bytes that grow at their end. */
@unmanaged
export class ByteList {
  start: usize = 0;
  length: usize = 0;
  capacity: usize = 0;

  /** Makes room for more bytes, and gives the place for them. */
  // @inline
  reserve(bytes: usize): usize {
    if (this.length + bytes > this.capacity) this.grow(bytes);
    return this.start + this.length;
  }

  // @inline
  append(bytes: usize): usize {
    const at = this.reserve(bytes);
    this.length += bytes;
    return at;
  }

  /** Drops the bytes so far, and makes just as much room as is asked for. */
  reserveAfresh(bytes: usize): usize {
    this.length = 0;
    if (bytes <= this.capacity) return this.start;
    release(this.start);
    this.start = this.capacity = 0;
    return this.reserve(bytes);
  }

  destroy(): void {
    release(this.start);
    release(changetype<usize>(this));
  }

  private grow(bytes: usize): void {
    const capacity = max(this.length + bytes, min(max<usize>(this.capacity * 2, 1024), LARGEST_BLOCK));
    this.start = reallocate(this.start, capacity);
    this.capacity = capacity;
  }
}
