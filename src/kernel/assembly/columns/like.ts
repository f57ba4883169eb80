// LIKE, in time that grows with the text times the pattern at worst.

import { BACKSLASH, byteAt, isLetter, lowerCase, PERCENT, UNDERSCORE } from '../base/ascii';
import { Column, cellAt, endOf, lengthOf, NULL, setCell, startOf } from '../base/cells';
import { newColumn } from '../base/memory';
import { findEither, repeated } from '../base/search';
import { continuesCharacter } from '../base/utf8';

const NO_MATCH: usize = 0;

/** The pattern is the first cell of a column. */
export function like(column: Column, patterns: Column, anyCase: bool, rows: usize): Column {
  const result = newColumn(rows);
  const pattern = startOf(cellAt(patterns, 0));
  const patternEnd = endOf(cellAt(patterns, 0));
  chooseProbes(pattern, patternEnd, anyCase);
  const denseEnd = endIfDense(column, rows);
  let candidate: usize = 0;
  for (let row: usize = 0; row < rows; row++) {
    const cell = cellAt(column, row);
    const start = startOf(cell);
    const end = endOf(cell);
    // Where rows lie one after another, one search rules out all of them up to the next candidate.
    if (candidate < start || denseEnd === 0) candidate = hasProbes ? findCandidate(start, max(end, denseEnd)) : start;
    setCell(
      result,
      row,
      cell === NULL ? NULL : <i64>(candidate <= end && matches(start, end, pattern, patternEnd, anyCase)),
    );
  }
  return result;
}

// Any match holds the pattern's longest run of literal bytes, so a search for three of them rules out most text.
const PROBES = memory.data(4 * 16, 16);
let hasProbes = false;
let probeDistance: usize = 0;

function chooseProbes(pattern: usize, patternEnd: usize, anyCase: bool): void {
  let best = pattern;
  let length: usize = 0;
  let run = pattern;
  for (let at = pattern; at < patternEnd; at++) {
    if (!isLiteral(byteAt(at))) run = at + 1;
    if (at + 1 - run > length && length < 32) {
      best = run;
      length = at + 1 - run;
    }
  }
  hasProbes = length > 0 && byteAt(pattern) === PERCENT;
  probeDistance = length - 1;
  const caseBits = repeated(anyCase ? 0x20 : 0);
  v128.store(PROBES, caseBits);
  if (length === 0) return;
  v128.store(PROBES, v128.or(repeated(byteAt(best)), caseBits), 16);
  v128.store(PROBES, v128.or(repeated(byteAt(best + (probeDistance >> 1))), caseBits), 32);
  v128.store(PROBES, v128.or(repeated(byteAt(best + probeDistance)), caseBits), 48);
}

/** The end of the last row, if the rows rise through memory with little between them; else 0. */
function endIfDense(column: usize, rows: usize): usize {
  let end: usize = 0;
  let filled: usize = 0;
  for (let row: usize = 0; row < rows; row++) {
    const cell = cellAt(column, row);
    if (startOf(cell) < end || cell === NULL) return 0;
    end = endOf(cell);
    filled += lengthOf(cell);
  }
  return end - startOf(cellAt(column, 0)) <= filled * 2 ? end : 0;
}

/** The first place where the probes fit, or one past `end`. */
function findCandidate(start: usize, end: usize): usize {
  const caseBits = v128.load(PROBES);
  const first = v128.load(PROBES, 16);
  const middle = v128.load(PROBES, 32);
  const last = v128.load(PROBES, 48);
  const distance = probeDistance;
  for (let at = start; at < end; at += 32) {
    const low = v128.and(probe(at, caseBits, first), probe(at + distance, caseBits, last));
    const high = v128.and(probe(at + 16, caseBits, first), probe(at + 16 + distance, caseBits, last));
    if (i8x16.bitmask(v128.or(low, high)) === 0) continue;
    const lowPlaces = i8x16.bitmask(v128.and(low, probe(at + (distance >> 1), caseBits, middle)));
    const highPlaces = i8x16.bitmask(v128.and(high, probe(at + 16 + (distance >> 1), caseBits, middle)));
    if ((lowPlaces | highPlaces) !== 0) return at + ctz(lowPlaces | (highPlaces << 16));
  }
  return end + 1;
}

// @inline
function probe(at: usize, caseBits: v128, wanted: v128): v128 {
  return i8x16.eq(v128.or(v128.load(at), caseBits), wanted);
}

/** Where `matchPiece` stopped in the pattern. */
let pieceEnd: usize = 0;

/** The pieces between the `%` signs are matched in turn, each as early as it can be: no choice is ever undone. */
function matches(start: usize, end: usize, pattern: usize, patternEnd: usize, anyCase: bool): bool {
  let at = matchPiece(start, end, pattern, patternEnd, anyCase);
  if (at === NO_MATCH || pieceEnd === patternEnd) return at === end;
  while (at !== NO_MATCH && pieceEnd < patternEnd) {
    if (pieceEnd + 1 === patternEnd) return true;
    at = findPiece(at, end, pieceEnd + 1, patternEnd, anyCase);
  }
  return at !== NO_MATCH;
}

/** The end of the text that the piece matches here. */
// @inline
function matchPiece(start: usize, end: usize, piece: usize, patternEnd: usize, anyCase: bool): usize {
  let at = start;
  let next = piece;
  for (; next < patternEnd && byteAt(next) !== PERCENT; next++) {
    if (at >= end) return NO_MATCH;
    if (byteAt(next) === UNDERSCORE) {
      do at++;
      while (at < end && continuesCharacter(at));
      continue;
    }
    if (byteAt(next) === BACKSLASH && next + 1 < patternEnd) next++;
    const byte = byteAt(at++);
    if (byte !== byteAt(next) && !(anyCase && lowerCase(byte) === lowerCase(byteAt(next)))) return NO_MATCH;
  }
  pieceEnd = next;
  return at;
}

/** The end of the first match of a piece; the pattern's last piece must also end the text. */
function findPiece(start: usize, end: usize, piece: usize, patternEnd: usize, anyCase: bool): usize {
  const first = byteAt(piece);
  const otherCase = anyCase && isLetter(first) ? first ^ 0x20 : first;
  for (let place = start; place <= end; place++) {
    if (isLiteral(first)) place = findEither(place, end, first, otherCase);
    else if (place < end && continuesCharacter(place)) continue;
    const at = matchPiece(place, end, piece, patternEnd, anyCase);
    if (at !== NO_MATCH && (pieceEnd < patternEnd || at === end)) return at;
  }
  return NO_MATCH;
}

// @inline
function isLiteral(byte: u32): bool {
  return byte !== PERCENT && byte !== UNDERSCORE && byte !== BACKSLASH;
}
