// A head's logger and thread, and where its message begins.

import {
  ASTERISK,
  AT_SIGN,
  byteAt,
  COLON,
  DASH,
  DOLLAR,
  DOT,
  HASH,
  isCapital,
  isDigit,
  isLetter,
  OPEN_BRACE,
  SLASH,
  SPACE,
  startsWith,
  UNDERSCORE,
} from '../../base/ascii';
import { NULL, span, spanOrNull, startOf } from '../../base/cells';
import { skipDigits, skipDigitsBack } from '../../base/digits';
import { levelOfWord } from '../../base/level-spellings';
import { afterLastEither, find, skipBlanks, trimEnd } from '../../base/search';
import { NO_LEVEL, SPELLED_AS_NAME } from '../../codes';
import { namesThrowable } from './exceptions';
import { head, settleThread, UNREAD } from './head';
import {
  BARRED,
  CLOSED,
  DASHED,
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

const MOST_NAMES = 8;
/** A capitalized word that ends so is a verb or a failure, and no logger. */
const MESSAGE_ENDINGS: StaticArray<string> = ['ing', 'ed', 'Exception'];

/** Brackets hold a thread, a logger, or something else, such as a request's id. */
export function takeBrackets(): void {
  const start = token.start;
  const end = token.end;
  const lineNumber = skipDigitsBack(start, end);
  if (lineNumber < end && lineNumber > start && byteAt(lineNumber - 1) === AT_SIGN) {
    // ZooKeeper: thread:Class@line
    const name = afterLastEither(start, lineNumber, COLON, COLON);
    head.logger = spanOrNull(name, lineNumber - 1);
    if (name > start) settleThread(span(start, name - 1));
  } else if (
    isQualifiedName(start, byteAt(lineNumber - 1) === COLON ? lineNumber - 1 : end) ||
    (head.isThreadSettled && isWordOfLetters(start, end))
  ) {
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
  const followsLetter =
    head.isThreadSettled && head.joint === 0 && byteAt(at - 3) === SPACE && isCapital(byteAt(at - 2));
  const tagEnd = followsLetter ? endOfTag(at, end) : end;
  if (tagEnd < end) {
    head.logger = spanOrNull(at, trimEnd(at, tagEnd));
    return skipBlanks(tagEnd + 1, end);
  }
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
      // nginx has no logger, so its message follows these numbers.
      const isConnection = byteAt(token.start) === ASTERISK;
      if (head.isThreadSettled && (isConnection || (joint & WITH_COLON && byteAt(next) !== ASTERISK))) return next;
      isRuled = (joint & RULED) !== 0;
      at = next;
      continue;
    } else if ((!hasLogger || (joint & TABBED) !== 0) && isLogger(next, end)) {
      if (!hasLogger) takeLogger();
      hasLogger = true;
      if (joint & CLOSED) return next;
    } else if (hasLogger || !isWordBeforeTag(next, end)) {
      break;
    }
    at = next;
    if (joint & WITH_COLON || (joint & DASHED && head.logger !== NULL)) break;
  }
  return at;
}

/** Android has a thread, a level's letter and then a tag, which may be any words up to a colon and a space. */
function endOfTag(start: usize, end: usize): usize {
  let colon = find(start, end, COLON);
  while (colon + 1 < end && byteAt(colon + 1) !== SPACE) colon = find(colon + 1, end, COLON);
  return colon;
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
  if (joint & WITH_COLON) return !opensMessage();
  if (next === end) return false;
  return (
    (joint & WIDE) !== 0 ||
    (isQualifiedName(start, token.end) && (hasCapital(start, token.end) || isOpener(byteAt(next))))
  );
}

/** Whether a word with a colon is the message's own, as in `Retrying: text`, `Error: text` or PostgreSQL's `HINT:  text`. */
function opensMessage(): bool {
  const start = token.start;
  const end = token.end;
  if (!isCapital(byteAt(start)) && !(head.joint & DASHED)) return false;
  if (!isWordOfLetters(start, end) || byteAt(end) !== COLON) return false;
  // The message follows `LEVEL - `, but Ruby has a name after `LEVEL -- `.
  if (head.joint & DASHED) return byteAt(start - 3) !== DASH;
  if (isCapital(byteAt(end - 1))) return head.level === NO_LEVEL && byteAt(end + 2) === SPACE;
  if (hasCapital(start + 1, end)) return false;
  for (let index = 0; index < MESSAGE_ENDINGS.length; index++) {
    const ending = end - MESSAGE_ENDINGS[index].length;
    if (ending >= start && startsWith(ending, end, MESSAGE_ENDINGS[index])) return true;
  }
  return levelOfWord(start, end, SPELLED_AS_NAME) !== NO_LEVEL;
}

/** A name before the level was the thread's, if another comes after it. */
function takeLogger(): void {
  if (head.thread === NULL && head.logger !== NULL && startOf(head.logger) < head.rest) head.thread = head.logger;
  head.logger = span(token.start, token.end);
}

/** A host before a program's tag, as in a system log, or the `in` of Flask's `ERROR in app:`. */
function isWordBeforeTag(next: usize, end: usize): bool {
  const mayBeTagged = head.level === NO_LEVEL ? !isProse() : startsWith(token.start, end, 'in ');
  if (!mayBeTagged || token.joint !== 0 || next >= end) return false;
  readToken(next, end);
  return (token.joint & WITH_COLON) !== 0 && isLogger(next, end);
}
