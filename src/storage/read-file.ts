// Reads an input as it is stored, from whichever storage has it.

import { closeSync, constants, fstatSync, openSync, read } from 'node:fs';
import type { Socket } from 'node:net';
import { promisify } from 'node:util';
import type { KeepAlive } from '../base/keep-alive.ts';
import { changed, type InputFile, unreadable } from './input-file.ts';
import { storageOf } from './schemes.ts';
import type { Awaitable, OpenSync, Storage } from './storage.ts';

/** The bytes of a file or a pipe as they are stored. */
export interface Source {
  /** The next bytes, which are the caller's to keep, or nothing at the end. */
  read(): Promise<Uint8Array | undefined>;
  /** May be called while a read is waiting. */
  close(): Promise<void>;
}

// Reads start small, since many a file is opened only to be sampled.
const FIRST_READ_BYTES = 16 << 10;
const MOST_READ_BYTES = 1 << 20;
const FIRST_OVERLAP_BYTES = 64 << 10;
const MOST_OVERLAP_BYTES = 64 << 20;

/** Asks for the bytes up to `end` and a little more at once, and for ever more of the rest while they are wanted. */
export async function* bytesFrom(
  storage: Storage,
  file: InputFile,
  start: number,
  end: number,
): AsyncGenerator<Uint8Array> {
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

/** Of any file, be it an input or not. */
export async function readRange(
  file: Pick<InputFile, 'path' | 'version'>,
  start: number,
  end: number,
): Promise<Buffer> {
  const storage = await storageOf(file.path);
  return Buffer.concat(start < end ? await Array.fromAsync(storage.read(file, start, end)) : []);
}

export async function readPiece(file: InputFile, start: number, end: number): Promise<Buffer> {
  const opened = (await storageOf(file.path)).openSync?.(file);
  if (!opened) return readRange(file, start, end).catch((error) => Promise.reject(unreadable(file.path, error)));
  try {
    const bytes = Buffer.allocUnsafe(end - start);
    return bytes.subarray(0, opened.readSync(bytes, start));
  } finally {
    opened.close();
  }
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

function sourceOfReads(read: (into: Buffer, position: number) => Awaitable<number>, close: () => void): Source {
  let [size, position] = [FIRST_READ_BYTES, 0];
  let reading: Awaitable<number> | undefined;
  let closed = false;
  return {
    async read() {
      if (closed) return undefined;
      const buffer = Buffer.allocUnsafeSlow(size);
      reading = read(buffer, position);
      const count = await reading;
      position += count;
      if (count === size) size = Math.min(size * 4, MOST_READ_BYTES);
      return count > 0 ? buffer.subarray(0, count) : undefined;
    },
    async close() {
      closed = true;
      await Promise.allSettled([reading]);
      close();
    },
  };
}

function sourceOfSocket(stream: Socket, keepAlive: KeepAlive | undefined): Source {
  keepAlive?.add(stream);
  stream.once('close', () => keepAlive?.delete(stream));
  const chunks = stream[Symbol.asyncIterator]();
  return {
    read: async () => (await chunks.next()).value,
    close: async () => void stream.destroy(),
  };
}

/** Pipes and terminals are polled: a plain read of a silent one cannot be called off, and would hold up the exit. */
async function openPipe(path: string, keepAlive: KeepAlive | undefined): Promise<Source> {
  const isStandardInput = path === '-' || path === '/dev/stdin';
  const descriptor = isStandardInput ? 0 : openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  const stats = fstatSync(descriptor);
  if (stats.isFIFO() || stats.isSocket()) {
    const { Socket } = await import('node:net');
    return sourceOfSocket(new Socket({ fd: descriptor, readable: true, writable: false }), keepAlive);
  }
  if (stats.isCharacterDevice()) {
    const { isatty, ReadStream } = await import('node:tty');
    if (isatty(descriptor)) return sourceOfSocket(new ReadStream(descriptor), keepAlive);
  }
  return sourceOfReads(
    async (into) => (await promisify(read)(descriptor, into, 0, into.length, null)).bytesRead,
    () => isStandardInput || closeSync(descriptor),
  );
}

export async function openSource(file: InputFile, keepAlive?: KeepAlive, open?: OpenSync): Promise<Source> {
  if (file.kind === 'pipe' && !file.local) return openPipe(file.path, keepAlive);
  const storage = await storageOf(file.path);
  const opened = (open ?? storage.openSync)?.(file);
  if (opened) {
    return sourceOfReads(
      (into, position) => opened.readSync(into, position),
      () => opened.close(),
    );
  }
  const bytes = bytesFrom(storage, file, 0, 0);
  return { read: async () => (await bytes.next()).value, close: async () => void (await bytes.return(undefined)) };
}
