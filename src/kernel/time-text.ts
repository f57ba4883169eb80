// Reads one text as a time, with the parser that columns go through.

import { SAW_AMBIGUOUS_ZONE } from './assembly/codes.ts';
import { sharedKernel } from './kernel.ts';

export interface WrittenTime {
  /** Since 1970: in UTC where the text says which instant it is, and else on its own wall clock. */
  readonly micros: bigint;
  readonly isInstant: boolean;
}

const NULL = -(2n ** 63n);

export function readTimeText(text: string): WrittenTime | undefined {
  const kernel = sharedKernel();
  const { call } = kernel;
  const [start, end] = kernel.keep(text.trim());
  call.forgetTimes();
  const micros = call.timeOfValue(start, end);
  call.release(start);
  if (micros === NULL || call.timeSightings() & SAW_AMBIGUOUS_ZONE) return undefined;
  return { micros, isInstant: Boolean(call.hadOffset()) };
}
