import { fstatSync } from 'node:fs';
import { sampleSource } from '../api/inspect.ts';
import {
  runIntoFile,
  runIntoFolder,
  type WriteJobFolderOptions,
  type WriteResultOptions,
} from '../api/write-result.ts';
import { UsageError } from '../base/errors.ts';
import type { Schema } from '../plan/schema.ts';
import type { Program } from '../session/request.ts';
import type { Counters } from '../source/counters.ts';
import { tell } from './messages.ts';
import { createProgress } from './progress.ts';

/** The flags as Commander gives them: the library's options, but for these few. */
export interface QueryFlags extends Omit<Partial<WriteResultOptions & WriteJobFolderOptions>, 'counters' | 'where'> {
  readonly counters?: string;
  readonly where?: readonly string[];
  readonly showSql?: boolean;
  readonly quiet?: boolean;
  readonly follow?: boolean;
}

/** A terminal or /dev/null holds no log. */
export function hasPipedInput(): boolean {
  return !fstatSync(0).isCharacterDevice();
}

export function inputsOrPipe(inputs: readonly string[]): readonly string[] {
  if (inputs.length > 0) return inputs;
  if (!hasPipedInput()) throw new UsageError('no input. Name a file, a folder or a glob, or pipe a log in.');
  return ['-'];
}

function checkFolderFlags({ outDir, reducers, partitionBy, to = 'tsv' }: QueryFlags): void {
  if (outDir === undefined && (reducers !== undefined || partitionBy !== undefined)) {
    throw new UsageError(`${reducers ? '--reducers' : '--partition-by'} makes part files, so it needs --out-dir DIR`);
  }
  if (outDir !== undefined && to !== 'tsv') throw new UsageError(`part files are TSV. For ${to}, use -o FILE.`);
}

function allOf(conditions: readonly string[] = []): string | undefined {
  // The line break ends a comment that a condition may close with.
  return conditions.length > 1 ? conditions.map((condition) => `(${condition}\n)`).join(' AND ') : conditions[0];
}

export function optionsOf(
  inputs: readonly string[],
  { counters, where, quiet, ...rest }: QueryFlags,
  onProgress: QueryFlags['onProgress'],
) {
  return {
    ...rest,
    input: inputsOrPipe(inputs),
    where: allOf(where),
    countersFile: counters,
    onNotice: tell,
    onProgress,
  };
}

function printOutcome(place: string | undefined, counters: Counters): void {
  const entries = Object.entries(counters);
  const width = Math.max(...entries.map(([name, count]) => `${name}  ${count}`.length));
  const lines = entries.map(([name, count]) => `\n  ${name}${String(count).padStart(width - name.length)}`);
  tell(`job succeeded${place === undefined ? '' : `; the result is in ${place}`}${lines.join('')}`);
}

export async function schemaOfInput(inputs: readonly string[], flags: QueryFlags): Promise<Schema> {
  const source = await sampleSource(optionsOf(inputs, flags, undefined));
  source.close();
  return source.schema;
}

export async function runQuery(program: Program, inputs: readonly string[], flags: QueryFlags): Promise<void> {
  const { outDir } = flags;
  checkFolderFlags(flags);
  using progress = createProgress();
  const given = optionsOf(inputs, flags, progress.update);
  const options = flags.follow ? await (await import('./follow.ts')).following(given) : given;
  if (outDir !== undefined) return printOutcome(outDir, await runIntoFolder(program, { ...options, outDir }));
  // Rows that are piped on may reach the same terminal, by way of a pager or a filter.
  const sharesTerminal =
    flags.output === undefined ? !fstatSync(1).isFile() : /^(?:-$|\/dev\/(?!null))/.test(flags.output);
  const outcome = await runIntoFile(program, { ...options, onWrite: sharesTerminal ? progress.stop : undefined });
  if (program.isJob) printOutcome(flags.output, outcome);
}
