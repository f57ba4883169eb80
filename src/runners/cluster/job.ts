// The plain data that passes between the client and the tasks of one job on a cluster.
//
// A job runs one phase in its map tasks, each of which takes some of the phase's tasks in a row. After a scan, its
// reducers merge the stages that only the scan feeds: reducer N takes the Nth range of keys.

import type { Block } from '../../exec/task.ts';
import type { Failure } from '../../schedule/failure.ts';
import type { Phase, Work } from '../../schedule/work.ts';
import type { StageRuns } from '../../shuffle/runs.ts';
import type { Tally } from '../../source/tally.ts';

/** The names of the files that are shipped to each task's folder. */
export const SHIPPED = {
  start: 'logfold-start.cjs',
  task: 'logfold-task.cjs',
  job: 'logfold-job.json',
  node: 'logfold-node',
  geo: 'logfold-geo',
};

export interface ClusterJob {
  readonly work: Work;
  readonly phase: Phase;
  /** The first of the phase's tasks for each map task, and then their number. */
  readonly starts: readonly number[];
  /** For each stage that the reducers merge, the first key of each one's range. */
  readonly lowers: ReadonlyMap<number, readonly string[]>;
  /** Of the inputs and of the files that hold runs, by their paths. */
  readonly uris: ReadonlyMap<string, string>;
  /** Whether rows stay on the cluster, as pieces of part files. */
  readonly keepsParts: boolean;
  /** Whether an earlier task may make a failure moot, so that a task reports it and leaves the client to judge. */
  readonly defersFailures: boolean;
  /** Those of the user's counters that the cluster shows too. */
  readonly shownCounters: readonly string[];
}

/** A block whose data is a stretch of its task's data file. */
export interface StoredBlock {
  readonly block: Block;
  readonly start: number;
  readonly end: number;
}

export interface TaskOutcome {
  readonly task: number;
  readonly blocks: StoredBlock[];
  readonly tally: Tally;
  failure?: Failure;
  /** Whether no later task is needed. */
  suffices?: boolean;
}

export interface PhaseReport {
  readonly stage: number;
  readonly outcomes: readonly TaskOutcome[];
  /** They lie in the data file. */
  readonly runs: StageRuns;
}

export interface TaskReport {
  /** How the names of the attempt's files start. */
  readonly attempt: string;
  /** A map task has one. A reducer has one for each stage that it has a range of. */
  readonly phases: readonly PhaseReport[];
  /** The parts for which it left a file. */
  readonly parts: readonly number[];
}

export const reducersOf = ({ lowers }: ClusterJob) => Math.max(0, ...lowers.values().map(({ length }) => length));
export const dataFile = (attempt: string) => `${attempt}.data`;
export const partFile = (attempt: string, part: number) => `${attempt}.part-${part}`;
