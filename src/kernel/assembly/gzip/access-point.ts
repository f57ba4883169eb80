// All that it takes to go on from between two pieces of text, without the input before them. To the host it is bytes.

@unmanaged
class AccessPoint {
  /** How many bits of the next byte of input have been read. */
  bitsTaken: usize = 0;
  checksum: u32 = 0;
  textBytes: u32 = 0;
  blockType: u32 = 0;
  isLastBlock: bool = false;
  storedBytesLeft: usize = 0;
  literalLengths: u32 = 0;
  distanceLengths: u32 = 0;
  historyBytes: usize = 0;
}

const FIELD_BYTES = 48;
/** For the most symbols that a block's two codes can have. */
export const CODE_LENGTHS_BYTES = 288 + 32;
export const WINDOW_BYTES: usize = 32 << 10;

const START = memory.data(FIELD_BYTES + CODE_LENGTHS_BYTES + <i32>WINDOW_BYTES, 16);
export const ACCESS_POINT = changetype<AccessPoint>(START);
export const CODE_LENGTHS = START + FIELD_BYTES;
export const HISTORY = CODE_LENGTHS + CODE_LENGTHS_BYTES;

export function accessPointStart(): usize {
  return START;
}

export function accessPointLength(): usize {
  return HISTORY + ACCESS_POINT.historyBytes - START;
}
