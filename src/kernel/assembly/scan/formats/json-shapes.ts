// A program writes its lines in a few shapes: the same keys in the same order, with other values. So the walk of a line
// is remembered as its steps, each the text before a value and where that value goes, and a line that repeats the
// texts needs only its values read. Shapes that start alike share steps, as a tree:
//
//   {"time":" ── ,"level":" ─┬─ ,"status": ── }
//                            └─ ,"error":" ── }

import { byteAt, QUOTE } from '../../base/ascii';
import { ByteList, copyBytes } from '../../base/memory';
import { matches16, sameBytes } from '../../base/search';
import { scanner } from '../scanner';
import { readScalar, readString } from './json-values';
import { beginKeyedRow } from './wanted-keys';

// What follows a step's text. A string's opening quote belongs to the text.
const STRING = 0;
const SCALAR = 1;
const LINE_END = 2;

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
  kind: i32;
  field: i32;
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
function textOf(step: Step): usize {
  return changetype<usize>(step) + offsetof<Step>();
}

// @inline
function fitsAt(step: Step, at: usize, end: usize): bool {
  const length = step.length;
  if (length > 16) return at + length <= end && sameBytes(at, textOf(step), length);
  return <usize>ctz(~matches16(at, v128.load(textOf(step)))) >= length && at + length <= end;
}

/** Fills the row if the line has a known shape. */
// @inline
export function readKnownShape(start: usize, end: usize, row: usize): bool {
  beginKeyedRow(row);
  let at = start;
  let step = changetype<Step | null>(scanner.firstStep);
  while (step) {
    const value = at + step.length;
    let after: usize = 0;
    if (fitsAt(step, at, end)) {
      if (step.kind === STRING) after = readString(value, end, row, step.field);
      else if (step.kind === SCALAR) after = readScalar(value, end, row, step.field);
      else if (value === end) return true;
    }
    if (after === 0) {
      step = step.other;
    } else {
      at = after;
      step = step.next;
    }
  }
  return false;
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
    step = stepAfter(step, at, value.start + <usize>isString, isString ? STRING : SCALAR, value.field);
    at = value.end;
  }
  if (step) stepAfter(step, at, end, LINE_END, 0);
  scanner.firstStep = changetype<usize>(root.next);
}

/** Finds or adds a step; null where there is no room for it. */
function stepAfter(before: Step, text: usize, textEnd: usize, kind: i32, field: i32): Step | null {
  const length = textEnd - text;
  let last: Step | null = null;
  let branches = 0;
  let known: Step | null = before.next;
  while (known) {
    if (known.kind === kind && known.length === length && fitsAt(known, text, textEnd)) return known;
    last = known;
    known = known.other;
    branches++;
  }
  if (branches === MOST_BRANCHES || scanner.shapes.used() + length > MOST_STEP_BYTES) return null;
  const step = changetype<Step>(scanner.shapes.take(offsetof<Step>() + length));
  step.next = null;
  step.other = null;
  step.length = length;
  step.kind = kind;
  step.field = field;
  copyBytes(textOf(step), text, length);
  if (last) last.other = step;
  else before.next = step;
  return step;
}
