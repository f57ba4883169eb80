// The head of a program's line, as words and brackets with joints between them:
//
//   - INFO  [main] com.example.App: text
//     └──┘  └────┘ └─────────────┘

import {
  BAR,
  byteAt,
  CLOSE_BRACKET,
  CLOSE_PARENTHESIS,
  COLON,
  COMMA,
  DASH,
  GREATER_THAN,
  isBlank,
  isCapital,
  isDigit,
  isLetter,
  LESS_THAN,
  OPEN_BRACKET,
  OPEN_PARENTHESIS,
  SPACE,
  TAB,
} from '../../base/ascii';
import { skipDigits } from '../../base/digits';
import { atMost, eitherMatches16, matches16, repeated, skipBlanks, trimEnd } from '../../base/search';

// What a joint has besides one space, as bits.
export const WIDE = 1;
export const TABBED = 2;
export const CLOSED = 4;
export const BARRED = 8;
export const DASHED = 16;
export const WITH_COLON = 32;
/** Spring Boot's `---`. */
export const RULED = 64;

const LONGEST_TOKEN: usize = 256;

@unmanaged
class Token {
  /** Without brackets, padding or a last colon. */
  start: usize;
  end: usize;
  isBracketed: bool;
  /** What follows it. */
  joint: i32;
}

/** The last one that was read. */
export const token = changetype<Token>(memory.data(offsetof<Token>(), 4));

// @inline
export function isOpener(byte: u32): bool {
  return byte === OPEN_BRACKET || byte === OPEN_PARENTHESIS || byte === LESS_THAN;
}

/** Gives the start of the next one. */
export function readToken(at: usize, end: usize): usize {
  const limit = min(end, at + LONGEST_TOKEN);
  const close = isOpener(byteAt(at)) ? findCloser(at, limit) : limit;
  token.isBracketed =
    close < limit && (close + 1 === end || !(isLetter(byteAt(close + 1)) || isDigit(byteAt(close + 1))));
  if (token.isBracketed) {
    token.start = skipBlanks(at + 1, close);
    token.end = token.start < close ? trimEnd(token.start, close) : close;
    return skipJoint(close + 1, end);
  }
  const last = endOfWord(at, limit);
  token.start = at;
  token.end = last - <usize>(last > at + 1 && byteAt(last - 1) === COLON);
  return skipJoint(token.end, end);
}

function findCloser(open: usize, limit: usize): usize {
  const opener = byteAt(open);
  const closer = opener === OPEN_BRACKET ? CLOSE_BRACKET : opener === LESS_THAN ? GREATER_THAN : CLOSE_PARENTHESIS;
  let depth = 0;
  for (let block = open; block < limit; block += 16) {
    for (let marks = eitherMatches16(block, repeated(opener), repeated(closer)); marks !== 0; marks &= marks - 1) {
      depth += byteAt(block + ctz(marks)) === opener ? 1 : -1;
      if (depth === 0) return min(block + ctz(marks), limit);
    }
  }
  return limit;
}

/** A word has at least one byte. It ends at a blank, a bar, or a bracket that it has not opened. */
// @inline
function endOfWord(start: usize, limit: usize): usize {
  let at = start + 1;
  while (at < limit) {
    const stops =
      atMost(v128.load(at), SPACE) |
      matches16(at, repeated(BAR)) |
      eitherMatches16(at, repeated(OPEN_BRACKET), repeated(CLOSE_BRACKET));
    at += ctz(stops | 0x10000);
    if (stops === 0) continue;
    if (at >= limit || byteAt(at) !== OPEN_BRACKET) break;
    const close = findCloser(at, limit);
    at = close < limit ? close + 1 : at + 1;
  }
  return min(at, limit);
}

/** Sets the token's joint, and gives its end. It has one mark at most, since a message may begin with another. */
// @inline
export function skipJoint(from: usize, end: usize): usize {
  token.joint = 0;
  const isOneSpace = byteAt(from) === SPACE && isLetter(byteAt(from + 1)) && from + 1 < end;
  return isOneSpace ? from + 1 : skipMarks(from, end);
}

function skipMarks(from: usize, end: usize): usize {
  let at = skipGap(from, end);
  if (at < end && (byteAt(at) === CLOSE_BRACKET || (at === from && isLateCloser(byteAt(at))))) {
    token.joint |= CLOSED;
    at = skipGap(at + 1, end);
  }
  if (at >= end) return end;
  const mark = byteAt(at);
  let after = at + 1;
  if (mark === DASH) while (after < end && byteAt(after) === DASH) after++;
  const isAlone = after === end || isBlank(byteAt(after));
  if (mark === BAR) token.joint |= BARRED;
  else if (mark === COLON && (isAlone || at === from)) token.joint |= WITH_COLON;
  else if (mark === DASH && isAlone && after <= at + 3) token.joint |= after === at + 3 ? RULED : DASHED;
  else if (mark !== COMMA || !isAlone) return at;
  // Ruby writes `-- :` where a program has no name.
  if (after === at + 2 && after + 1 < end && byteAt(after + 1) === COLON) {
    token.joint |= WITH_COLON;
    after += 2;
  }
  return after < end ? skipBlanks(after, end) : end;
}

/** These close what was opened before a time. */
// @inline
function isLateCloser(byte: u32): bool {
  return byte === CLOSE_PARENTHESIS || byte === GREATER_THAN;
}

// @inline
function skipGap(from: usize, end: usize): usize {
  let at = from;
  for (; at < end && isBlank(byteAt(at)); at++) if (byteAt(at) === TAB) token.joint |= TABBED;
  if (at > from + 1) token.joint |= WIDE;
  return at;
}

// @inline
export function isNumber(): bool {
  return token.start < token.end && skipDigits(token.start, token.end) === token.end;
}

/** Whether the token reads as part of a sentence: letters, neither `ALL` nor `CamelCase`, and only a space after them. */
export function isProse(): bool {
  if (token.isBracketed || token.joint !== 0) return false;
  let hasSmall = false;
  for (let at = token.start; at < token.end; at++) {
    const byte = byteAt(at);
    if (!isLetter(byte) && byte < 0x80 && !(byte === COMMA && at + 1 === token.end)) return false;
    if (!isCapital(byte)) hasSmall = true;
    else if (hasSmall) return false;
  }
  return hasSmall;
}
