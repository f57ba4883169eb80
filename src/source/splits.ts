// Cuts a run's input into the tasks of its scan.

import type { Layout } from '../formats/format.ts';
import type { Plan } from '../plan/plan.ts';
import type { Compression } from '../storage/compression.ts';
import type { InputFile } from '../storage/input-file.ts';
import { schemeOf } from '../storage/schemes.ts';
import type { PartSetup, SourceFile } from './source-file.ts';

/** A file as the tasks read it. */
export interface ScanInput {
  /** Thousands of files share a few of these. */
  readonly setup: PartSetup;
  readonly file: InputFile;
  readonly reading: number;
  /** Whether its bytes are its text, so that it is read in ranges. Any other file is one stream. */
  readonly isPlain?: boolean;
  readonly compression?: Compression | undefined;
}

export interface Split {
  readonly input: ScanInput;
  readonly start: number;
  readonly end: number;
  /** The `#Fields` line or later header that is taken to hold at the start. Only the split before can confirm it. */
  readonly directive?: string | undefined;
  /** Set where an earlier scan has shown that a record begins at the start, or at the end. */
  readonly isStartKnown?: boolean;
  readonly isEndKnown?: boolean;
  /** Whether its lines are read as they are written, so that silence may end an event. */
  readonly isFollowed?: boolean;
}

export const SPLIT_BYTES = 8 << 20;
/** For each thread: enough that none is left idle for long at the end. */
const COMBINING_TASKS = 12;
const LARGEST_SPLIT_BYTES = 256 << 20;
const MOST_SPLITS = 50_000;

/** How much input makes the next task, when so much is left. */
type SplitSize = (bytesLeft: number) => number;

export function splitSizeOf(
  { stages }: Plan,
  files: readonly { file: InputFile }[],
  threads: number,
  keepsRejects: boolean,
): SplitSize {
  const least = files.reduce((bytes, { file }) => Math.max(bytes, schemeOf(file.path).leastSplitBytes), SPLIT_BYTES);
  const pipelines = stages[0]?.pipelines ?? [];
  // A combiner only sees one task's pairs at a time.
  if (pipelines.some(({ mapper }) => mapper?.combines)) {
    const totalBytes = files.reduce((sum, { file }) => sum + file.size, 0);
    return () => Math.max(least, Math.ceil(totalBytes / threads / COMBINING_TASKS));
  }
  // What a task writes must wait for the tasks before it.
  if (
    keepsRejects ||
    pipelines.some(({ sink }) => sink.kind === 'output' || stages[sink.index]?.source.kind !== 'aggregate')
  )
    return () => least;
  // A log's keys come and go with time, so threads that work far apart share few of them. The last splits are small,
  // so that all threads end together.
  return (bytesLeft) => Math.max(least, Math.min(Math.ceil(bytesLeft / threads / 2), LARGEST_SPLIT_BYTES));
}

/** How much a file's first split must hold: the lines that name its columns, or all that one task must read. */
function firstSplitBytes({ file, layout, setup, sample, fit }: SourceFile): number {
  if (layout.isSequential) return file.size;
  return setup.headerLines > 0 || fit.trial.directive !== setup.directive ? sample.length : 0;
}

export function splitsOf(files: readonly SourceFile[], layouts: readonly Layout[], splitSize: SplitSize): Split[] {
  const readings = new Map(layouts.map((layout, index) => [layout, index]));
  // A pipe cannot be read again, which a split that begins on a wrong guess would call for.
  const hasPipe = files.some(({ file }) => file.kind === 'pipe');
  let bytesLeft = files.reduce((sum, { file }) => sum + file.size, 0);
  const least = Math.ceil(bytesLeft / MOST_SPLITS);
  const splits: Split[] = [];
  for (const sourceFile of files) {
    const { file, isPlain, compression, layout, setup, fit } = sourceFile;
    const input = { file, isPlain, compression, reading: readings.get(layout) as number, setup };
    const endOf = (start: number, atLeast = 0) =>
      Math.min(start + Math.max(splitSize(bytesLeft - start), least, atLeast), file.size);
    let end = isPlain ? endOf(0, hasPipe ? file.size : firstSplitBytes(sourceFile)) : Number.POSITIVE_INFINITY;
    splits.push({ input, start: 0, end, directive: setup.directive });
    for (let start = end; start < file.size; start = end) {
      end = endOf(start);
      splits.push({ input, start, end, directive: fit.trial.directive });
    }
    bytesLeft -= file.size;
  }
  return splits;
}
