import { UsageError } from '../../base/errors.ts';
import { textWidth } from '../../base/text-width.ts';

/** A text to parse. `option` names it in errors when it is not the query itself. */
export interface Source {
  readonly text: string;
  readonly option?: string;
}

export interface Place {
  readonly source: Source;
  readonly start: number;
  readonly end: number;
}

/** A UsageError that already shows its place. */
class PlacedError extends UsageError {}

const CONTEXT_BEFORE = 40;
const EXCERPT_LENGTH = 72;
const LONGEST_QUOTE = 40;

/** Throws a UsageError: the message, then one short line of the source with carets under the place. */
export function fail({ source, start, end }: Place, message: string): never {
  const { text, option } = source;
  const earlierLines = text.slice(0, start).split('\n');
  const before = (earlierLines.at(-1) ?? '').trimStart();
  const after = (text.slice(start).split('\n', 1)[0] ?? '').trimEnd();
  const number = text.trim().includes('\n') ? `line ${earlierLines.length}: ` : '';
  const shownBefore = before.length > CONTEXT_BEFORE ? `…${before.slice(-CONTEXT_BEFORE)}` : before;
  const left = printable(`  ${number}${shownBefore}`);
  const right = printable(shorten(after, EXCERPT_LENGTH - shownBefore.length));
  const carets = '^'.repeat(Math.max(1, textWidth(right.slice(0, end - start))));
  const prefix = option === undefined ? '' : `${option}: `;
  throw new PlacedError(`${prefix}${printable(message)}\n${left}${right}\n${' '.repeat(textWidth(left))}${carets}`);
}

/** Runs `work`, and gives this place to a UsageError that has none yet. */
export function within<Result>(place: Place, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    if (error instanceof UsageError && !(error instanceof PlacedError)) fail(place, error.message);
    throw error;
  }
}

export function textAt({ source, start, end }: Place): string {
  return source.text.slice(start, end);
}

/** Text as a message may quote it. */
export function quote(text: string, mark = '"'): string {
  return `${mark}${printable(shorten(text, LONGEST_QUOTE))}${mark}`;
}

function shorten(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length)}…` : text;
}

// Messages list column names, which may come from a log, so nothing in them may steer a terminal.
function printable(text: string): string {
  return text.toWellFormed().replace(/[\p{Cc}\p{Bidi_Control}]/gu, ' ');
}
