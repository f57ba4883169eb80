import type { Compression } from '../compression.ts';
import { cutShort } from './archive.ts';

/** An archive's bytes, taken in the sizes that its structure asks for. */
export class PackedBytes {
  /** Read, and not yet taken. */
  held: Buffer = Buffer.alloc(0);
  /** How many have been taken. */
  position = 0;
  private readonly stored: AsyncIterator<Uint8Array>;
  private readonly compression: Compression;

  constructor(stored: AsyncIterator<Uint8Array>, compression: Compression) {
    this.stored = stored;
    this.compression = compression;
  }

  /** Reads on until so many are held, and tells whether there were that many. */
  async hold(count: number): Promise<boolean> {
    const pieces: Uint8Array[] = this.held.length > 0 ? [this.held] : [];
    let { length } = this.held;
    while (length < count) {
      const { done, value } = await this.stored.next();
      if (done) break;
      pieces.push(value);
      length += value.length;
    }
    if (length > this.held.length) this.held = Buffer.concat(pieces);
    return length >= count;
  }

  async take(count: number): Promise<Buffer> {
    if (this.held.length < count && !(await this.hold(count))) throw cutShort(this.compression);
    return this.drop(count);
  }

  /** Takes bytes that are held. */
  drop(count: number): Buffer {
    const taken = this.held.subarray(0, count);
    this.held = this.held.subarray(count);
    this.position += taken.length;
    return taken;
  }

  /** Passes over zeros, and tells whether anything follows them. */
  async skipPadding(): Promise<boolean> {
    while (await this.hold(1)) {
      const zeros = this.held.findIndex((byte) => byte !== 0);
      this.drop(zeros < 0 ? this.held.length : zeros);
      if (zeros >= 0) return true;
    }
    return false;
  }
}
