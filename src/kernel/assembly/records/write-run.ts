// Turns a store into a run: its records in key order, each group followed by its distinct values in order. A run is
// the one form in which partial results leave a thread, whether for another thread or for the disk. Most results are
// wanted in key order anyway, so sorting each thread's groups replaces both a second hash table and a final sort.

import { bigEndian, cellAt, columnAt, lengthOf, NULL, setCell, span, startOf, wordAt } from '../base/cells';
import { ByteList, copyBytes, PIECE, release, roundUpToWord } from '../base/memory';
import { COUNTED_SET } from '../codes';
import { SLICE_ROWS, sameKey } from './keys';
import {
  cellsOf,
  DISTINCT_FLAG,
  DISTINCT_KEY_OFFSET,
  HEADER_BYTES,
  keyBytesOf,
  MOST_PACKED_VALUES,
  PACKED_FLAG,
} from './record';
import { ENTRY_BYTES, Sort, sortEntries } from './sort';
import { dropSlots, Store, sortStore } from './store';
import { isSet, listValues, setSize, touchSets } from './value-sets';

@unmanaged
export class RunWriter {
  groups: Store;
  distinct: Store;
  keepsTables: bool;
  distinctCount: usize;
  nextGroup: usize = 0;
  nextDistinct: usize = 0;
  block: ByteList = new ByteList();
  /** How many sets of the last group have been begun, and the sorted values of the last that are yet to be written. */
  setsBegun: usize = usize.MAX_VALUE;
  nextValue: usize = 0;
  valuesEnd: usize = 0;
  sort: Sort = new Sort();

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
  writer.sort.destroy();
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

/**
 * Writes whole records until there are this many bytes, and gives their number: 0 at the end of the run. A block that
 * starts within a group ends with it, and none ends between records of one key, so that a merge can start at the next.
 */
export function writeRunBlock(writer: RunWriter, bytes: usize): usize {
  writer.block.length = 0;
  if (writeValues(writer, bytes)) return writer.block.length;
  const hasValues = writer.distinctCount + writer.groups.sets.count > 0;
  while (writer.nextGroup < writer.groups.count() && (writer.block.length < bytes || repeatsKey(writer))) {
    writeGroup(writer, recordInTurn(writer.groups, writer.nextGroup++));
    if (!hasValues) continue;
    writer.setsBegun = 0;
    writeValues(writer, bytes);
  }
  return writer.block.length;
}

function repeatsKey(writer: RunWriter): bool {
  const keyOffset = writer.groups.layout.keyOffset;
  const last = wordAt(writer.groups.records.start, writer.nextGroup - 1);
  const next = wordAt(writer.groups.records.start, writer.nextGroup);
  return keyBytesOf(last) === keyBytesOf(next) && sameKey(last + keyOffset, next + keyOffset, keyBytesOf(last));
}

/** Goes on with the distinct values of the last group, and tells whether it wrote any. */
function writeValues(writer: RunWriter, bytes: usize): bool {
  const before = writer.block.length;
  while (writer.block.length < bytes && (writer.nextValue < writer.valuesEnd || beginSet(writer))) writePacked(writer);
  while (
    writer.block.length < bytes &&
    writer.nextDistinct < writer.distinctCount &&
    rankOfGroup(wordAt(writer.distinct.records.start, writer.nextDistinct)) < writer.nextGroup
  ) {
    writeDistinct(writer, recordInTurn(writer.distinct, writer.nextDistinct++));
  }
  return writer.block.length > before;
}

/** Sorts the last group's next set that has values, if there is one. The sets are a layout's first cells. */
function beginSet(writer: RunWriter): bool {
  const layout = writer.groups.layout;
  while (writer.setsBegun < layout.cellCount && isSet(columnAt(layout.columns, writer.setsBegun).flags)) {
    const cell = writer.setsBegun++;
    const set = cellsOf(wordAt(writer.groups.records.start, writer.nextGroup - 1)) + cell * 8;
    if (setSize(set) === 0) continue;
    writer.nextValue = writer.sort.reserve(setSize(set) + 1);
    writer.valuesEnd = writer.nextValue + setSize(set) * ENTRY_BYTES;
    listValues(set, columnAt(layout.columns, cell).flags === COUNTED_SET, writer.nextValue);
    sortEntries(writer.sort, setSize(set));
    return true;
  }
  return false;
}

function writePacked(writer: RunWriter): void {
  const bytes = min(writer.valuesEnd - writer.nextValue, MOST_PACKED_VALUES * ENTRY_BYTES);
  const at = writer.block.append(HEADER_BYTES + bytes);
  store<usize>(at, HEADER_BYTES + bytes);
  store<usize>(at, ((writer.setsBegun - 1) << 2) | DISTINCT_FLAG | PACKED_FLAG, 4);
  copyBytes(at + HEADER_BYTES, writer.nextValue, bytes);
  writer.nextValue += bytes;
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
  if (rank % SLICE_ROWS === 0) touchSlice(records, rank);
  return wordAt(records.records.start, rank);
}

function touchSlice(records: Store, rank: usize): void {
  const list = records.records.start + rank * 4;
  const count = min(SLICE_ROWS, records.count() - rank);
  records.touch(list, count, 0, 24);
  if (records.sets.count > 0) touchSets(list, cellsOf(0), count);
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
