// From SQL and options to a query that is ready to run. The command and the library both come through here.

import { withClusterDefaults } from '../api/cluster-options.ts';
import type { Counters } from '../api/options.ts';
import { UsageError } from '../base/errors.ts';
import { withSummedLists } from '../formats/columns/time-lists.ts';
import { bindLayout } from '../formats/schema.ts';
import { countingLeftOut, type PageViewJob } from '../jobs/page-views.ts';
import type { Result } from '../output/result.ts';
import type { StagedJobFolder } from '../output/staged-folder.ts';
import type { LogicalPlan, Output, Plan } from '../plan/plan.ts';
import { hasColumn, isRecordTime, type Schema } from '../plan/schema.ts';
import type { Settings } from '../plan/settings.ts';
import { isLongScan } from '../runners/threads/start-thread.ts';
import { cutStages } from '../schedule/cut-stages.ts';
import type { Encoding, RowBlock, Work } from '../schedule/work.ts';
import { adviceOn } from '../source/advice.ts';
import { skipBoundOf } from '../source/ledger.ts';
import { type Survey, type SurveyOptions, survey } from '../source/open-source.ts';
import { withProbedClock } from '../source/sampling/find-clock.ts';
import { splitSizeOf, splitsOf } from '../source/splits.ts';
import { type PlanOptions, planQuery } from '../sql/plan-query.ts';
import type { InputFile } from '../storage/input-file.ts';
import { checkRoom, memoryOf, mostWindowBytesOf, planBytesOf, resourcesOf } from './budget.ts';
import { runWork } from './run-query.ts';

export interface PrepareOptions extends SurveyOptions {
  readonly reducers?: number;
  readonly partitionBy?: string;
  /** Where the rows go, if a cluster's tasks can put them there themselves. */
  readonly remoteFolder?: StagedJobFolder | undefined;
  /** Told of a cluster's jobs, in place of `onNotice`. */
  readonly onJobNotice?: (message: string) => void;
  /** Whether to pass over the records of a web server's JSON log that are no requests. */
  readonly requestsOnly?: boolean;
  readonly pageViews?: PageViewJob;
}

/** What a run computes, where that is not a SQL text. */
export interface Program {
  survey(options: SurveyOptions): Promise<Survey>;
  plan(schema: Schema, options: PlanOptions): LogicalPlan;
  readonly requestsOnly: boolean;
  /** A job's threads have heaps of their own size, and so cannot start before it is planned. */
  readonly isJob?: boolean;
}

/** It can be run once. */
export interface PreparedQuery extends Result<Counters> {
  readonly inputs: readonly InputFile[];
  /** Lets go of the pipes, for a query that will not be run after all. */
  close(): void;
}

function checkParts({ order }: Output, { reducers = 1, partitionBy }: PrepareOptions): void {
  if (reducers > 1 && order === 'total')
    throw new UsageError('ORDER BY and LIMIT hold over all rows, so they allow only --reducers 1.');
  if (reducers === 1 && partitionBy !== undefined)
    throw new UsageError('--partition-by needs --reducers N, the number of parts that it picks from.');
}

/** Only a run that uses the records' times lets them move its clock. */
async function settingsFor({ scan, job, filteredTime }: Plan, { settings, files }: Survey): Promise<Settings> {
  // A job's code gets instants, which no clock changes.
  const usesClock = job ? filteredTime !== undefined : scan.some(isRecordTime);
  if (!usesClock) return { ...settings, clock: { zone: settings.clock.zone } };
  const bytes = files.reduce((sum, { file }) => sum + file.size, 0);
  return isLongScan(bytes, files.length) ? withProbedClock(settings, files) : settings;
}

export async function prepareQuery(source: string | Program, given: PrepareOptions): Promise<PreparedQuery> {
  const options = withClusterDefaults(given);
  const [sql, program] = typeof source === 'object' ? ['', source] : [source, undefined];
  const { writerBytes, chunkBytes, splitBytes, threads: mostThreads } = resourcesOf(options);
  const bound = skipBoundOf(options.maxSkipped);
  // Under a given limit, only the plan tells whether there is room for a second thread.
  const expectsWorkers = mostThreads > 1 && options.memory === undefined && !program?.isJob && !options.following;
  const surveyed = await (program?.survey ?? survey)({ ...options, expectsWorkers });
  const { files, schema } = surveyed;
  try {
    const { where, since, until, partitionBy } = options;
    const planOptions = { settings: surveyed.settings, where, since, until, partitionBy };
    const plan = cutStages(
      withSummedLists(
        options.pageViews && files.some(({ layout }) => layout.isWebLog)
          ? countingLeftOut(planQuery(sql, schema, planOptions))
          : (program?.plan(schema, planOptions) ?? planQuery(options.pageViews?.otherSql ?? sql, schema, planOptions)),
      ),
    );
    const output = plan.outputs[0] as Output;
    checkParts(output, options);
    const settings = await settingsFor(plan, surveyed);
    const used = plan.scan.map(({ name }) => name);
    for (const message of adviceOn(surveyed, options)) options.onNotice?.(message);
    const layouts = [...new Set(files.map(({ layout }) => layout))];
    const requestsOnly = (program ?? options).requestsOnly === true || options.formats?.includes('access') === true;
    // Only the whole input can tell whether any record has such a key.
    const namesUnknownKey = used.some((name) => !hasColumn(schema, name));
    const readings = layouts.map((layout) => bindLayout(layout, plan.scan, requestsOnly));
    const planBytes = planBytesOf({ plan, readings });
    checkRoom(
      memoryOf(options),
      surveyed.heldBytes + planBytes,
      'hold this query',
      'use fewer columns and expressions',
    );
    const windowBytes = files.reduce((most, file) => Math.max(most, file.windowBytes), 0);
    const run = (encoding: Encoding, deliver: (block: RowBlock) => void | Promise<void>) => {
      const { threads, threadBytes } = resourcesOf(
        options,
        { plan, readings, encoding, surveyed, planBytes },
        windowBytes,
      );
      const keepsRejects = options.rejects !== undefined;
      const splitSize = options.splitBytes ? () => splitBytes : splitSizeOf(plan, files, threads, keepsRejects);
      const splits = splitsOf(files, layouts, splitSize);
      const work: Work = {
        plan,
        settings,
        readings,
        encoding,
        // Rows in input order have no key, and go to one part unless the user picks.
        parts: output.order === 'input' && partitionBy === undefined ? 1 : options.reducers,
        inputEncoding: surveyed.encoding,
        keepsRejects,
        mayStopEarly:
          !options.counters && options.rejects === undefined && options.maxSkipped === undefined && !namesUnknownKey,
        watchesKeys: schema.open && plan.selectsAll === true && schema.columns.every(({ name }) => used.includes(name)),
        chunkBytes,
        threadBytes,
        mostWindowBytes: mostWindowBytesOf(options),
        runsAreCheap: (options.on ?? 'local') === 'local',
      };
      return runWork({ work, surveyed, splits, threads, splitBytes, bound }, options, deliver);
    };
    return {
      columns: output.columns,
      order: output.order,
      writerBytes,
      inputs: [...files, ...surveyed.copies].map(({ file }) => file),
      close: surveyed.close,
      run,
    };
  } catch (error) {
    surveyed.close();
    throw error;
  }
}
