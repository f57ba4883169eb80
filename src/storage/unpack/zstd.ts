// zlib stops without a word at whatever follows a frame and is not one. So the frames are walked here, by the sizes in
// their headers (RFC 8878), and zlib is given nothing else.

import { constants, createZstdDecompress } from 'node:zlib';
import { cutShort, followedByOtherBytes, type Unpack, type Unpacking } from './archive.ts';
import { blockBytesFor, decodedBy } from './zstd-decoder.ts';

const FRAME_MAGIC = 0xfd2fb528;
/** Its low four bits may be anything. */
const SKIPPABLE_MAGIC = 0x184d2a50;
const REPEATED_BYTE_BLOCK = 1;
const MOST_WINDOW_LOG = 31;

/** The next part of the data. A header's bytes are passed back to the walk. */
interface Part {
  readonly kind: 'header' | 'content' | 'padding';
  readonly bytes: number;
}

type Walk = Generator<Part, void, Buffer>;

const header = (bytes: number): Part => ({ kind: 'header', bytes });
const content = (bytes: number): Part => ({ kind: 'content', bytes });
const PADDING: Part = { kind: 'padding', bytes: Number.POSITIVE_INFINITY };

function windowOf(descriptor: number): number {
  return 2 ** (10 + (descriptor >> 3)) * (1 + (descriptor & 7) / 8);
}

function contentSizeOf(field: Buffer): number {
  return field.reduceRight((size, byte) => size * 256 + byte, 0) + (field.length === 2 ? 256 : 0);
}

function* walkFrame(onWindow: Unpacking['onWindow']): Walk {
  const flags = (yield header(1)).readUInt8();
  const [isOneSegment, hasChecksum] = [(flags & 0x20) !== 0, (flags & 4) !== 0];
  const window = isOneSegment ? Number.POSITIVE_INFINITY : windowOf((yield header(1)).readUInt8());
  if (flags & 3) yield content(1 << ((flags & 3) - 1));
  const hasSize = flags >> 6 > 0 || isOneSegment;
  onWindow(hasSize ? Math.min(window, contentSizeOf(yield header(1 << (flags >> 6)))) : window);
  for (let isLast = false; !isLast; ) {
    const block = (yield header(3)).readUIntLE(0, 3);
    isLast = (block & 1) !== 0;
    yield content(((block >> 1) & 3) === REPEATED_BYTE_BLOCK ? 1 : block >> 3);
  }
  if (hasChecksum) yield content(4);
}

function* walkFrames(onWindow: Unpacking['onWindow']): Walk {
  for (;;) {
    yield PADDING;
    const magic = (yield header(4)).readUInt32LE();
    if (magic === FRAME_MAGIC) yield* walkFrame(onWindow);
    else if ((magic & ~0xf) === SKIPPABLE_MAGIC) yield content((yield header(4)).readUInt32LE());
    else throw followedByOtherBytes('zstd');
  }
}

/** The stored bytes without their padding. Fails unless they are whole frames. */
async function* framesOf(stored: AsyncIterable<Uint8Array>, walk: Walk): AsyncGenerator<Uint8Array> {
  let part = walk.next().value as Part;
  let left = part.bytes;
  let taken: number[] = [];
  for await (const chunk of stored) {
    let start = 0;
    for (let at = 0; at < chunk.length; ) {
      if (part === PADDING) {
        const end = at;
        while (chunk[at] === 0) at++;
        if (at > end && end > start) yield chunk.subarray(start, end);
        if (at > end) start = at;
        if (at < chunk.length) left = 0;
      } else {
        const count = Math.min(left, chunk.length - at);
        if (part.kind === 'header') taken.push(...chunk.subarray(at, at + count));
        at += count;
        left -= count;
      }
      while (left === 0) {
        part = walk.next(Buffer.from(taken)).value as Part;
        [left, taken] = [part.bytes, []];
      }
    }
    if (start < chunk.length) yield chunk.subarray(start);
  }
  if (part !== PADDING) throw cutShort('zstd');
}

export const unpack: Unpack = (stored, { likelyBytes, onWindow }) => {
  const params = { [constants.ZSTD_d_windowLogMax]: MOST_WINDOW_LOG };
  const decoder = createZstdDecompress({ chunkSize: blockBytesFor(likelyBytes), params });
  return decodedBy(decoder, framesOf(stored, walkFrames(onWindow)));
};
