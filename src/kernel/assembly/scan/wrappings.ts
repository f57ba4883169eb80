// What a container's runtime or a tool puts around a line. Each reader gives the text inside, or NULL.
//
//   Docker       {"log":"TEXT\n","stream":"stdout","time":"…"}     with no \n, the stream's next line goes on with TEXT
//   Kubernetes   2024-03-05T10:00:00.1Z stdout F TEXT              with P for F, likewise
//   kubectl      [pod/web-1/nginx] TEXT
//   Compose      web-1  | TEXT                                     a container's own name need not have a number
//   grep         access.log:[12:]TEXT
//   syslog       Mar  5 10:00:00 web nginx: TEXT
//   timestamp    2024-03-05T10:00:00.1Z TEXT

import { looksLikeAddress } from '../base/addresses';
import {
  AT_SIGN,
  BAR,
  byteAt,
  CLOSE_BRACKET,
  COLON,
  CR,
  DASH,
  DOT,
  ESCAPE,
  GREATER_THAN,
  isDigit,
  isLetter,
  LESS_THAN,
  LETTER_E,
  LETTER_M,
  LETTER_P,
  LETTER_T,
  LF,
  OPEN_BRACE,
  OPEN_BRACKET,
  QUOTE,
  SLASH,
  SPACE,
  startsWith,
  UNDERSCORE,
} from '../base/ascii';
import { endOf, lengthOf, NULL, span, startOf } from '../base/cells';
import { skipDigits } from '../base/digits';
import { closingQuote, unescapedString } from '../base/escapes';
import { find, skipBlanks } from '../base/search';
import {
  WRAP_COMPOSE,
  WRAP_DOCKER,
  WRAP_GREP,
  WRAP_KUBECTL,
  WRAP_KUBERNETES,
  WRAP_NAME_AND_BAR,
  WRAP_SYSLOG,
  WRAP_TIMESTAMP,
} from '../codes';
import { readClock, readMonth } from '../time/read-time';

/** The kind of wrapping that `textInside` last took off. */
export let wrapping = 0;
/** Whether any line has had a wrapping with a stamp. Until then none need be sought. */
export let hasMetStamp = false;
/** Under Docker and Kubernetes: whether the line is of stderr, and whether the stream's next line goes on with it. */
export let isStderr = false;
export let isPartial = false;

/** A quick look, for scanners that would take any line. It holds for all the certain wrappings but a coloured one. */
// @inline
export function mayBeWrapped(start: usize, end: usize): bool {
  const next = load<u32>(find(start, end, SPACE), 1);
  return (
    next === STDO ||
    next === STDE ||
    (next & 0xff) === BAR ||
    (next & 0xff) === SPACE ||
    (byteAt(start) | 0x20) === OPEN_BRACE
  );
}

// `stdo` and `stde` as little-endian words.
const STDO: u32 = 0x6f647473;
const STDE: u32 = 0x65647473;

/** Takes off the outermost wrapping, if it is of one of these kinds. */
export function textInside(kinds: i32, start: usize, end: usize): i64 {
  if (start >= end) return NULL;
  const first = byteAt(start);
  if (first === OPEN_BRACE) return kinds & WRAP_DOCKER ? found(WRAP_DOCKER, dockerText(start, end)) : NULL;
  const wordEnd = find(start, end, SPACE);
  if (first === OPEN_BRACKET) {
    const isPod =
      (kinds & WRAP_KUBECTL) !== 0 && startsWith(start, end, '[pod/') && byteAt(wordEnd - 1) === CLOSE_BRACKET;
    return isPod ? found(WRAP_KUBECTL, textAfter(wordEnd, end)) : NULL;
  }
  const isTimed = isIsoTime(start, wordEnd);
  let text = isTimed && (kinds & WRAP_KUBERNETES) !== 0 ? found(WRAP_KUBERNETES, kubernetesText(wordEnd, end)) : NULL;
  if (text === NULL && !isTimed) text = composeText(kinds, start, wordEnd, end);
  if (text === NULL && kinds & WRAP_GREP) text = found(WRAP_GREP, grepText(start, wordEnd, end));
  if (text === NULL && kinds & WRAP_SYSLOG) text = found(WRAP_SYSLOG, syslogText(start, wordEnd, end));
  return text === NULL && isTimed && (kinds & WRAP_TIMESTAMP) !== 0
    ? found(WRAP_TIMESTAMP, textAfter(wordEnd, end))
    : text;
}

/** The text of the time at which a container's runtime took a line, or NULL. */
export function stampOf(written: i64): i64 {
  for (let text = written; text !== NULL; ) {
    const start = startOf(text);
    const end = endOf(text);
    text = textInside(~WRAP_SYSLOG, start, end);
    if (text === NULL) break;
    if (wrapping === WRAP_DOCKER) return dockerStamp(closingQuote, end);
    if (wrapping & (WRAP_KUBERNETES | WRAP_TIMESTAMP)) return span(start, find(start, end, SPACE));
  }
  return NULL;
}

function dockerStamp(textEnd: usize, end: usize): i64 {
  const open = dockerValue('"time":', textEnd, end);
  return open < end ? span(open + 1, find(open + 1, end, QUOTE)) : NULL;
}

/** Where the value of a key after the text begins, or `end`. */
// @inline
function dockerValue(quotedKey: string, textEnd: usize, end: usize): usize {
  let key = textEnd + 2;
  while (key < end && !startsWith(key, end, quotedKey)) key = find(key + 1, end, QUOTE);
  return key < end ? skipBlanks(key + quotedKey.length, end) : end;
}

// @inline
function found(kind: i32, text: i64): i64 {
  wrapping = kind;
  if (text !== NULL && kind & (WRAP_DOCKER | WRAP_KUBERNETES | WRAP_TIMESTAMP)) hasMetStamp = true;
  return text;
}

function isIsoTime(start: usize, end: usize): bool {
  if (end - start < 20 || byteAt(start + 4) !== DASH || (byteAt(start + 10) | 0x20) !== LETTER_T) return false;
  return end - start <= 35 && readClock(start + 11) >= 0;
}

/** What follows a prefix and its one space. */
function textAfter(prefixEnd: usize, end: usize): i64 {
  if (prefixEnd >= end) return span(end, end);
  return byteAt(prefixEnd) === SPACE ? span(prefixEnd + 1, end) : NULL;
}

/** The end of the name of a container, a host or a program. */
function skipName(from: usize, end: usize): usize {
  let at = from;
  for (; at < end; at++) {
    const byte = byteAt(at);
    const isMark = byte === DOT || byte === DASH || byte === UNDERSCORE || byte === AT_SIGN || byte === SLASH;
    if (!isLetter(byte) && !isDigit(byte) && !isMark) break;
  }
  return at;
}

function dockerText(start: usize, end: usize): i64 {
  if (!startsWith(start, end, '{"log":')) return NULL;
  const open = skipBlanks(start + 7, end);
  const text = byteAt(open) === QUOTE ? unescapedString(open + 1, end) : NULL;
  if (text === NULL) return NULL;
  const stream = dockerValue('"stream":', closingQuote, end);
  if (stream >= end) return NULL;
  isStderr = startsWith(stream, end, '"stderr');
  let last = endOf(text);
  const isEnded = last > startOf(text) && byteAt(last - 1) === LF;
  if (isEnded) last -= last - 1 > startOf(text) && byteAt(last - 2) === CR ? 2 : 1;
  // Docker only cuts a line at 16 KiB; a shorter one with no line end was the last of its process.
  isPartial = !isEnded && lengthOf(text) >= 16 * 1024;
  return span(startOf(text), last);
}

function kubernetesText(stream: usize, end: usize): i64 {
  if (!startsWith(stream, end, ' stdout ') && !startsWith(stream, end, ' stderr ')) return NULL;
  const tag = stream + 8;
  const tagEnd = find(tag, end, SPACE);
  if (tagEnd !== tag + 1 && byteAt(tag + 1) !== COLON) return NULL;
  isStderr = byteAt(stream + 4) === LETTER_E;
  isPartial = (byteAt(tag) | 0x20) === LETTER_P;
  return textAfter(tagEnd, end);
}

function composeText(kinds: i32, start: usize, wordEnd: usize, end: usize): i64 {
  const bar = skipBlanks(wordEnd, end);
  if (bar >= end || byteAt(bar) !== BAR) return NULL;
  const name = skipColour(start, wordEnd);
  if (name === wordEnd || skipName(name, wordEnd) !== wordEnd) return NULL;
  let number = wordEnd;
  while (number > name && isDigit(byteAt(number - 1))) number--;
  const isNumbered =
    isLetter(byteAt(name)) && number < wordEnd && (byteAt(number - 1) === DASH || byteAt(number - 1) === UNDERSCORE);
  wrapping = name > start || isNumbered ? WRAP_COMPOSE : WRAP_NAME_AND_BAR;
  if ((kinds & wrapping) === 0) return NULL;
  if (name === start) return textAfter(bar + 1, end);
  // The prefix's colour ends before its last space, or after it.
  const text = textAfter(skipColour(bar + 1, end), end);
  return text === NULL ? NULL : span(skipColour(startOf(text), end), end);
}

function skipColour(at: usize, end: usize): usize {
  return at < end && byteAt(at) === ESCAPE ? min(find(at, end, LETTER_M) + 1, end) : at;
}

/** A vhost may have a port, and an IPv6 client may begin as a line number does. */
function grepText(start: usize, wordEnd: usize, end: usize): i64 {
  const colon = find(start, wordEnd, COLON);
  if (colon >= wordEnd || !namesLog(start, colon)) return NULL;
  const numberEnd = skipDigits(colon + 1, wordEnd);
  if (numberEnd === wordEnd) return NULL;
  const rest = span(colon + 1, end);
  if (numberEnd === colon + 1 || byteAt(numberEnd) !== COLON) return rest;
  const nextColon = find(numberEnd + 1, wordEnd, COLON);
  const isAddress = nextColon < wordEnd && nextColon <= numberEnd + 5 && looksLikeAddress(colon + 1, wordEnd);
  return isAddress ? rest : span(numberEnd + 1, end);
}

function namesLog(start: usize, end: usize): bool {
  if (find(start, end, QUOTE) < end) return false;
  for (let at = start; at + 4 <= end; at++) {
    if ((startsWith(at, end, '.log') || startsWith(at, end, '_log')) && !isLetter(byteAt(at + 4))) return true;
  }
  return false;
}

function syslogText(start: usize, wordEnd: usize, end: usize): i64 {
  const stamp = byteAt(start) === LESS_THAN ? min(find(start, wordEnd, GREATER_THAN) + 1, wordEnd) : start;
  let at = wordEnd;
  if (!isIsoTime(stamp, wordEnd)) {
    if (stamp + 16 > end || readMonth(stamp) === 0 || readClock(stamp + 7) < 0) return NULL;
    at = find(stamp + 15, end, SPACE);
  }
  // The host may be absent.
  for (let word = 0; word < 2 && at < end; word++) {
    const nameEnd = skipName(at + 1, end);
    if (nameEnd === at + 1) return NULL;
    at = find(nameEnd, end, SPACE);
    const hasPid = byteAt(nameEnd) === OPEN_BRACKET && byteAt(at - 2) === CLOSE_BRACKET;
    if (byteAt(at - 1) === COLON && (nameEnd === at - 1 || hasPid)) return textAfter(at, end);
    if (nameEnd !== at) return NULL;
  }
  return NULL;
}
