// The kernel trusts every length and offset in a run, so what comes back from a disk or a network is checked first.
//
//   a block   | length of the records: u32 | their CRC-32: u32 | records |
//
// A block in memory gets its checksum only when it leaves.

import { RunError } from '../base/errors.ts';

export const BLOCK_HEAD_BYTES = 8;
const CHECK_BYTES = 256 << 10;

export type ReadAt = (into: Uint8Array, position: number) => unknown;

export function damagedRun(): RunError {
  return new RunError(
    'a partial result is damaged. Run again; if it recurs, check the disk that holds temporary files.',
  );
}

/** Loaded here, so that a run which stays in memory does without zlib. */
function crc32(bytes: Uint8Array, before = 0): number {
  return process.getBuiltinModule('node:zlib').crc32(bytes, before);
}

export function headOf(records: Uint8Array, isSealed: boolean): Buffer {
  const head = Buffer.allocUnsafe(BLOCK_HEAD_BYTES);
  head.writeUInt32LE(records.length);
  head.writeUInt32LE(isSealed ? crc32(records) : 0, 4);
  return head;
}

export function sealBlocks(blocks: Buffer): void {
  for (let at = 0; at < blocks.length; ) {
    const end = at + BLOCK_HEAD_BYTES + blocks.readUInt32LE(at);
    blocks.set(headOf(blocks.subarray(at + BLOCK_HEAD_BYTES, end), true), at);
    at = end;
  }
}

let checked: Buffer | undefined;

function checksumOf(readAt: ReadAt, start: number, end: number, before: number): number {
  checked ??= Buffer.allocUnsafeSlow(CHECK_BYTES);
  let sum = before;
  for (let at = start; at < end; at += CHECK_BYTES) {
    const piece = checked.subarray(0, Math.min(CHECK_BYTES, end - at));
    readAt(piece, at);
    sum = crc32(piece, sum);
  }
  return sum;
}

/** Each call of the result copies more of the records from `start` to `end`, and gives the count: 0 at the end. */
export function blockReader(
  readAt: ReadAt,
  start: number,
  end: number,
  isSealed: boolean,
): (into: Uint8Array) => number {
  const head = Buffer.allocUnsafe(BLOCK_HEAD_BYTES);
  let [position, blockEnd] = [start, start];
  return (into) => {
    if (position === end) return 0;
    const isNewBlock = position === blockEnd;
    if (isNewBlock) {
      readAt(head, position);
      position += BLOCK_HEAD_BYTES;
      blockEnd = position + head.readUInt32LE();
      if (blockEnd === position || blockEnd > end) throw damagedRun();
    }
    const piece = into.subarray(0, blockEnd - position);
    readAt(piece, position);
    if (isNewBlock && isSealed) {
      // A block that is larger than the merge's buffer is read twice, rather than held for each of many runs.
      const sum = checksumOf(readAt, position + piece.length, blockEnd, crc32(piece));
      if (sum !== head.readUInt32LE(4)) throw damagedRun();
    }
    position += piece.length;
    return piece.length;
  };
}
