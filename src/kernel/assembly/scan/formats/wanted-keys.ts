// The keys that a query wants from JSON or logfmt lines. A nested key is looked up as its path and its own name.

import { NULL } from '../../base/cells';
import { ByteList } from '../../base/memory';
import { sameBytes } from '../../base/search';
import { BATCH_ROWS, FIELD_STRIDE } from '../../codes';
import { MOST_SLICE_LINES } from '../line-ends';
import { Scanner, scanner } from '../scanner';
import { setField } from '../state';

@unmanaged
class WantedKey {
  name: usize;
  length: usize;
  field: i32;
  wasSeen: i32;
}

let firstRow: usize = 0;
let lastRow: usize = 0;
/** The names of the enclosing objects, each with a dot after it. */
export const path = new ByteList();

/** The first key that is not wanted is then kept for the host. */
export function watchOtherKeys(target: Scanner): void {
  target.watchesOthers = true;
}

export function wantKey(target: Scanner, name: usize, nameEnd: usize, field: i32): void {
  const key = changetype<WantedKey>(target.keys.append(offsetof<WantedKey>()));
  key.name = name;
  key.length = nameEnd - name;
  key.field = field;
  key.wasSeen = 0;
  target.keyLengths |= (<u64>1) << key.length;
}

export function keyWasSeen(target: Scanner, index: usize): bool {
  return changetype<WantedKey>(target.keys.start + index * offsetof<WantedKey>()).wasSeen !== 0;
}

export function otherKeyStart(target: Scanner): usize {
  return target.otherKey.start;
}

export function otherKeyEnd(target: Scanner): usize {
  return target.otherKey.start + target.otherKey.length;
}

// @inline
export function beginKeyedRow(row: usize): void {
  path.length = 0;
  lastRow = row;
  for (let at = scanner.seenFields.start; at < scanner.seenFields.start + scanner.seenFields.length; at += 4)
    setField(row, load<i32>(at), NULL);
}

export function beginKeyedRows(fromRow: usize, endRow: usize): void {
  for (let at = scanner.seenFields.start; at < scanner.seenFields.start + scanner.seenFields.length; at += 4)
    clearColumn(load<i32>(at), fromRow, endRow);
}

export function beginKeyedBatch(row: usize): void {
  firstRow = row;
}

/** Clears the fields of the keys that no line has had. Passes move cells from as many rows as lines, and one more. */
export function endKeyedBatch(lines: usize): void {
  const rows = min<usize>(lines, BATCH_ROWS) + 1;
  if (rows <= scanner.clearedRows) return;
  scanner.clearedRows = rows;
  for (let at = scanner.keys.start; at < scanner.keys.start + scanner.keys.length; at += offsetof<WantedKey>()) {
    const key = changetype<WantedKey>(at);
    if (key.wasSeen === 0) clearColumn(key.field, firstRow, firstRow + rows * 8);
  }
}

function clearColumn(field: i32, fromRow: usize, endRow: usize): void {
  const offset = <usize>field * FIELD_STRIDE;
  const nulls = i64x2.splat(NULL);
  for (let at = fromRow + offset; at < endRow + offset; at += 32) {
    v128.store(at, nulls);
    v128.store(at, nulls, 16);
  }
}

function noteSeen(key: WantedKey): void {
  key.wasSeen = 1;
  store<i32>(scanner.seenFields.append(4), key.field);
  // The passes may have filled rows ahead of this one.
  clearColumn(key.field, firstRow, min(lastRow + MOST_SLICE_LINES * 8, firstRow + BATCH_ROWS * 8));
}

/** The field that wants this key of the current object, or 0. */
// @inline
export function fieldOfKey(name: usize, length: usize): i32 {
  return (scanner.keyLengths >>> (path.length + length)) & 1 ? lookUp(name, length) : 0;
}

function lookUp(name: usize, length: usize): i32 {
  for (let at = scanner.keys.start; at < scanner.keys.start + scanner.keys.length; at += offsetof<WantedKey>()) {
    const key = changetype<WantedKey>(at);
    if (key.length !== path.length + length || !sameBytes(key.name + path.length, name, length)) continue;
    if (!sameBytes(key.name, path.start, path.length)) continue;
    if (key.wasSeen === 0) noteSeen(key);
    return key.field;
  }
  return 0;
}

// @inline
export function passOverKey(name: usize, length: usize): void {
  if (scanner.watchesOthers) keepOtherKey(name, length);
}

function keepOtherKey(name: usize, length: usize): void {
  scanner.watchesOthers = false;
  memory.copy(scanner.otherKey.append(path.length), path.start, path.length);
  memory.copy(scanner.otherKey.append(length), name, length);
}
