// Who sent a request that came through proxies.

import { looksLikeAddress } from '../base/addresses';
import {
  byteAt,
  CLOSE_BRACKET,
  COLON,
  COMMA,
  DOT,
  isBlank,
  OPEN_BRACKET,
  PERCENT,
  PLUS,
  QUOTE,
  startsWith,
} from '../base/ascii';
import { Column, cellAt, endOf, NULL, Selection, setCell, setWord, span, startOf, wordAt } from '../base/cells';
import { readUnsigned, skipDigits } from '../base/digits';
import { allocate, newColumn } from '../base/memory';
import { isPrivate, mayBePrivate } from '../base/private-addresses';
import { countOf, find, findEither } from '../base/search';
import { ACCESS_FORWARDED, FIELD_STRIDE, FIXED_FIELDS } from '../codes';
import { scanAccess } from '../scan/formats/access';
import { scanner } from '../scan/scanner';
import { fieldOf } from '../scan/state';

/** Lists the rows whose peer is private or unknown, and gives their number. */
export function selectProxied(peers: Column, rows: usize, selection: Selection): usize {
  let candidates: usize = 0;
  for (let row: usize = 0; row < rows; row++) {
    const peer = cellAt(peers, row);
    setWord(selection, candidates, row);
    candidates += usize(mayBePrivate(startOf(peer))) | usize(peer === NULL);
  }
  let count: usize = 0;
  for (let index: usize = 0; index < candidates; index++) {
    const row = wordAt(selection, index);
    const peer = cellAt(peers, row);
    if (peer === NULL || isPrivate(startOf(peer), endOf(peer))) setWord(selection, count++, row);
  }
  return count;
}

/** The last public address of a list, else its first address, else NULL. A client can forge only those before it. */
export function forwardedClient(start: usize, end: usize): i64 {
  let client = NULL;
  for (let at = skipSeparators(start, end); at < end; at = skipSeparators(entryEnd(at, end), end)) {
    const address = addressIn(at, entryEnd(at, end));
    if (!looksLikeAddress(startOf(address), endOf(address))) continue;
    if (client === NULL || !mayBePrivate(startOf(address)) || !isPrivate(startOf(address), endOf(address)))
      client = address;
  }
  return client;
}

/** IIS writes a space as `+`, and CloudFront as `%20`. */
function skipSeparators(from: usize, end: usize): usize {
  let at = from;
  while (at < end) {
    if (isSeparator(byteAt(at))) at++;
    else if (startsWith(at, end, '%20')) at += 3;
    else break;
  }
  return at;
}

// @inline
function isSeparator(byte: u32): bool {
  return byte === COMMA || byte === PLUS || isBlank(byte);
}

function entryEnd(from: usize, end: usize): usize {
  let at = from;
  while (at < end && !isSeparator(byteAt(at))) at++;
  return at;
}

/** An entry without its brackets, zone and port. A bare IPv6 address has no port. */
function addressIn(start: usize, end: usize): i64 {
  if (byteAt(start) === OPEN_BRACKET) return span(start + 1, findEither(start + 1, end, CLOSE_BRACKET, PERCENT));
  return span(start, findEither(find(start, end, DOT) < end ? find(start, end, DOT) : end, end, COLON, PERCENT));
}

/** Servers mostly listen below this port, and clients mostly call from above it. */
const LEAST_CLIENT_PORT = 10_000;

/**
 * nginx-proxy writes a vhost first and `$upstream_addr` last, just where nginx's own layout has X-Forwarded-For. An
 * upstream always has a port. As a few proxies forward the client's too, it takes two more of three signs.
 */
function isUpstream(start: usize, end: usize, hasVhost: bool): bool {
  let signs = <i32>hasVhost + 2;
  for (let at = start; at < end; at = skipSeparators(entryEnd(at, end), end)) {
    // A lone colon parts the groups of servers that a request went through.
    if (startsWith(at, end, ': ')) continue;
    const colon = find(endOf(addressIn(at, entryEnd(at, end))), entryEnd(at, end), COLON);
    if (colon === entryEnd(at, end)) return false;
    const isLow = readUnsigned(colon + 1, skipDigits(colon + 1, end)) < LEAST_CLIENT_PORT;
    signs = min(signs, <i32>hasVhost + <i32>isLow + <i32>isPrivate(at, colon));
  }
  return signs >= 2;
}

export function withoutUpstreams(lists: Column, vhosts: Column, rows: usize): Column {
  const result = newColumn(rows);
  for (let row: usize = 0; row < rows; row++) {
    const list = cellAt(lists, row);
    const isOther = list === NULL || isUpstream(startOf(list), endOf(list), cellAt(vhosts, row) !== NULL);
    setCell(result, row, isOther ? NULL : list);
  }
  return result;
}

/** Those of the request, the referer and the agent. */
const QUOTES_BEFORE_FORWARDED: usize = 6;
let spareRow: usize = 0;

/** Scans an access log's line again, this time to its end. So a query for `ip` need not read the tail of every line. */
export function forwardedInLine(start: usize, end: usize): i64 {
  if (countOf(start, end, QUOTE) <= QUOTES_BEFORE_FORWARDED) return NULL;
  if (spareRow === 0) spareRow = allocate(FIXED_FIELDS * FIELD_STRIDE);
  scanner.lastWantedField = ACCESS_FORWARDED;
  scanAccess(start, end, spareRow);
  return fieldOf(spareRow, ACCESS_FORWARDED);
}
