// Cuts the merge of some runs into ranges of keys, which threads merge side by side and which join up in order.

import type { Stage } from '../plan/plan.ts';
import { hasWindow, type Reducer } from '../plan/relation.ts';
import { INDEX_KEY_BYTES, type IndexEntry, type Run } from './runs.ts';

export interface KeyRange {
  /** The first key, as a string of bytes. */
  readonly lower: string;
  /** The first key of the next range. */
  readonly upper: string | undefined;
  /** The part of each run that may hold keys of the range. */
  readonly parts: readonly Omit<Run, 'sparseIndex'>[];
}

/** Each range reads a little of each run twice, so with many runs the ranges are fewer. */
const INDEX_ENTRIES_FOR_EACH_RUN = 8;
/** Runs of a few large groups have few entries, but still deserve some ranges. */
const FEW_RANGES = 8;

/** The start of a key, as a string of bytes, that holds these first columns. The kernel's keys.ts draws their form. */
function groupOfKey(key: string, columns: Reducer['groupKey']): string {
  let end = 0;
  for (const type of columns) end = type === 'text' ? key.indexOf('\0', end) + 1 || key.length : end + 8;
  return key.slice(0, end);
}

export function keyRanges(source: Stage['source'], runs: readonly Run[], rangeBytes: number): KeyRange[] {
  const bytes = runs.reduce((sum, { start, end }) => sum + end - start, 0);
  const entries = runs.reduce((sum, run) => sum + run.sparseIndex.length, 0);
  const mostRanges = Math.max(Math.floor(entries / runs.length / INDEX_ENTRIES_FOR_EACH_RUN), FEW_RANGES);
  const count = Math.min(Math.ceil(bytes / rangeBytes), mostRanges);
  return rangesFrom(runs, lowerKeys(source, runs, count));
}

/** Only one task can count off the rows of a window. */
export function isDivisible(source: Stage['source']): boolean {
  return source.kind !== 'sort' || !hasWindow(source);
}

/** The first keys of at most `count` ranges that share the runs evenly. None starts inside a job's group. */
export function lowerKeys(source: Stage['source'], runs: readonly Run[], count: number): string[] {
  const keys =
    count > 1 && isDivisible(source) ? runs.flatMap(({ sparseIndex }) => sparseIndex.map(({ key }) => key)).sort() : [];
  const lowers = new Set(['']);
  for (let range = 1; range < count && keys.length > 1; range++) {
    const key = keys[Math.floor((range * keys.length) / count)] as string;
    const lower = source.kind === 'reduce' ? groupOfKey(key, source.groupKey) : key;
    lowers.add(lower.padEnd(Math.ceil(lower.length / 8) * 8, '\0'));
  }
  return [...lowers];
}

export function rangesFrom(runs: readonly Run[], lowers: readonly string[]): KeyRange[] {
  return lowers.map((lower, index, all) => {
    const upper = all[index + 1];
    const parts = runs.map(({ place, start, end, sparseIndex }) => ({
      place,
      start: startOf(sparseIndex, lower) ?? start,
      end: upper === undefined ? end : (sparseIndex[firstFrom(sparseIndex, upper)]?.offset ?? end),
    }));
    return { lower, upper, parts: parts.filter(({ start, end }) => start < end) };
  });
}

/** The offset of the last block before which there is no key from `lower` on. An entry's key may have been cut short. */
function startOf(sparseIndex: readonly IndexEntry[], lower: string): number | undefined {
  const next = firstFrom(sparseIndex, lower);
  const isExact = sparseIndex[next]?.key === lower && lower.length < INDEX_KEY_BYTES;
  return sparseIndex[isExact ? next : next - 1]?.offset;
}

/** The place of the first entry that is not below the key. */
function firstFrom(sparseIndex: readonly IndexEntry[], key: string): number {
  let [low, high] = [0, sparseIndex.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((sparseIndex[middle] as IndexEntry).key < key) low = middle + 1;
    else high = middle;
  }
  return low;
}
