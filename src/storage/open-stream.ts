import type { KeepAlive } from '../base/keep-alive.ts';
import { type Compression, compressionOf, isUndecided, USUAL_RATIO } from './compression.ts';
import { toUtf8 } from './encodings.ts';
import { type InputFile, unreadable } from './input-file.ts';
import { openSource, type Source } from './open-file.ts';
import { peek } from './peek.ts';
import type { OpenSync } from './storage.ts';
import type { Unpack, Unpacking } from './unpack/archive.ts';

export interface StreamOptions extends Pick<Unpacking, 'onAccessPoint' | 'resumeFrom'> {
  /** The one that the user has given, by its standard name. */
  readonly encoding?: string | undefined;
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

type Blocks = AsyncGenerator<Uint8Array>;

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

async function* decompressed(
  stored: Blocks,
  compression: Compression,
  file: InputFile,
  options: StreamOptions,
): Blocks {
  const { wantedBytes, onAccessPoint, resumeFrom, mostWindowBytes = Number.POSITIVE_INFINITY } = options;
  const likelyBytes = wantedBytes ?? (file.size * USUAL_RATIO || Number.POSITIVE_INFINITY);
  let [windowBytes, textBytes] = [0, 0];
  function onWindow(bytes: number): void {
    windowBytes = Math.max(windowBytes, bytes);
    options.onWindow?.(windowBytes);
  }
  const { unpack } = await UNPACKERS[compression]();
  for await (const block of unpack(stored, { likelyBytes, onWindow, onAccessPoint, resumeFrom })) {
    textBytes += block.length;
    // A window takes memory only as it fills, so a short text may declare any.
    if (Math.min(windowBytes, textBytes) > mostWindowBytes)
      throw windowTooLarge(compression, windowBytes, mostWindowBytes);
    yield block;
  }
}

async function* chunksOf(source: Source, { onRead }: StreamOptions): Blocks {
  for (let chunk = await source.read(); chunk?.length; chunk = await source.read()) {
    onRead?.(chunk.length);
    yield chunk;
  }
}

/** A decoder keeps the chunks that it is given. */
async function* copied(blocks: Blocks): Blocks {
  for await (const block of blocks) if (block.length > 0) yield Buffer.from(block);
}

async function* unzipped(chunks: Blocks, file: InputFile, options: StreamOptions): Blocks {
  const { unzip } = await import('./archives/unzip.ts');
  yield* unzip(chunks, file, (stored, method) => decompressed(stored, method, file, options));
}

/**
 * The bytes of a file or a pipe, unpacked. No block is empty. Each may be a view of a decoder's memory, and so lasts only
 * until the next is asked for or the stream is closed.
 */
export async function* openBytes(file: InputFile, options: StreamOptions = {}): Blocks {
  const { signal, resumeFrom } = options;
  const { isBuried, zipped } = file.member ?? {};
  try {
    await using cleanUp = new AsyncDisposableStack();
    const source = isBuried
      ? (await import('./archives/buried-member.ts')).buriedSource(file, openBytes)
      : await openSource(file, options.keepAlive, options.open);
    signal?.addEventListener('abort', source.close);
    cleanUp.defer(async () => {
      signal?.removeEventListener('abort', source.close);
      if (!signal?.aborted) await source.close();
    });
    const chunks = chunksOf(source, options);
    const [head, stored] = await peek(zipped ? cleanUp.use(unzipped(chunks, file, options)) : chunks, isUndecided);
    const compression = resumeFrom ? 'gzip' : compressionOf(head);
    if (compression) options.onCompression?.(compression);
    const blocks = compression ? decompressed(zipped ? copied(stored) : stored, compression, file, options) : stored;
    for await (const block of blocks) if (block.length > 0) yield block;
  } catch (error) {
    throw unreadable(file.path, error);
  }
}

async function* recoded(bytes: Blocks, encoding: string): Blocks {
  for await (const block of toUtf8(bytes, encoding)) if (block.length > 0) yield block;
}

async function* documentLines(text: Blocks): Blocks {
  yield* (await import('./object-lines.ts')).objectLines(text);
}

/** Unpacked bytes as the scanners take them: in UTF-8, and with a line for each object of a JSON document. */
export function asText(
  bytes: Blocks,
  { encoding = 'utf-8', isDocument }: Pick<InputFile, 'encoding' | 'isDocument'>,
): Blocks {
  const text = encoding === 'utf-8' ? bytes : recoded(bytes, encoding);
  return isDocument ? documentLines(text) : text;
}

/** The text of a file or a pipe, in blocks like those of `openBytes`. */
export function openStream(file: InputFile, options: StreamOptions = {}): Blocks {
  return asText(openBytes(file, options), { encoding: options.encoding ?? file.encoding, isDocument: file.isDocument });
}
