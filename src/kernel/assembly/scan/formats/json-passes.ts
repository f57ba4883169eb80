// The passes over JSON lines. They follow the steps that json-shapes.ts has learnt, and leave the rest to json.ts.

import { BACKSLASH, byteAt, QUOTE } from '../../base/ascii';
import { span } from '../../base/cells';
import { nonDigits16 } from '../../base/digits';
import { continuesNumber } from '../../base/read-number';
import { eitherMatches16, eitherMatches32, hasText, repeated } from '../../base/search';
import { CURSOR_BYTES, CURSORS, Cursor, cursorAt, firstRow, giveUp, MISSED, noteMiss, rowsEnd } from '../cursors';
import { scanner } from '../scanner';
import { setField } from '../state';
import { LINE_END, MORE_TEXT, Place, SCALAR, STRING, Step, textOf } from './json-shapes';
import { readScalar, readString } from './json-values';
import { beginKeyedRows } from './wanted-keys';

/** Reads the lines that have a known shape. */
export function passOverJson(last: usize): void {
  beginKeyedRows(firstRow, rowsEnd(last));
  let open = last;
  for (let next = CURSORS; next < open; next += CURSOR_BYTES) {
    while (next < open && cursorAt(next).at === 0) open = setAside(next, open);
  }
  if (scanner.firstPlace === 0) followEach(null, null, CURSORS, open);
  else followAll(changetype<Place>(scanner.firstPlace), CURSORS, open);
}

/** A pass over fewer lines than this takes longer to set up than it saves. */
const FEW_LINES: usize = 24;
/** Steps may go round in a circle, so only a line's length would bound the recursion. */
const MOST_DEPTH = 256;

/** Takes the cursors down the likeliest way, a value at a time. Those that stray join the others again at that value. */
function followAll(from: Place, first: usize, last: usize): void {
  let place = from;
  for (let open = last; open > first; ) {
    let step: Step | null = place.first;
    while (step && step.kind === MORE_TEXT) step = step.to.first;
    const goal = step && open - first >= FEW_LINES * CURSOR_BYTES ? step.to : null;
    open = followTo(place, place.first, goal, first, open, 0);
    if (goal) place = goal;
  }
}

/**
 * Tries a place's steps from this one on. Gives the end of the cursors that have reached the goal, which are put first.
 * The others are at the end of their lines, or given up.
 */
function followTo(place: Place, step: Step | null, goal: Place | null, first: usize, last: usize, depth: i32): usize {
  if (!step || last - first < FEW_LINES * CURSOR_BYTES || depth > MOST_DEPTH)
    return followEach(step, goal, first, last);
  const fitting = takeStep(step, first, last);
  const othersEnd = fitting === last ? last : followTo(place, step.other, goal, fitting, last, depth + 1);
  countUses(place, step, (fitting - first) / CURSOR_BYTES);
  let arrived = step.kind === LINE_END ? first : fitting;
  if (arrived > first && step.to !== goal) arrived = followTo(step.to, step.to.first, goal, first, fitting, depth + 1);
  if (arrived < fitting) memory.copy(arrived, fitting, othersEnd - fitting);
  return arrived + othersEnd - fitting;
}

function followEach(from: Step | null, goal: Place | null, first: usize, last: usize): usize {
  let arrived = first;
  for (let next = first; next < last; next += CURSOR_BYTES) {
    if (!followAlone(from, goal, cursorAt(next))) continue;
    v128.store(arrived, v128.load(next));
    arrived += CURSOR_BYTES;
  }
  return arrived;
}

/** Whether the cursor has reached the goal. */
// @inline
function followAlone(from: Step | null, goal: Place | null, cursor: Cursor): bool {
  let step: Step | null = from;
  while (step) {
    if (!takeAnyValue(step, cursor)) step = step.other;
    else if (step.kind === LINE_END) return false;
    else if (step.to === goal) return true;
    else step = step.to.first;
  }
  giveUp(cursor);
  return false;
}

/** Keeps the most used of a place's steps first. */
function countUses(place: Place, step: Step, lines: usize): void {
  step.uses += lines;
  let before = changetype<Step>(place.first);
  if (step.uses <= before.uses) return;
  while (before.other !== step) before = changetype<Step>(before.other);
  before.other = step.other;
  step.other = place.first;
  place.first = step;
}

/** Changes a cursor's place for the last one, and gives the end of the others. */
// @inline
function setAside(cursor: usize, last: usize): usize {
  const aside = v128.load(cursor);
  v128.store(cursor, v128.load(last - CURSOR_BYTES));
  v128.store(last - CURSOR_BYTES, aside);
  return last - CURSOR_BYTES;
}

/** Moves the cursors whose lines have the step, and gives their end. The others are put after them. */
function takeStep(step: Step, first: usize, last: usize): usize {
  let missed: usize;
  if (step.kind === STRING)
    missed = step.isLong ? takeLongStrings(step, first, last) : takeShortStrings(step, first, last);
  else if (step.kind === SCALAR) missed = takeWholeNumbers(step, first, last);
  else missed = takeTexts(step, first, last);
  let open = last;
  // From the back, so that setting one aside moves none that is still to come.
  for (; missed > MISSED; missed -= 4) {
    const next = load<usize>(missed - 4);
    if (!takeAnyValue(step, cursorAt(next))) open = setAside(next, open);
  }
  return open;
}

// @inline
function takeAnyValue(step: Step, cursor: Cursor): bool {
  const value = cursor.at + step.length;
  if (!hasText(cursor.at, textOf(step), step.past) || value > cursor.end) return false;
  let after = value;
  if (step.kind === STRING) after = readString(value, cursor.end, cursor.row, step.field);
  else if (step.kind === SCALAR) after = readScalar(value, cursor.end, cursor.row, step.field);
  else if (step.kind === LINE_END && value < cursor.end) return false;
  if (after > value + 16) step.isLong = true;
  if (after !== 0) cursor.at = after;
  return after !== 0;
}

// Each of these takes the step where that is simple, and gives the end of the list of the cursors that it missed.

function takeShortStrings(step: Step, first: usize, last: usize): usize {
  return takeStrings(step, first, last, false);
}

function takeLongStrings(step: Step, first: usize, last: usize): usize {
  return takeStrings(step, first, last, true);
}

// @inline
function takeStrings(step: Step, first: usize, last: usize, isLong: bool): usize {
  const text = textOf(step);
  const length = step.length;
  const past = step.past;
  const field = step.field;
  const quote = repeated(QUOTE);
  const backslash = repeated(BACKSLASH);
  let missed = MISSED;
  for (let next = first; next < last; next += CURSOR_BYTES) {
    const cursor = cursorAt(next);
    const at = cursor.at;
    const end = cursor.end;
    const value = at + length;
    let block = value;
    let marks = isLong ? eitherMatches32(block, quote, backslash) : eitherMatches16(block, quote, backslash);
    while (isLong && marks === 0 && block < end) {
      block += 32;
      marks = eitherMatches32(block, quote, backslash);
    }
    const close = block + ctz(marks);
    if (hasText(at, text, past) && (isLong || marks !== 0) && close < end && byteAt(close) === QUOTE) {
      cursor.at = close + 1;
      if (field !== 0) setField(cursor.row, field, span(value, close));
    } else {
      missed = noteMiss(missed, cursor);
    }
  }
  return missed;
}

function takeWholeNumbers(step: Step, first: usize, last: usize): usize {
  const text = textOf(step);
  const length = step.length;
  const past = step.past;
  const field = step.field;
  let missed = MISSED;
  for (let next = first; next < last; next += CURSOR_BYTES) {
    const cursor = cursorAt(next);
    const at = cursor.at;
    const value = at + length;
    const digits = <usize>ctz(nonDigits16(value));
    const after = value + digits;
    if (hasText(at, text, past) && digits - 1 < 15 && after < cursor.end && !continuesNumber(byteAt(after))) {
      cursor.at = after;
      if (field !== 0) setField(cursor.row, field, span(value, after));
    } else {
      missed = noteMiss(missed, cursor);
    }
  }
  return missed;
}

function takeTexts(step: Step, first: usize, last: usize): usize {
  const text = textOf(step);
  const length = step.length;
  const past = step.past;
  const endsLine = step.kind === LINE_END;
  let missed = MISSED;
  for (let next = first; next < last; next += CURSOR_BYTES) {
    const cursor = cursorAt(next);
    const at = cursor.at;
    const after = at + length;
    if (hasText(at, text, past) && (endsLine ? after === cursor.end : after <= cursor.end)) cursor.at = after;
    else missed = noteMiss(missed, cursor);
  }
  return missed;
}
