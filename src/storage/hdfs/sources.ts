// A file on HDFS as the tasks of a local run read it.

import type { Kernel } from '../../kernel/kernel.ts';
import { type ByteSource, streamSource } from '../../source/text/byte-source.ts';
import { changed, type InputFile, unreadable } from '../input-file.ts';
import type { Source } from '../open-file.ts';
import { readRange, statusOf } from './files.ts';

const FIRST_OVERLAP_BYTES = 64 << 10;
const MOST_OVERLAP_BYTES = 64 << 20;

export async function checkUnchanged(file: InputFile): Promise<void> {
  const status = await statusOf(file.path).catch((error) => Promise.reject(unreadable(file.path, error)));
  if (!status || (status.fileId ?? 0) !== file.remoteId) throw changed(file, 'replaced');
}

/** Asks for the bytes up to `end` and a little more at once, and for ever more of the rest while they are wanted. */
async function* bytesFrom(file: InputFile, start: number, end: number): AsyncGenerator<Uint8Array> {
  for (let position = start, overlap = FIRST_OVERLAP_BYTES; position < file.size; overlap *= 4) {
    const stop = Math.min(Math.max(position, end) + Math.min(overlap, MOST_OVERLAP_BYTES), file.size);
    yield* readRange(file.path, position, stop);
    position = stop;
  }
}

export function remoteSource(file: InputFile): Source {
  const bytes = bytesFrom(file, 0, 0);
  return { read: async () => (await bytes.next()).value, close: async () => void (await bytes.return(undefined)) };
}

export async function remoteRanges(kernel: Kernel, file: InputFile, end: number): Promise<ByteSource> {
  await checkUnchanged(file);
  let source: ByteSource | undefined;
  return {
    async read(into, capacity, position) {
      source ??= streamSource(kernel, bytesFrom(file, position, end));
      try {
        return await source.read(into, capacity, position);
      } catch (error) {
        throw unreadable(file.path, error);
      }
    },
    close: () => source?.close(),
  };
}
