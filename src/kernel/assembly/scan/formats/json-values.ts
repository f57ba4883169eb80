// JSON values that hold no others. Each reader sets the field, unless that is 0, and gives the value's end, or 0.

import { BACKSLASH, byteAt, QUOTE, startsWith } from '../../base/ascii';
import { NULL, span } from '../../base/cells';
import { JSON_ESCAPES, unescaped } from '../../base/escapes';
import { skipJsonNumber } from '../../base/read-number';
import { findEither, findQuote } from '../../base/search';
import { setField } from '../state';

/** `text` is the place after the opening quote. */
// @inline
export function readString(text: usize, end: usize, row: usize, field: i32): usize {
  const mark = findEither(text, end, QUOTE, BACKSLASH);
  if (byteAt(mark) !== QUOTE || mark >= end) return readEscapedString(text, end, row, field);
  if (field !== 0) setField(row, field, span(text, mark));
  return mark + 1;
}

function readEscapedString(text: usize, end: usize, row: usize, field: i32): usize {
  const close = findQuote(text, end);
  if (close >= end) return 0;
  if (field !== 0) setField(row, field, unescaped(text, close, JSON_ESCAPES));
  return close + 1;
}

// @inline
export function readScalar(at: usize, end: usize, row: usize, field: i32): usize {
  const after = skipJsonNumber(at, end);
  if (after === at) return readWord(at, end, row, field);
  if (field !== 0) setField(row, field, span(at, after));
  return after;
}

function readWord(at: usize, end: usize, row: usize, field: i32): usize {
  const isNull = startsWith(at, end, 'null');
  const after =
    isNull || startsWith(at, end, 'true') ? at + 4 : startsWith(at, end, 'false') ? at + 5 : skipNotANumber(at, end);
  if (field !== 0 && after !== 0) setField(row, field, isNull ? NULL : span(at, after));
  return after;
}

/** JSON has no such numbers, but Python writes them. */
function skipNotANumber(at: usize, end: usize): usize {
  if (startsWith(at, end, 'NaN')) return at + 3;
  return startsWith(at, end, 'Infinity') ? at + 8 : startsWith(at, end, '-Infinity') ? at + 9 : 0;
}
