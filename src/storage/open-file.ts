import { closeSync, constants, fstatSync, openSync, read } from 'node:fs';
import type { Socket } from 'node:net';
import { promisify } from 'node:util';
import type { KeepAlive } from '../base/keep-alive.ts';
import { fileSource } from './byte-source.ts';
import type { InputFile } from './input-file.ts';
import type { OpenSync } from './storage.ts';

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

function sourceOfReads(read: (into: Buffer, position: number) => Promise<number>, close: () => void): Source {
  let [size, position] = [FIRST_READ_BYTES, 0];
  let reading: Promise<number> | undefined;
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
  const opened = await fileSource(file, 0, open);
  return sourceOfReads(
    async (into, position) => {
      await opened.fetch?.(position);
      return opened.read(into, position);
    },
    () => opened[Symbol.dispose](),
  );
}
