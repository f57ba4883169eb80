import { writeByte } from '../base/ascii';

export const MOST_VARINT_BYTES: usize = 5;

/** Seven bits to a byte, the lowest first. The top bit says that more follow. */
export function writeVarint(start: usize, value: usize): usize {
  let at = start;
  let rest = value;
  for (; rest >= 0x80; rest >>>= 7) at = writeByte(at, <u32>rest | 0x80);
  return writeByte(at, <u32>rest);
}
