// What a scan's tasks take for granted, since they start side by side, and what to do when that turns out wrong.

import { RunError } from '../base/errors.ts';
import type { Plan } from '../plan/plan.ts';
import type { Split } from '../source/splits.ts';
import type { Tally } from '../source/tally.ts';
import { displayName } from '../storage/input-file.ts';
import type { Clock } from '../time/clock.ts';

/** The split after a task's began on a wrong guess, so its lines were misread. */
export class WrongStart extends Error {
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
export function checkNextStart(splits: readonly Split[], task: number, { overranTo, directive }: Tally): void {
  const { input, end } = splits[task] as Split;
  const next = splits[task + 1];
  const goesOn = next?.input === input || next?.input.setup.continues;
  const hasOtherFields = directive !== undefined && goesOn && next?.directive !== directive;
  if (hasOtherFields && splits.some(({ input }) => input.file.kind === 'pipe')) {
    throw new RunError(
      `the header changes within ${displayName(input.file)}, and a pipe cannot be read again. Join the parts with cat.`,
    );
  }
  if (overranTo !== undefined || hasOtherFields) throw new WrongStart(task, overranTo ?? end, directive);
}

/** Rows were gathered on another clock than the log turned out to have. */
export class WrongClock extends Error {}

/** `zonesUsed` has each task's last zone, or undefined for a task that had cut times into periods before its clock moved. */
export function checkClock(
  plan: Plan,
  clock: Clock,
  zonesUsed: ReadonlySet<string | undefined>,
  canRepeat: boolean,
): void {
  const { name } = clock.zone;
  const gathers = plan.stages.length > 1;
  if (!gathers || zonesUsed.values().every((zone) => zone === name)) return;
  if (canRepeat) throw new WrongClock();
  if (zonesUsed.has(undefined))
    throw new RunError(
      `the log changes to or from summer time, and a pipe or a followed log cannot be read again to see that from the start. Add --tz ${name}.`,
    );
}

/** The splits that were read right, and then one for the rest of each file. */
export function resplit(splits: readonly Split[], { task, start, directive }: WrongStart): Split[] {
  const last = splits[task] as Split;
  const { input } = last;
  const rest =
    splits[task + 1]?.input === input ? [{ input, start, end: input.file.size, directive, isStartKnown: true }] : [];
  let isSameTable = true;
  const later = splits
    .slice(task + 1)
    .filter((split) => split.start === 0)
    .map((split) => {
      isSameTable &&= split.input.setup.continues === true;
      return { ...split, end: Math.max(split.end, split.input.file.size), ...(isSameTable && { directive }) };
    });
  return [...splits.slice(0, task), { ...last, end: start, isEndKnown: true }, ...rest, ...later];
}
