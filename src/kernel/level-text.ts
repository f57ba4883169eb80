// Reads one word as a level, by the table that columns go through.

import { NO_LEVEL } from './assembly/codes.ts';
import { sharedKernel } from './kernel.ts';

/** Its LEVEL_ code. `kinds` has the SPELLED_ bits of the spellings that count. */
export function readLevelText(text: string, kinds: number, kernel = sharedKernel()): number | undefined {
  const [start, end] = kernel.keep(text.trim());
  const level = kernel.call.levelOfText(start, end, kinds);
  kernel.call.release(start);
  return level === NO_LEVEL ? undefined : level;
}
