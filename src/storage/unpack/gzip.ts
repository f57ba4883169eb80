import { freeUsedBlock } from '../../base/free-block.ts';
import * as outcomes from '../../kernel/assembly/gzip/outcomes.ts';
import decoderBytes from '../../kernel/generated/gzip.wasm';
import type * as Exports from '../../kernel/generated/gzip-exports.js';
import { BLOCK_BYTES, cutShort, damaged, followedByOtherBytes, type Unpack } from './archive.ts';
import { DecoderPool } from './decoder-pool.ts';

const DAMAGE: Readonly<Record<number, () => Error>> = {
  [outcomes.OTHER_BYTES]: () => followedByOtherBytes('gzip'),
  [outcomes.BAD_HEADER]: () => damaged('gzip', 'a header is invalid'),
  [outcomes.BAD_BLOCK]: () => damaged('gzip', 'a block is invalid'),
  [outcomes.BAD_SYMBOL]: () => damaged('gzip', 'a code or distance is invalid'),
  [outcomes.BAD_CHECKSUM]: () => damaged('gzip', 'its checksum or length is wrong'),
};

const LEAST_BLOCK_BYTES = 4 << 10;

const decoders = new DecoderPool<typeof Exports>(decoderBytes);

/** The text that a chunk of the file gives, as far as any damage. It returns the last outcome. */
function* blocksOf(
  wasm: typeof Exports,
  chunk: Uint8Array,
  likelyBytes: number,
  afterBlock?: (takenBytes: number) => void,
): Generator<Uint8Array, number> {
  const memory = new Uint8Array(wasm.memory.buffer);
  const wantedBytes = Math.min(Math.max(likelyBytes, LEAST_BLOCK_BYTES), BLOCK_BYTES);
  let outcome: number = outcomes.NEEDS_INPUT;
  // The input is topped up before each block, so that few blocks end for want of it.
  for (let taken = 0; taken < chunk.length || outcome === outcomes.TEXT_IS_FULL; ) {
    const more = chunk.subarray(taken, taken + wasm.inputRoom());
    memory.set(more, wasm.extendInput(more.length));
    taken += more.length;
    outcome = wasm.unpackPiece(wantedBytes);
    if (DAMAGE[outcome]) break;
    yield memory.subarray(wasm.pieceStart(), wasm.pieceStart() + wasm.pieceLength());
    afterBlock?.(taken);
  }
  return outcome;
}

export const unpack: Unpack = async function* (stored, { likelyBytes, onAccessPoint, resumeFrom }) {
  using lease = decoders.lease();
  const { wasm } = lease;
  let outcome: number = outcomes.NEEDS_INPUT;
  let [chunkOffset, textOffset] = [0, 0];
  const stateOf = (length: number) => new Uint8Array(wasm.memory.buffer, wasm.accessPointStart(), length);
  function saveAccessPoint(takenBytes: number): void {
    textOffset += wasm.pieceLength();
    const unreadBytes = wasm.saveAccessPoint();
    const storedOffset = chunkOffset + takenBytes - unreadBytes;
    if (unreadBytes >= 0) onAccessPoint?.({ storedOffset, textOffset, state: stateOf(wasm.accessPointLength()) });
  }
  if (resumeFrom) {
    stateOf(resumeFrom.length).set(resumeFrom);
    wasm.resumeFile();
  } else {
    wasm.beginFile();
  }
  for await (const chunk of stored) {
    outcome = yield* blocksOf(wasm, chunk, likelyBytes, onAccessPoint && saveAccessPoint);
    chunkOffset += chunk.length;
    if (DAMAGE[outcome]) throw DAMAGE[outcome]?.();
    freeUsedBlock(chunk);
  }
  if (outcome !== outcomes.MAY_END) throw cutShort('gzip');
};

/** Shows the text of a file's first bytes to `take`, while that wants more. Tells whether a sound file could end there. */
export function unpackStart(
  firstBytes: Uint8Array,
  likelyBytes: number,
  take: (block: Uint8Array) => boolean,
): boolean {
  using lease = decoders.lease();
  lease.wasm.beginFile();
  const blocks = blocksOf(lease.wasm, firstBytes, likelyBytes);
  let next = blocks.next();
  while (!next.done && take(next.value)) next = blocks.next();
  return next.value === outcomes.MAY_END;
}
