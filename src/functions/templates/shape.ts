// A message's shape: its text with `<*>` for all that is a value by its looks alone, and the words by which it is compared
// with others. The kernel has masked the words with digits and the paths.

export const VALUE = '<*>';

export interface Shape {
  readonly text: string;
  /** Without punctuation. Values in a row, and their units, are one word, so a list may have any length. */
  readonly words: readonly string[];
  /** Where each word lies in the text. */
  readonly spans: readonly (readonly [start: number, end: number])[];
}

/** Learning takes time by the square of a shape's length, so what follows this many words is one value. */
const MOST_WORDS = 64;

const MASK = String.raw`<\*>`;
const LETTER = String.raw`[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}]`;
const WEEKDAY = '(?:Mon|Tues?|Wed(?:nes)?|Thu(?:rs)?|Fri|Sat(?:ur)?|Sun)(?:day)?';
const MONTH =
  '(?:(?:Jan|Febr?)(?:uary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Oct(?:ober)?|(?:Sept?|Nov|Dec)(?:ember)?)';
const ZONE = '(?:[AP]M|UTC|GMT|[CEW]ES?T|[A-Z][SD]T)';
const WORD_START = String.raw`(?<![\w.$-])`;

/** Each of these becomes one value, in this order. */
const VALUE_FORMS = [
  // The rest of a word in which the kernel stopped at a letter beyond ASCII.
  `(?<!${LETTER})${LETTER}*(?:${MASK}${LETTER}*)+`,
  // A host's or a package's name. A class has a capital, and so stays.
  String.raw`${WORD_START}[a-z-]+(?:(?:\.[a-z-]+){2,}|\.(?:com|net|org|edu|gov|io|local|internal))(?!\.?\w)`,
  // A file's name after its folder's.
  String.raw`${WORD_START}[\w.-]+/[\w-]+(?:\.\w+)+`,
  // A hexadecimal number that happens to have no digit.
  String.raw`\b(?:[a-f]{8,}|[A-F]{8,})\b`,
  // A URL's scheme, the groups of a MAC or IPv6 address, and the parts of a time.
  String.raw`(?:\b(?:https?|wss?|s?ftp|hdfs|file|tcp|udp|[a-fA-F]{2}|[a-fA-F]{4}):)*${MASK}(?::+(?:${MASK}|(?:[a-fA-F]{2}){1,2}\b))*`,
  // A date.
  String.raw`(?:\b${WEEKDAY},? )?(?:${MASK} )?\b${MONTH}(?:,? ${MASK}(?: ${ZONE}\b)?)+`,
].map((form) => new RegExp(form, 'gu'));

/** A key keeps its `=`. */
const WORD = /<\*>|[\p{L}_](?:[\p{L}\p{M}_./+$-]*[\p{L}\p{M}_])?=?/gu;
const NO_VALUE = /^(?:null|nil|undefined)$/i;
/** Programs pick a unit to suit the value. */
const UNIT = /^(?:[kmgtp]i?b?|b|bytes?|[nuµm]?s|(?:milli)?sec(?:ond)?s?|min(?:ute)?s?|h|hours?|days?)$/i;

export function shapeOf(masked: string): Shape {
  const text = VALUE_FORMS.reduce((rest, form) => rest.replace(form, VALUE), masked.replace(/\s+/g, ' ').trim());
  const words: string[] = [];
  const spans: [number, number][] = [];
  for (const { 0: written, index } of text.matchAll(WORD)) {
    const word = NO_VALUE.test(written) ? VALUE : written;
    if (words.at(-1) === VALUE && (word === VALUE || UNIT.test(word))) continue;
    if (words.length === MOST_WORDS && text.slice(index) !== VALUE) return shapeOf(text.slice(0, index) + VALUE);
    words.push(word);
    spans.push([index, index + written.length]);
  }
  return { text, words, spans };
}
