// Why the gzip decoder has stopped. Its host imports this too.

// These two stay within the decoder.
export const GO_ON = 0;
export const BLOCK_HAS_ENDED = -1;

export const TEXT_IS_FULL = 1;
export const NEEDS_INPUT = 2;
/** All input is used, and the file may end here. */
export const MAY_END = 3;

// Damage.
export const OTHER_BYTES = 4;
export const BAD_HEADER = 5;
export const BAD_BLOCK = 6;
export const BAD_SYMBOL = 7;
export const BAD_CHECKSUM = 8;
