// Lines of cells between separators: CSV, TSV, W3C, a load balancer's log, a shop's tracking log.
// Every line is cut into all of its cells, since their number decides whether it is a record. Then the wanted ones
// are picked.

import { byteAt, CR, DASH, HASH, isDigit, isWord, LF, QUOTE, SPACE, startsWith } from '../../base/ascii';
import { endOf, lengthOf, NULL, setWord, span, startOf, wordAt } from '../../base/cells';
import { QUOTE_ESCAPES, undoubled, unescaped } from '../../base/escapes';
import { find, findQuote, matches64, repeated, sameBytes, within } from '../../base/search';
import {
  A_TIME,
  ANY_TEXT,
  BLANK,
  DIRECTIVE,
  HEADER,
  LINE_FIELD,
  MAX_CELLS,
  NO_INTEGER,
  NO_TIME,
  NULL_IF_DASH,
  NULL_IF_EMPTY,
  NULL_IF_HIVE,
  OPEN_QUOTE,
  QUOTE_BACKSLASH,
  QUOTE_CSV,
  QUOTE_NEVER,
  QUOTE_S3,
  RECORD,
  TOO_FEW_FIELDS,
  TOO_MANY_FIELDS,
  UNFINISHED,
} from '../../codes';
import { Scanner, scanner } from '../scanner';
import { continueTo, findLineEnd, mayGoOn, readField, recordLimit, refuse, setField } from '../state';
import { allowOpening, opensLikeHeader, readHeader, startsWithName } from './header-names';
import { closingQuoteInS3 } from './s3-quotes';

@unmanaged
export class Pick {
  position: usize;
  field: i32;
  kind: i32;
}

/** Where each cell ends, after a first entry for the place before the line. */
const BOUNDS = memory.data((MAX_CELLS + 128) * 4, 16);
/** For each cell that starts with a quote, the one that closes it, or 0. */
const CLOSING_QUOTES = memory.data((MAX_CELLS + 128) * 4, 16);

let cellCount: usize = 0;

export function configureDelimited(
  target: Scanner,
  byte: u32,
  quotes: i32,
  nulls: i32,
  fewest: usize,
  most: usize,
  directives: bool,
  padded: bool,
): void {
  target.separator = byte;
  target.quoting = quotes;
  target.nullSpellings = nulls;
  target.fewestCells = fewest;
  target.mostCells = most;
  target.hasDirectives = directives;
  target.isPadded = padded;
  target.header = NULL;
  target.picks.length = 0;
  target.wantedBounds = 0;
}

/** The header that holds. A copy of it changes nothing, so the host need not see it. */
export function setHeaderLine(target: Scanner, start: usize, end: usize): void {
  target.header = span(start, end);
  allowOpening(target, start);
}

export function pickCell(target: Scanner, position: usize, field: i32, kind: i32): void {
  const pick = changetype<Pick>(target.picks.append(offsetof<Pick>()));
  pick.position = position;
  pick.field = field;
  pick.kind = kind;
  target.wantedBounds = max(target.wantedBounds, position + 2);
}

export function scanDelimited(start: usize, end: usize, row: usize, maySpanLines: bool): i32 {
  if (scanner.hasDirectives && byteAt(start) === HASH) return isDirective(start, end) ? DIRECTIVE : HEADER;
  if (opensLikeHeader(scanner, start)) {
    if (isHeader(start, end)) return HEADER;
    if (startsWithName(start, end) && readHeader(scanner, start, end)) return DIRECTIVE;
  }
  const verdict = cutCells(start, end, row, maySpanLines && scanner.quoting === QUOTE_CSV);
  if (verdict !== RECORD) return verdict;
  // Empty cells at the end do not count.
  if (cellCount > scanner.mostCells || mayBeHollow(start, end, cellCount)) {
    if (scanner.wantedBounds < <usize>MAX_CELLS) return scanAllCells(start, end, row, maySpanLines);
    let filled = cellCount;
    while (filled > 0 && lengthOf(cellText(filled - 1)) === 0) filled--;
    if (filled === 0) return BLANK;
    if (filled > scanner.mostCells) return misfit(start, end, TOO_MANY_FIELDS, wordAt(BOUNDS, scanner.mostCells) + 1);
  }
  if (cellCount < scanner.fewestCells) return misfit(start, end, TOO_FEW_FIELDS, end);

  for (let at = scanner.picks.start; at < scanner.picks.start + scanner.picks.length; at += offsetof<Pick>()) {
    const pick = changetype<Pick>(at);
    const text = pick.position < cellCount ? cellText(pick.position) : NULL;
    if (!setPicked(row, pick.field, pick.kind, text))
      return refuse(pick.kind === A_TIME ? NO_TIME : NO_INTEGER, startOf(text));
  }
  return RECORD;
}

/** A line with hardly more than separators may have only empty cells. */
// @inline
export function mayBeHollow(start: usize, end: usize, cells: usize): bool {
  return end - start < cells * 3 && !isDigit(byteAt(start));
}

/** Tells whether the cell's text is of its kind. */
// @inline
export function setPicked(row: usize, field: i32, kind: i32, text: i64): bool {
  let cell = NULL;
  if (text !== NULL && !spellsNull(startOf(text), endOf(text))) {
    cell = kind === ANY_TEXT ? text : readField(kind, startOf(text), endOf(text));
    if (cell === NULL) return false;
  }
  setField(row, field, cell);
  return true;
}

/** A header that starts with a new name shows by its width. */
function misfit(start: usize, end: usize, reason: i32, at: usize): i32 {
  return readHeader(scanner, start, end) ? DIRECTIVE : refuse(reason, at);
}

function isDirective(start: usize, end: usize): bool {
  return (
    startsWith(start, end, '#Fields:') || startsWith(start, end, '#fields\t') || startsWith(start, end, '#Software:')
  );
}

function scanAllCells(start: usize, end: usize, row: usize, maySpanLines: bool): i32 {
  scanner.wantedBounds = MAX_CELLS + 2;
  return scanDelimited(start, end, row, maySpanLines);
}

function isHeader(start: usize, end: usize): bool {
  return end - start === lengthOf(scanner.header) && sameBytes(start, startOf(scanner.header), end - start);
}

// @inline
function spellsNull(start: usize, end: usize): bool {
  if (scanner.nullSpellings & NULL_IF_HIVE && end - start - 2 <= 2) return spellsHiveNull(start, end);
  if (start === end) return (scanner.nullSpellings & NULL_IF_EMPTY) !== 0;
  return (scanner.nullSpellings & NULL_IF_DASH) !== 0 && byteAt(start) === DASH && start + 1 === end;
}

function spellsHiveNull(start: usize, end: usize): bool {
  return isWord(start, end, '\\N') || isWord(start, end, 'null');
}

// @inline
export function afterPadding(start: usize, end: usize): usize {
  return scanner.isPadded && start < end && byteAt(start) === SPACE ? start + 1 : start;
}

// @inline
function cellStart(position: usize, end: usize): usize {
  return afterPadding(wordAt(BOUNDS, position) + 1, end);
}

// @inline
function cellText(position: usize): i64 {
  const end = wordAt(BOUNDS, position + 1);
  const start = cellStart(position, end);
  const mayBeQuoted = byteAt(start) === QUOTE && scanner.quoting !== QUOTE_NEVER && start < end;
  const close: usize = mayBeQuoted ? wordAt(CLOSING_QUOTES, position) : 0;
  return close === 0 ? span(start, end) : unquoted(start, close);
}

export function unquoted(open: usize, close: usize): i64 {
  if (scanner.quoting >= QUOTE_BACKSLASH) return unescaped(open + 1, close, QUOTE_ESCAPES);
  return find(open + 1, close, QUOTE) < close ? undoubled(open + 1, close) : span(open + 1, close);
}

/** Lists the separators from `from` up to the next quote, and gives the place of that quote, or `end`. */
// @inline
function listSeparators(from: usize, end: usize): usize {
  const wanted = repeated(scanner.separator);
  const full = BOUNDS + MAX_CELLS * 4;
  let next = BOUNDS + cellCount * 4;
  let stop = end;
  for (let block = from; block < stop && next <= full; block += 64) {
    if (scanner.quoting !== QUOTE_NEVER) {
      const quotes = matches64(block, repeated(QUOTE));
      if (quotes !== 0) stop = min(block + <usize>ctz(quotes), stop);
    }
    let places = within(matches64(block, wanted), stop - block);
    const listEnd = next + <usize>popcnt(places) * 4;
    if (next < BOUNDS + scanner.wantedBounds * 4) {
      // Writing eight at a time, whether or not there are so many, spares a guess at each separator.
      do {
        places = listFour(listFour(places, block, next), block, next + 16);
        next += 32;
      } while (places !== 0);
    } else if (scanner.quoting !== QUOTE_NEVER && places !== 0) {
      // The last one tells whether a quote starts a cell.
      store<usize>(listEnd - 4, block + 63 - <usize>clz(places));
    }
    next = listEnd;
  }
  cellCount = (next - BOUNDS) >>> 2;
  return stop;
}

// @inline
function listFour(places: u64, block: usize, list: usize): u64 {
  let left = places;
  store<usize>(list, block + <usize>ctz(left));
  left &= left - 1;
  store<usize>(list, block + <usize>ctz(left), 4);
  left &= left - 1;
  store<usize>(list, block + <usize>ctz(left), 8);
  left &= left - 1;
  store<usize>(list, block + <usize>ctz(left), 12);
  return left & (left - 1);
}

/** Fills BOUNDS. While it works, `cellCount` includes the cell that is still open. */
// @inline
function cutCells(start: usize, lineEnd: usize, row: usize, maySpanLines: bool): i32 {
  let end = lineEnd;
  let firstOpenQuote: usize = 0;
  setWord(BOUNDS, 0, start - 1);
  cellCount = 1;
  for (let from = start; ; ) {
    const quote = listSeparators(from, end);
    if (cellCount > <usize>MAX_CELLS) return refuse(TOO_MANY_FIELDS, quote);
    if (quote >= end) break;
    from = quote + 1;
    if (cellStart(cellCount - 1, end) !== quote) continue;
    setWord(CLOSING_QUOTES, cellCount - 1, 0);
    const after = readQuoted(quote, maySpanLines ? recordLimit(start) : end, end, cellCount - 1);
    if (after === NEVER_CLOSED && maySpanLines && mayGoOn(start)) return UNFINISHED;
    if (after === NEVER_CLOSED || after === CLOSED_ELSEWHERE) {
      if (scanner.quoting === QUOTE_CSV) return refuse(OPEN_QUOTE, firstOpenQuote === 0 ? quote : firstOpenQuote);
    } else if (after !== TEXT_FOLLOWS) {
      if (after > end && firstOpenQuote === 0) firstOpenQuote = quote;
      if (after > end) end = findLineEnd(after);
      from = after;
    }
  }
  setWord(BOUNDS, cellCount, end);
  if (end === lineEnd) return RECORD;
  if (scanner.wantedBounds < <usize>MAX_CELLS) return scanAllCells(start, lineEnd, row, maySpanLines);
  return spanLines(start, end, firstOpenQuote, row);
}

/** Two stray quotes must not swallow the lines between them, so a record of several lines has to fit the header. */
function spanLines(start: usize, end: usize, firstOpenQuote: usize, row: usize): i32 {
  const isSampling = scanner.mostCells === <usize>MAX_CELLS;
  if (!isSampling && cellCount < scanner.mostCells) return refuse(OPEN_QUOTE, firstOpenQuote);
  for (let extra = scanner.mostCells; extra < cellCount; extra++) {
    if (lengthOf(cellText(extra)) > 0) return refuse(OPEN_QUOTE, firstOpenQuote);
  }
  setField(row, LINE_FIELD, span(start, end));
  continueTo(end);
  return RECORD;
}

// Why a cell that starts with a quote is not a quoted cell. No address is this small.
const NEVER_CLOSED: usize = 1;
const CLOSED_ELSEWHERE: usize = 2;
const TEXT_FOLLOWS: usize = 3;

/** Notes the closing quote, and gives the place of the separator or line end after it. */
function readQuoted(open: usize, limit: usize, lineEnd: usize, index: usize): usize {
  let close = scanner.quoting === QUOTE_BACKSLASH ? findQuote(open + 1, limit) : find(open + 1, limit, QUOTE);
  if (scanner.quoting === QUOTE_S3) close = closingQuoteInS3(close, limit, index);
  while (scanner.quoting < QUOTE_BACKSLASH && close + 1 < limit && byteAt(close + 1) === QUOTE) {
    close = find(close + 2, limit, QUOTE);
  }
  if (close >= limit) return NEVER_CLOSED;
  let after = close + 1;
  while (after !== lineEnd && byteAt(after) === SPACE && scanner.separator !== SPACE) after++;
  const next = byteAt(after);
  if (after !== lineEnd && next !== scanner.separator && next !== LF && next !== CR) {
    return close < lineEnd ? TEXT_FOLLOWS : CLOSED_ELSEWHERE;
  }
  setWord(CLOSING_QUOTES, index, close);
  return after;
}
