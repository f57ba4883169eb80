// Writes deflate streams: with zlib under any settings, and by hand, with codes and matches that zlib never chooses.

import { constants, crc32, createDeflateRaw } from 'node:zlib';

const { Z_NO_FLUSH, Z_PARTIAL_FLUSH, Z_SYNC_FLUSH, Z_FULL_FLUSH, Z_BLOCK } = constants;
const FLUSHES = [Z_NO_FLUSH, Z_PARTIAL_FLUSH, Z_SYNC_FLUSH, Z_FULL_FLUSH, Z_BLOCK];
const range = (count) => Array.from({ length: count }, (_, index) => index);

/** Of every order of size up to 2^bits. */
export const anySize = (random, bits) => random.below(2 ** random.between(0, bits) + 1);

/** Noise, words of a few letters, runs, and repeats from near and far. */
export function anyText(random, bytes) {
  const text = Buffer.alloc(bytes);
  const letters = random.pick([2, 10, 40, 256]);
  const copyShare = random.pick([0, 0.3, 0.6, 0.95]);
  for (let at = 0; at < bytes; ) {
    const distance = at > 0 && random.chance(copyShare) ? 1 + Math.min(anySize(random, 16), at - 1) : 0;
    const end = Math.min(at + 1 + anySize(random, distance ? 9 : 4), bytes);
    for (; at < end; at++) text[at] = distance ? text[at - distance] : random.below(1 + random.below(letters)) + 10;
  }
  return text;
}

export async function deflatedByZlib(random, text, settings = {}) {
  const deflate = createDeflateRaw({
    level: random.between(0, 9),
    strategy: random.between(0, 4),
    windowBits: random.between(9, 15),
    memLevel: random.between(1, 9),
    ...settings,
  });
  const pieces = deflate.toArray();
  const cuts = random.several(0, 6, () => random.below(text.length + 1)).sort((one, other) => one - other);
  for (const [index, cut] of cuts.entries()) {
    deflate.write(text.subarray(cuts[index - 1] ?? 0, cut));
    await new Promise((resolve) => deflate.flush(random.pick(FLUSHES), resolve));
  }
  deflate.end(text.subarray(cuts.at(-1) ?? 0));
  return Buffer.concat(await pieces);
}

class BitWriter {
  readonly bytes = [];
  length = 0;

  number(value, bits) {
    for (let bit = 0; bit < bits; bit++, this.length++)
      this.bytes[this.length >> 3] |= ((value >> bit) & 1) << (this.length & 7);
  }

  /** Gives the function that writes a symbol in the code with these lengths. */
  coder(lengths) {
    const codes = [];
    for (let length = 1, next = 0; length <= 15; length++, next *= 2)
      for (const [symbol, own] of lengths.entries()) if (own === length) codes[symbol] = next++;
    return (symbol) => {
      for (let bit = lengths[symbol] - 1; bit >= 0; bit--) this.number(codes[symbol] >> bit, 1);
    };
  }
}

/** The lengths of a code for these symbols, from flat to lopsided. One symbol gets one bit. */
function anyLengths(random, symbols, count, longest) {
  const depths = [1, 1];
  const lopsidedness = random.pick([0, 0.5, 0.9]);
  while (depths.length < symbols.length) {
    const leaf = random.chance(lopsidedness) ? depths.length - 1 : random.below(depths.length);
    const splittable = depths[leaf] < longest ? leaf : depths.findIndex((depth) => depth < longest);
    depths.push(++depths[splittable]);
  }
  const lengths = new Array(count).fill(0);
  for (const symbol of symbols) [lengths[symbol]] = depths.splice(random.below(depths.length), 1);
  return lengths;
}

const LENGTH_ORDER = [16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15];
const LENGTH_EXTRA_BITS = [...range(28).map((index) => Math.max((index >> 2) - 1, 0)), 0];
const DISTANCE_EXTRA_BITS = range(32).map((index) => Math.max((index >> 1) - 1, 0));
const leastOf = (extraBits, index, first) => extraBits.slice(0, index).reduce((sum, bits) => sum + 2 ** bits, first);
const LEAST_LENGTHS = [...range(28).map((index) => leastOf(LENGTH_EXTRA_BITS, index, 3)), 258];
const LEAST_DISTANCES = range(32).map((index) => leastOf(DISTANCE_EXTRA_BITS, index, 1));
const FIXED_LITERALS = range(288).map((symbol) => (symbol < 144 || symbol >= 280 ? 8 : symbol < 256 ? 9 : 7));

function writeLengths(random, out, lengths) {
  out.number(15, 4);
  const own = anyLengths(random, range(19), 19, 7);
  for (const symbol of LENGTH_ORDER) out.number(own[symbol], 3);
  const write = out.coder(own);
  for (let at = 0; at < lengths.length; ) {
    let run = 1;
    while (lengths[at + run] === lengths[at]) run++;
    const [symbol, least, bits] = random.pick([
      [lengths[at], 1, 0],
      ...(run >= 3 && lengths[at] === lengths[at - 1] ? [[16, 3, 2]] : []),
      ...(run >= 3 && lengths[at] === 0 ? [[17, 3, 3]] : []),
      ...(run >= 11 && lengths[at] === 0 ? [[18, 11, 7]] : []),
    ]);
    const times = Math.min(run, least + 2 ** bits - 1);
    write(symbol);
    out.number(times - least, bits);
    at += times;
  }
}

function writeCodes(random, out, slips) {
  const some = (count) => {
    const share = random.pick([0, 0.05, 0.3, 1]);
    return range(count).filter(() => random.chance(share));
  };
  const [literalCount, distanceCount] = slips() ? [288, 32] : [random.between(257, 286), random.between(1, 30)];
  const literals = anyLengths(random, [...new Set([...some(literalCount), 256])], literalCount, 15);
  const distances = anyLengths(random, some(distanceCount), distanceCount, 15);
  for (const code of [literals, distances]) if (slips()) code[random.below(code.length)] = random.below(4);
  out.number(literalCount - 257, 5);
  out.number(distanceCount - 1, 5);
  writeLengths(random, out, [...literals, ...distances]);
  return [literals, distances];
}

/** Gives the length of the text with this block's. */
function writeSymbols(random, out, codes, before, slips) {
  const [writeLiteral, writeDistance] = codes.map((lengths) => out.coder(lengths));
  const [literals, distances] = codes.map((lengths) => range(lengths.length).filter((symbol) => lengths[symbol] > 0));
  const isLax = slips();
  let textBytes = before;
  for (let left = anySize(random, 13); left > 0 && literals.length > 0; left--) {
    const symbol = random.chance(0.5) ? random.pick(literals) : random.pick(literals.slice(-20));
    const far = random.pick(distances);
    const room = Math.min(textBytes - LEAST_DISTANCES[far] + Number(isLax), 2 ** DISTANCE_EXTRA_BITS[far] - 1);
    if (symbol < 256) {
      writeLiteral(symbol);
      textBytes++;
    } else if (symbol > 256 && room >= 0 && (isLax || (symbol < 286 && far < 30))) {
      const extra = random.below(2 ** LENGTH_EXTRA_BITS[symbol - 257]);
      writeLiteral(symbol);
      out.number(extra, LENGTH_EXTRA_BITS[symbol - 257]);
      writeDistance(far);
      out.number(random.pick([0, room, random.below(room + 1)]), DISTANCE_EXTRA_BITS[far]);
      textBytes += LEAST_LENGTHS[symbol - 257] + extra;
    }
  }
  writeLiteral(256);
  return textBytes;
}

/** With a `slipShare`, each rule of the format is broken that often. */
export function deflatedByHand(random, slipShare = 0) {
  const out = new BitWriter();
  const slips = () => random.chance(slipShare);
  for (let left = random.between(1, 5), textBytes = 0; left > 0; left--) {
    const type = random.pick([0, 1, 2, 2, 2]);
    out.number(Number(left === 1), 1);
    out.number(type, 2);
    if (type === 0) {
      const text = anyText(random, Math.min(anySize(random, 16), 0xffff));
      out.number(random.below(256), -out.length & 7);
      out.number(text.length | (~text.length << 16), 32);
      for (const byte of text) out.number(byte, 8);
      textBytes += text.length;
    } else {
      const codes = type === 1 ? [FIXED_LITERALS, new Array(32).fill(5)] : writeCodes(random, out, slips);
      textBytes = writeSymbols(random, out, codes, textBytes, slips);
    }
  }
  return Buffer.from(out.bytes);
}

const littleEndian = (value, bytes) => Buffer.from(range(bytes).map((index) => (value >>> (index * 8)) & 0xff));

/** With any of the optional fields. */
export function gzipHeader(random) {
  const flags = random.chance(0.5) ? 0 : random.below(32);
  const extra = anyText(random, anySize(random, 10));
  const string = () => [Buffer.alloc(anySize(random, 10), 'access.log'), Buffer.of(0)];
  const header = Buffer.concat([
    Buffer.of(0x1f, 0x8b, 8, flags, ...range(6).map(() => random.below(256))),
    ...(flags & 4 ? [littleEndian(extra.length, 2), extra] : []),
    ...(flags & 8 ? string() : []),
    ...(flags & 16 ? string() : []),
  ]);
  return flags & 2 ? Buffer.concat([header, littleEndian(crc32(header), 2)]) : header;
}

export function gzipTrailer(text) {
  return Buffer.concat([littleEndian(crc32(text), 4), littleEndian(text.length, 4)]);
}
