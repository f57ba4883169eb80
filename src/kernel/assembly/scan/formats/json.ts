// One JSON object a line. The whole line is walked, so that a cut or broken one is never taken for a record, but only
// the wanted values are kept: strings unescaped, `null` as NULL, and all else as it is written.
//
// Each reader takes the start of a value and gives its end, or 0 after noting the fault.

import {
  byteAt,
  CLOSE_BRACE,
  CLOSE_BRACKET,
  COLON,
  COMMA,
  DOT,
  isWord,
  OPEN_BRACE,
  OPEN_BRACKET,
  QUOTE,
  startsWith,
} from '../../base/ascii';
import { lengthOf, NULL, span, startOf } from '../../base/cells';
import { writeUnsigned } from '../../base/digits';
import { JSON_ESCAPES, unescaped } from '../../base/escapes';
import { copyBytes } from '../../base/memory';
import { findQuote, skipBlanks } from '../../base/search';
import { BAD_JSON, HEADER, MAX_JSON_DEPTH, RECORD, TOO_DEEP, WRAP_DOCKER } from '../../codes';
import { refuse, setField } from '../state';
import { textInside } from '../wrappings';
import { beginShape, enterContainer, forgetShape, learnShape, leaveContainer, noteMember } from './json-shapes';
import { readScalar, readString } from './json-values';
import { beginKeyedRow, fieldOfKey, passOverKey, path } from './wanted-keys';

const INDEX_TEXT = memory.data(48);

let fault = BAD_JSON;
/** How many arrays or wanted objects enclose the value; the keys in those are no surprise. */
let coveredDepth = 0;

export function scanJson(start: usize, end: usize, row: usize): i32 {
  const open = skipBlanks(start, end);
  if (byteAt(open) !== OPEN_BRACE) {
    // An array with one object a line, as `--to json` writes it.
    return isWord(open, end, '[') || isWord(open, end, ']') ? HEADER : refuse(BAD_JSON, open);
  }
  // Docker's own objects never become a known shape, so only lines of a new shape are looked at.
  if (textInside(WRAP_DOCKER, start, end) !== NULL) return refuse(BAD_JSON, open);
  beginKeyedRow(row);
  beginShape();
  coveredDepth = 0;
  let after = readObject(open, end, row, 1);
  if (after === 0) return fault;
  if (after < end && byteAt(after) === COMMA) after++;
  after = skipBlanks(after, end);
  if (after !== end) return refuse(BAD_JSON, after);
  learnShape(start, end, !startsWith(open, end, '{"log":'));
  return RECORD;
}

function broken(reason: i32, at: usize): usize {
  fault = refuse(reason, at);
  return 0;
}

function readObject(open: usize, end: usize, row: usize, depth: i32): usize {
  let at = skipBlanks(open + 1, end);
  if (at < end && byteAt(at) === CLOSE_BRACE) return at + 1;
  while (at < end && byteAt(at) === QUOTE) {
    const close = findQuote(at + 1, end);
    const key = unescaped(at + 1, close, JSON_ESCAPES);
    at = skipBlanks(close + 1, end);
    if (at >= end || byteAt(at) !== COLON) break;
    at = readValue(skipBlanks(at + 1, end), end, row, depth, startOf(key), lengthOf(key), <i32>lengthOf(key));
    if (at === 0) return 0;
    at = skipBlanks(at, end);
    if (at >= end) break;
    if (byteAt(at) !== COMMA) return byteAt(at) === CLOSE_BRACE ? at + 1 : broken(BAD_JSON, at);
    at = skipBlanks(at + 1, end);
  }
  return broken(BAD_JSON, min(at, end));
}

/** Elements are named by their position: `tags.0`. */
function readArray(open: usize, end: usize, row: usize, depth: i32): usize {
  let at = skipBlanks(open + 1, end);
  if (at < end && byteAt(at) === CLOSE_BRACKET) return at + 1;
  for (let index: u64 = 0; at < end; index++) {
    at = readElement(at, end, row, depth, index);
    if (at === 0) return 0;
    at = skipBlanks(at, end);
    if (at >= end) break;
    if (byteAt(at) !== COMMA) return byteAt(at) === CLOSE_BRACKET ? at + 1 : broken(BAD_JSON, at);
    at = skipBlanks(at + 1, end);
  }
  return broken(BAD_JSON, end);
}

function readElement(at: usize, end: usize, row: usize, depth: i32, index: u64): usize {
  return readValue(at, end, row, depth, INDEX_TEXT, writeUnsigned(INDEX_TEXT, index) - INDEX_TEXT, ~(<i32>index));
}

/** `label` tells a key from an array's position, as in json-shapes.ts. */
function readValue(at: usize, end: usize, row: usize, depth: i32, name: usize, nameLength: usize, label: i32): usize {
  const field = fieldOfKey(name, nameLength);
  const first = byteAt(at);
  if (field === 0 && coveredDepth === 0 && first !== OPEN_BRACE) passOverKey(name, nameLength);
  if (first === OPEN_BRACE || first === OPEN_BRACKET) {
    enterContainer(name, label);
    const after = readNested(at, end, row, depth, name, nameLength, field !== 0);
    leaveContainer();
    if (field === 0 || after === 0) return after;
    setField(row, field, span(at, after));
    forgetShape();
    return after;
  }
  const after = first === QUOTE ? readString(at + 1, end, row, field) : readScalar(at, end, row, field);
  if (after === 0) return broken(BAD_JSON, min(at, end));
  noteMember(name, label, span(at, after), field);
  return after;
}

function readNested(
  open: usize,
  end: usize,
  row: usize,
  depth: i32,
  name: usize,
  length: usize,
  isWanted: bool,
): usize {
  if (depth >= MAX_JSON_DEPTH) return broken(TOO_DEEP, open);
  const isObject = byteAt(open) === OPEN_BRACE;
  const covers = <i32>(isWanted || !isObject);
  const step = path.append(length + 1);
  copyBytes(step, name, length);
  store<u8>(step + length, DOT);
  coveredDepth += covers;
  const after = isObject ? readObject(open, end, row, depth + 1) : readArray(open, end, row, depth + 1);
  coveredDepth -= covers;
  path.length -= length + 1;
  return after;
}
