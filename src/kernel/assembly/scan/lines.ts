// The loop that every format shares. Each line is unwrapped, handed to the format's scanner, and counted as exactly one
// of a record, a blank, a header or a skipped line. A scanner reads only as much of a line as decides whether it is a
// record, plus the fields that the query uses. Where it has passes, they find most of the records ahead of this loop.

import { byteAt, isDigit } from '../base/ascii';
import { batchRows } from '../base/batch-size';
import { endOf, NULL, setWord, span, startOf, wordAt } from '../base/cells';
import { skipBlanks } from '../base/search';
import {
  BLANK,
  DIRECTIVE,
  FIRST_FIELD,
  HEADER,
  LINE_FIELD,
  LINE_NUMBER_FIELD,
  MAX_LINE_BYTES,
  NO_MATCH,
  NO_TIME,
  OTHER_LINE_BIT,
  PIECE,
  RECORD,
  SCAN_ACCESS,
  SCAN_DELIMITED,
  SCAN_EVENTS,
  SCAN_EVERY_LINE,
  SCAN_JSON,
  SCAN_LINES,
  SCAN_LOGFMT,
  SCAN_PATTERN,
  SCAN_REGEX,
  SCAN_SYSLOG,
  SCAN_TELECOM,
  TALLY_CURSOR,
  TALLY_IN_STRETCH,
  TALLY_LINES,
  TALLY_STOPPED_BY,
  TALLY_WORDS,
  TOO_LONG,
  UNFINISHED,
  WRAP_CERTAIN,
  WRAP_NONE,
  WRITTEN_FIELD,
} from '../codes';
import { leaveStretch, writtenPieces } from './containers';
import { scanEvents } from './events/events';
import { fillFromLine } from './events/fields';
import { scanAccess } from './formats/access';
import { scanDelimited } from './formats/delimited';
import { scanJson } from './formats/json';
import { scanLogfmt } from './formats/logfmt';
import { scanPattern } from './formats/pattern';
import { scanRegex } from './formats/regex';
import { scanSyslog } from './formats/syslog';
import { scanTelecom } from './formats/telecom';
import { beginKeyedBatch, endKeyedBatch } from './formats/wanted-keys';
import { hasEscape, LINE_ENDS, listLineEnds, MOST_SLICE_LINES } from './line-ends';
import { hasPasses, isResting, keepRecords, passedLines, recordsFrom, resetPasses, runPasses } from './passes';
import { forgetLine, isBare, readOtherwise, unwrap, wasJoined } from './readings';
import { copyScanner, Scanner, scanner } from './scanner';
import {
  clearWantedFields,
  continuedTo,
  continueTo,
  fieldOf,
  findLineEnd,
  nextLineStart,
  refuse,
  setChunk,
  setField,
  skipDebris,
} from './state';
import { countOther, TALLY } from './tally';
import { mayBeWrapped, textInside } from './wrappings';

/**
 * Scans a batch of the lines that start in [start, stop), and gives the number of records. The chunk is whole lines
 * up to `end`. The tally has what else was met, and the cursor for the next call.
 */
export function scanBatch(target: Scanner, start: usize, stop: usize, end: usize, isLastChunk: bool): usize {
  copyScanner(scanner, target);
  setChunk(end, isLastChunk);
  forgetLine();
  resetPasses();
  beginKeyedBatch(scanner.fields);
  memory.fill(TALLY, 0, TALLY_WORDS * 4);
  const row = scanner.kind === SCAN_EVENTS ? scanEvents(start, stop, end, isLastChunk) : scanLines(start, stop, end);
  if ((scanner.kind === SCAN_LINES || scanner.kind === SCAN_EVERY_LINE) && scanner.lastWantedField >= FIRST_FIELD)
    for (let filled = scanner.fields; filled < row; filled += 8) fillFromLine(filled);
  endKeyedBatch(wordAt(TALLY, TALLY_LINES));
  if (wordAt(TALLY, TALLY_CURSOR) >= scanner.stretchEnd) leaveStretch();
  setWord(TALLY, TALLY_IN_STRETCH, usize(scanner.stretchEnd !== 0));
  copyScanner(target, scanner);
  return (row - scanner.fields) >>> 3;
}

/** Gives the end of the rows. */
function scanLines(start: usize, stop: usize, end: usize): usize {
  let endCount: usize = 0;
  let row = scanner.fields;
  let cursor = start;
  let line: usize = 0;
  for (let index: usize = 0; cursor < stop || cursor < scanner.stretchEnd; index++) {
    if (index === endCount) {
      if (line > 0 && line + MOST_SLICE_LINES > batchRows) break;
      endCount = listLineEnds(cursor, end);
      index = 0;
    }
    let lineEnd = wordAt(LINE_ENDS, index);
    // The LF of a CRLF, or a line end inside the record before.
    if (lineEnd < cursor) continue;
    // A batch's first record is read by itself, so that headers are past and the clock has its first time.
    if (hasPasses && row > scanner.fields && scanner.stretchEnd === 0 && (line < passedLines || !isResting())) {
      if (line >= passedLines) runPasses(cursor, stop, index, endCount, row, line);
      const records = recordsFrom(line);
      if (records > 0) {
        cursor = nextLineStart(keepRecords(line, records, row));
        row += records * 8;
        line += records;
        index = (cursor > wordAt(LINE_ENDS, endCount - 1) ? endCount : index + records) - 1;
        continue;
      }
    }
    let verdict = scanOne(cursor, lineEnd, row);
    if (verdict === UNFINISHED) {
      setWord(TALLY, TALLY_STOPPED_BY, UNFINISHED);
      break;
    }
    setField(row, LINE_NUMBER_FIELD, line);
    if (verdict >= NO_TIME && verdict !== TOO_LONG && scanner.keepsOtherLines) {
      clearWantedFields(row);
      setField(row, LINE_NUMBER_FIELD, ((<i64>1) << OTHER_LINE_BIT) | line);
      verdict = RECORD;
    }
    let lineCount: usize = 1;
    if (continuedTo !== 0) {
      for (; lineEnd < continuedTo; lineEnd = findLineEnd(nextLineStart(lineEnd))) lineCount++;
      continueTo(0);
    }
    const isInPieces = scanner.stretchEnd !== 0 && verdict === RECORD && wasJoined(cursor);
    setField(row, WRITTEN_FIELD, isInPieces ? writtenPieces(cursor) : span(cursor, lineEnd));
    if (verdict === RECORD) row += 8;
    else if (verdict !== PIECE) countOther(verdict, cursor, lineEnd, row, line);
    line += lineCount;
    cursor = nextLineStart(lineEnd);
    if (verdict === DIRECTIVE) {
      setWord(TALLY, TALLY_STOPPED_BY, DIRECTIVE);
      break;
    }
  }
  setWord(TALLY, TALLY_LINES, line);
  setWord(TALLY, TALLY_CURSOR, cursor);
  return row;
}

// @inline
function scanOne(lineStart: usize, lineEnd: usize, row: usize): i32 {
  let start = lineStart;
  let end = lineEnd;
  if (
    isBare(start, end) &&
    (scanner.wrapper | scanner.headerLinesLeft | <i32>scanner.stretchEnd | <i32>hasEscape) === 0
  ) {
    setField(row, LINE_FIELD, span(start, end));
  } else {
    const verdict = prepareLine(start, end, row);
    if (verdict !== RECORD) return verdict;
    start = startOf(fieldOf(row, LINE_FIELD));
    end = endOf(fieldOf(row, LINE_FIELD));
  }
  let verdict = RECORD;
  for (let refused = 1; verdict === RECORD; refused++) {
    verdict = scanText(start, end, row, refused === 1);
    if (verdict < NO_TIME) break;
    verdict = readOtherwise(lineStart, refused, verdict, row);
    start = startOf(fieldOf(row, LINE_FIELD));
    end = endOf(fieldOf(row, LINE_FIELD));
  }
  return verdict;
}

// @inline
function isWrapped(start: usize, end: usize): bool {
  return mayBeWrapped(start, end) && textInside(WRAP_CERTAIN, start, end) !== NULL;
}

/** Most scanners refuse a wrapped line by themselves. Those that would take one look first. */
// @inline
function scanText(start: usize, end: usize, row: usize, isFirstTry: bool): i32 {
  switch (scanner.kind) {
    case SCAN_ACCESS:
      return scanAccess(start, end, row);
    case SCAN_TELECOM:
      return scanTelecom(start, end, row);
    case SCAN_SYSLOG:
      return isDigit(byteAt(start)) && isWrapped(start, end) ? NO_MATCH : scanSyslog(start, end, row);
    case SCAN_DELIMITED:
      return scanDelimited(start, end, row, isFirstTry && scanner.wrapper === WRAP_NONE && scanner.stretchEnd === 0);
    case SCAN_PATTERN:
      return scanPattern(start, end, row);
    case SCAN_JSON:
      return scanJson(start, end, row);
    case SCAN_LOGFMT:
      return isWrapped(start, end) ? NO_MATCH : scanLogfmt(start, end, row);
    case SCAN_REGEX:
      return scanRegex(start, end, row);
    case SCAN_LINES:
      return isWrapped(start, end) ? NO_MATCH : RECORD;
    default:
      return RECORD;
  }
}

/** Sets the row's line without what lies around its text, and tells whether the scanner is to see it. */
function prepareLine(lineStart: usize, end: usize, row: usize): i32 {
  const start = skipDebris(lineStart, end);
  setField(row, LINE_FIELD, span(start, end));
  if (lineStart >= scanner.stretchEnd) leaveStretch();
  if (end - start > <usize>MAX_LINE_BYTES) return refuse(TOO_LONG, start);
  const outcome = scanner.kind === SCAN_EVERY_LINE ? RECORD : unwrap(lineStart, start, end, row);
  if (outcome !== RECORD) return outcome;
  const text = fieldOf(row, LINE_FIELD);
  const isEmpty = scanner.kind !== SCAN_EVERY_LINE && skipBlanks(startOf(text), endOf(text)) === endOf(text);
  if (scanner.headerLinesLeft === 0) return isEmpty ? BLANK : RECORD;
  scanner.headerLinesLeft--;
  return isEmpty ? BLANK : HEADER;
}
