// Lines laid out by a server's own format text: a literal, and then fields, each ended by the literal after it.
// A field that must be a number is checked here, but kept as text. Of several patterns, the first that fits holds.

import { BACKSLASH, byteAt, COLON, COMMA, DOT, isBlank, isDigit, PLUS, QUOTE, SPACE } from '../../base/ascii';
import { NULL, span, spanUnlessDash } from '../../base/cells';
import { findDecimal } from '../../base/read-number';
import { distanceInWord, find, findFar, isEscaped, sameBytes, skipBlanks, trimEnd } from '../../base/search';
import {
  A_DECIMAL,
  A_LIST,
  A_TIME,
  AN_INTEGER,
  NO_INTEGER,
  NO_MATCH,
  NO_TIME,
  PATTERN_NUMBER,
  RECORD,
  WRAP_CERTAIN,
  WRAP_DOUBTFUL,
} from '../../codes';
import { readTime, timeEnd } from '../../time/read-time';
import { Scanner, scanner } from '../scanner';
import { clearWantedFields, faultAt, readField, refuse, setField } from '../state';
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

@unmanaged
export class Pattern {
  prefix: usize;
  prefixLength: usize;
  /** Where its steps lie in the scanner's list, in bytes. It has at least one. */
  firstStep: usize;
  lastStep: usize;
}

/** The steps that are added next are its own. */
export function addPattern(target: Scanner, prefix: usize, prefixEnd: usize): void {
  const pattern = changetype<Pattern>(target.patterns.append(offsetof<Pattern>()));
  pattern.prefix = prefix;
  pattern.prefixLength = prefixEnd - prefix;
  pattern.firstStep = target.steps.length;
}

// @inline
export function patternCount(): usize {
  return scanner.patterns.length / offsetof<Pattern>();
}

// @inline
export function patternAt(number: usize): Pattern {
  return changetype<Pattern>(scanner.patterns.start + number * offsetof<Pattern>());
}

/** Only the last step may have an empty literal. */
export function addPatternStep(target: Scanner, field: i32, kind: i32, literal: usize, literalEnd: usize): void {
  const pattern = changetype<Pattern>(target.patterns.start + target.patterns.length - offsetof<Pattern>());
  pattern.lastStep = target.steps.length;
  const step = changetype<Step>(target.steps.append(offsetof<Step>()));
  step.field = field;
  step.kind = kind;
  step.isLong = false;
  step.literal = literal;
  step.literalLength = literalEnd - literal;
}

/** A line that fits none is refused for the pattern that it followed furthest. */
export function scanPattern(start: usize, end: usize, row: usize): i32 {
  if (patternCount() === 1) return scanOnePattern(patternAt(0), start, end, row);
  let reason = NO_MATCH;
  let furthest = start;
  for (let number: usize = 0; number < patternCount(); number++) {
    beginTry(row, number);
    const verdict = scanOnePattern(patternAt(number), start, end, row);
    if (verdict === RECORD) return RECORD;
    if (faultAt > furthest) reason = verdict;
    furthest = max(furthest, faultAt);
  }
  return refuse(reason, furthest);
}

/** Patterns share the fields of the same variables, and those that one lacks are NULL. */
export function beginTry(row: usize, number: usize): void {
  clearWantedFields(row);
  setField(row, PATTERN_NUMBER, number);
}

function scanOnePattern(pattern: Pattern, start: usize, end: usize, row: usize): i32 {
  if (!hasOpening(pattern, start, end)) return refuse(NO_MATCH, start);
  stepEnd = start + pattern.prefixLength;
  const last = changetype<Step>(scanner.steps.start + pattern.lastStep);
  for (let next = scanner.steps.start + pattern.firstStep; next < changetype<usize>(last); next += offsetof<Step>()) {
    const verdict = readStep(stepEnd, end, changetype<Step>(next), false, row);
    if (verdict !== RECORD) return verdict;
  }
  return isRead(last) ? readLastStep(stepEnd, end, last, row) : RECORD;
}

// @inline
export function hasOpening(pattern: Pattern, start: usize, end: usize): bool {
  if (pattern.prefixLength > 0) return hasLiteral(start, end, pattern.prefix, pattern.prefixLength);
  const startsWithAddress = isDigit(byteAt(start)) && distanceInWord(start, DOT) < 4;
  return startsWithAddress || !hasPrefix(pattern, start, end);
}

/** A field of text would swallow a prefix. A client's name is no time, no file's name and no syslog header. */
function hasPrefix(pattern: Pattern, start: usize, end: usize): bool {
  const isClient = changetype<Step>(scanner.steps.start + pattern.firstStep).kind === A_LIST;
  if (!isClient && !mayBeWrapped(start, end)) return false;
  return textInside(isClient ? WRAP_CERTAIN | WRAP_DOUBTFUL : WRAP_CERTAIN, start, end) !== NULL;
}

/** Any text will do for a last field, so it is only read if it is wanted. */
// @inline
export function isRead(last: Step): bool {
  return (
    last.kind === AN_INTEGER || last.kind === A_TIME || last.kind === A_DECIMAL || last.field <= scanner.lastWantedField
  );
}

export function readLastStep(at: usize, end: usize, step: Step, row: usize): i32 {
  const verdict = readStep(at, end, step, true, row);
  return verdict === RECORD && stepEnd < end && !isBlank(byteAt(stepEnd)) ? refuse(NO_MATCH, stepEnd) : verdict;
}

export let stepEnd: usize = 0;

export function readStep(at: usize, end: usize, step: Step, isLast: bool, row: usize): i32 {
  if (step.kind === A_DECIMAL) return readDecimalStep(skipBlanks(at, end), end, step, isLast, row);
  let cell = step.kind === A_TIME ? readTime(at, end) : NULL;
  const fieldEnd = cell !== NULL ? timeEnd : findFieldEnd(at, end, step, isLast);
  if (cell !== NULL ? !hasLiteral(fieldEnd, end, step.literal, step.literalLength) : fieldEnd === end) {
    // As in the built-in format, a last field that is cut short runs to the end of the line.
    if (!isLast || (cell !== NULL && fieldEnd < end)) return refuse(NO_MATCH, cell === NULL ? at : fieldEnd);
  }
  if (cell === NULL && spanUnlessDash(at, fieldEnd) !== NULL) {
    const textEnd = fieldEnd === end ? trimEnd(at, end) : fieldEnd;
    // HAProxy puts a plus before a count that is not final.
    cell = readField(step.kind, at + usize(step.kind === AN_INTEGER && byteAt(at) === PLUS), textEnd);
    if (cell === NULL) return refuse(step.kind === A_TIME ? NO_TIME : NO_INTEGER, at);
    if (step.kind === AN_INTEGER) cell = span(at, textEnd);
  }
  setField(row, step.field, cell);
  stepEnd = fieldEnd + step.literalLength;
  return RECORD;
}

/** Its literal may be its unit, so that is needed even in the last step. */
function readDecimalStep(at: usize, end: usize, step: Step, isLast: bool, row: usize): i32 {
  const fieldEnd = step.literalLength === 0 ? find(at, end, SPACE) : findFieldEnd(at, end, step, isLast);
  const cell = spanUnlessDash(at, fieldEnd);
  if (fieldEnd + step.literalLength > end) return refuse(NO_MATCH, at);
  if (cell !== NULL && !findDecimal(at, fieldEnd)) return refuse(NO_INTEGER, at);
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
