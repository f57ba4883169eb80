// Merges runs into batches of rows. Records with one key combine into one row. Their distinct values are then merged
// in order and counted as they pass, so a group of any size needs no memory.

import { batchRows } from '../base/batch-size';
import { bigEndian, Column, cellAt, columnAt, lengthOf, NULL, setCell, setWord, span, startOf } from '../base/cells';
import { ByteList, copyBytes, PIECE, release, scratch } from '../base/memory';
import { compareBytes } from '../base/search';
import { DISCRETE_RANK, DISTINCT_COUNT, RANK_BELOW, SUM_BODY, SUM_HEAD } from '../codes';
import { combine } from './aggregates';
import { Cursor } from './cursors';
import { sameKey } from './keys';
import { Queue } from './queue';
import { cellsOf } from './record';
import { Layout } from './store';
import { mergeSum } from './sums';

/** A batch ends early after this much text, so that long rows do not add up. */
const BATCH_BYTES: usize = 1024 * 1024;

/** An aggregate that needs all of a group's values in order: a distinct count, or a rank for a quantile. */
@unmanaged
class HolisticAggregate {
  fraction: f64;
  /** For the group at hand: the place, from 0, of the value to take. */
  rank: i64;
  kind: i32;
  distinctSet: usize;
  /** The group's cell that counts the set's values. */
  countCell: usize;
}

@unmanaged
export class Merge {
  layout: Layout;
  groups: Queue;
  distinct: Queue;
  holistics: ByteList = new ByteList();
  /** Of the set at hand: how many values and distinct values have passed, and the least rank that is yet to come. */
  passed: i64 = 0;
  distinctCount: i64 = 0;
  nextRank: i64 = 0;
  /** The value that passed last: its first word, and its key if it has one. */
  lastOrder: u64 = 0;
  lastValue: ByteList = new ByteList();
  /** The key before which the merge ends, or 0, and its first word as a number. */
  upper: usize = 0;
  upperOrder: u64 = u64.MAX_VALUE;
  upperBytes: usize = 0;
  /** | keys | a column for each cell | a column for each holistic aggregate |, `stride` apart. */
  output: usize = 0;
  stride: usize = 0;
  /** The bytes of text cells and of picked values in the batch at hand. */
  valueBytes: usize = 0;

  constructor(layout: Layout, runs: usize) {
    this.layout = layout;
    this.groups = new Queue(runs);
    this.distinct = new Queue(runs);
  }
}

export function createMerge(layout: Layout, runs: usize): Merge {
  return new Merge(layout, runs);
}

export function destroyMerge(merge: Merge): void {
  merge.groups.destroy();
  merge.distinct.destroy();
  merge.holistics.destroy();
  merge.lastValue.destroy();
  release(changetype<usize>(merge));
}

/** Adds a run, from its first key that is not below `lower`. */
export function addRun(merge: Merge, run: usize, bufferBytes: usize, lower: usize, lowerEnd: usize): void {
  const cursor = new Cursor(changetype<usize>(merge), run, bufferBytes, merge.layout.keyOffset);
  let hasRecord = cursor.start();
  while (
    hasRecord &&
    (cursor.distinctSet !== 0 || compareBytes(cursor.key, cursor.keyBytes, lower, lowerEnd - lower) < 0)
  ) {
    hasRecord = cursor.advance();
  }
  if (hasRecord) merge.groups.place(cursor);
  else cursor.destroy();
}

export function stopMergeAt(merge: Merge, key: usize, keyEnd: usize): void {
  merge.upper = key;
  merge.upperOrder = key === keyEnd ? 0 : bigEndian(load<i64>(key));
  merge.upperBytes = keyEnd - key;
}

export function addHolistic(merge: Merge, kind: i32, set: usize, countCell: usize, fraction: f64): void {
  const holistic = changetype<HolisticAggregate>(merge.holistics.append(offsetof<HolisticAggregate>()));
  holistic.kind = kind;
  holistic.distinctSet = set + 1;
  holistic.countCell = countCell;
  holistic.fraction = fraction;
}

/**
 * A column of the last batch. Column 0 lists the addresses of the keys. A rank's column lists those of the encoded
 * values, or 0 for a group with none.
 */
// @inline
export function mergedColumn(merge: Merge, index: usize): Column {
  return merge.output + index * merge.stride;
}

/** Gives the number of rows: 0 at the end. */
export function mergeBatch(merge: Merge): usize {
  // The extra cache line keeps the columns from sharing cache sets.
  merge.stride = batchRows * 8 + 64;
  merge.output = scratch((1 + merge.layout.cellCount + holisticCount(merge)) * merge.stride);
  let rows: usize = 0;
  let keyBytes: usize = 0;
  merge.valueBytes = 0;
  while (rows < batchRows && keyBytes + merge.valueBytes < BATCH_BYTES && !merge.groups.isEmpty()) {
    const first = merge.groups.first();
    if (first.order >= merge.upperOrder && hasEnded(merge, first)) break;
    keyBytes += first.keyBytes;
    mergeGroup(merge, first, rows);
    if (merge.holistics.length > 0) mergeDistinct(merge, rows);
    rows++;
  }
  return rows;
}

function hasEnded(merge: Merge, next: Cursor): bool {
  return merge.upper !== 0 && compareBytes(next.key, next.keyBytes, merge.upper, merge.upperBytes) >= 0;
}

// @inline
function mergeGroup(merge: Merge, first: Cursor, row: usize): void {
  const layout = merge.layout;
  const groups = merge.groups;
  const keyBytes = first.keyBytes;
  const order = first.order;
  const key = copyOut(first.key, keyBytes);
  setWord(merge.output, row, key);
  for (let index: usize = 0; index < layout.cellCount; index++) {
    const cell = cellAt(cellsOf(first.record), index);
    const isText = layout.hasText && layout.holdsSpan(first.record, index);
    setCell(mergedColumn(merge, 1 + index), row, isText ? copyOfValue(merge, textIn(first.record, cell)) : cell);
  }
  advanceFirst(merge, groups);
  while (!groups.isEmpty()) {
    const next = groups.first();
    if (next.order !== order || next.keyBytes !== keyBytes || !sameKey(next.key, key, keyBytes)) break;
    for (let index: usize = 0; index < layout.cellCount; index++) {
      const column = columnAt(layout.columns, index);
      const cell = cellAt(cellsOf(next.record), index);
      const isText = layout.holdsSpan(next.record, index);
      const value = isText ? textIn(next.record, cell) : cell;
      const merged = mergedColumn(merge, 1 + index);
      if (column.flags === SUM_BODY) {
        mergeSum(mergedColumn(merge, index), merged, row, cellAt(cellsOf(next.record), index - 1), value);
      } else if (column.flags !== SUM_HEAD) {
        const before = cellAt(merged, row);
        const after = combine(column.flags, column.type, before, value);
        setCell(merged, row, isText && after !== before ? copyOfValue(merge, after) : after);
      }
    }
    advanceFirst(merge, groups);
  }
}

// @inline
function copyOut(from: usize, length: usize): usize {
  const copy = scratch(length);
  copyBytes(copy, from, length);
  return copy;
}

// @inline
function textIn(record: usize, cell: i64): i64 {
  return cell === NULL ? NULL : cell + <i64>record;
}

function copyOfValue(merge: Merge, cell: i64): i64 {
  if (cell === NULL) return NULL;
  merge.valueBytes += lengthOf(cell);
  const text = copyOut(startOf(cell), lengthOf(cell));
  return span(text, text + lengthOf(cell));
}

/** Moves a queue's first cursor on, and into the queue that its next record belongs in. */
function advanceFirst(merge: Merge, queue: Queue): void {
  const cursor = queue.first();
  const hasRecord = cursor.advance();
  const home = cursor.distinctSet === 0 ? merge.groups : merge.distinct;
  if (!hasRecord || home !== queue) queue.remove(cursor);
  if (hasRecord) home.place(cursor);
  else cursor.destroy();
}

// @inline
function holisticCount(merge: Merge): usize {
  return merge.holistics.length / offsetof<HolisticAggregate>();
}

// @inline
function holisticAt(merge: Merge, index: usize): HolisticAggregate {
  return changetype<HolisticAggregate>(merge.holistics.start + index * offsetof<HolisticAggregate>());
}

function mergeDistinct(merge: Merge, row: usize): void {
  const results = merge.layout.cellCount + 1;
  for (let index: usize = 0; index < holisticCount(merge); index++) {
    const holistic = holisticAt(merge, index);
    if (holistic.kind === DISTINCT_COUNT) {
      setCell(mergedColumn(merge, results + index), row, 0);
    } else {
      holistic.rank = rankOf(holistic, <f64>cellAt(mergedColumn(merge, 1 + holistic.countCell), row));
      setWord(mergedColumn(merge, results + index), row, 0);
    }
  }
  while (!merge.distinct.isEmpty()) {
    const set = merge.distinct.first().distinctSet;
    merge.passed = merge.distinctCount = merge.nextRank = 0;
    merge.lastOrder = merge.lastValue.length = 0;
    while (merge.distinct.first().distinctSet === set) passValues(merge, set, row);
    for (let index: usize = 0; index < holisticCount(merge); index++) {
      const holistic = holisticAt(merge, index);
      if (holistic.distinctSet === set && holistic.kind === DISTINCT_COUNT)
        setCell(mergedColumn(merge, results + index), row, merge.distinctCount);
    }
  }
}

/** Takes a piece of a set's values. */
function passValues(merge: Merge, set: usize, row: usize): void {
  const queue = merge.distinct;
  for (let left = PIECE; left > 0 && queue.first().distinctSet === set; left--) {
    const value = queue.first();
    merge.distinctCount += <i64>(value.keyBytes === 0 ? value.order !== merge.lastOrder : isNewKey(merge, value));
    merge.lastOrder = value.order;
    merge.passed += value.occurrences;
    if (merge.passed > merge.nextRank) pickRanks(merge, value, row);
    if (value.nextEntry < value.entriesEnd && value.takeEntry()) queue.placePacked(value);
    else advanceFirst(merge, queue);
  }
}

function isNewKey(merge: Merge, value: Cursor): bool {
  const last = merge.lastValue;
  if (value.keyBytes === last.length && sameKey(value.key, last.start, value.keyBytes)) return false;
  last.length = 0;
  copyBytes(last.append(value.keyBytes), value.key, value.keyBytes);
  return true;
}

/** Gives the value at hand to the quantiles whose ranks it has just passed. */
function pickRanks(merge: Merge, value: Cursor, row: usize): void {
  merge.nextRank = i64.MAX_VALUE;
  for (let index: usize = 0; index < holisticCount(merge); index++) {
    const holistic = holisticAt(merge, index);
    if (holistic.distinctSet !== value.distinctSet || holistic.kind === DISTINCT_COUNT) continue;
    if (holistic.rank >= merge.passed) merge.nextRank = min(merge.nextRank, holistic.rank);
    else if (holistic.rank >= merge.passed - value.occurrences)
      setWord(mergedColumn(merge, merge.layout.cellCount + 1 + index), row, keyOfValue(merge, value));
  }
}

function keyOfValue(merge: Merge, value: Cursor): usize {
  if (value.keyBytes > 0) return startOf(copyOfValue(merge, span(value.key, value.key + value.keyBytes)));
  const key = scratch(8);
  store<i64>(key, bigEndian(value.order));
  return key;
}

/** The same roundings as DuckDB's, so that the same value is picked. */
function rankOf(holistic: HolisticAggregate, count: f64): i64 {
  if (holistic.kind === DISCRETE_RANK) return <i64>max(count - floor(count - count * holistic.fraction), 1) - 1;
  const place = (count - 1) * holistic.fraction;
  return <i64>(holistic.kind === RANK_BELOW ? floor(place) : ceil(place));
}
