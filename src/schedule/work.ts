// The plain data that passes between whoever coordinates a run and the threads that do its work.
//
// A run takes the stages of its plan in turn. A scan's tasks are splits of the input, and a merge's are ranges of the keys
// in the runs that earlier stages left.

import type { FileSetup } from '../formats/scanner/scanner.ts';
import type { Reading } from '../formats/schema.ts';
import type { Plan } from '../plan/plan.ts';
import type { ClockState, Settings } from '../plan/settings.ts';
import type { KeyRange } from '../shuffle/key-ranges.ts';
import type { InputFile } from '../storage/input-file.ts';

export type Encoding = 'tsv' | 'csv' | 'jsonl' | 'json' | 'columns';

export interface Work {
  readonly plan: Plan;
  readonly settings: Settings;
  readonly readings: readonly Reading[];
  readonly encoding: Encoding;
  /** How many part files the rows go to, where they do. */
  readonly parts?: number | undefined;
  readonly inputEncoding: string;
  readonly keepsRejects: boolean;
  /** Whether a LIMIT may end the scan. */
  readonly mayStopEarly: boolean;
  /** Whether the query shows every key of its samples, so that a key they lack would go unseen. */
  readonly watchesKeys: boolean;
  readonly chunkBytes: number;
  /** What one thread may hold in tables and runs. */
  readonly threadBytes: number;
  /** What an archive's decoder may keep of its latest text. */
  readonly mostWindowBytes: number;
  /** On a cluster, each run costs every merge task a request. */
  readonly runsAreCheap: boolean;
}

/** A thread may run ahead of the writer by this much. Less than a task's output leaves it idle until its turn. */
export function unwrittenBytesOf({ threadBytes, encoding }: Work): number {
  return Math.max(Math.min(threadBytes / 2, 8 << 20), encoding === 'columns' ? 0 : Math.min(threadBytes / 8, 48 << 20));
}

export interface PartSetup extends FileSetup {
  /** Whether it is a later part of a table that was cut into files. */
  readonly continues?: boolean | undefined;
  /** Whether such a part with more lines follows it. */
  readonly isContinued?: boolean | undefined;
}

/** A file as the tasks read it. */
interface ScanInput extends PartSetup {
  readonly file: InputFile;
  readonly reading: number;
  /** Whether its bytes are its text, so that it is read in ranges. Any other file is one stream. */
  readonly isPlain?: boolean;
}

export interface Split {
  readonly input: ScanInput;
  readonly start: number;
  readonly end: number;
  /** The `#Fields` line or later header that is taken to hold at the start. Only the split before can confirm it. */
  readonly directive?: string | undefined;
}

/** One attempt at a stage. It has its own `clock` once a scan has shown all of the log's. */
export type Phase = { readonly stage: number; readonly clock?: ClockState | undefined } & (
  | { readonly kind: 'scan'; readonly tasks: readonly Split[] }
  | { readonly kind: 'merge'; readonly tasks: readonly KeyRange[] }
);

/** Rows in their final form. */
export interface RowBlock {
  readonly kind: 'rows';
  readonly output: number;
  readonly part: number;
  readonly rows: number;
  readonly data: Uint8Array<ArrayBuffer>;
  /** For packed columns, the zone in which to show their times. */
  readonly zone?: string;
}

export type Block = RowBlock | { readonly kind: 'rejects'; readonly data: Uint8Array<ArrayBuffer> };

/** What a scan task met. Lines count from the start of the split. */
export interface Tally {
  bytes: number;
  lines: number;
  records: number;
  blank: number;
  headers: number;
  skipped: number;
  indented: number;
  /** The records that a counted filter left out. */
  leftOut: number;
  firstSkip?: { readonly line: number; readonly offset: number; readonly reason: string };
  /** The kernel's SAW_ bits. */
  sightings: number;
  /** Records that a condition on time drops for having none. */
  untimed: number;
  unreadableTime?: { readonly line: number; readonly text: string };
  /** The thread's clock at the end of the task. */
  clock?: ClockState & { readonly hasMovedStarts: boolean };
  keysSeen: readonly string[];
  otherKey?: string | undefined;
  /** The keys that a job read and the scan did not know of, and whether each gave a value. */
  lateKeys?: readonly (readonly [name: string, wasFound: boolean])[];
  /** Where the next record starts, if the last one ran on into lines of the next split. */
  overranTo?: number | undefined;
  /** The `#Fields` line or later header that holds after the lines read; none if the task was ended early. */
  directive?: string | undefined;
  /** A table's last row, if it is labelled as a total. */
  totalsRow?: { readonly line: number; readonly label: string; readonly addsUp: boolean };
  /** What a job counted. Its reduce tasks fill this too. */
  counters?: readonly (readonly [name: string, count: number])[];
}

/** A task's side of its runner. */
export interface TaskContext {
  readonly index: number;
  send(block: Block): void;
  progress(bytes: number): void;
  /** To be awaited between chunks. False once the task's result is no longer wanted. */
  proceed(): boolean | Promise<boolean>;
  /** Says that no later task is needed. */
  suffice(): void;
}

/** The objects that the work is made of. Expressions share their parts, so each is visited once. */
export function partsOf({ plan, readings }: Pick<Work, 'plan' | 'readings'>): Set<Record<string, unknown>> {
  const parts = new Set<Record<string, unknown>>([{ plan, readings }]);
  for (const part of parts) {
    for (const inner of Object.values(part))
      if (typeof inner === 'object' && inner !== null && !ArrayBuffer.isView(inner)) parts.add(inner as typeof part);
  }
  return parts;
}

/** The names of the functions that the work calls. */
export function functionsIn(work: Pick<Work, 'plan' | 'readings'>): Set<unknown> {
  return new Set(
    partsOf(work)
      .values()
      .flatMap(({ kind, name }) => (kind === 'call' ? [name] : [])),
  );
}
