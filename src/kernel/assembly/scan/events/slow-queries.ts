// The slow log of MySQL and MariaDB. The latter leaves out `# Time` within one second.
//
//   # Time: 2026-03-05T10:00:00.123456Z
//   # User@Host: shop[shop] @ localhost []  Id:     8
//   # Query_time: 2.000213  Lock_time: 0.000000 Rows_sent: 1  Rows_examined: 1
//   use shop;
//   SET timestamp=1772704800;
//   SELECT …;

import { byteAt, HASH, SEMICOLON, SPACE, startsWith } from '../../base/ascii';
import { endOf, NULL, span, spanOrNull, startOf } from '../../base/cells';
import { skipDigits } from '../../base/digits';
import { readDecimal } from '../../base/read-number';
import { find, skipBlanks } from '../../base/search';
import {
  EVENT_DURATION,
  EVENT_LEVEL,
  EVENT_MESSAGE,
  EVENT_THREAD,
  EVENT_TIME,
  EVENT_TIME_TEXT,
  LINE_FIELD,
  NO_DATE_ORDER,
} from '../../codes';
import { finishLeadingTime, leading, readLeadingTime } from '../../time/leading-time';
import { timeOfText } from '../../time/time-of-text';
import { isWanted } from '../scanner';
import { clearFields, fieldOf, firstLineEnd, nextLineStart, setField } from '../state';
import { instantOfLeadingTime } from './fields';

export function isTimeComment(start: usize, end: usize): bool {
  return startsWith(start, end, '# Time: ');
}

export function isUserComment(start: usize, end: usize): bool {
  return startsWith(start, end, '# User@Host: ');
}

/** The three lines that a server writes whenever it opens the log. */
export function isBanner(start: usize, end: usize): bool {
  return (
    (end > start + 13 && byteAt(start) > SPACE && startsWith(end - 13, end, 'started with:')) ||
    startsWith(start, end, 'Tcp port: ') ||
    startsWith(start, end, 'TCP Port: ') ||
    (startsWith(start, end, 'Time') && end > start + 20 && startsWith(end - 8, end, 'Argument'))
  );
}

/** The word after a label such as `Id:`, or NULL. */
function valueAfter(label: string, start: usize, end: usize): i64 {
  for (let at = start; at < end; at = find(at, end, SPACE) + 1) {
    if (!startsWith(at, end, label)) continue;
    const value = skipBlanks(at + label.length, end);
    return spanOrNull(value, find(value, end, SPACE));
  }
  return NULL;
}

/** Fills the fields of a row whose line is the whole event. */
export function fillFromQuery(row: usize): void {
  const end = endOf(fieldOf(row, LINE_FIELD));
  clearFields(row, EVENT_LEVEL, EVENT_DURATION);
  let line = startOf(fieldOf(row, LINE_FIELD));
  for (let isPast = false; line < end && !isPast; ) {
    const lineEnd = firstLineEnd(line, end);
    isPast = startsWith(line, lineEnd, 'SET ') && takeTimestamp(line, lineEnd, row);
    if (byteAt(line) === HASH) takeComment(line, lineEnd, row);
    else if (!isPast && !startsWith(line, lineEnd, 'use ')) break;
    line = nextLineStart(lineEnd);
  }
  let last = end;
  while (last > line && byteAt(last - 1) <= SPACE) last--;
  setField(row, EVENT_MESSAGE, spanOrNull(line, last));
}

function takeComment(start: usize, end: usize, row: usize): void {
  if (isTimeComment(start, end) && readLeadingTime(start + 8, end, NO_DATE_ORDER)) {
    finishLeadingTime(end);
    setField(row, EVENT_TIME_TEXT, span(start + 8, leading.end));
    if (isWanted(EVENT_TIME)) setField(row, EVENT_TIME, instantOfLeadingTime());
  }
  const thread = isUserComment(start, end) ? valueAfter('Id:', start, end) : valueAfter('Thread_id:', start, end);
  if (thread !== NULL) setField(row, EVENT_THREAD, thread);
  const seconds = valueAfter('Query_time:', start, end);
  if (seconds !== NULL) setField(row, EVENT_DURATION, readDecimal(startOf(seconds), endOf(seconds)));
}

/** Whether the line is the server's own `SET`, which ends in the time. That serves where no comment has one. */
function takeTimestamp(start: usize, end: usize, row: usize): bool {
  const count = end - 11;
  const isOwn =
    end >= start + 25 && startsWith(count - 10, end, 'timestamp=') && byteAt(skipDigits(count, end)) === SEMICOLON;
  if (isOwn && fieldOf(row, EVENT_TIME_TEXT) === NULL) {
    setField(row, EVENT_TIME_TEXT, span(count, end - 1));
    if (isWanted(EVENT_TIME)) setField(row, EVENT_TIME, timeOfText(count, end - 1, NO_DATE_ORDER));
  }
  return isOwn;
}
