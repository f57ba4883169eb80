// Where each file has a format of its own, one that was empty at the start gets that from its first lines.

import { detectFormat } from '../../formats/detect/detect.ts';
import { yearsUpTo } from '../../formats/detect/syslog-years.ts';
import { type Reading, withCommonColumns } from '../../formats/schema.ts';
import type { Plan } from '../../plan/plan.ts';
import { readingOf, type Source } from '../../source/open-source.ts';
import type { PartSetup, SourceFile } from '../../source/source-file.ts';
import { Zone } from '../../time/zone.ts';

/** `readings` gains the one that the file is to be read by. */
export function detectLate(
  input: SourceFile,
  lines: Uint8Array,
  { options, settings }: Source,
  plan: Plan,
  readings: Reading[],
): { setup: PartSetup; reading: number } {
  const { layout, sample } = detectFormat(input.sample.withLines(Buffer.from(lines)));
  const years = input.setup.years ?? yearsUpTo(Date.now(), new Zone(settings.localZone));
  return {
    setup: { wrapper: sample.wrapper, headerLines: layout.headerLines ?? 0, years },
    reading: readings.push(readingOf(withCommonColumns(layout, options.client), plan, options)) - 1,
  };
}
