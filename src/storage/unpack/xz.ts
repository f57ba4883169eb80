// The .xz container. A stream is a header, blocks that each end in a check, an index of the blocks, and a footer.

import { createHash } from 'node:crypto';
import { crc32 } from 'node:zlib';
import { damaged, followedByOtherBytes, type Unpack, type Unpacking } from './archive.ts';
import { Lzma2Decoder } from './lzma2.ts';
import { PackedBytes } from './packed-bytes.ts';

const MAGIC = Buffer.from('\xfd7zXZ\0', 'latin1');
const FOOTER_MAGIC = Buffer.from('YZ');
const LZMA2_FILTER = 0x21;
/** The most that xz writes. */
const MOST_DICTIONARY_BYTES = 1536 << 20;
/** Small enough to be checked, copied and scanned while it is in the cache. */
const PIECE_BYTES = 256 << 10;

interface Check {
  update(text: Uint8Array): unknown;
  digest(): Uint8Array;
}

function littleEndian(value: number | bigint, length = 4): Buffer {
  const bytes = Buffer.alloc(8);
  bytes.writeBigUInt64LE(BigInt.asUintN(64, BigInt(value)));
  return bytes.subarray(0, length);
}

function crcCheck<Crc extends number | bigint>(
  length: number,
  initial: Crc,
  next: (text: Uint8Array, before: Crc) => Crc,
): Check {
  let crc = initial;
  return {
    update(text) {
      crc = next(text, crc);
    },
    digest: () => littleEndian(crc, length),
  };
}

/** By the stream's flags. */
const CHECKS: Record<number, (decoder: Lzma2Decoder) => Check> = {
  0: () => ({ update() {}, digest: () => new Uint8Array(0) }),
  1: () => crcCheck<number>(4, 0, crc32),
  4: (decoder) => crcCheck<bigint>(8, 0n, (text, before) => decoder.crc64(text, before)),
  10: () => createHash('sha256'),
};

function uncommon(feature: string): Error {
  return new Error(`it uses an uncommon xz ${feature}, so unpack it with xz first`);
}

/** Seven bits a byte, lowest first. */
function varint(value: number): number[] {
  return value < 0x80 ? [value] : [0x80 + (value % 0x80), ...varint(Math.floor(value / 0x80))];
}

function paddingAfter(length: number): Buffer {
  return Buffer.alloc(-length & 3);
}

function withCrc(bytes: Uint8Array): Buffer {
  return Buffer.concat([bytes, littleEndian(crc32(bytes))]);
}

async function expectBytes(packed: PackedBytes, expected: Uint8Array): Promise<void> {
  if (!(await packed.take(expected.length)).equals(expected)) throw damaged('xz');
}

async function takeWithCrc(packed: PackedBytes, length: number): Promise<Buffer> {
  const bytes = await packed.take(length);
  await expectBytes(packed, littleEndian(crc32(bytes)));
  return bytes;
}

interface BlockHeader {
  readonly packedBytes: number | undefined;
  readonly textBytes: number | undefined;
  readonly dictionaryBytes: number;
}

function parseBlockHeader(header: Buffer): BlockHeader {
  let at = 1;
  function byte(): number {
    if (at === header.length) throw damaged('xz');
    return header.readUInt8(at++);
  }
  function number(): number {
    const low = byte();
    return low < 0x80 ? low : low - 0x80 + 0x80 * number();
  }
  const flags = byte();
  const packedBytes = flags & 0x40 ? number() : undefined;
  const textBytes = flags & 0x80 ? number() : undefined;
  if (flags & 0x3f || number() !== LZMA2_FILTER || number() !== 1) throw uncommon('filter');
  const size = byte();
  const dictionaryBytes = Math.min((2 + (size & 1)) * 2 ** (11 + (size >> 1)), MOST_DICTIONARY_BYTES);
  return { packedBytes, textBytes, dictionaryBytes };
}

/** Ends with the block's record in the index. */
async function* unpackBlock(
  packed: PackedBytes,
  decoder: Lzma2Decoder,
  check: Check,
  { onWindow }: Unpacking,
): AsyncGenerator<Uint8Array, number[]> {
  const start = packed.position;
  const header = parseBlockHeader(await takeWithCrc(packed, packed.held.readUInt8() * 4));
  const dataStart = packed.position;
  onWindow(Math.min(header.dictionaryBytes, header.textBytes ?? Number.POSITIVE_INFINITY));
  let textBytes = 0;
  for await (const text of decoder.decode(packed, header.dictionaryBytes)) {
    check.update(text);
    textBytes += text.length;
    yield text;
  }
  const [packedBytes, length, digest] = [packed.position - dataStart, packed.position - start, check.digest()];
  if ((header.packedBytes ?? packedBytes) !== packedBytes || (header.textBytes ?? textBytes) !== textBytes)
    throw damaged('xz');
  await expectBytes(packed, Buffer.concat([paddingAfter(length), digest]));
  return [...varint(length + digest.length), ...varint(textBytes)];
}

async function* unpackStream(
  packed: PackedBytes,
  decoder: Lzma2Decoder,
  unpacking: Unpacking,
): AsyncGenerator<Uint8Array> {
  if (!(await packed.take(MAGIC.length)).equals(MAGIC)) throw followedByOtherBytes('xz');
  const flags = Buffer.from(await takeWithCrc(packed, 2));
  const newCheck = CHECKS[flags.readUInt16BE()];
  if (!newCheck) throw uncommon('check');
  const records: number[][] = [];
  // A block starts with the size of its header, and the index with a zero.
  while ((await packed.hold(1)) && packed.held[0] !== 0)
    records.push(yield* unpackBlock(packed, decoder, newCheck(decoder), unpacking));
  // There is only one way to write the index and footer of these blocks.
  const listed = Buffer.from([0, varint(records.length), records].flat(2));
  const index = withCrc(Buffer.concat([listed, paddingAfter(listed.length)]));
  const footer = Buffer.concat([littleEndian(index.length / 4 - 1), flags]);
  await expectBytes(packed, Buffer.concat([index, littleEndian(crc32(footer)), footer, FOOTER_MAGIC]));
}

export const unpack: Unpack = async function* (stored, unpacking) {
  const packed = new PackedBytes(stored, 'xz');
  using decoder = new Lzma2Decoder(Math.min(unpacking.likelyBytes, PIECE_BYTES));
  while (await packed.skipPadding()) yield* unpackStream(packed, decoder, unpacking);
};
