import { freeUsedBlock } from '../../base/free-block.ts';
import { readPiece } from '../byte-source.ts';
import type { InputFile } from '../input-file.ts';
import type { ReadAt } from './entry.ts';

const WINDOW_BYTES = 64 << 10;

/** Reads a little ahead, since headers are small and often near one another. */
export function seekingIn(file: InputFile): ReadAt {
  let [window, windowStart]: [Buffer, number] = [Buffer.alloc(0), 0];
  return async (start, length) => {
    if (start >= file.size) return Buffer.alloc(0);
    if (start < windowStart || start + length > windowStart + window.length) {
      window = await readPiece(file, start, Math.min(start + Math.max(length, WINDOW_BYTES), file.size));
      windowStart = start;
    }
    return window.subarray(start - windowStart, start - windowStart + length);
  };
}

/** Each read must start at or after the end of the one before. Its bytes are the caller's to keep. */
export function readingForward(blocks: AsyncIterator<Uint8Array>): ReadAt {
  let [block, blockStart]: [Uint8Array, number] = [new Uint8Array(0), 0];
  return async (start, length) => {
    const bytes = Buffer.allocUnsafe(length);
    for (let filled = 0; filled < length; ) {
      const offset = start + filled - blockStart;
      if (offset < block.length) {
        filled += Buffer.prototype.copy.call(block, bytes, filled, offset);
        continue;
      }
      blockStart += block.length;
      freeUsedBlock(block);
      const { done, value } = await blocks.next();
      block = done ? new Uint8Array(0) : value;
      if (done) return bytes.subarray(0, filled);
    }
    return bytes;
  };
}
