// Where a task's bytes come from: a range of a file, read straight into the kernel's memory, or a stream.

import { freeUsedBlock } from '../../base/free-block.ts';
import type { Address, Kernel } from '../../kernel/kernel.ts';
import type { InputFile } from '../../storage/input-file.ts';
import { ListedFile } from '../../storage/listed-file.ts';

export interface ByteSource {
  /** Reads the bytes at `position`, which a stream takes to be the next ones. Gives their number: 0 at the end. */
  read(into: Address, capacity: number, position: number): number | Promise<number>;
  close(): void;
}

const NO_BYTES = new Uint8Array(0);

export function fileSource(kernel: Kernel, file: InputFile): ByteSource {
  const listed = new ListedFile(file);
  return {
    read: (into, capacity, position) => listed.readSync(kernel.bytes.subarray(into, into + capacity), position),
    close: () => listed.close(),
  };
}

/** The stream's blocks are freed once they have been copied. */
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
