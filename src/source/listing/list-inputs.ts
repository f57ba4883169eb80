import { accessSync, constants, fstatSync } from 'node:fs';
import { RunError } from '../../base/errors.ts';
import { identityOf } from '../../storage/identity.ts';
import { type Listing, unreadable } from '../../storage/input-file.ts';
import { splitUrl } from '../../storage/paths.ts';
import { storageOf } from '../../storage/schemes.ts';
import type { Status, Storage } from '../../storage/storage.ts';
import { isPassedOver, PASSED_OVER } from './passed-over.ts';
import { entriesOf, type Found, statusOf } from './walk.ts';

interface Given {
  readonly path: string;
  readonly storage: Storage;
  readonly status: Status | undefined;
}

const GLOB_CHARACTERS = /[*?[{]/;

async function lookUpGiven(path: string): Promise<Given> {
  const storage = await storageOf(path);
  if (path === '-') {
    const identity = identityOf(fstatSync(0, { bigint: true }), path);
    return { path, storage, status: { kind: 'pipe', identity, size: 0, modified: 0 } };
  }
  try {
    return { path, storage, status: await storage.stat(path) };
  } catch (error) {
    // Leaving it out is no remedy for a server that cannot be reached.
    throw unreadable(path, error, '');
  }
}

function listPipe(path: string, identity: string): Listing {
  try {
    if (path !== '-') accessSync(path, constants.R_OK);
  } catch (error) {
    throw unreadable(path, error);
  }
  return { file: { path, kind: 'pipe', size: 0, modified: Date.now(), named: true }, identity };
}

function listingOf(path: string, { size, modified, version, identity }: Status, named: boolean): Listing {
  return { file: { path, kind: 'file', size, modified, named, version }, identity };
}

export function noFileToRead(exclude: readonly string[]): RunError {
  return new RunError(exclude.length > 0 ? '--exclude leaves no file to read' : 'no file to read');
}

/** Adds to a set, and tells whether that was new to it. */
const isAdded = (seen: Set<string>, identity: string) => seen.size < seen.add(identity).size;

/**
 * The files to read, in order. A file that is named outright is read as often as it is named, and any other once.
 * The first of them come with their first bytes, up to `mostFirstBytes` in all.
 */
export async function listInputs(
  inputs: readonly string[],
  exclude: readonly string[],
  mostFirstBytes = 0,
): Promise<Listing[]> {
  const isExcluded = exclude.length > 0 ? (await import('./globs.ts')).excluder(exclude) : () => false;
  const given: Given[] = [];
  for (const path of inputs) if (path === '-' || !isExcluded(path)) given.push(await lookUpGiven(path));
  const seen = new Set(given.flatMap(({ status }) => (status?.kind === 'file' ? [status.identity] : [])));
  const files: Listing[] = [];
  // Two readers of one pipe would each get pieces of its lines.
  const pipes = new Set<string>();
  let heldBytes = 0;

  /** A storage with no `listFile` must have given the status. */
  function gatherFile(storage: Storage, path: string, status: Status | undefined, named = false): true {
    const listing =
      storage.listFile?.(path, named, heldBytes < mostFirstBytes) ?? listingOf(path, status as Status, named);
    heldBytes += listing.firstBytes?.length ?? 0;
    if (named || isAdded(seen, listing.identity)) files.push(listing);
    return true;
  }

  /** Adds a file, or those in a folder. Tells whether there was any, be it left out or already listed. */
  async function gather(storage: Storage, found: Found): Promise<boolean> {
    const { path } = found;
    const status = await statusOf(storage, found);
    if (!status) throw unreadable(path, 'it is a broken link, or it is gone');
    if (status.kind === 'file') return gatherFile(storage, path, status);
    // A socket or a named pipe that lies among logs would hold the run for ever.
    if (status.kind === 'pipe') return false;
    if (!isAdded(seen, status.identity)) return true;
    const entries = (await entriesOf(storage, path)).filter(({ name }) => !isPassedOver(name));
    const wanted = entries.filter((entry) => !isExcluded(entry.path));
    return (await gatherAll(storage, wanted)) || wanted.length < entries.length;
  }

  async function gatherAll(storage: Storage, all: readonly Found[]): Promise<boolean> {
    let hasAny = false;
    for (const found of all) {
      // Thousands of plain files take neither a `stat` nor an `await` each.
      const isPlain = found.kind === 'file' && storage.listFile;
      if (isPlain ? gatherFile(storage, found.path, undefined) : await gather(storage, found)) hasAny = true;
    }
    return hasAny;
  }

  for (const { path, storage, status } of given) {
    if (status?.kind === 'folder') {
      if (!(await gather(storage, { path, kind: 'folder', status })))
        throw new RunError(`${path} has no files to read. ${PASSED_OVER}`);
    } else if (status?.kind === 'file') {
      gatherFile(storage, path, status, true);
    } else if (status) {
      if (isAdded(pipes, status.identity)) files.push(listPipe(path, status.identity));
    } else if (GLOB_CHARACTERS.test(splitUrl(path)[1])) {
      const matches = await (await import('./globs.ts')).expandGlob(storage, path, isExcluded);
      if (!(await gatherAll(storage, matches)))
        throw new RunError(`no file matches ${path}${exclude.length > 0 ? ', once --exclude is applied' : ''}`);
    } else {
      throw new RunError(`cannot read ${path}: no such file or folder`);
    }
  }
  if (files.length === 0) throw noFileToRead(exclude);
  return files;
}
