// A store holds records of one layout, and frees them together.

import { ColumnList, cellAt, columnAt, isSpan, lengthOf, NULL, setCell, span, startOf, wordAt } from '../base/cells';
import { WIDE } from '../base/exact-sum';
import { Arena, allocate, ByteList, copyBytes, LONGEST_TOUCH, release, touchAll } from '../base/memory';
import { compareBytes } from '../base/search';
import { SUM_BODY } from '../codes';
import { encodeKeys, SLICE_ROWS } from './keys';
import { cellsOf, HEADER_BYTES, keyBytesOf } from './record';
import { sortRecords } from './sort';
import { Sets } from './value-sets';

/** What the cells of a kind of record hold: a list of columns, each with its type, and its role as the flags. */
@unmanaged
export class Layout {
  columns: usize;
  cellCount: usize;
  keyOffset: usize;
  /** Whether any cell may hold a span. */
  hasText: bool;

  /** A wide sum is stored and moved as a text is. */
  // @inline
  holdsSpan(record: usize, index: usize): bool {
    const column = columnAt(this.columns, index);
    return isSpan(column.type) || (column.flags === SUM_BODY && cellAt(cellsOf(record), index - 1) === WIDE);
  }
}

export function createLayout(columns: ColumnList, cellCount: usize): Layout {
  const layout = new Layout();
  const bytes = changetype<usize>(columnAt(0, cellCount));
  layout.columns = allocate(bytes);
  memory.copy(layout.columns, columns, bytes);
  layout.cellCount = cellCount;
  layout.keyOffset = HEADER_BYTES + cellCount * 8;
  for (let index: usize = 0; index < cellCount; index++) {
    const column = columnAt(columns, index);
    if (isSpan(column.type) || column.flags === SUM_BODY) layout.hasText = true;
  }
  return layout;
}

@unmanaged
export class Store {
  arena: Arena = new Arena(256 * 1024);
  /** The address of each record. */
  records: ByteList = new ByteList();
  layout: Layout;
  /** A hash table's slots, for the stores that have one. */
  slots: usize = 0;
  slotCount: usize = 0;
  /** The rows for which the last look-up added a record, in scratch space. */
  newRows: usize = 0;
  newRowCount: usize = 0;
  /** Whether each row gets a record of its own, even where another has its key. A merge then combines them. */
  isAppending: bool = false;
  /** See key-cache.ts for these three. */
  mayCacheKeys: bool = true;
  keyCache: usize = 0;
  missScore: i32 = 0;
  sets: Sets = new Sets();
  /** How many slots it had when they were last dropped. */
  formerSlotCount: usize = 0;
  /** A record whose key no row that is added may reach, or 0. */
  bound: usize = 0;

  constructor(layout: Layout) {
    this.layout = layout;
  }

  // @inline
  count(): usize {
    return this.records.length >>> 2;
  }

  // @inline
  add(key: usize, keyBytes: usize): usize {
    const keyOffset = this.layout.keyOffset;
    const record = this.arena.take(keyOffset + keyBytes);
    store<usize>(record, keyBytes, 4);
    copyBytes(record + keyOffset, key, keyBytes);
    store<usize>(this.records.append(4), record);
    return record;
  }

  /**
   * Brings a list of records into the cache, from an offset on and so many bytes beyond their mean size. That counts
   * their texts, which mostly follow them.
   */
  touch(list: usize, count: usize, first: usize, beyond: usize): void {
    const reach = min(this.arena.used() / max<usize>(this.count(), 1) + beyond, LONGEST_TOUCH);
    for (let offset = first; offset < reach; offset += 128) touchAll(list, count, offset, min(offset + 64, reach));
    if ((reach - first) % 128 > 64) touchAll(list, count, reach, reach);
  }

  /** A copy of a text cell that lives as long as the records. */
  // @inline
  keep(cell: i64): i64 {
    return keepText(this.arena, cell);
  }
}

// @inline
export function keepText(arena: Arena, cell: i64): i64 {
  if (cell === NULL) return NULL;
  const text = arena.take(max<usize>(lengthOf(cell), 1));
  copyBytes(text, startOf(cell), lengthOf(cell));
  return span(text, text + lengthOf(cell));
}

export function createStore(layout: Layout): Store {
  return new Store(layout);
}

export function recordCount(records: Store): usize {
  return records.count();
}

export function recordBytes(records: Store): usize {
  return records.arena.used();
}

/** The most bytes that the records and their sets take as a run. */
export function runBytes(records: Store): f64 {
  return <f64>records.arena.used() + records.sets.runBytes();
}

export function setFootprint(records: Store): f64 {
  return records.sets.footprint();
}

/** Leaves the store's list of records in order. */
export function sortStore(records: Store): void {
  sortRecords(records.records.start, records.count(), records.layout.keyOffset);
}

export function clearStore(records: Store): void {
  records.sets.clear();
  records.arena.clear();
  records.records.length = 0;
  records.bound = 0;
  dropSlots(records);
}

export function dropSlots(records: Store): void {
  release(records.slots);
  release(records.keyCache);
  if (records.slotCount > 0) records.formerSlotCount = records.slotCount;
  records.keyCache = 0;
  records.slots = 0;
  records.slotCount = 0;
}

export function destroyStore(records: Store): void {
  records.sets.destroy();
  dropSlots(records);
  records.arena.destroy();
  records.records.destroy();
  release(changetype<usize>(records));
}

/** Adds a record for each row whose key is below the store's bound. */
export function addRows(
  records: Store,
  keyColumns: ColumnList,
  keyCount: usize,
  columns: ColumnList,
  rows: usize,
): void {
  const layout = records.layout;
  const bound = records.bound;
  let keys: usize = 0;
  for (let row: usize = 0; row < rows; row++) {
    if (row % SLICE_ROWS === 0) keys = encodeKeys(keyColumns, keyCount, row, 0, min(rows - row, SLICE_ROWS), 0);
    const key = startOf(cellAt(keys, row % SLICE_ROWS));
    const keyBytes = lengthOf(cellAt(keys, row % SLICE_ROWS));
    if (bound !== 0 && compareBytes(key, keyBytes, bound + layout.keyOffset, keyBytesOf(bound)) >= 0) continue;
    const cells = cellsOf(records.add(key, keyBytes));
    for (let index: usize = 0; index < layout.cellCount; index++) {
      const column = columnAt(columns, index);
      const cell = cellAt(column.cells, row);
      setCell(cells, index, isSpan(column.type) ? records.keep(cell) : cell);
    }
  }
}

/** Gives a new store with the first records of a sorted one, bounded by the last of them. */
export function keepFirst(sorted: Store, count: usize): Store {
  const layout = sorted.layout;
  const kept = new Store(layout);
  for (let rank: usize = 0; rank < count; rank++) {
    const record = wordAt(sorted.records.start, rank);
    kept.bound = kept.add(record + layout.keyOffset, keyBytesOf(record));
    for (let index: usize = 0; index < layout.cellCount; index++) {
      const cell = cellAt(cellsOf(record), index);
      setCell(cellsOf(kept.bound), index, isSpan(columnAt(layout.columns, index).type) ? kept.keep(cell) : cell);
    }
  }
  destroyStore(sorted);
  return kept;
}
