// A job folder in a storage that takes only whole files. It is filled inside a hidden folder beside its place, and
// committed by one rename.

import { randomUUID } from 'node:crypto';
import { basename, dirname } from 'node:path/posix';
import { RunError } from '../base/errors.ts';
import { reasonOf } from '../base/system-error.ts';
import { PartSpool } from '../shuffle/part-spool.ts';
import { splitUrl, within } from '../storage/paths.ts';
import { storageOf } from '../storage/schemes.ts';
import type { Storage } from '../storage/storage.ts';
import { undoOnSignal } from './clean-up.ts';
import { alreadyExists, type JobFolder, type PartKind, partName } from './job-folder.ts';

export interface StagedJobFolder extends JobFolder {
  /** A folder for a cluster's tasks to write in, which goes when the run ends. */
  readonly staging: string;
  /** Takes a file in `staging` for the next rows of a part, so that they need not pass through this process. */
  adopt(part: number, url: string): void;
}

/** A folder that only the user can enter. */
export async function makeStaging(
  storage: Storage,
  parent: string,
): Promise<AsyncDisposable & { readonly path: string }> {
  const url = within(parent, `.logfold-${randomUUID()}.tmp`);
  const discard = undoOnSignal(async () => storage.remove(url));
  try {
    await storage.makeFolder(url, true);
  } catch (error) {
    await discard();
    throw new RunError(`cannot write in ${parent}: ${reasonOf(error)}`);
  }
  return { path: url, [Symbol.asyncDispose]: discard };
}

/** Makes one file of several. Bytes are copied only where the storage cannot move them. */
async function joinFiles(storage: Storage, pieces: readonly string[], destination: string): Promise<void> {
  if (await storage.concat?.(pieces)) return storage.rename(pieces[0] as string, destination);
  await storage.write(destination, async function* () {
    for (const path of pieces) {
      // A piece that is gone has been moved to the end of the first.
      const size = (await storage.stat(path))?.size;
      if (size) yield* storage.read({ path }, 0, size);
    }
  });
}

export async function createStagedJobFolder(url: string): Promise<StagedJobFolder> {
  const storage = await storageOf(url);
  const [root, path] = splitUrl(await storage.resolve(url));
  const explain = (error: unknown) => Promise.reject(new RunError(`cannot write ${url}: ${reasonOf(error)}`));
  const exists = (place: string) => Promise.try(() => storage.stat(place)).catch(explain);
  if (await exists(url)) throw alreadyExists(url);
  let existing = dirname(path);
  while (existing !== '/' && !(await exists(root + existing))) existing = dirname(existing);
  const resources = new AsyncDisposableStack();
  const staging = resources.use(await makeStaging(storage, root + existing)).path;
  // It has its final name already, so that the rename cannot put it inside a folder that has appeared meanwhile.
  const result = `${staging}/result/${basename(path)}`;
  const spool = resources.adopt(new PartSpool(), (opened) => opened.close());
  const adopted = new Map<number, string[]>();

  async function fill(kind: PartKind, parts: number): Promise<void> {
    await storage.makeFolder(result);
    // Each map task keeps its own part, as in Hadoop.
    const ofMaps = kind === 'm' ? adopted.get(0)?.map((file) => [file]) : undefined;
    for (let part = 0; part < (ofMaps?.length ?? parts); part++) {
      const pieces = ofMaps?.[part] ?? adopted.get(part);
      const destination = `${result}/${partName(kind, part)}`;
      if (pieces) await joinFiles(storage, pieces, destination);
      else
        await storage.write(destination, async function* () {
          yield* spool.bytesOf(part);
        });
    }
    await storage.write(`${result}/_SUCCESS`, async function* () {});
    await storage.makeFolder(root + dirname(path));
    await storage.rename(result, url);
  }

  return {
    staging,
    adopt(part, file) {
      adopted.getOrInsert(part, []).push(file);
    },
    write: (_kind, part, bytes) => spool.add(part, bytes),
    commit: (kind, parts) => fill(kind, parts).catch(explain),
    discard: () => resources.disposeAsync(),
  };
}
