import { type BigIntStats, existsSync, realpathSync, type Stats } from 'node:fs';

/** The same for all names of one real file. Some network and cloud drives give every file the number 0. */
export function identityOf(stats: Stats | BigIntStats, path: string): string {
  return !stats.ino && existsSync(path) ? realpathSync(path) : `${stats.dev}:${stats.ino}`;
}
