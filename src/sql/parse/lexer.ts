import { UsageError } from '../../base/errors.ts';
import { MAX_LENGTH } from './limits.ts';
import { fail, type Place, quote, type Source } from './place.ts';

export interface Token extends Place {
  readonly kind: 'word' | 'quoted' | 'string' | 'number' | 'symbol' | 'end';
  /** As written, less any quotes. */
  readonly value: string;
  /** What the grammar matches: a word in lower case, or a symbol. Empty for the other kinds. */
  readonly key: string;
}

const SPACE = /\s+|--[^\r\n]*/y;
const ASCII_WORD = /[a-z_@$][\w@$]*(?![\w@$\x80-\uffff])/iy;
const MAY_BE_NAME_PART = /[\w@$\x80-\uffff]/y;
// Unicode's classes take a millisecond to build, so they wait until a query needs them.
const word = () => /[\p{L}\p{Nl}_@$][\p{L}\p{M}\p{N}_@$]*/uy;
const namePart = () => /[\p{L}\p{M}\p{N}_@$]+/uy;
const NUMBER = /(?:\d+(?:_\d+)*(?:\.(?:\d+(?:_\d+)*)?)?|\.\d+)(?:e[+-]?\d+)?/iy;
const SYMBOL = /!?~~?\*?|->>?|<>|[<>!=]=|\|\||::|\/\/|\*\*|[-+*/%^<>=(),.;]/y;

/** Cuts a text into tokens. The last is always of kind `end`. */
export function tokenize(source: Source): Token[] {
  const { text } = source;
  if (text.length > MAX_LENGTH) {
    const subject = source.option ?? 'The query';
    throw new UsageError(`${subject} has ${text.length} characters, and the limit is ${MAX_LENGTH}.`);
  }
  const tokens: Token[] = [];
  for (let start = skipSpace(source, 0); start < text.length; ) {
    const token = readToken(source, start, tokens.at(-1));
    tokens.push(token);
    start = skipSpace(source, token.end);
  }
  const end = tokens.at(-1)?.end ?? 0;
  tokens.push({ kind: 'end', value: '', key: '', source, start: end, end });
  return tokens;
}

/** Any name, as SQL that reads back as that name. */
export function quotedName(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

function readToken(source: Source, start: number, previous: Token | undefined): Token {
  const { text } = source;
  const first = text[start];
  if (first === "'" || first === '"') return readQuoted(source, start, first);
  const read = (kind: Token['kind'], pattern: RegExp): Token | undefined => {
    const value = matchAt(pattern, text, start);
    if (value === undefined) return undefined;
    return { kind, value, key: kind === 'number' ? '' : value.toLowerCase(), source, start, end: start + value.length };
  };

  // Digits inside a dotted name, as in `tags.0`, are no number.
  const touching = previous?.end === start ? previous : undefined;
  if (touching?.key === '.') return read('word', namePart()) ?? read('symbol', SYMBOL) ?? unexpected(source, start);
  const continuesName = touching?.kind === 'word' || touching?.kind === 'quoted';
  const number = continuesName ? undefined : read('number', NUMBER);
  if (number === undefined)
    return read('word', ASCII_WORD) ?? read('symbol', SYMBOL) ?? read('word', word()) ?? unexpected(source, start);

  // `10k` would else be the number 10 under the alias k.
  const glued = matchAt(MAY_BE_NAME_PART, text, number.end) && matchAt(namePart(), text, number.end);
  if (glued === undefined) return number;
  const message = `${quote(number.value + glued)} is not a number. A name that starts with a digit needs double quotes.`;
  return fail({ source, start, end: number.end + glued.length }, message);
}

function readQuoted(source: Source, start: number, mark: string): Token {
  const { text } = source;
  let close = text.indexOf(mark, start + 1);
  while (close >= 0 && text[close + 1] === mark) close = text.indexOf(mark, close + 2);
  const opening = { source, start, end: start + 1 };
  if (close < 0) fail(opening, `This ${mark} is never closed. To put one inside quotes, write it twice.`);
  const value = text.slice(start + 1, close).replaceAll(mark + mark, mark);
  return { kind: mark === '"' ? 'quoted' : 'string', value, key: '', source, start, end: close + 1 };
}

function skipSpace(source: Source, start: number): number {
  let position = start;
  for (;;) {
    const space = matchAt(SPACE, source.text, position);
    if (space !== undefined) position += space.length;
    else if (source.text.startsWith('/*', position)) position = skipComment(source, position);
    else return position;
  }
}

/** Block comments nest, as in standard SQL. */
function skipComment(source: Source, start: number): number {
  let depth = 0;
  for (const mark of source.text.slice(start).matchAll(/\/\*|\*\//g)) {
    depth += mark[0] === '/*' ? 1 : -1;
    if (depth === 0) return start + mark.index + 2;
  }
  return fail({ source, start, end: start + 2 }, 'This comment is never closed with */.');
}

function matchAt(pattern: RegExp, text: string, position: number): string | undefined {
  pattern.lastIndex = position;
  return pattern.exec(text)?.[0];
}

function unexpected(source: Source, start: number): never {
  const character = String.fromCodePoint(source.text.codePointAt(start) ?? 0);
  const message = `Unexpected character ${character}. Text goes in 'single quotes', and odd names in "double quotes".`;
  return fail({ source, start, end: start + character.length }, message);
}
