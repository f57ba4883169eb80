// Runs a scanner's passes over the rest of a slice, and hands their rows to the batch. See cursors.ts.

import { byteAt, CR, LF } from '../base/ascii';
import { endOf, NULL, span, startOf } from '../base/cells';
import { countOf, find } from '../base/search';
import {
  FIELD_STRIDE,
  LINE_FIELD,
  LINE_NUMBER_FIELD,
  RECORD,
  SCAN_ACCESS,
  SCAN_DELIMITED,
  SCAN_JSON,
  SCAN_PATTERN,
  SCAN_TELECOM,
  WRAP_NONE,
  WRITTEN_FIELD,
} from '../codes';
import { beginPasses, CURSOR_BYTES, CURSORS, cursorAt, firstRow, GIVEN_UP, giveUp } from './cursors';
import { passOverAccess } from './formats/access-passes';
import { passOverDelimited } from './formats/delimited-passes';
import { passOverJson } from './formats/json-passes';
import { passOverPattern } from './formats/pattern-passes';
import { scanTelecom } from './formats/telecom';
import { hasEscape, LINE_ENDS } from './line-ends';
import { isBare, wholeText } from './readings';
import { scanner } from './scanner';
import { fieldOf, setField } from './state';

/** The lines of the batch that the passes have been over. */
let firstLine: usize = 0;
export let passedLines: usize = 0;

export let hasPasses = false;
/** Whether some line of the slice has more than its text. */
let needsUnwrapping = false;

export function resetPasses(): void {
  const kind = scanner.kind;
  passedLines = 0;
  hasPasses =
    kind === SCAN_DELIMITED
      ? scanner.wrapper === WRAP_NONE
      : kind === SCAN_ACCESS || kind === SCAN_JSON || kind === SCAN_PATTERN || kind === SCAN_TELECOM;
}

/** Takes the lines from `start` that begin before `stop`. Their ends are those of the slice from `index` on. */
export function runPasses(start: usize, stop: usize, index: usize, endCount: usize, row: usize, line: usize): void {
  beginPasses(row);
  const last = openCursors(start, stop, LINE_ENDS + index * 4, LINE_ENDS + endCount * 4, row, line);
  firstLine = line;
  passedLines = line + (last - CURSORS) / CURSOR_BYTES;
  blankLines = 0;
  if (needsUnwrapping) unwrapTexts(last);
  if (scanner.kind === SCAN_ACCESS) passOverAccess(last);
  else if (scanner.kind === SCAN_JSON) passOverJson(last);
  else if (scanner.kind === SCAN_PATTERN) passOverPattern(last);
  else if (scanner.kind === SCAN_DELIMITED) passOverDelimited(last);
  else passOverTelecom(last);
  planRest(passedLines - line);
}

const LONGEST_REST: usize = 4096;
/** How many lines are to be scanned by themselves before the next passes, and how many were the last time. */
let restLeft: usize = 0;
let restLength: usize = 0;
/** Of the slice. They are given up too, but cost nothing. */
let blankLines: usize = 0;

/**
 * A line that is given up is read twice. So while there are many, the passes rest for longer and longer. JSON and
 * patterns are too slow without them.
 */
function planRest(lines: usize): void {
  const wasted = countOf(GIVEN_UP, GIVEN_UP + lines, 1) - blankLines;
  const isWorthIt = wasted <= lines / 16 + 4 || scanner.kind === SCAN_JSON || scanner.kind === SCAN_PATTERN;
  restLength = isWorthIt ? 0 : min(restLength * 2 + lines, LONGEST_REST);
  restLeft = restLength;
}

/** To be asked once for each line that the passes have not been over. */
// @inline
export function isResting(): bool {
  if (restLeft === 0) return false;
  restLeft--;
  return true;
}

function passOverTelecom(last: usize): void {
  for (let next = CURSORS; next < last; next += CURSOR_BYTES) {
    const cursor = cursorAt(next);
    if (cursor.at !== 0 && scanTelecom(cursor.at, cursor.end, cursor.row) !== RECORD) giveUp(cursor);
  }
}

/** Gives the end of the cursors. */
function openCursors(from: usize, stop: usize, firstEnd: usize, lastEnd: usize, toRow: usize, number: usize): usize {
  let next = CURSORS;
  let row = toRow;
  let line = number;
  needsUnwrapping = scanner.wrapper !== WRAP_NONE || hasEscape;
  for (let start = from, listed = firstEnd; listed < lastEnd && start < stop; listed += 4) {
    const end = load<usize>(listed);
    const cursor = cursorAt(next);
    cursor.at = start;
    cursor.end = end;
    cursor.row = row;
    setField(row, LINE_FIELD, span(start, end));
    setField(row, WRITTEN_FIELD, span(start, end));
    setField(row, LINE_NUMBER_FIELD, line++);
    if (!isBare(start, end)) needsUnwrapping = true;
    start = end + 1;
    if (byteAt(end) === CR && byteAt(start) === LF) {
      start++;
      listed += 4;
    }
    next += CURSOR_BYTES;
    row += 8;
  }
  return next;
}

function unwrapTexts(last: usize): void {
  for (let next = CURSORS; next < last; next += CURSOR_BYTES) {
    const cursor = cursorAt(next);
    if (scanner.wrapper === WRAP_NONE && !hasEscape && isBare(cursor.at, cursor.end)) continue;
    blankLines += usize(cursor.at === cursor.end);
    const text = wholeText(cursor.at, cursor.end);
    setField(cursor.row, LINE_FIELD, text);
    cursor.at = startOf(text);
    cursor.end = endOf(text);
    // A table's passes take the slice as it lies.
    if (text === NULL || (scanner.kind === SCAN_DELIMITED && text !== fieldOf(cursor.row, WRITTEN_FIELD)))
      giveUp(cursor);
  }
}

/** How many lines in a row, from this one on, the passes have found to be records. */
// @inline
export function recordsFrom(line: usize): usize {
  const mark = GIVEN_UP + (line - firstLine);
  return find(mark, mark + (passedLines - line), 1) - mark;
}

/** Puts those records in the rows from `row` on, and gives the end of the last one's line. */
export function keepRecords(line: usize, count: usize, row: usize): usize {
  const filled = firstRow + (line - firstLine) * 8;
  if (filled !== row) {
    for (let at = scanner.wanted.start; at < scanner.wanted.start + scanner.wanted.length; at += 4) {
      const column = load<usize>(at) * FIELD_STRIDE;
      // The cell that this may copy too many lands on a row that has been copied.
      for (let cell = column; cell < column + count * 8; cell += 16) v128.store(row + cell, v128.load(filled + cell));
    }
  }
  return endOf(fieldOf(row + (count - 1) * 8, WRITTEN_FIELD));
}
