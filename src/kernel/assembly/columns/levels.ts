// The levels of values, and those that messages tell of.

import {
  byteAt,
  CLOSE_BRACKET,
  COLON,
  COMMA,
  DASH,
  DOT,
  EQUALS,
  ESCAPE,
  GREATER_THAN,
  isBlank,
  isDigit,
  isLetter,
  isWord,
  LESS_THAN,
  LETTER_M,
  lowerCase,
  OPEN_BRACKET,
  QUOTE,
  SLASH,
  SPACE,
  UNDERSCORE,
} from '../base/ascii';
import { Column, cellAt, endOf, NULL, setCell, span, startOf } from '../base/cells';
import { skipDigits } from '../base/digits';
import { levelOfValue, levelOfWord, nameOfLevel } from '../base/level-spellings';
import { newColumn } from '../base/memory';
import { find } from '../base/search';
import { LEVEL_WARN, NO_LEVEL, SPELLED_AS_LETTER, SPELLED_AS_NAME, SPELLED_CLEARLY } from '../codes';

/** How far into a message a word may start and still tell its level. */
const REACH: usize = 200;

/** For the host, which cannot call what is inlined. */
export function levelOfText(start: usize, end: usize, kinds: i32): i32 {
  return levelOfWord(start, end, kinds);
}

/** Each text's level, as a name or else as its LEVEL_ code. `numbers` is a _NUMBERS code. */
export function levelsOfValues(texts: Column, numbers: i32, givesNames: bool, rows: usize): Column {
  const result = newColumn(rows);
  for (let row: usize = 0; row < rows; row++) {
    const text = cellAt(texts, row);
    const level = text === NULL ? NO_LEVEL : levelOfValue(startOf(text), endOf(text), numbers);
    setCell(result, row, givesNames ? nameOfLevel(level) : select<i64>(NULL, level, level === NO_LEVEL));
  }
  return result;
}

export function levelsOfMessages(messages: Column, rows: usize): Column {
  const result = newColumn(rows);
  for (let row: usize = 0; row < rows; row++) {
    const text = cellAt(messages, row);
    setCell(result, row, text === NULL ? NULL : nameOfLevel(levelOfMessage(startOf(text), endOf(text))));
  }
  return result;
}

/** A word that is marked as a level wins over one in a sentence, such as `I/O error on sda`. */
function levelOfMessage(start: usize, end: usize): i32 {
  // klog: `E0305 10:00:00.123456`
  if (skipDigits(start + 1, end) === start + 5 && start + 8 < end && byteAt(start + 8) === COLON)
    return levelOfWord(start, start + 1, SPELLED_AS_LETTER);
  let mentioned = NO_LEVEL;
  let before = span(start, start);
  for (let at = start; at < end && at <= start + REACH; at++) {
    if (byteAt(at) === ESCAPE) {
      at = find(at, end, LETTER_M);
      continue;
    }
    const wordEnd = skipWord(at, end);
    if (wordEnd === at) continue;
    const level = levelOfWord(at, wordEnd, SPELLED_CLEARLY);
    if (level !== NO_LEVEL) {
      if (isMarked(start, at, wordEnd, end) || namesLevelKey(startOf(before), endOf(before))) return level;
      if (level >= LEVEL_WARN && mentioned === NO_LEVEL && isInSentence(start, at, wordEnd, end) && !denies(before))
        mentioned = levelOfWord(at, wordEnd, SPELLED_AS_NAME);
    }
    before = span(at, wordEnd);
    at = wordEnd - 1;
  }
  return mentioned;
}

function skipWord(from: usize, end: usize): usize {
  let at = from;
  while (at < end && (isLetter(byteAt(at)) || isDigit(byteAt(at)) || byteAt(at) === UNDERSCORE)) at++;
  return at;
}

/** As in `ERROR`, `error:`, `[error]`, `[core:error]` and `<warn>`. */
function isMarked(start: usize, word: usize, wordEnd: usize, end: usize): bool {
  const before = word > start ? byteAt(word - 1) : SPACE;
  const after = wordEnd < end ? byteAt(wordEnd) : SPACE;
  if (before === SLASH || before === DASH || after === EQUALS) return false;
  if (byteAt(wordEnd - 1) !== lowerCase(byteAt(wordEnd - 1))) return true;
  if (after === COLON) return isBlank(before);
  if (after === GREATER_THAN) return before === LESS_THAN;
  return after === CLOSE_BRACKET && (before === OPEN_BRACKET || before === COLON);
}

function namesLevelKey(start: usize, end: usize): bool {
  const isKey = byteAt(end) === EQUALS || byteAt(end) === QUOTE;
  return isKey && (isWord(start, end, 'level') || isWord(start, end, 'lvl') || isWord(start, end, 'severity'));
}

/** Not part of a path, a file's name or a pair. */
function isInSentence(start: usize, word: usize, wordEnd: usize, end: usize): bool {
  const next = wordEnd + <usize>(byteAt(wordEnd) === COMMA || byteAt(wordEnd) === DOT);
  return (word === start || isBlank(byteAt(word - 1))) && (next >= end || isBlank(byteAt(next)));
}

function denies(word: i64): bool {
  const start = startOf(word);
  const end = endOf(word);
  return (
    isWord(start, end, 'no') || isWord(start, end, 'No') || isWord(start, end, 'without') || isWord(start, end, '0')
  );
}
