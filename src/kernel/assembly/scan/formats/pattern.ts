// Lines laid out by a server's own format text: a literal, and then fields, each ended by the literal after it.
// A field that must be an integer is checked here, but kept as text.

import { BACKSLASH, byteAt, COLON, COMMA, DOT, isBlank, isDigit, QUOTE, SPACE } from '../../base/ascii';
import { NULL, span, spanUnlessDash } from '../../base/cells';
import { distanceInWord, find, findFar, isEscaped, sameBytes, trimEnd } from '../../base/search';
import {
  A_LIST,
  A_TIME,
  AN_INTEGER,
  NO_INTEGER,
  NO_MATCH,
  NO_TIME,
  RECORD,
  WRAP_CERTAIN,
  WRAP_DOUBTFUL,
} from '../../codes';
import { readTime, timeEnd } from '../../time/read-time';
import { Scanner, scanner } from '../scanner';
import { readField, refuse, setField } from '../state';
import { mayBeWrapped, textInside } from '../wrappings';

@unmanaged
export class Step {
  field: i32;
  kind: i32;
  literal: usize;
  literalLength: usize;
  /** Whether a field of it has been longer than a vector. */
  isLong: bool;
}

export function configurePattern(target: Scanner, literal: usize, literalEnd: usize): void {
  target.prefix = literal;
  target.prefixLength = literalEnd - literal;
}

/** Only the last step may have an empty literal. */
export function addPatternStep(target: Scanner, field: i32, kind: i32, literal: usize, literalEnd: usize): void {
  const step = changetype<Step>(target.steps.append(offsetof<Step>()));
  step.field = field;
  step.kind = kind;
  step.isLong = false;
  step.literal = literal;
  step.literalLength = literalEnd - literal;
}

export function scanPattern(start: usize, end: usize, row: usize): i32 {
  if (!hasOpening(start, end)) return refuse(NO_MATCH, start);
  if (scanner.steps.length === 0) return RECORD;
  stepEnd = start + scanner.prefixLength;
  const last = changetype<Step>(scanner.steps.start + scanner.steps.length - offsetof<Step>());
  for (let next = scanner.steps.start; next < changetype<usize>(last); next += offsetof<Step>()) {
    const verdict = readStep(stepEnd, end, changetype<Step>(next), false, row);
    if (verdict !== RECORD) return verdict;
  }
  return isRead(last) ? readLastStep(stepEnd, end, last, row) : RECORD;
}

// @inline
export function hasOpening(start: usize, end: usize): bool {
  if (scanner.prefixLength > 0) return hasLiteral(start, end, scanner.prefix, scanner.prefixLength);
  const startsWithAddress = isDigit(byteAt(start)) && distanceInWord(start, DOT) < 4;
  return startsWithAddress || !hasPrefix(start, end);
}

/** A field of text would swallow a prefix. A client's name is no time, no file's name and no syslog header. */
function hasPrefix(start: usize, end: usize): bool {
  const isClient = changetype<Step>(scanner.steps.start).kind === A_LIST;
  if (!isClient && !mayBeWrapped(start, end)) return false;
  return textInside(isClient ? WRAP_CERTAIN | WRAP_DOUBTFUL : WRAP_CERTAIN, start, end) !== NULL;
}

/** Any text will do for a last field, so it is only read if it is wanted. */
// @inline
export function isRead(last: Step): bool {
  return last.kind === AN_INTEGER || last.kind === A_TIME || last.field <= scanner.lastWantedField;
}

export function readLastStep(at: usize, end: usize, step: Step, row: usize): i32 {
  const verdict = readStep(at, end, step, true, row);
  return verdict === RECORD && stepEnd < end && !isBlank(byteAt(stepEnd)) ? refuse(NO_MATCH, stepEnd) : verdict;
}

export let stepEnd: usize = 0;

export function readStep(at: usize, end: usize, step: Step, isLast: bool, row: usize): i32 {
  let cell = step.kind === A_TIME ? readTime(at, end) : NULL;
  const fieldEnd = cell !== NULL ? timeEnd : findFieldEnd(at, end, step, isLast);
  if (cell !== NULL ? !hasLiteral(fieldEnd, end, step.literal, step.literalLength) : fieldEnd === end) {
    // As in the built-in format, a last field that is cut short runs to the end of the line.
    if (!isLast || (cell !== NULL && fieldEnd < end)) return refuse(NO_MATCH, cell === NULL ? at : fieldEnd);
  }
  if (cell === NULL && spanUnlessDash(at, fieldEnd) !== NULL) {
    const textEnd = fieldEnd === end ? trimEnd(at, end) : fieldEnd;
    cell = readField(step.kind, at, textEnd);
    if (cell === NULL) return refuse(step.kind === A_TIME ? NO_TIME : NO_INTEGER, at);
    if (step.kind === AN_INTEGER) cell = span(at, textEnd);
  }
  setField(row, step.field, cell);
  stepEnd = fieldEnd + step.literalLength;
  return RECORD;
}

// @inline
function hasLiteral(at: usize, end: usize, literal: usize, length: usize): bool {
  return at + length <= end && sameBytes(at, literal, length);
}

/** The start of the step's literal, or the end of the line. The last one must also end a word. */
function findFieldEnd(start: usize, end: usize, step: Step, isLast: bool): usize {
  if (step.literalLength === 0) return step.kind === AN_INTEGER ? find(start, end, SPACE) : end;
  const first = byteAt(step.literal);
  for (let at = findFar(start, end, first); at < end; at = find(at + 1, end, first)) {
    const after = at + step.literalLength;
    if (endsField(start, at, end, first, step) && (!isLast || after >= end || isBlank(byteAt(after)))) return at;
  }
  return end;
}

// @inline
function endsField(start: usize, at: usize, end: usize, first: u32, step: Step): bool {
  if (step.literalLength > 1 && !hasLiteral(at, end, step.literal, step.literalLength)) return false;
  // What lies around the field is no part of it, and around the line there may be anything.
  const before = at > start ? byteAt(at - 1) : 0;
  if (before === BACKSLASH && first === QUOTE) return !isEscaped(start, at);
  if (step.kind !== A_LIST || first !== SPACE) return true;
  const isInList = before === COMMA || (before === COLON && at - 1 > start && byteAt(at - 2) === SPACE);
  return !isInList && !(at + 2 < end && byteAt(at + 1) === COLON && byteAt(at + 2) === SPACE);
}
