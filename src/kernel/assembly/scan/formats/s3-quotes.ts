// S3 writes a request, a referer and an agent between quotes as the client sent them. So only what follows a quote
// tells whether it closes its cell.

import { byteAt, DASH, QUOTE, SPACE, startsWith } from '../../base/ascii';
import { skipDigits } from '../../base/digits';
import { afterLastEither, find, findFar } from '../../base/search';
import { bitsFrom, mapStart, nextBit, rankAt, wordOf } from './byte-maps';

const REQUEST: usize = 9;
const REFERER: usize = 16;
const AGENT: usize = 17;

/** Takes the first quote after the opening one. Gives `end` where none closes the cell. */
export function closingQuoteInS3(first: usize, end: usize, cell: usize): usize {
  if (first >= end) return end;
  if (cell === AGENT) return afterLastEither(first, end, QUOTE, QUOTE) - 1;
  if (cell !== REQUEST && cell !== REFERER) return end;
  let quote = first;
  while (quote < end && !(cell === REQUEST ? isStatus(quote + 1, end) : isAgent(quote + 1, end)))
    quote = findFar(quote + 1, end, QUOTE);
  return quote;
}

/**
 * Of a line whose quotes all pair up around cells: whether they are those three cells, so that the rule above would find
 * the same. `ranks` are those of the separators outside the quotes.
 */
// @inline
export function hasUsualQuotesInS3(start: usize, end: usize, quotes: usize, separators: usize, ranks: usize): bool {
  const words = wordOf(separators, mapStart);
  const before = rankAt(words, ranks, start - mapStart);
  const request = nextBit(quotes, start, end);
  if (request >= end || rankAt(words, ranks, request - mapStart) !== before + REQUEST) return false;
  const requestEnd = nextBit(quotes, request + 1, end) + 1;
  const referer = nextBit(quotes, requestEnd, end);
  // The status and the size are checked as integers when they are picked, which an empty cell would pass.
  const spaces = bitsFrom(separators, requestEnd);
  if (popcnt(spaces) < 4 || (spaces & (spaces >>> 1)) !== 0) return false;
  if (referer >= end) return true;
  const cell = rankAt(words, ranks, referer - mapStart) - before;
  let after = nextBit(quotes, referer + 1, end) + 1;
  if (cell === REFERER && startsWith(after, end, ' "')) after = nextBit(quotes, after + 2, end) + 1;
  else if (cell !== AGENT && !(cell === REFERER && startsWith(after, end, ' -'))) return false;
  return nextBit(quotes, after, end) >= end;
}

/** A status, an error's code and a size. */
function isStatus(at: usize, end: usize): bool {
  const statusEnd = skipCount(at, end);
  return statusEnd !== 0 && skipCount(find(statusEnd + 1, end, SPACE), end) !== 0;
}

/** The end of a space and then digits or a dash, if another space follows; else 0. */
function skipCount(at: usize, end: usize): usize {
  if (at + 2 >= end || byteAt(at) !== SPACE) return 0;
  const after = byteAt(at + 1) === DASH ? at + 2 : skipDigits(at + 1, end);
  return after > at + 1 && after < end && byteAt(after) === SPACE ? after : 0;
}

function isAgent(at: usize, end: usize): bool {
  return startsWith(at, end, ' "') || (startsWith(at, end, ' -') && findFar(at, end, QUOTE) === end);
}
