import { basename, normalize, parse, resolve, sep } from 'node:path';
import picomatch from 'picomatch';
import { UsageError } from '../../base/errors.ts';
import { endsInSeparator, splitUrl, within } from '../../storage/paths.ts';
import type { Storage } from '../../storage/storage.ts';
import { isHiddenFrom } from './passed-over.ts';
import { entriesOf, type Found, statusOf } from './walk.ts';

type PathTest = (path: string) => boolean;

// As in a shell, `[!a]` is any character but a, and a name may start with `!`.
const SHELL = { posix: true, nonegate: true };

/** Windows has no case in its names, and a backslash there separates and never escapes. */
const LOCAL = { ...SHELL, nocase: sep === '\\' };
const withSlashes = (path: string) => path.replaceAll(sep, '/');

/** A glob with no slash is held against a name. One with a slash is held against the end of the path. */
export function excluder(globs: readonly string[]): PathTest {
  const tests = globs.map((given): PathTest => {
    if (given === '') throw new UsageError('--exclude is empty. Give a name or a glob, such as "*.gz".');
    const glob = withSlashes(normalize(given)).replace(/(?<=.)\/$/, '');
    const matches = picomatch(glob, { ...LOCAL, dot: true });
    if (!glob.includes('/')) return (path) => matches(basename(path));
    const matchesWhole = picomatch([withSlashes(resolve(glob)), `**/${glob}`], { ...LOCAL, dot: true });
    return (path) => matches(withSlashes(normalize(path))) || matchesWhole(withSlashes(resolve(path)));
  });
  return (path) => tests.some((test) => test(path));
}

/**
 * The files and folders that a glob matches, in reading order.
 * The walk is ours because glob libraries pass over a folder that they cannot read, and its lines with it.
 */
export async function expandGlob(storage: Storage, glob: string, isExcluded: PathTest): Promise<Found[]> {
  const [origin, pattern] = splitUrl(glob);
  const { root } = parse(pattern);
  const steps = withSlashes(pattern.slice(root.length)).split('/').filter(Boolean);
  const rules = origin ? SHELL : LOCAL;
  const tests = steps.map((step) => (picomatch.scan(step, SHELL).isGlob ? picomatch(step, rules) : undefined));
  const matches: Found[] = [];
  const isFolder = async (found: Found) =>
    (found.kind === 'other' ? (await statusOf(storage, found))?.kind : found.kind) === 'folder';

  async function follow(found: Found, depth: number): Promise<void> {
    const { path } = found;
    const step = steps[depth];
    const test = tests[depth];
    if (path !== '' && isExcluded(path)) return;
    if (step === undefined) {
      if (!endsInSeparator(glob) || (await isFolder(found))) matches.push(path ? found : { ...found, path: '.' });
    } else if (!test) {
      const next: Found = { path: within(path, step.replace(/\\(.)/g, '$1')), kind: 'other' };
      const status = found.kind === 'file' || isExcluded(next.path) ? undefined : await statusOf(storage, next);
      if (status) await follow({ ...next, status }, depth + 1);
    } else if (await isFolder(found)) {
      if (step === '**') await follow(found, depth + 1);
      for (const entry of await entriesOf(storage, path)) {
        if (!test(entry.name) || isHiddenFrom(step, entry.name)) continue;
        // As in a shell, `**` does not go through links, so it cannot loop.
        if (step !== '**') await follow(entry, depth + 1);
        else if (entry.kind === 'folder') await follow(entry, depth);
      }
    }
  }

  await follow({ path: origin + root, kind: 'other' }, 0);
  return matches;
}
