// Takes a plan through its phases: the scan, and then each merge in turn.

import { RunError } from '../base/errors.ts';
import type { ClockState } from '../plan/settings.ts';
import { isLongScan } from '../runners/threads/start-thread.ts';
import { keyRanges } from '../shuffle/key-ranges.ts';
import { joinRuns, type StageRuns } from '../shuffle/runs.ts';
import { Ledger, type SkipBound } from '../source/ledger.ts';
import { displayName } from '../storage/input-file.ts';
import { Clock } from '../time/clock.ts';
import { errorOf } from './failure.ts';
import type { PhaseListener, Runner } from './runner.ts';
import type { Block, Split, Tally, Work } from './work.ts';

export type Deliver = (block: Block) => void | Promise<void>;

const LONG_MERGE_BYTES = 16 << 20;
const PACKED_WEIGHT = 16;

/** The split after a task's began on a wrong guess, so its lines were misread. */
class WrongStart extends Error {
  readonly task: number;
  /** Where it should have begun in the task's file, and under which directive. */
  readonly start: number;
  readonly directive: string | undefined;

  constructor(task: number, start: number, directive: string | undefined) {
    super('a split began on a wrong guess');
    this.task = task;
    this.start = start;
    this.directive = directive;
  }
}

/** A split guesses that it begins with a record, and which line names the cells there. The task before it knows. */
function checkNextStart(splits: readonly Split[], task: number, { overranTo, directive }: Tally): void {
  const { input, end } = splits[task] as Split;
  const next = splits[task + 1];
  const goesOn = next?.input === input || next?.input.continues;
  const hasOtherFields = directive !== undefined && goesOn && next?.directive !== directive;
  if (hasOtherFields && splits.some(({ input }) => input.file.kind === 'pipe')) {
    throw new RunError(
      `the header changes within ${displayName(input.file)}, and a pipe cannot be read again. Join the parts with cat.`,
    );
  }
  if (overranTo !== undefined || hasOtherFields) throw new WrongStart(task, overranTo ?? end, directive);
}

/** Rows were gathered on another clock than the log turned out to have. */
class WrongClock extends Error {}

/** `zonesUsed` has each task's last zone, or undefined for a task that had cut times into periods before its clock moved. */
function checkClock({ plan }: Work, clock: Clock, zonesUsed: ReadonlySet<string | undefined>, hasPipe: boolean): void {
  const { name } = clock.zone;
  const gathers = plan.stages.length > 1;
  if (!gathers || zonesUsed.values().every((zone) => zone === name)) return;
  if (!hasPipe) throw new WrongClock();
  if (zonesUsed.has(undefined))
    throw new RunError(
      `the log changes to or from summer time, and a pipe cannot be read again to see that from the start. Add --tz ${name}.`,
    );
}

/** The splits that were read right, and then one for the rest of each file. */
function resplit(splits: readonly Split[], { task, start, directive }: WrongStart): Split[] {
  const last = splits[task] as Split;
  const { input } = last;
  const rest = splits[task + 1]?.input === input ? [{ input, start, end: input.file.size, directive }] : [];
  let isSameTable = true;
  const later = splits
    .slice(task + 1)
    .filter((split) => split.start === 0)
    .map((split) => {
      isSameTable &&= split.input.continues === true;
      return { ...split, end: Math.max(split.end, split.input.file.size), ...(isSameTable && { directive }) };
    });
  return [...splits.slice(0, task), { ...last, end: start }, ...rest, ...later];
}

export async function scanPhase(
  runner: Runner,
  work: Work,
  allSplits: readonly Split[],
  bound: SkipBound,
  deliver: Deliver,
): Promise<{ ledger: Ledger; runs: StageRuns }> {
  const weight = allSplits.reduce(
    (sum, { input, start, end }) => sum + (input.isPlain ? end - start : input.file.size * PACKED_WEIGHT),
    0,
  );
  const options = {
    isLong: isLongScan(weight, allSplits.length),
    isMainOnly: allSplits.some(({ input }) => input.file.kind === 'pipe'),
  };
  let splits = allSplits;
  let delivered = 0;
  let clock: ClockState | undefined;
  for (;;) {
    const ledger = new Ledger(bound, new Clock({ ...work.settings, clock: clock ?? work.settings.clock }));
    const zonesUsed = new Set<string | undefined>();
    const listener: PhaseListener = {
      block: (block, task) => (task < delivered ? undefined : deliver(block)),
      done(task, tally, failure) {
        const split = splits[task] as Split;
        if (failure)
          throw errorOf(failure, failure.line === undefined ? '' : `${ledger.placeOf(split, failure.line)}: `);
        checkNextStart(splits, task, tally);
        ledger.add(split, tally, splits[task + 1]?.input !== split.input);
        zonesUsed.add(tally.clock?.hasMovedStarts ? undefined : tally.clock?.zone);
        if (!clock && task === splits.length - 1) checkClock(work, ledger.clock, zonesUsed, options.isMainOnly);
      },
    };
    if (work.plan.stages[0]?.source.kind !== 'scan') return { ledger, runs: new Map() };
    try {
      return {
        ledger,
        runs: await runner.runPhase({ kind: 'scan', stage: 0, tasks: splits, clock }, listener, options),
      };
    } catch (error) {
      // Tables already hold the misread lines, so the scan starts over; what it has delivered was right, and stands.
      if (error instanceof WrongStart) [splits, delivered] = [resplit(splits, error), error.task + 1];
      else if (error instanceof WrongClock) [clock, delivered] = [{ zone: ledger.clock.zone.name }, splits.length];
      else throw error;
    }
  }
}

export async function mergePhases(
  runner: Runner,
  { plan }: Work,
  scanned: StageRuns,
  rangeBytes: number,
  deliver: Deliver,
  ledger: Ledger,
): Promise<void> {
  const waiting = new Map(scanned);
  const clock = { zone: ledger.clock.zone.name };
  for (const [stage, { source }] of plan.stages.entries()) {
    if (source.kind === 'scan') continue;
    const runs = waiting.get(stage) ?? [];
    waiting.delete(stage);
    const isLong = runs.reduce((sum, { start, end }) => sum + end - start, 0) > LONG_MERGE_BYTES;
    const left = await runner.runPhase(
      { kind: 'merge', stage, tasks: keyRanges(source, runs, rangeBytes), clock },
      { block: deliver, done: (_task, tally) => ledger.addJobCounters(tally) },
      { isLong },
    );
    for (const [fed, all] of joinRuns([waiting, left])) waiting.set(fed, all);
  }
}
