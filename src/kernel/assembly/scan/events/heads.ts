// The head of a program's line: a time, a level, a logger and a thread, in nearly any order. No layout is named here.
// Each part is known by its shape and its place:
//
//   2026-03-05 10:00:00,123 ERROR [main] com.example.App - text     [Thu Mar 05 10:00:00 2026] [core:error] [pid 7] text
//   2026-03-05 10:00:00,123 - shop - ERROR - text                   E, [2026-03-05T10:00:00.123456 #7] ERROR -- : text
//   03-05 10:00:00.123  1702  2395 E Shop: text                     E0305 10:00:00.123456    7 shop.go:42] text
//
// The time is found first, then the level, and then what names there are. Each step goes on from the one before.

import {
  ASTERISK,
  AT_SIGN,
  byteAt,
  CAPITAL_A,
  COLON,
  COMMA,
  DOLLAR,
  DOT,
  EQUALS,
  HASH,
  isCapital,
  isDigit,
  isLetter,
  OPEN_BRACE,
  OPEN_PARENTHESIS,
  SLASH,
  SPACE,
  startsWith,
  UNDERSCORE,
} from '../../base/ascii';
import { NULL, span, spanOrNull, startOf } from '../../base/cells';
import { skipDigits, skipDigitsBack } from '../../base/digits';
import { levelOfWord } from '../../base/level-spellings';
import { afterLastEither, find, skipBlanks, trimEnd } from '../../base/search';
import { inRange } from '../../base/text';
import {
  LEVEL_WARN,
  NO_LEVEL,
  SPELLED_ANYHOW,
  SPELLED_AS_LETTER,
  SPELLED_AS_NAME,
  SPELLED_AS_WORD,
  SPELLED_CLEARLY,
  TIME_AMONG_WORDS,
} from '../../codes';
import { finishLeadingTime, leading, readLeadingTime } from '../../time/leading-time';
import { readFraction, timeEnd } from '../../time/read-time';
import { scanner } from '../scanner';
import { namesThrowable } from './exceptions';
import {
  BARRED,
  CLOSED,
  DASHED,
  isNumber,
  isOpener,
  isProse,
  RULED,
  readToken,
  skipJoint,
  TABBED,
  token,
  WIDE,
  WITH_COLON,
} from './tokens';

@unmanaged
class Head {
  timeStart: usize;
  timeEnd: usize;
  /** Whether the time is a count since 1970. Any other is in `leading`. */
  isCount: bool;
  /** Whether the level has been sought. */
  isRead: bool;
  level: i32;
  logger: i64;
  thread: i64;
  /** Whether later brackets cannot be the thread. */
  isThreadSettled: bool;
  /** Where the head goes on, and the joint before that place; or UNREAD, where that comes next. */
  rest: usize;
  joint: i32;
  /** Whether the message begins there. */
  isEnded: bool;
}

export const head = changetype<Head>(memory.data(offsetof<Head>(), 4));

const UNREAD = -1;
const MOST_WORDS_BEFORE_TIME = 8;
const MOST_WORDS_BEFORE_LEVEL = 8;
const MOST_NAMES = 8;

/** Whether a line has a time near its start. */
// @inline
export function findTime(start: usize, end: usize): bool {
  head.isCount = head.isRead = false;
  head.timeStart = start + <usize>isOpener(byteAt(start));
  const isFound = readLeadingTime(head.timeStart, end, scanner.dateOrder) || findLaterTime(start, end);
  return isFound && (head.isCount || leading.hasDate || hasLevel(start, end));
}

/** A clock alone may as well begin a line of some message. */
function hasLevel(start: usize, end: usize): bool {
  findLevel(start, end);
  return head.level !== NO_LEVEL;
}

function findLaterTime(start: usize, end: usize): bool {
  const takesAnyWords = scanner.eventStart === TIME_AMONG_WORDS;
  // A level may be padded on its left.
  let at = start + <usize>(byteAt(start) === SPACE && isCapital(byteAt(start + 1)));
  for (let words = 0; words < MOST_WORDS_BEFORE_TIME && at < end && byteAt(at) > SPACE; words++) {
    const inside = at + <usize>isOpener(byteAt(at));
    head.timeStart = inside;
    if (words > 0 && readLeadingTime(inside, end, scanner.dateOrder)) return true;
    if (takesAnyWords && readCount(inside, end)) return true;
    // A bracket may hold a level and the time.
    const afterLevel = skipLevel(inside, end);
    const next = afterLevel > inside && isDigit(byteAt(afterLevel)) ? afterLevel : readToken(at, end);
    if (!takesAnyWords && next !== afterLevel && !mayComeBeforeTime(words)) return false;
    at = next;
  }
  return false;
}

/** Passes a level in capitals and its joint, if they are there. */
function skipLevel(start: usize, end: usize): usize {
  let at = start;
  while (at < end && isCapital(byteAt(at))) at++;
  return !isDigit(byteAt(at)) && levelOfWord(start, at, SPELLED_ANYHOW) !== NO_LEVEL ? skipJoint(at, end) : start;
}

/** Brackets, a level, a process's number after them, Ruby's `E,` or Redis's `1:M`. */
function mayComeBeforeTime(wordsBefore: i32): bool {
  const start = token.start;
  const end = token.end;
  if (token.isBracketed || levelOfWord(start, end, SPELLED_CLEARLY) !== NO_LEVEL) return true;
  if (isNumber()) return wordsBefore > 0;
  if (end === start + 2 && byteAt(start + 1) === COMMA) return isCapital(byteAt(start));
  return skipDigits(start, end) + 2 === end && byteAt(end - 2) === COLON && isCapital(byteAt(end - 1));
}

/** Seconds or milliseconds since 1970, from 2001 to 2065. */
function readCount(start: usize, end: usize): bool {
  const last = skipDigits(start, end);
  if ((last !== start + 10 && last !== start + 13) || byteAt(start) - 0x31 > 1) return false;
  readFraction(last, end);
  head.timeEnd = timeEnd;
  head.isCount = timeEnd === end || skipJoint(timeEnd, end) > timeEnd;
  return head.isCount;
}

/** The head of a line with no time of its own, whose wrapping has one. */
export function assumeNoTime(start: usize): void {
  head.timeStart = head.timeEnd = start;
  head.isCount = true;
  head.isRead = false;
}

/** Reads the rest of the time that was found, and the head up to its level. */
// @inline
export function findLevel(start: usize, end: usize): void {
  if (head.isRead) return;
  head.isRead = true;
  head.logger = head.thread = NULL;
  head.isThreadSettled = head.isEnded = false;
  if (head.timeStart !== start || head.isCount || !takeUsualLevel(end)) findOtherLevel(start, end);
}

/** Most often the line begins with the digits of its time, and a level in capitals stands between spaces after the clock. */
// @inline
function takeUsualLevel(end: usize): bool {
  const word = leading.end + 1;
  const last = endOfCapitals(word);
  if (byteAt(word - 1) !== SPACE || last >= end || !isDigit(byteAt(head.timeStart))) return false;
  head.level = levelInCapitals(word, last);
  head.timeEnd = leading.end;
  head.rest = last;
  head.joint = UNREAD;
  return head.level !== NO_LEVEL;
}

/** Whether `findLevel` has just found such a level. */
export function hasUsualLevel(): bool {
  return head.joint === UNREAD;
}

// @inline
export function endOfCapitals(word: usize): usize {
  return word + ctz(~i8x16.bitmask(inRange(v128.load(word), CAPITAL_A, 26)));
}

// @inline
export function levelInCapitals(word: usize, wordEnd: usize): i32 {
  return byteAt(wordEnd) === SPACE ? levelOfWord(word, wordEnd, SPELLED_AS_WORD) : NO_LEVEL;
}

function findOtherLevel(start: usize, end: usize): void {
  head.level = NO_LEVEL;
  if (!head.isCount) {
    finishLeadingTime(end);
    head.timeEnd = leading.end;
  }
  if (head.timeStart > start + 1 || !isDigit(byteAt(head.timeStart))) readOpening(start);
  const rest = skipJoint(head.isCount ? afterRepeatedTime(end) : head.timeEnd, end);
  const joint = token.joint;
  const thread = head.thread;
  if (head.level === NO_LEVEL && seekLevel(rest, end)) return;
  head.logger = NULL;
  head.thread = thread;
  head.isThreadSettled = false;
  head.rest = rest;
  head.joint = joint & ~WITH_COLON;
}

/** Takes what stands before the time. */
function readOpening(start: usize): void {
  const time = head.timeStart;
  if (isCapital(byteAt(time)) && isDigit(byteAt(time + 1))) head.level = levelOfWord(time, time + 1, SPELLED_AS_LETTER);
  const end = time - <usize>(time > start && isOpener(byteAt(time - 1)));
  for (let at = skipBlanks(start, end); at < end; ) {
    at = readToken(at, end);
    const word = token.start + <usize>isOpener(byteAt(token.start));
    const level = levelOfWord(word, token.end, at === end ? SPELLED_ANYHOW : SPELLED_AS_WORD);
    const isMarked = token.isBracketed || isCapital(byteAt(word)) || scanner.eventStart !== TIME_AMONG_WORDS;
    if (level !== NO_LEVEL && isMarked) head.level = level;
    else if (token.isBracketed) takeBrackets();
  }
}

/** A collector may put a count and a host before a line that has a time of its own. */
function afterRepeatedTime(end: usize): usize {
  let at = head.timeStart;
  for (let words = 0; words < 3 && at < end && head.timeEnd > head.timeStart; words++) {
    at = readToken(at, end);
    if (readLeadingTime(at, end, scanner.dateOrder) && leading.hasDate) return leading.end;
  }
  return head.timeEnd;
}

/**
 * Passes names until a level comes, and gives up where a sentence seems to have begun. It tells whether all up to the
 * level is head, which is not so in `Fatal error: text`.
 */
// @inline
function seekLevel(from: usize, end: usize): bool {
  let followsProse = false;
  let followsWord = false;
  let number = NULL;
  for (let words = 0, at = from; words < MOST_WORDS_BEFORE_LEVEL && at < end; words++) {
    at = readToken(at, end);
    if (!(followsProse && isProse()) && takeLevel(at, end, number !== NULL)) {
      if (number !== NULL) settleThread(number);
      if (isInCapitals() || token.isBracketed || head.isEnded) return true;
      return !followsWord && (head.joint !== 0 || head.level < LEVEL_WARN);
    }
    number = isNumber() && !token.isBracketed ? span(token.start, token.end) : NULL;
    if (token.isBracketed) takeBrackets();
    else if (isLetter(byteAt(token.start))) head.logger = span(token.start, token.end);
    else if (byteAt(token.start) === HASH && token.joint & CLOSED) head.thread = spanOrNull(token.start + 1, token.end);
    if (followsProse && isProse()) return false;
    followsWord = token.joint === 0 && !token.isBracketed;
    followsProse = followsWord && (followsProse || isProse());
  }
  return false;
}

// @inline
function isInCapitals(): bool {
  return isCapital(byteAt(token.end - 1)) || byteAt(token.end - 1) >= 0x80;
}

/** Sets the level and the rest, if the token is a level or has one. */
// @inline
function takeLevel(next: usize, end: usize, followsNumber: bool): bool {
  head.rest = next;
  head.joint = token.joint;
  const isSetOff = token.isBracketed || token.joint !== 0;
  const kinds = isInCapitals()
    ? token.isBracketed || followsNumber
      ? SPELLED_ANYHOW
      : SPELLED_AS_WORD
    : isSetOff
      ? SPELLED_AS_WORD
      : SPELLED_AS_NAME;
  head.level = levelOfWord(token.start, token.end, kinds);
  if (head.level === NO_LEVEL) return takeJoinedLevel(end);
  // A logger may be called `config` or `trace`.
  if (!isInCapitals() && skipLevel(next, end) > next + 2) head.level = NO_LEVEL;
  return head.level !== NO_LEVEL;
}

/** As in `[core:error]`, `production.ERROR:`, `level=error` and `DEBUG2:`, or `ERROR:root:text` and `E/Shop( 7):`. */
function takeJoinedLevel(end: usize): bool {
  const start = token.start;
  const last = token.end - <usize>(token.end > start && isDigit(byteAt(token.end - 1)));
  let word = last;
  while (word > start && isLetter(byteAt(word - 1))) word--;
  const mark = word > start ? byteAt(word - 1) : COLON;
  const isKey = mark === EQUALS && startsWith(start, word, 'level=');
  const isMarked = token.isBracketed
    ? mark === COLON || isInCapitals()
    : isCapital(byteAt(last - 1)) && token.joint !== 0;
  if (isKey || (isMarked && (mark === COLON || mark === DOT || mark === SLASH))) {
    head.level = levelOfWord(word, last, SPELLED_CLEARLY);
    if (head.level !== NO_LEVEL && word > start + 1 && !isKey) {
      if (mark === SLASH) head.thread = span(start, word - 1);
      else head.logger = span(start, word - 1);
    }
    if (head.level !== NO_LEVEL) return true;
  }
  let first = start;
  while (first < token.end && isCapital(byteAt(first))) first++;
  if (first >= token.end || token.isBracketed || (byteAt(first) !== COLON && byteAt(first) !== SLASH)) return false;
  const isLetterAndTag = byteAt(first) === SLASH && first + 2 < token.end;
  head.level = levelOfWord(start, first, isLetterAndTag ? SPELLED_ANYHOW : SPELLED_CLEARLY);
  if (head.level === NO_LEVEL) return false;
  const colon = find(first + 1, end, COLON);
  if (token.joint & CLOSED) {
    head.thread = spanOrNull(first + 1, token.end);
  } else if (colon < token.end || (isLetterAndTag && colon < end)) {
    head.logger = spanOrNull(first + 1, trimEnd(first + 1, find(first + 1, colon, OPEN_PARENTHESIS)));
    endHead(colon + 1 < end ? skipBlanks(colon + 1, end) : end);
  } else {
    endHead(first + 1);
  }
  return true;
}

function endHead(message: usize): void {
  head.rest = message;
  head.isEnded = true;
}

function settleThread(name: i64): void {
  head.thread = name;
  head.isThreadSettled = true;
}

/** Brackets hold a thread, a logger, or something else, such as a request's id. */
function takeBrackets(): void {
  const start = token.start;
  const end = token.end;
  const lineNumber = skipDigitsBack(start, end);
  if (lineNumber < end && lineNumber > start && byteAt(lineNumber - 1) === AT_SIGN) {
    // ZooKeeper: thread:Class@line
    const name = afterLastEither(start, lineNumber, COLON, COLON);
    head.logger = spanOrNull(name, lineNumber - 1);
    if (name > start) settleThread(span(start, name - 1));
  } else if (isQualifiedName(start, end) || (head.isThreadSettled && isWordOfLetters(start, end))) {
    if (head.logger === NULL) head.logger = span(start, end);
  } else if (head.thread === NULL && !head.isThreadSettled && !startsWith(start, end, 'client ')) {
    head.thread = spanOrNull(start, end);
  }
}

function isWordOfLetters(start: usize, end: usize): bool {
  let at = start;
  while (at < end && isLetter(byteAt(at))) at++;
  return at === end && end > start;
}

/** As `com.example.App` or `shop.cart`. */
function isQualifiedName(start: usize, end: usize): bool {
  let hasDot = false;
  for (let at = start; at < end; at++) {
    const byte = byteAt(at);
    if (byte === DOT && at + 1 < end && !isDigit(byteAt(at + 1))) hasDot = true;
    else if (!isLetter(byte) && !isDigit(byte) && byte !== UNDERSCORE && byte !== DOLLAR) return false;
  }
  return hasDot && isLetter(byteAt(start));
}

function hasCapital(start: usize, end: usize): bool {
  for (let at = start; at < end; at++) if (isCapital(byteAt(at))) return true;
  return false;
}

/** Reads on past the level, and gives the start of the message. */
export function readNames(end: usize): usize {
  let at = head.rest;
  if (head.joint === UNREAD) {
    at = skipJoint(at, end);
    head.joint = token.joint;
  }
  // `LEVEL: text`, and `logger - LEVEL - text`.
  if (head.isEnded || head.joint & WITH_COLON || (head.joint & (DASHED | BARRED) && head.logger !== NULL)) return at;
  let isRuled = false;
  let hasLogger = false;
  for (let names = 0; names < MOST_NAMES && at < end; names++) {
    const next = readToken(at, end);
    const joint = token.joint;
    if (token.isBracketed) {
      if (next === end && joint === 0) break;
      // Spring Boot names the application before the thread.
      if (isRuled) head.thread = NULL;
      takeBrackets();
      if (hasLogger) return next;
    } else if (isDigit(byteAt(token.start)) || byteAt(token.start) === ASTERISK || byteAt(token.start) === HASH) {
      if (!takeNumber(next, end)) break;
      isRuled = (joint & RULED) !== 0;
      at = next;
      continue;
    } else if ((!hasLogger || (joint & TABBED) !== 0) && isLogger(next, end)) {
      if (!hasLogger) takeLogger();
      hasLogger = true;
      if (joint & CLOSED) return next;
    } else if (hasLogger || !isHostBeforeTag(next, end)) {
      break;
    }
    at = next;
    if (joint & WITH_COLON || (joint & DASHED && head.logger !== NULL)) break;
  }
  return at;
}

/** Whether a token that begins as a number does is a process's or a thread's, and so no part of the message. */
function takeNumber(next: usize, end: usize): bool {
  const start = token.start;
  const last = token.end;
  const digitsEnd = skipDigits(start + 1, last);
  // nginx: `7#8: *1 text`, which are the process, the thread and the connection.
  if (byteAt(start) === ASTERISK) return head.isThreadSettled && digitsEnd === last && next < end;
  const isPair = digitsEnd < last && byteAt(digitsEnd) === HASH && skipDigits(digitsEnd + 1, last) === last;
  if (isPair) settleThread(span(start, last));
  if (digitsEnd < last) return isPair;
  if ((token.joint & (RULED | BARRED | TABBED | CLOSED)) === 0) {
    if (next >= end) return false;
    readToken(next, end);
    const precedesName = token.joint & CLOSED || (token.isBracketed && head.logger === NULL);
    token.joint = 0;
    if (!precedesName) return false;
  }
  if (!head.isThreadSettled) head.thread = span(start + <usize>(byteAt(start) === HASH), last);
  return true;
}

/** Whether the token is set off from what follows as a name is, or has a class's shape. */
function isLogger(next: usize, end: usize): bool {
  const start = token.start;
  const joint = token.joint;
  const isPath = byteAt(start) === SLASH && head.level === NO_LEVEL;
  if (!isLetter(byteAt(start)) && byteAt(start) !== UNDERSCORE && !isPath) return false;
  if (joint & (DASHED | BARRED | CLOSED)) return true;
  // zap ends a line with its fields, as JSON.
  if (joint & TABBED) return next < end && byteAt(next) !== OPEN_BRACE;
  if (head.logger !== NULL || namesThrowable(start, token.end)) return false;
  if (joint & WITH_COLON) return true;
  if (next === end) return false;
  return (
    (joint & WIDE) !== 0 ||
    (isQualifiedName(start, token.end) && (hasCapital(start, token.end) || isOpener(byteAt(next))))
  );
}

/** A name before the level was the thread's, if another comes after it. */
function takeLogger(): void {
  if (head.thread === NULL && head.logger !== NULL && startOf(head.logger) < head.rest) head.thread = head.logger;
  head.logger = span(token.start, token.end);
}

/** As in a system log. */
function isHostBeforeTag(next: usize, end: usize): bool {
  if (head.level !== NO_LEVEL || token.joint !== 0 || next >= end || isProse()) return false;
  readToken(next, end);
  return (token.joint & WITH_COLON) !== 0;
}
