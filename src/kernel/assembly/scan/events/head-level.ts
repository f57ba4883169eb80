// A head's level, before its time or among the first words after it.

import {
  byteAt,
  CAPITAL_A,
  CLOSE_BRACKET,
  COLON,
  COMMA,
  DOT,
  EQUALS,
  HASH,
  isCapital,
  isDigit,
  isLetter,
  OPEN_BRACKET,
  OPEN_PARENTHESIS,
  SEMICOLON,
  SLASH,
  SPACE,
  startsWith,
} from '../../base/ascii';
import { NULL, span, spanOrNull } from '../../base/cells';
import { levelOfWord } from '../../base/level-spellings';
import { find, skipBlanks, trimEnd } from '../../base/search';
import { inRange } from '../../base/text';
import {
  LEVEL_INFO,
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
import { scanner } from '../scanner';
import { endHead, head, settleThread, UNREAD } from './head';
import { takeBrackets } from './head-names';
import { BARRED, CLOSED, isNumber, isOpener, isProse, readToken, skipJoint, token, WIDE, WITH_COLON } from './tokens';

const MOST_WORDS_BEFORE_LEVEL = 8;

/** Passes a level in capitals and its joint, if they are there. */
export function skipLevel(start: usize, end: usize): usize {
  let at = start;
  while (at < end && isCapital(byteAt(at))) at++;
  return !isDigit(byteAt(at)) && levelOfWord(start, at, SPELLED_ANYHOW) !== NO_LEVEL ? skipJoint(at, end) : start;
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
    const isMarked = token.isBracketed || scanner.eventStart !== TIME_AMONG_WORDS || isLevelAmongWords(word);
    if (level !== NO_LEVEL && isMarked) head.level = level;
    else if (token.isBracketed) takeBrackets();
  }
}

/** `Error` may be one, but not the first word of `Log started:`. */
function isLevelAmongWords(word: usize): bool {
  return isCapital(byteAt(word)) && (isInCapitals() || isClearLevel(word));
}

function isClearLevel(word: usize): bool {
  return levelOfWord(word, token.end, SPELLED_CLEARLY) !== NO_LEVEL;
}

/** Of a line with no time: a level in capitals at its very start, as in `WARNING:root:text` or `[INFO] text`. */
export function openingLevel(start: usize, end: usize): i32 {
  const word = start + <usize>(byteAt(start) === OPEN_BRACKET);
  const last = min(endOfCapitals(word), end);
  const follower = last < end ? byteAt(last) : SPACE;
  const isSetOff = follower <= SPACE || follower === COLON || follower === CLOSE_BRACKET;
  return isSetOff && last > word ? levelOfWord(word, last, SPELLED_CLEARLY) : NO_LEVEL;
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
    ? token.isBracketed || followsNumber || token.joint & (BARRED | WIDE)
      ? SPELLED_ANYHOW
      : SPELLED_AS_WORD
    : isSetOff
      ? SPELLED_AS_WORD
      : SPELLED_AS_NAME;
  head.level = levelOfWord(token.start, token.end, kinds);
  if (head.level === NO_LEVEL) return takeJoinedLevel(end) || takeLevelAfterName() || takeLevelBetweenMarks(end);
  // A logger may be called `config` or `trace`, and `config:` says nothing of a level.
  if (!isInCapitals() && skipLevel(next, end) > next + 2) head.level = NO_LEVEL;
  const isLabel = head.level === LEVEL_INFO && head.joint === WITH_COLON && !token.isBracketed && !isInCapitals();
  if (isLabel && !isClearLevel(token.start)) head.level = NO_LEVEL;
  return head.level !== NO_LEVEL;
}

/** As in `util.py[WARNING]:`. */
function takeLevelAfterName(): bool {
  if (token.isBracketed || byteAt(token.end - 1) !== CLOSE_BRACKET || !isCapital(byteAt(token.end - 2))) return false;
  const open = find(token.start, token.end, OPEN_BRACKET);
  head.level = open < token.end ? levelOfWord(open + 1, token.end - 1, SPELLED_CLEARLY) : NO_LEVEL;
  if (head.level !== NO_LEVEL) head.logger = spanOrNull(token.start, open);
  return head.level !== NO_LEVEL;
}

/** As in `,ERROR,text` or `;shop;ERROR;text`, right after the time. */
function takeLevelBetweenMarks(end: usize): bool {
  const mark = byteAt(token.start);
  if (mark !== COMMA && mark !== SEMICOLON) return false;
  let name = NULL;
  for (let at = token.start + 1; at < token.end; ) {
    const last = find(at, token.end, mark);
    if (last === token.end) break;
    head.level = levelOfWord(at, last, SPELLED_CLEARLY);
    if (head.level !== NO_LEVEL) {
      const nameEnd = name === NULL ? find(last + 1, token.end, mark) : token.end;
      const isNameNext = nameEnd + 1 < token.end;
      head.logger = isNameNext ? spanOrNull(last + 1, nameEnd) : name;
      endHead(skipBlanks((isNameNext ? nameEnd : last) + 1, end));
      return true;
    }
    name = spanOrNull(at, last);
    at = last + 1;
  }
  return false;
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
