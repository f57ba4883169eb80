import type { KeepAlive } from '../base/keep-alive.ts';
import { type Compression, compressionOf, isUndecided, USUAL_RATIO } from './compression.ts';
import { toUtf8 } from './encodings.ts';
import { type InputFile, unreadable } from './input-file.ts';
import { openSource, type Source } from './open-file.ts';
import type { OpenSync } from './storage.ts';
import type { Unpack } from './unpack/archive.ts';

export interface StreamOptions {
  /** By its standard name. */
  readonly encoding?: string;
  /** Told the size of each piece that is read, before it is unpacked. */
  onRead?(rawBytes: number): void;
  onCompression?(compression: Compression): void;
  /** Set where only about this much of the text is wanted. */
  readonly wantedBytes?: number;
  /** How much of its latest text a decoder may keep. */
  readonly mostWindowBytes?: number | undefined;
  /** Told how much it will keep, if the text is that long. */
  onWindow?(bytes: number): void;
  /** Closes a pipe at once, also while a read waits for it. */
  readonly signal?: AbortSignal;
  readonly keepAlive?: KeepAlive | undefined;
  /** For a file that is not to be had by its path. */
  readonly open?: OpenSync | undefined;
}

const UNPACKERS: Record<Compression, () => Promise<{ unpack: Unpack }>> = {
  gzip: () => import('./unpack/gzip.ts'),
  zstd: () => import('./unpack/zstd.ts'),
  bzip2: () => import('./unpack/bzip2.ts'),
  xz: () => import('./unpack/xz.ts'),
};

function windowTooLarge(compression: Compression, windowBytes: number, mostBytes: number): Error {
  const mib = (bytes: number) => Math.ceil(bytes / 2 ** 20);
  return new Error(
    `its ${compression} window takes ${mib(windowBytes)} MiB, so raise --memory by ${mib(windowBytes - mostBytes)}M, ` +
      `or unpack it with ${compression} first`,
  );
}

async function* unpacked(file: InputFile, source: Source, options: StreamOptions): AsyncGenerator<Uint8Array> {
  const { onRead, wantedBytes, mostWindowBytes = Number.POSITIVE_INFINITY } = options;
  let head: Uint8Array = new Uint8Array(0);
  while (isUndecided(head)) {
    const chunk = await source.read();
    if (!chunk) break;
    head = Buffer.concat([head, chunk]);
  }
  async function* stored(): AsyncGenerator<Uint8Array> {
    for (let chunk: Uint8Array | undefined = head; chunk?.length; chunk = await source.read()) {
      onRead?.(chunk.length);
      yield chunk;
    }
  }
  const compression = compressionOf(head);
  if (!compression) return yield* stored();
  options.onCompression?.(compression);
  const likelyBytes = wantedBytes ?? (file.size * USUAL_RATIO || Number.POSITIVE_INFINITY);
  let [windowBytes, textBytes] = [0, 0];
  function onWindow(bytes: number): void {
    windowBytes = Math.max(windowBytes, bytes);
    options.onWindow?.(windowBytes);
  }
  const { unpack } = await UNPACKERS[compression]();
  for await (const block of unpack(stored(), { likelyBytes, onWindow })) {
    textBytes += block.length;
    // A window takes memory only as it fills, so a short text may declare any.
    if (Math.min(windowBytes, textBytes) > mostWindowBytes)
      throw windowTooLarge(compression, windowBytes, mostWindowBytes);
    yield block;
  }
}

/**
 * The bytes of a file or a pipe, unpacked and in UTF-8. No block is empty. Each may be a view of a decoder's memory, and
 * so lasts only until the next is asked for or the stream is closed.
 */
export async function* openStream(file: InputFile, options: StreamOptions = {}): AsyncGenerator<Uint8Array> {
  const { encoding = 'utf-8', signal } = options;
  try {
    await using cleanUp = new AsyncDisposableStack();
    const source = await openSource(file, options.keepAlive, options.open);
    signal?.addEventListener('abort', source.close);
    cleanUp.defer(async () => {
      signal?.removeEventListener('abort', source.close);
      if (!signal?.aborted) await source.close();
    });
    const bytes = unpacked(file, source, options);
    for await (const block of encoding === 'utf-8' ? bytes : toUtf8(bytes, encoding)) {
      if (block.length > 0) yield block;
    }
  } catch (error) {
    throw unreadable(file.path, error);
  }
}
