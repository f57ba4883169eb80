// The folder through which a cluster's tasks and the client pass files: on HDFS, or on a disk that both see.

import { createReadStream, mkdirSync, mkdtempSync, readdirSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { removeOnExit } from '../../output/clean-up.ts';
import * as hdfs from '../../storage/hdfs/files.ts';
import { escapePath } from '../../storage/hdfs/location.ts';
import { isRemote } from '../../storage/input-file.ts';

export function scratchFolder(): Disposable & { readonly path: string } {
  const path = mkdtempSync(join(resolve(tmpdir()), 'logfold-'));
  return { path, [Symbol.dispose]: removeOnExit(path) };
}

export async function uriOf(path: string): Promise<string> {
  return isRemote(path) ? hdfs.uriOf(path) : `file://${escapePath(resolve(path))}`;
}

export async function makeFolder(path: string): Promise<void> {
  if (isRemote(path)) await hdfs.makeFolder(path);
  else mkdirSync(path);
}

/** The sizes of a folder's files, by their names. */
export async function filesIn(folder: string): Promise<Map<string, number>> {
  if (!isRemote(folder)) return new Map(readdirSync(folder).map((name) => [name, statSync(join(folder, name)).size]));
  return new Map((await hdfs.listFolder(folder)).map(({ pathSuffix, length }) => [pathSuffix, length]));
}

export async function bytesOf(path: string, start: number, end: number): Promise<Buffer> {
  if (start === end) return Buffer.alloc(0);
  return buffer(isRemote(path) ? hdfs.readRange(path, start, end) : createReadStream(path, { start, end: end - 1 }));
}
