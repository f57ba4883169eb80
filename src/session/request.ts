// What one run is asked for, once the library has checked and resolved its options.

import type { KeepAlive } from '../base/keep-alive.ts';
import type { StagedJobFolder } from '../output/staged-folder.ts';
import type { LogicalPlan } from '../plan/plan.ts';
import type { Schema } from '../plan/schema.ts';
import type { ClusterOptions } from '../runners/cluster/options.ts';
import type { Following } from '../runners/follow/follow-runner.ts';
import type { Progress } from '../source/counters.ts';
import type { Ledger, SkipBound } from '../source/ledger.ts';
import type { Source, SourceOptions } from '../source/open-source.ts';
import { type PlanOptions, planQuery } from '../sql/plan-query.ts';
import type { Budget } from './budget.ts';

/** What a run computes: a query, a built-in job, a report's panels or a user's job. */
export interface Program extends Pick<SourceOptions, 'needed'> {
  plan(source: Source, options: PlanOptions): LogicalPlan | Promise<LogicalPlan>;
  /** A column that it uses if there is one. Where no sample has that, a few later places are looked at. */
  readonly optionalColumn?: string;
  /** What it has to tell once all is read. */
  noticeOn?(ledger: Ledger): string | undefined;
  /** A job's threads have heaps of their own size, and so cannot start before it is planned. */
  readonly isJob?: boolean;
}

export function sqlProgram(sql: string | ((schema: Schema) => string)): Program {
  return { plan: ({ schema }, options) => planQuery(typeof sql === 'string' ? sql : sql(schema), schema, options) };
}

/** Whoever waits for a run. */
export interface Watcher {
  readonly signal?: AbortSignal | undefined;
  onNotice(message: string): void;
  /** Told of a cluster's jobs. */
  onJobNotice(message: string): void;
  readonly onProgress?: ((progress: Progress) => void) | undefined;
  /** For a run that nobody may be waiting for. */
  readonly keepAlive?: KeepAlive | undefined;
}

export interface Request {
  readonly clauses: Omit<PlanOptions, 'settings'>;
  readonly bound: SkipBound;
  /** Whether the user has set it. */
  readonly hasBound: boolean;
  /** A file for the skipped lines. */
  readonly rejects: string | undefined;
  /** Whether every line must be accounted for, even past a LIMIT or in a file that is older than --since. */
  readonly readsAll: boolean;
  readonly budget: Budget;
  /** How many part files the rows go to, where they do. */
  readonly parts: number | undefined;
  /** Where the rows go, if a cluster's tasks can put them there themselves. */
  readonly remoteFolder: StagedJobFolder | undefined;
  /** With neither, the run is on this machine's threads, and ends with its input. */
  readonly cluster: ClusterOptions | undefined;
  readonly following: Following | undefined;
  readonly watcher: Watcher;
}
