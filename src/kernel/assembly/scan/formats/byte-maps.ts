// Maps of a slice, with a bit for each of its bytes, in words of 64. A map is addressed as if it began at address 0 of
// the text, so a byte's own address leads to its bit.

import { ByteList } from '../../base/memory';
import { matches16, repeated } from '../../base/search';

const space = new ByteList();

/** The text that is mapped, from a multiple of 8, and the bytes that each map takes. */
export let mapStart: usize = 0;
let mapEnd: usize = 0;
export let mapBytes: usize = 0;

/** How many bytes `bitsFrom` tells of. */
export const WINDOW: usize = 56;

/** Makes room for so many maps, and drops the earlier ones. */
export function beginMaps(start: usize, end: usize, count: usize): void {
  mapStart = start & ~7;
  mapEnd = end;
  mapBytes = (((end - mapStart) >>> 6) + 1) * 8;
  space.length = 0;
  space.reserve(count * (mapBytes + 8));
}

function newMap(): usize {
  return space.append(mapBytes + 8) - (mapStart >>> 3);
}

// @inline
export function wordOf(map: usize, at: usize): usize {
  return map + (at >>> 3);
}

export function emptyMap(): usize {
  const map = newMap();
  memory.fill(wordOf(map, mapStart), 0, mapBytes);
  return map;
}

export function mapOf(byte: u32): usize {
  const map = newMap();
  const wanted = repeated(byte);
  for (let block = mapStart, end = mapEnd, word = wordOf(map, block); block <= end; block += 64, word += 8) {
    store<u16>(word, matches16(block, wanted));
    store<u16>(word, matches16(block + 16, wanted), 2);
    store<u16>(word, matches16(block + 32, wanted), 4);
    store<u16>(word, matches16(block + 48, wanted), 6);
  }
  return map;
}

// @inline
export function setBit(map: usize, at: usize): void {
  store<u8>(wordOf(map, at), <u32>load<u8>(wordOf(map, at)) | (1 << (<u32>at & 7)));
}

// @inline
export function bitsFrom(map: usize, at: usize): u64 {
  return (load<u64>(wordOf(map, at)) >>> (at & 7)) & (((<u64>1) << WINDOW) - 1);
}

/** The place of the next bit that is set, or `end`. */
// @inline
export function nextBit(map: usize, from: usize, end: usize): usize {
  let at = from;
  let bits = bitsFrom(map, at);
  while (bits === 0 && at + WINDOW < end) {
    at += WINDOW;
    bits = bitsFrom(map, at);
  }
  return min(at + <usize>ctz(bits), end);
}

/** For each word of a map, how many bits are set before it. This takes the room of a map. */
export function ranksOf(map: usize): usize {
  const ranks = wordOf(newMap(), mapStart);
  const words = wordOf(map, mapStart);
  let count: usize = 0;
  for (let at: usize = 0, end = mapBytes; at < end; at += 8) {
    store<usize>(ranks + at, count);
    count += <usize>popcnt(load<u64>(words + at));
  }
  return ranks;
}

/** How many bits are set before the byte that lies so far from `mapStart`. `words` is the map's first word. */
// @inline
export function rankAt(words: usize, ranks: usize, offset: usize): usize {
  const word = (offset >>> 6) << 3;
  return load<usize>(ranks + word) + <usize>popcnt((load<u64>(words + word) << 1) << ~offset);
}
