import { accessSync, constants, fstatSync } from 'node:fs';
import { RunError } from '../../base/errors.ts';
import { entriesOf, identityOf, lookUp, within } from '../../storage/folders.ts';
import { isRemote, type Listing, unreadable } from '../../storage/input-file.ts';
import { listFile } from '../../storage/listed-file.ts';
import { isPassedOver, PASSED_OVER } from './passed-over.ts';

const GLOB_CHARACTERS = /[*?[{]/;

function listPipe(path: string): Listing {
  try {
    if (path !== '-') accessSync(path, constants.R_OK);
  } catch (error) {
    throw unreadable(path, error);
  }
  return { file: { path, kind: 'pipe', size: 0, modified: Date.now(), named: true } };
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
  const given = inputs
    .filter((path) => path === '-' || !isExcluded(path))
    .map((path) => ({ path, stats: path === '-' || isRemote(path) ? undefined : lookUp(path) }));
  const seen = new Set(given.flatMap(({ path, stats }) => (stats?.isFile() ? [identityOf(stats, path)] : [])));
  for (const { path } of given.filter(({ path }) => isRemote(path)))
    seen.add(await (await import('../../storage/hdfs/files.ts')).uriOf(path));
  const files: Listing[] = [];
  // Two readers of one pipe would each get pieces of its lines.
  const pipes = new Set<string>();

  let heldBytes = 0;

  function gatherFile(path: string, named = false): true {
    const { file, firstBytes, identity } = listFile(path, named, heldBytes < mostFirstBytes);
    heldBytes += firstBytes?.length ?? 0;
    if (named || isAdded(seen, identity)) files.push({ file, firstBytes });
    return true;
  }

  /** Adds a file, or those in a folder. Tells whether there was any, be it left out or already listed. */
  function gather(path: string): boolean {
    const stats = lookUp(path);
    if (!stats) throw unreadable(path, 'it is a broken link, or it is gone');
    if (stats.isFile()) return gatherFile(path);
    // A socket or a named pipe that lies among logs would hold the run for ever.
    if (!stats.isDirectory()) return false;
    if (!isAdded(seen, identityOf(stats, path))) return true;
    return entriesOf(path)
      .filter(({ name }) => !isPassedOver(name))
      .map((entry) => {
        const inner = within(path, entry.name);
        return isExcluded(inner) || (entry.isFile() ? gatherFile(inner) : gather(inner));
      })
      .includes(true);
  }

  for (const { path, stats } of given) {
    if (path === '-') {
      if (isAdded(pipes, identityOf(fstatSync(0, { bigint: true }), path))) files.push(listPipe(path));
    } else if (isRemote(path)) {
      for (const file of await (await import('../../storage/hdfs/list-files.ts')).listRemoteFiles(path, isExcluded)) {
        const identity = await (await import('../../storage/hdfs/files.ts')).uriOf(file.path);
        if (isAdded(seen, identity) || file.named) files.push({ file });
      }
    } else if (stats?.isDirectory()) {
      if (!gather(path)) throw new RunError(`${path} has no files to read. ${PASSED_OVER}`);
    } else if (stats?.isFile()) {
      gatherFile(path, true);
    } else if (stats) {
      if (isAdded(pipes, identityOf(stats, path))) files.push(listPipe(path));
    } else if (GLOB_CHARACTERS.test(path)) {
      const matches = (await import('./globs.ts')).expandGlob(path, isExcluded);
      if (!matches.map(gather).includes(true)) {
        throw new RunError(`no file matches ${path}${exclude.length > 0 ? ', once --exclude is applied' : ''}`);
      }
    } else {
      throw new RunError(`cannot read ${path}: no such file or folder`);
    }
  }
  if (files.length === 0)
    throw new RunError(exclude.length > 0 ? '--exclude leaves no file to read' : 'no file to read');
  return files;
}
