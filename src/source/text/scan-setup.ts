import type { Reading } from '../../formats/schema.ts';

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
