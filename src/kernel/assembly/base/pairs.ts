// The `key=value` pairs that a server writes among other words.

import { byteAt, COMMA, EQUALS, QUOTE, SPACE, startsWith, TAB } from './ascii';
import { endOf, lengthOf, NULL, spanUnlessDash, startOf } from './cells';
import { QUOTE_ESCAPES, unescaped } from './escapes';
import { find, findEither, findFar, findQuote, sameBytes, skipBlanks } from './search';

/** The value of a key's first pair. It is NULL if there is none, or it is empty or a dash. Quoted text has no pairs. */
export function valueOfPair(text: i64, key: i64): i64 {
  const end = endOf(text);
  if (findFar(startOf(text), end, EQUALS) === end) return NULL;
  for (let at = skipBlanks(startOf(text), end); at < end; ) {
    const wordEnd = findEither(at, end, SPACE, TAB);
    const equals = byteAt(at) === QUOTE ? wordEnd : find(at, wordEnd, EQUALS);
    const value = equals < wordEnd ? equals + 1 : at;
    const isQuoted = value < end && byteAt(value) === QUOTE;
    const last = isQuoted ? findQuote(value + 1, end) : wordEnd;
    if (value > at && equals - at === lengthOf(key) && sameBytes(at, startOf(key), lengthOf(key))) {
      const found = isQuoted ? unescaped(value + 1, last, QUOTE_ESCAPES) : unquotedValue(value, wordEnd, end);
      return found === NULL || lengthOf(found) === 0 ? NULL : spanUnlessDash(startOf(found), endOf(found));
    }
    at = skipBlanks(last + usize(isQuoted), end);
  }
  return NULL;
}

/** nginx's lists go on past a space, as `0.500, 0.250 : -` does. A comma before another pair is no part of either. */
function unquotedValue(start: usize, firstWordEnd: usize, end: usize): i64 {
  let last = firstWordEnd;
  while (last < end) {
    const hasComma = last > start && byteAt(last - 1) === COMMA;
    if (!hasComma && !startsWith(last, end, ' : ')) break;
    const item = last + (hasComma ? 1 : 3);
    const itemEnd = findEither(item, end, SPACE, EQUALS);
    if (itemEnd < end && byteAt(itemEnd) === EQUALS) return spanUnlessDash(start, last - usize(hasComma));
    last = itemEnd;
  }
  return spanUnlessDash(start, last);
}
