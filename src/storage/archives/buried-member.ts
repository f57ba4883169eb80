// A member of a compressed tar that is not kept in memory. The archive is unpacked again, from as near to it as can be.

import { freeBlock } from '../../base/free-block.ts';
import { changed, type InputFile, type Member } from '../input-file.ts';
import type { Source } from '../open-file.ts';
import { ACCESS_POINT_BYTES, type Unpacking } from '../unpack/archive.ts';
import { PIECE_BYTES, restored } from './kept-bytes.ts';
import { readingForward } from './read-at.ts';

type Blocks = AsyncGenerator<Uint8Array>;
type OpenBytes = (file: InputFile, options: Pick<Unpacking, 'resumeFrom'> & { wantedBytes: number }) => Blocks;

/** Chunks start small, since many a member is opened only to be sampled. */
const FIRST_CHUNK_BYTES = 32 << 10;
const MOST_CHUNK_BYTES = 1 << 20;

async function* openArchive({ archive, start, accessPoint }: Member, size: number, openBytes: OpenBytes): Blocks {
  if (!accessPoint) return yield* openBytes(archive, { wantedBytes: start + size });
  const { storedOffset, textOffset, state } = accessPoint;
  const rest = { ...archive, size: archive.size - storedOffset, member: { archive, start: storedOffset } };
  const resumeFrom = restored(state, ACCESS_POINT_BYTES);
  using _state = { [Symbol.dispose]: () => freeBlock(resumeFrom) };
  yield* openBytes(rest, { resumeFrom, wantedBytes: start - textOffset + size });
}

async function* chunksOf({ size }: InputFile, member: Member, openBytes: OpenBytes): Blocks {
  const { archive, start, accessPoint, kept = [] } = member;
  for (const piece of kept) yield restored(piece, PIECE_BYTES);
  await using blocks = openArchive(member, size, openBytes);
  const readAt = readingForward(blocks);
  for (let position = kept.length * PIECE_BYTES; position < size; ) {
    const length = Math.min(Math.max(position, FIRST_CHUNK_BYTES), MOST_CHUNK_BYTES, size - position);
    const chunk = await readAt(start + position - (accessPoint?.textOffset ?? 0), length);
    if (chunk.length < length) throw changed(archive, 'cut short');
    position += length;
    yield chunk;
  }
}

export function buriedSource(file: InputFile, openBytes: OpenBytes): Source {
  const chunks = chunksOf(file, file.member as Member, openBytes);
  return {
    read: async () => (await chunks.next()).value,
    close: async () => void (await chunks.return(undefined)),
  };
}
