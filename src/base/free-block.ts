/**
 * Frees a block at once. V8 would let tens of megabytes of them wait for its collector, since they hardly touch
 * its heap.
 */
export function freeBlock({ buffer }: Uint8Array): void {
  if (buffer.byteLength < 1 << 15 || !(buffer instanceof ArrayBuffer)) return;
  try {
    buffer.transfer(0);
  } catch {
    // Node's pool of small buffers has other users, and so cannot be taken.
  }
}

/** For blocks that are cut from their buffer in order, and used in that order: the last one frees it. */
export function freeUsedBlock(block: Uint8Array): void {
  if (block.byteOffset + block.length === block.buffer.byteLength) freeBlock(block);
}
