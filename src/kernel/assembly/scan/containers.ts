// Joins the pieces into which Docker and Kubernetes cut a long line. Those of stdout and stderr may alternate:
//
//   stdout P a      ┐ the record is read here, as "ab"
//   stderr P x      │ and this one as "xy"
//   stdout F b      │ passed over
//   stderr F y      ┘ passed over
//
// A stretch of lines in which some stream is open is only begun once all of it is in the chunk, and is then scanned to
// its end, even past the end of the split. So nothing is carried from one chunk or task to the next.

import { LF, writeByte } from '../base/ascii';
import { lengthOf, NULL, span, startOf } from '../base/cells';
import { ByteList, markScratch, rewindScratch, scratch } from '../base/memory';
import { WRAP_DOCKER, WRAP_KUBERNETES } from '../codes';
import { scanner } from './scanner';
import { findLineEnd, mayGoOn, nextLineStart, recordLimit, skipDebris } from './state';
import { isPartial, isStderr, textInside } from './wrappings';

export const RUNTIMES = WRAP_DOCKER | WRAP_KUBERNETES;

const pieces = new ByteList();

export function leaveStretch(): void {
  scanner.stretchEnd = 0;
  scanner.joinedStreams = 0;
}

// @inline
function streamBit(): i32 {
  return 1 << (<i32>isStderr);
}

/** Whether the runtime's line that was just unwrapped belongs to an earlier record. Each line asks once. */
// @inline
export function takeJoinedPiece(): bool {
  if ((scanner.joinedStreams & streamBit()) === 0) return false;
  if (!isPartial) scanner.joinedStreams ^= streamBit();
  return true;
}

/** The whole text of the first piece that was just unwrapped, or NULL where its stretch is not in the chunk yet. */
export function joinPieces(start: usize): i64 {
  const stream = streamBit();
  if (scanner.stretchEnd === 0) scanner.stretchEnd = endOfStretch(start);
  if (scanner.stretchEnd === 0) return NULL;
  scanner.joinedStreams |= stream;
  return gather(start, stream, false);
}

/** The lines of a record that was just joined, as they are written. */
export function writtenPieces(start: usize): i64 {
  pieceAt(start, findLineEnd(start));
  return gather(start, streamBit(), true);
}

function pieceAt(start: usize, end: usize): i64 {
  return textInside(RUNTIMES, skipDebris(start, end), end);
}

/** Or 0, where it is not in the chunk yet. */
export function endOfStretch(start: usize): usize {
  const mark = markScratch();
  let open = 0;
  let at = start;
  do {
    if (at >= recordLimit(start)) return mayGoOn(start) ? 0 : at;
    const end = findLineEnd(at);
    if (pieceAt(at, end) !== NULL) open = isPartial ? open | streamBit() : open & ~streamBit();
    rewindScratch(mark);
    at = nextLineStart(end);
  } while (open !== 0);
  return at;
}

function gather(start: usize, stream: i32, isAsWritten: bool): i64 {
  const mark = markScratch();
  let lastLineEnd: usize = 0;
  pieces.length = 0;
  for (let at = start, isOpen = true; isOpen && at < scanner.stretchEnd; ) {
    const end = findLineEnd(at);
    const next = nextLineStart(end);
    const text = pieceAt(at, end);
    if (text !== NULL && streamBit() === stream) {
      const piece = isAsWritten ? span(at, next) : text;
      memory.copy(pieces.append(lengthOf(piece)), startOf(piece), lengthOf(piece));
      lastLineEnd = isAsWritten ? next - end : 0;
      isOpen = isPartial;
    }
    rewindScratch(mark);
    at = next;
  }
  const length = pieces.length - lastLineEnd;
  const joined = scratch(length + 1);
  memory.copy(joined, pieces.start, length);
  writeByte(joined + length, LF);
  return span(joined, joined + length);
}
