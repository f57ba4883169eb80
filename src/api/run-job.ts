import { fileURLToPath } from 'node:url';
import { UsageError } from '../base/errors.ts';
import type { JobParameter } from '../plan/plan.ts';
import type { Counters } from '../source/counters.ts';
import { checkOptions } from './check-options.ts';
import type { QueryOptions } from './options.ts';
import { noting, prepareAlone } from './prepare.ts';
import { collectRows, type Row } from './query.ts';
import { runIntoFile, runIntoFolder, type WriteJobFolderOptions, type WriteResultOptions } from './write-result.ts';

export interface JobOptions
  extends QueryOptions,
    Pick<WriteResultOptions, 'output' | 'to'>,
    Partial<Pick<WriteJobFolderOptions, 'outDir' | 'reducers'>> {
  readonly params?: Readonly<Record<string, JobParameter>>;
}

export interface JobResult<Shape = Row> {
  readonly rows: Shape[];
  /** With those that the job has named. */
  readonly counters: Counters & Readonly<Record<string, number>>;
  readonly notices: readonly string[];
}

/**
 * Runs the job that a file exports. A pair is a row with `key` and `value`, or with the fields of those that are
 * records. With `output` or `outDir` the pairs are written there instead, and `rows` is empty.
 *
 * @example
 * const { rows, counters } = await runJob(new URL('./words.ts', import.meta.url), { input: 'logs/' });
 */
export async function runJob<Shape = Row>(file: string | URL, options: JobOptions): Promise<JobResult<Shape>> {
  checkOptions('runJob', options);
  const { output, outDir, reducers } = options;
  if (typeof file !== 'string' && !(file instanceof URL))
    throw new UsageError('runJob takes the path or the URL of a job file, so that every thread can load the job.');
  if (output !== undefined && outDir !== undefined) throw new UsageError('give only one of output and outDir.');
  if (reducers !== undefined && outDir === undefined) throw new UsageError('reducers needs outDir.');
  const { jobProgram } = await import('./job-program.ts');
  const program = await jobProgram(String(file).startsWith('file:') ? fileURLToPath(file) : String(file), options);
  const notices: string[] = [];
  const noted = noting(options, notices);
  const { rows = [], counters } =
    outDir !== undefined
      ? { counters: await runIntoFolder(program, { ...noted, outDir }) }
      : output !== undefined
        ? { counters: await runIntoFile(program, noted) }
        : await collectRows<Shape>(prepareAlone, program, noted);
  return { rows, counters: counters as JobResult['counters'], notices };
}
