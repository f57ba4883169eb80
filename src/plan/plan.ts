// A plan is one scan that feeds one or more chains of stages. It is plain data, so it can be sent to any task.
// The `column` expressions of a stage count into the output of the stage before it, or into the scan's columns.

import type { Expression } from './expression.ts';
import type { Column } from './values.ts';

/** What a planner may ask of the input. */
export interface Schema {
  /** The columns of `SELECT *`. */
  readonly columns: readonly Column[];
  /** Columns that must be named: `line`, `file` and the derived ones. */
  readonly extras: readonly Column[];
  /** Whether any other name may be asked for, as text: JSON and logfmt have keys that no sample shows. */
  readonly open: boolean;
  /** Whether records may have a time, even if no column shows it. */
  readonly hasTime?: boolean;
}

/** A name for the records' time that no log's own column `time` can take away. */
export const RECORD_TIME = '$time';

export function isRecordTime({ name, type }: Column): boolean {
  return type === 'time' && (name === RECORD_TIME || name.toLowerCase() === 'time');
}

export function hasColumn({ columns, extras }: Schema, name: string): boolean {
  return name === RECORD_TIME || [...columns, ...extras].some((column) => column.name === name);
}

export interface Plan {
  /** The columns that the scan must give, by their names in the schema. */
  readonly scan: readonly Column[];
  readonly chains: readonly Chain[];
  /** Whether a `*` stands for the log's columns. */
  readonly selectsAll?: boolean;
  /** Which of the scan's columns is the records' time, if a condition drops those that have none. */
  readonly filteredTime?: number | undefined;
  /** The user's job whose functions the `map` and `reduce` stages call. */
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

export interface Chain {
  readonly stages: readonly (Stage | MapStage | ReduceStage)[];
  /** The names and types of what the last stage gives. */
  readonly columns: readonly Column[];
  /** `input`: rows as they were read. `key`: grouped, by key. `total`: an ORDER BY or a LIMIT holds over all rows. */
  readonly order: 'input' | 'key' | 'total';
  /** The result columns that are group keys; their text picks a row's part file. */
  readonly keyColumns: readonly number[];
  /** An integer over the result's columns that picks the part file instead. */
  readonly partition?: Expression;
  /** An earlier chain with the same stages up to the first aggregate. The scan feeds only that one. */
  readonly sharesStartOf?: number | undefined;
}

export type Stage = FilterStage | ProjectStage | AggregateStage | SortStage;

export interface FilterStage {
  readonly kind: 'filter';
  readonly condition: Expression;
  /** Whether the scan's tally counts the rows that it leaves out. It must be the last filter of its segment. */
  readonly isCounted?: boolean;
}

export interface ProjectStage {
  readonly kind: 'project';
  readonly expressions: readonly Expression[];
}

/** Gives the keys and then the aggregates. With no key it gives one row, even of no input. */
export interface AggregateStage {
  readonly kind: 'aggregate';
  readonly keys: readonly Expression[];
  readonly aggregates: readonly Aggregate[];
  /** Whether groups must leave by key (ascending, NULL first). Any order is cheaper where a sort follows. */
  readonly ordered: boolean;
}

/**
 * Aggregates pass over NULL, so a FILTER is a CASE around the argument, and `count(*)` counts a constant.
 * The counts give integers, and the others their argument's type. `sum` takes an integer, interval, float or number,
 * and `quantileContinuous` a float.
 */
export type Aggregate =
  | { readonly kind: 'count' | 'countDistinct' | 'sum' | 'min' | 'max'; readonly argument: Expression }
  | {
      readonly kind: 'quantileDiscrete' | 'quantileContinuous';
      readonly argument: Expression;
      readonly fraction: number;
    };

/** A stable sort, and then a window of its rows. With no key it is a plain LIMIT. */
export interface SortStage {
  readonly kind: 'sort';
  readonly keys: readonly SortKey[];
  /** What the stage gives for each row. */
  readonly expressions: readonly Expression[];
  readonly offset: number;
  readonly limit?: number;
}

/** Calls a job's `map` on each row. A chain ends in this, or in this and a `reduce`. */
export interface MapStage {
  readonly kind: 'map';
  /** The names of the columns. Without them there is one column, and `map` gets its text. */
  readonly fields?: readonly string[] | undefined;
  readonly combines: boolean;
}

/** Sorts a job's pairs by key and then by their place in the input, and calls its `reduce` on each group. */
export interface ReduceStage {
  readonly kind: 'reduce';
  /** The first columns of the sort key. Records that agree on them are one group, and must meet in one task. */
  readonly groupKey: readonly ('text' | 'integer')[];
}

export interface SortKey {
  readonly expression: Expression;
  readonly descending: boolean;
  readonly nullsFirst: boolean;
}
