// Tells a table's later header from its rows. Joined exports repeat their header, and it may have the names in another
// order, between other separators, or with some added or left out.

import { byteAt, isDigit, isLetter, QUOTE, SPACE } from '../../base/ascii';
import { lengthOf, span, startOf } from '../../base/cells';
import { undoubled } from '../../base/escapes';
import { find, sameBytes } from '../../base/search';
import { MAX_CELLS, TABLE_SEPARATORS } from '../../codes';
import { OPENING_MASK, Scanner, scanner } from '../scanner';

@unmanaged
class Name {
  text: i64;
  /** In the line that was last looked at; MAX_CELLS where that lacks it. */
  position: i32;
}

const NAME_BYTES: usize = 16;

let foundSeparator: u32 = 0;
let foundWidth = 0;

export function addHeaderName(target: Scanner, start: usize, end: usize): void {
  changetype<Name>(target.names.append(NAME_BYTES)).text = span(start, end);
  target.filledNames += <i32>(start < end);
  if (end - start > 1) allowOpening(target, start);
  else if (start < end) allowFirstByte(target, byteAt(start));
  else
    for (let index = 0; index < TABLE_SEPARATORS.length; index++)
      allowFirstByte(target, TABLE_SEPARATORS.charCodeAt(index));
}

export function allowOpening(target: Scanner, start: usize): void {
  store<u8>(openingOf(target, start), 1);
}

function allowFirstByte(target: Scanner, byte: u32): void {
  for (let opening = byte; opening <= OPENING_MASK; opening += 256) store<u8>(target.openings + opening, 1);
}

// @inline
function openingOf(target: Scanner, start: usize): usize {
  return target.openings + (<u32>load<u16>(start + <usize>(byteAt(start) === QUOTE)) & OPENING_MASK);
}

// @inline
export function opensLikeHeader(target: Scanner, start: usize): bool {
  return load<u8>(openingOf(target, start)) !== 0;
}

export function startsWithName(lineStart: usize, end: usize): bool {
  const start = lineStart + <usize>(byteAt(lineStart) === QUOTE);
  for (let at = scanner.names.start; at < scanner.names.start + scanner.names.length; at += NAME_BYTES) {
    const text = changetype<Name>(at).text;
    const after = start + lengthOf(text);
    if (after >= end || isLetter(byteAt(after)) || isDigit(byteAt(after))) continue;
    if (sameBytes(start, startOf(text), lengthOf(text))) return true;
  }
  return false;
}

/** Whether a line is a header. If so, the functions below describe it. */
export function readHeader(target: Scanner, start: usize, end: usize): bool {
  if (target.filledNames < 2) return false;
  for (let index = 0; index < TABLE_SEPARATORS.length; index++) {
    foundSeparator = TABLE_SEPARATORS.charCodeAt(index);
    if (find(start, end, foundSeparator) < end && matchNames(target, start, end)) return true;
  }
  return false;
}

export function headerSeparator(): u32 {
  return foundSeparator;
}

/** Up to its last name. */
export function headerWidth(): i32 {
  return foundWidth;
}

export function headerPosition(target: Scanner, name: usize): i32 {
  return changetype<Name>(target.names.start + name * NAME_BYTES).position;
}

function matchNames(target: Scanner, start: usize, end: usize): bool {
  for (let at = 0; at < <i32>target.names.length; at += <i32>NAME_BYTES)
    changetype<Name>(target.names.start + at).position = MAX_CELLS;
  let known = 0;
  let others = 0;
  let hasValue = false;
  for (let from = start, position = 0; from <= end; position++) {
    if (position === MAX_CELLS) return false;
    const cellEnd = findCellEnd(from, end);
    const text = bareText(from, cellEnd);
    const isFilled = lengthOf(text) > 0;
    if (claimName(target, text, position)) {
      known += <i32>isFilled;
    } else {
      others++;
      hasValue = hasValue || !isFilled || isDigit(byteAt(startOf(text)));
    }
    if (isFilled) foundWidth = position + 1;
    from = cellEnd + 1;
  }
  // A row may hold a name or two among its values.
  return known === target.filledNames || (known >= 2 && others === 0) || (known >= 3 && known > others && !hasValue);
}

function findCellEnd(from: usize, end: usize): usize {
  let at = from;
  while (at < end && byteAt(at) === SPACE) at++;
  while (at < end && byteAt(at) === QUOTE) at = find(at + 1, end, QUOTE) + 1;
  return at < end ? min(find(at, end, foundSeparator), end) : end;
}

function bareText(from: usize, to: usize): i64 {
  let start = from;
  let end = to;
  while (start < end && byteAt(start) === SPACE) start++;
  while (start < end && byteAt(end - 1) === SPACE) end--;
  if (end - start < 2 || byteAt(start) !== QUOTE || byteAt(end - 1) !== QUOTE) return span(start, end);
  return find(start + 1, end - 1, QUOTE) < end - 1 ? undoubled(start + 1, end - 1) : bareText(start + 1, end - 1);
}

/** Equal names keep their order. */
function claimName(target: Scanner, text: i64, position: i32): bool {
  if (lengthOf(text) > 1 && !opensLikeHeader(target, startOf(text))) return false;
  for (let at = target.names.start; at < target.names.start + target.names.length; at += NAME_BYTES) {
    const name = changetype<Name>(at);
    if (name.position !== MAX_CELLS || lengthOf(name.text) !== lengthOf(text)) continue;
    if (!sameBytes(startOf(text), startOf(name.text), lengthOf(text))) continue;
    name.position = position;
    return true;
  }
  return false;
}
