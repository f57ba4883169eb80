import { type BigIntStats, type Dirent, existsSync, readdirSync, realpathSync, type Stats, statSync } from 'node:fs';
import { sep } from 'node:path';
import { errorCode } from '../base/system-error.ts';
import { inRotationOrder } from '../source/listing/rotation-order.ts';
import { unreadable } from './input-file.ts';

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

/** The same for all names of one real file. Some network and cloud drives give every file the number 0. */
export function identityOf(stats: Stats | BigIntStats, path: string): string {
  return !stats.ino && existsSync(path) ? realpathSync(path) : `${stats.dev}:${stats.ino}`;
}

/** A folder's entries in reading order. The empty path is the current folder. */
export function entriesOf(folder: string): Dirent[] {
  try {
    return inRotationOrder(readdirSync(folder || '.', { withFileTypes: true }));
  } catch (error) {
    throw unreadable(folder || '.', error);
  }
}

export function endsInSeparator(path: string): boolean {
  return path.endsWith('/') || path.endsWith(sep);
}

/** Joins without normalising: `link/..` is not where `link` is, and messages should show what the user typed. */
export function within(folder: string, name: string): string {
  return folder === '' || endsInSeparator(folder) ? folder + name : folder + sep + name;
}
