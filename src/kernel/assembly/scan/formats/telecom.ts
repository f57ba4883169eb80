// A carrier's traffic log, in two layouts:
//
//   [time] phone MAC:SSID ip [host] [category] up_packets down_packets up_bytes down_bytes status
//   row_id phone ip [host] up_bytes down_bytes status
//
// Fields in the middle may be empty or gone, so the numbers are read from the end and the phone from the MAC.

import { findMacShape, looksLikeAddress, MAC_LENGTH } from '../../base/addresses';
import { byteAt, COLON, SPACE } from '../../base/ascii';
import { NULL, span, spanOrNull } from '../../base/cells';
import { nonDigits16, readUnsigned, skipDigitsBack } from '../../base/digits';
import { afterLastEither, countOf, find, findEither, skipBlanks, trimEnd } from '../../base/search';
import {
  BLANK,
  NO_COUNTER,
  NO_PHONE,
  RECORD,
  TELECOM_CATEGORY,
  TELECOM_DOWN_PACKETS,
  TELECOM_HOST,
  TELECOM_IP,
  TELECOM_MAC,
  TELECOM_PHONE,
  TELECOM_SSID,
  TELECOM_STATUS,
  TELECOM_TIME,
  TELECOM_UP_PACKETS,
  TOO_MANY_FIELDS,
} from '../../codes';
import { Scanner, scanner } from '../scanner';
import { clearFields, refuse, setField } from '../state';

export function configureTelecom(target: Scanner, byte: u32): void {
  target.separator = byte;
}

export function scanTelecom(start: usize, lineEnd: usize, row: usize): i32 {
  let end = skipGapBack(start, lineEnd);
  if (end === start) return BLANK;
  let field = TELECOM_STATUS;
  // A bit for each byte before `end` that is no digit, the nearest at the top; 0 when they are used up.
  let others: u32 = 0;
  do {
    if (others === 0) others = nonDigits16(end - 32) | (nonDigits16(end - 16) << 16);
    const length = clz(others);
    const gap = end - length - 1;
    if (length === 0 || gap < start || !isGap(byteAt(gap))) break;
    if (length > 18 && readUnsigned(gap + 1, end) === NULL) break;
    setField(row, field++, span(gap + 1, end));
    others = (others << length) << 1;
    end = gap;
    if (!isGap(byteAt(gap - 1))) continue;
    others = 0;
    end = skipManyGapsBack(start, gap);
    // An empty field among the numbers would shift them.
    if (field <= TELECOM_UP_PACKETS && separatorsIn(end, gap + 1) > 1) break;
  } while (field <= TELECOM_UP_PACKETS);

  const mac = findMacShape(start, end);
  if (mac === end || !isGap(byteAt(mac - 1))) return scanWithoutMac(start, end, field, row);
  if (field <= TELECOM_UP_PACKETS) return refuse(NO_COUNTER, afterLastEither(start, end, scanner.separator, SPACE));
  // More fields than ip, host and category are two lines run together, or a layout whose numbers mean other things.
  const middleFields = countOf(mac + MAC_LENGTH, end, scanner.separator);
  if (middleFields > 3 || (middleFields === 0 && endsInNumber(mac, end))) return refuse(TOO_MANY_FIELDS, end);

  let phoneEnd = skipGapBack(start, max(mac - 1, start));
  if (phoneEnd === start) return refuse(NO_PHONE, start);
  let phone = afterLastEither(start, phoneEnd, scanner.separator, SPACE);
  if (phoneEnd + 1 < mac && separatorsIn(phoneEnd, mac) > 1) phone = phoneEnd = mac;
  setField(row, TELECOM_PHONE, spanOrNull(phone, phoneEnd));
  if (scanner.lastWantedField >= TELECOM_TIME) {
    setField(row, TELECOM_TIME, spanOrNull(skipGap(start, phone), skipGapBack(start, phone)));
    readNetwork(mac, end, row);
  }
  return RECORD;
}

/** The short layout, or the long one with no access point. `nextField` is the first number that was not found. */
function scanWithoutMac(start: usize, end: usize, nextField: i32, row: usize): i32 {
  const first = skipGap(start, end);
  const firstEnd = findGap(first, end);
  const phone = skipGap(firstEnd, end);
  const phoneEnd = findGap(phone, end);
  const ip = skipGap(phoneEnd, end);
  if (readUnsigned(first, firstEnd) === NULL || phone === end) return refuse(NO_PHONE, first);
  if (!looksLikeAddress(ip, findGap(ip, end))) return refuse(NO_PHONE, phone);
  const isLong = nextField > TELECOM_UP_PACKETS;
  if ((!isLong && nextField !== TELECOM_DOWN_PACKETS) || endsInNumber(ip, end)) return refuse(NO_COUNTER, end);
  if (separatorsIn(ip, end) > 2) return refuse(isLong ? TOO_MANY_FIELDS : NO_COUNTER, end);
  setField(row, TELECOM_PHONE, span(phone, phoneEnd));
  clearFields(row, nextField, TELECOM_SSID);
  if (isLong) setField(row, TELECOM_TIME, span(first, firstEnd));
  readDestination(ip, end, row);
  if (!isLong) {
    setField(
      row,
      TELECOM_HOST,
      spanOrNull(skipGap(findGap(ip, end), end), findGap(skipGap(findGap(ip, end), end), end)),
    );
    setField(row, TELECOM_CATEGORY, NULL);
  }
  return RECORD;
}

function readNetwork(mac: usize, end: usize, row: usize): void {
  const macEnd = mac + MAC_LENGTH;
  const ssid = min(macEnd + <usize>(byteAt(macEnd) === COLON), end);
  let ssidEnd = find(ssid, end, scanner.separator);
  if (ssidEnd === end) {
    // With spaces for separators, a network's name runs up to the address.
    ssidEnd = findGap(ssid, end);
    while (ssidEnd < end && !looksLikeAddress(ssidEnd + 1, findGap(ssidEnd + 1, end)))
      ssidEnd = findGap(ssidEnd + 1, end);
  }
  setField(row, TELECOM_MAC, span(mac, macEnd));
  setField(row, TELECOM_SSID, spanOrNull(ssid, trimEnd(ssid, ssidEnd)));
  readDestination(min(ssidEnd + 1, end), end, row);
}

function readDestination(from: usize, end: usize, row: usize): void {
  const between = find(from, end, scanner.separator) < end ? scanner.separator : SPACE;
  let at = from;
  for (let field = TELECOM_IP; field <= TELECOM_CATEGORY; field++) {
    while (at < end && byteAt(at) === SPACE) at++;
    const fieldEnd = field === TELECOM_CATEGORY ? end : find(at, end, between);
    setField(row, field, spanOrNull(skipBlanks(at, fieldEnd), trimEnd(at, fieldEnd)));
    at = min(fieldEnd + 1, end);
  }
}

// @inline
function isGap(byte: u32): bool {
  return byte === scanner.separator || byte === SPACE;
}

function findGap(from: usize, end: usize): usize {
  return findEither(from, end, scanner.separator, SPACE);
}

function skipGap(from: usize, end: usize): usize {
  let at = from;
  while (at < end && isGap(byteAt(at))) at++;
  return at;
}

// @inline
function skipGapBack(start: usize, end: usize): usize {
  return isGap(byteAt(end - 1)) ? skipManyGapsBack(start, end) : end;
}

function separatorsIn(start: usize, end: usize): usize {
  return countOf(start, end, scanner.separator);
}

function skipManyGapsBack(start: usize, end: usize): usize {
  let at = end;
  while (isGap(byteAt(at - 1)) && at > start) at--;
  return at;
}

function endsInNumber(start: usize, end: usize): bool {
  const digits = skipDigitsBack(start, end);
  return digits < end && isGap(byteAt(digits - 1));
}
