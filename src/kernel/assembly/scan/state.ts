// What the line loop and the scanners share within one batch. What lasts longer is in scanner.ts.
//
// A scanner takes a line and the address of a row, fills the row's fields and gives a verdict. Fields are columns:
// field `n` of a row lies `n * FIELD_STRIDE` bytes after the row's address.

import { byteAt, CR, LF } from '../base/ascii';
import { NULL, span } from '../base/cells';
import { readUnsigned } from '../base/digits';
import { afterLastEither, findEither } from '../base/search';
import { A_TIME, AN_INTEGER, FIELD_STRIDE, FIRST_FIELD, MAX_LINE_BYTES, NO_DATE_ORDER } from '../codes';
import { timeOfText } from '../time/time-of-text';
import { scanner } from './scanner';

/** The end of the whole lines at hand. */
let chunkEnd: usize = 0;
let isLastChunk = false;
/** Where the line that was just refused went wrong. */
export let faultAt: usize = 0;
/** The end of a record that went on past its first line; 0 otherwise. */
export let continuedTo: usize = 0;

export function setChunk(end: usize, isLast: bool): void {
  chunkEnd = end;
  isLastChunk = isLast;
}

// @inline
export function setField(row: usize, field: i32, cell: i64): void {
  store<i64>(row + <usize>field * FIELD_STRIDE, cell);
}

// @inline
export function fieldOf(row: usize, field: i32): i64 {
  return load<i64>(row + <usize>field * FIELD_STRIDE);
}

// @inline
export function clearFields(row: usize, first: i32, last: i32): void {
  for (let field = first; field <= last; field++) setField(row, field, NULL);
}

/** All but those that every scanner fills. */
// @inline
export function clearWantedFields(row: usize): void {
  const wanted = scanner.wanted;
  for (let at = wanted.start + FIRST_FIELD * 4; at < wanted.start + wanted.length; at += 4)
    setField(row, load<i32>(at), NULL);
}

// @inline
export function refuse(reason: i32, at: usize): i32 {
  faultAt = at;
  return reason;
}

export function continueTo(end: usize): void {
  continuedTo = end;
}

/** How far a record that starts here may go on. */
export function recordLimit(start: usize): usize {
  return min(chunkEnd, start + MAX_LINE_BYTES);
}

/** Whether a record that is still open at the end of the chunk could end in input that is yet to come. */
export function mayGoOn(start: usize): bool {
  return !isLastChunk && chunkEnd < start + MAX_LINE_BYTES;
}

// @inline
export function nextLineStart(lineEnd: usize): usize {
  return lineEnd + 1 + <usize>(<u32>load<u16>(lineEnd) === (CR | (LF << 8)));
}

const BYTE_ORDER_MARK: u32 = 0xbfbbef;

export function skipNuls(from: usize, end: usize): usize {
  let at = from;
  while (at < end && byteAt(at) === 0) at++;
  return at;
}

/** Truncated files have NULs before a line, and joined ones a mark at each seam. */
// @inline
export function skipDebris(from: usize, end: usize): usize {
  const start = byteAt(from) === 0 ? skipNuls(from, end) : from;
  return start + 3 <= end && (load<u32>(start) & 0xffffff) === BYTE_ORDER_MARK ? start + 3 : start;
}

export function findLineEnd(from: usize): usize {
  return firstLineEnd(from, chunkEnd);
}

export function firstLineEnd(from: usize, end: usize): usize {
  return from < end ? findEither(from, end, LF, CR) : end;
}

export function afterLastLineEnd(start: usize, end: usize): usize {
  return start < end ? afterLastEither(start, end, LF, CR) : start;
}

/** A field's cell, or NULL where its text is not of the kind. */
// @inline
export function readField(kind: i32, start: usize, end: usize): i64 {
  if (kind === AN_INTEGER) return readUnsigned(start, end);
  return kind === A_TIME ? timeOfText(start, end, NO_DATE_ORDER) : span(start, end);
}
