// The entries of a tar file: ustar, with the extensions of pax and GNU. The library decodes each header. The walk is ours,
// since a library's would not tell where a member starts, nor leap over it.

import { Header, type HeaderData, Pax } from 'tar/core';
import { cutShort, damaged } from '../unpack/archive.ts';
import type { ArchiveEntry, ReadAt } from './entry.ts';

const BLOCK_BYTES = 512;
const ZEROS = Buffer.alloc(BLOCK_BYTES);
const MOST_EXTENSION_BYTES = 1 << 20;
/** The flag that another block of a sparse file's map follows: in its header, and in such a block. */
const HEADER_IS_EXTENDED = 482;
const MAP_IS_EXTENDED = 504;

const PAX_HEADERS = ['ExtendedHeader', 'OldExtendedHeader'];
const LONG_NAMES = ['NextFileHasLongPath', 'OldGnuLongPath'];
const LINKS = ['Link', 'SymbolicLink'];
const WITHOUT_LINES = ['Directory', 'GNUDumpDir', 'FIFO', 'CharacterDevice', 'BlockDevice', 'TapeVolumeHeader'];
const OTHER_EXTENSIONS = ['GlobalExtendedHeader', 'NextFileHasLongLinkpath', 'SolarisACL', 'Inode'];

const SPARSE = 'it is stored as a sparse file, so unpack it with tar first';
const OBSTACLES: Readonly<Record<string, string>> = {
  SparseFile: SPARSE,
  ContinuationFile: 'it began in another volume, so unpack them with tar first',
};

function decoded<Value>(decode: () => Value | false): Value {
  try {
    const value = decode();
    if (value) return value;
  } catch {
    // A number or a record in it is invalid.
  }
  throw damaged('tar', 'a header is invalid');
}

function headerOf(block: Buffer, extension: HeaderData | undefined): Header | false {
  const header = new Header(block, 0, extension);
  return header.cksumValid && Number.isSafeInteger(header.size ?? 0) && header;
}

/** It reads only forward, and the caller may read an entry's bytes before it asks for the next. Joined tars are one. */
export async function* tarEntries(readAt: ReadAt): AsyncGenerator<ArchiveEntry> {
  let position = 0;
  async function take(length: number): Promise<Buffer> {
    const bytes = await readAt(position, length);
    if (bytes.length < length) throw cutShort('tar');
    position += length;
    return bytes;
  }
  let extension: HeaderData | undefined;
  for (let mayEnd = false; ; ) {
    const block = await readAt(position, BLOCK_BYTES);
    position += BLOCK_BYTES;
    const isZeros = block.equals(ZEROS.subarray(0, block.length));
    if (block.length < BLOCK_BYTES) {
      if (mayEnd && isZeros) return;
      throw cutShort('tar');
    }
    mayEnd = isZeros;
    if (isZeros) continue;
    const { type, path = '', size = 0, mtime } = decoded(() => headerOf(block, extension));
    if (type === 'SparseFile' && block[HEADER_IS_EXTENDED]) while ((await take(BLOCK_BYTES))[MAP_IS_EXTENDED]);
    const start = position;
    const isLink = LINKS.includes(type);
    if (PAX_HEADERS.includes(type) || LONG_NAMES.includes(type)) {
      if (size > MOST_EXTENSION_BYTES) throw damaged('tar', 'a header is too long');
      const bytes = await take(size);
      extension = LONG_NAMES.includes(type)
        ? { ...extension, path: bytes.toString().split('\0', 1)[0] }
        : decoded(() => Pax.parseBytes(bytes, extension));
    } else if (!OTHER_EXTENSIONS.includes(type)) {
      const [modified, obstacle] = [Number(mtime) || 0, extension?.sparse ? SPARSE : OBSTACLES[type]];
      if (!WITHOUT_LINES.includes(type)) yield { name: path, isLink, start, size, modified, obstacle };
      extension = undefined;
    }
    position = start + Math.ceil(size / BLOCK_BYTES) * BLOCK_BYTES;
  }
}
