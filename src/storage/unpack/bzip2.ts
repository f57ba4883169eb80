// The library's own loop unpacks a whole file in one call, so it is asked for one block at a time. Blocks start at any
// bit, each with a mark and its CRC; a last mark and the CRC of those CRCs end the stream.

import Bunzip, { type Input } from 'seek-bzip';
import { BLOCK_BYTES, cutShort, damaged, followedByOtherBytes, type Unpack } from './archive.ts';
import { PackedBytes } from './packed-bytes.ts';

// The decoder cannot wait for input, so it is given enough for any block: 900,000 symbols of 20 bits, and tables.
const MOST_BLOCK_BYTES = 2_400_000;
const HEADER_BYTES = 4;
const BLOCK_MARK = 0x314159265359;
const END_MARK = 0x177245385090;
const MARK_BITS = 48;
const CRC_BITS = 32;

/** A stream's header, and after a seek, the bytes from one of its blocks on. */
class BlockInput implements Input {
  position = 0;
  private bytes: Uint8Array;
  private readonly block: Uint8Array;

  constructor(header: Uint8Array, block: Uint8Array) {
    this.bytes = header;
    this.block = block;
  }

  seek(position: number): void {
    this.bytes = this.block;
    this.position = position;
  }

  readByte(): number {
    if (this.position === this.bytes.length) throw cutShort('bzip2');
    return this.bytes[this.position++] as number;
  }

  read(buffer: Uint8Array, offset: number, length: number): number {
    for (let index = 0; index < length; index++) buffer[offset + index] = this.readByte();
    return length;
  }
}

class UnpackedBytes {
  private full: Uint8Array[] = [];
  private block = Buffer.allocUnsafeSlow(BLOCK_BYTES);
  private length = 0;

  writeByte(byte: number): void {
    if (this.length === BLOCK_BYTES) this.setAside();
    this.block[this.length++] = byte;
  }

  take(): Uint8Array[] {
    this.setAside();
    return this.full.splice(0);
  }

  private setAside(): void {
    this.full.push(Buffer.from(this.block.subarray(0, this.length)));
    this.length = 0;
  }
}

function bitsAt(bytes: Uint8Array, start: number, count: number): number {
  if (start + count > bytes.length * 8) throw cutShort('bzip2');
  let value = 0;
  for (let bit = start; bit < start + count; bit++)
    value = value * 2 + (((bytes[bit >> 3] as number) >> (~bit & 7)) & 1);
  return value;
}

/** The decoder tells how many bytes it read, but not how much of the last. No mark overlaps itself so closely. */
function nextMark(bytes: Uint8Array, bytesRead: number): number {
  for (let bit = bytesRead * 8 - 7; bit <= bytesRead * 8; bit++)
    if ([BLOCK_MARK, END_MARK].includes(bitsAt(bytes, bit, MARK_BITS))) return bit;
  throw damaged('bzip2');
}

async function* unpackStream(packed: PackedBytes, output: UnpackedBytes): AsyncGenerator<Uint8Array> {
  const header = Buffer.from(await packed.take(HEADER_BYTES));
  if (!/^BZh[1-9]$/.test(header.toString('latin1'))) throw followedByOtherBytes('bzip2');
  let [bit, crc] = [0, 0];
  for (;;) {
    await packed.hold(MOST_BLOCK_BYTES);
    if (bitsAt(packed.held, bit, MARK_BITS) === END_MARK) break;
    crc = ((crc << 1) | (crc >>> 31)) ^ bitsAt(packed.held, bit + MARK_BITS, CRC_BITS);
    const input = new BlockInput(header, packed.held);
    try {
      Bunzip.decodeBlock(input, bit, output);
    } catch (error) {
      throw error instanceof TypeError ? damaged('bzip2') : error;
    }
    yield* output.take();
    const next = nextMark(packed.held, input.position);
    packed.drop(next >> 3);
    bit = next & 7;
  }
  if (bitsAt(packed.held, bit + MARK_BITS, CRC_BITS) !== crc >>> 0) throw damaged('bzip2');
  packed.drop(Math.ceil((bit + MARK_BITS + CRC_BITS) / 8));
}

export const unpack: Unpack = async function* (stored) {
  const [packed, output] = [new PackedBytes(stored, 'bzip2'), new UnpackedBytes()];
  while (await packed.skipPadding()) yield* unpackStream(packed, output);
};
