// What the samples show of a log's own clock. The scan checks that on every line.

import type { Sample } from '../../formats/detect/sample.ts';
import { recordTimeOf } from '../../formats/schema.ts';
import type { Settings } from '../../plan/settings.ts';
import type { SourceFile } from '../source-file.ts';
import { evaluateSample } from './evaluate-sample.ts';
import { readPlainHead } from './take-head.ts';

const PROBES = 8;
const PROBE_BYTES = 8 << 10;

async function afterSeeing(settings: Settings, { fit, setup }: SourceFile, later?: Sample): Promise<Settings> {
  const time = recordTimeOf(fit.layout);
  if (!time || !settings.clock.sightings) return settings;
  const file = later ? { ...setup, headerLines: 0, directive: fit.trial.directive } : setup;
  const { clock } = await evaluateSample(later ?? fit.sample, fit.layout.scanner, file, [time], settings);
  return { ...settings, clock };
}

/** The settings with the clock that the first records set. */
export async function withFirstClock(settings: Settings, files: readonly SourceFile[]): Promise<Settings> {
  const first = files.find(({ fit }) => fit.trial.records > 0);
  // Where the fit is of a file's middle, its first record is yet to be found.
  return first && first.fit.sample.bytes === first.sample.bytes ? afterSeeing(settings, first) : settings;
}

/** Threads that find a change to summer time in a large input must start over, so a few places are looked at first. */
export async function withProbedClock(first: Settings, files: readonly SourceFile[]): Promise<Settings> {
  const step = files.reduce((sum, { file }) => sum + file.size, 0) / PROBES;
  let [settings, next] = [first, step - PROBE_BYTES];
  for (const surveyed of first.clock.sightings?.length && step > PROBE_BYTES ? files : []) {
    const { file, isPlain, fit } = surveyed;
    for (; next < file.size; next += step) {
      const text = isPlain ? (await readPlainHead(file, PROBE_BYTES, Math.floor(next)))?.bytes : undefined;
      settings = await afterSeeing(
        settings,
        surveyed,
        text && fit.sample.withLines(text.subarray(text.indexOf('\n') + 1)),
      );
    }
    next -= file.size;
  }
  return settings;
}
