// Programs' logs. An event is a line with a time near its start, and all lines up to the next such line.
//
// So an event is only known to be whole once the next has begun, and the last one of a chunk waits for more input. It
// belongs to the split in which it starts: that reads on past its end, and the next passes over lines up to `firstEvent`.

import { byteAt, LF, SPACE, TAB, writeByte } from '../../base/ascii';
import { batchRows } from '../../base/batch-size';
import { endOf, lengthOf, NULL, setWord, span, startOf, wordAt } from '../../base/cells';
import { ByteList, markScratch, rewindScratch, scratch } from '../../base/memory';
import { skipBlanks } from '../../base/search';
import {
  BLANK,
  FIRST_FIELD,
  HEADER,
  LINE_FIELD,
  LINE_NUMBER_FIELD,
  MAX_LINE_BYTES,
  PIECE,
  QUERY_COMMENTS,
  RECORD,
  TALLY_CURSOR,
  TALLY_LINES,
  TALLY_STOPPED_BY,
  TOO_LONG,
  UNFINISHED,
  WRITTEN_FIELD,
} from '../../codes';
import { endOfStretch, leaveStretch } from '../containers';
import { hasEscape, LINE_ENDS, listLineEnds } from '../line-ends';
import { goesOn, isBare, ownText, unwrap } from '../readings';
import { copyScanner, Scanner, scanner } from '../scanner';
import {
  fieldOf,
  findLineEnd,
  mayGoOn,
  nextLineStart,
  recordLimit,
  refuse,
  setChunk,
  setField,
  skipDebris,
} from '../state';
import { countOther, TALLY } from '../tally';
import { mayBeWrapped } from '../wrappings';
import { fillFromBody, fillFromHead, fillFromOtherLine } from './fields';
import { findTime } from './heads';
import { fillFromQuery, isBanner, isTimeComment, isUserComment } from './slow-queries';

/** The event that is being read. */
@unmanaged
class OpenEvent {
  /** Where it lies in the chunk; the start is 0 where none is open. */
  start: usize;
  end: usize;
  /** Lines into the batch. */
  line: usize;
  /** Its text so far, unless that is in `joined`, and how much of it the first line has. */
  textStart: usize;
  textEnd: usize;
  firstLineBytes: usize;
  isJoined: bool;
  /** Whether it began inside a stretch of a container's pieces, at whose end it is known to be whole. */
  isInStretch: bool;
}

const event = changetype<OpenEvent>(memory.data(offsetof<OpenEvent>(), 4));
/** The texts of an event's lines, where they do not lie side by side. */
const joined = new ByteList();

export function configureEvents(target: Scanner, eventStart: i32, dateOrder: i32): void {
  target.eventStart = eventStart;
  target.dateOrder = dateOrder;
}

/** The first line that starts in [start, stop) and is sure to begin an event; else the line after those. */
export function firstEvent(target: Scanner, start: usize, stop: usize, end: usize): usize {
  copyScanner(scanner, target);
  setChunk(end, true);
  let at = start;
  while (at < stop && !beginsByItself(at)) at = nextLineStart(findLineEnd(at));
  return at;
}

function beginsByItself(line: usize): bool {
  const mark = markScratch();
  const text = ownText(line, findLineEnd(line));
  const begins =
    text !== NULL &&
    (scanner.eventStart === QUERY_COMMENTS
      ? isTimeComment(startOf(text), endOf(text))
      : findTime(startOf(text), endOf(text)));
  rewindScratch(mark);
  return begins;
}

/** Takes the place of the loop in lines.ts, and gives the end of the rows. */
export function scanEvents(start: usize, stop: usize, end: usize, isLastChunk: bool): usize {
  let row = scanner.fields;
  let cursor = start;
  let line: usize = 0;
  let taken: usize = 0;
  let endCount: usize = 0;
  let isWhole = isLastChunk;
  let needsUnwrapping = false;
  event.start = 0;
  for (let index: usize = 0; cursor < end; index++) {
    if (index === endCount) {
      endCount = listLineEnds(cursor, end);
      index = 0;
      needsUnwrapping = (scanner.wrapper | <i32>hasEscape) !== 0;
    }
    const lineEnd = wordAt(LINE_ENDS, index);
    // The LF of a CRLF.
    if (lineEnd < cursor) continue;
    const stretchEnd = scanner.stretchEnd;
    const isPlain = !needsUnwrapping && stretchEnd === 0 && lineEnd - cursor <= <usize>MAX_LINE_BYTES;
    // Most lines of a trace are indented.
    const isFrame = isPlain && (byteAt(cursor) === TAB || load<u16>(cursor) === (SPACE | (SPACE << 8)));
    if (isFrame && event.start !== 0 && lineEnd - event.start <= <usize>MAX_LINE_BYTES) {
      addLine(span(cursor, lineEnd), cursor, lineEnd);
    } else {
      if (cursor === stretchEnd && event.start !== 0 && event.isInStretch) closeEvent(row - 8);
      if (event.start === 0 && (taken >= batchRows || (cursor >= stop && cursor >= stretchEnd))) break;
      const joinedStreams = scanner.joinedStreams;
      let verdict = RECORD;
      let text = span(cursor, lineEnd);
      if (!isPlain || !isBare(cursor, lineEnd) || mayBeWrapped(cursor, lineEnd)) {
        verdict = unwrapLine(cursor, lineEnd, row);
        text = fieldOf(row, LINE_FIELD);
      }
      if (verdict === UNFINISHED) {
        isWhole = false;
        setWord(TALLY, TALLY_STOPPED_BY, UNFINISHED);
        leaveStretch();
        break;
      }
      const begins = verdict === RECORD && beginsEvent(startOf(text), endOf(text));
      if (verdict === RECORD && !begins) verdict = verdictOnOther(startOf(text), endOf(text), lineEnd);
      if (verdict === PIECE) {
        if (event.start !== 0) event.end = lineEnd;
      } else if (verdict === CONTINUED) {
        addLine(text, cursor, lineEnd);
      } else {
        if (event.start !== 0) closeEvent(row - 8);
        if (taken >= batchRows || (cursor >= stop && cursor >= stretchEnd)) {
          // The next batch, or the next split, reads this line again.
          scanner.stretchEnd = stretchEnd;
          scanner.joinedStreams = joinedStreams;
          break;
        }
        taken++;
        if (verdict === RECORD) {
          openEvent(text, cursor, lineEnd, line, row, begins);
          event.isInStretch = cursor < stretchEnd;
          row += 8;
        } else {
          countOther(verdict, cursor, lineEnd, row, line);
        }
      }
    }
    line++;
    cursor = nextLineStart(lineEnd);
  }
  if (event.start !== 0 && (isWhole || (event.isInStretch && cursor >= end))) closeEvent(row - 8);
  if (event.start !== 0) {
    row -= 8;
    cursor = event.start;
    line = event.line;
    setWord(TALLY, TALLY_STOPPED_BY, UNFINISHED);
    leaveStretch();
  }
  setWord(TALLY, TALLY_LINES, line);
  setWord(TALLY, TALLY_CURSOR, cursor);
  return row;
}

/** A verdict beside the scanners' own: the line goes on with the open event. */
const CONTINUED = PIECE - 1;

// @inline
function beginsEvent(start: usize, end: usize): bool {
  if (scanner.eventStart !== QUERY_COMMENTS) return findTime(start, end);
  if (!isUserComment(start, end)) return isTimeComment(start, end);
  const hasOneLine = event.start !== 0 && !event.isJoined && event.textEnd === event.textStart + event.firstLineBytes;
  return !hasOneLine || !isTimeComment(event.textStart, event.textEnd);
}

/** For a line with no time. With no event open, or at the limit of its length, it begins one all the same. */
function verdictOnOther(start: usize, end: usize, lineEnd: usize): i32 {
  if (scanner.eventStart === QUERY_COMMENTS && isBanner(start, end)) return HEADER;
  if (event.start !== 0 && lineEnd - event.start <= <usize>MAX_LINE_BYTES) return CONTINUED;
  return skipBlanks(start, end) >= end ? BLANK : RECORD;
}

/** Sets the row's line, and gives RECORD, PIECE, UNFINISHED or TOO_LONG. */
function unwrapLine(lineStart: usize, end: usize, row: usize): i32 {
  const start = skipDebris(lineStart, end);
  setField(row, LINE_FIELD, span(start, end));
  if (lineStart >= scanner.stretchEnd) leaveStretch();
  if (end - start > <usize>MAX_LINE_BYTES) return refuse(TOO_LONG, start);
  const wasInStretch = scanner.stretchEnd !== 0;
  const verdict = unwrap(lineStart, start, end, row);
  if (wasInStretch || scanner.stretchEnd === 0) return verdict;
  scanner.stretchEnd = endOfEvents(scanner.stretchEnd);
  return scanner.stretchEnd === 0 ? UNFINISHED : verdict;
}

/**
 * An event of one stream may begin between the pieces of the other's line. So a stretch goes on until an event begins
 * outside any pieces. This gives that place, or 0 where it is not in the chunk yet.
 */
function endOfEvents(piecesEnd: usize): usize {
  let at = piecesEnd;
  while (at !== 0) {
    if (at >= recordLimit(piecesEnd)) return mayGoOn(piecesEnd) ? 0 : at;
    if (beginsByItself(at)) break;
    at = goesOn ? endOfStretch(at) : nextLineStart(findLineEnd(at));
  }
  return at;
}

// @inline
function openEvent(text: i64, start: usize, end: usize, line: usize, row: usize, hasHead: bool): void {
  event.start = start;
  event.end = end;
  event.line = line;
  event.textStart = startOf(text);
  event.textEnd = endOf(text);
  event.firstLineBytes = lengthOf(text);
  event.isJoined = false;
  setField(row, LINE_NUMBER_FIELD, line);
  setField(row, WRITTEN_FIELD, span(start, end));
  if (scanner.lastWantedField < FIRST_FIELD || scanner.eventStart === QUERY_COMMENTS) return;
  if (hasHead) fillFromHead(startOf(text), endOf(text), row);
  else fillFromOtherLine(startOf(text), endOf(text), row);
}

// @inline
function addLine(text: i64, start: usize, end: usize): void {
  if (text === span(start, end) && event.textEnd === event.end && !event.isJoined) event.textEnd = end;
  else joinLine(text);
  event.end = end;
}

function joinLine(text: i64): void {
  if (!event.isJoined) {
    joined.length = 0;
    memory.copy(joined.append(event.textEnd - event.textStart), event.textStart, event.textEnd - event.textStart);
    event.isJoined = true;
  }
  memory.copy(writeByte(joined.append(lengthOf(text) + 1), LF), startOf(text), lengthOf(text));
}

// @inline
function closeEvent(row: usize): void {
  setField(row, LINE_FIELD, event.isJoined ? keptJoined() : span(event.textStart, event.textEnd));
  setField(row, WRITTEN_FIELD, span(event.start, event.end));
  event.start = 0;
  if (scanner.lastWantedField < FIRST_FIELD) return;
  if (scanner.eventStart === QUERY_COMMENTS) fillFromQuery(row);
  else fillFromBody(row, event.firstLineBytes);
}

function keptJoined(): i64 {
  const text = scratch(joined.length + 1);
  memory.copy(text, joined.start, joined.length);
  return span(text, writeByte(text + joined.length, LF) - 1);
}
