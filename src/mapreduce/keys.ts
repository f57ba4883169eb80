// Works on serialized keys, without making values of them. Each function leaves the reader after the parts it took.

import type { ByteReader } from './writables/bytes.ts';
import type { KeyPart } from './writables/writables.ts';

export function skipParts(parts: readonly KeyPart[], from: ByteReader): void {
  for (let index = 0; index < parts.length; index++) {
    const part = parts[index];
    const length = part === 'text' ? from.textLength() : part === 'int' ? 4 : 8;
    from.at += length;
  }
}

/** A Text's starts at 1 and takes bytes as signed. A number's is its low 32 bits. */
function hashOfPart(part: KeyPart, from: ByteReader): number {
  if (part !== 'text') {
    if (part !== 'int') from.at += 4;
    return from.int();
  }
  let hash = 1;
  for (let left = from.textLength(); left > 0; left--)
    hash = (Math.imul(hash, 31) + (((from.bytes[from.at++] as number) << 24) >> 24)) | 0;
  return hash;
}

/** The part that Hadoop's HashPartitioner picks. A record's hash is 31 times that of its other fields, plus its last's. */
export function hashPartition(parts: readonly KeyPart[], from: ByteReader, reducers: number): number {
  let hash = 0;
  for (const part of parts) hash = (Math.imul(hash, 31) + hashOfPart(part, from)) | 0;
  return (hash & 0x7fffffff) % reducers;
}

/** Reads a part into a cell of the kernel's that sorts as the part does. The reader's bytes lie there at `shift`. */
export function partToCell(part: KeyPart, from: ByteReader, words: Int32Array, cell: number, shift: number): void {
  let low: number;
  let high: number;
  if (part === 'text') {
    high = from.textLength();
    low = from.at + shift;
    from.at += high;
  } else if (part === 'int') {
    low = from.int();
    high = low >> 31;
  } else {
    high = from.int();
    low = from.int();
    // The bits of negative doubles run the other way.
    if (part === 'double' && high < 0) {
      high ^= 0x7fffffff;
      low = ~low;
    }
  }
  words[cell] = low;
  words[cell + 1] = high;
}
