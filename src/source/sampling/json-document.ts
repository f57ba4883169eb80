// Tells a JSON document from JSON lines, which are left as they are since they can be read in ranges.

const START = String.raw`^(?:\xef\xbb\xbf)?\s*`;
const OPENING = new RegExp(String.raw`${START}(?:[\s[\]]*\{\s*["}]|\[\s*\]\s*$)`);
const OPENING_BYTES = 256;
/** The first byte of most logs rules it out, which spares thousands of files the pattern. */
const FIRST_BYTES = Buffer.from('{[ \t\r\n\xef', 'latin1');
const ARRAY = new RegExp(String.raw`${START}\[`);
const RECORDS = new RegExp(String.raw`${START}\{\s*"Records"\s*:\s*\[\s*[{\]]`);
/** Within a string, the quote would be escaped or be its end. */
const ADJACENT_OBJECTS = /\}[ \t]*\{[ \t]*"[^\s,:}\]]/;
/** A line break before a key, or before the end of an object. */
const BREAK_IN_OBJECT = /(?:[{,][ \t]*\r?\n|\n[ \t]*,)[ \t]*"[^"\r\n]+"[ \t]*:|\n[ \t]*\]?\}[,\s]/;
/** As `--to json` writes it. The scanner takes its brackets for header lines. */
const OBJECT_A_LINE = new RegExp(String.raw`${START}\[\r?\n(?:[ \t]*\{.*\},?\r?\n)+(\]\s*)?$`);
const SIBLING_OBJECTS = /\}[ \t]*,[ \t]*\{/;

/** JSON with no second line within so many bytes is taken for a document. */
export const LONG_START_BYTES = 256 << 10;

export function opensAsJson(pieces: readonly Uint8Array[], length: number): boolean {
  if (!FIRST_BYTES.includes(pieces[0]?.[0] ?? 0)) return false;
  return OPENING.test(Buffer.concat(pieces, Math.min(length, OPENING_BYTES)).toString('latin1'));
}

/** For the first lines of a file that `opensAsJson`. */
export function showsDocument(lines: Buffer, isWhole: boolean): boolean {
  const text = lines.toString('latin1', 0, LONG_START_BYTES);
  if (RECORDS.test(text) || ADJACENT_OBJECTS.test(text) || BREAK_IN_OBJECT.test(text)) return true;
  if (!ARRAY.test(text)) return false;
  const [asLines, closingBracket] = OBJECT_A_LINE.exec(text) ?? [];
  return !asLines || SIBLING_OBJECTS.test(text) || (isWhole && !closingBracket);
}
