// Reads gzip (RFC 1952): members, each a header, a deflate stream and a trailer, and after the last any number of zeros.
// This is a module apart from the kernel, with one instance for each open stream. It can stop at any byte of its input.

import { ACCESS_POINT } from './access-point';
import { crc32 } from './crc32';
import { beginStream, inflate, restoreBlock, saveBlock } from './inflate';
import { bytesLeft, clearInput, moveTo, nextByte, position, skipToByte, takeBits, takeBytes } from './input';
import { BAD_CHECKSUM, BAD_HEADER, GO_ON, MAY_END, NEEDS_INPUT, OTHER_BYTES } from './outcomes';
import { beginPiece, forgetHistory, restoreHistory, saveHistory, textEnd } from './text';

export { accessPointLength, accessPointStart } from './access-point';
export { extendInput, inputRoom } from './input';
export { pieceLength, pieceStart } from './text';

const MAGIC: u16 = 0x8b1f;
const DEFLATE: u8 = 8;
const HEADER_BYTES: usize = 10;
const TRAILER_BYTES: usize = 8;

// The header's flags.
const HAS_CRC: u32 = 2;
const HAS_EXTRA: u32 = 4;
const HAS_NAME: u32 = 8;
const HAS_COMMENT: u32 = 16;
const RESERVED: u32 = 0xe0;

// The parts of a file, in their order. Padding is last.
const HEADER = 0;
const EXTRA_LENGTH = 1;
const EXTRA = 2;
const NAME = 3;
const COMMENT = 4;
const HEADER_CRC = 5;
const DATA = 6;
const TRAILER = 7;
const AFTER_MEMBER = 8;

let part = HEADER;
let flags: u32 = 0;
let extraBytesLeft: usize = 0;
/** Of the header so far, and then of the text. */
let checksum: u32 = 0;
let textBytes: u32 = 0;

export function beginFile(): void {
  part = HEADER;
  clearInput();
  forgetHistory();
}

/** Gives how many bytes of the input at hand are not wholly read, or -1 where it is not within a deflate stream. */
export function saveAccessPoint(): i32 {
  if (part !== DATA) return -1;
  ACCESS_POINT.bitsTaken = position & 7;
  ACCESS_POINT.checksum = checksum;
  ACCESS_POINT.textBytes = textBytes;
  saveBlock();
  saveHistory();
  return <i32>bytesLeft() + i32(ACCESS_POINT.bitsTaken > 0);
}

/** Takes the place of `beginFile`, once the host has put an access point back. The input starts at its unread bytes. */
export function resumeFile(): void {
  part = DATA;
  clearInput();
  moveTo(position + ACCESS_POINT.bitsTaken);
  checksum = ACCESS_POINT.checksum;
  textBytes = ACCESS_POINT.textBytes;
  restoreBlock();
  restoreHistory();
}

/** Replaces the piece of text with the next, which ends soon after `wantedBytes`. Gives one of the outcomes. */
export function unpackPiece(wantedBytes: usize): i32 {
  beginPiece(wantedBytes);
  while (true) {
    const outcome = takePart();
    if (outcome !== GO_ON) return outcome;
    part++;
  }
}

function takePart(): i32 {
  switch (part) {
    case HEADER:
      return takeHeader();
    case EXTRA_LENGTH:
      return takeExtraLength();
    case EXTRA:
      return takeExtra();
    case NAME:
      return flags & HAS_NAME ? takeString() : GO_ON;
    case COMMENT:
      return flags & HAS_COMMENT ? takeString() : GO_ON;
    case HEADER_CRC:
      return endHeader();
    case DATA:
      return takeData();
    case TRAILER:
      return takeTrailer();
    case AFTER_MEMBER:
      return findMember();
    default:
      return takePadding();
  }
}

/** Gives their address. */
function takeHeaderBytes(count: usize): usize {
  const start = takeBytes(count);
  checksum = crc32(checksum, start, start + count);
  return start;
}

function takeHeader(): i32 {
  if (bytesLeft() >= 2 && load<u16>(nextByte()) !== MAGIC) return OTHER_BYTES;
  if (bytesLeft() < HEADER_BYTES) return NEEDS_INPUT;
  checksum = 0;
  const header = takeHeaderBytes(HEADER_BYTES);
  flags = load<u8>(header, 3);
  return load<u8>(header, 2) !== DEFLATE || flags & RESERVED ? BAD_HEADER : GO_ON;
}

function takeExtraLength(): i32 {
  if (flags & HAS_EXTRA && bytesLeft() < 2) return NEEDS_INPUT;
  extraBytesLeft = flags & HAS_EXTRA ? load<u16>(takeHeaderBytes(2)) : 0;
  return GO_ON;
}

function takeExtra(): i32 {
  const count = min(extraBytesLeft, bytesLeft());
  takeHeaderBytes(count);
  extraBytesLeft -= count;
  return extraBytesLeft > 0 ? NEEDS_INPUT : GO_ON;
}

function takeString(): i32 {
  while (bytesLeft() > 0) if (load<u8>(takeHeaderBytes(1)) === 0) return GO_ON;
  return NEEDS_INPUT;
}

function endHeader(): i32 {
  if (flags & HAS_CRC) {
    if (bytesLeft() < 2) return NEEDS_INPUT;
    if (takeBits(16) !== (checksum & 0xffff)) return BAD_HEADER;
  }
  checksum = 0;
  textBytes = 0;
  beginStream();
  return GO_ON;
}

function takeData(): i32 {
  const start = textEnd;
  const outcome = inflate();
  checksum = crc32(checksum, start, textEnd);
  textBytes += <u32>(textEnd - start);
  return outcome;
}

function takeTrailer(): i32 {
  skipToByte();
  if (bytesLeft() < TRAILER_BYTES) return NEEDS_INPUT;
  const trailer = takeBytes(TRAILER_BYTES);
  return load<u32>(trailer) === checksum && load<u32>(trailer, 4) === textBytes ? GO_ON : BAD_CHECKSUM;
}

function findMember(): i32 {
  if (bytesLeft() === 0) return MAY_END;
  if (load<u8>(nextByte()) === 0) return GO_ON;
  part = HEADER;
  return takeHeader();
}

function takePadding(): i32 {
  while (bytesLeft() > 0) if (load<u8>(takeBytes(1)) !== 0) return OTHER_BYTES;
  return MAY_END;
}
