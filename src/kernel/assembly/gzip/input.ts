// The packed bytes at hand, read as bits from the lowest on.
//
// Reads do not check for the end. A step reads on into the slack, asks `hasOverrun` before it acts on what it has read,
// and is then taken again from its start when there is more input.

const INPUT_BYTES: usize = 256 << 10;
/** The longest step is a block's header, with 316 code lengths of up to 14 bits. */
const SLACK_BYTES: usize = 1024;
/** The fast loop reads from a little before its position. */
const LEAD_BYTES: usize = 8;
const BUFFER = memory.data(<i32>(LEAD_BYTES + INPUT_BYTES + SLACK_BYTES), 16);
const START = BUFFER + LEAD_BYTES;

/** These two are addresses in bits. */
export let position: usize = 0;
export let inputEnd: usize = 0;

export function clearInput(): void {
  position = START << 3;
  inputEnd = position;
}

export function inputRoom(): usize {
  return INPUT_BYTES - ((inputEnd >> 3) - nextByte());
}

/** Drops what has been read, and gives the address at which the host must put so many more bytes. */
export function extendInput(bytes: usize): usize {
  const kept = (inputEnd >> 3) - nextByte();
  memory.copy(START, nextByte(), kept);
  position = (START << 3) + (position & 7);
  inputEnd = (START + kept + bytes) << 3;
  return START + kept;
}

// @inline
export function moveTo(bit: usize): void {
  position = bit;
}

// @inline
export function hasOverrun(): bool {
  return position > inputEnd;
}

/** At least 57 bits. */
// @inline
export function bitsAt(bit: usize): u64 {
  return load<u64>(bit >> 3) >> (bit & 7);
}

// @inline
export function takeBits(count: u32): u32 {
  const bits = <u32>bitsAt(position) & ((1 << count) - 1);
  position += count;
  return bits;
}

export function skipToByte(): void {
  position = (position + 7) & ~7;
}

// @inline
export function nextByte(): usize {
  return position >> 3;
}

// @inline
export function bytesLeft(): usize {
  return (inputEnd - position) >> 3;
}

/** Gives their address. */
export function takeBytes(count: usize): usize {
  const start = nextByte();
  position += count << 3;
  return start;
}
