import { UsageError } from '../base/errors.ts';
import { createJobFolder, MOST_PARTS } from '../output/job-folder.ts';
import { OUTPUT_TYPES, type OutputType, outputTypeOf } from '../output/output-types.ts';
import { createSideFile, createWholeFile, STANDARD_OUTPUT } from '../output/whole-file.ts';
import type { PreparedQuery } from '../session/prepare-query.ts';
import { type Program, sqlProgram } from '../session/request.ts';
import type { Counters } from '../source/counters.ts';
import { counted } from '../source/ledger.ts';
import { isLocal } from '../storage/schemes.ts';
import { checkQueryCall } from './check-options.ts';
import type { Outputs } from './check-outputs.ts';
import type { QueryOptions } from './options.ts';
import { outputsOf, prepareAlone } from './prepare.ts';
import type { RunOptions } from './resolve-options.ts';

export type { OutputType };

export interface WriteOptions extends QueryOptions {
  /** A file to write the counters to, as one JSON object. */
  readonly countersFile?: string;
}

export interface WriteResultOptions extends WriteOptions {
  /** The file to write, which appears whole or not at all. The default is standard output. */
  readonly output?: string;
  /** The default is what the file's ending names; else a table on a terminal, and TSV anywhere else. */
  readonly to?: OutputType;
  /** Called before each write, so that a display of progress can make way. */
  readonly onWrite?: () => void;
}

export interface WriteJobFolderOptions extends WriteOptions {
  /** The folder to make. It must not exist. */
  readonly outDir: string;
  /** How many part files a grouped result has; 1 by default. */
  readonly reducers?: number;
  /** A SQL expression over the result's columns that gives each row's part, from 0. The default is Hadoop's hash. */
  readonly partitionBy?: string;
}

/** Prepares a query, has `write` run it, and keeps the counters. @internal */
export async function runInto(
  program: Program,
  options: WriteOptions & RunOptions,
  outputs: Outputs,
  write: (query: PreparedQuery) => Promise<Counters>,
): Promise<Counters> {
  using countersFile = options.countersFile === undefined ? undefined : createSideFile(options.countersFile);
  using query = await prepareAlone(program, countersFile ? { ...options, counters: true } : options, outputs);
  const counters = await write(query);
  countersFile?.write(Buffer.from(`${JSON.stringify(counters, null, 2)}\n`));
  countersFile?.commit();
  return counters;
}

/**
 * Runs a query and writes its result to one file.
 *
 * @example
 * await writeResult('SELECT time, path, status FROM log', { input: 'logs/', output: 'requests.parquet' });
 */
export async function writeResult(sql: string, options: WriteResultOptions): Promise<Counters> {
  checkQueryCall('writeResult', sql, options);
  return runIntoFile(sqlProgram(sql), options);
}

/** @internal */
export async function runIntoFile(program: Program, options: WriteResultOptions): Promise<Counters> {
  const path = options.output ?? STANDARD_OUTPUT;
  const chosen = outputTypeOf(path, options.to);
  const outputs = outputsOf({ 'the output': path }, options);
  using file = createWholeFile(path);
  const type = chosen ?? (file.width === undefined ? 'tsv' : 'table');
  if (type === 'parquet' && file.width !== undefined) {
    throw new UsageError('Parquet is not for a terminal. Write it to a file with -o FILE.parquet.');
  }
  return await runInto(program, options, outputs, async (query) => {
    const counters = await OUTPUT_TYPES[type].write(query, {
      width: file.width,
      notice: (message) => options.onNotice?.(message),
      write(bytes) {
        options.onWrite?.();
        file.write(bytes);
      },
    });
    file.commit();
    if (file.width !== undefined && counters.output_rows === 0)
      options.onNotice?.(`no rows, from ${counted(counters.records, 'record')}`);
    return counters;
  });
}

/**
 * Runs a query and writes its result as Hadoop would: part files of TSV, and then `_SUCCESS`.
 *
 * @example
 * await writeJobFolder('SELECT ip, count(*) FROM log GROUP BY ip', { input: 'logs/', outDir: 'out', reducers: 4 });
 */
export async function writeJobFolder(sql: string, options: WriteJobFolderOptions): Promise<Counters> {
  checkQueryCall('writeJobFolder', sql, options);
  if (options.outDir === undefined) throw new UsageError('a job folder needs outDir, the folder to make.');
  return runIntoFolder(sqlProgram(sql), options);
}

/** @internal */
export async function runIntoFolder(program: Program, options: WriteJobFolderOptions): Promise<Counters> {
  const { reducers = 1 } = options;
  if (!Number.isInteger(reducers) || reducers < 1 || reducers > MOST_PARTS) {
    throw new UsageError(`--reducers must be a whole number from 1 to ${MOST_PARTS}`);
  }
  const outputs = outputsOf({ '--out-dir': options.outDir }, options);
  const remoteFolder = isLocal(options.outDir)
    ? undefined
    : await (await import('../output/staged-folder.ts')).createStagedJobFolder(options.outDir);
  const folder = remoteFolder ?? createJobFolder(options.outDir);
  await using cleanUp = new AsyncDisposableStack();
  cleanUp.defer(() => folder.discard());
  return await runInto(program, { ...options, counters: true, remoteFolder }, outputs, async (query) => {
    const kind = query.order === 'input' && options.partitionBy === undefined ? 'm' : 'r';
    const counters = await query.run('tsv', ({ part, data }) => folder.write(kind, part, data));
    await folder.commit(kind, kind === 'm' ? 1 : reducers);
    return counters;
  });
}
