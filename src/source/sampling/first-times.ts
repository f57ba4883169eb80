import type { Layout } from '../../formats/format.ts';
import { recordTimeOf } from '../../formats/schema.ts';
import { readColumn } from '../../kernel/cells.ts';
import type { Value } from '../../plan/values.ts';
import type { Source } from '../open-source.ts';
import { type Evaluate, SampleEvaluator } from './evaluate-sample.ts';

/** For each file that starts with records that have no time, by its path: the first time in its sample. */
export async function firstTimesAfterUntimed({ files, settings }: Source): Promise<Map<string, Value>> {
  using evaluator = new SampleEvaluator(settings);
  const compiled = new Map<Layout, Evaluate<Value>>();
  const found = new Map<string, Value>();
  for (const { file, fit, layout, sample, setup } of files) {
    const time = recordTimeOf(layout);
    if (!time) continue;
    const evaluate =
      compiled.get(layout) ??
      (await evaluator.compile(layout.scanner, [time], (batch, node) =>
        readColumn(batch.kernel, 'time', batch.column(node), batch.rows),
      ));
    compiled.set(layout, evaluate);
    const [times = []] = evaluate(sample, setup);
    const first = times.findIndex((value) => value !== null);
    // The lines that do not fit are records too, and may come first.
    if (first > 0 || (first === 0 && fit.trial.skipped > 0)) found.set(file.path, times[first] as Value);
  }
  return found;
}
