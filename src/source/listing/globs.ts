import { basename, normalize, parse, resolve, sep } from 'node:path';
import picomatch from 'picomatch';
import { UsageError } from '../../base/errors.ts';
import { endsInSeparator, entriesOf, lookUp, within } from '../../storage/folders.ts';
import { isHiddenFrom } from './passed-over.ts';

export type PathTest = (path: string) => boolean;

// As in a shell, `[!a]` is any character but a, and a name may start with `!`.
export const SHELL = { posix: true, nonegate: true };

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
export function expandGlob(glob: string, isExcluded: PathTest): string[] {
  const { root } = parse(glob);
  const steps = withSlashes(glob.slice(root.length)).split('/').filter(Boolean);
  const tests = steps.map((step) => (picomatch.scan(step, SHELL).isGlob ? picomatch(step, LOCAL) : undefined));
  const matches: string[] = [];

  function follow(path: string, depth: number): void {
    const step = steps[depth];
    const test = tests[depth];
    if (path !== '' && isExcluded(path)) return;
    if (step === undefined) {
      if (!endsInSeparator(glob) || lookUp(path || '.')?.isDirectory()) matches.push(path);
    } else if (!test) {
      const next = within(path, step.replace(/\\(.)/g, '$1'));
      if (isExcluded(next) || lookUp(next)) follow(next, depth + 1);
    } else if (lookUp(path || '.')?.isDirectory()) {
      if (step === '**') follow(path, depth + 1);
      for (const entry of entriesOf(path)) {
        if (!test(entry.name) || isHiddenFrom(step, entry.name)) continue;
        // As in a shell, `**` does not go through links, so it cannot loop.
        if (step !== '**') follow(within(path, entry.name), depth + 1);
        else if (entry.isDirectory()) follow(within(path, entry.name), depth);
      }
    }
  }

  follow(root, 0);
  return matches.map((path) => path || '.');
}
