// Finds the record of each key in a batch. Each step runs over a slice of rows before the next and hardly branches, so
// that the cache misses of many rows overlap. Only a key that is new, or lies outside its own bucket, is searched for.

import {
  Column,
  ColumnEntry,
  ColumnList,
  cellAt,
  columnAt,
  endOf,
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
import { newColumn, scratch, touchAll } from '../base/memory';
import { COUNT } from '../codes';
import { aggregate } from './aggregates';
import {
  bucketAmong,
  bucketOf,
  fillSlot,
  firstBucket,
  freeSlots,
  makeRoom,
  nextBucket,
  recordIn,
  slotsWith,
} from './buckets';
import { fillCache, isCacheWorthwhile, probeCache, UNKNOWN_CELLS, UNKNOWN_ROWS } from './key-cache';
import { encodeKeys, hashKey, SLICE_ROWS, sameKey } from './keys';
import { cellsOf, HEADER_BYTES, Store } from './store';

/** Smaller tables stay in the cache anyway. */
const CACHED_SLOTS: usize = 16 * 1024;
const HASHES = memory.data(<i32>SLICE_ROWS * 4, 16);
const BUCKETS = memory.data(<i32>SLICE_ROWS * 4, 16);
const MISSES = memory.data(<i32>SLICE_ROWS * 4, 16);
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
    if (columnCount === 1 && isCacheWorthwhile(table))
      findByValues(table, columnAt(columns, 0), first, count, lead, records);
    else
      findByKeys(table, encodeKeys(columns, columnCount, first, count, lead), first, count, lead, records + first * 4);
    if (values !== 0) aggregate(table, records, values, first, first + count);
  }
  return records;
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
  findByKeys(table, encodeKeys(changetype<usize>(unknownColumn), 1, 0, unknown, lead), 0, unknown, lead, FOUND);
  for (let index = firstNew; index < table.newRowCount; index++)
    setWord(table.newRows, index, wordAt(UNKNOWN_ROWS, wordAt(table.newRows, index)));
  fillCache(isSpan(column.type), unknown, FOUND, records);
}

function hashKeys(table: Store, keys: usize, count: usize, lead: usize): void {
  const buckets = firstBucket(table.slots);
  const slotCount = table.slotCount;
  for (let row: usize = 0; row < count; row++) {
    const key = cellAt(keys, row);
    const hash = hashKey(startOf(key) + lead, endOf(key));
    // NULL hashes to 0. Inverted it comes last, and a run's first key is a fair sample.
    if (lead !== 0) store<u64>(startOf(key), ~rotl(hash, 32));
    const top = <usize>(hash >>> 32) | 1;
    setWord(HASHES, row, top);
    setWord(BUCKETS, row, bucketAmong(buckets, slotCount, top));
  }
}

/** The rows for which the last `findRecords` added a record, as a selection. */
export function rowsWithNewRecords(table: Store): Selection {
  return table.newRows;
}

function findByKeys(table: Store, keys: usize, first: usize, count: usize, lead: usize, found: usize): void {
  makeRoom(table, count);
  hashKeys(table, keys, count, lead);
  const isLarge = table.slotCount > CACHED_SLOTS;
  if (isLarge) touchAll(BUCKETS, count, 0, 0);
  pickCandidates(count, found);
  if (isLarge) touchAll(found, count, HEADER_BYTES, table.layout.keyOffset + 28);
  const misses = listMisses(table, keys, count, found);
  for (let index: usize = 0; index < misses; index++) {
    const row = wordAt(MISSES, index);
    setWord(found, row, findOrAdd(table, cellAt(keys, row), wordAt(HASHES, row), first + row));
  }
}

/** The first record with each row's hash in its bucket, or 0. */
function pickCandidates(count: usize, found: usize): void {
  for (let row: usize = 0; row < count; row++) {
    const bucket = wordAt(BUCKETS, row);
    const slots = slotsWith(bucket, wordAt(HASHES, row));
    setWord(found, row, recordIn(bucket, slots) & -usize(slots !== 0));
  }
}

/** No key is a prefix of another, so equal bytes mean equal lengths. */
function listMisses(table: Store, keys: usize, count: usize, found: usize): usize {
  const keyOffset = table.layout.keyOffset;
  let misses: usize = 0;
  for (let row: usize = 0; row < count; row++) {
    const key = cellAt(keys, row);
    const record = wordAt(found, row);
    setWord(MISSES, misses, row);
    misses += usize(record === 0) | usize(!sameKey(record + keyOffset, startOf(key), lengthOf(key)));
  }
  return misses;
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

/** Stores a column in the first cell of the selected rows' records. */
export function setFirstCells(
  table: Store,
  records: RecordList,
  selection: Selection,
  count: usize,
  column: Column,
): void {
  const isText = isSpan(columnAt(table.layout.columns, 0).type);
  for (let index: usize = 0; index < count; index++) {
    const cell = cellAt(column, index);
    setCell(cellsOf(wordAt(records, wordAt(selection, index))), 0, isText ? table.keep(cell) : cell);
  }
}

export function firstCells(records: RecordList, rows: usize): Column {
  const result = newColumn(rows);
  for (let row: usize = 0; row < rows; row++) setCell(result, row, cellAt(cellsOf(wordAt(records, row)), 0));
  return result;
}
