// CRC-32, with no carry-less multiply, which WebAssembly lacks.
//
// x^300 + x^155 + x^117 + x^89 + 1 is a multiple of the CRC's polynomial, and so is its 128th power. So a 16-byte word may
// be XORed into the words that lie 145, 183, 211 and 300 words on, and then dropped. Only the last 300 need a table.

const POLYNOMIAL: u32 = 0xedb88320;
const REACH: usize = 300 * 16;
/** The words that were dropped are kept for so long a stretch, which stays in the nearest cache. */
const STRETCH: usize = 16 << 10;

const TERMS = memory.data(8 * 256 * 4, 16);
/** The REACH bytes before a stretch, and the stretch. */
const FOLDED = memory.data(<i32>(REACH + STRETCH), 64);

/** What the lowest byte of `bytes` adds to the CRC when so many others follow it. */
// @inline
function term(bytes: u64, following: u32): u32 {
  return load<u32>(TERMS + following * 1024 + <u32>(<u8>bytes) * 4);
}

function fillTerms(): void {
  for (let index: u32 = 0; index < 8 * 256; index++) {
    const before = index < 256 ? index : load<u32>(TERMS + (index - 256) * 4);
    let next = before;
    if (index < 256) for (let bit = 0; bit < 8; bit++) next = (next >> 1) ^ (next & 1 ? POLYNOMIAL : 0);
    else next = (before >> 8) ^ term(before, 0);
    store<u32>(TERMS + index * 4, next);
  }
}

function byTable(before: u32, start: usize, end: usize): u32 {
  let state = before;
  let at = start;
  for (; at + 8 <= end; at += 8) {
    const word = load<u64>(at);
    const low = <u32>word ^ state;
    const high = term(word >> 32, 3) ^ term(word >> 40, 2) ^ term(word >> 48, 1) ^ term(word >> 56, 0);
    state = high ^ term(low, 7) ^ term(low >> 8, 6) ^ (term(low >> 16, 5) ^ term(low >> 24, 4));
  }
  for (; at < end; at++) state = (state >> 8) ^ term(state ^ load<u8>(at), 0);
  return state;
}

/** The text's word at a place in the stretch, with what the dropped words add to it. */
// @inline
function foldedWord(text: usize, at: usize): v128 {
  const far = v128.xor(v128.load(at, FOLDED), v128.load(at, FOLDED + 89 * 16));
  const near = v128.xor(v128.load(at, FOLDED + 117 * 16), v128.load(at, FOLDED + 155 * 16));
  return v128.xor(v128.xor(far, near), v128.load(text + at));
}

// @inline
function dropWord(text: usize, at: usize): void {
  v128.store(at, foldedWord(text, at), FOLDED + REACH);
}

function dropWords(text: usize, bytes: usize): void {
  for (let at: usize = 0; at < bytes; at += 64) {
    dropWord(text, at);
    dropWord(text, at + 16);
    dropWord(text, at + 32);
    dropWord(text, at + 48);
  }
  memory.copy(FOLDED, FOLDED + bytes, REACH);
}

export function crc32(before: u32, start: usize, end: usize): u32 {
  if (end - start < 2 * REACH) return ~byTable(~before, start, end);
  const wordsEnd = end - ((end - start) & 63);
  const kept = wordsEnd - REACH;
  // The state so far belongs in the first word. It goes there through the text, which is then put back.
  const first = load<u32>(start);
  store<u32>(start, first ^ ~before);
  memory.fill(FOLDED, 0, REACH);
  for (let at = start; at < kept; at += STRETCH) dropWords(at, min(STRETCH, kept - at));
  store<u32>(start, first);
  // The last words are not dropped, so they add nothing to one another.
  memory.fill(FOLDED + REACH, 0, REACH);
  for (let at: usize = 0; at < REACH; at += 16) v128.store(FOLDED + at, foldedWord(kept, at));
  return ~byTable(byTable(0, FOLDED, FOLDED + REACH), wordsEnd, end);
}

fillTerms();
