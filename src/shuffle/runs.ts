// A run is a sequence of records in key order, in memory that all threads see or in a spill file. It is made of
// blocks of whole records, as blocks.ts draws them, and a part of a run is some of its blocks.
// Most results are wanted in key order anyway, so sorting each thread's groups replaces both a second hash table and a
// final sort.

import { closeSync, openSync, readSync, unlinkSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { RunError } from '../base/errors.ts';
import { reasonOf } from '../base/system-error.ts';
import type { Kernel, RunReader, StoreHandle } from '../kernel/kernel.ts';
import { BLOCK_HEAD_BYTES, blockReader, damagedRun, headOf, type ReadAt, sealBlocks } from './blocks.ts';

export interface Run {
  /** Memory, or the descriptor of a spill file. A path names a file on a cluster, which must be fetched first. */
  readonly place: SharedArrayBuffer | number | string;
  readonly start: number;
  readonly end: number;
  /** Some of the places where a merge can start, with the keys there as strings of bytes. */
  readonly sparseIndex: readonly IndexEntry[];
}

/** Runs, by the stage that is to merge them. */
export type StageRuns = ReadonlyMap<number, readonly Run[]>;

export function joinRuns(all: Iterable<StageRuns>): StageRuns {
  const joined = new Map<number, Run[]>();
  for (const some of all) for (const [stage, runs] of some) joined.getOrInsert(stage, []).push(...runs);
  return joined;
}

export interface IndexEntry {
  readonly key: string;
  readonly offset: number;
}

const MOST_INDEX_ENTRIES = 1024;
/** A block that fits the buffer of a merge is read only once. */
const SMALLEST_BLOCK = 16 << 10;
const LARGEST_BLOCK = 48 << 10;
const WIDEST_SPACING = 1 << 20;
const THINNING_BYTES = 4 << 10;
export const INDEX_KEY_BYTES = 256;

/** The file has no name from the moment it is open, so no end of the process can leave it behind. */
export class SpillFile {
  private descriptor: number | undefined;
  length = 0;

  open(): number {
    this.descriptor ??= spilling(() => {
      const path = join(tmpdir(), `logfold-${crypto.randomUUID()}`);
      const descriptor = openSync(path, 'wx+', 0o600);
      unlinkSync(path);
      return descriptor;
    });
    return this.descriptor;
  }

  append(bytes: Uint8Array): void {
    for (let done = 0; done < bytes.length; ) {
      done += spilling(() => writeSync(this.open(), bytes, done, bytes.length - done, this.length + done));
    }
    this.length += bytes.length;
  }

  read(position: number, length: number): Buffer {
    return readSpilled(this.open(), position, Buffer.allocUnsafeSlow(length));
  }

  close(): void {
    if (this.descriptor !== undefined) closeSync(this.descriptor);
    this.descriptor = undefined;
  }
}

function spilling<Result>(step: () => Result): Result {
  try {
    return step();
  } catch (cause) {
    const remedy = `Raise --memory, or set ${process.platform === 'win32' ? 'TEMP' : 'TMPDIR'} to a folder with more room.`;
    throw new RunError(`cannot spill to ${tmpdir()}: ${reasonOf(cause)}. ${remedy}`, { cause });
  }
}

/**
 * Sorts a store, and the store of its distinct values if it has one, into a run. With no file, the run is kept in memory.
 * Unless it `keepsTables`, the stores must be cleared before they take more rows.
 */
export function writeRun(
  kernel: Kernel,
  store: StoreHandle,
  distinct: StoreHandle,
  file: SpillFile | undefined,
  keepsTables = false,
): Run {
  const { call } = kernel;
  const mostBytes = call.runBytes(store) + (distinct && call.runBytes(distinct));
  const start = file?.length ?? 0;
  const sparseIndex: IndexEntry[] = [];
  // The index stays in memory, so its entries thin out as the file outgrows the store.
  const thinned = Math.min((start / mostBytes) * THINNING_BYTES, WIDEST_SPACING);
  const spacing = Math.ceil(Math.max(SMALLEST_BLOCK, mostBytes / MOST_INDEX_ENTRIES, thinned));
  const blockBytes = Math.min(spacing, LARGEST_BLOCK);
  // Each full block may be followed by a short one, with the rest of a group's values.
  const mostBlocks = Math.ceil(mostBytes / blockBytes) * 2;
  const memory = file ? undefined : Buffer.from(new SharedArrayBuffer(mostBytes + mostBlocks * BLOCK_HEAD_BYTES));
  let end = start;
  const writer = call.createRunWriter(store, distinct, keepsTables);
  using _writing = { [Symbol.dispose]: () => call.destroyRunWriter(writer) };
  for (
    let length = call.writeRunBlock(writer, blockBytes);
    length > 0;
    length = call.writeRunBlock(writer, blockBytes)
  ) {
    const keyBytes = Math.min(call.firstKeyBytes(writer), INDEX_KEY_BYTES);
    if (keyBytes >= 0 && end >= (sparseIndex.at(-1)?.offset ?? Number.NEGATIVE_INFINITY) + spacing)
      sparseIndex.push({
        key: kernel.bytes.toString('latin1', call.firstKey(writer), call.firstKey(writer) + keyBytes),
        offset: end,
      });
    const block = kernel.bytes.subarray(call.runBlock(writer), call.runBlock(writer) + length);
    for (const bytes of [headOf(block, file !== undefined), block]) {
      if (file) file.append(bytes);
      // To and from shared memory, `copy` is two or three times as fast as `set`.
      else bytes.copy(memory as Buffer, end);
      end += bytes.length;
    }
  }
  return {
    place: (memory?.buffer as SharedArrayBuffer | undefined) ?? (file as SpillFile).open(),
    start,
    end,
    sparseIndex,
  };
}

/** Reads a part of a run into the kernel, a piece with each call. */
export function runReader(
  kernel: Kernel,
  { place, start, end }: Omit<Run, 'sparseIndex'>,
  onRead: () => void,
): RunReader {
  const readAt: ReadAt =
    typeof place === 'number'
      ? (into, position) => readSpilled(place, position, into)
      : (into, position) => Buffer.from(place as SharedArrayBuffer, position, into.length).copy(into);
  const read = blockReader(readAt, start, end, typeof place === 'number');
  return (into, capacity) => {
    onRead();
    return read(kernel.bytes.subarray(into, into + capacity));
  };
}

export const PIECE_BYTES = 1 << 20;

/** The bytes of a part of a run, for a trip to another machine. */
export function* piecesOf({ place, start, end }: Omit<Run, 'sparseIndex'>): Generator<Uint8Array> {
  if (typeof place !== 'number') sealBlocks(Buffer.from(place as SharedArrayBuffer, start, end - start));
  for (let at = start; at < end; at += PIECE_BYTES) {
    const length = Math.min(PIECE_BYTES, end - at);
    yield typeof place === 'number'
      ? readSpilled(place, at, Buffer.allocUnsafeSlow(length))
      : new Uint8Array(place as SharedArrayBuffer, at, length);
  }
}

function readSpilled<Bytes extends Uint8Array>(descriptor: number, position: number, into: Bytes): Bytes {
  for (let done = 0; done < into.length; ) {
    const count = spilling(() => readSync(descriptor, into, done, into.length - done, position + done));
    if (count === 0) throw damagedRun();
    done += count;
  }
  return into;
}
