// The keys that a query wants from JSON or logfmt lines. A nested key is looked up as its path and its own name.

import { NULL } from '../base/cells';
import { ByteList } from '../base/memory';
import { sameBytes } from '../base/search';
import { FIELD_STRIDE } from '../codes';
import { setField } from './state';

@unmanaged
class WantedKey {
  name: usize;
  length: usize;
  field: i32;
  wasSeen: i32;
}

const keys = new ByteList();
/** The fields of the keys that some line has had. Only these are cleared for each row, so other keys cost little. */
const seenFields = new ByteList();
let firstRow: usize = 0;
let lastRow: usize = 0;
/** A bit for each length of a wanted name, modulo 64: most other keys are told apart by that alone. */
let lengths: u64 = 0;
/** The names of the enclosing objects, each with a dot after it. */
export const path = new ByteList();
let watchesOthers = false;
const otherKey = new ByteList();

/** With `watch`, the first key that is not wanted is kept for the host. */
export function configureKeys(watch: bool): void {
  keys.length = 0;
  seenFields.length = 0;
  lengths = 0;
  otherKey.length = 0;
  watchesOthers = watch;
}

export function wantKey(name: usize, nameEnd: usize, field: i32): void {
  const key = changetype<WantedKey>(keys.append(offsetof<WantedKey>()));
  key.name = name;
  key.length = nameEnd - name;
  key.field = field;
  key.wasSeen = 0;
  lengths |= (<u64>1) << key.length;
}

export function keyWasSeen(index: usize): bool {
  return changetype<WantedKey>(keys.start + index * offsetof<WantedKey>()).wasSeen !== 0;
}

export function otherKeyStart(): usize {
  return otherKey.start;
}

export function otherKeyEnd(): usize {
  return otherKey.start + otherKey.length;
}

// @inline
export function beginKeyedRow(row: usize): void {
  path.length = 0;
  lastRow = row;
  for (let at = seenFields.start; at < seenFields.start + seenFields.length; at += 4)
    setField(row, load<i32>(at), NULL);
}

export function beginKeyedBatch(row: usize): void {
  firstRow = row;
}

/** Clears the fields of the keys that no line has had, in the rows before this one. */
export function endKeyedBatch(row: usize): void {
  for (let at = keys.start; at < keys.start + keys.length; at += offsetof<WantedKey>()) {
    const key = changetype<WantedKey>(at);
    if (key.wasSeen === 0) clearColumn(key.field, row);
  }
}

function clearColumn(field: i32, endRow: usize): void {
  const offset = <usize>field * FIELD_STRIDE;
  const nulls = i64x2.splat(NULL);
  for (let at = firstRow + offset; at < endRow + offset; at += 32) {
    v128.store(at, nulls);
    v128.store(at, nulls, 16);
  }
}

function noteSeen(key: WantedKey): void {
  key.wasSeen = 1;
  store<i32>(seenFields.append(4), key.field);
  clearColumn(key.field, lastRow + 8);
}

/** The field that wants this key of the current object, or 0. */
// @inline
export function fieldOfKey(name: usize, length: usize): i32 {
  return (lengths >>> (path.length + length)) & 1 ? lookUp(name, length) : 0;
}

function lookUp(name: usize, length: usize): i32 {
  for (let at = keys.start; at < keys.start + keys.length; at += offsetof<WantedKey>()) {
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
  if (watchesOthers) keepOtherKey(name, length);
}

function keepOtherKey(name: usize, length: usize): void {
  watchesOthers = false;
  memory.copy(otherKey.append(path.length), path.start, path.length);
  memory.copy(otherKey.append(length), name, length);
}
