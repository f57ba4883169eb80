// The class that an event tells was thrown:
//
//   Java, .NET, Node   the first line that names one above the frames, else the message
//   Python             the line under the last traceback
//   Ruby               NoMethodError (text):       or   text (NoMethodError)
//   PHP                Uncaught TypeError: text    or   (TypeError(code: 0): text
//   Go                 has no classes, so `panic` or `fatal error`, above a goroutine's stack

import {
  BACKSLASH,
  BAR,
  byteAt,
  CLOSE_PARENTHESIS,
  COLON,
  DOLLAR,
  DOT,
  isBlank,
  isCapital,
  isDigit,
  isLetter,
  OPEN_BRACKET,
  OPEN_PARENTHESIS,
  SPACE,
  startsWith,
  UNDERSCORE,
} from '../../base/ascii';
import { endOf, NULL, span, startOf } from '../../base/cells';
import { QUOTE_ESCAPES, unescaped } from '../../base/escapes';
import { find, findEither, skipBlanks } from '../../base/search';
import { firstLineEnd, nextLineStart } from '../state';

/** A class that ends otherwise is known only by its place. */
const ENDINGS: StaticArray<string> = ['Exception', 'Error', 'Throwable'];
const GO_FAILURES: StaticArray<string> = ['panic', 'fatal error'];
/** What Python puts before each line of an exception group. */
const GROUP_MARGIN = '  | ';
const LOCAL_SCOPE = '.<locals>.';
const CAPITAL_E: u32 = 0x45;
const CAPITAL_T: u32 = 0x54;
const CAPITAL_U: u32 = 0x55;

/** Whether a name ends as those of exceptions do, and has more to it. */
export function namesThrowable(start: usize, end: usize): bool {
  return endingOf(start, end) > start;
}

/** Where the name's ending starts, or 0. */
function endingOf(start: usize, end: usize): usize {
  for (let index = 0; index < ENDINGS.length; index++) {
    const ending = end - ENDINGS[index].length;
    if (ending >= start && startsWith(ending, end, ENDINGS[index])) return ending;
  }
  return 0;
}

/** `message` is the rest of the event's first line, and its other lines lie from `start` to `end`. */
// @inline
export function findException(message: i64, start: usize, end: usize): i64 {
  return start < end || mayNameClass(startOf(message), endOf(message)) ? searchEvent(message, start, end) : NULL;
}

/** In an event of one line, a class needs one of the endings, PHP's `Uncaught` or Rails' `):`. Most messages have none. */
// @inline
function mayNameClass(start: usize, end: usize): bool {
  return (
    findEither(start, end, CAPITAL_E, CAPITAL_T) < end ||
    find(start, end, CAPITAL_U) < end ||
    (end > start && byteAt(end - 1) === COLON)
  );
}

function searchEvent(message: i64, start: usize, end: usize): i64 {
  let found = NULL;
  let failure = goFailureIn(startOf(message), endOf(message));
  let isPastFrames = false;
  let isInTraceback = endsTracebackTitle(startOf(message), endOf(message));
  for (let line = start, next = start; line < end; line = next) {
    const lineEnd = firstLineEnd(line, end);
    const text = skipBlanks(line, lineEnd);
    next = min(nextLineStart(lineEnd), end);
    if (endsTracebackTitle(text, lineEnd)) {
      // Those behind a bar are of a group's members.
      isInTraceback = byteAt(text) !== BAR;
      isPastFrames = true;
    } else if (isInTraceback) {
      const name = startsWith(line, lineEnd, GROUP_MARGIN) ? line + GROUP_MARGIN.length : line;
      const nameEnd = skipPythonName(name, lineEnd);
      if (nameEnd === name || (nameEnd < lineEnd && byteAt(nameEnd) !== COLON)) continue;
      found = span(name, nameEnd);
      isInTraceback = false;
    } else if (isFrame(line, lineEnd)) {
      isPastFrames = true;
    } else if (startsWith(line, lineEnd, 'goroutine ') && failure !== NULL) {
      return failure;
    } else if (!isPastFrames && found === NULL) {
      found = classIn(text, lineEnd, next, end);
      const own = goFailureIn(text, lineEnd);
      if (own !== NULL && (failure === NULL || startOf(own) === line)) failure = own;
    }
  }
  if (found === NULL) found = classIn(startOf(message), endOf(message), start, end);
  // Inside JSON, PHP's namespaces have their backslashes doubled.
  return found === NULL ? NULL : unescaped(startOf(found), endOf(found), QUOTE_ESCAPES);
}

function endsTracebackTitle(start: usize, end: usize): bool {
  return end >= start + 34 && startsWith(end - 16, end, 'cent call last):');
}

/** Of Java, .NET or Node. */
function isFrame(line: usize, end: usize): bool {
  return line < end && isBlank(byteAt(line)) && startsWith(skipBlanks(line, end), end, 'at ');
}

function goFailureIn(start: usize, end: usize): i64 {
  for (let at = start, words = 0; at < end && words < 3; at = find(at, end, SPACE) + 1, words++) {
    for (let index = 0; index < GO_FAILURES.length; index++)
      if (startsWith(at, end, GO_FAILURES[index])) return span(at, at + GO_FAILURES[index].length);
  }
  return NULL;
}

// @inline
function isInName(byte: u32): bool {
  return isLetter(byte) || isDigit(byte) || byte === UNDERSCORE || byte === DOLLAR;
}

/** Where the last part of the name that was last passed begins. */
let lastPart: usize = 0;

/** Its parts are joined by dots, backslashes or `::`. */
function skipName(start: usize, end: usize): usize {
  let at = start;
  for (let part = start; part < end && isInName(byteAt(part)); ) {
    lastPart = at = part;
    while (at < end && isInName(byteAt(at))) at++;
    const isDoubled = (byteAt(at) === COLON || byteAt(at) === BACKSLASH) && byteAt(at + 1) === byteAt(at);
    if (!isDoubled && byteAt(at) !== DOT && byteAt(at) !== BACKSLASH) break;
    part = at + 1 + <usize>isDoubled;
  }
  return at;
}

/** A class may be defined in a function. */
function skipPythonName(start: usize, end: usize): usize {
  let at = skipName(start, end);
  while (at > start && startsWith(at, end, LOCAL_SCOPE)) at = skipName(at + LOCAL_SCOPE.length, end);
  return at;
}

/** The first class in a line. The event's later lines lie from `next` to `eventEnd`. */
function classIn(start: usize, end: usize, next: usize, eventEnd: usize): i64 {
  for (let at = start; at < end; at++) {
    if (!isLetter(byteAt(at))) continue;
    const nameEnd = skipName(at, end);
    if (isCapital(byteAt(lastPart)) && isThrown(at, nameEnd, start, end, next, eventEnd)) return span(at, nameEnd);
    at = nameEnd;
  }
  return NULL;
}

function isThrown(name: usize, nameEnd: usize, start: usize, end: usize, next: usize, eventEnd: usize): bool {
  const isQualified = lastPart > name;
  const hasMoreLines = next < eventEnd;
  const ending = endingOf(name, nameEnd);
  const follower = nameEnd < end ? byteAt(nameEnd) : COLON;
  const hasDetail =
    follower === SPACE && (byteAt(nameEnd + 1) === OPEN_PARENTHESIS || byteAt(nameEnd + 1) === OPEN_BRACKET);
  if (startsWith(nameEnd, end, '(code: ')) return true;
  if (follower === COLON && name >= start + 9 && startsWith(name - 9, end, 'Uncaught ')) return true;
  if (follower === CLOSE_PARENTHESIS && name > start && byteAt(name - 1) === OPEN_PARENTHESIS)
    return nameEnd + 1 === end && (ending > name || (hasMoreLines && isQualified && byteAt(lastPart - 1) === COLON));
  if (ending > name) return follower === COLON || hasDetail || (isQualified && follower === SPACE);
  // Rails may put a request's tags first.
  const isFirst = name === start || (byteAt(start) === OPEN_BRACKET && startsWith(name - 2, end, '] '));
  if (isFirst && hasDetail && isQualified && byteAt(lastPart - 1) === COLON)
    return hasMoreLines || startsWith(end - 2, end, '):');
  if (!hasMoreLines || (follower !== COLON && !hasDetail)) return false;
  // Node, for a class that has not set its name.
  if (startsWith(nameEnd, end, ' [Error]:')) return true;
  // A plain `Error:` begins many a message, and so does any other name, unless frames follow.
  return (ending === name || (name === start && isQualified)) && hasFrames(next, eventEnd);
}

/** Within a few lines, since the text of an exception may have several. */
function hasFrames(start: usize, end: usize): bool {
  for (let line = start, lines = 0; line < end && lines < 8; line = nextLineStart(firstLineEnd(line, end)), lines++)
    if (isFrame(line, end)) return true;
  return false;
}
