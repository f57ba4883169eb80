// The files of this machine.

import {
  type BigIntStats,
  createReadStream,
  lstatSync,
  mkdirSync,
  promises,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
} from 'node:fs';
import { resolve } from 'node:path';
import { errorCode } from '../base/system-error.ts';
import { identityOf } from './identity.ts';
import { unreadable } from './input-file.ts';
import { ListedFile, listFile } from './listed-file.ts';
import { within } from './paths.ts';
import type { Storage } from './storage.ts';

const ABSENT = ['ENOENT', 'ENOTDIR', 'ENAMETOOLONG'];

/** What a path leads to, through any links, or nothing if there is no such thing. */
export function lookUp(path: string): BigIntStats | undefined {
  try {
    return statSync(path, { bigint: true });
  } catch (error) {
    if (ABSENT.includes(errorCode(error) ?? '')) return undefined;
    throw unreadable(path, error);
  }
}

export const local: Storage = {
  resolve: (path) => resolve(path),
  stat(path) {
    const stats = lookUp(path);
    if (!stats) return undefined;
    const kind = stats.isFile() ? 'file' : stats.isDirectory() ? 'folder' : 'pipe';
    return { kind, identity: identityOf(stats, path), size: Number(stats.size), modified: Number(stats.mtimeMs) };
  },
  // The empty path is the current folder, whose entries go by their bare names.
  list: (folder) =>
    readdirSync(folder || '.', { withFileTypes: true }).map((entry) => ({
      name: entry.name,
      path: within(folder, entry.name),
      kind: entry.isFile() ? 'file' : entry.isDirectory() ? 'folder' : 'other',
    })),
  read: ({ path }, start, end) => createReadStream(path, { start, end: end - 1 }),
  write: (path, content) => promises.writeFile(path, content(), { flush: true }),
  makeFolder: (path, isPrivate) => void mkdirSync(path, { recursive: true, mode: isPrivate ? 0o700 : 0o777 }),
  rename(from, to) {
    // The system's own rename would replace a file or an empty folder.
    if (lstatSync(to, { throwIfNoEntry: false }))
      throw new Error('it already exists. Remove it, or choose a new name.');
    renameSync(from, to);
  },
  remove: (path) => rmSync(path, { recursive: true, force: true }),
  listFile,
  openSync: (file) => new ListedFile(file),
};
