import { isAscii } from 'node:buffer';
import { UsageError } from '../base/errors.ts';

/** Shorter stretches of ASCII are decoded sooner than they are handed over apart. */
const STRETCH_BYTES = 32 << 10;
const LONGEST_CHARACTER = 4;

/** The standard name of an encoding, such as `utf-8` for `UTF8`. */
export function checkEncoding(name: string): string {
  try {
    return new TextDecoder(name).encoding;
  } catch {
    throw new UsageError(
      `unknown encoding '${name}'. Try one such as utf-8, gbk, big5, shift_jis, latin1 or utf-16le.`,
    );
  }
}

/** The encoding that a UTF-16 byte order mark picks. */
export function markedEncoding(head: Uint8Array): 'utf-16le' | 'utf-16be' | undefined {
  if (head[0] === 0xff && head[1] === 0xfe) return 'utf-16le';
  return head[0] === 0xfe && head[1] === 0xff ? 'utf-16be' : undefined;
}

/** Not so for UTF-16, nor where ASCII bytes switch the character set. */
function keepsAscii(encoding: string): boolean {
  const ascii = Buffer.from(Array.from({ length: 0x80 }, (_byte, code) => code));
  return new TextDecoder(encoding).decode(ascii) === ascii.toString();
}

/** Cuts bytes where they change between ASCII and other text. */
function* stretchesOf(bytes: Uint8Array): Generator<[stretch: Uint8Array, isAscii: boolean]> {
  const isAsciiAt = (start: number) => isAscii(bytes.subarray(start, start + STRETCH_BYTES));
  const { length } = bytes;
  for (let start = 0, end = 0; start < length; start = end) {
    const kind = isAsciiAt(start);
    do end += STRETCH_BYTES;
    while (end < length && isAsciiAt(end) === kind);
    yield [bytes.subarray(start, end), kind];
  }
}

export async function* toUtf8(chunks: AsyncIterable<Uint8Array>, encoding: string): AsyncGenerator<Uint8Array> {
  const decoder = new TextDecoder(encoding);
  const decoded = (bytes: Uint8Array) => Buffer.from(decoder.decode(bytes, { stream: true }));
  const passesAscii = keepsAscii(encoding);
  for await (const chunk of chunks) {
    for (const [stretch, isAscii] of passesAscii ? stretchesOf(chunk) : [[chunk, false] as const]) {
      // The first bytes of ASCII may end a character that began before them.
      const toDecode = isAscii ? LONGEST_CHARACTER : stretch.length;
      yield decoded(stretch.subarray(0, toDecode));
      if (toDecode < stretch.length) yield stretch.subarray(toDecode);
    }
  }
  yield Buffer.from(decoder.decode());
}
