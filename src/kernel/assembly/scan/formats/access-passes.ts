// The passes over web server logs. They read the layout that nearly every line has, and leave the rest to access.ts:
//
//   client - user [05/Mar/2024:10:00:00 +0000] "request" status bytes

import { BACKSLASH, byteAt, DASH, ESCAPE, OPEN_BRACKET, QUOTE } from '../../base/ascii';
import { NULL, span, spanUnlessDash } from '../../base/cells';
import { nonDigits16, valueOfDigits } from '../../base/digits';
import { findFar } from '../../base/search';
import {
  ACCESS_BYTES,
  ACCESS_CLIENT,
  ACCESS_REFERER,
  ACCESS_REQUEST,
  ACCESS_STATUS,
  ACCESS_TIME,
  ACCESS_USER,
  ACCESS_VHOST,
  RECORD,
} from '../../codes';
import { isKnownWebTime, knownWebTime, WEB_TIME_LENGTH } from '../../time/read-time';
import { CURSOR_BYTES, CURSORS, Cursor, cursorAt, giveUp } from '../cursors';
import { isWanted, scanner } from '../scanner';
import { setField } from '../state';
import {
  ANONYMOUS,
  endsWord,
  notInPlainNames,
  partEnd,
  readHead,
  readHeaders,
  readRequest,
  valueOfStatus,
} from './access';

export function passOverAccess(last: usize): void {
  readHeads(last);
  findRequestEnds(last);
  readAnswers(last);
  if (scanner.lastWantedField < ACCESS_REFERER) return;
  for (let next = CURSORS; next < last; next += CURSOR_BYTES) {
    const cursor = cursorAt(next);
    if (cursor.at !== 0) readHeaders(cursor.at, cursor.end, cursor.row);
  }
}

/** `] "` as a little-endian word. */
const BEFORE_REQUEST: u32 = 0x22205d;

/** Moves each cursor past the quote that opens the request. */
function readHeads(last: usize): void {
  const wantsTime = isWanted(ACCESS_TIME);
  const wantsNames = isWanted(ACCESS_CLIENT) || isWanted(ACCESS_USER) || isWanted(ACCESS_VHOST);
  for (let next = CURSORS; next < last; next += CURSOR_BYTES) {
    const cursor = cursorAt(next);
    const start = cursor.at;
    if (start === 0) continue;
    const clientLength = <usize>ctz(notInPlainNames(start));
    const time = start + clientLength + 6;
    const request = time + WEB_TIME_LENGTH + 3;
    // An unsigned `n - 2 < 14` asks for 2 to 15 in one step, and the shifts drop the bytes after each text.
    if (
      clientLength - 2 < 14 &&
      byteAt(start) !== OPEN_BRACKET &&
      load<u64>(start + clientLength) << 16 === ANONYMOUS << 16 &&
      isKnownWebTime(time) &&
      load<u32>(time + WEB_TIME_LENGTH) << 8 === BEFORE_REQUEST << 8 &&
      request <= cursor.end
    ) {
      cursor.at = request;
      if (wantsTime) setField(cursor.row, ACCESS_TIME, knownWebTime(time));
      if (wantsNames) {
        setField(cursor.row, ACCESS_CLIENT, span(start, start + clientLength));
        setField(cursor.row, ACCESS_USER, NULL);
        setField(cursor.row, ACCESS_VHOST, NULL);
      }
    } else {
      follow(cursor, readHead(start, cursor.end, cursor.row));
    }
  }
}

/** Notes the first quote after each cursor. */
function findRequestEnds(last: usize): void {
  for (let next = CURSORS; next < last; next += CURSOR_BYTES) {
    const cursor = cursorAt(next);
    if (cursor.at !== 0) cursor.note = findFar(cursor.at, cursor.end, QUOTE);
  }
}

/** `" 000 ` as a little-endian word, and the bytes of its quote and spaces. */
const AROUND_STATUS: u64 = 0x200000002022;
const AROUND_STATUS_MASK: u64 = 0xff000000ffff;

/** Moves each cursor past the status and the size. */
function readAnswers(last: usize): void {
  const wantsRequest = isWanted(ACCESS_REQUEST);
  const wantsStatus = isWanted(ACCESS_STATUS);
  const wantsSize = isWanted(ACCESS_BYTES);
  for (let next = CURSORS; next < last; next += CURSOR_BYTES) {
    const cursor = cursorAt(next);
    const request = cursor.at;
    if (request === 0) continue;
    const close = cursor.note;
    const others = nonDigits16(close);
    const size = close + 6;
    const isAbsent = byteAt(size) === DASH;
    // Of a longer size than the vector holds, a digit follows this end.
    const sizeEnd = size + <usize>ctz((others >>> 6) | 0x400) + <usize>isAbsent;
    if (
      (load<u64>(close) & AROUND_STATUS_MASK) === AROUND_STATUS &&
      (others & 0b11100) === 0 &&
      byteAt(close - 1) !== BACKSLASH &&
      sizeEnd > size &&
      endsWord(sizeEnd, cursor.end) &&
      !(wantsRequest && byteAt(request) === ESCAPE)
    ) {
      cursor.at = sizeEnd;
      if (wantsRequest) setField(cursor.row, ACCESS_REQUEST, spanUnlessDash(request, close));
      if (wantsStatus) setField(cursor.row, ACCESS_STATUS, valueOfStatus(load<u32>(close + 2)));
      if (wantsSize) setField(cursor.row, ACCESS_BYTES, select(NULL, valueOfDigits(size, sizeEnd), isAbsent));
    } else {
      follow(cursor, readRequest(request, cursor.end, cursor.row));
    }
  }
}

// @inline
function follow(cursor: Cursor, verdict: i32): void {
  if (verdict === RECORD) cursor.at = partEnd;
  else giveUp(cursor);
}
