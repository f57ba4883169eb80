// The folder through which a cluster's tasks and the client pass files: on HDFS, or on a disk that both see.

import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { removeOnExit } from '../../output/clean-up.ts';
import { makeStaging } from '../../output/staged-folder.ts';
import { escapePath, splitUrl } from '../../storage/paths.ts';
import { storageOf } from '../../storage/schemes.ts';

export function scratchFolder(): Disposable & { readonly path: string } {
  const path = mkdtempSync(join(resolve(tmpdir()), 'logfold-'));
  return { path, [Symbol.dispose]: removeOnExit(path) };
}

/** In the first storage of these inputs that all nodes share, or else on this machine. */
export async function stagingFor(paths: readonly string[]): Promise<(Disposable | AsyncDisposable) & { path: string }> {
  for (const path of paths) {
    const storage = await storageOf(path);
    if (storage.homeBeside) return makeStaging(storage, await storage.homeBeside(path));
  }
  return scratchFolder();
}

/** The path as Java wants it. */
export async function uriOf(given: string): Promise<string> {
  const [origin, path] = splitUrl(await (await storageOf(given)).resolve(given));
  return (origin || 'file://') + escapePath(path);
}

/** The sizes of a folder's files, by their names. */
export async function filesIn(folder: string): Promise<Map<string, number>> {
  const storage = await storageOf(folder);
  const sizes = new Map<string, number>();
  for (const { name, path, status } of await storage.list(folder))
    sizes.set(name, (status ?? (await storage.stat(path)))?.size ?? 0);
  return sizes;
}
