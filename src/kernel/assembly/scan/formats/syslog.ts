// System logs:
//
//   RFC 3164, journalctl   [<priority>]Mar  5 10:11:12[.123] [host] [program[[pid]]:] message
//   rsyslog, journalctl    [<priority>]2024-03-05T10:11:12+08:00 [host] [program[[pid]]:] message
//   journalctl             Tue 2024-03-05 10:11:12 CET, 1709633472.123456 or [  5.123456], and then the same
//   Cisco                  [<priority>][123: ][*]Mar  5 10:11:12[.123][ CET]: %LINK-3-UPDOWN: message
//   logread                Tue Mar  5 10:11:12 2024 [host] facility.severity program[[pid]]: message
//   RFC 5424               <priority>1 time host program pid message_id [structured data] message

import {
  BACKSLASH,
  byteAt,
  CLOSE_BRACKET,
  COLON,
  DASH,
  DOT,
  GREATER_THAN,
  isDigit,
  isLetter,
  isWord,
  LESS_THAN,
  OPEN_BRACKET,
  QUOTE,
  SPACE,
  startsWith,
  TAB,
} from '../../base/ascii';
import { NULL, span, spanOrNull } from '../../base/cells';
import { readUnsigned, skipDigits, skipDigitsBack } from '../../base/digits';
import { find, findEither, skipBlanks, skipSpace } from '../../base/search';
import {
  HEADER,
  NO_TIME,
  RECORD,
  SYSLOG_HOST,
  SYSLOG_LEVEL,
  SYSLOG_MESSAGE,
  SYSLOG_PID,
  SYSLOG_PRIORITY,
  SYSLOG_PROGRAM,
  SYSLOG_REPEATS,
  SYSLOG_TIME,
  SYSLOG_TIME_TEXT,
  TOO_FEW_FIELDS,
} from '../../codes';
import { readIsoTime, timeEnd } from '../../time/read-time';
import { scanner } from '../scanner';
import { clearFields, refuse, setField } from '../state';
import { readRareStamp, readStamp } from './syslog-stamps';

const MAX_PRIORITY = 191;

export function scanSyslog(start: usize, end: usize, row: usize): i32 {
  let at = isDigit(byteAt(start)) ? skipFrameLength(start, end) : start;
  setField(row, SYSLOG_PRIORITY, NULL);
  setField(row, SYSLOG_LEVEL, NULL);
  if (byteAt(at) === LESS_THAN) {
    const close = skipDigits(at + 1, end);
    const priority = readUnsigned(at + 1, close);
    if (<u64>priority > <u64>MAX_PRIORITY || byteAt(close) !== GREATER_THAN) return refuse(NO_TIME, at);
    setField(row, SYSLOG_PRIORITY, priority);
    if (startsWith(close + 1, end, '1 ')) return scanStructured(close + 3, end, row);
    at = skipBlanks(close + 1, end);
  }
  let stampEnd = readStamp(at, end, row);
  if (stampEnd === 0) {
    at = skipSequenceNumber(at, end);
    stampEnd = readRareStamp(at, end, row);
  }
  if (stampEnd === 0 || (stampEnd < end && byteAt(stampEnd) > SPACE && byteAt(stampEnd) !== COLON)) {
    const isJournalNote = startsWith(start, end, '-- ') && startsWith(end - 3, end, ' --');
    return isJournalNote ? HEADER : refuse(NO_TIME, at);
  }
  setField(row, SYSLOG_TIME_TEXT, span(at, stampEnd));
  readSource(skipBlanks(min(stampEnd + 1, end), end), end, row);
  return RECORD;
}

/** Over TCP, a message's length may stand before its priority. */
function skipFrameLength(start: usize, end: usize): usize {
  const after = skipDigits(start, end);
  return startsWith(after, end, ' <') ? after + 1 : start;
}

/** Cisco numbers its messages, and marks a clock that is not set with `*` or `.`. */
function skipSequenceNumber(start: usize, end: usize): usize {
  let at = start;
  while (isDigit(byteAt(at)) && startsWith(skipDigits(at, end), end, ': ')) at = skipDigits(at, end) + 2;
  return at + <usize>(startsWith(at, end, '*') || byteAt(at) === DOT);
}

// @inline
function findBlank(from: usize, end: usize): usize {
  return findEither(from, end, SPACE, TAB);
}

// @inline
function isTag(wordEnd: usize): bool {
  return byteAt(wordEnd - 1) === COLON || byteAt(wordEnd - 1) === CLOSE_BRACKET;
}

/** Reads the host, the level and the program, each of which may be absent, and the message. */
// @inline
function readSource(from: usize, end: usize, row: usize): void {
  let at = from;
  let wordEnd = findBlank(at, end);
  let hasHost = false;
  setField(row, SYSLOG_HOST, NULL);
  for (let words = 0; words < 2 && at < end && !isTag(wordEnd); words++) {
    if (isLevel(at, wordEnd)) {
      setField(row, SYSLOG_LEVEL, span(at, wordEnd));
      words++;
    } else if (hasHost) {
      break;
    } else {
      setField(row, SYSLOG_HOST, span(at, wordEnd));
      hasHost = true;
    }
    at = skipSpace(wordEnd, end);
    wordEnd = findBlank(at, end);
  }
  const hasTag = at < end && isTag(wordEnd) && byteAt(at) !== OPEN_BRACKET;
  setMessage(hasTag ? min(wordEnd + 1, end) : at, end, row);
  if (scanner.lastWantedField >= SYSLOG_PROGRAM) readTag(at, hasTag ? wordEnd : at, row);
}

// @inline
function setMessage(start: usize, end: usize, row: usize): void {
  setField(row, SYSLOG_MESSAGE, span(start, end));
  setField(row, SYSLOG_REPEATS, 1);
  if (byteAt(end - 1) === CLOSE_BRACKET) readRepeated(skipBlanks(start, end), end - 1, row);
}

/** More would be no count of rsyslog's, and a sum of them could overflow. */
const MOST_REPEATS: u64 = 0xffffffff;

/** rsyslog writes `message repeated 5 times: [ text]` for all but the first of equal messages. */
function readRepeated(start: usize, end: usize, row: usize): void {
  if (!startsWith(start, end, 'message repeated') || !startsWith(start + 16, end, ' ')) return;
  const digitsEnd = skipDigits(start + 17, end);
  const repeats = readUnsigned(start + 17, digitsEnd);
  if (<u64>(repeats - 1) >= MOST_REPEATS || !startsWith(digitsEnd, end, ' times: [')) return;
  const text = digitsEnd + ' times: ['.length;
  setField(row, SYSLOG_MESSAGE, span(text + <usize>startsWith(text, end, ' '), end));
  setField(row, SYSLOG_REPEATS, repeats);
}

function readTag(start: usize, end: usize, row: usize): void {
  const tagEnd = end > start && byteAt(end - 1) === COLON ? end - 1 : end;
  const pid = tagEnd > start && byteAt(tagEnd - 1) === CLOSE_BRACKET ? skipDigitsBack(start, tagEnd - 1) : start;
  const hasPid = pid > start && byteAt(pid - 1) === OPEN_BRACKET;
  setField(row, SYSLOG_PROGRAM, spanOrNull(start, hasPid ? pid - 1 : tagEnd));
  setField(row, SYSLOG_PID, hasPid ? readUnsigned(pid, tagEnd - 1) : NULL);
}

const SEVERITIES: StaticArray<string> = [
  'info',
  'notice',
  'warn',
  'warning',
  'err',
  'error',
  'debug',
  'crit',
  'alert',
  'emerg',
];
const FACILITIES: StaticArray<string> = [
  'daemon',
  'kern',
  'user',
  'auth',
  'cron',
  'syslog',
  'local',
  'mail',
  'lpr',
  'news',
  'uucp',
  'ftp',
];

/** Tells `daemon.info` from a host such as `example.info`. */
// @inline
function isLevel(start: usize, end: usize): bool {
  const dot = find(start, end, DOT);
  return dot < end && isLetter(byteAt(start)) && end - dot <= 8 && namesLevel(start, dot, end);
}

function namesLevel(start: usize, dot: usize, end: usize): bool {
  for (let severity = 0; severity < SEVERITIES.length; severity++) {
    if (!isWord(dot + 1, end, SEVERITIES[severity])) continue;
    for (let facility = 0; facility < FACILITIES.length; facility++) {
      if (startsWith(start, dot, FACILITIES[facility])) return true;
    }
  }
  return false;
}

function scanStructured(start: usize, end: usize, row: usize): i32 {
  const stampEnd = findBlank(start, end);
  const time = readIsoTime(start, stampEnd);
  const stamp = wordOrNull(start, stampEnd);
  if (stamp !== NULL && (time === NULL || timeEnd !== stampEnd)) return refuse(NO_TIME, start);
  setField(row, SYSLOG_TIME, time);
  setField(row, SYSLOG_TIME_TEXT, stamp);
  clearFields(row, SYSLOG_HOST, SYSLOG_PID);
  let at = stampEnd;
  // The word after the pid is the message id.
  for (let field = SYSLOG_HOST; field <= SYSLOG_PID + 1; field++) {
    if (at >= end) return refuse(TOO_FEW_FIELDS, end);
    const wordEnd = findBlank(at + 1, end);
    if (field < SYSLOG_PID) setField(row, field, wordOrNull(at + 1, wordEnd));
    if (field === SYSLOG_PID) setField(row, field, readUnsigned(at + 1, wordEnd));
    at = wordEnd;
  }
  at = min(skipStructuredData(min(at + 1, end), end), end);
  if (at < end && byteAt(at) === SPACE) at++;
  const hasByteOrderMark = at + 3 <= end && (load<u32>(at) & 0xffffff) === 0xbfbbef;
  setMessage(hasByteOrderMark ? at + 3 : at, end, row);
  return RECORD;
}

function wordOrNull(start: usize, end: usize): i64 {
  return start + 1 === end && byteAt(start) === DASH ? NULL : spanOrNull(start, end);
}

function skipStructuredData(start: usize, end: usize): usize {
  if (byteAt(start) === DASH) return start + 1;
  let at = start;
  while (at < end && byteAt(at) === OPEN_BRACKET) {
    let isQuoted = false;
    for (; at < end && (isQuoted || byteAt(at) !== CLOSE_BRACKET); at++) {
      if (byteAt(at) === BACKSLASH) at++;
      else if (byteAt(at) === QUOTE) isQuoted = !isQuoted;
    }
    // Data that never closes is kept as the message.
    if (at++ >= end) return start;
  }
  return at;
}
