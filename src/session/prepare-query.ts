// From a program and an open source to a query that is ready to run.

import { UsageError } from '../base/errors.ts';
import { withSummedLists } from '../formats/columns/time-lists.ts';
import { FIND_TEMPLATE } from '../functions/templates/functions.ts';
import type { Result } from '../output/result.ts';
import type { Output, Plan } from '../plan/plan.ts';
import { hasColumn, isRecordTime, RECORD_LEVEL } from '../plan/schema.ts';
import type { Settings } from '../plan/settings.ts';
import { functionsIn, partsOf } from '../plan/walk.ts';
import type { ThreadPool } from '../runners/threads/pool.ts';
import { cutStages } from '../schedule/cut-stages.ts';
import { isLongScan, type Work } from '../schedule/work.ts';
import type { Counters } from '../source/counters.ts';
import { withColumnFound, withColumnsFound } from '../source/find-columns.ts';
import { withoutOldFiles } from '../source/old-files.ts';
import { readingOf, type Source } from '../source/open-source.ts';
import { withProbedClock } from '../source/sampling/find-clock.ts';
import type { Search } from '../source/sampling/later-lines.ts';
import { settleSource } from '../source/settle-source.ts';
import { splitSizeOf, splitsOf } from '../source/splits.ts';
import { needsWholeFiles, type ScanSetup } from '../source/text/scan-setup.ts';
import { timeOfOption } from '../sql/bind/options.ts';
import { type InputFile, outermost } from '../storage/input-file.ts';
import { noticesBefore } from './notices.ts';
import type { Program, Request } from './request.ts';
import { runQuery } from './run-query.ts';

/** It can be run once. Disposing of it lets go of its input, for a query that will not be run after all. */
export interface PreparedQuery extends Result<Counters>, Disposable {
  /** All the files that it reads, or has reason to pass over. */
  readonly inputs: readonly Pick<InputFile, 'path' | 'named' | 'local'>[];
}

function checkParts({ order }: Output, { parts = 1, clauses }: Request): void {
  if (parts > 1 && order === 'total')
    throw new UsageError('ORDER BY, LIMIT and UNION ALL order all rows, so they allow only --reducers 1.');
  if (parts === 1 && clauses.partitionBy !== undefined)
    throw new UsageError('--partition-by needs --reducers N, the number of parts that it picks from.');
}

/** Whether the run may leave some of its input unread. */
function mayReadPart(plan: Plan, { schema }: Source, { readsAll }: Request): boolean {
  // Only the whole input can tell whether any record has a key that no sample showed.
  return !readsAll && plan.scan.every(({ name }) => hasColumn(schema, name));
}

/** The source as far as this run reads it. Its format and its columns are still those of all files. */
async function sourceToRead(source: Source, plan: Plan, request: Request): Promise<Source> {
  const { since } = request.clauses;
  const { settings, layouts } = source;
  // An old file that is followed may grow again, and one that no sample showed a request in may be the one that has them.
  const needsAll = request.following || layouts.some(({ isWebLog, isDoubtful }) => isWebLog && isDoubtful);
  if (since === undefined || plan.scan.length === 0 || needsAll || !mayReadPart(plan, source, request)) return source;
  return withoutOldFiles(source, timeOfOption('--since', since, settings));
}

/** Only a run that uses the records' times lets them move its clock. */
async function withClockFor({ scan, job, filteredTime }: Plan, { files, settings }: Source): Promise<Settings> {
  // A job's code gets instants, which no clock changes.
  const usesClock = job ? filteredTime !== undefined : scan.some(isRecordTime);
  if (!usesClock) return { ...settings, clock: { zone: settings.clock.zone } };
  return isLongScan(files, ({ file }) => file.size) ? withProbedClock(settings, files) : settings;
}

function scanSetupOf(plan: Plan, source: Source, request: Request): ScanSetup {
  const { schema, layouts, options } = source;
  const used = new Set(plan.scan.map(({ name }) => name));
  return {
    readings: layouts.map((layout) => readingOf(layout, plan, options)),
    filteredLevel:
      request.clauses.level === undefined ? undefined : plan.scan.findIndex(({ name }) => name === RECORD_LEVEL),
    encoding: options.encoding,
    keepsRejects: request.rejects !== undefined,
    mayStopEarly: mayReadPart(plan, source, request),
    watchesKeys: schema.open && plan.selectsAll === true && schema.columns.every(({ name }) => used.has(name)),
    chunkBytes: request.budget.chunkBytes,
    mostWindowBytes: request.budget.mostWindowBytes,
  };
}

function unlessRefused(fault: unknown): undefined {
  if (!(fault instanceof UsageError)) throw fault;
}

/** A query that is refused may name columns that only lines past the samples have. */
async function firstPlan(
  sampled: Source,
  planFor: (source: Source) => Promise<Plan>,
  how: Search,
): Promise<[Source, Plan]> {
  const planOn = (source: Source) => planFor(source).catch(unlessRefused);
  const plan = await planOn(sampled);
  if (plan) return [sampled, plan];
  const found = await withColumnsFound(sampled, planOn, how);
  return [found, await planFor(found)];
}

async function withTemplates(source: Source, pool: ThreadPool, request: Request, holds: DisposableStack) {
  const { learnFirst } = await import('./learn-templates.ts');
  const prepare = (program: Program, texts: Source, asked: Request) =>
    prepareQuery(program, texts, pool, asked, new DisposableStack());
  return await learnFirst(source, request, prepare, holds);
}

/** The query takes over `holds`, and disposes of them when it has run. */
export async function prepareQuery(
  program: Program,
  sampled: Source,
  pool: ThreadPool,
  request: Request,
  holds: DisposableStack,
): Promise<PreparedQuery> {
  const { budget, clauses } = request;
  const now = Date.now() * 1000;
  const planFor = async (source: Source) =>
    cutStages(withSummedLists(await program.plan(source, { ...clauses, settings: { ...source.settings, now } })));
  const how = { onlyProbes: Boolean(request.cluster), signal: request.watcher.signal };
  const { optionalColumn } = program;
  const probed = optionalColumn
    ? await withColumnFound(sampled, optionalColumn, { ...how, onlyProbes: true })
    : sampled;
  const [found, draft] = await firstPlan(probed, planFor, how);
  const settled = await settleSource(found, draft, how);
  const plan = settled === found ? draft : await planFor(settled);
  const output = plan.outputs[0] as Output;
  checkParts(output, request);
  const source = await sourceToRead({ ...settled, settings: { ...settled.settings, now } }, plan, request);
  const settings = await withClockFor(plan, source);
  for (const notice of noticesBefore(settled, plan)) request.watcher.onNotice(notice);
  const scan = scanSetupOf(plan, source, request);
  const planParts = partsOf({ plan, scan, settings });
  const shareOut = budget.sharesFor({ plan, settings }, planParts, source);
  const usesTemplates = functionsIn(planParts).has(FIND_TEMPLATE);
  const held = holds.move();
  return {
    columns: output.columns,
    order: output.order,
    writerBytes: budget.writerBytes,
    inputs: [
      ...[...settled.files, ...settled.copies].map(({ file }) => outermost(file)),
      ...(settings.geo === undefined ? [] : [{ path: settings.geo, named: true }]),
    ],
    [Symbol.dispose]: () => held.dispose(),
    async run(encoding, deliver, { runsAhead } = { runsAhead: encoding !== 'columns' }) {
      using _held = held;
      const {
        templates,
        pipes = source.pipes,
        watcher = request.watcher,
      } = usesTemplates ? await withTemplates(settled, pool, request, held) : {};
      const { threads, threadBytes } = shareOut(encoding);
      // Rows in input order have no key, and go to one part unless the user picks.
      const parts = output.order === 'input' && clauses.partitionBy === undefined ? 1 : request.parts;
      const work: Work = {
        plan,
        settings: { ...settings, templates },
        scan,
        encoding,
        parts,
        threadBytes,
        runsAhead,
        runsAreCheap: !request.cluster,
      };
      // A followed log is one task, which does not end.
      const fixedSize = request.following || needsWholeFiles(plan, scan) ? Number.POSITIVE_INFINITY : budget.splitBytes;
      const splits = splitsOf(
        source.files,
        source.layouts,
        fixedSize ? () => fixedSize : splitSizeOf(plan, source.files, threads, scan.keepsRejects),
      );
      return await runQuery(
        { program, source: { ...source, pipes }, request: { ...request, watcher }, work, splits, threads, pool },
        deliver,
      );
    },
  };
}
