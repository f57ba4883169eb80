// The text of a rotated file, plain or compressed, and how much of it has been read in some other file.

import { freeUsedBlock } from '../../base/free-block.ts';
import { isUndecided } from '../../storage/compression.ts';
import { openStream } from '../../storage/open-stream.ts';
import { type Bookmark, HEAD_BYTES } from './bookmark.ts';
import { BLOCK_BYTES, type OpenLog } from './open-log.ts';

type Range = readonly [start: number, length: number];

export interface Comparison {
  readonly head: Buffer;
  readonly length: number;
  /** The bookmarks that lie in this text, or past its end if it is an earlier or unfinished copy. Furthest first. */
  readonly fitting: readonly Bookmark[];
}

/** Up to where the file ended when it was opened. */
function* storedBlocks(file: OpenLog, start: number): Generator<Uint8Array, undefined> {
  const size = Number(file.stats.size);
  for (let at = start; at < size; at += BLOCK_BYTES) yield file.bytesAt(at, Math.min(BLOCK_BYTES, size - at));
}

export class RotatedText {
  readonly file: OpenLog;
  private readonly mostWindowBytes: number;

  constructor(file: OpenLog, mostWindowBytes: number) {
    this.file = file;
    this.mostWindowBytes = mostWindowBytes;
  }

  /** Fails on an archive that is not yet whole. */
  async compare(bookmarks: readonly Bookmark[]): Promise<Comparison> {
    // Bookmarks may move on while an archive is unpacked.
    const marks = bookmarks.map((bookmark) => bookmark.clone());
    const ranges = marks.map(({ witnessStart, witness }): Range => [witnessStart, witness.length]);
    const { length, pieces } = await this.piecesAt([...ranges, [0, HEAD_BYTES]]);
    const head = pieces.at(-1) as Buffer;
    const fits = (mark: Bookmark, piece: Buffer) =>
      mark.position > 0 && startAlike(head, mark.head) && startAlike(piece, mark.witness);
    const fitting = bookmarks.filter((_bookmark, index) => fits(marks[index] as Bookmark, pieces[index] as Buffer));
    return { head, length, fitting: fitting.sort((left, right) => right.position - left.position) };
  }

  /** Gives the text after a bookmark, which it moves along. */
  async *after(bookmark: Bookmark): AsyncGenerator<Uint8Array> {
    const { isPacked } = this.file;
    let toSkip = isPacked ? bookmark.position : 0;
    for await (const block of isPacked ? this.unpacked() : storedBlocks(this.file, bookmark.position)) {
      const rest = block.subarray(toSkip);
      toSkip -= block.length - rest.length;
      bookmark.advance(rest);
      if (rest.length > 0) yield rest;
    }
  }

  private unpacked(): AsyncGenerator<Uint8Array> {
    const { path, stats } = this.file;
    const size = Number(stats.size);
    const read = (into: Uint8Array, position: number) =>
      this.file.bytesAt(position, Math.min(into.length, size - position)).copy(into);
    return openStream(
      { path, kind: 'file', modified: Number(stats.mtimeMs), size, named: true },
      { open: () => ({ read, [Symbol.dispose]() {} }), mostWindowBytes: this.mostWindowBytes },
    );
  }

  private async piecesAt(ranges: readonly Range[]): Promise<{ length: number; pieces: Buffer[] }> {
    const { file } = this;
    if (file.stats.size > 0 && isUndecided(file.bytesAt(0, HEAD_BYTES))) throw new Error('it is cut short');
    if (!file.isPacked)
      return { length: Number(file.stats.size), pieces: ranges.map((range) => file.bytesAt(...range)) };
    let pieces: Buffer[] = ranges.map(() => Buffer.alloc(0));
    let length = 0;
    for await (const block of this.unpacked()) {
      const offsetOf = (position: number) => Math.max(position - length, 0);
      pieces = ranges.map(([start, count], index) =>
        Buffer.concat([pieces[index] as Buffer, block.subarray(offsetOf(start), offsetOf(start + count))]),
      );
      length += block.length;
      freeUsedBlock(block);
    }
    return { length, pieces };
  }
}

function startAlike(left: Buffer, right: Buffer): boolean {
  return left.subarray(0, right.length).equals(right.subarray(0, left.length));
}
