// Where a thread's tasks get their input from.

import type { Kernel } from '../kernel/kernel.ts';
import type { Split } from '../schedule/work.ts';
import { type ByteSource, fileSource } from '../source/text/byte-source.ts';
import { type InputFile, isRemote } from './input-file.ts';
import type { Source } from './open-file.ts';

export interface OpenPipe {
  readonly stream: AsyncGenerator<Uint8Array>;
  bytesRead(): number;
}

/** The pipes among the inputs, by path. Only the thread that sampled them has them. */
export type OpenPipes = ReadonlyMap<string, OpenPipe>;

/** Where the bytes of input files come from. */
export interface Storage {
  ranges(kernel: Kernel, split: Split): ByteSource | Promise<ByteSource>;
  /** By default, a file is opened by its path. */
  whole?(file: InputFile): Source;
}

export const BY_PATH: Storage = {
  ranges: (kernel, { input: { file }, end }) =>
    isRemote(file.path)
      ? import('./hdfs/sources.ts').then(({ remoteRanges }) => remoteRanges(kernel, file, end))
      : fileSource(kernel, file),
};
