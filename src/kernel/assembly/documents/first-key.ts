// The first key of the latest object. A writer's objects begin alike, so after damage it shows where the next one starts.

import { byteAt, QUOTE } from '../base/ascii';
import { afterSpace, peek } from './input';

/** Of a longer key, only the start counts. */
const MOST_BYTES: usize = 16;
const KEY = memory.data(<i32>MOST_BYTES, 16);

let length: usize = 0;

/** Of the object that opens here. It is in vain if the input starves. */
export function noteFirstKey(open: usize): void {
  const key = afterSpace(open + 1);
  length = 0;
  if (peek(key) !== QUOTE) return;
  length = 2;
  while (peek(key + length - 1) !== QUOTE && length < MOST_BYTES) length++;
  v128.store(KEY, v128.load(key));
}

export function hasSameFirstKey(open: usize): bool {
  const key = afterSpace(open + 1);
  for (let index: usize = 0; index < length; index++) if (peek(key + index) !== byteAt(KEY + index)) return false;
  return length > 0;
}
