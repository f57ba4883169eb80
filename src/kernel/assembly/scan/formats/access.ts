// Web server logs:
//
//   [vhost] client[:port][, proxy…] ident user [time] "request" status bytes ["referer" "agent" ["forwarded for"]] tail

import { looksLikeAddress, withoutClearPort } from '../../base/addresses';
import {
  byteAt,
  CLOSE_BRACKET,
  COLON,
  COMMA,
  DASH,
  ESCAPE,
  isBlank,
  isDigit,
  isLetter,
  LETTER_M,
  OPEN_BRACKET,
  PERCENT,
  QUOTE,
  SLASH,
  SPACE,
  startsWith,
  TAB,
} from '../../base/ascii';
import { endOf, NULL, span, spanOrNull, spanUnlessDash, startOf } from '../../base/cells';
import { skipDigits, valueOfDigits } from '../../base/digits';
import { isPrivate } from '../../base/private-addresses';
import { find, findEither, findQuote, repeated, skipBlanks, skipSpace, trimEnd } from '../../base/search';
import {
  ACCESS_AGENT,
  ACCESS_BYTES,
  ACCESS_CLIENT,
  ACCESS_FORWARDED,
  ACCESS_REFERER,
  ACCESS_REQUEST,
  ACCESS_STATUS,
  ACCESS_TAIL,
  ACCESS_TIME,
  ACCESS_USER,
  ACCESS_VHOST,
  NO_CLIENT,
  NO_REQUEST,
  NO_SIZE,
  NO_STATUS,
  NO_TIME,
  RECORD,
  WRAP_CERTAIN,
  WRAP_DOUBTFUL,
  WRAP_GREP,
} from '../../codes';
import { readTime, timeEnd } from '../../time/read-time';
import { scanner } from '../scanner';
import { clearFields, fieldOf, refuse, setField } from '../state';
import { textInside } from '../wrappings';

/** ` - - [` as a little-endian word: no ident and no user. */
export const ANONYMOUS: u64 = 0x5b202d202d20;

/** Where `readHead` or `readRequest` stopped. */
export let partEnd: usize = 0;

export function scanAccess(start: usize, end: usize, row: usize): i32 {
  let verdict = readHead(start, end, row);
  if (verdict === RECORD) verdict = readRequest(partEnd, end, row);
  if (verdict === RECORD && scanner.lastWantedField >= ACCESS_REFERER) readHeaders(partEnd, end, row);
  return verdict;
}

/** Reads up to the quote that opens the request. */
export function readHead(start: usize, end: usize, row: usize): i32 {
  // Only a name with a colon may have a port or a file's name in it.
  let clientEnd = start + ctz(notInPlainNames(start) | (notInPlainNames(start + 16) << 16));
  let client = span(start, clientEnd);
  if (byteAt(clientEnd) === COLON || byteAt(start) === OPEN_BRACKET) {
    clientEnd = skipName(start, end);
    client = textInside(WRAP_GREP, start, end) === NULL ? withoutClearPort(start, clientEnd) : NULL;
    if (client === NULL) clientEnd = start;
  }
  let bracket = clientEnd + 5;
  let isUsual = load<u64>(clientEnd) << 16 === ANONYMOUS << 16;
  if (!isUsual && startsWith(clientEnd, end, ' - ')) {
    // A user's name of one word.
    bracket = clientEnd + 4 + ctz(notInPlainNames(clientEnd + 3));
    isUsual = bracket - clientEnd - 5 < 15 && bracket < end && byteAt(bracket - 1) === SPACE;
    isUsual = isUsual && find(start, end, OPEN_BRACKET) === bracket && find(start, clientEnd, COLON) === clientEnd;
  }
  const time = isUsual && clientEnd > start + 1 ? readTime(bracket + 1, end) : NULL;
  if (time !== NULL && byteAt(timeEnd) === CLOSE_BRACKET) {
    setField(row, ACCESS_TIME, time);
    setField(row, ACCESS_CLIENT, client);
    setField(row, ACCESS_USER, spanUnlessDash(clientEnd + 3, bracket - 1));
    setField(row, ACCESS_VHOST, NULL);
  } else {
    const verdict = readAnyHead(start, end, row);
    if (verdict !== RECORD) return verdict;
  }

  const open = skipSpace(timeEnd + 1, end);
  partEnd = open + 1;
  return byteAt(open) === QUOTE && open < end ? RECORD : refuse(NO_REQUEST, open);
}

/** Reads the request, its status and its size. */
export function readRequest(request: usize, end: usize, row: usize): i32 {
  let close = findQuote(request, end);
  let statusEnd = readStatus(close + 1, end, row);
  if (statusEnd === 0) {
    const firstClose = close;
    close = findQuoteBeforeStatus(close, end, row);
    if (close === end)
      return firstClose < end ? refuse(NO_STATUS, min(firstClose + 2, end)) : refuse(NO_REQUEST, request - 1);
    statusEnd = statusEndAfter;
  }
  setField(
    row,
    ACCESS_REQUEST,
    byteAt(request) === ESCAPE ? withoutColours(request, close) : spanUnlessDash(request, close),
  );

  const size = skipSpace(statusEnd, end);
  partEnd = readSize(size, end, row);
  return partEnd === 0 ? refuse(NO_SIZE, size) : RECORD;
}

/** Finds the time first, since what stands before it can only be told apart once its end is known. */
function readAnyHead(start: usize, end: usize, row: usize): i32 {
  const firstBracket = find(start, end, OPEN_BRACKET);
  for (let bracket = firstBracket; bracket < end; bracket = find(bracket + 1, end, OPEN_BRACKET)) {
    const time = readTime(bracket + 1, end);
    if (time === NULL || byteAt(timeEnd) !== CLOSE_BRACKET) continue;
    setField(row, ACCESS_TIME, time);
    return readClientAndUser(skipBlanks(start, bracket), trimEnd(start, bracket), row)
      ? RECORD
      : refuse(NO_CLIENT, start);
  }
  return refuse(NO_TIME, firstBracket < end ? firstBracket : start);
}

/** Flask colours the requests that fail. */
function withoutColours(start: usize, end: usize): i64 {
  let at = start;
  while (at < end && byteAt(at) === ESCAPE) at = min(find(at, end, LETTER_M) + 1, end);
  return span(at, find(at, end, ESCAPE));
}

let statusEndAfter: usize = 0;

/** Some servers leave a request's own quotes bare, so its end is the first quote that a status follows. */
function findQuoteBeforeStatus(first: usize, end: usize, row: usize): usize {
  let quote = first;
  do {
    quote = findQuote(quote + 1, end);
    statusEndAfter = readStatus(quote + 1, end, row);
  } while (statusEndAfter === 0 && quote < end);
  return quote;
}

/** The end of an address or a host name: blanks, quotes, commas, slashes and all that is not ASCII end one. */
// @inline
function skipName(from: usize, end: usize): usize {
  const others = notInNames(from) | (notInNames(from + 16) << 16);
  return others !== 0 ? min(from + ctz(others), end) : skipLongName(from + 32, end);
}

function skipLongName(from: usize, end: usize): usize {
  let at = from;
  while (at < end && notInNames(at) === 0) at += 16;
  return min(at + ctz(notInNames(at)), end);
}

// @inline
function notInNames(at: usize): u32 {
  const bytes = v128.load(at);
  return i8x16.bitmask(v128.or(i8x16.lt_s(bytes, repeated(DASH)), i8x16.eq(bytes, repeated(SLASH))));
}

// @inline
export function notInPlainNames(at: usize): u32 {
  const bytes = v128.load(at);
  const marks = v128.or(i8x16.eq(bytes, repeated(SLASH)), i8x16.eq(bytes, repeated(COLON)));
  return i8x16.bitmask(v128.or(i8x16.lt_s(bytes, repeated(DASH)), marks));
}

function findBlank(from: usize, end: usize): usize {
  return findEither(from, end, SPACE, TAB);
}

function isDash(start: usize, end: usize): bool {
  return spanUnlessDash(start, end) === NULL;
}

function readClientAndUser(start: usize, end: usize, row: usize): bool {
  const firstEnd = findBlank(start, end);
  const second = skipBlanks(firstEnd, end);
  const secondEnd = findBlank(second, end);
  const third = skipBlanks(secondEnd, end);
  const thirdEnd = findBlank(third, end);
  const hasVhost =
    byteAt(firstEnd - 1) !== COMMA &&
    !isDash(second, secondEnd) &&
    thirdEnd < end &&
    (isDash(third, thirdEnd) || looksLikeAddress(second, skipName(second, end)));
  // A time, a file's name or a pod's is no vhost and no client.
  const isOdd = find(start, firstEnd, COLON) < firstEnd || byteAt(start) === OPEN_BRACKET;
  if (isOdd && textInside(WRAP_CERTAIN | WRAP_DOUBTFUL, start, end) !== NULL) return false;

  const client = hasVhost ? second : start;
  const clientEnd = skipName(client, end);
  const after = byteAt(clientEnd);
  if (clientEnd <= client || (clientEnd < end && !isBlank(after) && after !== COMMA && after !== PERCENT)) return false;
  const isTurned = hasVhost && after !== COMMA && isClientFirst(start, firstEnd, second, clientEnd);
  setField(row, ACCESS_VHOST, isTurned ? span(second, clientEnd) : hasVhost ? spanUnlessDash(start, firstEnd) : NULL);
  setField(row, ACCESS_CLIENT, isTurned ? withoutClearPort(start, firstEnd) : withoutClearPort(client, clientEnd));

  let listEnd = findBlank(clientEnd, end);
  while (listEnd < end && byteAt(listEnd - 1) === COMMA) listEnd = findBlank(skipBlanks(listEnd, end), end);
  const ident = skipBlanks(listEnd, end);
  const identEnd = findBlank(ident, end);
  const user = skipBlanks(identEnd, end);
  setField(row, ACCESS_USER, ident < end ? userOf(user < end ? user : ident, end) : NULL);
  // Free text before the time, such as a syslog header, must not pass for a client and a user with spaces.
  return findBlank(user, end) === end || isDash(ident, identEnd) || looksLikeAddress(client, clientEnd);
}

/**
 * Of two names, an address is the client and a host name the vhost. Of two addresses the first is the vhost, unless it
 * is a public one with no port, before a private one: that is a client and its proxy.
 */
function isClientFirst(first: usize, firstEnd: usize, second: usize, secondEnd: usize): bool {
  if (!looksLikeAddress(first, firstEnd)) return false;
  if (!looksLikeAddress(second, secondEnd)) return true;
  return (
    withoutClearPort(first, firstEnd) === span(first, firstEnd) &&
    !isPrivate(first, firstEnd) &&
    isPrivate(second, secondEnd)
  );
}

/** Older ingress-nginx writes `[addresses] - ` before the user. A dash that more words follow is still no user. */
function userOf(start: usize, end: usize): i64 {
  const close = byteAt(start) === OPEN_BRACKET ? find(start, end, CLOSE_BRACKET) : end;
  const user = startsWith(close, end, '] - ') ? close + 4 : start;
  return startsWith(user, end, '- ') ? NULL : spanUnlessDash(user, end);
}

/** Reads a blank and three digits or a dash, and gives their end, or 0. */
// @inline
function readStatus(from: usize, end: usize, row: usize): usize {
  const at = skipSpace(from, end);
  const values = load<u32>(at) ^ 0x303030;
  let statusEnd = at + 3;
  if (((values + 0x767676) | values) & 0x808080) {
    if (byteAt(at) !== DASH) return 0;
    setField(row, ACCESS_STATUS, NULL);
    statusEnd = at + 1;
  } else {
    setField(row, ACCESS_STATUS, valueOfStatus(values));
  }
  return at > from && endsWord(statusEnd, end) ? statusEnd : 0;
}

/** Of the first three bytes of a word, which are digits. */
// @inline
export function valueOfStatus(word: u32): i64 {
  return (word & 0xf) * 100 + (((((word >>> 8) & 0xf0f) * 2561) >>> 8) & 0xff);
}

/** Reads digits or a dash, and gives their end, or 0. */
// @inline
function readSize(start: usize, end: usize, row: usize): usize {
  const isAbsent = byteAt(start) === DASH;
  const sizeEnd = skipDigits(start, end) + <usize>isAbsent;
  // A size of many digits is always read, since one past 64 bits makes the line no record.
  if (scanner.lastWantedField >= ACCESS_BYTES || sizeEnd - start > 18) {
    const size = valueOfDigits(start, sizeEnd);
    if (size === NULL) return 0;
    setField(row, ACCESS_BYTES, select(NULL, size, isAbsent));
  }
  return sizeEnd > start && endsWord(sizeEnd, end) ? sizeEnd : 0;
}

// @inline
export function endsWord(at: usize, end: usize): bool {
  return at < end ? isBlank(byteAt(at)) : at === end;
}

export function readHeaders(from: usize, end: usize, row: usize): void {
  clearFields(row, ACCESS_REFERER, ACCESS_FORWARDED);
  const first = skipSpace(from, end);
  if (scanner.lastWantedField >= ACCESS_TAIL) setField(row, ACCESS_TAIL, tailOf(first, end));
  if (first >= end) return;
  if (byteAt(first) !== QUOTE) {
    findHeaders(first, end, row);
    return;
  }
  let at = readQuoted(first, end, ACCESS_REFERER, row);
  if (at >= end || byteAt(at) !== QUOTE) return;
  if (mayBeReferer(at, end) && findHeaders(first, end, row)) return;
  if (scanner.lastWantedField >= ACCESS_AGENT) at = readQuoted(at, end, ACCESS_AGENT, row);
  if (scanner.lastWantedField >= ACCESS_FORWARDED) readForwarded(at, end, row);
}

/** What follows the fields that are quoted, or dashes. */
function tailOf(from: usize, end: usize): i64 {
  let at = from;
  while (at < end && (byteAt(at) === QUOTE || startsWith(at, end, '- ')))
    at = skipSpace((byteAt(at) === QUOTE ? closingQuote(at, end) : at) + 1, end);
  return spanOrNull(at, end);
}

/** Gives the start of the next field. */
// @inline
function readQuoted(open: usize, end: usize, field: i32, row: usize): usize {
  const close = closingQuote(open, end);
  setField(row, field, spanUnlessDash(open + 1, close));
  return skipSpace(close + 1, end);
}

// @inline
function closingQuote(open: usize, end: usize): usize {
  let close = findQuote(open + 1, end);
  while (close < end && !endsWord(close + 1, end)) close = findQuote(close + 1, end);
  return close;
}

function readForwarded(open: usize, end: usize, row: usize): void {
  if (open >= end || byteAt(open) !== QUOTE) return;
  readQuoted(open, end, ACCESS_FORWARDED, row);
  if (!isClientList(fieldOf(row, ACCESS_FORWARDED))) setField(row, ACCESS_FORWARDED, NULL);
}

// @inline
function mayBeReferer(open: usize, end: usize): bool {
  return startsWith(open, end, '"-" "') || startsWith(open, end, '"http');
}

/** A product and its version, as in `curl/8.5`. */
function looksLikeAgent(open: usize, end: usize): bool {
  const slash = find(open, end, SLASH);
  const isNamed = isLetter(byteAt(open + 1)) && !startsWith(open, end, '"HTTP/');
  return isNamed && slash < closingQuote(open, end) && isDigit(byteAt(slash + 1));
}

/** Where a layout has fields of its own before them, finds a referer and an agent by their looks. */
function findHeaders(from: usize, end: usize, row: usize): bool {
  for (let at = from; at < end; ) {
    const isQuoted = byteAt(at) === QUOTE;
    const next = skipSpace(isQuoted ? closingQuote(at, end) + 1 : findBlank(at, end), end);
    if (isQuoted && next < end && byteAt(next) === QUOTE) {
      const isUrl = startsWith(at, end, '"http://') || startsWith(at, end, '"https://');
      const isPair = isUrl
        ? at === from || !isClientList(spanUnlessDash(next + 1, closingQuote(next, end))) || byteAt(from) !== QUOTE
        : startsWith(at, end, '"-"') && looksLikeAgent(next, end);
      if (isPair) {
        readForwarded(readQuoted(readQuoted(at, end, ACCESS_REFERER, row), end, ACCESS_AGENT, row), end, row);
        return true;
      }
    }
    at = next;
  }
  return false;
}

/** A third quoted field is often something else, such as a host or a duration. */
function isClientList(text: i64): bool {
  const start = startOf(text);
  const end = endOf(text);
  return text === NULL || looksLikeAddress(start, skipName(start, end)) || startsWith(start, end, 'unknown');
}
