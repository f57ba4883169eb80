// The host and the query of a URL, and its percent codes.

import {
  AMPERSAND,
  AT_SIGN,
  BACKSLASH,
  byteAt,
  CLOSE_BRACKET,
  COLON,
  DASH,
  DOT,
  EQUALS,
  HASH,
  hexValue,
  isDigit,
  isHexDigit,
  isLetter,
  OPEN_BRACKET,
  PERCENT,
  PLUS,
  QUESTION_MARK,
  SEMICOLON,
  SLASH,
  SPACE,
  startsWith,
  writeByte,
} from './ascii';
import { endOf, lengthOf, NULL, span, spanOrNull, startOf } from './cells';
import { skipDigits } from './digits';
import { scratch } from './memory';
import { afterLastEither, compareSpans, find, findEither, findFar, sameBytes } from './search';

/** That of `webmanifest`. */
const LONGEST_ENDING: usize = 11;

/** A stray `%` stays. In a form, `+` is a space. */
// @inline
export function decoded(start: usize, end: usize, isForm: bool): i64 {
  return findEither(start, end, PERCENT, isForm ? PLUS : PERCENT) === end
    ? span(start, end)
    : decode(start, end, isForm);
}

function decode(start: usize, end: usize, isForm: bool): i64 {
  const text = scratch(end - start);
  let to = text;
  for (let at = start; at < end; at++) {
    let byte = byteAt(at);
    if (byte === PERCENT && at + 2 < end && isHexDigit(byteAt(at + 1)) && isHexDigit(byteAt(at + 2))) {
      byte = hexValue(byteAt(at + 1)) * 16 + hexValue(byteAt(at + 2));
      at += 2;
    } else if (byte === PLUS && isForm) {
      byte = SPACE;
    }
    to = writeByte(to, byte);
  }
  return span(text, to);
}

/** The first value of a parameter, decoded, or NULL. */
export function parameter(url: i64, name: i64): i64 {
  const end = findFar(startOf(url), endOf(url), HASH);
  for (let pair = findFar(startOf(url), end, QUESTION_MARK) + 1; pair < end; ) {
    const pairEnd = find(pair, end, AMPERSAND);
    const nameEnd = find(pair, pairEnd, EQUALS);
    if (pairEnd > pair && compareSpans(decoded(pair, nameEnd, true), name) === 0)
      return decoded(min(nameEnd + 1, pairEnd), pairEnd, true);
    pair = pairEnd + 1;
  }
  return NULL;
}

/** The digits that start a parameter's value, for the first of that name to have any; or NULL. `name` ends in `=`. */
export function digitsOfParameter(url: i64, name: i64): i64 {
  const end = endOf(url);
  for (let pair = findFar(startOf(url), end, QUESTION_MARK) + 1; pair < end; pair = findFar(pair, end, AMPERSAND) + 1) {
    const value = pair + lengthOf(name);
    if (value < end && sameBytes(pair, startOf(name), lengthOf(name)) && isDigit(byteAt(value)))
      return span(value, skipDigits(value, end));
  }
  return NULL;
}

/** What follows the dot in a path's last segment, or empty text. Java's servers put `;jsessionid=…` after it. */
// @inline
export function pathEnding(start: usize, end: usize): i64 {
  const nameEnd = findEither(start, end, SEMICOLON, HASH);
  const ending = afterLastEither(start, nameEnd, DOT, SLASH);
  const isEnding =
    i32(ending > start) & i32(byteAt(max(ending, 1) - 1) === DOT) & i32(nameEnd - ending <= LONGEST_ENDING);
  return span(select(ending, nameEnd, isEnding), nameEnd);
}

/** What lies between `[scheme:]//[user@]` and the port or path, without brackets; or NULL. */
export function hostOf(url: i64): i64 {
  const end = endOf(url);
  const slashes = find(startOf(url), end, SLASH);
  if (!startsWith(slashes, end, '//') || !isScheme(startOf(url), slashes)) return NULL;
  const pathStart = findEither(slashes + 2, end, SLASH, QUESTION_MARK);
  const authorityEnd = findEither(slashes + 2, pathStart, HASH, BACKSLASH);
  const host = afterLastEither(slashes + 2, authorityEnd, AT_SIGN, SLASH);
  const close = byteAt(host) === OPEN_BRACKET ? find(host, authorityEnd, CLOSE_BRACKET) : authorityEnd;
  return close < authorityEnd ? spanOrNull(host + 1, close) : spanOrNull(host, find(host, authorityEnd, COLON));
}

// @inline
function isScheme(start: usize, end: usize): bool {
  if (start === end) return true;
  for (let at = start + 1; at < end - 1; at++) {
    const byte = byteAt(at);
    if (!isLetter(byte) && !isDigit(byte) && byte !== PLUS && byte !== DOT && byte !== DASH) return false;
  }
  return isLetter(byteAt(start)) && byteAt(end - 1) === COLON;
}
