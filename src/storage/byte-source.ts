// Reads an input file's bytes as they are stored, from whichever storage has it.

import { freeUsedBlock } from '../base/free-block.ts';
import { changed, type InputFile, type Member, unreadable } from './input-file.ts';
import { storageOf } from './schemes.ts';
import type { ByteSource, OpenSync, Storage } from './storage.ts';

const FIRST_OVERLAP_BYTES = 64 << 10;
const MOST_OVERLAP_BYTES = 64 << 20;
const NO_BYTES = new Uint8Array(0);

/** The stream's blocks are freed as soon as they have been copied, so that the next ones reuse their pages. */
export function streamSource(stream: AsyncGenerator<Uint8Array>): ByteSource {
  let block: Uint8Array = NO_BYTES;
  return {
    async fetch() {
      if (block.length === 0) block = (await stream.next()).value ?? block;
    },
    read(into) {
      const piece = block.subarray(0, into.length);
      // Unlike `set`, this is as fast into shared memory as into any other.
      Buffer.prototype.copy.call(piece, into);
      const { length } = piece;
      block = length < block.length ? block.subarray(length) : NO_BYTES;
      if (block === NO_BYTES) freeUsedBlock(piece);
      return length;
    },
    [Symbol.dispose]: () => void stream.return(undefined).catch(() => {}),
  };
}

/** Asks for the bytes up to `end` and a little more at once, and for ever more of the rest while they are wanted. */
async function* bytesFrom(storage: Storage, file: InputFile, start: number, end: number): AsyncGenerator<Uint8Array> {
  try {
    for (let position = start, overlap = FIRST_OVERLAP_BYTES; position < file.size; overlap *= 4) {
      const stop = Math.min(Math.max(position, end) + Math.min(overlap, MOST_OVERLAP_BYTES), file.size);
      yield* storage.read(file, position, stop);
      position = stop;
    }
  } catch (error) {
    throw unreadable(file.path, error);
  }
}

async function memberSource({ archive, start, kept }: Member, size: number, end: number): Promise<ByteSource> {
  if (kept) return (await import('./archives/kept-bytes.ts')).keptSource(kept, size);
  const source = await fileSource(archive, start + Math.min(end, size));
  return {
    fetch: async (position) => (position < size ? source.fetch?.(start + position) : undefined),
    read: (into, position) => (position < size ? source.read(into.subarray(0, size - position), start + position) : 0),
    [Symbol.dispose]: () => source[Symbol.dispose](),
  };
}

/** For reading in order, to `end` or further. `open` is for a file that is not to be had by its path. */
export async function fileSource(file: InputFile, end: number, open?: OpenSync): Promise<ByteSource> {
  if (file.member) return memberSource(file.member, file.size, end);
  const storage = await storageOf(file.path);
  const opened = (open ?? storage.openSync)?.(file);
  if (opened) return opened;
  let source: ByteSource | undefined;
  return {
    async fetch(position) {
      if (source) return source.fetch?.(position);
      source = streamSource(bytesFrom(storage, file, position, end));
      // The check goes beside the first read, so that it costs no time, and is the first to explain a failure.
      const outcomes = await Promise.allSettled([checkUnchanged(file), source.fetch?.(position)]);
      for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
    },
    read: (into, position) => source?.read(into, position) ?? 0,
    [Symbol.dispose]: () => source?.[Symbol.dispose](),
  };
}

/** Of any file, be it an input or not. */
export async function readRange(path: string, start: number, end: number): Promise<Buffer> {
  const storage = await storageOf(path);
  return Buffer.concat(start < end ? await Array.fromAsync(storage.read({ path }, start, end)) : []);
}

export async function readPiece(file: InputFile, start: number, end: number): Promise<Buffer> {
  const { member } = file;
  if (member && !member.kept) return readPiece(member.archive, member.start + start, member.start + end);
  using opened = member ? await fileSource(file, end) : (await storageOf(file.path)).openSync?.(file);
  if (!opened) return readRange(file.path, start, end).catch((error) => Promise.reject(unreadable(file.path, error)));
  const bytes = Buffer.allocUnsafe(end - start);
  return bytes.subarray(0, opened.read(bytes, start));
}

/** Fails if the file's name no longer leads to the file that was listed. */
export async function checkUnchanged(file: InputFile): Promise<void> {
  const storage = await storageOf(file.path);
  try {
    if (storage.openSync) return void (await readPiece(file, Math.max(file.size - 1, 0), file.size));
    const status = await storage.stat(file.path);
    if (!status || status.version !== file.version) throw changed(file, 'replaced');
  } catch (error) {
    throw unreadable(file.path, error);
  }
}
