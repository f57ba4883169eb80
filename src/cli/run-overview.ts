// The commands that look at a whole log: `summary` and `report`.

import { Option } from 'commander';
import { outputsOf } from '../api/prepare.ts';
import { terminalWidth } from '../output/terminal.ts';
import { STANDARD_OUTPUT } from '../output/whole-file.ts';
import { queryFlags } from './flags.ts';
import type { Draw } from './follow.ts';
import { print } from './messages.ts';
import { createProgress } from './progress.ts';
import { optionsOf, type QueryFlags } from './run-query.ts';

export function overviewFlags(): Option[] {
  const flags = queryFlags().filter(({ helpGroupHeading }) => helpGroupHeading !== 'Writing:');
  for (const flag of flags)
    if (flag.long === '--lang') flag.description = 'the language of the text and of place names';
  return flags;
}

export function reportFlags(): Option[] {
  return [new Option('-o, --output <file>', 'the page to write').makeOptionMandatory(), ...overviewFlags()];
}

export async function runSummary(inputs: readonly string[], flags: QueryFlags): Promise<void> {
  const { runPanels } = await import('../api/write-report.ts');
  const run = new (await import('../report/run-panels.ts')).PanelRun('summary');
  const { summaryText } = await import('../report/summary-text.ts');
  const progress = createProgress();
  const given = optionsOf(inputs, flags, progress.update);
  const draw: Draw = async (result, width) => summaryText(await run.read(result), width);
  const options = flags.follow ? await (await import('./follow.ts')).following(given, draw) : given;
  await runPanels(run, options, outputsOf({ 'the output': STANDARD_OUTPUT }, options), (overview) => {
    progress.stop();
    print(summaryText(overview, terminalWidth(1)));
  }).finally(progress.stop);
}

export async function runReport(inputs: readonly string[], flags: QueryFlags & { output: string }): Promise<void> {
  const { writeReport } = await import('../api/write-report.ts');
  const progress = createProgress();
  await writeReport({ ...optionsOf(inputs, flags, progress.update), output: flags.output }).finally(progress.stop);
}
