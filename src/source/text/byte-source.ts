// Where a task's bytes come from: a range of a file, read straight into the kernel's memory, or a stream.

import { freeUsedBlock } from '../../base/free-block.ts';
import type { Address, Kernel } from '../../kernel/kernel.ts';
import type { InputFile } from '../../storage/input-file.ts';
import { bytesFrom, checkUnchanged } from '../../storage/read-file.ts';
import { storageOf } from '../../storage/schemes.ts';
import type { OpenSync } from '../../storage/storage.ts';

export interface ByteSource {
  /** Reads the bytes at `position`, which a stream takes to be the next ones. Gives their number: 0 at the end. */
  read(into: Address, capacity: number, position: number): number | Promise<number>;
  close(): void;
}

export interface OpenPipe {
  readonly stream: AsyncGenerator<Uint8Array>;
  bytesRead(): number;
}

/** The pipes among the inputs, by path. Only the thread that sampled them has them. */
export type OpenPipes = ReadonlyMap<string, OpenPipe>;

const NO_BYTES = new Uint8Array(0);

/** For a task that reads up to `end` and a little further. `open` is for a file that is not to be had by its path. */
export async function rangeSource(kernel: Kernel, file: InputFile, end: number, open?: OpenSync): Promise<ByteSource> {
  const storage = await storageOf(file.path);
  const opened = (open ?? storage.openSync)?.(file);
  if (opened) {
    return {
      read: (into, capacity, position) => opened.readSync(kernel.bytes.subarray(into, into + capacity), position),
      close: () => opened.close(),
    };
  }
  await checkUnchanged(file);
  let source: ByteSource | undefined;
  return {
    read(into, capacity, position) {
      source ??= streamSource(kernel, bytesFrom(storage, file, position, end));
      return source.read(into, capacity, position);
    },
    close: () => source?.close(),
  };
}

/** The stream's blocks are freed as soon as they have been copied, so that the next ones reuse their pages. */
export function streamSource(kernel: Kernel, stream: AsyncGenerator<Uint8Array>): ByteSource {
  let block: Uint8Array = NO_BYTES;
  return {
    async read(into, capacity) {
      if (block.length === 0) block = (await stream.next()).value ?? block;
      const piece = block.subarray(0, capacity);
      kernel.bytes.set(piece, into);
      const { length } = piece;
      block = length < block.length ? block.subarray(length) : NO_BYTES;
      if (block === NO_BYTES) freeUsedBlock(piece);
      return length;
    },
    close: () => void stream.return(undefined).catch(() => {}),
  };
}
