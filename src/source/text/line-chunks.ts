// Cuts a split into chunks of whole lines, in one buffer in the kernel's memory.
//
//   buffer   | lines that are done | whole lines | the start of the next line | free |
//                                  ^ cursor      ^ whole                      ^ filled
//
// A line belongs to the split in which it starts. So a split drops what it has of the line before, and reads on past
// its end to finish its last one.
//
// Input is read straight into that buffer, as a rule 1 MiB at a time. Smaller chunks fit the cache better, but then the
// JavaScript around the kernel gets hot, and V8 spends much of a core on optimizing it.

import { MAX_LINE_BYTES } from '../../kernel/assembly/codes.ts';
import type { Address, Kernel } from '../../kernel/kernel.ts';
import type { ByteSource } from '../../storage/storage.ts';

const LF = 0x0a;
const CR = 0x0d;
/** Enough past a split's end to finish its last line with the same read, nearly always. */
const OVERLAP_BYTES = 2048;
const BYTE_ORDER_MARK_BYTES = 3;
/** A record that is still open is read anew with each chunk. One past this size must first grow by a half. */
const LONG_RECORD_BYTES = 1 << 20;

export type Chunk =
  | {
      readonly kind: 'lines';
      readonly start: Address;
      /** Lines that start here or later are the next split's. */
      readonly stop: Address;
      readonly end: Address;
      /** Whether no later line can complete a record that is open at the end. */
      readonly isLast: boolean;
    }
  // A piece of a line that is too long to hold. The last piece has no line end.
  | { readonly kind: 'long'; readonly start: Address; readonly end: Address; readonly isLast: boolean };

export type Lines = Extract<Chunk, { kind: 'lines' }>;

async function settlesWithin(work: Promise<void> | undefined, ms: number): Promise<boolean> {
  const { promise, resolve } = Promise.withResolvers<boolean>();
  using _timer = setTimeout(resolve, ms, false);
  const settle = () => resolve(true);
  Promise.resolve(work).then(settle, settle);
  return await promise;
}

export class LineChunks {
  private readonly kernel: Kernel;
  private readonly chunkBytes: number;
  private buffer: Address = 0;
  private capacity = 0;
  private cursor = 0;
  private whole = 0;
  private filled = 0;
  /** The place in the input of the buffer's first byte. */
  private offset = 0;
  private isAtEnd = false;
  /** How much of the buffer was left undone by the last chunk of lines. */
  private openBytes = 0;
  /** The place in the input of the first line that is not done. */
  nextLine = 0;

  constructor(kernel: Kernel, chunkBytes: number) {
    this.kernel = kernel;
    this.chunkBytes = chunkBytes;
  }

  /**
   * Gives the lines that start in [start, end). After each chunk of lines, `finish` says how far it was used. With
   * `patienceMs`, lines that were left undone come again as the last once the source has been silent for so long.
   */
  async *read(
    source: ByteSource,
    start: number,
    end: number,
    isLineStart = start === 0,
    patienceMs?: (position: number) => number,
  ): AsyncGenerator<Chunk> {
    this.moveTo(start, isLineStart ? start : start - 1);
    if (!isLineStart) await this.dropLineBefore(source, end);
    while (this.nextLine < end) {
      if (this.hasNewLines()) {
        yield this.wholeLines(end);
        this.openBytes = this.whole - this.cursor;
      }
      if (this.isAtEnd || this.nextLine >= end) return;
      if (this.hasLongLine()) {
        yield* this.restOfLine(source, end, Number.POSITIVE_INFINITY);
        continue;
      }
      const position = this.offset + this.filled;
      const fetched = source.fetch?.(position);
      if (patienceMs && this.whole > this.cursor && !(await settlesWithin(fetched, patienceMs(position)))) {
        yield { ...this.wholeLines(end), isLast: true };
        this.openBytes = 0;
      }
      await fetched;
      this.fill(source, end);
    }
  }

  finish(cursor: Address): void {
    if (cursor === this.buffer + this.cursor) return;
    this.cursor = cursor - this.buffer;
    this.nextLine = this.offset + this.cursor;
  }

  get firstUndone(): Address {
    return this.buffer + this.cursor;
  }

  /** The end of what has been read. */
  get end(): Address {
    return this.buffer + this.filled;
  }

  /** The place in the input of a byte of the last chunk. */
  offsetOf(at: Address): number {
    return this.offset + (at - this.buffer);
  }

  /**
   * Whether the next split begins elsewhere than where this one has ended. It takes its first line for a record's, or
   * the one that `firstRecord` finds.
   */
  overran(end: number, firstRecord?: (start: Address, stop: Address, end: Address) => Address): boolean {
    const { buffer, cursor, whole } = this;
    const lineEnd = this.findLineEnd(Math.max(end - 1 - this.offset, 0), cursor);
    const next = lineEnd >= 0 ? this.afterLineEnd(lineEnd) : cursor;
    if (!firstRecord) return next < cursor;
    if (cursor === whole && !this.isAtEnd) return true;
    return firstRecord(buffer + next, buffer + Math.min(cursor + 1, whole), buffer + whole) !== buffer + cursor;
  }

  private moveTo(start: number, offset: number): void {
    this.offset = offset;
    this.cursor = this.whole = this.filled = this.openBytes = 0;
    this.isAtEnd = false;
    this.nextLine = start;
  }

  private async dropLineBefore(source: ByteSource, end: number): Promise<void> {
    for await (const _piece of this.restOfLine(source, end, end));
  }

  private hasLongLine(): boolean {
    return this.filled - this.whole > MAX_LINE_BYTES + BYTE_ORDER_MARK_BYTES;
  }

  private hasNewLines(): boolean {
    const isTooSoon = this.openBytes > LONG_RECORD_BYTES && this.whole - this.cursor < this.openBytes * 1.5;
    return this.whole > this.cursor && (!isTooSoon || this.isAtEnd || this.hasLongLine());
  }

  private wholeLines(end: number): Lines {
    const { buffer, cursor, whole } = this;
    const stop = Math.min(Math.max(end - this.offset, cursor + 1), whole);
    const isLast = this.isAtEnd || this.hasLongLine();
    return { kind: 'lines', start: buffer + cursor, stop: buffer + stop, end: buffer + whole, isLast };
  }

  /** Passes over the rest of a line, and gives up at `limit`. */
  private async *restOfLine(source: ByteSource, end: number, limit: number): AsyncGenerator<Chunk> {
    for (;;) {
      const lineEnd = this.findLineEnd(this.cursor, this.whole);
      // A last CR waits for the LF that may follow it.
      const pieceEnd = lineEnd >= 0 ? lineEnd : Math.max(this.filled - 1, this.cursor);
      yield { kind: 'long', start: this.buffer + this.cursor, end: this.buffer + pieceEnd, isLast: lineEnd >= 0 };
      this.cursor = lineEnd >= 0 ? this.afterLineEnd(lineEnd) : pieceEnd;
      this.whole = Math.max(this.whole, this.cursor);
      this.nextLine = this.offset + this.cursor;
      if (lineEnd >= 0 || this.isAtEnd || this.nextLine >= limit) return;
      await source.fetch?.(this.offset + this.filled);
      this.fill(source, end);
    }
  }

  /** Reads what the source has fetched. */
  private fill(source: ByteSource, end: number): void {
    this.dropDoneLines();
    const position = this.offset + this.filled;
    // Doubling keeps a long line from being moved once for each chunk, and from being read in crumbs past the end.
    const wanted = Math.max(Math.min(this.chunkBytes, Math.abs(end - position) + OVERLAP_BYTES), this.filled);
    if (this.filled + wanted >= this.capacity) {
      this.capacity = this.filled + wanted + OVERLAP_BYTES;
      this.buffer = this.kernel.call.reallocate(this.buffer, this.capacity);
    }
    const { bytes } = this.kernel;
    const free = this.buffer + this.filled;
    const count = source.read(bytes.subarray(free, free + wanted), position);
    const searched = Math.max(this.filled - 1, this.whole);
    this.filled += count;
    this.isAtEnd = count === 0;
    if (this.isAtEnd && this.filled > this.whole) bytes[this.buffer + this.filled++] = LF;
    // A last CR waits for the LF that may follow it.
    const searchEnd = this.buffer + this.filled - Number(bytes[this.buffer + this.filled - 1] === CR);
    const whole = this.kernel.call.afterLastLineEnd(this.buffer + searched, searchEnd) - this.buffer;
    if (whole > searched) this.whole = whole;
  }

  private dropDoneLines(): void {
    const { bytes } = this.kernel;
    // Rotation by truncation can leave gigabytes of NULs before a line. One stays, so that the line still exists.
    if (this.cursor === this.whole) {
      while (
        this.cursor + 1 < this.filled &&
        bytes[this.buffer + this.cursor] === 0 &&
        bytes[this.buffer + this.cursor + 1] === 0
      )
        this.cursor++;
      this.whole = this.cursor;
    }
    bytes.copyWithin(this.buffer, this.buffer + this.cursor, this.buffer + this.filled);
    this.offset += this.cursor;
    this.whole -= this.cursor;
    this.filled -= this.cursor;
    this.cursor = 0;
  }

  private findLineEnd(from: number, to: number): number {
    const at = this.kernel.call.firstLineEnd(this.buffer + from, this.buffer + to) - this.buffer;
    return at < to ? at : -1;
  }

  private afterLineEnd(at: number): number {
    const { bytes } = this.kernel;
    return at + (bytes[this.buffer + at] === CR && bytes[this.buffer + at + 1] === LF ? 2 : 1);
  }
}
