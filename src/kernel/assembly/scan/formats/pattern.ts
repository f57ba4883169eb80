// Lines laid out by a server's own format text: a literal, and then fields, each ended by the literal after it.
// A field that must be an integer is checked here, but kept as text.

import { BACKSLASH, byteAt, COLON, COMMA, DOT, isBlank, isDigit, QUOTE, SPACE } from '../../base/ascii';
import { NULL, span, spanUnlessDash } from '../../base/cells';
import { skipDigits } from '../../base/digits';
import { distanceInWord, find, findFar, isEscaped, sameBytes, trimEnd, within } from '../../base/search';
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
class Step {
  /** The literal's first eight bytes, and which of them it has. */
  word: u64;
  mask: u64;
  field: i32;
  kind: i32;
  literal: usize;
  literalLength: usize;
  /** How many of its fields were longer than a word, up to a few. */
  longFields: u32;
}

const FEW_FIELDS: u32 = 100;

export function configurePattern(target: Scanner, literal: usize, literalEnd: usize): void {
  target.prefix = literal;
  target.prefixLength = literalEnd - literal;
}

/** Only the last step may have an empty literal. */
export function addPatternStep(target: Scanner, field: i32, kind: i32, literal: usize, literalEnd: usize): void {
  const step = changetype<Step>(target.steps.append(offsetof<Step>()));
  step.field = field;
  step.kind = kind;
  step.longFields = 0;
  step.literal = literal;
  step.literalLength = literalEnd - literal;
  step.mask = within(<u64>-1, min<usize>(step.literalLength, 8) * 8);
  step.word = load<u64>(literal) & step.mask;
}

export function scanPattern(start: usize, end: usize, row: usize): i32 {
  if (scanner.prefixLength > 0 && !hasLiteral(start, end, scanner.prefix, scanner.prefixLength))
    return refuse(NO_MATCH, start);
  if (scanner.prefixLength === 0 && !startsWithAddress(start) && hasPrefix(start, end)) return refuse(NO_MATCH, start);
  let at = start + scanner.prefixLength;
  const last = scanner.steps.start + scanner.steps.length - offsetof<Step>();
  for (let next = scanner.steps.start; next < last; next += offsetof<Step>()) {
    const step = changetype<Step>(next);
    let fieldEnd = end;
    let time = NULL;
    if (step.kind === A_TIME) {
      time = readTime(at, end);
      if (time !== NULL) fieldEnd = timeEnd;
    } else if (step.kind === AN_INTEGER) {
      fieldEnd = skipDigits(at, end);
      if (fieldEnd - at - 1 >= 18) fieldEnd = end;
    } else {
      fieldEnd = findDelimiter(at, end, step);
      if (mayNotEnd(fieldEnd, step.kind)) fieldEnd = end;
    }
    // The first guess at the field's end is nearly always right.
    const after = fieldEnd + step.literalLength;
    if (after < end && (load<u64>(fieldEnd) & step.mask) === step.word && step.literalLength <= 8) {
      if (step.field <= scanner.lastWantedField)
        setField(row, step.field, time !== NULL ? time : spanUnlessDash(at, fieldEnd));
      at = after;
    } else {
      const verdict = readStep(at, end, step, false, row);
      if (verdict !== RECORD) return verdict;
      at = stepEnd;
    }
  }
  return scanner.steps.length === 0 ? RECORD : readLastStep(at, end, changetype<Step>(last), row);
}

// @inline
function startsWithAddress(start: usize): bool {
  return isDigit(byteAt(start)) && distanceInWord(start, DOT) < 4;
}

/** A field of text would swallow a prefix. A client's name is no time, no file's name and no syslog header. */
function hasPrefix(start: usize, end: usize): bool {
  const isClient = changetype<Step>(scanner.steps.start).kind === A_LIST;
  if (!isClient && !mayBeWrapped(start, end)) return false;
  return textInside(isClient ? WRAP_CERTAIN | WRAP_DOUBTFUL : WRAP_CERTAIN, start, end) !== NULL;
}

// @inline
function readLastStep(at: usize, end: usize, step: Step, row: usize): i32 {
  // Any text will do for a last field, so it is only read if it is wanted.
  if (step.kind !== AN_INTEGER && step.kind !== A_TIME && step.field > scanner.lastWantedField) return RECORD;
  const verdict = readStep(at, end, step, true, row);
  return verdict === RECORD && stepEnd < end && !isBlank(byteAt(stepEnd)) ? refuse(NO_MATCH, stepEnd) : verdict;
}

// @inline
function findDelimiter(at: usize, end: usize, step: Step): usize {
  const delimiter = <u32>step.word & 0xff;
  if (step.longFields < FEW_FIELDS) {
    const distance = distanceInWord(at, delimiter);
    if (distance < 8) return at + distance;
    step.longFields++;
  }
  return findFar(at, end, delimiter);
}

/** Whether a delimiter here could be escaped, or inside a list. */
// @inline
function mayNotEnd(at: usize, kind: i32): bool {
  const before = byteAt(at - 1);
  return (
    before === BACKSLASH || (kind === A_LIST && (before === COMMA || before === COLON || byteAt(at + 1) === COLON))
  );
}

let stepEnd: usize = 0;

function readStep(at: usize, end: usize, step: Step, isLast: bool, row: usize): i32 {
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
