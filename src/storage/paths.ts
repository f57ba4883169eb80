// Paths and URLs as text.

import { sep } from 'node:path';

/** The scheme and authority of a URL, and its path. A local path has no origin. */
export function splitUrl(url: string): [origin: string, path: string] {
  const origin = /^\w+:\/\/[^/]*/.exec(url)?.[0] ?? '';
  return [origin, url.slice(origin.length)];
}

export function escapePath(path: string): string {
  return path.split('/').map(encodeURIComponent).join('/');
}

export function endsInSeparator(path: string): boolean {
  return path.endsWith('/') || path.endsWith(sep);
}

/** Joins without normalising: `link/..` is not where `link` is, and messages should show what the user typed. */
export function within(folder: string, name: string): string {
  if (folder === '' || endsInSeparator(folder)) return folder + name;
  return folder + (folder.includes('://') ? '/' : sep) + name;
}
