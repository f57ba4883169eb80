import { wrapperName } from '../formats/detect/detect.ts';
import type { Column } from '../plan/values.ts';
import { listInputs } from '../source/listing/list-inputs.ts';
import { firstWithLines, openSource, type Source, sampleColumns } from '../source/open-source.ts';
import type { SourceFile } from '../source/source-file.ts';
import { displayName } from '../storage/input-file.ts';
import { checkOptions } from './check-options.ts';
import type { InputOptions } from './options.ts';
import { type RunOptions, resolveRequest, resolveSource } from './resolve-options.ts';

export interface Inspection {
  readonly format: string;
  readonly reason: string;
  readonly zone: string;
  readonly zoneReason: string;
  readonly files: { path: string; format: string; read: boolean }[];
  /** `derived` ones are those that `SELECT *` leaves out. */
  readonly columns: (Column & { derived: boolean; examples: string[] })[];
  readonly sampledLines: number;
  /** The first sampled lines that would be skipped. `position` is an index into `text`. */
  readonly failures: { file: string; line: number; text: string; position: number; reason: string }[];
}

const MOST_EXAMPLES = 3;
const MOST_FAILURES = 5;

/**
 * For a look at the input, to which no line that fails is a reason to refuse.
 * @internal
 */
export async function sampleSource(options: RunOptions): Promise<Source> {
  const wanted = { ...resolveSource(options, resolveRequest(options)), hasBound: true };
  return await openSource(await listInputs(wanted.inputs, wanted.exclude, wanted.limits.sampleBytes), wanted, options);
}

function reasonFor({ file, fit: { format, sample, trial } }: SourceFile, isGiven: boolean): string {
  const fitting = `${trial.records} of ${trial.records + trial.skipped} sampled lines have ${format.description}`;
  const wrapper = file.isDocument ? 'a JSON document' : wrapperName(sample);
  const finding = format.name === 'lines' && !isGiven ? 'no other format fits' : fitting;
  return `${isGiven ? 'as given; ' : ''}${finding}${wrapper ? `, inside ${wrapper}` : ''}`;
}

/**
 * Tells how the input would be read, from its first lines.
 *
 * @example
 * const { format, columns } = await inspect({ input: 'access.log' });
 */
export async function inspect(options: InputOptions): Promise<Inspection> {
  checkOptions('inspect', options);
  options.signal?.throwIfAborted();
  using atEnd = new DisposableStack();
  const source = await sampleSource(options);
  atEnd.defer(source.close);
  const { choice, files, schema, settings } = source;
  const shown = firstWithLines(source);
  const foundZone = settings.clock.sightings?.length ? "the first record's offset" : "this machine's";
  const columns = [...schema.columns, ...schema.extras];
  const texts = await sampleColumns(source, columns);
  const examplesOf = (index: number) =>
    [...new Set(texts[index])].filter((text) => text !== null).slice(0, MOST_EXAMPLES);
  return {
    format: shown.fit.format.name,
    reason: reasonFor(shown, (options.format ?? options.pattern ?? options.patternFile ?? options.regex) !== undefined),
    zone: settings.clock.zone,
    zoneReason: source.options.zone === undefined ? foundZone : 'from --tz',
    files: [
      ...files.map(({ file, fit, isEmpty }) => ({
        path: file.path,
        format: isEmpty ? 'empty' : fit.format.name,
        read: true,
      })),
      ...source.copies.map(({ file }) => ({ path: file.path, format: 'a copy', read: false })),
      ...choice.leftOut.map(({ path, kind }) => ({ path, format: kind, read: false })),
    ],
    columns: columns.map((column, index) => ({
      ...column,
      derived: index >= schema.columns.length,
      examples: examplesOf(index),
    })),
    sampledLines: files.reduce((sum, { fit: { trial } }) => sum + trial.records + trial.headers + trial.skipped, 0),
    failures: files
      .flatMap(({ file, fit }) => fit.trial.failures.map((failure) => ({ file: displayName(file), ...failure })))
      .slice(0, MOST_FAILURES),
  };
}
