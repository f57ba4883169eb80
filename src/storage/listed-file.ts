// A local file as it was when the run listed it. What has been added since is left for the next run, and any other
// change fails this one.

import { closeSync, constants, fstatSync, openSync, readSync } from 'node:fs';
import { errorCode } from '../base/system-error.ts';
import { identityOf } from './identity.ts';
import { changed, type InputFile, type Listing, unreadable } from './input-file.ts';
import type { ByteSource } from './storage.ts';

/** As much as the sample of one among many files takes. So a small file is opened only twice: to list and to scan it. */
export const FIRST_BYTES = 4 << 10;
const OPENING_BYTES = 512;

const opening = Buffer.alloc(OPENING_BYTES);
const openingWords = new Int32Array(opening.buffer);
const last = { opening: Buffer.alloc(OPENING_BYTES), hash: 0 };

/** Of as many bytes as have just been put in `opening`. */
function hashOfOpening(length: number): number {
  if (length < OPENING_BYTES) opening.fill(0, length);
  // Each task checks its file again, which would make this loop hot enough to keep V8's optimizer busy.
  if (opening.equals(last.opening)) return last.hash;
  let hash = 0;
  for (let at = 0; at < openingWords.length; at++)
    hash = Math.imul(hash ^ (openingWords[at] as number), 0x9e3779b1) ^ (hash >>> 15);
  last.opening.set(opening);
  last.hash = hash;
  return hash;
}

/** Should the name have passed to a pipe, this does not wait for a writer. */
const openToRead = (path: string) => openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);

function readFirstBytes(descriptor: number, length: number): Buffer {
  // These come from Node's pool: a buffer of its own for each of thousands of files would cost as much as reading them.
  const bytes = Buffer.allocUnsafe(length);
  // Reading one of the kernel's files, whose size is 0, may take its text away.
  return length > 0 ? bytes.subarray(0, readSync(descriptor, bytes, 0, length, 0)) : bytes;
}

/** Notes how an ordinary file is now. Its first bytes are only kept if they are wanted. */
export function listFile(path: string, named: boolean, keepsBytes: boolean): Listing {
  let descriptor: number | undefined;
  try {
    descriptor = openToRead(path);
    const stats = fstatSync(descriptor);
    const { size, ino, mtimeMs } = stats;
    // BigInts are slow to make, and few file systems need them.
    const identity = identityOf(Number.isSafeInteger(ino) ? stats : fstatSync(descriptor, { bigint: true }), path);
    const firstBytes = keepsBytes ? readFirstBytes(descriptor, Math.min(size, FIRST_BYTES)) : undefined;
    const length = firstBytes?.copy(opening) ?? readSync(descriptor, opening, 0, Math.min(size, OPENING_BYTES), 0);
    const local = { inode: ino, opening: hashOfOpening(length) };
    return { file: { path, kind: 'file', size, modified: Math.floor(mtimeMs), named, local }, firstBytes, identity };
  } catch (error) {
    throw unreadable(path, error);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

export class ListedFile implements ByteSource {
  private readonly file: InputFile;
  private readonly descriptor: number;

  constructor(file: InputFile) {
    this.file = file;
    try {
      this.descriptor = openToRead(file.path);
    } catch (error) {
      throw errorCode(error) === 'ENOENT' ? changed(file, 'moved or removed') : unreadable(file.path, error);
    }
    if (fstatSync(this.descriptor).ino !== file.local?.inode) {
      closeSync(this.descriptor);
      throw changed(file, 'replaced');
    }
  }

  read(into: Uint8Array, position: number): number {
    try {
      return this.checked(readSync(this.descriptor, into, 0, this.lengthAt(position, into), position), position);
    } catch (error) {
      throw unreadable(this.file.path, error);
    }
  }

  [Symbol.dispose](): void {
    closeSync(this.descriptor);
  }

  private lengthAt(position: number, { length }: Uint8Array): number {
    return this.file.size === 0 ? length : Math.max(Math.min(length, this.file.size - position), 0);
  }

  private checked(count: number, position: number): number {
    const { file, descriptor } = this;
    // Files of the kernel's, such as those in /proc, have text though their size stays 0.
    if (file.size === 0) return fstatSync(descriptor).size === 0 ? count : 0;
    if (count === 0 && position < file.size) throw changed(file, 'cut short');
    // A log that was emptied may be as long as before: its writer goes on where it was, behind a gap of NULs.
    const length = readSync(descriptor, opening, 0, Math.min(file.size, OPENING_BYTES), 0);
    if (hashOfOpening(length) !== file.local?.opening) throw changed(file, 'emptied or overwritten');
    return count;
  }
}
