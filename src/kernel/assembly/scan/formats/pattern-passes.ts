// The passes over the lines of a pattern: one for each step. A field nearly always ends at the first place where it
// could, so each pass guesses that, and leaves its misses to pattern.ts.

import { BACKSLASH, byteAt, COLON, COMMA, QUOTE, SPACE } from '../../base/ascii';
import { endOf, NULL, spanUnlessDash, startOf } from '../../base/cells';
import { nonDigits16 } from '../../base/digits';
import { bitsPast, hasText, matches16, matches64, repeated } from '../../base/search';
import { A_DECIMAL, A_LIST, A_TIME, AN_INTEGER, ANY_TEXT, LINE_FIELD, RECORD } from '../../codes';
import { readTime, timeEnd } from '../../time/read-time';
import { CURSOR_BYTES, CURSORS, cursorAt, giveUp, MISSED, noteMiss, takeUpAgain } from '../cursors';
import { isWanted, scanner } from '../scanner';
import { fieldOf, setField } from '../state';
import {
  beginTry,
  hasOpening,
  isRead,
  Pattern,
  patternAt,
  patternCount,
  readLastStep,
  readStep,
  Step,
  stepEnd,
} from './pattern';

export function passOverPattern(last: usize): void {
  if (patternCount() === 1) takePattern(patternAt(0), last);
  else takeEachPattern(last);
}

/** Each pattern gets the lines that those before it have given up. A cursor's note says whether its line is one. */
function takeEachPattern(last: usize): void {
  for (let number: usize = 0; number < patternCount(); number++) {
    let hasLines = false;
    for (let next = CURSORS; next < last; next += CURSOR_BYTES) {
      const cursor = cursorAt(next);
      cursor.note = usize(number === 0 ? cursor.at !== 0 : cursor.note !== 0 && cursor.at === 0);
      cursor.at = cursor.end = 0;
      if (cursor.note === 0) continue;
      takeUpAgain(cursor, startOf(fieldOf(cursor.row, LINE_FIELD)), endOf(fieldOf(cursor.row, LINE_FIELD)));
      beginTry(cursor.row, number);
      hasLines = true;
    }
    if (!hasLines) return;
    takePattern(patternAt(number), last);
  }
}

function takePattern(pattern: Pattern, last: usize): void {
  takeOpenings(pattern, last);
  const lastStep = scanner.steps.start + pattern.lastStep;
  for (let step = scanner.steps.start + pattern.firstStep; step < lastStep; ) {
    const count = countAlike(step, lastStep);
    takeSteps(step, count, last);
    step += count * offsetof<Step>();
  }
  if (isRead(changetype<Step>(lastStep))) takeLastStep(changetype<Step>(lastStep), last);
}

function takeOpenings(pattern: Pattern, last: usize): void {
  for (let next = CURSORS; next < last; next += CURSOR_BYTES) {
    const cursor = cursorAt(next);
    if (cursor.at === 0) continue;
    if (hasOpening(pattern, cursor.at, cursor.end)) cursor.at += pattern.prefixLength;
    else giveUp(cursor);
  }
}

function takeLastStep(step: Step, last: usize): void {
  for (let next = CURSORS; next < last; next += CURSOR_BYTES) {
    const cursor = cursorAt(next);
    if (cursor.at !== 0 && readLastStep(cursor.at, cursor.end, step, cursor.row) !== RECORD) giveUp(cursor);
  }
}

/** Whether its field is any text up to one byte, which nothing escapes. */
// @inline
function isPlain(step: Step): bool {
  return step.kind === ANY_TEXT && step.literalLength === 1 && byteAt(step.literal) !== QUOTE;
}

/** One pass takes a row of plain steps that have the same delimiter, if it need not keep their fields. */
function countAlike(first: usize, end: usize): usize {
  const delimiter = byteAt(changetype<Step>(first).literal);
  let count: usize = 0;
  for (let next = first; next < end; next += offsetof<Step>(), count++) {
    const step = changetype<Step>(next);
    if (!isPlain(step) || isWanted(step.field) || byteAt(step.literal) !== delimiter) break;
  }
  return max<usize>(count, 1);
}

function takeSteps(first: usize, count: usize, last: usize): void {
  const step = changetype<Step>(first);
  let missed: usize;
  if (step.kind === A_TIME) missed = takeTimes(step, last);
  else if (step.kind === AN_INTEGER) missed = takeIntegers(step, last);
  else if (step.kind === A_DECIMAL) missed = missAll(last);
  else if (step.isLong) missed = count > 1 ? skipLongTexts(step, count, last) : takeLongTexts(step, last);
  else if (isPlain(step) && !isWanted(step.field)) missed = skipShortTexts(step, count, last);
  else missed = takeShortTexts(step, last);
  for (let entry = MISSED; entry < missed; entry += 4) {
    const cursor = cursorAt(load<usize>(entry));
    const start = cursor.at;
    for (let next = first; cursor.at !== 0 && next < first + count * offsetof<Step>(); next += offsetof<Step>()) {
      if (readStep(cursor.at, cursor.end, changetype<Step>(next), false, cursor.row) === RECORD) cursor.at = stepEnd;
      else giveUp(cursor);
    }
    if (cursor.at > start + 16) step.isLong = true;
  }
}

// Each of these gives the end of the list of the cursors that it missed. Short texts are those within one vector.

function missAll(last: usize): usize {
  let missed = MISSED;
  for (let next = CURSORS; next < last; next += CURSOR_BYTES) missed = noteMiss(missed, cursorAt(next));
  return missed;
}

function skipShortTexts(step: Step, count: usize, last: usize): usize {
  return skipTexts(step, count, last, false);
}

function skipLongTexts(step: Step, count: usize, last: usize): usize {
  return skipTexts(step, count, last, true);
}

// @inline
function skipTexts(step: Step, count: usize, last: usize, isLong: bool): usize {
  const delimiter = repeated(byteAt(step.literal));
  let missed = MISSED;
  for (let next = CURSORS; next < last; next += CURSOR_BYTES) {
    const cursor = cursorAt(next);
    const start = cursor.at;
    let places: u64 = isLong ? matches64(start, delimiter) : matches16(start, delimiter);
    for (let left = count; left > 1; left--) places &= places - 1;
    const fieldEnd = start + <usize>ctz(places);
    if (places !== 0 && fieldEnd < cursor.end) cursor.at = fieldEnd + 1;
    else missed = noteMiss(missed, cursor);
  }
  return missed;
}

function takeTimes(step: Step, last: usize): usize {
  return takeFields(step, last, A_TIME, false);
}

function takeIntegers(step: Step, last: usize): usize {
  return takeFields(step, last, AN_INTEGER, false);
}

function takeShortTexts(step: Step, last: usize): usize {
  return takeFields(step, last, ANY_TEXT, false);
}

function takeLongTexts(step: Step, last: usize): usize {
  return takeFields(step, last, ANY_TEXT, true);
}

// @inline
function takeFields(step: Step, last: usize, kind: i32, isLong: bool): usize {
  const field = isWanted(step.field) ? step.field : 0;
  const length = step.literalLength;
  const literal = v128.load(step.literal);
  // No vector equals a longer literal.
  const past = length > 16 ? 0x10000 : bitsPast(length);
  const delimiter = repeated(byteAt(step.literal));
  const isList = step.kind === A_LIST && byteAt(step.literal) === SPACE;
  let missed = MISSED;
  for (let next = CURSORS; next < last; next += CURSOR_BYTES) {
    const cursor = cursorAt(next);
    const start = cursor.at;
    const end = cursor.end;
    let time = NULL;
    let fieldEnd = start;
    let places: u64 = 0;
    if (kind === A_TIME) {
      if (start !== 0) time = readTime(start, end);
      fieldEnd = timeEnd;
    } else if (kind === AN_INTEGER) {
      fieldEnd += ctz(nonDigits16(start));
    } else {
      places = isLong ? matches64(start, delimiter) : matches16(start, delimiter);
      while (isLong && places === 0 && fieldEnd + 64 < end) {
        fieldEnd += 64;
        places = matches64(fieldEnd, delimiter);
      }
      fieldEnd += <usize>ctz(places);
    }
    if (
      (kind === A_TIME ? time !== NULL : kind === AN_INTEGER ? fieldEnd - start - 1 < 15 : places !== 0) &&
      fieldEnd + length <= end &&
      hasText(fieldEnd, literal, past) &&
      (kind !== ANY_TEXT || !mayGoOn(fieldEnd, isList))
    ) {
      cursor.at = fieldEnd + length;
      if (field !== 0) setField(cursor.row, field, kind === A_TIME ? time : spanUnlessDash(start, fieldEnd));
    } else {
      missed = noteMiss(missed, cursor);
    }
  }
  return missed;
}

/** Whether a delimiter here could be escaped, or inside a list. */
// @inline
function mayGoOn(at: usize, isList: bool): bool {
  const before = byteAt(at - 1);
  return before === BACKSLASH || (isList && (before === COMMA || before === COLON || byteAt(at + 1) === COLON));
}
