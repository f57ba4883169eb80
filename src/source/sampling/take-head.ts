// The first bytes of an input, for detection. A pipe cannot be read twice, so its head is kept for the run.

import { type ArchiveKind, archiveKindOf, mayBecomeArchive } from '../../storage/archive-kind.ts';
import { readPiece } from '../../storage/byte-source.ts';
import { type Compression, compressionOf } from '../../storage/compression.ts';
import { markedEncoding } from '../../storage/encodings.ts';
import { type InputFile, isSeekable, type Listing } from '../../storage/input-file.ts';
import { ListedFile } from '../../storage/listed-file.ts';
import { asText, openBytes, type StreamOptions } from '../../storage/open-stream.ts';
import { peek } from '../../storage/peek.ts';
import type { OpenSync } from '../../storage/storage.ts';
import { type Head, HeadBytes } from './head-bytes.ts';

export interface HeadOptions extends StreamOptions {
  /** Whether the run's format may be JSON. */
  readonly readsDocuments?: boolean;
}

type Blocks = AsyncGenerator<Uint8Array>;

/** A slow pipe is not waited for once it has given a line and then been silent for this long. */
export const PATIENCE_MS = 1000;
const LATER_READ_BYTES = 1 << 20;
/** Hardly any log packs better than this, so a small file does not fill a large window. */
const BEST_RATIO = 1000;

/** Programs and office documents are zips too. */
const ZIPS_OF_OTHER_KINDS = /\.(?:[jwe]ar|apk|whl|nupkg|epub|(?:doc|xls|ppt)[xm]|od[tsp])$/i;
const ZIP_NAME = /\.zip(?:[-._][\d.-]+)?$/i;

function archiveToOpen({ path, named }: InputFile, start: Uint8Array): ArchiveKind | undefined {
  const kind = archiveKindOf(start);
  return kind === 'zip' && (named ? ZIPS_OF_OTHER_KINDS.test(path) : !ZIP_NAME.test(path)) ? undefined : kind;
}

/** Whether bytes that begin so are text as they stand. */
function isText(start: Uint8Array, { encoding }: HeadOptions): boolean {
  return !archiveKindOf(start) && (encoding ?? markedEncoding(start) ?? 'utf-8') === 'utf-8';
}

const unlessDocument = (head: Head) => (head.isDocument ? undefined : head);

/** From `offset` on, in a file whose bytes are its text; undefined for any other. */
export async function readPlainHead(
  file: InputFile,
  wanted: number,
  offset = 0,
  options: HeadOptions = {},
): Promise<Head | undefined> {
  const bytes = new HeadBytes(wanted, true, options.readsDocuments === true);
  let position = offset;
  while (position < file.size && !bytes.isEnough) {
    const end = Math.min(position + (position === offset ? wanted : LATER_READ_BYTES), file.size);
    const piece = await readPiece(file, position, end);
    if (position === 0 && (compressionOf(piece) || !isText(piece, options))) return undefined;
    bytes.add(piece);
    position += piece.length;
  }
  return unlessDocument(bytes.head(position >= file.size));
}

/** Files of the kernel's, such as those in /proc, have text though their size is 0. */
const isSized = (file: InputFile) => isSeekable(file) && file.size > 0;

/** The same head as `takeHead` gives, if the listing has read just that. */
export function listedHead({ file, firstBytes }: Listing, wanted: number, options: HeadOptions): Head | undefined {
  if (firstBytes?.length !== Math.min(wanted, file.size) || !isSized(file)) return undefined;
  if (compressionOf(firstBytes) || !isText(firstBytes, options)) return undefined;
  const bytes = new HeadBytes(wanted, true, options.readsDocuments === true);
  const isAtEnd = file.size <= wanted;
  bytes.add(firstBytes);
  return isAtEnd || bytes.isEnough ? unlessDocument(bytes.head(isAtEnd)) : undefined;
}

/** Likewise for the commonest compression. For each of hundreds, a stream would take longer than all the rest of sampling. */
async function listedGzipHead(
  file: InputFile,
  wanted: number,
  firstBytes: Buffer,
  options: HeadOptions,
): Promise<Head | undefined> {
  if (compressionOf(firstBytes) !== 'gzip') return undefined;
  const { unpackStart } = await import('../../storage/unpack/gzip.ts');
  const bytes = new HeadBytes(wanted, false, options.readsDocuments === true);
  const mayEnd = unpackStart(firstBytes, wanted, (block) => {
    if (bytes.length === 0 && !isText(block, options)) return false;
    bytes.add(Buffer.from(block));
    return !bytes.isEnough;
  });
  const isAtEnd = mayEnd && firstBytes.length === file.size;
  return isAtEnd || bytes.isEnough ? unlessDocument({ ...bytes.head(isAtEnd), compression: 'gzip' }) : undefined;
}

async function orSilence<Result>(next: Promise<Result>): Promise<Result | undefined> {
  const silence = Promise.withResolvers<undefined>();
  using _timer = setTimeout(silence.resolve, PATIENCE_MS, undefined);
  return await Promise.race([next, silence.promise]);
}

/** A compressed file's head mostly lies in the bytes that its listing has read, and then it need not be opened again. */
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

export interface Collector {
  readonly length: number;
  readonly isEnough: boolean;
  /** Whether it can make do with what it has, should a pipe fall silent. */
  readonly isUsable: boolean;
  add(block: Buffer): void;
}

/** The stream gives the text again from the start. */
export async function collectStart(
  text: Blocks,
  bytes: Collector,
  isPipe: boolean,
): Promise<{ isAtEnd: boolean; stream: Blocks }> {
  const taken: Uint8Array[] = [];
  let next: Promise<IteratorResult<Uint8Array>> | undefined;
  let result = await text.next();
  while (!result.done) {
    const block = Buffer.from(result.value);
    bytes.add(block);
    // Gigabytes of NULs may come first, and a few of them mean the same.
    if (bytes.length > 0 || taken.length === 0) taken.push(block);
    if (bytes.isEnough && !isPipe) break;
    next = text.next();
    // The run meets a failure of this read when it comes to it.
    const unlessFailed = next.catch(() => undefined);
    const following = bytes.isEnough ? undefined : await (isPipe && bytes.isUsable ? orSilence(unlessFailed) : next);
    if (!following) break;
    [result, next] = [following, undefined];
  }
  async function* stream(): Blocks {
    yield* taken.splice(0);
    const pending = await next;
    if (pending && !pending.done) yield pending.value;
    yield* text;
  }
  return { isAtEnd: result.done === true, stream: stream() };
}

async function headOfText(text: Blocks, bytes: HeadBytes, isPipe: boolean): Promise<Head & { stream: Blocks }> {
  const { isAtEnd, stream } = await collectStart(text, bytes, isPipe);
  return { ...bytes.head(isAtEnd), isCutShort: !isAtEnd && !bytes.isEnough, stream };
}

async function headOfStream(file: InputFile, wanted: number, source: Blocks, options: HeadOptions): Promise<Head> {
  const [start, stream] = await peek(source, (head) => !markedEncoding(head) && mayBecomeArchive(head));
  const archive = archiveToOpen(file, start);
  if (archive) return { bytes: Buffer.alloc(0), isWhole: true, isPlain: false, archive, stream };
  const isPipe = file.kind === 'pipe';
  const encoding = options.encoding === undefined ? markedEncoding(start) : undefined;
  const text = asText(stream, { encoding: options.encoding ?? encoding });
  const head = await headOfText(text, new HeadBytes(wanted, false, options.readsDocuments === true), isPipe);
  const { isDocument } = head;
  if (!isDocument) return { ...head, encoding };
  const lines = asText(head.stream, { isDocument });
  const ofLines = await headOfText(lines, new HeadBytes(wanted, false, false), isPipe);
  if (!isPipe) await lines.return(undefined);
  return { ...ofLines, encoding, isDocument };
}

export async function takeHead(
  file: InputFile,
  wanted: number,
  options: HeadOptions,
  firstBytes?: Buffer,
): Promise<Head> {
  const packedStart = firstBytes && compressionOf(firstBytes) ? firstBytes : undefined;
  if (isSized(file)) {
    const head = await (packedStart
      ? listedGzipHead(file, wanted, packedStart, options)
      : readPlainHead(file, wanted, 0, options));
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
  const source = openBytes(file, { ...options, onCompression, onWindow, open });
  const head = { ...(await headOfStream(file, wanted, source, options)), compression, windowBytes };
  if (file.kind === 'pipe') return head;
  await source.return(undefined);
  return { ...head, stream: undefined };
}
