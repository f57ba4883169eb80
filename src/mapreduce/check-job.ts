// A job runs without a type check, so what the compiler would have refused is refused here.

import { UsageError } from '../base/errors.ts';
import { nearest } from '../base/nearest.ts';
import type { JobCode, JobParameter } from '../plan/plan.ts';
import type { Job, Params } from './define-job.ts';
import { isWritable, shown, type WritableComparable } from './writables/writables.ts';

const STEPS = ['map', 'combine', 'reduce', 'partition'] as const;
const SETTINGS = [...STEPS, 'key', 'value', 'output', 'format', 'fields', 'params', 'groupBy'];

function keyFields({ key }: Job): [string, WritableComparable<unknown>][] {
  return Object.entries((key as { fields?: Record<string, WritableComparable<unknown>> }).fields ?? {});
}

function groupNames({ groupBy }: Job): string[] {
  return [groupBy ?? []].flat();
}

/** How many of the key's first parts make a group. */
export function groupParts(job: Job): number {
  if (job.groupBy === undefined) return job.key.parts.length;
  return keyFields(job)
    .slice(0, groupNames(job).length)
    .reduce((sum, [, type]) => sum + type.parts.length, 0);
}

function faultOf(job: Job): string | undefined {
  if (typeof job !== 'object' || job === null) return 'it exports no job. Write: export default defineJob({ … })';
  const unknown = Object.keys(job).find((name) => !SETTINGS.includes(name));
  if (unknown) {
    const meant = nearest(unknown, SETTINGS);
    return `a job has no '${unknown}'. ${meant ? `Did you mean '${meant}'?` : `It takes ${SETTINGS.join(', ')}.`}`;
  }
  const { key, value, output = { key, value } } = job;
  for (const [name, type] of Object.entries({ key, value, 'output.key': output.key, 'output.value': output.value })) {
    if (!isWritable(type)) return `${name} must be a type from logfold, such as text or long, not ${shown(type)}.`;
  }
  for (const step of STEPS) {
    if (job[step] === undefined && step !== 'map') continue;
    if (typeof job[step] !== 'function') return `${step} must be a function.`;
    if (Symbol.toStringTag in job[step]) return `${step} must be a plain function, not async and not a generator.`;
  }
  if (job.fields && !(Array.isArray(job.fields) && job.format)) return 'fields is a list of names, and needs a format.';
  if (!job.reduce) {
    const needless = (['combine', 'partition', 'groupBy', 'output'] as const).find((name) => job[name]);
    return needless && `${needless} needs a reduce.`;
  }
  if (!key.parts) return 'an array cannot be part of a key. Use a record, or join its items into text.';
  const fields = keyFields(job);
  if (groupNames(job).some((name, index) => fields[index]?.[0] !== name))
    return 'groupBy must name the first fields of a record key, in their order.';
  return undefined;
}

export function checkJob(exported: unknown, file: string): Job {
  const fault = faultOf(exported as Job);
  if (fault) throw new UsageError(`${file}: ${fault}`);
  return exported as Job;
}

function asTypeOf(example: JobParameter | undefined, name: string, given: JobParameter): JobParameter {
  const text = String(given);
  if (typeof example === 'number') {
    if (text.trim() !== '' && Number.isFinite(Number(text))) return Number(text);
  } else if (typeof example === 'boolean') {
    if (text === 'true' || text === 'false') return text === 'true';
  } else {
    return text;
  }
  const wanted = typeof example === 'number' ? 'a number' : 'true or false';
  throw new UsageError(`the parameter ${name} takes ${wanted}, not '${text}'.`);
}

/** A job that declares no parameters takes any, as text. */
export function paramsOf({ params: defaults }: Job, { params, file }: JobCode): Params {
  const given = Object.entries(params).map(([name, value]) => {
    if (defaults && !Object.hasOwn(defaults, name))
      throw new UsageError(`${file} has no parameter '${name}'. It has: ${Object.keys(defaults).join(', ')}.`);
    return [name, asTypeOf(defaults?.[name], name, value)];
  });
  return Object.freeze({ ...defaults, ...Object.fromEntries(given) });
}
