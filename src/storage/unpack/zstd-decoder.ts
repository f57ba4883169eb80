// Runs Node's zstd decoder.

import { on } from 'node:events';
import type { Transform } from 'node:stream';
import { freeUsedBlock } from '../../base/free-block.ts';
import { errorCode, reasonOf } from '../../base/system-error.ts';
import { cutShort, damaged, followedByOtherBytes } from './archive.ts';

const BLOCKS_AHEAD = 2;
/** The decoder waits for this thread after each block, so they are large. */
const MOST_BLOCK_BYTES = 2 << 20;
const LEAST_BLOCK_BYTES = 16 << 10;

export function blockBytesFor(likelyBytes: number): number {
  return Math.min(Math.max(likelyBytes, LEAST_BLOCK_BYTES), MOST_BLOCK_BYTES);
}

async function feed(decoder: Transform, packed: AsyncIterable<Uint8Array>): Promise<void> {
  let decoding: Promise<void> | undefined;
  for await (const chunk of packed) {
    const before = decoding;
    decoding = new Promise((resolve) =>
      decoder.write(chunk, (error) => {
        if (!error) freeUsedBlock(chunk);
        resolve();
      }),
    );
    await before;
    if (decoder.destroyed) break;
  }
  decoder.end();
}

/** Node decodes on the thread pool, so with input waiting it works on the next block while this one is parsed. */
export async function* decodedBy(decoder: Transform, packed: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  using cleanUp = new DisposableStack();
  cleanUp.defer(() => decoder.destroy());
  // Iterating over the stream itself would copy the blocks that are waiting into one.
  const blocks = on(decoder, 'data', { close: ['end'], highWaterMark: BLOCKS_AHEAD, lowWaterMark: BLOCKS_AHEAD });
  const fed = feed(decoder, packed);
  fed.catch((error) => decoder.destroy(error));
  decoder.on('error', () => {});
  try {
    for await (const [block] of blocks) yield block;
    await fed;
  } catch (error) {
    const code = errorCode(error) ?? '';
    if (code === 'Z_BUF_ERROR') throw cutShort('zstd');
    if (code === 'ERR_STREAM_PUSH_AFTER_EOF') throw followedByOtherBytes('zstd');
    throw code.startsWith('ZSTD_') ? damaged('zstd', reasonOf(error)) : error;
  }
}
