// What a place that keeps files must be able to do. Listing, sampling, scanning and job folders are written over this.

import type { InputFile, Listing } from './input-file.ts';

/** A storage that can answer at once does so, since a run may have thousands of small files. */
export type Awaitable<Value> = Value | Promise<Value>;

export interface Status extends Pick<InputFile, 'size' | 'modified' | 'version'> {
  /** Sockets and devices count as pipes. */
  readonly kind: 'file' | 'folder' | 'pipe';
  /** The same for all names of one thing, and for nothing else in any storage. */
  readonly identity: string;
}

export interface Entry {
  readonly name: string;
  readonly path: string;
  /** It is `other` where only `stat` can tell, as for a link. */
  readonly kind: 'file' | 'folder' | 'other';
  /** Where the listing has told all that `stat` would. */
  readonly status?: Status;
}

/** An open file or a stream. It copies into the reader's own memory, which for a scan is the kernel's. */
export interface ByteSource extends Disposable {
  /** Waits for the bytes of the next read. It is a step of its own, since a kernel's memory may move meanwhile. */
  fetch?(position: number): Promise<void>;
  /** Reads the bytes at `position`, which a stream takes to be the next ones. Gives their number: 0 at the end. */
  read(into: Uint8Array, position: number): number;
}

/** Gives a source that needs no `fetch`. */
export type OpenSync = (file: InputFile) => ByteSource;

/** Paths are whole, as the user writes them: a URL has its scheme. */
export interface Storage {
  /** The full form of a path, with nothing left to a default. */
  resolve(path: string): Awaitable<string>;
  /** What a path leads to, through any links, or nothing if there is no such thing. */
  stat(path: string): Awaitable<Status | undefined>;
  /** In any order. */
  list(folder: string): Awaitable<Entry[]>;
  /** Gives the bytes from `start` to `end`, which is above it. Each block is the caller's to keep. */
  read(file: Pick<InputFile, 'path' | 'version'>, start: number, end: number): AsyncIterable<Uint8Array>;
  /** Makes or replaces a file, and ends once that is stored. `content` is called once for each try. */
  write(path: string, content: () => AsyncIterable<Uint8Array>): Promise<void>;
  /** Makes the folders above it too. Only the user can enter a private one. */
  makeFolder(path: string, isPrivate?: boolean): Awaitable<void>;
  /** Moves a file or a folder in one step, to a name that is not taken. */
  rename(from: string, to: string): Awaitable<void>;
  /** Removes a file, or a folder with all in it, if it is there. */
  remove(path: string): Awaitable<void>;

  // The rest are short cuts, for a storage that has them.

  /** Takes the place of `stat` for an input file, and may bring its first bytes along. */
  listFile?(path: string, named: boolean, keepsBytes: boolean): Listing;
  /** Takes the place of `read` for an input file, with no copy on the way. Its reads fail if the file has changed. */
  readonly openSync?: OpenSync;
  /** Moves files of one folder to the end of the first without copying, and tells whether it could move them all. */
  concat?(paths: readonly string[]): Promise<boolean>;
  /** The user's own folder in the same place as `path`, which all nodes of a cluster can reach. */
  homeBeside?(path: string): Promise<string>;
}
