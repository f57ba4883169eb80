// LZMA2, the data of an xz block: chunks that are stored or LZMA-coded, each saying what it resets.

import decoderBytes from '../../kernel/generated/xz.wasm';
import type * as Exports from '../../kernel/generated/xz-exports.js';
import { damaged } from './archive.ts';
import { DecoderPool } from './decoder-pool.ts';
import type { PackedBytes } from './packed-bytes.ts';

// A chunk's first byte. From CODED on, each kind also does what those before it do.
const END = 0;
const STORED_AFTER_RESET = 1;
const STORED = 2;
const CODED = 0x80;
const RESETS_STATE = 0xa0;
const SETS_PROPERTIES = 0xc0;
const RESETS_DICTIONARY = 0xe0;

const decoders = new DecoderPool<typeof Exports>(decoderBytes);

export class Lzma2Decoder implements Disposable {
  private readonly lease = decoders.lease();
  private readonly wasm = this.lease.wasm;
  private readonly pieceBytes: number;

  constructor(pieceBytes: number) {
    this.pieceBytes = pieceBytes;
  }

  /** Gives views of the window, each valid until the next. */
  async *decode(packed: PackedBytes, dictionaryBytes: number): AsyncGenerator<Uint8Array> {
    const { wasm } = this;
    let [hasDictionary, hasProperties] = [false, false];
    for (;;) {
      const control = (await packed.take(1)).readUInt8();
      if (control === END) return;
      if (control === STORED_AFTER_RESET || control >= RESETS_DICTIONARY) {
        wasm.resetDictionary(dictionaryBytes);
        [hasDictionary, hasProperties] = [true, false];
      }
      if (!hasDictionary || (control > STORED && control < CODED)) throw damaged('xz');
      const textBytes = (control < CODED ? 0 : (control & 0x1f) << 16) + (await packed.take(2)).readUInt16BE() + 1;
      const address = wasm.beginChunk(textBytes) >>> 0;
      if (address === 0) throw new Error('there is no memory for its xz dictionary');
      if (control < CODED) {
        const text = this.view(address, textBytes);
        text.set(await packed.take(textBytes));
        wasm.skip(textBytes);
        yield text;
        continue;
      }
      const inputBytes = (await packed.take(2)).readUInt16BE() + 1;
      if (control >= SETS_PROPERTIES) this.setProperties((await packed.take(1)).readUInt8());
      else if (!hasProperties) throw damaged('xz');
      hasProperties = true;
      if (control >= RESETS_STATE) wasm.resetState();
      yield* this.decodeChunk(await packed.take(inputBytes), address, textBytes);
    }
  }

  /** Of a view that `decode` gave. */
  crc64(text: Uint8Array, before: bigint): bigint {
    return this.wasm.crc64(before, text.byteOffset, text.length);
  }

  [Symbol.dispose](): void {
    this.lease[Symbol.dispose]();
  }

  private setProperties(byte: number): void {
    const [contextBits, literalPositionBits, positionBits] = [
      byte % 9,
      Math.floor(byte / 9) % 5,
      Math.floor(byte / 45),
    ];
    if (contextBits + literalPositionBits > 4 || positionBits > 4) throw damaged('xz');
    this.wasm.setProperties(contextBits, literalPositionBits, positionBits);
  }

  private *decodeChunk(input: Uint8Array, address: number, textBytes: number): Generator<Uint8Array> {
    const { wasm } = this;
    this.view(wasm.inputAddress(), input.length).set(input);
    if (!wasm.beginRange(input.length)) throw damaged('xz');
    for (let done = 0; done < textBytes; ) {
      const count = wasm.decode(Math.min(this.pieceBytes, textBytes - done), textBytes - done);
      if (count === 0) throw damaged('xz');
      yield this.view(address + done, count);
      done += count;
    }
    if (!wasm.endsRange()) throw damaged('xz');
  }

  private view(address: number, length: number): Uint8Array {
    return new Uint8Array(this.wasm.memory.buffer, address, length);
  }
}
