// What cannot be reached again at a fair cost is kept in memory that all threads see, in pieces that zstd has packed.

import { constants, zstdCompressSync, zstdDecompressSync } from 'node:zlib';
import { freeBlock } from '../../base/free-block.ts';
import type { ByteSource } from '../storage.ts';

/** Of each piece but a file's last, before it is packed. */
export const PIECE_BYTES = 256 << 10;
const SLAB_BYTES = 4 << 20;
const QUICKLY = { [constants.ZSTD_c_compressionLevel]: 1 };

/** With room for all output in one buffer that is no larger, little is left to the collector. */
const chunkSizeFor = (bytes: number) => Math.min(bytes, PIECE_BYTES) + constants.Z_MIN_CHUNK;

export class KeptMemory {
  heldBytes = 0;
  private free: Buffer = Buffer.alloc(0);

  keep(bytes: Uint8Array): Uint8Array {
    const packed = zstdCompressSync(bytes, { params: QUICKLY, chunkSize: chunkSizeFor(bytes.length) });
    if (packed.length > this.free.length) this.free = Buffer.from(new SharedArrayBuffer(SLAB_BYTES));
    const piece = this.free.subarray(0, packed.copy(this.free));
    this.free = this.free.subarray(piece.length);
    this.heldBytes += piece.length;
    freeBlock(packed);
    return piece;
  }
}

export function restored(piece: Uint8Array, mostBytes: number): Buffer {
  return zstdDecompressSync(piece, { chunkSize: chunkSizeFor(mostBytes) });
}

export function keptSource(pieces: readonly Uint8Array[], size: number): ByteSource {
  let [latestIndex, latest]: [number, Buffer] = [-1, Buffer.alloc(0)];
  function readOne(into: Uint8Array, position: number): number {
    const index = Math.floor(position / PIECE_BYTES);
    const piece = pieces[index];
    if (!piece) return 0;
    if (index !== latestIndex) {
      freeBlock(latest);
      [latestIndex, latest] = [index, restored(piece, size)];
    }
    return latest.copy(into, 0, Math.min(position % PIECE_BYTES, latest.length));
  }
  return {
    read(into, position) {
      let filled = 0;
      for (let count = 1; count > 0 && filled < into.length; filled += count)
        count = readOne(into.subarray(filled), position + filled);
      return filled;
    },
    [Symbol.dispose]: () => freeBlock(latest),
  };
}
