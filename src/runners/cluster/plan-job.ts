// How a scan is spread over a cluster: which splits each map task takes, and which keys each reducer.

import { WRAP_NONE } from '../../kernel/assembly/codes.ts';
import { isFedOnlyBy } from '../../plan/plan.ts';
import { Executor } from '../../schedule/executor.ts';
import type { Work } from '../../schedule/work.ts';
import { PACKED_WEIGHT } from '../../schedule/work.ts';
import { isDivisible, lowerKeys } from '../../shuffle/key-ranges.ts';
import type { StageRuns } from '../../shuffle/runs.ts';
import type { Split } from '../../source/splits.ts';
import { emptyTally } from '../../source/tally.ts';

const SAMPLES = 32;
const SAMPLE_BYTES = 256 << 10;
const SAMPLE_CHUNKS = 8;
/** Hadoop fails a job that has over 120 counters, and uses half of them itself. */
const MOST_SHOWN_COUNTERS = 32;

export function sizeOf({ input, start, end }: Split): number {
  return Math.min(end, input.file.size) - start;
}

/** Small files share a task. Gives the first split of each task, and then the number of splits. */
export function startsOf(splits: readonly Split[], taskBytes: number): number[] {
  const starts: number[] = [];
  let taken = Number.POSITIVE_INFINITY;
  for (const [index, split] of splits.entries()) {
    const weight = sizeOf(split) * (split.input.isPlain ? 1 : PACKED_WEIGHT);
    if (taken + weight > taskBytes) {
      starts.push(index);
      taken = 0;
    }
    taken += weight;
  }
  return [...starts, splits.length];
}

/** Short splits at even distances through the input. Of a stream, only the start can be had. */
function samplesOf(splits: readonly Split[]): Split[] {
  const step = splits.reduce((sum, split) => sum + sizeOf(split), 0) / SAMPLES;
  const samples: Split[] = [];
  let next = 0;
  for (const split of splits) {
    const isStream = !split.input.isPlain;
    for (let isFirst = true; next < sizeOf(split); next += step, isFirst = false) {
      const start = split.start + Math.floor(next);
      if (!isStream)
        samples.push({ ...split, start, end: Math.min(start + Math.min(SAMPLE_BYTES, Math.ceil(step)), split.end) });
      else if (isFirst) samples.push(split);
    }
    next -= sizeOf(split);
  }
  return samples;
}

async function sampleRuns(work: Work, splits: readonly Split[]): Promise<StageRuns> {
  using resources = new DisposableStack();
  const executor = resources.adopt(new Executor(work), (opened) => opened.close());
  const tasks = samplesOf(splits);
  const run = await executor.begin({ kind: 'scan', stage: 0, tasks });
  for (const index of tasks.keys()) {
    let chunks = 0;
    const task = {
      index,
      rank: index,
      send() {},
      progress() {},
      suffice() {},
      proceed: () => ++chunks < SAMPLE_CHUNKS,
    };
    // The task that reads these lines for the result tells of their faults.
    await run.runTask(task, emptyTally()).catch(() => {});
  }
  return run.finish(true);
}

/**
 * Reducers take ranges of keys, so that their rows join up in order. The bounds come from running the scan on a
 * sample. They decide how evenly the work is shared, and never what the result is.
 */
export async function reducerKeys(
  work: Work,
  splits: readonly Split[],
  reducers: number,
): Promise<Map<number, string[]>> {
  const merged = [...work.plan.stages.entries()].filter(([index]) => isFedOnlyBy(work.plan, 0, index));
  const runs =
    reducers > 1 && merged.some(([, { source }]) => isDivisible(source)) ? await sampleRuns(work, splits) : undefined;
  return new Map(merged.map(([index, { source }]) => [index, lowerKeys(source, runs?.get(index) ?? [], reducers)]));
}

/** A task may misread its lines, for what the split before it ends with, or may read on past what a LIMIT needs. */
export function mayFailInVain({ plan, scan: { readings } }: Work, splits: readonly Split[]): boolean {
  const maySpanLines = ({ input: { setup, reading } }: Split) => {
    const scanner = readings[reading]?.scanner;
    return setup.wrapper !== WRAP_NONE || scanner?.kind === 'delimited' || scanner?.kind === 'events';
  };
  return (
    splits.some(
      (split) =>
        split.directive !== undefined || split.input.setup.continues || (split.start > 0 && maySpanLines(split)),
    ) || plan.stages.some(({ source }) => source.kind === 'sort' && source.keys.length === 0)
  );
}

/** The counters that a job's text names outright. Names that it computes could be any number. */
export function shownCounters({ plan }: Work): string[] {
  const names = [...(plan.job?.code ?? '').matchAll(/\.count\("([^"\\]+)"/g)].map(([, name]) => name as string);
  return [...new Set(names)].slice(0, MOST_SHOWN_COUNTERS);
}
