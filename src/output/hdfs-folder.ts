// A job folder on HDFS. It is filled inside a hidden folder beside its place, and committed by one rename.

import { randomUUID } from 'node:crypto';
import { basename, dirname } from 'node:path/posix';
import { RunError } from '../base/errors.ts';
import { reasonOf } from '../base/system-error.ts';
import { PartSpool } from '../shuffle/part-spool.ts';
import { createFile, joinFiles, makeFolder, remove, rename, statusOf } from '../storage/hdfs/files.ts';
import { locate } from '../storage/hdfs/location.ts';
import { undoOnSignal } from './clean-up.ts';
import { alreadyExists, type JobFolder, type PartKind, partName } from './job-folder.ts';

export interface RemoteJobFolder extends JobFolder {
  /** A folder for a cluster's tasks to write in, which goes when the run ends. */
  readonly staging: string;
  /** Takes a file in `staging` for the next rows of a part, so that they need not pass through this process. */
  adopt(part: number, url: string): void;
}

/** A folder that only the user can enter. */
export async function makeStaging(parent: string): Promise<AsyncDisposable & { readonly path: string }> {
  const url = `${parent.replace(/\/$/, '')}/.logfold-${randomUUID()}.tmp`;
  const discard = undoOnSignal(() => remove(url));
  try {
    await makeFolder(url, '700');
  } catch (error) {
    await discard();
    throw new RunError(`cannot write in ${parent}: ${reasonOf(error)}`);
  }
  return { path: url, [Symbol.asyncDispose]: discard };
}

export async function createRemoteJobFolder(url: string): Promise<RemoteJobFolder> {
  const { root, path } = await locate(url);
  const explain = (error: unknown) => Promise.reject(new RunError(`cannot write ${url}: ${reasonOf(error)}`));
  if (await statusOf(url).catch(explain)) throw alreadyExists(url);
  let existing = dirname(path);
  while (existing !== '/' && !(await statusOf(root + existing).catch(explain))) existing = dirname(existing);
  const resources = new AsyncDisposableStack();
  const staging = resources.use(await makeStaging(root + existing)).path;
  // It has its final name already, so that the rename cannot put it inside a folder that has appeared meanwhile.
  const result = `${staging}/result/${basename(path)}`;
  const spool = resources.adopt(new PartSpool(), (opened) => opened.close());
  const adopted = new Map<number, string[]>();

  async function fill(kind: PartKind, parts: number): Promise<void> {
    await makeFolder(result);
    // Each map task keeps its own part, as in Hadoop.
    const ofMaps = kind === 'm' ? adopted.get(0)?.map((file) => [file]) : undefined;
    for (let part = 0; part < (ofMaps?.length ?? parts); part++) {
      const pieces = ofMaps?.[part] ?? adopted.get(part);
      const destination = `${result}/${partName(kind, part)}`;
      if (pieces) await joinFiles(pieces, destination);
      else
        await createFile(destination, async function* () {
          yield* spool.bytesOf(part);
        });
    }
    await createFile(`${result}/_SUCCESS`, async function* () {});
    await makeFolder(root + dirname(path));
    await rename(result, url);
  }

  return {
    staging,
    adopt(part, file) {
      const files = adopted.get(part) ?? [];
      files.push(file);
      adopted.set(part, files);
    },
    write: (_kind, part, bytes) => spool.add(part, bytes),
    commit: (kind, parts) => fill(kind, parts).catch(explain),
    discard: () => resources.disposeAsync(),
  };
}
