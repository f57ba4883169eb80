import { closestMatch } from 'leven';

const LONGEST_NAME = 40;

/** The candidate that `name` is likely a slip for, if any. */
export function nearest(name: string, candidates: readonly string[]): string | undefined {
  if (name.length > LONGEST_NAME) return undefined;
  const lowered = candidates.map((candidate) => candidate.toLowerCase());
  const match = closestMatch(name.toLowerCase(), lowered, { maxDistance: Math.min(3, Math.floor(name.length / 2)) });
  return match === undefined ? undefined : candidates[lowered.indexOf(match)];
}
