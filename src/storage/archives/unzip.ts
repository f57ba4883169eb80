// The bytes of a zip's member, checked against the archive's directory.

import { crc32 } from 'node:zlib';
import { reasonOf } from '../../base/system-error.ts';
import type { Compression } from '../compression.ts';
import type { InputFile, Member } from '../input-file.ts';
import { damaged } from '../unpack/archive.ts';

type Blocks = AsyncGenerator<Uint8Array>;
type Zipped = NonNullable<Member['zipped']>;

const GZIP_HEADER = Uint8Array.of(0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0);

/** Both formats hold a deflate stream with its CRC and length, so the gzip decoder can unpack and check it. */
async function* asGzip(deflated: Blocks, { crc, size }: Zipped): Blocks {
  const trailer = Buffer.alloc(8);
  trailer.writeUInt32LE(crc);
  trailer.writeUInt32LE(size % 2 ** 32, 4);
  yield GZIP_HEADER;
  yield* deflated;
  yield trailer;
}

async function* checked(blocks: Blocks, { crc, size }: Zipped): Blocks {
  let [foundCrc, foundSize] = [0, 0];
  for await (const block of blocks) {
    // An empty block may have no memory, and zlib would then start the CRC anew.
    if (block.length > 0) foundCrc = crc32(block, foundCrc);
    foundSize += block.length;
    yield block;
  }
  if (foundCrc !== crc || foundSize !== size) throw damaged('zip', 'its checksum or length is wrong');
}

export async function* unzip(
  stored: Blocks,
  { size, member }: InputFile,
  decompressed: (stored: Blocks, method: Compression) => Blocks,
): Blocks {
  const zipped = member?.zipped;
  if (!zipped || size === 0) return;
  const { method } = zipped;
  if (method !== 'gzip') return yield* checked(method ? decompressed(stored, method) : stored, zipped);
  try {
    yield* decompressed(asGzip(stored, zipped), method);
  } catch (error) {
    throw reasonOf(error).startsWith('the gzip data') ? damaged('zip') : error;
  }
}
