// A sum that is not rounded until it is read, and so does not depend on the order of its terms. It takes two cells:
//
//   integer   | NULL     | the sum, or NULL before the first term |
//   pair      | low: f64 | high: f64 |   the sum is high + low. Once it is infinite or NaN, high says so
//   wide      | WIDE     | the span of a wide sum |
//
// A pair holds about 100 bits, from the sum's first to the last of any term. Only a sum that needs more becomes wide,
// with space from an arena.

import { checkedSum } from '../columns/arithmetic';
import { floatOf, NULL, span, startOf } from './cells';
import { Arena } from './memory';
import { addFloatToWide, addIntegerToWide, addWideToWide, roundedWide, WIDE_BYTES } from './wide-sum';

/** A NaN, which no pair has as its low part. Nor has one -0, whose bits are NULL's. */
export const WIDE: i64 = -1;

// @inline
export function addInteger(sum: usize, term: i64, arena: Arena): void {
  const body = load<i64>(sum, 8);
  const total = checkedSum(select<i64>(0, body, body === NULL), term);
  if (load<i64>(sum) === NULL && total !== NULL) store<i64>(sum, total, 8);
  else addIntegerToOther(sum, term, arena);
}

function addIntegerToOther(sum: usize, term: i64, arena: Arena): void {
  if (isPair(load<i64>(sum)) && fitsFloat(term)) addFloat(sum, <f64>term, arena);
  else if (isFiniteSum(sum)) addIntegerToWide(widened(sum, arena), term);
}

// @inline
export function addFloat(sum: usize, term: f64, arena: Arena): void {
  const head = load<i64>(sum);
  if (head === WIDE && isFinite(term)) addFloatToWide(load<usize>(sum, 8), term);
  else if (head === NULL && load<i64>(sum, 8) === NULL) setPair(sum, term, 0);
  else if (head === NULL || !addsToPair(sum, term)) addFloatToOther(sum, term, arena);
}

/** Knuth's TwoSum gives what the high part's rounding lost. False where the low part cannot take that exactly. */
// @inline
function addsToPair(sum: usize, term: f64): bool {
  const low = load<f64>(sum);
  const high = load<f64>(sum, 8);
  const newHigh = high + term;
  const taken = newHigh - high;
  const lost = high - (newHigh - taken) + (term - taken);
  const newLow = low + lost;
  // An overflow has made these NaN.
  if (newLow - low !== lost || newLow - lost !== low) return false;
  setPair(sum, newHigh, newLow);
  return true;
}

function addFloatToOther(sum: usize, term: f64, arena: Arena): void {
  if (!isFiniteSum(sum)) {
    setPair(sum, load<f64>(sum, 8) + term, 0);
  } else if (!isFinite(term)) {
    setPair(sum, term, 0);
  } else if (load<i64>(sum) === NULL && fitsFloat(load<i64>(sum, 8))) {
    setPair(sum, <f64>load<i64>(sum, 8), 0);
    if (!addsToPair(sum, term)) addFloatToWide(widened(sum, arena), term);
  } else {
    addFloatToWide(widened(sum, arena), term);
  }
}

/** Adds another sum, given as its two cells. */
export function addSum(sum: usize, head: i64, body: i64, arena: Arena): void {
  if (isPair(head)) {
    addFloat(sum, floatOf(body), arena);
    addFloat(sum, floatOf(head), arena);
  } else if (head === WIDE) {
    if (isFiniteSum(sum)) addWideToWide(widened(sum, arena), startOf(body));
  } else if (body !== NULL) {
    addInteger(sum, body, arena);
  }
}

/** The float nearest to a pair or a wide sum. */
// @inline
export function rounded(head: i64, body: i64): f64 {
  return head === WIDE ? roundedWide(startOf(body)) : floatOf(body) + floatOf(head);
}

/** For a finite sum. */
function widened(sum: usize, arena: Arena): usize {
  const head = load<i64>(sum);
  const body = load<i64>(sum, 8);
  if (head === WIDE) return startOf(body);
  const wide = arena.take(WIDE_BYTES);
  memory.fill(wide, 0, WIDE_BYTES);
  if (isPair(head)) {
    addFloatToWide(wide, floatOf(head));
    addFloatToWide(wide, floatOf(body));
  } else if (body !== NULL) {
    addIntegerToWide(wide, body);
  }
  store<i64>(sum, WIDE);
  store<i64>(sum, span(wide, wide + WIDE_BYTES), 8);
  return wide;
}

// @inline
function setPair(sum: usize, high: f64, low: f64): void {
  store<f64>(sum, low);
  store<f64>(sum, high, 8);
}

// @inline
function isPair(head: i64): bool {
  return head !== NULL && head !== WIDE;
}

function isFiniteSum(sum: usize): bool {
  return !isPair(load<i64>(sum)) || isFinite(load<f64>(sum, 8));
}

// @inline
function fitsFloat(integer: i64): bool {
  return abs(integer) >>> 53 === 0;
}
