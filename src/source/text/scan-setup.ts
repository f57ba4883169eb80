import { filledParts } from '../../formats/columns/other-lines.ts';
import type { Reading } from '../../formats/schema.ts';
import type { Plan } from '../../plan/plan.ts';

/** How every task of a run reads. */
export interface ScanSetup {
  /** For each layout among the files. */
  readonly readings: readonly Reading[];
  /** Which of the scan's columns is the records' level, if --level drops those that have none. */
  readonly filteredLevel: number | undefined;
  /** The one that the user has given. */
  readonly encoding: string | undefined;
  readonly keepsRejects: boolean;
  /** Whether a LIMIT may end the scan. */
  readonly mayStopEarly: boolean;
  /** Whether the query shows every key of its samples, so that a key they lack would go unseen. */
  readonly watchesKeys: boolean;
  readonly chunkBytes: number;
  /** What an archive's decoder may keep of its latest text. */
  readonly mostWindowBytes: number;
}

/** Whether a row's values rest on those before it, so that one task must read all of a file. */
export function needsWholeFiles({ isTimeline }: Plan, { readings }: ScanSetup): boolean {
  return isTimeline === true || readings.some((reading) => filledParts(reading).length > 0);
}
