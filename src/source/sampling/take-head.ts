// The first bytes of an input, for detection. A pipe cannot be read twice, so its head is kept for the run.

import { readPiece } from '../../storage/byte-source.ts';
import { type Compression, compressionOf } from '../../storage/compression.ts';
import type { InputFile, Listing } from '../../storage/input-file.ts';
import { ListedFile } from '../../storage/listed-file.ts';
import { openStream, type StreamOptions } from '../../storage/open-stream.ts';
import type { OpenSync } from '../../storage/storage.ts';
import { type Head, HeadBytes } from './head-bytes.ts';

/** A slow pipe is not waited for once it has given a line and then been silent for this long. */
const PATIENCE_MS = 1000;
const LATER_READ_BYTES = 1 << 20;
/** Hardly any log packs better than this, so a small file does not fill a large window. */
const BEST_RATIO = 1000;

/** From `offset` on, in a file that is not packed; undefined for one that is. */
export async function readPlainHead(file: InputFile, wanted: number, offset = 0): Promise<Head | undefined> {
  const bytes = new HeadBytes(wanted, true);
  let position = offset;
  while (position < file.size && !bytes.isEnough) {
    const end = Math.min(position + (position === offset ? wanted : LATER_READ_BYTES), file.size);
    const piece = await readPiece(file, position, end);
    if (position === 0 && compressionOf(piece)) return undefined;
    bytes.add(piece);
    position += piece.length;
  }
  return bytes.head(position >= file.size);
}

/** Files of the kernel's, such as those in /proc, have text though their size is 0. */
function isSizedUtf8({ kind, size }: InputFile, encoding: string | undefined): boolean {
  return kind === 'file' && size > 0 && encoding === 'utf-8';
}

/** The same head as `takeHead` gives, if the listing has read just that. */
export function listedHead({ file, firstBytes }: Listing, wanted: number, encoding: string): Head | undefined {
  if (firstBytes?.length !== Math.min(wanted, file.size) || !isSizedUtf8(file, encoding) || compressionOf(firstBytes))
    return undefined;
  const bytes = new HeadBytes(wanted, true);
  const isAtEnd = file.size <= wanted;
  bytes.add(firstBytes);
  return isAtEnd || bytes.isEnough ? bytes.head(isAtEnd) : undefined;
}

/** Likewise for the commonest archive. For each of hundreds, a stream would take longer than all the rest of sampling. */
async function listedGzipHead(file: InputFile, wanted: number, firstBytes: Buffer): Promise<Head | undefined> {
  if (compressionOf(firstBytes) !== 'gzip') return undefined;
  const { unpackStart } = await import('../../storage/unpack/gzip.ts');
  const bytes = new HeadBytes(wanted, false);
  const mayEnd = unpackStart(firstBytes, wanted, (block) => {
    bytes.add(Buffer.from(block));
    return !bytes.isEnough;
  });
  const isAtEnd = mayEnd && firstBytes.length === file.size;
  return isAtEnd || bytes.isEnough ? { ...bytes.head(isAtEnd), compression: 'gzip' } : undefined;
}

async function orSilence<Result>(next: Promise<Result>): Promise<Result | undefined> {
  const silence = Promise.withResolvers<undefined>();
  using _timer = setTimeout(silence.resolve, PATIENCE_MS, undefined);
  return await Promise.race([next, silence.promise]);
}

/** An archive's head mostly lies in the bytes that its listing has read, and then it need not be opened again. */
function openingLate(firstBytes: Buffer): OpenSync {
  return (file) => {
    let opened: ListedFile | undefined;
    return {
      read(into, position) {
        if (position < firstBytes.length) return firstBytes.copy(into, 0, position);
        opened ??= new ListedFile(file);
        return opened.read(into, position);
      },
      [Symbol.dispose]: () => opened?.[Symbol.dispose](),
    };
  };
}

export async function takeHead(
  file: InputFile,
  wanted: number,
  options: StreamOptions,
  firstBytes?: Buffer,
): Promise<Head> {
  const packedStart = firstBytes && compressionOf(firstBytes) ? firstBytes : undefined;
  if (isSizedUtf8(file, options.encoding)) {
    const head = await (packedStart ? listedGzipHead(file, wanted, packedStart) : readPlainHead(file, wanted));
    if (head) return head;
  }
  const open = packedStart && openingLate(packedStart);
  let compression: Compression | undefined;
  const onCompression = (found: Compression) => {
    compression = found;
  };
  let windowBytes = 0;
  const onWindow = (bytes: number) => {
    windowBytes = file.kind === 'file' ? Math.min(bytes, file.size * BEST_RATIO) : bytes;
  };
  const source = openStream(file, { ...options, onCompression, onWindow, open });
  const bytes = new HeadBytes(wanted, false);
  const taken: Uint8Array[] = [];
  let next = source.next();
  let result = await next;
  while (!result.done) {
    const block = Buffer.from(result.value);
    bytes.add(block);
    // Gigabytes of NULs may come first, and a few of them mean the same.
    if (file.kind === 'pipe' && (bytes.length > 0 || taken.length === 0)) taken.push(block);
    if (bytes.isEnough && file.kind === 'file') break;
    next = source.next();
    // The run meets a failure of this read when it comes to it.
    next.catch(() => {});
    const following = bytes.isEnough
      ? undefined
      : await (file.kind === 'pipe' && bytes.lineEnds > 0 ? orSilence(next) : next);
    if (!following) break;
    result = following;
  }
  const head = { ...bytes.head(result.done === true), compression, windowBytes };
  if (file.kind === 'file') {
    await source.return(undefined);
    return head;
  }
  async function* stream(): AsyncGenerator<Uint8Array> {
    yield* taken.splice(0);
    const { done, value } = await next;
    if (done) return;
    yield value;
    yield* source;
  }
  return { ...head, stream: stream() };
}
