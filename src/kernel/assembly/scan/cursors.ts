// Within one line each search must wait for the one before, and the processor idles. So a scanner reads a slice in
// passes: each takes one small step on every line, and the steps of many lines overlap. A cursor keeps a line's place.
//
// Passes only ever find records. They give up on any other line, which is then scanned by itself, in its turn.

import { MOST_SLICE_LINES } from './line-ends';

@unmanaged
export class Cursor {
  /** How far the text has been read, and its end. Both are 0 once it is given up. */
  at: usize;
  end: usize;
  row: usize;
  /** What one pass leaves for the next. */
  note: usize;
}

export const CURSOR_BYTES: usize = 16;
export const CURSORS = memory.data(<i32>(MOST_SLICE_LINES * CURSOR_BYTES), 16);
/** A byte for each line, which is 1 where it was given up. */
export const GIVEN_UP = memory.data(<i32>MOST_SLICE_LINES + 64, 16);

/** The passes take each line for a record, so they fill one row after another from this one. */
export let firstRow: usize = 0;

export function beginPasses(row: usize): void {
  firstRow = row;
  memory.fill(GIVEN_UP, 0, MOST_SLICE_LINES);
}

/** The end of the rows of the cursors before `last`. */
// @inline
export function rowsEnd(last: usize): usize {
  return firstRow + ((last - CURSORS) / CURSOR_BYTES) * 8;
}

// @inline
export function cursorAt(address: usize): Cursor {
  return changetype<Cursor>(address);
}

// @inline
export function giveUp(cursor: Cursor): void {
  cursor.at = 0;
  cursor.end = 0;
  store<u8>(GIVEN_UP + ((cursor.row - firstRow) >>> 3), 1);
}

// @inline
export function takeUpAgain(cursor: Cursor, start: usize, end: usize): void {
  cursor.at = start;
  cursor.end = end;
  store<u8>(GIVEN_UP + ((cursor.row - firstRow) >>> 3), 0);
}

/** A call in a pass would cost it its registers. So it lists the cursors that need more, and they are seen to after it. */
export const MISSED = memory.data(<i32>MOST_SLICE_LINES * 4, 16);

/** Takes and gives the end of the list. */
// @inline
export function noteMiss(listEnd: usize, cursor: Cursor): usize {
  store<usize>(listEnd, changetype<usize>(cursor));
  return listEnd + 4;
}
