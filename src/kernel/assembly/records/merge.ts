// Merges runs into batches of rows. Records with one key combine into one row. Their members are then merged in
// order and counted as they pass, so a group of any size needs no memory.

import { batchRows } from '../base/batch-size';
import { cellAt, columnAt, lengthOf, NULL, setCell, setWord, span, startOf } from '../base/cells';
import { ByteList, copyBytes, scratch } from '../base/memory';
import { compareBytes } from '../base/search';
import { DISCRETE_RANK, DISTINCT_COUNT, RANK_BELOW, SUM_BODY, SUM_HEAD } from '../codes';
import { combine } from './aggregates';
import { Cursor } from './cursors';
import { sameKey } from './keys';
import { Queue } from './queue';
import { cellsOf, Layout } from './store';
import { mergeSum } from './sums';

/** A batch ends early after this much text, so that long rows do not add up. */
const BATCH_BYTES: usize = 1024 * 1024;

/** One figure to take from a set of members. */
@unmanaged
class Measure {
  fraction: f64;
  /** For the group at hand: the place, from 0, of the value to take. */
  rank: i64;
  kind: i32;
  memberSet: usize;
  /** The group's cell that counts the set's values. */
  countCell: usize;
}

const groups = new Queue();
const members = new Queue();
const measures = new ByteList();
const memberKey = new ByteList();
let layout = changetype<Layout>(0);
let upper: usize = 0;
let upperBytes: usize = 0;
/** | keys | a column for each cell | a column for each measure |, `stride` apart. */
let output: usize = 0;
let stride: usize = 0;
/** The bytes of text cells and of picked members in the batch at hand. */
let valueBytes: usize = 0;

export function beginMerge(recordLayout: Layout, runs: usize): void {
  layout = recordLayout;
  groups.reset(runs);
  members.reset(runs);
  measures.length = 0;
  upper = 0;
}

/** Adds a run, from its first key that is not below `lower`. */
export function addRun(run: usize, bufferBytes: usize, lower: usize, lowerEnd: usize): void {
  const cursor = new Cursor(run, bufferBytes, layout.keyOffset);
  let hasRecord = cursor.start();
  while (
    hasRecord &&
    (cursor.memberSet !== 0 || compareBytes(cursor.key, cursor.keyBytes, lower, lowerEnd - lower) < 0)
  ) {
    hasRecord = cursor.advance();
  }
  if (hasRecord) groups.place(cursor);
  else cursor.destroy();
}

export function stopMergeAt(key: usize, keyEnd: usize): void {
  upper = key;
  upperBytes = keyEnd - key;
}

export function addMeasure(kind: i32, set: usize, countCell: usize, fraction: f64): void {
  const measure = changetype<Measure>(measures.append(offsetof<Measure>()));
  measure.kind = kind;
  measure.memberSet = set + 1;
  measure.countCell = countCell;
  measure.fraction = fraction;
}

/**
 * A column of the last batch. Column 0 lists the addresses of the keys. A rank's column lists those of the encoded
 * values, or 0 for a group with none.
 */
// @inline
export function mergedColumn(index: usize): usize {
  return output + index * stride;
}

/** Gives the number of rows: 0 at the end. */
export function mergeBatch(): usize {
  // The extra cache line keeps the columns from sharing cache sets.
  stride = batchRows * 8 + 64;
  output = scratch((1 + layout.cellCount + measureCount()) * stride);
  let rows: usize = 0;
  let keyBytes: usize = 0;
  valueBytes = 0;
  while (rows < batchRows && keyBytes + valueBytes < BATCH_BYTES && !groups.isEmpty()) {
    const first = groups.first();
    if (upper !== 0 && compareBytes(first.key, first.keyBytes, upper, upperBytes) >= 0) break;
    keyBytes += first.keyBytes;
    mergeGroup(first, rows);
    if (measures.length > 0) mergeMembers(rows);
    rows++;
  }
  return rows;
}

// @inline
function mergeGroup(first: Cursor, row: usize): void {
  const keyBytes = first.keyBytes;
  const order = first.order;
  const key = copyOut(first.key, keyBytes);
  setWord(output, row, key);
  for (let index: usize = 0; index < layout.cellCount; index++) {
    const cell = cellAt(cellsOf(first.record), index);
    const isText = layout.hasText && layout.holdsSpan(first.record, index);
    setCell(mergedColumn(1 + index), row, isText ? copyOfValue(textIn(first.record, cell)) : cell);
  }
  advanceFirst(groups);
  while (!groups.isEmpty()) {
    const next = groups.first();
    if (next.order !== order || next.keyBytes !== keyBytes || !sameKey(next.key, key, keyBytes)) break;
    for (let index: usize = 0; index < layout.cellCount; index++) {
      const column = columnAt(layout.columns, index);
      const cell = cellAt(cellsOf(next.record), index);
      const isText = layout.holdsSpan(next.record, index);
      const value = isText ? textIn(next.record, cell) : cell;
      const merged = mergedColumn(1 + index);
      if (column.flags === SUM_BODY) {
        mergeSum(mergedColumn(index), merged, row, cellAt(cellsOf(next.record), index - 1), value);
      } else if (column.flags !== SUM_HEAD) {
        const before = cellAt(merged, row);
        const after = combine(column.flags, column.type, before, value);
        setCell(merged, row, isText && after !== before ? copyOfValue(after) : after);
      }
    }
    advanceFirst(groups);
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

function copyOfValue(cell: i64): i64 {
  if (cell === NULL) return NULL;
  valueBytes += lengthOf(cell);
  const text = copyOut(startOf(cell), lengthOf(cell));
  return span(text, text + lengthOf(cell));
}

/** Moves a queue's first cursor on, and into the queue that its next record belongs in. */
function advanceFirst(queue: Queue): void {
  const cursor = queue.first();
  const hasRecord = cursor.advance();
  const home = cursor.memberSet === 0 ? groups : members;
  if (!hasRecord || home !== queue) queue.remove(cursor);
  if (hasRecord) home.place(cursor);
  else cursor.destroy();
}

// @inline
function measureCount(): usize {
  return measures.length / offsetof<Measure>();
}

// @inline
function measureAt(index: usize): Measure {
  return changetype<Measure>(measures.start + index * offsetof<Measure>());
}

function mergeMembers(row: usize): void {
  const results = layout.cellCount + 1;
  for (let index: usize = 0; index < measureCount(); index++) {
    const measure = measureAt(index);
    if (measure.kind === DISTINCT_COUNT) {
      setCell(mergedColumn(results + index), row, 0);
    } else {
      measure.rank = rankOf(measure, <f64>cellAt(mergedColumn(1 + measure.countCell), row));
      setWord(mergedColumn(results + index), row, 0);
    }
  }
  let set: usize = 0;
  let passed: i64 = 0;
  while (!members.isEmpty()) {
    const member = members.first();
    const isNewSet = member.memberSet !== set;
    const isNewValue =
      isNewSet || member.keyBytes !== memberKey.length || !sameKey(member.key, memberKey.start, member.keyBytes);
    if (isNewSet) passed = 0;
    set = member.memberSet;
    const occurrences = cellAt(cellsOf(member.record), 0);
    for (let index: usize = 0; index < measureCount(); index++) {
      const measure = measureAt(index);
      const column = mergedColumn(results + index);
      if (measure.memberSet !== set) continue;
      if (measure.kind === DISTINCT_COUNT) setCell(column, row, cellAt(column, row) + <i64>isNewValue);
      else if (<u64>(measure.rank - passed) < <u64>occurrences)
        setWord(column, row, startOf(copyOfValue(span(member.key, member.key + member.keyBytes))));
    }
    passed += occurrences;
    memberKey.length = 0;
    copyBytes(memberKey.append(member.keyBytes), member.key, member.keyBytes);
    advanceFirst(members);
  }
}

/** The same roundings as DuckDB's, so that the same value is picked. */
function rankOf(measure: Measure, count: f64): i64 {
  if (measure.kind === DISCRETE_RANK) return <i64>max(count - floor(count - count * measure.fraction), 1) - 1;
  const place = (count - 1) * measure.fraction;
  return <i64>(measure.kind === RANK_BELOW ? floor(place) : ceil(place));
}
