// How many threads a run gets, and how much memory each may hold.

import { statSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import type { QueryOptions } from '../api/options.ts';
import { UsageError } from '../base/errors.ts';
import { functionsIn, partsOf, type Work } from '../schedule/work.ts';
import type { Survey } from '../source/open-source.ts';
import type { InputFile } from '../storage/input-file.ts';
import { availableMemory } from './available-memory.ts';

const MIB = 1 << 20;
const DEFAULT_MEMORY = 1024 * MIB;
const LEAST_MEMORY = 96 * MIB;
/** What Node itself takes, and what each thread's heap and buffers add to that. */
const PROCESS_BYTES = 56 * MIB;
const THREAD_BYTES = 22 * MIB;
const LEAST_TABLE_BYTES = 16 * MIB;
/** Functions and jobs run in JavaScript, whose garbage waits for V8's collector. */
const HEAP_SHARE = 0.15;
const THREAD_HEAP_BYTES = 12 * MIB;
const BUILT_IN_PLACE_BYTES = 36 * MIB;
/** For rows that leave as values, on their way into a table, a Parquet file or a program. */
const VALUES_SHARE = 0.2;
/** The kernel's addresses must stay below 2 GiB. */
const MOST_TABLE_BYTES = 1024 * MIB;
/** The samples of more files than fit in this share wait on disk. */
const SAMPLE_SHARE = 1 / 8;
const SMALL_SAMPLE_BYTES = 2 * MIB;
/** What the run knows of a file beside its path, and each worker's copy of that. */
const FILE_BYTES = 950;
const WORKER_FILE_BYTES = 700;
/** For each thread: an object of the plan with what is compiled from it, and a character of a constant. */
const PLAN_PART_BYTES = 400;
const CHARACTER_BYTES = 5;
/** Where files or a plan take the rest, the tables make do with this. */
const SMALLEST_TABLE_BYTES = 2 * MIB;
/** The tests allow as much over the limit, so a run that would just pass it is not refused. */
const TOLERANCE = 1.2;
const CHUNK_BYTES = MIB;
export const SPLIT_BYTES = 8 * MIB;

export interface Resources {
  readonly threads: number;
  readonly threadBytes: number;
  /** What a writer may hold of JavaScript values. */
  readonly writerBytes: number;
  readonly chunkBytes: number;
  readonly splitBytes: number;
}

export function checkCount(name: string, value: number | undefined): void {
  if (value !== undefined && !(Number.isInteger(value) && value >= 1))
    throw new UsageError(`${name} must be a whole number from 1 up.`);
}

/** Several steps of a run ask, and each look reads a dozen files. */
const DEFAULT_LIFE_SECONDS = 1;
let lastDefault: { readonly bytes: number; readonly at: number } | undefined;

export function memoryOf({ memory }: Pick<QueryOptions, 'memory'>): number {
  if (memory !== undefined) return memory;
  const at = process.uptime();
  if (!lastDefault || at - lastDefault.at > DEFAULT_LIFE_SECONDS)
    lastDefault = { bytes: Math.max(Math.min(DEFAULT_MEMORY, availableMemory() / 2), LEAST_MEMORY), at };
  return lastDefault.bytes;
}

/** What is left for an archive's decoder when one thread runs with small tables. */
export function mostWindowBytesOf(options: Pick<QueryOptions, 'memory'>): number {
  return memoryOf(options) - PROCESS_BYTES - THREAD_BYTES - LEAST_TABLE_BYTES / 4;
}

/** Each thread has its own copy of the IP database. */
function placeBytes({ geo }: QueryOptions): number {
  return geo === undefined ? BUILT_IN_PLACE_BYTES : (statSync(geo, { throwIfNoEntry: false })?.size ?? 0);
}

export function sampleBytesOf(memory: number): number {
  return Math.max((memory - LEAST_MEMORY) * SAMPLE_SHARE, SMALL_SAMPLE_BYTES);
}

export function fileBytesOf(files: readonly InputFile[]): number {
  return files.reduce((sum, { path }) => sum + FILE_BYTES + path.length, 0);
}

export function planBytesOf(work: Pick<Work, 'plan' | 'readings'>): number {
  const textBytes = (value: unknown) => (typeof value === 'string' ? value.length * CHARACTER_BYTES : 0);
  return partsOf(work)
    .values()
    .reduce((sum, { value }) => sum + PLAN_PART_BYTES + textBytes(value), 0);
}

/** Refuses a run in which what cannot spill would leave no room for one thread. */
export function checkRoom(memory: number, heldBytes: number, task: string, remedy: string): void {
  const needed = PROCESS_BYTES + THREAD_BYTES + SMALLEST_TABLE_BYTES + heldBytes;
  if (needed <= Math.max(memory, LEAST_MEMORY) * TOLERANCE) return;
  // More memory also keeps more samples.
  const advised = Math.ceil(needed / (1 - SAMPLE_SHARE) / MIB / 16) * 16;
  throw new UsageError(
    `${Math.floor(memory / MIB)}M of memory is too little to ${task}. Give --memory ${advised}M or more, or ${remedy}.`,
  );
}

type Load = Pick<Work, 'plan' | 'readings' | 'encoding'> & { readonly surveyed: Survey; readonly planBytes: number };

/** With the work, it leaves room for what that needs beside its tables. */
export function resourcesOf(options: QueryOptions, work?: Load, windowBytes = 0): Resources {
  const memory = memoryOf(options);
  checkCount('--threads', options.threads);
  checkCount('chunkBytes', options.chunkBytes);
  checkCount('splitBytes', options.splitBytes);
  if (!(memory >= LEAST_MEMORY)) throw new UsageError(`--memory must be at least ${LEAST_MEMORY / MIB}M.`);
  const functions = work ? functionsIn(work) : new Set();
  const { heldBytes = 0, files = [] } = work?.surveyed ?? {};
  const planBytes = work?.planBytes ?? 0;
  const copiedBytes = files.length * WORKER_FILE_BYTES;
  const usesHeap = work?.plan.job !== undefined || functions.size > 0;
  const valueBytes = work?.encoding === 'columns' ? memory * VALUES_SHARE : 0;
  // The main thread needs no copy of the files.
  const forThreads =
    memory - PROCESS_BYTES - heldBytes + copiedBytes - (usesHeap ? memory * HEAP_SHARE : 0) - valueBytes;
  const overhead =
    THREAD_BYTES +
    windowBytes +
    planBytes +
    copiedBytes +
    (usesHeap ? THREAD_HEAP_BYTES : 0) +
    (functions.has('$place') ? placeBytes(options) : 0);
  const affordable = Math.max(Math.floor(forThreads / (overhead + LEAST_TABLE_BYTES)), 1);
  const threads = Math.min(options.threads ?? availableParallelism(), affordable);
  const leastTables = Math.max(LEAST_TABLE_BYTES * 0.75 - heldBytes - planBytes, SMALLEST_TABLE_BYTES);
  const threadBytes = Math.min(Math.max(forThreads / threads - overhead, leastTables), MOST_TABLE_BYTES);
  return {
    threads,
    threadBytes,
    writerBytes: memory * VALUES_SHARE,
    chunkBytes: options.chunkBytes ?? CHUNK_BYTES,
    splitBytes: options.splitBytes ?? SPLIT_BYTES,
  };
}
