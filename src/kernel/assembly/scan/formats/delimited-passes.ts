// The passes over lines of cells. They map the separators of a whole slice, count each line's, and then go from one
// wanted cell to the next. Headers, stray quotes and records of several lines are left to delimited.ts.

import { byteAt, DASH, HASH, QUOTE } from '../../base/ascii';
import { endOf, NULL, span, startOf } from '../../base/cells';
import { nonDigits16, valueOfDigits } from '../../base/digits';
import { findRare } from '../../base/search';
import {
  AN_INTEGER,
  ANY_TEXT,
  NULL_IF_DASH,
  NULL_IF_EMPTY,
  NULL_IF_HIVE,
  QUOTE_NEVER,
  QUOTE_S3,
  WRITTEN_FIELD,
} from '../../codes';
import { CURSOR_BYTES, CURSORS, cursorAt, firstRow, giveUp, MISSED, noteMiss, rowsEnd } from '../cursors';
import { isWanted, scanner } from '../scanner';
import { fieldOf, setField } from '../state';
import { beginMaps, bitsFrom, mapOf, mapStart, nextBit, rankAt, ranksOf, WINDOW, wordOf } from './byte-maps';
import { afterPadding, mayBeHollow, Pick, setPicked, unquoted } from './delimited';
import { opensLikeHeader } from './header-names';
import { hideQuotedCells } from './quoted-cells';
import { hasUsualQuotesInS3 } from './s3-quotes';

/** Separators and their ranks, quotes, and line edges. */
const MOST_MAPS = 4;

let separators: usize = 0;

export function passOverDelimited(last: usize): void {
  const start = startOf(fieldOf(firstRow, WRITTEN_FIELD));
  const end = endOf(fieldOf(rowsEnd(last) - 8, WRITTEN_FIELD));
  beginMaps(start, end, MOST_MAPS);
  separators = mapOf(scanner.separator);
  const hasQuotes = scanner.quoting !== QUOTE_NEVER && findRare(start, end, QUOTE) < end;
  const quotes: usize = hasQuotes ? mapOf(QUOTE) : 0;
  if (hasQuotes) hideQuotedCells(separators, quotes, start, end, last);
  const ranks = ranksOf(separators);
  checkWidths(ranks, last);
  if (hasQuotes && scanner.quoting === QUOTE_S3) checkQuotesInS3(quotes, ranks, last);
  let position: usize = 0;
  for (let at = scanner.picks.start; at < scanner.picks.start + scanner.picks.length; at += offsetof<Pick>()) {
    const pick = changetype<Pick>(at);
    if (pick.position < position) {
      rewind(last);
      position = 0;
    }
    if (pick.position > position) skipCells(pick.position - position, last);
    pickCells(pick, last);
    position = pick.position + 1;
  }
}

function checkWidths(ranks: usize, last: usize): void {
  const first = mapStart;
  const words = wordOf(separators, first);
  const fewest = scanner.fewestCells;
  const most = scanner.mostCells;
  const comment = scanner.hasDirectives ? HASH : 0;
  for (let next = CURSORS; next < last; next += CURSOR_BYTES) {
    const cursor = cursorAt(next);
    const start = cursor.at;
    const end = cursor.end;
    if (start === 0) continue;
    const cells = rankAt(words, ranks, end - first) - rankAt(words, ranks, start - first) + 1;
    if (
      cells < fewest ||
      cells > most ||
      byteAt(start) === comment ||
      opensLikeHeader(scanner, start) ||
      mayBeHollow(start, end, cells)
    )
      giveUp(cursor);
  }
}

function checkQuotesInS3(quotes: usize, ranks: usize, last: usize): void {
  for (let next = CURSORS; next < last; next += CURSOR_BYTES) {
    const cursor = cursorAt(next);
    if (cursor.at !== 0 && !hasUsualQuotesInS3(cursor.at, cursor.end, quotes, separators, ranks)) giveUp(cursor);
  }
}

function rewind(last: usize): void {
  for (let next = CURSORS; next < last; next += CURSOR_BYTES) {
    const cursor = cursorAt(next);
    if (cursor.at !== 0) cursor.at = startOf(fieldOf(cursor.row, WRITTEN_FIELD));
  }
}

/** A cursor whose line has too few cells comes to lie past its end. */
function skipCells(count: usize, last: usize): void {
  const map = separators;
  for (let next = CURSORS; next < last; next += CURSOR_BYTES) {
    const cursor = cursorAt(next);
    let at = cursor.at;
    const end = cursor.end;
    if (at - 1 >= end) continue;
    let left = count;
    let places = bitsFrom(map, at);
    while (<usize>popcnt(places) < left) {
      left -= <usize>popcnt(places);
      at += WINDOW;
      if (at > end) left = 0;
      else places = bitsFrom(map, at);
    }
    for (; left > 1; left--) places &= places - 1;
    cursor.at = min(at + <usize>ctz(places), end) + 1;
  }
}

function pickCells(pick: Pick, last: usize): void {
  const missed = pick.kind === AN_INTEGER ? pickIntegers(pick.field, last) : pickTexts(pick.field, pick.kind, last);
  for (let entry = MISSED; entry < missed; entry += 4) {
    const cursor = cursorAt(load<usize>(entry));
    if (cursor.at === 0) continue;
    let text = NULL;
    if (cursor.at <= cursor.end) {
      const end = nextBit(separators, cursor.at, cursor.end);
      const start = afterPadding(cursor.at, end);
      const isQuoted = start < end && byteAt(start) === QUOTE && scanner.quoting !== QUOTE_NEVER;
      text = isQuoted ? unquoted(start, end - 1) : span(start, end);
      cursor.at = end + 1;
    }
    if (!setPicked(cursor.row, pick.field, pick.kind, text)) giveUp(cursor);
  }
}

// These pick the cells that stand as they are written, and give the end of the list of the cursors that they missed.

function pickIntegers(field: i32, last: usize): usize {
  const separator = scanner.separator;
  const isKept = isWanted(field);
  const absent = scanner.nullSpellings & NULL_IF_DASH ? DASH : u32.MAX_VALUE;
  let missed = MISSED;
  for (let next = CURSORS; next < last; next += CURSOR_BYTES) {
    const cursor = cursorAt(next);
    const start = cursor.at;
    const isAbsent = byteAt(start) === absent;
    const end = start + <usize>ctz(nonDigits16(start)) + <usize>isAbsent;
    if (end - start - 1 < 8 && end < cursor.end && byteAt(end) === separator) {
      cursor.at = end + 1;
      if (isKept) setField(cursor.row, field, select(NULL, valueOfDigits(start, end), isAbsent));
    } else {
      missed = noteMiss(missed, cursor);
    }
  }
  return missed;
}

function pickTexts(field: i32, kind: i32, last: usize): usize {
  const map = separators;
  const takesNone = kind !== ANY_TEXT || scanner.isPadded;
  const empty: usize = scanner.nullSpellings & NULL_IF_EMPTY ? 0 : usize.MAX_VALUE;
  // Other spellings of NULL are at most so long.
  const short: usize = scanner.nullSpellings & NULL_IF_HIVE ? 4 : scanner.nullSpellings & NULL_IF_DASH ? 1 : 0;
  let missed = MISSED;
  for (let next = CURSORS; next < last; next += CURSOR_BYTES) {
    const cursor = cursorAt(next);
    const start = cursor.at;
    const lineEnd = cursor.end;
    if (!takesNone && start - 1 < lineEnd) {
      const end = nextBit(map, start, lineEnd);
      if (end - start - 1 >= short && byteAt(start) !== QUOTE) {
        cursor.at = end + 1;
        setField(cursor.row, field, select(NULL, span(start, end), end - start === empty));
        continue;
      }
    }
    missed = noteMiss(missed, cursor);
  }
  return missed;
}
