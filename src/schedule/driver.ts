// Takes a plan through its stages, on whichever runner: this machine's threads, a cluster, or logs that go on growing.

import type { Block } from '../exec/task.ts';
import type { ClockState } from '../plan/settings.ts';
import { keyRanges } from '../shuffle/key-ranges.ts';
import { joinRuns, type StageRuns } from '../shuffle/runs.ts';
import { Ledger, type SkipBound } from '../source/ledger.ts';
import type { Split } from '../source/splits.ts';
import type { Tally } from '../source/tally.ts';
import { Clock } from '../time/clock.ts';
import { errorOf } from './failure.ts';
import { checkClock, checkNextStart, resplit, WrongClock, WrongStart } from './guesses.ts';
import type { Interim, PhaseListener, Runner } from './runner.ts';
import { isLongScan, PACKED_WEIGHT, type Work } from './work.ts';

type Deliver = (block: Block) => void | Promise<void>;

interface Scanned {
  readonly ledger: Ledger;
  readonly runs: StageRuns;
}

const LONG_MERGE_BYTES = 16 << 20;

export class Driver {
  private readonly work: Work;
  private readonly bound: SkipBound;
  private readonly rangeBytes: number;
  private splits: readonly Split[];

  constructor(work: Work, splits: readonly Split[], bound: SkipBound, splitBytes: number) {
    this.work = work;
    this.splits = splits;
    this.bound = bound;
    this.rangeBytes = splitBytes / 2;
  }

  async scan(runner: Runner, deliver: Deliver): Promise<Scanned> {
    const { plan } = this.work;
    if (plan.stages[0]?.source.kind !== 'scan') return { ledger: this.newLedger(this.bound), runs: new Map() };
    const sizeOf = ({ input, start, end }: Split) => (input.isPlain ? end - start : input.file.size * PACKED_WEIGHT);
    const hasPipe = this.splits.some(({ input }) => input.file.kind === 'pipe');
    const options = { isLong: isLongScan(this.splits, sizeOf), isMainOnly: hasPipe };
    let delivered = 0;
    let clock: ClockState | undefined;
    for (;;) {
      const { splits } = this;
      const ledger = this.newLedger(this.bound, clock);
      const zonesUsed = new Set<string | undefined>();
      const listener: PhaseListener = {
        block: (block, task) => (task < delivered ? undefined : deliver(block)),
        done: (task, tally, failure, endsTask = true) => {
          if (failure)
            throw errorOf(
              failure,
              failure.line === undefined ? '' : `${ledger.placeOf(splits[task] as Split, failure.line)}: `,
            );
          if (endsTask) checkNextStart(splits, task, tally);
          this.account(ledger, task, tally, endsTask);
          zonesUsed.add(tally.clock?.hasMovedStarts ? undefined : tally.clock?.zone);
          if (!clock && endsTask && task === splits.length - 1)
            checkClock(plan, ledger.clock, zonesUsed, !hasPipe && !runner.readsOnce);
        },
        interim: (tallies) => this.interim(tallies),
      };
      try {
        return {
          ledger,
          runs: await runner.runPhase({ kind: 'scan', stage: 0, tasks: splits, clock }, listener, options),
        };
      } catch (error) {
        // Tables already hold the misread lines, so the scan starts over; what it has delivered was right, and stands.
        if (error instanceof WrongStart) [this.splits, delivered] = [resplit(splits, error), error.task + 1];
        else if (error instanceof WrongClock) [clock, delivered] = [{ zone: ledger.clock.zone.name }, splits.length];
        else throw error;
      }
    }
  }

  /** Runs the stages after the scan. Each merges the runs that earlier ones have left it, in ranges of keys. */
  async merge(runner: Runner, { ledger, runs }: Scanned, deliver: Deliver): Promise<void> {
    const clock = { zone: ledger.clock.zone.name };
    const listener: PhaseListener = { block: deliver, done: (_task, tally) => ledger.addJobCounters(tally) };
    let waiting = runs;
    for (const [stage, { source }] of this.work.plan.stages.entries()) {
      if (source.kind === 'scan') continue;
      const own = waiting.get(stage) ?? [];
      const isLong = own.reduce((sum, { start, end }) => sum + end - start, 0) > LONG_MERGE_BYTES;
      const tasks = keyRanges(source, own, this.rangeBytes);
      const left = await runner.runPhase({ kind: 'merge', stage, tasks, clock }, listener, { isLong });
      waiting = joinRuns([new Map(waiting.entries().filter(([later]) => later > stage)), left]);
    }
  }

  private interim(tallies: readonly Tally[]): Interim {
    // One odd line may be all that a file has so far, so shares are judged only at the end.
    const ledger = this.newLedger('lines' in this.bound ? this.bound : { share: 1 });
    for (const [task, tally] of tallies.entries()) this.account(ledger, task, tally);
    return {
      counters: ledger.counters(0),
      merge: (runner, runs, deliver) => this.merge(runner, { ledger, runs }, deliver),
    };
  }

  private newLedger(bound: SkipBound, clock = this.work.settings.clock): Ledger {
    return new Ledger(bound, new Clock({ ...this.work.settings, clock }));
  }

  private account(ledger: Ledger, task: number, tally: Tally, endsTask = true): void {
    const split = this.splits[task] as Split;
    ledger.add(split, tally, endsTask && this.splits[task + 1]?.input !== split.input);
  }
}
