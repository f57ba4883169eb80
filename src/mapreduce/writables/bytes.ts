// Java's DataOutput and DataInput, as far as Hadoop's Writables use them. Numbers are big-endian.

import { freeBlock } from '../../base/free-block.ts';
import { decodeText, encodeText } from './lossless-text.ts';

const WORD = 2 ** 32;
const LARGEST_ONE_BYTE_LENGTH = 127;
/** Less the number of bytes that follow, this is the first byte of a larger VInt. */
const VINT_MARKER = 0x90;

export class ByteWriter {
  /** @internal */
  bytes: Buffer<ArrayBuffer>;
  view: DataView;
  length = 0;

  constructor(capacity = 256) {
    this.bytes = Buffer.allocUnsafeSlow(capacity);
    this.view = new DataView(this.bytes.buffer);
  }

  byte(value: number): void {
    this.reserve(1);
    this.bytes[this.length++] = value;
  }

  int(value: number): void {
    this.reserve(4);
    this.view.setInt32(this.length, value);
    this.length += 4;
  }

  long(value: number): void {
    this.reserve(8);
    this.view.setInt32(this.length, Math.floor(value / WORD));
    this.view.setInt32(this.length + 4, value | 0);
    this.length += 8;
  }

  bigLong(value: bigint): void {
    this.reserve(8);
    this.view.setBigInt64(this.length, value);
    this.length += 8;
  }

  /** All NaNs become one, as in Java, so that they are one key. */
  double(value: number): void {
    this.reserve(8);
    if (Number.isNaN(value)) this.view.setBigInt64(this.length, 0x7ff8n << 48n);
    else this.view.setFloat64(this.length, value);
    this.length += 8;
  }

  /** The number of bytes as a VInt, and then the bytes. */
  text(value: string): void {
    this.reserve(value.length * 3 + 5);
    const { bytes } = this;
    const start = this.length + 1;
    this.length = encodeText(bytes, start, value);
    const count = this.length - start;
    if (count <= LARGEST_ONE_BYTE_LENGTH) {
      bytes[start - 1] = count;
      return;
    }
    const width = 4 - (Math.clz32(count) >>> 3);
    bytes.copyWithin(start + width, start, this.length);
    bytes[start - 1] = VINT_MARKER - width;
    bytes.writeUIntBE(count, start, width);
    this.length += width;
  }

  /** The bytes alone. */
  characters(value: string): void {
    this.reserve(value.length * 3);
    this.length = encodeText(this.bytes, this.length, value);
  }

  digits(value: number): void {
    if (value < 0 || value >= 2 ** 31) {
      this.characters(String(value));
      return;
    }
    this.reserve(10);
    const start = this.length++;
    for (let power = 10; power <= value; power *= 10) this.length++;
    for (let at = this.length - 1, rest = value | 0; at >= start; at--, rest = (rest / 10) | 0)
      this.bytes[at] = 0x30 + (rest % 10);
  }

  /** For short stretches, which a call to copy would slow down. */
  append(from: DataView, start: number, end: number): void {
    this.reserve(end - start);
    const { view } = this;
    const shift = this.length - start;
    let at = start;
    for (; at + 4 <= end; at += 4) view.setInt32(at + shift, from.getInt32(at, true), true);
    for (; at < end; at++) view.setInt8(at + shift, from.getInt8(at));
    this.length = end + shift;
  }

  /** Whether all that was written lies at this place too. */
  isAt(other: DataView, start: number): boolean {
    const { view, length } = this;
    if (start + length > other.byteLength) return false;
    let at = 0;
    for (; at + 4 <= length; at += 4) if (view.getInt32(at, true) !== other.getInt32(start + at, true)) return false;
    for (; at < length; at++) if (view.getInt8(at) !== other.getInt8(start + at)) return false;
    return true;
  }

  private reserve(count: number): void {
    if (this.length + count > this.bytes.length) this.grow(count);
  }

  private grow(count: number): void {
    const bytes = Buffer.allocUnsafeSlow(Math.max(this.length + count, this.bytes.length * 2));
    this.bytes.copy(bytes, 0, 0, this.length);
    freeBlock(this.bytes);
    this.bytes = bytes;
    this.view = new DataView(bytes.buffer);
  }
}

export class ByteReader {
  /** @internal */
  bytes: Buffer = Buffer.alloc(0);
  at = 0;
  view = new DataView(this.bytes.buffer);

  /** @internal */
  moveTo(bytes: Buffer, at: number): this {
    if (bytes !== this.bytes) {
      this.bytes = bytes;
      this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    }
    this.at = at;
    return this;
  }

  int(): number {
    this.at += 4;
    return this.view.getInt32(this.at - 4);
  }

  long(): number {
    const high = this.int();
    const low = this.int();
    // Most are small, and V8 keeps those off the heap only if they never were floats.
    return high === low >> 31 ? low : high * WORD + (low >>> 0);
  }

  bigLong(): bigint {
    this.at += 8;
    return this.view.getBigInt64(this.at - 8);
  }

  double(): number {
    this.at += 8;
    return this.view.getFloat64(this.at - 8);
  }

  /** Reads how many bytes a text has, and stops before them. */
  textLength(): number {
    const first = this.bytes[this.at++] as number;
    if (first <= LARGEST_ONE_BYTE_LENGTH) return first;
    const width = VINT_MARKER - first;
    this.at += width;
    return this.bytes.readUIntBE(this.at - width, width);
  }

  text(): string {
    const length = this.textLength();
    this.at += length;
    return decodeText(this.bytes, this.at - length, this.at);
  }
}
