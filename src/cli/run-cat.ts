// `logfold cat`: records as bytes, or on a terminal in colour and after their file's name.

import { basename, extname } from 'node:path';
import { outputsOf } from '../api/prepare.ts';
import { rowReader } from '../api/row-reader.ts';
import { runInto } from '../api/write-result.ts';
import { withoutColours } from '../base/colours.ts';
import { UsageError } from '../base/errors.ts';
import { padToWidth, textWidth } from '../base/text-width.ts';
import { timelineProgram } from '../jobs/timeline.ts';
import { OTHER_KINDS, outputTypeOf } from '../output/output-types.ts';
import { visible, visibleLines } from '../output/visible.ts';
import { createWholeFile, STANDARD_OUTPUT } from '../output/whole-file.ts';
import { RECORD_FILE, RECORD_LEVEL, RECORD_TEXT } from '../plan/schema.ts';
import type { PreparedQuery } from '../session/prepare-query.ts';
import type { Counters } from '../source/counters.ts';
import { createProgress } from './progress.ts';
import { optionsOf, type QueryFlags } from './run-query.ts';

type Style = Parameters<typeof import('node:util').styleText>[0];
type ShownRecord = Record<typeof RECORD_TEXT | typeof RECORD_FILE, string> & Record<typeof RECORD_LEVEL, string | null>;
type Writer = (query: PreparedQuery, write: (bytes: Uint8Array) => void) => Promise<Counters>;

const LEVEL_STYLES: Readonly<Record<string, Style>> = {
  TRACE: 'dim',
  DEBUG: 'dim',
  WARN: 'yellow',
  ERROR: 'red',
  FATAL: ['bold', 'red'],
};
const FILE_STYLES: readonly Style[] = ['cyan', 'magenta', 'green', 'blue'];

function painter(): (style: Style | undefined, text: string) => string {
  const { styleText } = process.getBuiltinModule('node:util');
  const hasColours = !process.env.NO_COLOR && process.env.TERM !== 'dumb';
  return (style, text) => (style && hasColours ? styleText(style, text, { validateStream: false }) : text);
}

/** A name for each path, all of one width. They have folders only if they would be alike without. */
function labelsOf(paths: readonly string[]): string[] {
  const short = paths.map((path) => basename(path));
  const names = (new Set(short).size === new Set(paths).size ? short : paths).map(visible);
  const width = names.reduce((most, name) => Math.max(most, textWidth(name)), 0);
  return names.map((name) => padToWidth(name, width));
}

const writeBytes: Writer = (query, write) => query.run('raw', ({ data }) => write(data));

const writeToTerminal: Writer = async (query, write) => {
  const paint = painter();
  const paths = query.inputs.map(({ path }) => path);
  const labels = new Map(
    labelsOf(paths).map((label, at) => [paths[at], paint(FILE_STYLES[at % FILE_STYLES.length], `${label} │`)]),
  );
  const shown = (record: ShownRecord) => {
    const [label, style] = [labels.get(record[RECORD_FILE]), LEVEL_STYLES[record[RECORD_LEVEL] ?? '']];
    const text = withoutColours(record[RECORD_TEXT]);
    const lines = text.split(/\r\n?|\n/).slice(0, -1);
    return lines.map((line) => `${label} ${paint(style, visibleLines(line))}\n`).join('');
  };
  using reader = rowReader<ShownRecord>(query.columns);
  return await query.run('columns', (block) => write(Buffer.from(reader.rowsOf(block).map(shown).join(''))));
};

export async function runCat(inputs: readonly string[], flags: QueryFlags): Promise<void> {
  using progress = createProgress();
  const given = optionsOf(inputs, flags, progress.update);
  const options = flags.follow ? await (await import('./follow.ts')).following(given) : given;
  const path = flags.output ?? STANDARD_OUTPUT;
  if (OTHER_KINDS.test(extname(path).toLowerCase()) || outputTypeOf(path, undefined) === 'parquet')
    throw new UsageError(`cat writes plain text, and ${path} is named as another kind of file. End the name in .log.`);
  const outputs = outputsOf({ 'the output': path }, options);
  using file = createWholeFile(path);
  const isTerminal = file.width !== undefined;
  const program = timelineProgram(isTerminal ? [RECORD_TEXT, RECORD_FILE, RECORD_LEVEL] : [RECORD_TEXT]);
  await runInto(program, options, outputs, async (query) => {
    const counters = await (isTerminal ? writeToTerminal : writeBytes)(query, (bytes) => {
      if (flags.output === undefined || isTerminal) progress.stop();
      file.write(bytes, isTerminal);
    });
    file.commit();
    return counters;
  });
}
