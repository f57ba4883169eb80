// A user's job as a plan: the scan and the filters of a query, and then the job's map and its reduce.

import { UsageError } from '../base/errors.ts';
import { bundleJob } from '../mapreduce/bundle-job.ts';
import { groupParts } from '../mapreduce/check-job.ts';
import type { Job } from '../mapreduce/define-job.ts';
import { LoadedJob } from '../mapreduce/loaded-job.ts';
import { outputTypes } from '../mapreduce/outputs.ts';
import type { JobCode, LogicalPlan } from '../plan/plan.ts';
import type { Relation } from '../plan/relation.ts';
import type { Schema } from '../plan/schema.ts';
import type { Column } from '../plan/values.ts';
import type { Program } from '../session/request.ts';
import { EVERY_LINE } from '../source/open-source.ts';
import { quotedName } from '../sql/parse/lexer.ts';
import { type PlanOptions, planQuery } from '../sql/plan-query.ts';
import { checkInputsAreSafe } from './check-outputs.ts';

/**
 * Only running a job tells which fields it reads, so it is offered all, and none is computed until it is read. But
 * templates must be learned beforehand, so they are only for a job whose code names them.
 */
function fieldsOf({ fields = [] }: Job, { code }: JobCode, { columns, extras }: Schema): string[] {
  const offered = extras.filter(({ name }) => name !== 'template' || /\btemplate\b/.test(code));
  return [...new Set([...[...columns, ...offered].map(({ name }) => name), ...fields])];
}

function columnsOf(job: Job): Column[] {
  const { key, value } = outputTypes(job);
  const keys = key.columns('key');
  const isTaken = (wanted: string) => keys.some(({ name }) => name === wanted);
  const values = value
    .columns('value')
    .map(({ name, type }) => ({ name: isTaken(name) ? `value.${name}` : name, type }));
  return [...keys, ...values];
}

function planJob(job: Job, code: JobCode, schema: Schema, options: PlanOptions): LogicalPlan {
  if (options.partitionBy !== undefined)
    throw new UsageError('--partition-by is for queries. Give the job a partition(key, reducers) function.');
  const fields = job.format && fieldsOf(job, code, schema);
  const list = (fields ?? ['line']).map(quotedName);
  const { roots } = planQuery(`SELECT ${list.join(', ')} FROM log`, schema, options);
  const pairs: Relation = { kind: 'map', fields, combines: Boolean(job.combine), input: roots[0] as Relation };
  const parts = job.reduce && job.key.parts.slice(0, groupParts(job));
  const groupKey = parts?.map((part) => (part === 'text' ? 'text' : 'integer'));
  return {
    roots: [groupKey ? { kind: 'reduce', groupKey, input: pairs } : pairs],
    outputs: [{ columns: columnsOf(job), order: job.reduce ? 'key' : 'input', keyColumns: [] }],
    requestsOnly: job.format === 'access',
    job: code,
  };
}

export async function jobProgram(
  file: string,
  {
    params = {},
    output,
    rejects,
    countersFile,
  }: Partial<Pick<JobCode, 'params'> & Record<'output' | 'rejects' | 'countersFile', string>>,
): Promise<Program> {
  const { sources, ...bundle } = await bundleJob(file);
  checkInputsAreSafe(
    { 'the output': output, '--counters': countersFile, '--rejects': rejects },
    sources.map((path) => ({ path, named: true })),
  );
  const code = { ...bundle, params };
  const job = LoadedJob.from(code).definition;
  return {
    needed: job.format ?? EVERY_LINE,
    plan: ({ schema }, options) => planJob(job, code, schema, options),
    isJob: true,
  };
}
