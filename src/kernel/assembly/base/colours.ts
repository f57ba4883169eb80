// The codes that set a terminal's colours, such as ESC [ 1;31 m, and ESC [ K, which grep puts after each.

import { byteAt, COLON, ESCAPE, isDigit, LETTER_M, LF, OPEN_BRACKET, SEMICOLON, writeByte } from './ascii';
import { endOf, lengthOf, span, startOf } from './cells';
import { copyBytes, scratch } from './memory';
import { find } from './search';

const CAPITAL_K: u32 = 0x4b;

/** The end of the code at an escape, or that place itself where it begins none. */
export function skipCode(start: usize, end: usize): usize {
  if (byteAt(start + 1) !== OPEN_BRACKET) return start;
  let at = start + 2;
  while (at < end && (isDigit(byteAt(at)) || byteAt(at) === SEMICOLON || byteAt(at) === COLON)) at++;
  return at < end && (byteAt(at) === LETTER_M || byteAt(at) === CAPITAL_K) ? at + 1 : start;
}

/** A line with none is given back as it lies, and any other is rewritten in scratch space. */
export function withoutColours(line: i64): i64 {
  const end = endOf(line);
  let at = startOf(line);
  let text: usize = 0;
  let to: usize = 0;
  for (let code = find(at, end, ESCAPE); code < end; code = find(code + 1, end, ESCAPE)) {
    const codeEnd = skipCode(code, end);
    if (codeEnd === code) continue;
    if (text === 0) text = to = scratch(lengthOf(line));
    copyBytes(to, at, code - at);
    to += code - at;
    at = codeEnd;
  }
  if (text === 0) return line;
  copyBytes(to, at, end - at);
  return span(text, writeByte(to + end - at, LF) - 1);
}
