// Lines of `key=value` pairs, where a value with spaces is quoted. Words without `=` are passed over.

import { byteAt, EQUALS, QUOTE, SPACE, TAB } from '../../base/ascii';
import { span } from '../../base/cells';
import { JSON_ESCAPES, unescaped } from '../../base/escapes';
import { eitherMatches64, find, findEither, findQuote, repeated } from '../../base/search';
import { NO_PAIR, OPEN_QUOTE, RECORD } from '../../codes';
import { refuse, setField } from '../state';
import { beginKeyedRow, fieldOfKey, passOverKey } from './wanted-keys';

export function scanLogfmt(start: usize, end: usize, row: usize): i32 {
  beginKeyedRow(row);
  let hasPair = false;
  // The blanks that lie ahead in the 64 bytes from `block`. One look serves several pairs, so none waits for a search.
  let blanks: u64 = 0;
  let block = start;
  // Quoted values need no blank between them, so a long word may hold many pairs. Its end is looked for once.
  let longWordEnd = start;
  for (let at = start; at < end; ) {
    if (blanks === 0) {
      block = at;
      blanks = eitherMatches64(at, repeated(SPACE), repeated(TAB));
      if (blanks === 0 && longWordEnd <= at) longWordEnd = findEither(min(at + 64, end), end, SPACE, TAB);
    }
    const wordEnd = blanks !== 0 ? min(block + <usize>ctz(blanks), end) : longWordEnd;
    blanks &= blanks - 1;
    let key = at;
    at = wordEnd + 1;
    while (byteAt(key) === EQUALS && key < wordEnd) key++;
    const keyEnd = find(key, wordEnd, EQUALS);
    if (keyEnd === wordEnd) continue;
    const field = fieldOfKey(key, keyEnd - key);
    if (keyEnd + 1 < end && byteAt(keyEnd + 1) === QUOTE) {
      const close = findQuote(keyEnd + 2, end);
      if (close === end) return refuse(OPEN_QUOTE, keyEnd + 1);
      if (field !== 0) setField(row, field, unescaped(keyEnd + 2, close, JSON_ESCAPES));
      at = close + 1;
      blanks = 0;
    } else if (field !== 0) {
      setField(row, field, span(keyEnd + 1, wordEnd));
    }
    if (field === 0) passOverKey(key, keyEnd - key);
    hasPair = true;
  }
  return hasPair ? RECORD : refuse(NO_PAIR, start);
}
