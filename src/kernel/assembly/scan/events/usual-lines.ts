// A quick way through the lines that most logs are made of, for a query that wants no more than times and levels. These
// are indented lines, and heads that differ from the last one only in their seconds and in the level after the clock:
//
//   2026-03-05 10:00:07,123 INFO …
//                    ^^ ^^^ ^^^^
//
// It stops at any other line, which events.ts then reads in its turn.

import { byteAt, COLON, isCapital, SPACE, TAB, ZERO } from '../../base/ascii';
import { NULL, span, wordAt } from '../../base/cells';
import { nonDigits16, skipDigitsBack } from '../../base/digits';
import { nameOfLevel } from '../../base/level-spellings';
import { matches16 } from '../../base/search';
import {
  EVENT_LEVEL,
  EVENT_TIME,
  EVENT_TIME_TEXT,
  LINE_FIELD,
  LINE_NUMBER_FIELD,
  NO_LEVEL,
  WRITTEN_FIELD,
} from '../../codes';
import { microsAt } from '../../time/known-minute';
import { leading } from '../../time/leading-time';
import { isUsualClock } from '../../time/read-time';
import { LINE_ENDS } from '../line-ends';
import { isWanted } from '../scanner';
import { fieldOf, nextLineStart, setField } from '../state';
import { head } from './head';
import { endOfCapitals, findLevel, hasUsualLevel, levelInCapitals } from './head-level';
import { event, progress } from './open-event';

/** The head that others are compared with. */
@unmanaged
class Model {
  /** Its line; 0 where there is none. */
  start: usize;
  secondsAt: usize;
  fractionDigits: usize;
  levelAt: usize;
  /** The first instant of its minute, if times are wanted. */
  minute: i64;
}

const model = changetype<Model>(memory.data(offsetof<Model>(), 8));

export function forgetModel(): void {
  model.start = 0;
}

/** Most lines of a trace are. */
// @inline
export function isIndented(line: usize): bool {
  return byteAt(line) === TAB || load<u16>(line) === (SPACE | (SPACE << 8));
}

/** Takes the head that has just opened the event in this row, if it is of the usual kind. It lies in the chunk. */
// @inline
export function offerModel(start: usize, end: usize, row: usize): void {
  if (byteAt(leading.end) === SPACE && isCapital(byteAt(leading.end + 1))) learnModel(start, end, row);
}

function learnModel(start: usize, end: usize, row: usize): void {
  findLevel(start, end);
  if (!hasUsualLevel() || leading.days === NULL || head.timeEnd - start >= 32) return;
  const digits = skipDigitsBack(start, head.timeEnd);
  const seconds = byteAt(digits - 1) === COLON ? digits : digits - 3;
  if (seconds < start + 7 || !isUsualClock(seconds - 6) || (seconds === digits && head.timeEnd !== seconds + 2)) return;
  model.start = start;
  model.secondsAt = seconds - start;
  model.fractionDigits = seconds === digits ? 0 : min<usize>(head.timeEnd - digits, 6);
  model.levelAt = head.timeEnd + 1 - start;
  if (isWanted(EVENT_TIME)) model.minute = fieldOf(row, EVENT_TIME) - microsAt(seconds, model.fractionDigits);
}

/** Then the open event is the model's or one that was read here, and lies in the chunk as it is. */
// @inline
export function hasModel(): bool {
  return model.start !== 0;
}

/** Goes on from `progress` through the listed lines, while events start before `stop` and have a row before `lastRow`. */
export function takeUsualLines(endCount: usize, stop: usize, lastRow: usize): void {
  const low = v128.load(model.start);
  const high = v128.load(model.start, 16);
  const secondsAt = model.secondsAt;
  const levelAt = model.levelAt;
  const headBits = <u32>(((<u64>1) << levelAt) - 1);
  const digitBits = ~nonDigits32(model.start) & headBits & ((<u32>-1) << (<u32>secondsAt));
  const hasTimes = isWanted(EVENT_TIME_TEXT) || isWanted(EVENT_TIME);
  let cursor = progress.cursor;
  let index = progress.index;
  let line = progress.line;
  let row = progress.row;
  let eventStart = event.start;
  let eventEnd = event.end;
  for (; index < endCount; line++) {
    const lineEnd = wordAt(LINE_ENDS, index);
    if (!isIndented(cursor)) {
      const same = matches16(cursor, low) | (matches16(cursor + 16, high) << 16);
      const unlike = (~same & headBits & ~digitBits) | (nonDigits32(cursor) & digitBits);
      if (unlike !== 0 || byteAt(cursor + secondsAt) > ZERO + 5 || cursor >= stop || row >= lastRow) break;
      const level = levelInCapitals(cursor + levelAt, endOfCapitals(cursor + levelAt));
      if (level === NO_LEVEL) break;
      setField(row - 8, LINE_FIELD, span(eventStart, eventEnd));
      setField(row - 8, WRITTEN_FIELD, span(eventStart, eventEnd));
      setField(row, LINE_NUMBER_FIELD, line);
      setField(row, EVENT_LEVEL, nameOfLevel(level));
      if (hasTimes) {
        setField(row, EVENT_TIME_TEXT, span(cursor, cursor + levelAt - 1));
        setField(row, EVENT_TIME, model.minute + microsAt(cursor + secondsAt, model.fractionDigits));
      }
      eventStart = cursor;
      row += 8;
    }
    eventEnd = lineEnd;
    cursor = nextLineStart(lineEnd);
    index += cursor - lineEnd;
  }
  if (eventStart !== event.start) event.line = <usize>fieldOf(row - 8, LINE_NUMBER_FIELD);
  event.start = event.textStart = eventStart;
  event.end = event.textEnd = eventEnd;
  progress.cursor = cursor;
  progress.index = min(index, endCount);
  progress.line = line;
  progress.row = row;
}

// @inline
function nonDigits32(at: usize): u32 {
  return nonDigits16(at) | (nonDigits16(at + 16) << 16);
}
