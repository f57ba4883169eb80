// The plain data that the driver sends to whatever runs its tasks.

import type { Encoding } from '../exec/task.ts';
import type { Plan } from '../plan/plan.ts';
import type { ClockState, Settings } from '../plan/settings.ts';
import type { KeyRange } from '../shuffle/key-ranges.ts';
import type { Split } from '../source/splits.ts';
import type { ScanSetup } from '../source/text/scan-setup.ts';

/** What all the tasks of a run have in common. */
export interface Work {
  readonly plan: Plan;
  readonly settings: Settings;
  readonly scan: ScanSetup;
  readonly encoding: Encoding;
  /** How many part files the rows go to, where they do. */
  readonly parts?: number | undefined;
  /** What one thread may hold in tables and runs. */
  readonly threadBytes: number;
  /** Whether much output may wait for its reader. */
  readonly runsAhead: boolean;
  /** On a cluster, each run costs every merge task a request. */
  readonly runsAreCheap: boolean;
}

/**
 * One attempt at a stage. A scan's tasks are splits of the input, and a merge's are ranges of the keys in the runs that
 * earlier stages left. It has its own `clock` once a scan has shown all of the log's.
 */
export type Phase = { readonly stage: number; readonly clock?: ClockState | undefined } & (
  | { readonly kind: 'scan'; readonly tasks: readonly Split[] }
  | { readonly kind: 'merge'; readonly tasks: readonly KeyRange[] }
);

/** A worker takes about as long to start as the main thread takes to scan this much. */
const LONG_SCAN_BYTES = 48 << 20;
/** A task takes about as long to set up as this much takes to scan. */
const TASK_BYTES = 64 << 10;
/** How much longer a compressed byte takes to read than a plain one. */
export const PACKED_WEIGHT = 16;

/** Whether a scan of these pieces is long enough to pay for the start of workers. */
export function isLongScan<Piece>(pieces: readonly Piece[], sizeOf: (piece: Piece) => number): boolean {
  return pieces.reduce((sum, piece) => sum + sizeOf(piece) + TASK_BYTES, 0) > LONG_SCAN_BYTES;
}
