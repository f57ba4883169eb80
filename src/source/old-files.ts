// A file that was last changed well before --since need not be read. But tools set that time to 1970, and it stands still
// while some writers keep a file open. So it is believed only where the file's own records bear it out.

import { basename, dirname } from 'node:path';
import type { Batch, Node } from '../exec/batch.ts';
import type { Sample } from '../formats/detect/sample.ts';
import { TIME } from '../kernel/assembly/codes.ts';
import { readColumn } from '../kernel/cells.ts';
import type { Expression } from '../plan/expression.ts';
import { USUAL_RATIO } from '../storage/compression.ts';
import type { InputFile } from '../storage/input-file.ts';
import { placeOf } from './listing/rotation-order.ts';
import type { Source } from './open-source.ts';
import { SampleEvaluator } from './sampling/evaluate-sample.ts';
import { lastLines, setupFor } from './sampling/later-lines.ts';
import { SampledTimes } from './sampling/sampled-times.ts';
import type { SourceFile } from './source-file.ts';

/** In milliseconds since 1970, as a file's last change is. */
interface Span {
  readonly first: number;
  readonly last: number;
}

const MINUTE = 60_000;
/** Times that are read in the wrong zone are off by up to 26 hours. The rest is for a clock that is wrong. */
const MARGIN = 36 * 60 * MINUTE;
/** A record's time may be rounded, or come from another machine than the file's. */
const USUAL_SKEW = 5 * MINUTE;
/** Most logs give whole seconds, so lines with one time may have taken this long. */
const RESOLUTION = 1000;

/** The earliest and the latest, if there are any. */
function millisecondsOf(batch: Batch, node: Node): number[] {
  const { kernel, rows } = batch;
  const range = readColumn(kernel, 'time', kernel.call.rangeOfColumn(TIME, batch.column(node), rows), 2);
  return range[0] === null ? [] : range.map((microseconds) => Number(microseconds) / 1000);
}

/** Undefined if none of the lines has a time. */
async function spanOf(sampled: SampledTimes<number>, file: SourceFile, lines: Sample): Promise<Span | undefined> {
  const times = await sampled.of(file.layout, lines, setupFor(file, lines));
  return times.length > 0 ? { first: Math.min(...times), last: Math.max(...times) } : undefined;
}

function areRotations(one: InputFile, other: InputFile): boolean {
  const logOf = ({ path }: InputFile) => `${dirname(path)}/${placeOf(basename(path)).stem}`;
  return logOf(one) === logOf(other);
}

/** Whether its text seems to end before `since`, which its last change alone cannot promise. */
async function endsInTime(
  sourceFile: SourceFile,
  next: SourceFile | undefined,
  since: number,
  times: SampledTimes<number>,
): Promise<boolean> {
  const { file, isPlain, fit } = sourceFile;
  const head = await spanOf(times, sourceFile, fit.sample);
  if (!head || head.last > file.modified + USUAL_SKEW) return false;
  if (fit.sample.isWhole) return true;
  if (isPlain) {
    const tail = await spanOf(times, sourceFile, await lastLines(sourceFile));
    return tail !== undefined && tail.last < Math.min(since - MARGIN, file.modified + MARGIN);
  }
  // An archive's end is out of reach. Its first lines show how fast it grew, and a log's next rotation where it stopped.
  const samples = (file.size * USUAL_RATIO) / fit.sample.length;
  const reach = head.first + (head.last - head.first + RESOLUTION) * samples;
  // A last change that is no later than the first lines may be the time of opening, and those lines a program's start.
  if (reach < since && file.modified > head.last + MINUTE) return true;
  const following = next && areRotations(file, next.file) ? await spanOf(times, next, next.fit.sample) : undefined;
  return following !== undefined && following.first > head.last && Math.abs(following.first - file.modified) < MARGIN;
}

/** A scan takes one task at least, if only to count no rows. Nothing is read past the size that a file is listed with. */
function asEmpty(sourceFile: SourceFile): SourceFile {
  return { ...sourceFile, isPlain: false, isEmpty: true, file: { ...sourceFile.file, size: 0 } };
}

/** The files that `--since` reads, however short its span. */
export function latestFiles(files: readonly InputFile[]): InputFile[] {
  const latest = files.reduce((most, { modified }) => Math.max(most, modified), Number.NEGATIVE_INFINITY);
  return files.filter(({ modified }) => modified >= latest - MARGIN);
}

/** The source with only the files that may have records from `bound` on. The samples of the others still set its clock. */
export async function withoutOldFiles(source: Source, bound: Expression): Promise<Source> {
  const { files, settings } = source;
  using evaluator = new SampleEvaluator(settings);
  const [since = Number.NEGATIVE_INFINITY] = await evaluator.constant(bound, millisecondsOf);
  const times = new SampledTimes(evaluator, millisecondsOf);
  const kept: SourceFile[] = [];
  for (const [index, sourceFile] of files.entries()) {
    const { file, setup } = sourceFile;
    // The parts of a table share its headers and its totals.
    const mayBeOld = file.kind === 'file' && file.modified < since - MARGIN && !setup.continues && !setup.isContinued;
    if (!mayBeOld || !(await endsInTime(sourceFile, files[index + 1], since, times))) kept.push(sourceFile);
  }
  return {
    ...source,
    files: kept.length > 0 ? kept : files.slice(-1).map(asEmpty),
    oldFiles: files.length - kept.length,
    // Only the log's first record may start its clock.
    settings: settings.clock.sightings?.length ? { ...settings, clock: evaluator.clock } : settings,
  };
}
