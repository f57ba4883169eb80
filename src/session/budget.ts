// How many threads a run gets, and how much memory each may hold.

import { statSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { UsageError } from '../base/errors.ts';
import type { Encoding } from '../exec/task.ts';
import { functionsIn, type partsOf } from '../plan/walk.ts';
import { RING_CHUNKS } from '../runners/threads/shared-stream.ts';
import type { Work } from '../schedule/work.ts';
import type { Source, SourceLimits } from '../source/open-source.ts';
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
/** For what is kept of tar and zip files. */
const KEPT_SHARE = 1 / 3;
const SMALL_KEPT_BYTES = 8 * MIB;
/** Each worker's copy of what the run knows of a file. */
const WORKER_FILE_BYTES = 700;
/** For each thread: an object of the plan with what is compiled from it, and a character of a constant. */
const PLAN_PART_BYTES = 400;
const CHARACTER_BYTES = 5;
/** Where files or a plan take the rest, the tables make do with this. */
const SMALLEST_TABLE_BYTES = 2 * MIB;
/** The tests allow as much over the limit, so a run that would just pass it is not refused. */
const TOLERANCE = 1.2;
/** Smaller chunks fit the cache better, but then V8 spends much of a core on optimizing the JavaScript around the kernel. */
const CHUNK_BYTES = MIB;
/** Finding it reads a dozen files, which is too slow for each query of a session. */
const DEFAULT_LIFE_SECONDS = 1;

let lastDefault: { readonly bytes: number; readonly at: number } | undefined;

export function defaultMemory(): number {
  const at = process.uptime();
  if (!lastDefault || at - lastDefault.at > DEFAULT_LIFE_SECONDS)
    lastDefault = { bytes: Math.max(Math.min(DEFAULT_MEMORY, availableMemory() / 2), LEAST_MEMORY), at };
  return lastDefault.bytes;
}

interface Shares {
  readonly threads: number;
  /** What each may hold in tables and runs. */
  readonly threadBytes: number;
}

export class Budget implements SourceLimits {
  readonly memory: number;
  readonly chunkBytes: number;
  /** Where it is not left to the plan. */
  readonly splitBytes: number | undefined;
  /** Whether that is certain before there is a plan, which under a given limit it is not. */
  readonly hasRoomForWorkers: boolean;
  private readonly mostThreads: number;

  constructor(given: { [Name in 'memory' | 'threads' | 'chunkBytes' | 'splitBytes']: number | undefined }) {
    this.memory = given.memory ?? defaultMemory();
    if (!(this.memory >= LEAST_MEMORY)) throw new UsageError(`--memory must be at least ${LEAST_MEMORY / MIB}M.`);
    this.chunkBytes = given.chunkBytes ?? CHUNK_BYTES;
    this.splitBytes = given.splitBytes;
    this.mostThreads = given.threads ?? availableParallelism();
    this.hasRoomForWorkers =
      given.memory === undefined && this.threadsIn(this.memory - PROCESS_BYTES, THREAD_BYTES) > 1;
  }

  /** What a writer may hold of JavaScript values. */
  get writerBytes(): number {
    return this.memory * VALUES_SHARE;
  }

  /** What is left when one thread runs with small tables. */
  get mostWindowBytes(): number {
    return this.memory - PROCESS_BYTES - THREAD_BYTES - LEAST_TABLE_BYTES / 4;
  }

  get sampleBytes(): number {
    return Math.max((this.memory - LEAST_MEMORY) * SAMPLE_SHARE, SMALL_SAMPLE_BYTES);
  }

  get mostKeptBytes(): number {
    return Math.max((this.memory - LEAST_MEMORY) * KEPT_SHARE, SMALL_KEPT_BYTES);
  }

  checkRoom(heldBytes: number, task: string, remedy: string): void {
    const needed = PROCESS_BYTES + THREAD_BYTES + SMALLEST_TABLE_BYTES + heldBytes;
    if (needed <= this.memory * TOLERANCE) return;
    // More memory also keeps more samples.
    const advised = Math.ceil(needed / (1 - SAMPLE_SHARE) / MIB / 16) * 16;
    throw new UsageError(
      `${Math.floor(this.memory / MIB)}M of memory is too little to ${task}. Give --memory ${advised}M or more, or ${remedy}.`,
    );
  }

  /**
   * Refuses a query that cannot fit. `parts` are those of `work`. The function that it gives leaves room for all that is
   * needed beside the tables.
   */
  sharesFor(
    work: Pick<Work, 'plan' | 'settings'>,
    parts: ReturnType<typeof partsOf>,
    { files, heldBytes }: Source,
  ): (encoding: Encoding) => Shares {
    const { memory } = this;
    const textBytes = (value: unknown) => (typeof value === 'string' ? value.length * CHARACTER_BYTES : 0);
    const planBytes = parts.values().reduce((sum, { value }) => sum + PLAN_PART_BYTES + textBytes(value), 0);
    this.checkRoom(heldBytes + planBytes, 'hold this query', 'use fewer columns and expressions');
    const functions = functionsIn(parts);
    const usesHeap = work.plan.job !== undefined || functions.size > 0;
    const copiedBytes = files.length * WORKER_FILE_BYTES;
    const overhead =
      THREAD_BYTES +
      files.reduce((most, file) => Math.max(most, file.windowBytes), 0) +
      (files.every(({ isPlain }) => isPlain) ? 0 : RING_CHUNKS * this.chunkBytes) +
      planBytes +
      copiedBytes +
      (usesHeap ? THREAD_HEAP_BYTES : 0) +
      (functions.has('$place') ? placeBytes(work.settings.geo) : 0);
    // The main thread needs no copy of the files.
    const free = memory - PROCESS_BYTES - heldBytes + copiedBytes - (usesHeap ? memory * HEAP_SHARE : 0);
    const leastTables = Math.max(LEAST_TABLE_BYTES / 2 - heldBytes - planBytes, SMALLEST_TABLE_BYTES);
    return (encoding) => {
      const forThreads = free - (encoding === 'columns' ? this.writerBytes : 0);
      const threads = this.threadsIn(forThreads, overhead);
      return {
        threads,
        threadBytes: Math.min(Math.max(forThreads / threads - overhead, leastTables), MOST_TABLE_BYTES),
      };
    };
  }

  private threadsIn(bytes: number, overhead: number): number {
    return Math.min(this.mostThreads, Math.max(Math.floor(bytes / (overhead + LEAST_TABLE_BYTES)), 1));
  }
}

/** Each thread has its own copy of the IP database. */
function placeBytes(geo: string | undefined): number {
  return geo === undefined ? BUILT_IN_PLACE_BYTES : (statSync(geo, { throwIfNoEntry: false })?.size ?? 0);
}
