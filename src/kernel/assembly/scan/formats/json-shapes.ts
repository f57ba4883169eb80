// A program writes its lines in a few shapes: the same keys in the same order, with other values. So the walk of a line
// is remembered as its steps, each the text before a value and where that value goes, and a line that repeats the
// texts needs only its values read. Shapes that start alike share steps, as a tree:
//
//   {"time":" ── ,"level":" ─┬─ ,"status": ── }
//                            └─ ,"error":" ── }

import { BACKSLASH, byteAt, QUOTE } from '../../base/ascii';
import { span } from '../../base/cells';
import { nonDigits16 } from '../../base/digits';
import { ByteList } from '../../base/memory';
import { continuesNumber } from '../../base/read-number';
import { bitsPast, eitherMatches16, eitherMatches32, hasText, repeated } from '../../base/search';
import { CURSOR_BYTES, CURSORS, Cursor, cursorAt, firstRow, giveUp, MISSED, noteMiss, rowsEnd } from '../cursors';
import { scanner } from '../scanner';
import { setField } from '../state';
import { readScalar, readString } from './json-values';
import { beginKeyedRows } from './wanted-keys';

// What follows a step's text. A string's opening quote belongs to the text.
const STRING = 0;
const SCALAR = 1;
const LINE_END = 2;
/** A step's text fits a vector, so a longer one takes several steps. */
const MORE_TEXT = 3;
const MOST_TEXT: usize = 16;

/** Logs whose keys are data would make the tree grow without end. */
const MOST_STEP_BYTES: usize = 256 * 1024;
const MOST_BRANCHES = 12;

/** The text follows the step in memory. */
@unmanaged
class Step {
  next: Step | null;
  /** Another step to try in this place. */
  other: Step | null;
  length: usize;
  /** The bits of a vector that lie past the text. */
  past: u32;
  kind: i32;
  field: i32;
  /** Whether a string of it has been longer than a vector. */
  isLong: bool;
}

@unmanaged
class NotedValue {
  start: usize;
  end: usize;
  field: i32;
}

/** Stands before the scanner's first step while a shape is learnt. */
const root = changetype<Step>(memory.data(offsetof<Step>()));
const noted = new ByteList();
let isLearnable = false;

// @inline
function textOf(step: Step): v128 {
  return v128.load(changetype<usize>(step), offsetof<Step>());
}

/** Reads the lines that have a known shape. */
export function passOverJson(last: usize): void {
  beginKeyedRows(firstRow, rowsEnd(last));
  let open = last;
  for (let next = CURSORS; next < open; next += CURSOR_BYTES) {
    while (next < open && cursorAt(next).at === 0) open = setAside(next, open);
  }
  followSteps(changetype<Step | null>(scanner.firstStep), CURSORS, open);
}

/** A pass over fewer lines than this takes longer to set up than it saves. */
const FEW_LINES: usize = 12;

/** Takes the cursors down the tree together. They part where their lines do. */
function followSteps(from: Step | null, first: usize, last: usize): void {
  let step = from;
  let open = last;
  while (step && open - first >= FEW_LINES * CURSOR_BYTES) {
    const fitting = takeStep(step, first, open);
    if (fitting === first) {
      step = step.other;
      continue;
    }
    if (fitting < open) followSteps(step.other, fitting, open);
    if (step.kind === LINE_END) return;
    open = fitting;
    step = step.next;
  }
  for (let next = first; next < open; next += CURSOR_BYTES) followAlone(step, cursorAt(next));
}

// @inline
function followAlone(from: Step | null, cursor: Cursor): void {
  let step = from;
  while (step) {
    if (!takeAnyValue(step, cursor)) step = step.other;
    else if (step.kind === LINE_END) return;
    else step = step.next;
  }
  giveUp(cursor);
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

export function beginShape(): void {
  noted.length = 0;
  isLearnable = scanner.shapes.used() < MOST_STEP_BYTES;
}

export function noteValue(start: usize, end: usize, field: i32): void {
  if (noted.length > MOST_STEP_BYTES) isLearnable = false;
  if (!isLearnable) return;
  const value = changetype<NotedValue>(noted.append(offsetof<NotedValue>()));
  value.start = start;
  value.end = end;
  value.field = field;
}

/** For a line whose walk does more than steps can, such as keeping a whole object. */
export function forgetShape(): void {
  isLearnable = false;
}

export function learnShape(start: usize, end: usize): void {
  root.next = changetype<Step | null>(scanner.firstStep);
  let step: Step | null = isLearnable ? root : null;
  let at = start;
  for (let next = noted.start; step && next < noted.start + noted.length; next += offsetof<NotedValue>()) {
    const value = changetype<NotedValue>(next);
    const isString = byteAt(value.start) === QUOTE;
    step = stepsAfter(step, at, value.start + <usize>isString, isString ? STRING : SCALAR, value.field);
    at = value.end;
  }
  if (step) stepsAfter(step, at, end, LINE_END, 0);
  scanner.firstStep = changetype<usize>(root.next);
}

/** Finds or adds the steps for a text, and gives the last; null where there is no room for them. */
function stepsAfter(before: Step, text: usize, textEnd: usize, kind: i32, field: i32): Step | null {
  let step: Step | null = before;
  let at = text;
  for (; step && textEnd - at > MOST_TEXT; at += MOST_TEXT) step = stepAfter(step, at, MOST_TEXT, MORE_TEXT, 0);
  return step ? stepAfter(step, at, textEnd - at, kind, field) : null;
}

function stepAfter(before: Step, text: usize, length: usize, kind: i32, field: i32): Step | null {
  let last: Step | null = null;
  let branches = 0;
  let known: Step | null = before.next;
  while (known) {
    if (known.kind === kind && known.length === length && hasText(text, textOf(known), known.past)) return known;
    last = known;
    known = known.other;
    branches++;
  }
  if (branches === MOST_BRANCHES || scanner.shapes.used() > MOST_STEP_BYTES) return null;
  const step = changetype<Step>(scanner.shapes.take(offsetof<Step>() + MOST_TEXT));
  step.next = null;
  step.other = null;
  step.length = length;
  step.past = bitsPast(length);
  step.kind = kind;
  step.field = field;
  step.isLong = false;
  v128.store(changetype<usize>(step), v128.load(text), offsetof<Step>());
  if (last) last.other = step;
  else before.next = step;
  return step;
}
