// One file that grows, read through its descriptor, so that it may be renamed meanwhile.

import { type BigIntStats, closeSync, fstatSync, openSync, readSync, statSync } from 'node:fs';
import { compressionOf } from '../../storage/compression.ts';
import { identityOf } from '../../storage/identity.ts';
import { Bookmark, HEAD_BYTES, WITNESS_BYTES } from './bookmark.ts';

export const BLOCK_BYTES = 256 << 10;

export class OpenLog implements Disposable {
  readonly path: string;
  readonly identity: string;
  /** As it was when it was opened. */
  readonly stats: BigIntStats;
  bookmark = new Bookmark();
  private readonly descriptor: number;

  private constructor(path: string) {
    this.path = path;
    this.descriptor = openSync(path, 'r');
    this.stats = fstatSync(this.descriptor, { bigint: true });
    this.identity = identityOf(this.stats, path);
  }

  /** Gives nothing while the name holds no ordinary file. */
  static open(path: string): OpenLog | undefined {
    return statSync(path, { throwIfNoEntry: false })?.isFile() ? new OpenLog(path) : undefined;
  }

  get unreadBytes(): number {
    return fstatSync(this.descriptor).size - this.bookmark.position;
  }

  get isDeleted(): boolean {
    return fstatSync(this.descriptor).nlink === 0;
  }

  get isPacked(): boolean {
    return compressionOf(this.bytesAt(0, WITNESS_BYTES)) !== undefined;
  }

  /** The next bytes, which may be none. A file that was emptied may already have grown back, so its size cannot tell. */
  read(): Buffer | 'truncated' {
    const { witness, witnessStart } = this.bookmark;
    const wanted = Math.max(0, Math.min(this.unreadBytes, BLOCK_BYTES));
    const bytes = this.bytesAt(witnessStart, witness.length + wanted);
    if (!bytes.subarray(0, witness.length).equals(witness)) return 'truncated';
    this.bookmark.advance(bytes.subarray(witness.length));
    return bytes.subarray(witness.length);
  }

  /** Goes on from a bookmark, if this file has the text that it marks. */
  takeOver(bookmark: Bookmark): boolean {
    const { position, witness, witnessStart } = bookmark;
    const isCopy = position > 0 && this.bytesAt(witnessStart, witness.length).equals(witness);
    if (isCopy) this.bookmark = bookmark;
    return isCopy;
  }

  /** As if all that it holds had been read. */
  bookmarkAtEnd(): Bookmark {
    const size = Number(this.stats.size);
    const witnessStart = Math.max(size - WITNESS_BYTES, 0);
    return Bookmark.atEnd(size, this.bytesAt(0, HEAD_BYTES), this.bytesAt(witnessStart, size - witnessStart));
  }

  bytesAt(position: number, length: number): Buffer {
    const bytes = Buffer.allocUnsafe(length);
    return bytes.subarray(0, readSync(this.descriptor, bytes, 0, length, position));
  }

  [Symbol.dispose](): void {
    closeSync(this.descriptor);
  }
}

/** Files come and go while they are rotated. */
export function attempt<Result>(step: () => Result): Result | undefined {
  try {
    return step();
  } catch {
    return undefined;
  }
}
