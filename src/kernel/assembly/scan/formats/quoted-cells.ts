// Takes the separators inside quoted cells off a slice's map. Quotes open and close in turn, so the bytes within are
// those with an odd number of quotes before them. That only holds where each quote stands at the edge of a cell, so
// the passes give up on a line that has one anywhere else.

import { BACKSLASH, byteAt, QUOTE } from '../../base/ascii';
import { findRare } from '../../base/search';
import { QUOTE_BACKSLASH } from '../../codes';
import { CURSOR_BYTES, CURSORS, cursorAt, giveUp } from '../cursors';
import { scanner } from '../scanner';
import { emptyMap, mapBytes, mapStart, setBit, wordOf } from './byte-maps';

export function hideQuotedCells(separators: usize, quotes: usize, start: usize, end: usize, last: usize): void {
  if (scanner.quoting >= QUOTE_BACKSLASH) giveUpEscapedQuotes(start, end, last);
  const lineEdges = mapLineEdges(last);
  let next = CURSORS;
  for (let from = start; from < end; ) {
    const stray = hideUpToStray(separators, quotes, lineEdges, from);
    while (next < last && cursorAt(next).end < stray) next += CURSOR_BYTES;
    if (next === last) return;
    const cursor = cursorAt(next);
    // The stray quote may be in a line before, which is already given up.
    if (cursor.at > stray) {
      from = cursor.at;
    } else {
      from = cursor.end + 1;
      giveUp(cursor);
    }
  }
}

function giveUpEscapedQuotes(start: usize, end: usize, last: usize): void {
  let next = CURSORS;
  for (let at = findRare(start, end, BACKSLASH); at < end; at = findRare(at + 1, end, BACKSLASH)) {
    while (next < last && cursorAt(next).end < at) next += CURSOR_BYTES;
    if (next < last && cursorAt(next).at <= at && byteAt(at + 1) === QUOTE) giveUp(cursorAt(next));
  }
}

/** The bytes on either side of each line. */
function mapLineEdges(last: usize): usize {
  const map = emptyMap();
  for (let next = CURSORS, first = mapStart; next < last; next += CURSOR_BYTES) {
    const cursor = cursorAt(next);
    if (cursor.at === 0) continue;
    if (cursor.at > first) setBit(map, cursor.at - 1);
    setBit(map, cursor.end);
  }
  return map;
}

/** Each bit becomes the parity of the bits up to it. */
// @inline
function parities(bits: u64): u64 {
  let sums = bits ^ (bits << 1);
  sums ^= sums << 2;
  sums ^= sums << 4;
  sums ^= sums << 8;
  sums ^= sums << 16;
  return sums ^ (sums << 32);
}

/** Starts at a line, and gives the place where a quote first breaks the rule, or one past the map. */
function hideUpToStray(separators: usize, quotes: usize, lineEdges: usize, from: usize): usize {
  const skipped = (from - mapStart) & 63;
  const first = wordOf(0, from - skipped);
  const end = wordOf(0, mapStart) + mapBytes;
  store<u64>(quotes + first, load<u64>(quotes + first) & ((<u64>-1) << skipped));
  // A doubled quote closes and opens again, so where quotes may be doubled they are edges too.
  const doubling: u64 = scanner.quoting < QUOTE_BACKSLASH ? -1 : 0;
  // What the word before left: all ones within quotes, and the bits that it shifted out.
  let within: u64 = 0;
  let afterEdge: u64 = (<u64>1) << skipped;
  let afterClose: u64 = 0;
  for (let word = first; word < end; word += 8) {
    const marks = load<u64>(quotes + word);
    const quoted = parities(marks) ^ within;
    const opening = marks & quoted;
    const closing = marks ^ opening;
    const ends = load<u64>(lineEdges + word);
    const cellEdges = load<u64>(separators + word);
    const edges = cellEdges | ends | (marks & doubling);
    const strays = (ends & quoted) | (opening & ~((edges << 1) | afterEdge)) | (((closing << 1) | afterClose) & ~edges);
    if (strays !== 0) {
      // Only the bits before the first stray are sure.
      store<u64>(separators + word, cellEdges & ~(quoted & (strays - 1) & ~strays));
      return word * 8 + <usize>ctz(strays);
    }
    store<u64>(separators + word, cellEdges & ~quoted);
    within = <u64>(<i64>quoted >> 63);
    afterEdge = edges >>> 63;
    afterClose = closing >>> 63;
  }
  return end * 8;
}
