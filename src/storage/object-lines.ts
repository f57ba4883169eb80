import { freeUsedBlock } from '../base/free-block.ts';
import converterBytes from '../kernel/generated/documents.wasm';
import type * as Exports from '../kernel/generated/documents-exports.js';
import { DecoderPool } from './unpack/decoder-pool.ts';

const converters = new DecoderPool<typeof Exports>(converterBytes);

/** JSON documents, as one line for each object. A last line that was cut has no end. A block lasts until the next. */
export async function* objectLines(blocks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  using lease = converters.lease();
  const { wasm } = lease;
  const memory = new Uint8Array(wasm.memory.buffer);
  const piece = () => memory.subarray(wasm.pieceStart(), wasm.pieceStart() + wasm.pieceLength());
  wasm.beginDocument();
  for await (const block of blocks) {
    for (let taken = 0; taken < block.length; ) {
      const more = block.subarray(taken, taken + wasm.inputRoom());
      memory.set(more, wasm.extendInput(more.length));
      taken += more.length;
      wasm.convertPiece();
      if (wasm.pieceLength() > 0) yield piece();
    }
    freeUsedBlock(block);
  }
  wasm.extendInput(0);
  wasm.convertPiece();
  wasm.endDocument();
  if (wasm.pieceLength() > 0) yield piece();
}
