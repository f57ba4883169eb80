// A job's strings keep every byte of the log. A byte that is not UTF-8 becomes a lone surrogate, U+DC80 to U+DCFF,
// as in Python's `surrogateescape`, and is written back as that byte. So two such keys never fall together.

import { isUtf8 } from 'node:buffer';

const ESCAPES = 0xdc00;
const ESCAPED_BYTE = /([\udc80-\udcff])/u;
/** Up to here, a loop in JavaScript is quicker than a call into Node. */
const SHORT_TEXT = 24;
const codeLists = Array.from({ length: SHORT_TEXT + 1 }, (_list, length) => new Array<number>(length).fill(0));

export function decodeText(bytes: Buffer, start: number, end: number): string {
  if (end - start <= SHORT_TEXT) {
    const codes = codeLists[end - start] as number[];
    let bits = 0;
    for (let at = start; at < end; at++) {
      codes[at - start] = bytes[at] as number;
      bits |= bytes[at] as number;
    }
    if (bits < 0x80) return String.fromCharCode(...codes);
  }
  const text = bytes.toString(undefined, start, end);
  return text.includes('\ufffd') ? decodeEscaping(bytes.subarray(start, end)) : text;
}

function decodeEscaping(bytes: Buffer): string {
  let text = '';
  let decoded = 0;
  for (let at = 0; at < bytes.length; ) {
    const byte = bytes[at] as number;
    const length = Math.max(Math.clz32(~byte << 24), 1);
    if (byte < 0x80 || (length > 1 && isUtf8(bytes.subarray(at, at + length)))) {
      at += length;
    } else {
      text += bytes.toString('utf8', decoded, at) + String.fromCharCode(ESCAPES + byte);
      decoded = ++at;
    }
  }
  return text + bytes.toString('utf8', decoded);
}

/** Needs room for three bytes for each code unit, and gives the end of what it wrote. */
export function encodeText(bytes: Buffer, start: number, text: string): number {
  const { length } = text;
  if (length <= SHORT_TEXT) {
    let bits = 0;
    for (let index = 0; index < length; index++) {
      // V8 has many kinds of string. Once it has met several here, it would look the method up for each character.
      const code = String.prototype.charCodeAt.call(text, index);
      bytes[start + index] = code;
      bits |= code;
    }
    if (bits < 0x80) return start + length;
  }
  if (text.isWellFormed()) return start + bytes.write(text, start);
  let at = start;
  for (const [index, piece] of text.split(ESCAPED_BYTE).entries()) {
    if (index % 2 === 0) at += bytes.write(piece, at);
    else bytes[at++] = piece.charCodeAt(0) - ESCAPES;
  }
  return at;
}
