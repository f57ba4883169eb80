import { readFileSync } from 'node:fs';
import { checkOptions } from '../api/check-options.ts';
import { outputsOf, type WriteOptions } from '../api/write-result.ts';
import { UsageError } from '../base/errors.ts';
import { createWholeFile } from '../output/whole-file.ts';
import { embedded } from './embedded.ts';
import type { Overview } from './overview.ts';
import { PanelRun, runPanels } from './run-panels.ts';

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
  outputsOf({ 'the output': options.output }, options);
  using file = createWholeFile(options.output);
  if (file.width !== undefined) throw new UsageError('a report is not for a terminal. Write it with -o FILE.html.');
  return await runPanels(new PanelRun(options, 'report'), options.output, (overview) => {
    file.write(pageOf(overview));
    file.commit();
  });
}
