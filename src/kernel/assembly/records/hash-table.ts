// Finds the record of each key in a batch. Each step runs over a slice of rows before the next and hardly branches, so
// that the cache misses of many rows overlap. Only a key that is new, or lies outside its own bucket, is encoded and
// searched for.

import {
  ColumnEntry,
  ColumnList,
  cellAt,
  columnAt,
  isSpan,
  lengthOf,
  NULL,
  RecordList,
  Selection,
  setCell,
  setWord,
  startOf,
  wordAt,
} from '../base/cells';
import { scratch, touchAll } from '../base/memory';
import { COUNT } from '../codes';
import { aggregate } from './aggregates';
import {
  BUCKET_BITS,
  bucketOf,
  bucketShift,
  fillSlot,
  firstBucket,
  freeSlots,
  makeRoom,
  nextBucket,
  recordIn,
  slotsWith,
} from './buckets';
import { hashRows } from './hashing';
import { fillCache, isCacheWorthwhile, probeCache, UNKNOWN_CELLS, UNKNOWN_ROWS } from './key-cache';
import { encodeKeys, SLICE_ROWS, sameKey } from './keys';
import { CANDIDATES, KEY_PLACES, matchColumn } from './match-keys';
import { cellsOf, HEADER_BYTES } from './record';
import { Store } from './store';

/** Smaller tables stay in the cache anyway. */
const CACHED_SLOTS: usize = 16 * 1024;
const HASHES = memory.data(<i32>SLICE_ROWS * 8, 16);
const BUCKETS = memory.data(<i32>SLICE_ROWS * 4, 16);
const MISSES = memory.data(<i32>SLICE_ROWS * 4, 16);
const IS_MISS = memory.data(<i32>SLICE_ROWS, 16);
const FOUND = memory.data(<i32>SLICE_ROWS * 4, 16);
const unknownColumn = changetype<ColumnEntry>(memory.data(offsetof<ColumnEntry>()));

/**
 * Gives the address of each row's record, and adds those that are missing. `values` lists a column for each of the
 * records' cells to take, or is 0. With `leadsWithHash` a key starts with its hash: such keys sort quickly, however
 * alike their values are.
 */
export function findRecords(
  table: Store,
  columns: ColumnList,
  columnCount: usize,
  rows: usize,
  leadsWithHash: bool,
  values: ColumnList,
): RecordList {
  const lead: usize = leadsWithHash ? 8 : 0;
  const records = scratch(rows * 4);
  table.newRows = scratch(rows * 4);
  table.newRowCount = 0;
  for (let first: usize = 0; first < rows; first += SLICE_ROWS) {
    const count = min(rows - first, SLICE_ROWS);
    if (table.isAppending) append(table, columns, columnCount, first, count, lead, records + first * 4);
    else if (columnCount === 0 && table.count() > 0)
      repeatRecord(wordAt(table.records.start, 0), count, records + first * 4);
    else if (columnCount === 1 && isCacheWorthwhile(table))
      findByValues(table, columnAt(columns, 0), first, count, lead, records);
    else findByHashes(table, columns, columnCount, first, count, lead, records + first * 4);
    if (values !== 0) aggregate(table, records, values, first, first + count);
  }
  return records;
}

/** Where hardly a key comes twice, looking for each costs more than it saves. */
export function setAppending(table: Store, isAppending: bool): void {
  table.isAppending = isAppending;
}

function append(
  table: Store,
  columns: usize,
  columnCount: usize,
  first: usize,
  count: usize,
  lead: usize,
  added: usize,
): void {
  hashRows(columns, columnCount, first, count, HASHES);
  const keys = encodeKeys(columns, columnCount, first, 0, count, lead);
  if (lead !== 0) for (let row: usize = 0; row < count; row++) leadWithHash(cellAt(keys, row), row);
  for (let row: usize = 0; row < count; row++)
    setWord(added, row, addGroup(table, startOf(cellAt(keys, row)), lengthOf(cellAt(keys, row))));
}

// @inline
function leadWithHash(key: i64, row: usize): void {
  store<u64>(startOf(key), rotl(cellAt(HASHES, row), 32));
}

function repeatRecord(record: usize, count: usize, found: usize): void {
  for (let row: usize = 0; row < count; row += 4) v128.store(found + row * 4, i32x4.splat(<i32>record));
}

function findByValues(
  table: Store,
  column: ColumnEntry,
  first: usize,
  count: usize,
  lead: usize,
  records: usize,
): void {
  const unknown = probeCache(table, isSpan(column.type), column.cells, first, count, records);
  if (unknown === 0) return;
  const firstNew = table.newRowCount;
  unknownColumn.cells = UNKNOWN_CELLS;
  unknownColumn.type = column.type;
  findByHashes(table, changetype<usize>(unknownColumn), 1, 0, unknown, lead, FOUND);
  for (let index = firstNew; index < table.newRowCount; index++)
    setWord(table.newRows, index, wordAt(UNKNOWN_ROWS, wordAt(table.newRows, index)));
  fillCache(isSpan(column.type), unknown, FOUND, records);
}

/** The rows for which the last `findRecords` added a record, as a selection. */
export function rowsWithNewRecords(table: Store): Selection {
  return table.newRows;
}

function findByHashes(
  table: Store,
  columns: usize,
  columnCount: usize,
  first: usize,
  count: usize,
  lead: usize,
  found: usize,
): void {
  makeRoom(table, count);
  hashRows(columns, columnCount, first, count, HASHES);
  listBuckets(table, count);
  const isLarge = table.slotCount > CACHED_SLOTS;
  if (isLarge) touchAll(BUCKETS, count, 0, 0);
  let matching = pickCandidates(count, table.layout.keyOffset + lead, found);
  if (isLarge) table.touch(found, count, HEADER_BYTES, 8);
  for (let index: usize = 0; index < columnCount; index++)
    matching = matchColumn(columnAt(columns, index), first, matching);
  if (matching === count) return;
  listMisses(count, matching);
  const misses = count - matching;
  searchFor(table, encodeKeys(columns, columnCount, first, MISSES, misses, lead), misses, first, lead, found);
}

/** What a slot keeps of a row's hash. */
// @inline
function topOf(row: usize): usize {
  return load<usize>(HASHES + row * 8, 4) | 1;
}

/** Four rows at a time. */
function listBuckets(table: Store, count: usize): void {
  const buckets = i32x4.splat(<i32>firstBucket(table.slots));
  const shift = bucketShift(table);
  for (let row: usize = 0; row < count; row += 4) {
    const tops = i32x4.shuffle(v128.load(HASHES + row * 8), v128.load(HASHES + row * 8, 16), 1, 3, 5, 7);
    v128.store(BUCKETS + row * 4, i32x4.add(buckets, i32x4.shl(i32x4.shr_u(tops, shift), BUCKET_BITS)));
  }
}

/** Finds the first record with each row's hash in its bucket, or 0, and lists the rows that have one. */
function pickCandidates(count: usize, valuesOffset: usize, found: usize): usize {
  let candidates: usize = 0;
  for (let row: usize = 0; row < count; row++) {
    const bucket = wordAt(BUCKETS, row);
    const slots = slotsWith(bucket, topOf(row));
    const record = recordIn(bucket, slots) & -usize(slots !== 0);
    setWord(found, row, record);
    setWord(CANDIDATES, candidates, row);
    setWord(KEY_PLACES, candidates, record + valuesOffset);
    candidates += usize(slots !== 0);
  }
  return candidates;
}

/** The rows that are not among the candidates that are left. */
function listMisses(count: usize, matching: usize): void {
  memory.fill(IS_MISS, 1, count);
  for (let index: usize = 0; index < matching; index++) store<u8>(IS_MISS + wordAt(CANDIDATES, index), 0);
  let misses: usize = 0;
  for (let row: usize = 0; row < count; row++) {
    setWord(MISSES, misses, row);
    misses += load<u8>(IS_MISS + row);
  }
}

function searchFor(table: Store, keys: usize, misses: usize, first: usize, lead: usize, found: usize): void {
  if (lead !== 0)
    for (let index: usize = 0; index < misses; index++) leadWithHash(cellAt(keys, index), wordAt(MISSES, index));
  for (let index: usize = 0; index < misses; index++) {
    const row = wordAt(MISSES, index);
    setWord(found, row, findOrAdd(table, cellAt(keys, index), topOf(row), first + row));
  }
}

// @inline
function findOrAdd(table: Store, key: i64, hash: usize, row: usize): usize {
  let bucket = bucketOf(table, hash);
  while (true) {
    for (let slots = slotsWith(bucket, hash); slots !== 0; slots &= slots - 1) {
      const record = recordIn(bucket, slots);
      if (sameKey(record + table.layout.keyOffset, startOf(key), lengthOf(key))) return record;
    }
    if (freeSlots(bucket) !== 0) break;
    bucket = nextBucket(table, bucket);
  }
  const added = addGroup(table, startOf(key), lengthOf(key));
  fillSlot(bucket, hash, added);
  setWord(table.newRows, table.newRowCount++, row);
  return added;
}

// @inline
function addGroup(table: Store, key: usize, keyBytes: usize): usize {
  const layout = table.layout;
  const record = table.add(key, keyBytes);
  for (let index: usize = 0; index < layout.cellCount; index++) {
    setCell(cellsOf(record), index, columnAt(layout.columns, index).flags === COUNT ? 0 : NULL);
  }
  return record;
}
