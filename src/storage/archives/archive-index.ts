// Finds the members of an archive, and a way to reach each of them in any order, with nothing written to disk.
//
//   a zip, or a plain tar     a member is a range of the file
//   a tar in a gzip file      it is unpacked again from an access point shortly before it, or kept if it is tiny
//   any other tar             it is kept in memory, or else unpacked again from the archive's start
//   a pipe                    it is kept in memory

import { setImmediate as nextTurn } from 'node:timers/promises';
import { freeUsedBlock } from '../../base/free-block.ts';
import type { ArchiveKind } from '../archive-kind.ts';
import type { Compression } from '../compression.ts';
import { type InputFile, isSeekable, type Member } from '../input-file.ts';
import { openBytes } from '../open-stream.ts';
import { ACCESS_POINT_BYTES, type AccessPoint } from '../unpack/archive.ts';
import type { ArchiveEntry, ReadAt } from './entry.ts';
import { type KeptMemory, PIECE_BYTES } from './kept-bytes.ts';
import { readingForward, seekingIn } from './read-at.ts';

export interface Archive {
  readonly file: InputFile;
  readonly kind: ArchiveKind;
  readonly compression: Compression | undefined;
  /** A pipe's bytes, unpacked. */
  readonly stream: AsyncGenerator<Uint8Array> | undefined;
}

export interface Indexing {
  readonly memory: KeptMemory;
  /** How much that may hold, for all of a run's archives. */
  readonly mostKeptBytes: number;
  readonly mostWindowBytes: number;
  readonly signal: AbortSignal | undefined;
}

/** `reach` must be called before the next entry is asked for, if the member is to be read. */
export type IndexedEntry = ArchiveEntry & { reach(): Member | Promise<Member> };

/** How much text lies between two access points at the least. A small member costs half as much to reach. */
const ACCESS_SPAN_BYTES = 128 << 10;
/** Up to this size, a member takes less memory than an access point may, and is read several times as fast. */
const TINY_MEMBER_BYTES = 16 << 10;
/** The last part of the memory is left to members of up to this size, and to the start of larger ones. */
const SMALL_MEMBER_BYTES = 4 << 20;
const LARGE_MEMBERS_SHARE = 0.75;
/** All that is unpacked again to reach members may be so many times the archive. */
const MOST_PASSES = 20;
const TURN_BYTES = 8 << 20;

function outOfMemory({ file }: Archive, { mostKeptBytes }: Indexing): Error {
  const remedy = file.kind === 'pipe' ? 'save it as a file first' : 'unpack its outer layer first';
  return new Error(
    `over ${Math.floor(mostKeptBytes / 2 ** 20)} MiB of it would have to be kept in memory, so raise --memory, or ${remedy}`,
  );
}

/** A local file is read without a pause, so this lets timers and signals through. */
async function* takingTurns(blocks: AsyncIterable<Uint8Array>, signal?: AbortSignal): AsyncGenerator<Uint8Array> {
  let sinceTurn = 0;
  for await (const block of blocks) {
    sinceTurn += block.length;
    if (sinceTurn > TURN_BYTES) sinceTurn = await nextTurn(0);
    signal?.throwIfAborted();
    yield block;
  }
}

/** Keeps a range of bytes, up to the end of the stream or until the memory holds `mostBytes`. */
async function keepRange(readAt: ReadAt, start: number, size: number, memory: KeptMemory, mostBytes: number) {
  const kept: Uint8Array[] = [];
  let keptBytes = 0;
  while (keptBytes < size) {
    if (memory.heldBytes > mostBytes) return { kept, keptBytes, isWhole: false };
    const piece = await readAt(start + keptBytes, Math.min(PIECE_BYTES, size - keptBytes));
    if (piece.length === 0) break;
    keptBytes += piece.length;
    kept.push(memory.keep(piece));
    freeUsedBlock(piece);
  }
  return { kept, keptBytes, isWhole: true };
}

async function* tarEntriesOf(readAt: ReadAt): AsyncGenerator<ArchiveEntry> {
  yield* (await import('./tar.ts')).tarEntries(readAt);
}

async function* inRanges(archive: InputFile, kind: ArchiveKind): AsyncGenerator<IndexedEntry> {
  const entries = kind === 'tar' ? tarEntriesOf(seekingIn(archive)) : (await import('./zip.ts')).zipEntries(archive);
  for await (const entry of entries)
    yield { ...entry, reach: () => ({ archive, start: entry.start, zipped: entry.zipped }) };
}

async function* byAccessPoints({ file }: Archive, indexing: Indexing): AsyncGenerator<IndexedEntry> {
  const { memory, mostKeptBytes, signal } = indexing;
  // They lie further apart in a file so large that they could take over half of the memory that is left.
  const leastGap = (file.size * ACCESS_POINT_BYTES * 2) / Math.max(mostKeptBytes - memory.heldBytes, 1);
  let latest: AccessPoint | undefined;
  let accessPoint: AccessPoint | undefined;
  const onAccessPoint = (point: AccessPoint) => {
    latest = point;
  };
  await using blocks = takingTurns(openBytes(file, { wantedBytes: ACCESS_SPAN_BYTES, onAccessPoint }), signal);
  const readAt = readingForward(blocks);
  async function reach({ start, size }: ArchiveEntry): Promise<Member> {
    if (size <= TINY_MEMBER_BYTES && memory.heldBytes < mostKeptBytes / 2)
      return { archive: file, start, kept: [memory.keep(await readAt(start, size))] };
    if (latest && latest.storedOffset > (accessPoint?.storedOffset ?? 0) + leastGap)
      accessPoint = { ...latest, state: memory.keep(latest.state) };
    return { archive: file, start, isBuried: true, accessPoint };
  }
  for await (const entry of tarEntriesOf(readAt)) yield { ...entry, reach: () => reach(entry) };
}

async function* keepingMembers(archive: Archive, readAt: ReadAt, indexing: Indexing): AsyncGenerator<IndexedEntry> {
  const { file } = archive;
  const { memory, mostKeptBytes } = indexing;
  let [rereadBytes, archiveBytes] = [0, 0];
  async function reach({ start, size }: ArchiveEntry): Promise<Member> {
    const isPipe = file.kind === 'pipe';
    const share = isPipe || size <= SMALL_MEMBER_BYTES ? 1 : LARGE_MEMBERS_SHARE;
    const { kept, isWhole } = await keepRange(readAt, start, size, memory, mostKeptBytes * share);
    if (!isWhole && isPipe) throw outOfMemory(archive, indexing);
    if (!isWhole) rereadBytes += start;
    return { archive: file, start, kept, isBuried: !isWhole };
  }
  for await (const entry of tarEntriesOf(readAt)) {
    archiveBytes = entry.start + entry.size;
    yield { ...entry, reach: () => reach(entry) };
  }
  if (rereadBytes > archiveBytes * MOST_PASSES) throw outOfMemory(archive, indexing);
}

/** A zip's directory is at its end, so one that comes as a stream is kept whole. */
async function* keepingZip(archive: Archive, readAt: ReadAt, indexing: Indexing): AsyncGenerator<IndexedEntry> {
  const { file } = archive;
  const { memory, mostKeptBytes } = indexing;
  const { kept, keptBytes, isWhole } = await keepRange(readAt, 0, Number.POSITIVE_INFINITY, memory, mostKeptBytes);
  if (!isWhole) throw outOfMemory(archive, indexing);
  yield* inRanges({ ...file, kind: 'file', size: keptBytes, member: { archive: file, start: 0, kept } }, 'zip');
}

/** In the archive's own order. */
export async function* indexArchive(archive: Archive, indexing: Indexing): AsyncGenerator<IndexedEntry> {
  const { file, kind, compression, stream } = archive;
  const { mostWindowBytes, signal } = indexing;
  if (isSeekable(file) && !compression) return yield* inRanges(file, kind);
  if (isSeekable(file) && compression === 'gzip' && kind === 'tar') return yield* byAccessPoints(archive, indexing);
  await using blocks = takingTurns(stream ?? openBytes(file, { mostWindowBytes }), signal);
  yield* (kind === 'tar' ? keepingMembers : keepingZip)(archive, readingForward(blocks), indexing);
}
