// What a batch's scan has met besides records.

import { byteAt, isBlank } from '../base/ascii';
import { endOf, setWord, span, startOf, wordAt } from '../base/cells';
import {
  BLANK,
  DIRECTIVE,
  HEADER,
  LINE_FIELD,
  SKIP_END,
  SKIP_LINE,
  SKIP_POSITION,
  SKIP_REASON,
  SKIP_START,
  SKIP_WORDS,
  TALLY_BLANK,
  TALLY_HEADERS,
  TALLY_INDENTED,
  TALLY_SKIPPED,
  TALLY_WORDS,
} from '../codes';
import { writtenPieces } from './containers';
import { wasJoined } from './readings';
import { scanner } from './scanner';
import { faultAt, fieldOf, skipNuls } from './state';

export const TALLY = memory.data(TALLY_WORDS * 4, 16);

export function scanTally(): usize {
  return TALLY;
}

export function countOther(verdict: i32, lineStart: usize, end: usize, row: usize, line: usize): void {
  if (verdict === BLANK) {
    countOne(TALLY_BLANK);
  } else if (verdict === HEADER || verdict === DIRECTIVE) {
    countOne(TALLY_HEADERS);
  } else {
    const start = skipNuls(lineStart, end);
    const skip = scanner.skips + countOne(TALLY_SKIPPED) * SKIP_WORDS * 4;
    const written = wasJoined(lineStart) ? writtenPieces(start) : span(start, end);
    setWord(skip, SKIP_START, startOf(written));
    setWord(skip, SKIP_END, endOf(written));
    setWord(skip, SKIP_REASON, verdict);
    // An unwrapped line may lie in scratch space, where a position means nothing to the user.
    setWord(skip, SKIP_POSITION, faultAt >= start && faultAt <= end ? faultAt - start : 0);
    setWord(skip, SKIP_LINE, line);
    if (isBlank(byteAt(startOf(fieldOf(row, LINE_FIELD))))) countOne(TALLY_INDENTED);
  }
}

/** Gives the count before. */
function countOne(word: i32): usize {
  const count = wordAt(TALLY, word);
  setWord(TALLY, word, count + 1);
  return count;
}
