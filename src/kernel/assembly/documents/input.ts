// The part of a document that is at hand. A step that looks past its end must do nothing, and is taken again with more.

import { byteAt, SPACE } from '../base/ascii';

export const INPUT_BYTES: usize = 1 << 20;
/** Vectors are loaded from up to the last byte. */
const SLACK_BYTES: usize = 16;
const START = memory.data(<i32>(INPUT_BYTES + SLACK_BYTES), 16);
/** No step looks further over white space, so what waits for more input is short. */
const LONGEST_SPACE: usize = 1024;
const NO_BYTE: u32 = 0x100;

export let position: usize = START;
export let inputEnd: usize = START;
/** Whether a step has looked past the end, and more may come. */
export let isStarved = false;
let isLast = false;

export function clearInput(): void {
  position = START;
  inputEnd = START;
}

export function inputRoom(): usize {
  return INPUT_BYTES - (inputEnd - position);
}

/** Drops what has been read, and gives the address at which the host must put so many more bytes. None is the end. */
export function extendInput(bytes: usize): usize {
  const kept = inputEnd - position;
  memory.copy(START, position, kept);
  position = START;
  inputEnd = START + kept + bytes;
  isLast = bytes === 0;
  isStarved = false;
  return START + kept;
}

// @inline
export function moveTo(at: usize): void {
  position = at;
}

// @inline
export function peek(at: usize): u32 {
  if (at < inputEnd) return byteAt(at);
  isStarved = !isLast;
  return NO_BYTE;
}

// @inline
export function afterSpace(from: usize): usize {
  let at = from;
  while (at - from < LONGEST_SPACE && peek(at) <= SPACE) at++;
  return at;
}

export function hasWord(at: usize, word: string): bool {
  for (let index = 0; index < word.length; index++) if (peek(at + index) !== <u32>word.charCodeAt(index)) return false;
  return true;
}
