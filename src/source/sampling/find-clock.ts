// What the samples show of a log's own clock. The scan checks that on every line.

import type { Sample } from '../../formats/detect/sample.ts';
import { recordTimeOf } from '../../formats/schema.ts';
import type { Settings } from '../../plan/settings.ts';
import type { SourceFile } from '../source-file.ts';
import { evaluateSample } from './evaluate-sample.ts';
import { probes, setupFor } from './later-lines.ts';

async function afterSeeing(settings: Settings, file: SourceFile, lines: Sample): Promise<Settings> {
  const { layout } = file;
  const time = recordTimeOf(layout);
  if (!time || !settings.clock.sightings) return settings;
  const { clock } = await evaluateSample(lines, layout.scanner, setupFor(file, lines), [time], settings);
  return { ...settings, clock };
}

/** The clock before any record is seen. A zone that the user has given stays as it is. */
export function unsetClock(localZone: string, givenZone: string | undefined): Settings['clock'] {
  return { zone: localZone, sightings: givenZone === undefined ? [] : undefined };
}

/** The settings with the clock that the first records set. */
export async function withFirstClock(settings: Settings, files: readonly SourceFile[]): Promise<Settings> {
  const first = files.find(({ fit }) => fit.trial.records > 0);
  // Where the fit is of a file's middle, its first record is yet to be found.
  return first && first.fit.sample.bytes === first.sample.bytes
    ? afterSeeing(settings, first, first.fit.sample)
    : settings;
}

/** Threads that find a change to summer time in a large input must start over, so a few places are looked at first. */
export async function withProbedClock(first: Settings, files: readonly SourceFile[]): Promise<Settings> {
  let settings = first;
  for await (const [file, lines] of probes(first.clock.sightings?.length ? files : []))
    settings = await afterSeeing(settings, file, lines);
  return settings;
}
