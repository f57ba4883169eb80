import { visibleLines } from '../output/visible.ts';
import { createWholeFile, STANDARD_OUTPUT } from '../output/whole-file.ts';
import { writeFully } from '../output/write-fully.ts';

const CLEAR_LINE = '\r\x1b[K';

let hasStatus = false;
let isQuiet = false;

/** From now on only errors are told. */
export function beQuiet(): void {
  isQuiet = true;
}

function toStandardError(text: string): void {
  try {
    writeFully(2, Buffer.from(text));
  } catch {
    // There is nowhere left to say so, and the result may still have a reader.
  }
}

/** Replaces the passing line at the foot of the terminal. Empty text removes it. */
export function showStatus(text: string): void {
  if (isQuiet) return;
  if (hasStatus || text !== '') toStandardError(CLEAR_LINE + text);
  hasStatus = text !== '';
}

export function print(text: string): void {
  createWholeFile(STANDARD_OUTPUT).write(Buffer.from(text));
}

/** Messages quote logs and file names, and often end up on a terminal even when they are piped. */
export function printError(text: string): void {
  showStatus('');
  toStandardError(visibleLines(text));
}

export function tellError(message: string): void {
  printError(`logfold: ${message}\n`);
}

export function tell(notice: string): void {
  if (!isQuiet) tellError(notice);
}
