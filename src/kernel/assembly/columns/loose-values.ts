// Operations on columns of loose values, where each pair decides how it compares.

import { Column, cellAt, endOf, lengthOf, NULL, setCell, startOf } from '../base/cells';
import {
  BLANK,
  compareRanks,
  isBlankValue,
  isNumberKind,
  leftKind,
  OTHER_TEXT,
  plainWholeDigits,
  rightKind,
} from '../base/loose';
import { newColumn } from '../base/memory';
import { compareSpans } from '../base/search';
import { FAULT_CONVERSION } from '../codes';
import { fail } from '../host';
import { timeOfValue } from '../time/time-of-text';

export function blankAsNull(column: Column, rows: usize): Column {
  const result = newColumn(rows);
  for (let row: usize = 0; row < rows; row++) {
    const cell = cellAt(column, row);
    setCell(result, row, cell === NULL || isBlankValue(cell) ? NULL : cell);
  }
  return result;
}

/**
 * Negative, zero or positive for each row: two numbers go by value, two times by their instants, and the rest by bytes.
 * With `needsOrder` a blank gives NULL, and a number beside other text fails the run.
 */
export function compareByValue(needsOrder: bool, left: Column, right: Column, rows: usize): Column {
  const result = newColumn(rows);
  for (let row: usize = 0; row < rows; row++) {
    const one = cellAt(left, row);
    const other = cellAt(right, row);
    setCell(result, row, one === NULL || other === NULL ? NULL : comparePair(needsOrder, one, other, row));
  }
  return result;
}

// @inline
function comparePair(needsOrder: bool, one: i64, other: i64, row: usize): i64 {
  const digits = plainWholeDigits(one);
  const otherDigits: usize = digits === 0 ? 0 : plainWholeDigits(other);
  if (otherDigits !== 0 && digits !== otherDigits) return <i32>(digits - otherDigits);
  if (otherDigits !== 0 && lengthOf(one) === lengthOf(other)) return compareSpans(one, other);
  const order = compareRanks(one, other);
  if (isNumberKind(leftKind) && isNumberKind(rightKind)) return order;
  if (leftKind === OTHER_TEXT && rightKind === OTHER_TEXT) return compareTexts(one, other);
  if (!needsOrder) return compareSpans(one, other);
  if (leftKind !== BLANK && rightKind !== BLANK) fail(FAULT_CONVERSION, row);
  return NULL;
}

function compareTexts(one: i64, other: i64): i32 {
  const time = timeOfValue(startOf(one), endOf(one));
  const otherTime = time === NULL ? NULL : timeOfValue(startOf(other), endOf(other));
  return otherTime === NULL ? compareSpans(one, other) : <i32>(time > otherTime) - <i32>(time < otherTime);
}
