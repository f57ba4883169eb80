// The functions that a log has too many distinct arguments for, to call TypeScript once for each.

import { LETTER_A } from '../base/ascii';
import {
  Column,
  ColumnList,
  cellAt,
  columnAt,
  endOf,
  floatCell,
  floatOf,
  lengthOf,
  NULL,
  setCell,
  span,
  startOf,
} from '../base/cells';
import { copyBytes, newColumn } from '../base/memory';
import { valueOfPair } from '../base/pairs';
import {
  characters,
  countCharacters,
  findText,
  hasPrefix,
  hasSuffix,
  newText,
  replaced,
  splitPart,
  withOtherCase,
  withoutLeading,
  withoutTrailing,
} from '../base/text';
import { decoded, digitsOfParameter, hostOf, parameter } from '../base/urls';
import {
  BYTE_LENGTH,
  CEILING,
  ENDS_WITH,
  EXPONENTIAL,
  FLOOR,
  LEFT,
  LENGTH,
  LOGARITHM,
  LOGARITHM_2,
  LOGARITHM_10,
  LOWER_ASCII,
  PAIR_VALUE,
  POSITION,
  REPLACE,
  RIGHT,
  SPLIT_PART,
  STARTS_WITH,
  SUBSTRING,
  TRIM_END,
  TRIM_START,
  UPPER_ASCII,
  URL_DECODE,
  URL_DIGITS,
  URL_HOST,
  URL_PARAMETER,
  WITHOUT_PREFIX,
} from '../codes';

/** Takes a list of one to three columns. A NULL in any gives NULL. */
export function applyFunction(code: i32, columns: ColumnList, columnCount: usize, rows: usize): Column {
  const result = newColumn(rows);
  const firsts = columnAt(columns, 0).cells;
  const seconds = columnAt(columns, columnCount >>> 1).cells;
  const thirds = columnAt(columns, columnCount - 1).cells;
  for (let row: usize = 0; row < rows; row++) {
    const first = cellAt(firsts, row);
    const second = cellAt(seconds, row);
    const third = cellAt(thirds, row);
    const hasNull = first === NULL || second === NULL || third === NULL;
    setCell(result, row, hasNull ? NULL : apply(code, first, second, third, row));
  }
  return result;
}

// @inline
function apply(code: i32, first: i64, second: i64, third: i64, row: usize): i64 {
  switch (code) {
    case LENGTH:
      return characterCount(first);
    case BYTE_LENGTH:
      return lengthOf(first);
    case SUBSTRING:
      return substring(first, bounded(second), bounded(third));
    case LEFT:
      return characters(first, 0, second < 0 ? characterCount(first) + second : second);
    case RIGHT:
      return characters(first, second < 0 ? -second : characterCount(first) - second, i64.MAX_VALUE);
    case SPLIT_PART:
      return splitPart(first, second, third);
    case POSITION:
      return position(first, second);
    case STARTS_WITH:
      return i64(hasPrefix(first, second));
    case ENDS_WITH:
      return i64(hasSuffix(first, second));
    case REPLACE:
      return replaced(first, second, third, row);
    case WITHOUT_PREFIX:
      return hasPrefix(first, second) ? span(startOf(first) + lengthOf(second), endOf(first)) : first;
    case TRIM_START:
      return withoutLeading(first, second);
    case TRIM_END:
      return withoutTrailing(first, second);
    case LOWER_ASCII:
      return withOtherCase(first, LETTER_A - 0x20);
    case UPPER_ASCII:
      return withOtherCase(first, LETTER_A);
    case URL_DECODE:
      return decoded(startOf(first), endOf(first), false);
    case URL_HOST:
      return hostOf(first);
    case URL_DIGITS:
      return digitsOfParameter(first, second);
    case PAIR_VALUE:
      return valueOfPair(first, second);
    case URL_PARAMETER:
      return parameter(first, second);
    default:
      return floatCell(ofFloat(code, floatOf(first)));
  }
}

// @inline
function ofFloat(code: i32, value: f64): f64 {
  switch (code) {
    case FLOOR:
      return floor(value);
    case CEILING:
      return ceil(value);
    case EXPONENTIAL:
      return Math.exp(value);
    case LOGARITHM:
      return Math.log(value);
    case LOGARITHM_2:
      return Math.log2(value);
    case LOGARITHM_10:
      return Math.log10(value);
    default:
      return sqrt(value);
  }
}

// @inline
function characterCount(text: i64): i64 {
  return countCharacters(startOf(text), endOf(text));
}

/** Far outside any text, yet safe to add. */
// @inline
function bounded(count: i64): i64 {
  return max(min(count, i64.MAX_VALUE >> 2), i64.MIN_VALUE >> 2);
}

/** A negative start counts from the end, and a negative count reaches backward. */
// @inline
function substring(text: i64, start: i64, count: i64): i64 {
  const from = start < 0 ? characterCount(text) + start : start - 1;
  return characters(text, min(from, from + count), max(from, from + count));
}

// @inline
function position(text: i64, part: i64): i64 {
  if (lengthOf(part) === 0) return 1;
  const at = findText(startOf(text), endOf(text), part);
  return at < endOf(text) ? countCharacters(startOf(text), at) + 1 : 0;
}

/** Joins the texts of a list of columns. A NULL in any gives NULL. */
export function concatenate(columns: ColumnList, columnCount: usize, rows: usize): Column {
  const result = newColumn(rows);
  for (let row: usize = 0; row < rows; row++) {
    let length: i64 = 0;
    let hasNull = false;
    for (let index: usize = 0; index < columnCount; index++) {
      const cell = cellAt(columnAt(columns, index).cells, row);
      length += lengthOf(cell);
      if (cell === NULL) hasNull = true;
    }
    const text = newText(length, row);
    let to = text;
    for (let index: usize = 0; index < columnCount; index++) {
      const cell = cellAt(columnAt(columns, index).cells, row);
      copyBytes(to, startOf(cell), lengthOf(cell));
      to += lengthOf(cell);
    }
    setCell(result, row, hasNull ? NULL : span(text, to));
  }
  return result;
}
