// A run's two plans. The logical one has a tree of relations for each result. The physical one is those trees cut into
// stages at each operator that must see all of its input before it gives a row, and is what a task is sent.

import type { Expression } from './expression.ts';
import type { Aggregation, Filter, Mapper, Project, Reducer, Relation, Scan, Sort, Values } from './relation.ts';
import type { Column } from './values.ts';

/** How the rows of one result leave the run. */
export interface Output {
  readonly columns: readonly Column[];
  /** `input`: rows as they were read. `key`: grouped, by key. `total`: an order or a LIMIT holds over all rows. */
  readonly order: 'input' | 'key' | 'total';
  /** The columns that are group keys; their text picks a row's part file. */
  readonly keyColumns: readonly number[];
  /** An integer over the columns that picks the part file instead. */
  readonly partition?: Expression | undefined;
}

export interface LogicalPlan {
  readonly outputs: readonly Output[];
  /** For each output. */
  readonly roots: readonly Relation[];
  /** Whether a `*` stands for the log's columns. */
  readonly selectsAll?: boolean;
  /** Whether it passes over the records of a web server's JSON log that are no requests. */
  readonly requestsOnly?: boolean;
  /**
   * Whether it merges files by a sort on `latestTime`. One task must then read all of a file, and a run that follows
   * gives each row once, as soon as it has caught up.
   */
  readonly isTimeline?: boolean;
  /** The user's job whose functions the `map` and `reduce` operators call. */
  readonly job?: JobCode;
}

export type JobParameter = string | number | boolean;

export interface JobCode {
  /** As the user named it, for messages. */
  readonly file: string;
  /** One CommonJS text, which needs nothing but `logfold` and Node's own modules. */
  readonly code: string;
  readonly sourceMap: string;
  readonly params: Readonly<Record<string, JobParameter>>;
}

/** It breaks a pipeline: what flows into it becomes sorted runs, and merging those is the source of the next. */
export type Breaker = Aggregation | Sort | Reducer;

/** Operators through which batches stream. */
export interface Pipeline {
  readonly operators: readonly (Filter | Project)[];
  /** Set where a job's `map` takes the rows; the sink then gets what that emits. */
  readonly mapper?: Mapper | undefined;
  /** An output, or the breaker of a later stage. */
  readonly sink: { readonly kind: 'output' | 'stage'; readonly index: number };
}

/** A source of rows, which is read once for all of its pipelines. */
export interface Stage {
  readonly source: Scan | Values | Breaker;
  readonly pipelines: readonly Pipeline[];
}

export interface Plan extends Omit<LogicalPlan, 'roots'> {
  /** Each comes after those that feed it, and the scan is the first. */
  readonly stages: readonly Stage[];
  /** The scan's columns. */
  readonly scan: readonly Column[];
  /** Which of them is the records' time, if a condition drops those that have none. */
  readonly filteredTime?: number | undefined;
}

/** The stages whose breakers a stage feeds. */
export function fedBy({ pipelines }: Stage): number[] {
  return [...new Set(pipelines.flatMap(({ sink }) => (sink.kind === 'stage' ? sink.index : [])))];
}

/** Whether all the rows of a stage's breaker come from one other stage. */
export function isFedOnlyBy({ stages }: Plan, feeder: number, fed: number): boolean {
  return stages.every((stage, index) => fedBy(stage).includes(fed) === (index === feeder));
}
