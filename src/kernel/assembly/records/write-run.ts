// Turns a store into a run: its records in key order, each group followed by its distinct values in order. A run is
// the one form in which partial results leave a thread, whether for another thread or for the disk. Most results are
// wanted in key order anyway, so sorting each thread's groups replaces both a second hash table and a final sort.

import { bigEndian, cellAt, lengthOf, NULL, setCell, span, startOf, wordAt } from '../base/cells';
import { ByteList, copyBytes, LONGEST_TOUCH, PIECE, release, roundUpToWord, touchAll } from '../base/memory';
import { sortStore } from './sort';
import { cellsOf, DISTINCT_FLAG, dropSlots, HEADER_BYTES, keyBytesOf, Store } from './store';

/** A distinct value's one cell counts how often it came. */
export const DISTINCT_KEY_OFFSET: usize = HEADER_BYTES + 8;
const LOOKAHEAD: usize = 256;

@unmanaged
export class RunWriter {
  groups: Store;
  distinct: Store;
  keepsTables: bool;
  distinctCount: usize;
  nextGroup: usize = 0;
  nextDistinct: usize = 0;
  block: ByteList = new ByteList();

  constructor(groups: Store, distinct: Store, keepsTables: bool) {
    this.groups = groups;
    this.distinct = distinct;
    this.keepsTables = keepsTables;
    this.distinctCount = changetype<usize>(distinct) === 0 ? 0 : distinct.count();
  }
}

/**
 * Sorts the stores. `distinct` is 0 where there is none. Sorting moves no record, so with `keepsTables` the stores can
 * take more rows once the writer is destroyed. Otherwise their slots make room for the sort.
 */
export function createRunWriter(groups: Store, distinct: Store, keepsTables: bool): RunWriter {
  const writer = new RunWriter(groups, distinct, keepsTables);
  if (!keepsTables) dropSlots(groups);
  if (!keepsTables && writer.distinctCount > 0) dropSlots(distinct);
  sortStore(groups);
  if (writer.distinctCount === 0) return writer;
  // Values name their group by its address; with its rank instead, they sort into the same order as the groups.
  for (let rank: usize = 0; rank < groups.count(); rank++) store<usize>(wordAt(groups.records.start, rank), rank);
  renameGroups(writer, 0, 1);
  sortStore(distinct);
  return writer;
}

export function destroyRunWriter(writer: RunWriter): void {
  if (writer.keepsTables) renameGroups(writer, writer.groups.records.start, 4);
  writer.block.destroy();
  release(changetype<usize>(writer));
}

/** Replaces the name of each value's group with the word at `base + name * scale`. */
function renameGroups(writer: RunWriter, base: usize, scale: usize): void {
  for (let first: usize = 0; first < writer.distinctCount; first += PIECE)
    renameSome(writer.distinct, base, scale, first, min(first + PIECE, writer.distinctCount));
}

function renameSome(distinct: Store, base: usize, scale: usize, first: usize, end: usize): void {
  for (let index = first; index < end; index++) {
    const key = wordAt(distinct.records.start, index) + DISTINCT_KEY_OFFSET;
    const prefix = bigEndian(load<i64>(key));
    const name = load<usize>(base + <usize>(prefix >>> 16) * scale);
    store<i64>(key, bigEndian(((<i64>name) << 16) | (prefix & 0xffff)));
  }
}

/** Writes whole records until there are this many bytes, and gives their number: 0 at the end of the run. */
export function writeRunBlock(writer: RunWriter, bytes: usize): usize {
  writer.block.length = 0;
  while (writer.block.length < bytes) {
    if (
      writer.nextDistinct < writer.distinctCount &&
      rankOfGroup(wordAt(writer.distinct.records.start, writer.nextDistinct)) < writer.nextGroup
    ) {
      writeDistinct(writer, recordInTurn(writer.distinct, writer.nextDistinct++));
    } else if (writer.nextGroup < writer.groups.count()) {
      writeGroup(writer, recordInTurn(writer.groups, writer.nextGroup++));
    } else {
      break;
    }
  }
  return writer.block.length;
}

export function runBlock(writer: RunWriter): usize {
  return writer.block.start;
}

/** The length of the key that starts the block, or -1 where a distinct value does: a merge cannot start there. */
export function firstKeyBytes(writer: RunWriter): i32 {
  return load<usize>(writer.block.start, 4) & DISTINCT_FLAG ? -1 : <i32>keyBytesOf(writer.block.start);
}

export function firstKey(writer: RunWriter): usize {
  return writer.block.start + writer.groups.layout.keyOffset;
}

// @inline
function rankOfGroup(value: usize): usize {
  return <usize>(bigEndian(load<i64>(value + DISTINCT_KEY_OFFSET)) >>> 16);
}

/** Sorted records lie anywhere, so they are brought into the cache many at a time. */
// @inline
function recordInTurn(records: Store, rank: usize): usize {
  if (rank % LOOKAHEAD === 0) touchRecords(records, rank);
  return wordAt(records.records.start, rank);
}

/** A record's texts mostly lie right after it, so the mean size tells how far to reach. */
function touchRecords(records: Store, rank: usize): void {
  const count = min(LOOKAHEAD, records.count() - rank);
  const reach = min(records.arena.used() / records.count() + 16, LONGEST_TOUCH);
  for (let offset: usize = 0; offset < reach; offset += 128)
    touchAll(records.records.start + rank * 4, count, offset, min(offset + 64, reach));
}

/** A distinct value's key becomes | set: u16, big-endian, in a word | value |, so that runs agree on it. */
// @inline
function writeDistinct(writer: RunWriter, value: usize): void {
  const size = DISTINCT_KEY_OFFSET + keyBytesOf(value);
  const at = writer.block.append(size);
  copyBytes(at, value, size);
  store<usize>(at, size);
  store<usize>(at, keyBytesOf(value) | DISTINCT_FLAG, 4);
  store<u64>(at + DISTINCT_KEY_OFFSET, load<u64>(value + DISTINCT_KEY_OFFSET) & 0xffff000000000000);
}

// @inline
function writeGroup(writer: RunWriter, record: usize): void {
  const layout = writer.groups.layout;
  const block = writer.block;
  const start = block.length;
  const size = layout.keyOffset + keyBytesOf(record);
  copyBytes(block.append(size), record, size);
  if (layout.hasText) writeTexts(writer, record, start);
  store<usize>(block.start + start, block.length - start);
}

function writeTexts(writer: RunWriter, record: usize, start: usize): void {
  const layout = writer.groups.layout;
  const block = writer.block;
  for (let index: usize = 0; index < layout.cellCount; index++) {
    const cell = cellAt(cellsOf(record), index);
    if (!layout.holdsSpan(record, index) || cell === NULL) continue;
    const offset = block.length - start;
    copyBytes(block.append(roundUpToWord(lengthOf(cell))), startOf(cell), lengthOf(cell));
    setCell(cellsOf(block.start + start), index, span(offset, offset + lengthOf(cell)));
  }
}
