// Parts of text. Most are a new start and end in the same bytes.

import { firstMac, withoutClearPort } from '../base/addresses';
import {
  BACKSLASH,
  byteAt,
  CLOSE_BRACKET,
  COLON,
  COMMA,
  CR,
  DASH,
  LF,
  OPEN_BRACKET,
  SLASH,
  SPACE,
  startsWith,
  writeByte,
} from '../base/ascii';
import { Column, cellAt, endOf, NULL, setCell, span, spanOrNull, spanUnlessDash, startOf } from '../base/cells';
import { CONTROL_ESCAPES, JSON_ESCAPES, QUOTE_ESCAPES, unescaped } from '../base/escapes';
import { copyBytes, newColumn, scratch } from '../base/memory';
import {
  afterLastEither,
  countOf,
  find,
  findFar,
  matches32,
  mayHold,
  repeated,
  skipBlanks,
  trimEnd,
} from '../base/search';
import { pathEnding } from '../base/urls';
import {
  AFTER,
  BEFORE,
  DASH_AS_NULL,
  FIRST_MAC,
  FIRST_OF_LIST,
  FORWARDED_CLIENT,
  FORWARDED_IN_LINE,
  PATH_ENDING,
  REQUEST_METHOD,
  REQUEST_PROTOCOL,
  REQUEST_TARGET,
  SPELLED_SECONDS,
  SQUEEZE_SPACES,
  SUM_OF_TIMES,
  UNESCAPE_JSON,
  UNESCAPE_QUOTES,
  UNESCAPE_TSV,
  WITH_LINE_END,
  WITHOUT_CLEAR_PORT,
  WITHOUT_PORT,
} from '../codes';
import { nextLineStart } from '../scan/state';
import { spelledSeconds, sumOfTimes } from '../time/durations';
import { forwardedClient, forwardedInLine } from './clients';

/** `byte` is what BEFORE and AFTER look for. */
export function cutText(cut: i32, byte: u32, column: Column, rows: usize): Column {
  // The commonest cuts each get a loop of their own, in which the choice is made at build time.
  if (cut === BEFORE) return cutAll(BEFORE, byte, column, rows);
  if (cut === REQUEST_TARGET) return cutAll(REQUEST_TARGET, byte, column, rows);
  if (cut === REQUEST_METHOD) return cutAll(REQUEST_METHOD, byte, column, rows);
  if (cut === PATH_ENDING) return cutAll(PATH_ENDING, byte, column, rows);
  if (cut === FIRST_MAC) return cutAll(FIRST_MAC, byte, column, rows);
  if (cut === SQUEEZE_SPACES) return cutAll(SQUEEZE_SPACES, byte, column, rows);
  if (cut === UNESCAPE_QUOTES) return cutAll(UNESCAPE_QUOTES, byte, column, rows);
  return cutAll(cut, byte, column, rows);
}

// @inline
function cutAll(cut: i32, byte: u32, column: usize, rows: usize): usize {
  const result = newColumn(rows);
  for (let row: usize = 0; row < rows; row++) {
    const cell = cellAt(column, row);
    setCell(result, row, cell === NULL ? NULL : cutOne(cut, byte, startOf(cell), endOf(cell)));
  }
  return result;
}

// @inline
function cutOne(cut: i32, byte: u32, start: usize, end: usize): i64 {
  switch (cut) {
    case BEFORE:
      return span(start, findFar(start, end, byte));
    case AFTER: {
      const at = findFar(start, end, byte);
      return at < end ? span(at + 1, end) : NULL;
    }
    case REQUEST_METHOD:
      return spanOrNull(start, methodEnd(start, end));
    case REQUEST_TARGET: {
      const space = methodEnd(start, end);
      return space === start ? NULL : spanOrNull(space + 1, targetEnd(space, end));
    }
    case REQUEST_PROTOCOL: {
      const space = methodEnd(start, end);
      return space === start ? NULL : spanOrNull(targetEnd(space, end) + 1, end);
    }
    case FIRST_OF_LIST:
      return spanOrNull(skipBlanks(start, end), trimEnd(start, find(start, end, COMMA)));
    case FORWARDED_CLIENT:
      return forwardedClient(start, end);
    case FORWARDED_IN_LINE:
      return forwardedInLine(start, end);
    case PATH_ENDING:
      return pathEnding(start, end);
    case FIRST_MAC:
      return firstMac(start, end);
    case SQUEEZE_SPACES:
      return squeezed(start, end);
    case DASH_AS_NULL:
      return spanUnlessDash(start, end);
    case UNESCAPE_QUOTES:
      return mayHold(start, end, BACKSLASH) ? unescaped(start, end, QUOTE_ESCAPES) : span(start, end);
    case UNESCAPE_JSON:
      return unescaped(start, end, JSON_ESCAPES);
    case UNESCAPE_TSV:
      return unescaped(start, end, CONTROL_ESCAPES);
    case WITHOUT_CLEAR_PORT:
      return withoutClearPort(start, end);
    case SUM_OF_TIMES:
      return sumOfTimes(start, end);
    case SPELLED_SECONDS:
      return spelledSeconds(start, end);
    case WITH_LINE_END:
      return withLineEnd(start, end);
    case WITHOUT_PORT:
      return withoutPort(start, end);
    default:
      return withoutOrigin(start, end);
  }
}

/** The space after a request's method, or `start` where the request is something else, such as TLS bytes. */
// @inline
function methodEnd(start: usize, end: usize): usize {
  let at = start;
  let others = notInMethods(at);
  if (others === 0) {
    at += 16;
    others = notInMethods(at);
  }
  at += ctz(others);
  return at < end && byteAt(at) === SPACE ? at : start;
}

// @inline
function notInMethods(at: usize): u32 {
  const bytes = v128.load(at);
  const letters = i8x16.lt_u(i8x16.sub(v128.or(bytes, repeated(0x20)), repeated(0x61)), repeated(26));
  const joints = v128.or(i8x16.eq(bytes, repeated(DASH)), i8x16.eq(bytes, repeated(0x5f)));
  return i8x16.bitmask(v128.or(letters, joints)) ^ 0xffff;
}

/** `http/` as a little-endian word. */
const HTTP: u64 = 0x2f70747468;

/** A target may hold spaces, so it only ends early at a last word that names a protocol. */
// @inline
function targetEnd(space: usize, end: usize): usize {
  if (end - space > 9 && endsInHttpVersion(end)) return end - 9;
  const word = afterLastEither(space + 1, end, SPACE, SPACE);
  return (isHttp(word, end) || isOtherProtocol(word, end)) && word > space + 1 ? word - 1 : end;
}

/** Nearly every request ends as ` HTTP/1.1` does, with any digits. */
// @inline
function endsInHttpVersion(end: usize): bool {
  return (((load<u64>(end - 8) & 0xf0fff0ffffffffff) ^ 0x302e302f50545448) | (byteAt(end - 9) ^ SPACE)) === 0;
}

// @inline
function isHttp(word: usize, end: usize): bool {
  return ((load<u64>(word) | 0x20202020) & 0xffffffffff) === HTTP && word + 5 <= end;
}

function isOtherProtocol(word: usize, end: usize): bool {
  return startsWith(word, end, 'RTSP/') || startsWith(word, end, 'SIP/');
}

// @inline
function squeezed(start: usize, end: usize): i64 {
  const spaces = matches32(start, repeated(SPACE));
  const first = start + ctz(spaces & (spaces >>> 1));
  return end - start <= 32 && first + 1 >= end ? span(start, end) : withSingleSpaces(start, end);
}

function withSingleSpaces(start: usize, end: usize): i64 {
  const text = scratch(end - start);
  let to = text;
  let at = start;
  while (at < end) {
    const wordEnd = find(at, end, SPACE);
    copyBytes(to, at, wordEnd - at);
    to += wordEnd - at;
    if (wordEnd < end) to = writeByte(to, SPACE);
    for (at = wordEnd; at < end && byteAt(at) === SPACE; ) at++;
  }
  return span(text, to);
}

/** A record that still lies in its chunk, with the line end that follows it there. Any other gets an LF. */
function withLineEnd(start: usize, end: usize): i64 {
  if (byteAt(end) === LF || byteAt(end) === CR) return span(start, nextLineStart(end));
  const text = scratch(end - start + 1);
  memory.copy(text, start, end - start);
  return span(text, writeByte(text + (end - start), LF));
}

/** The address in `192.0.2.1:80`, `[2001:db8::1]:80` or, as load balancers write it, `2001:db8::1:80`. */
function withoutPort(start: usize, end: usize): i64 {
  if (byteAt(start) === OPEN_BRACKET) return spanOrNull(start + 1, find(start, end, CLOSE_BRACKET));
  return countOf(start, end, COLON) === 0
    ? span(start, end)
    : span(start, afterLastEither(start, end, COLON, COLON) - 1);
}

/** The path and query of `https://host:443/path?query`. */
function withoutOrigin(start: usize, end: usize): i64 {
  const colon = find(start, end, COLON);
  const isAbsolute = startsWith(colon, end, '://') && find(start, end, SLASH) > colon;
  return isAbsolute ? spanOrNull(find(colon + 3, end, SLASH), end) : span(start, end);
}
