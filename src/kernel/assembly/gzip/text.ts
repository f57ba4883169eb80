// The unpacked text: a piece for the host to take, behind the window of earlier text that matches may copy from.

import { ACCESS_POINT, HISTORY, WINDOW_BYTES } from './access-point';
import { LONGEST_MATCH } from './huffman';

const PIECE_BYTES: usize = 1 << 20;
/** A token that begins before the stop is finished, and its copy spoils up to 64 bytes past its end. */
const SLACK_BYTES: usize = 2 + LONGEST_MATCH + 64;
const WINDOW = memory.data(<i32>(WINDOW_BYTES + PIECE_BYTES), 64);
const PIECE = WINDOW + WINDOW_BYTES;

export let textEnd: usize = PIECE;
/** The piece is full once its end is here or later. */
export let textStop: usize = PIECE;
/** No match may reach before the start of its member. */
export let historyStart: usize = PIECE;

// @inline
export function setTextEnd(end: usize): void {
  textEnd = end;
}

export function forgetHistory(): void {
  historyStart = textEnd;
}

export function beginPiece(wantedBytes: usize): void {
  const kept = min(textEnd - historyStart, WINDOW_BYTES);
  historyStart = PIECE - kept;
  memory.copy(historyStart, textEnd - kept, kept);
  textEnd = PIECE;
  textStop = PIECE + min(wantedBytes, PIECE_BYTES - SLACK_BYTES);
}

export function saveHistory(): void {
  ACCESS_POINT.historyBytes = min(textEnd - historyStart, WINDOW_BYTES);
  memory.copy(HISTORY, textEnd - ACCESS_POINT.historyBytes, ACCESS_POINT.historyBytes);
}

export function restoreHistory(): void {
  textEnd = PIECE;
  historyStart = PIECE - ACCESS_POINT.historyBytes;
  memory.copy(historyStart, HISTORY, ACCESS_POINT.historyBytes);
}

export function pieceStart(): usize {
  return PIECE;
}

export function pieceLength(): usize {
  return textEnd - PIECE;
}
