export const TAB: u32 = 0x09;
export const LF: u32 = 0x0a;
export const CR: u32 = 0x0d;
export const ESCAPE: u32 = 0x1b;
export const SPACE: u32 = 0x20;
export const QUOTE: u32 = 0x22;
export const HASH: u32 = 0x23;
export const DOLLAR: u32 = 0x24;
export const PERCENT: u32 = 0x25;
export const AMPERSAND: u32 = 0x26;
export const APOSTROPHE: u32 = 0x27;
export const OPEN_PARENTHESIS: u32 = 0x28;
export const CLOSE_PARENTHESIS: u32 = 0x29;
export const ASTERISK: u32 = 0x2a;
export const PLUS: u32 = 0x2b;
export const COMMA: u32 = 0x2c;
export const DASH: u32 = 0x2d;
export const DOT: u32 = 0x2e;
export const SLASH: u32 = 0x2f;
export const ZERO: u32 = 0x30;
export const COLON: u32 = 0x3a;
export const SEMICOLON: u32 = 0x3b;
export const LESS_THAN: u32 = 0x3c;
export const EQUALS: u32 = 0x3d;
export const GREATER_THAN: u32 = 0x3e;
export const QUESTION_MARK: u32 = 0x3f;
export const AT_SIGN: u32 = 0x40;
export const CAPITAL_A: u32 = 0x41;
export const OPEN_BRACKET: u32 = 0x5b;
export const BACKSLASH: u32 = 0x5c;
export const CLOSE_BRACKET: u32 = 0x5d;
export const UNDERSCORE: u32 = 0x5f;
export const LETTER_A: u32 = 0x61;
export const LETTER_B: u32 = 0x62;
export const LETTER_E: u32 = 0x65;
export const LETTER_F: u32 = 0x66;
export const LETTER_M: u32 = 0x6d;
export const LETTER_N: u32 = 0x6e;
export const LETTER_P: u32 = 0x70;
export const LETTER_R: u32 = 0x72;
export const LETTER_T: u32 = 0x74;
export const LETTER_U: u32 = 0x75;
export const LETTER_Z: u32 = 0x7a;
export const OPEN_BRACE: u32 = 0x7b;
export const BAR: u32 = 0x7c;
export const CLOSE_BRACE: u32 = 0x7d;

// @inline
export function byteAt(at: usize): u32 {
  return load<u8>(at);
}

// @inline
export function isDigit(byte: u32): bool {
  return byte - ZERO < 10;
}

// @inline
export function isLetter(byte: u32): bool {
  return (byte | 0x20) - LETTER_A < 26;
}

// @inline
export function isCapital(byte: u32): bool {
  return byte - CAPITAL_A < 26;
}

// @inline
export function isHexDigit(byte: u32): bool {
  return isDigit(byte) || (byte | 0x20) - LETTER_A < 6;
}

// @inline
export function hexValue(digit: u32): u32 {
  return isDigit(digit) ? digit - ZERO : (digit | 0x20) - LETTER_A + 10;
}

// @inline
export function isBlank(byte: u32): bool {
  return byte === SPACE || byte === TAB;
}

// @inline
export function lowerCase(byte: u32): u32 {
  return isLetter(byte) ? byte | 0x20 : byte;
}

/** Whether the text starts with an ASCII word of at most 16 letters. */
// @inline
export function startsWith(at: usize, end: usize, word: string): bool {
  const units = changetype<usize>(word);
  const letters = i8x16.narrow_i16x8_u(v128.load(units), v128.load(units, 16));
  return ctz(~i8x16.bitmask(i8x16.eq(v128.load(at), letters))) >= word.length && at + <usize>word.length <= end;
}

export function isWord(start: usize, end: usize, word: string): bool {
  return end - start === <usize>word.length && startsWith(start, end, word);
}

/** Writes an ASCII word, and gives its end. */
export function writeWord(at: usize, word: string): usize {
  for (let index = 0; index < word.length; index++) store<u8>(at + index, word.charCodeAt(index));
  return at + word.length;
}

// @inline
export function writeByte(at: usize, byte: u32): usize {
  store<u8>(at, byte);
  return at + 1;
}
