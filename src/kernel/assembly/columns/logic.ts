// Comparisons and three-valued logic.

import { Column, cellAt, floatOrder, isSpan, lengthOf, NULL, Selection, setCell, startOf, wordAt } from '../base/cells';
import { compareLoose } from '../base/loose';
import { newColumn } from '../base/memory';
import { compareSpans, sameBytes } from '../base/search';
import { EQUAL, FLOAT, GREATER, LESS, LOOSE } from '../codes';

/** Negative, zero or positive, for two cells that are not NULL. */
// @inline
export function compareCells(type: i32, left: i64, right: i64): i32 {
  if (isSpan(type)) return type === LOOSE ? compareLoose(left, right) : compareSpans(left, right);
  const leftOrder = type === FLOAT ? floatOrder(left) : left;
  const rightOrder = type === FLOAT ? floatOrder(right) : right;
  return <i32>(leftOrder > rightOrder) - <i32>(leftOrder < rightOrder);
}

/** `outcomes` has the bits LESS, EQUAL and GREATER for which the answer is true. */
export function compare(type: i32, outcomes: i32, left: Column, right: Column, rows: usize): Column {
  if (!isSpan(type) && type !== FLOAT) return compareIntegers(outcomes, left, right, rows);
  if (isSpan(type) && (outcomes === EQUAL || outcomes === (LESS | GREATER)))
    return testEquality(outcomes === EQUAL, left, right, rows);
  const result = newColumn(rows);
  for (let row: usize = 0; row < rows; row++) {
    const one = cellAt(left, row);
    const other = cellAt(right, row);
    const isNull = <i32>(one === NULL) | <i32>(other === NULL);
    // NULL points to no text that could be read as a number.
    const order = type === LOOSE && isNull ? 0 : compareCells(type, one, other);
    const holds = <i64>((outcomes >>> (<i32>(order >= 0) + <i32>(order > 0))) & 1);
    setCell(result, row, select(NULL, holds, isNull));
  }
  return result;
}

/** Spans are equal only in the same bytes, and need not be put in order. */
function testEquality(isEqual: bool, left: usize, right: usize, rows: usize): usize {
  const result = newColumn(rows);
  for (let row: usize = 0; row < rows; row++) {
    const one = cellAt(left, row);
    const other = cellAt(right, row);
    const isSameLength = lengthOf(one) === lengthOf(other);
    const isSame = sameBytes(startOf(one), startOf(other), select(lengthOf(one), 0, isSameLength));
    setCell(result, row, select(NULL, <i64>(u32(isSameLength) & u32(isSame)) ^ <i64>!isEqual, (one | other) < 0));
  }
  return result;
}

/** Two rows at a time. */
function compareIntegers(outcomes: i32, left: usize, right: usize, rows: usize): usize {
  const result = newColumn(rows);
  const nulls = i64x2.splat(NULL);
  const ifLess = i64x2.splat(<i64>((outcomes & LESS) !== 0));
  const ifEqual = i64x2.splat(<i64>((outcomes & EQUAL) !== 0));
  const ifGreater = i64x2.splat(<i64>((outcomes & GREATER) !== 0));
  for (let at: usize = 0; at < rows << 3; at += 16) {
    const one = v128.load(left + at);
    const other = v128.load(right + at);
    const holds = v128.bitselect(
      ifEqual,
      v128.bitselect(ifGreater, ifLess, i64x2.gt_s(one, other)),
      i64x2.eq(one, other),
    );
    v128.store(result + at, v128.bitselect(nulls, holds, v128.or(i64x2.eq(one, nulls), i64x2.eq(other, nulls))));
  }
  return result;
}

export function negate(column: Column, rows: usize): Column {
  const result = newColumn(rows);
  const ones = i64x2.splat(1);
  for (let at: usize = 0; at < rows << 3; at += 16) {
    const cells = v128.load(column + at);
    // Of true, false and NULL, only NULL has the top bit.
    v128.store(result + at, v128.xor(cells, v128.xor(ones, i64x2.shr_u(cells, 63))));
  }
  return result;
}

export function testNull(column: Column, rows: usize): Column {
  const result = newColumn(rows);
  const nulls = i64x2.splat(NULL);
  for (let at: usize = 0; at < rows << 3; at += 16)
    v128.store(result + at, i64x2.shr_u(i64x2.eq(v128.load(column + at), nulls), 63));
  return result;
}

/**
 * Takes one more term of an AND or an OR into the selected rows of its result. A term that is `neutral`, true for
 * AND and false for OR, leaves a row as it is; so a NULL stays until a term decides the row.
 */
export function joinTerm(term: Column, selection: Selection, count: usize, neutral: i32, result: Column): void {
  for (let row: usize = 0; row < count; row++) {
    const cell = cellAt(term, row);
    const place = wordAt(selection, row);
    setCell(result, place, select(cellAt(result, place), cell, cell === <i64>neutral));
  }
}

/** A NULL in a row that may be filled takes the result of the row before. */
export function fillDown(values: Column, mayFill: Column, before: i64, rows: usize): Column {
  const result = newColumn(rows);
  let last = before;
  for (let row: usize = 0; row < rows; row++) {
    const cell = cellAt(values, row);
    if (cell !== NULL || cellAt(mayFill, row) !== 1) last = cell;
    setCell(result, row, last);
  }
  return result;
}
