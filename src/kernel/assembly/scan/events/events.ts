// Programs' logs. An event is a line with a time near its start, and all lines up to the next such line.
//
// So an event is only known to be whole once the next has begun, and the last one of a chunk waits for more input. It
// belongs to the split in which it starts: that reads on past its end, and the next passes over lines up to `firstEvent`.

import { LF, writeByte } from '../../base/ascii';
import { batchRows } from '../../base/batch-size';
import { endOf, lengthOf, NULL, setWord, span, startOf, wordAt } from '../../base/cells';
import { ByteList, markScratch, rewindScratch, scratch } from '../../base/memory';
import { skipBlanks } from '../../base/search';
import {
  BLANK,
  EVENT_TIME,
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
  TIME_AT_START,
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
import { findTime } from './head-time';
import { event, progress } from './open-event';
import { fillFromQuery, isBanner, isTimeComment, isUserComment } from './slow-queries';
import { forgetModel, hasModel, isIndented, offerModel, takeUsualLines } from './usual-lines';

/** The texts of an event's lines, where they do not lie side by side. */
const joined = new ByteList();
/** The batch ends before this row. Lines that are no records bring it nearer, since their list has a limit too. */
let lastRow: usize = 0;

// Outcomes beside the scanners' verdicts.
/** The line goes on with the open event. */
const CONTINUED = PIECE - 1;
/** The batch goes on after the line, or ends before it. */
const GOES_ON = PIECE - 2;
const ENDS = PIECE - 3;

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
  progress.cursor = start;
  progress.line = 0;
  progress.row = scanner.fields;
  lastRow = scanner.fields + batchRows * 8;
  event.start = 0;
  forgetModel();
  let outcome = GOES_ON;
  while (outcome === GOES_ON && progress.cursor < end) outcome = scanSlice(stop, end);
  if (outcome === GOES_ON && event.start !== 0 && (isLastChunk || event.isInStretch)) closeEvent();
  if (event.start !== 0) {
    outcome = UNFINISHED;
    progress.cursor = event.start;
    progress.line = event.line;
    progress.row -= 8;
  }
  if (outcome === UNFINISHED) {
    setWord(TALLY, TALLY_STOPPED_BY, UNFINISHED);
    leaveStretch();
  }
  setWord(TALLY, TALLY_LINES, progress.line);
  setWord(TALLY, TALLY_CURSOR, progress.cursor);
  return progress.row;
}

function scanSlice(stop: usize, end: usize): i32 {
  const endCount = listLineEnds(progress.cursor, end);
  const isShort =
    wordAt(LINE_ENDS, endCount - 1) - (event.start === 0 ? progress.cursor : event.start) <= <usize>MAX_LINE_BYTES;
  const isBareSlice = isShort && (scanner.wrapper | <i32>hasEscape) === 0;
  for (progress.index = 0; progress.index < endCount; ) {
    const cursor = progress.cursor;
    const lineEnd = wordAt(LINE_ENDS, progress.index++);
    // The LF of a CRLF.
    if (lineEnd < cursor) continue;
    const isPlain = isBareSlice && scanner.stretchEnd === 0;
    if (isPlain && event.start !== 0 && isIndented(cursor)) {
      addLine(span(cursor, lineEnd), cursor, lineEnd);
    } else {
      const outcome = takeLine(cursor, lineEnd, stop, isPlain);
      if (outcome !== GOES_ON) return outcome;
    }
    progress.line++;
    progress.cursor = nextLineStart(lineEnd);
    if (isPlain && hasModel() && event.start !== 0 && scanner.stretchEnd === 0) {
      progress.index += progress.cursor - lineEnd - 1;
      takeUsualLines(endCount, stop, lastRow);
    }
  }
  return GOES_ON;
}

/** Gives GOES_ON, or else leaves the line to a later batch or the next split, and gives ENDS or UNFINISHED. */
// @inline
function takeLine(start: usize, end: usize, stop: usize, isPlain: bool): i32 {
  const row = progress.row;
  const stretchEnd = scanner.stretchEnd;
  const joinedStreams = scanner.joinedStreams;
  const mayBegin = row < lastRow && (start < stop || start < stretchEnd);
  if (start === stretchEnd && event.start !== 0 && event.isInStretch) closeEvent();
  if (event.start === 0 && !mayBegin) return ENDS;
  const isAsItLies = isPlain && isBare(start, end) && !mayBeWrapped(start, end);
  let verdict = isAsItLies ? RECORD : unwrapLine(start, end, row);
  if (verdict === UNFINISHED) return UNFINISHED;
  const text = isAsItLies ? span(start, end) : fieldOf(row, LINE_FIELD);
  const hasHead = verdict === RECORD && beginsEvent(startOf(text), endOf(text));
  if (verdict === RECORD && !hasHead) verdict = verdictOnOther(startOf(text), endOf(text), end);
  if (verdict === PIECE) {
    event.end = end;
    forgetModel();
    return GOES_ON;
  }
  if (verdict === CONTINUED) {
    addLine(text, start, end);
    return GOES_ON;
  }
  if (event.start !== 0) closeEvent();
  if (!mayBegin) {
    scanner.stretchEnd = stretchEnd;
    scanner.joinedStreams = joinedStreams;
    return ENDS;
  }
  forgetModel();
  if (verdict === RECORD) {
    openEvent(text, start, end, hasHead);
    event.isInStretch = start < stretchEnd;
    if (hasHead && isAsItLies && scanner.lastWantedField <= EVENT_TIME && scanner.eventStart === TIME_AT_START)
      offerModel(start, end, row);
  } else {
    countOther(verdict, start, end, row, progress.line);
    lastRow -= 8;
  }
  return GOES_ON;
}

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
function openEvent(text: i64, start: usize, end: usize, hasHead: bool): void {
  const row = progress.row;
  progress.row += 8;
  event.start = start;
  event.end = end;
  event.line = progress.line;
  event.textStart = startOf(text);
  event.textEnd = endOf(text);
  event.firstLineBytes = lengthOf(text);
  event.isJoined = false;
  setField(row, LINE_NUMBER_FIELD, progress.line);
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
    forgetModel();
    joined.length = 0;
    memory.copy(joined.append(event.textEnd - event.textStart), event.textStart, event.textEnd - event.textStart);
    event.isJoined = true;
  }
  memory.copy(writeByte(joined.append(lengthOf(text) + 1), LF), startOf(text), lengthOf(text));
}

// @inline
function closeEvent(): void {
  const row = progress.row - 8;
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
