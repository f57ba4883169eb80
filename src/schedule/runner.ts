// Where tasks run. A runner knows nothing of what they compute.

import type { Block } from '../exec/task.ts';
import type { StageRuns } from '../shuffle/runs.ts';
import type { Counters } from '../source/counters.ts';
import type { Tally } from '../source/tally.ts';
import type { Failure } from './failure.ts';
import type { Phase } from './work.ts';

export interface PhaseListener {
  /** The runner waits for this, and holds the threads back meanwhile. */
  block(block: Block, task: number): void | Promise<void>;
  /** Told of each task or segment of one that ends, also if it fails. It may throw to end the phase. */
  done?(task: number, tally: Tally, failure: Failure | undefined, endsTask?: boolean): void;
  /** For a scan that goes on: what its tasks' tallies come to so far. It throws where they are past a bound. */
  interim?(tallies: readonly Tally[]): Interim;
}

export interface Interim {
  readonly counters: Counters;
  /** Gives the result as it stands, from the runs so far. */
  merge(runner: Runner, runs: StageRuns, deliver: (block: Block) => void | Promise<void>): Promise<void>;
}

export interface PhaseOptions {
  /** Whether the phase is known to be long enough to pay for the start of workers. */
  readonly isLong: boolean;
  /** Whether only the main thread can open its input. */
  readonly isMainOnly?: boolean;
}

export interface Runner {
  /** How many bytes of input the current phase has read. */
  readonly bytesRead: number;
  /** Whether its scan cannot start over. */
  readonly readsOnce?: boolean;
  /** Tells the listener of the tasks in their order. Gives the runs that they have left. */
  runPhase(phase: Phase, listener: PhaseListener, options: PhaseOptions): Promise<StageRuns>;
  /** Makes the phase at hand, and any later one, throw. */
  abort(reason: unknown): void;
  close(): void | Promise<void>;
}
