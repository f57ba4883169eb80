import { readFileSync } from 'node:fs';
import { UsageError } from '../base/errors.ts';
import { createWholeFile } from '../output/whole-file.ts';
import { embedded } from '../report/embedded.ts';
import type { Overview } from '../report/overview.ts';
import { leftOutNotice, PanelRun } from '../report/run-panels.ts';
import { checkOptions } from './check-options.ts';
import type { Outputs } from './check-outputs.ts';
import { noting, outputsOf } from './prepare.ts';
import { runInto, type WriteOptions } from './write-result.ts';

export interface WriteReportOptions extends WriteOptions {
  /** The HTML file to write, which appears whole or not at all. */
  readonly output: string;
}

/** The built page has everything but its data. Log text enters it only as JSON, which its script shows as text. */
function pageOf(overview: Overview): Buffer {
  const page = readFileSync(new URL('./report.html', import.meta.url));
  const end = page.lastIndexOf('</script>');
  return Buffer.concat([page.subarray(0, end), Buffer.from(embedded(overview)), page.subarray(end)]);
}

/**
 * Writes an overview of a log as one HTML page, and gives the figures that are on it.
 *
 * @example
 * await writeReport({ input: 'logs/', since: '7d', output: 'week.html' });
 */
export async function writeReport(options: WriteReportOptions): Promise<Overview> {
  checkOptions('writeReport', options);
  if (typeof options.output !== 'string') throw new UsageError('a report needs output, the file to write.');
  const outputs = outputsOf({ 'the output': options.output }, options);
  using file = createWholeFile(options.output);
  if (file.width !== undefined) throw new UsageError('a report is not for a terminal. Write it with -o FILE.html.');
  return await runPanels(new PanelRun('report'), options, outputs, (overview) => {
    file.write(pageOf(overview));
    file.commit();
  });
}

/** Runs the panels and has `use` take them, before the counters are written. @internal */
export async function runPanels(
  run: PanelRun,
  options: WriteOptions,
  outputs: Outputs,
  use: (overview: Overview) => void,
): Promise<Overview> {
  let overview!: Overview;
  // A page is passed around, and has no use for the addresses of a cluster.
  const noted = { ...noting(options, run.notices), onJobNotice: (message: string) => options.onNotice?.(message) };
  await runInto(run, noted, outputs, async (query) => {
    overview = await run.read(query);
    use(overview);
    const notice = leftOutNotice(overview);
    if (notice) options.onNotice?.(notice);
    return overview.counters;
  });
  return overview;
}
