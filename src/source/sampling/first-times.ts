import { readColumn } from '../../kernel/cells.ts';
import type { Value } from '../../plan/values.ts';
import type { Source } from '../open-source.ts';
import { SampleEvaluator } from './evaluate-sample.ts';
import { SampledTimes } from './sampled-times.ts';

/** For each file that starts with records that have no time, by its path: the first time in its sample. */
export async function firstTimesAfterUntimed({ files, settings }: Source): Promise<Map<string, Value>> {
  using evaluator = new SampleEvaluator(settings);
  const sampled = new SampledTimes(evaluator, (batch, node) =>
    readColumn(batch.kernel, 'time', batch.column(node), batch.rows),
  );
  const found = new Map<string, Value>();
  for (const { file, fit, layout, sample, setup } of files) {
    const times = await sampled.of(layout, sample, setup);
    const first = times.findIndex((value) => value !== null);
    // The lines that do not fit are records too, and may come first.
    if (first > 0 || (first === 0 && fit.trial.skipped > 0)) found.set(file.path, times[first] as Value);
  }
  return found;
}
