// The lines that one piece of input gives.

import { writeWord } from '../base/ascii';
import { INPUT_BYTES } from './input';

/** A line's indentation is at most this long. */
export const LONGEST_INDENT: usize = 64;
/** No byte gives more than two, but for the indentation that came with the piece before. A vector may follow. */
const PIECE = memory.data(<i32>(INPUT_BYTES * 2 + LONGEST_INDENT + 32), 16);

export let outputEnd: usize = PIECE;

export function beginPiece(): void {
  outputEnd = PIECE;
}

// @inline
export function setOutputEnd(end: usize): void {
  outputEnd = end;
}

// @inline
export function put(byte: u32): void {
  store<u8>(outputEnd++, byte);
}

export function putWord(word: string): void {
  outputEnd = writeWord(outputEnd, word);
}

export function pieceStart(): usize {
  return PIECE;
}

export function pieceLength(): usize {
  return outputEnd - PIECE;
}
