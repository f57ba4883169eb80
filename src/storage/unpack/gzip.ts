import { createGunzip } from 'node:zlib';
import { followedByOtherBytes, type Unpack } from './archive.ts';
import { blockBytesFor, throughZlib } from './through-zlib.ts';

export const unpack: Unpack = async function* (stored, { likelyBytes }) {
  let [length, unpadded] = [0, 0];
  async function* measured(): AsyncGenerator<Uint8Array> {
    for await (const chunk of stored) {
      const last = chunk.findLastIndex((byte) => byte !== 0);
      if (last >= 0) unpadded = length + last + 1;
      length += chunk.length;
      yield chunk;
    }
  }
  const gunzip = createGunzip({ chunkSize: blockBytesFor(likelyBytes) });
  yield* throughZlib(gunzip, measured(), 'gzip');
  // zlib stops without a word at a zero after a stream, whatever follows that.
  if (unpadded > gunzip.bytesWritten) throw followedByOtherBytes('gzip');
};
