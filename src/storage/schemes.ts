// Which storage a path is in. All but the local one are loaded only by a run that names them.

import { local } from './local.ts';
import type { Awaitable, Storage } from './storage.ts';

interface Scheme {
  load(): Awaitable<Storage>;
  /** Below this, the cost of starting to read would outweigh a split's work. */
  readonly leastSplitBytes: number;
}

const LOCAL: Scheme = { load: () => local, leastSplitBytes: 0 };
// Each split costs three requests.
const HDFS: Scheme = { load: async () => (await import('./hdfs/hdfs.ts')).hdfs, leastSplitBytes: 64 << 20 };

const SCHEMES = new Map([
  ['hdfs', HDFS],
  ['webhdfs', HDFS],
  ['swebhdfs', HDFS],
]);

export function schemeOf(path: string): Scheme {
  return SCHEMES.get(path.slice(0, Math.max(path.indexOf('://'), 0))) ?? LOCAL;
}

export function storageOf(path: string): Awaitable<Storage> {
  return schemeOf(path).load();
}

/** Only such a file has a descriptor, to follow it by or to write a result to as it comes. */
export function isLocal(path: string): boolean {
  return schemeOf(path) === LOCAL;
}
