import type { Sample } from '../../formats/detect/sample.ts';
import type { Layout } from '../../formats/format.ts';
import type { FileSetup } from '../../formats/scanner/scanner.ts';
import { recordTimeOf } from '../../formats/schema.ts';
import type { ColumnReader, Evaluate, SampleEvaluator } from './evaluate-sample.ts';

/** Reads the times of sampled records. Thousands of files may share a layout, which is compiled once. */
export class SampledTimes<Time> {
  private readonly evaluator: SampleEvaluator;
  private readonly read: ColumnReader<Time>;
  private readonly compiled = new Map<Layout, Promise<Evaluate<Time>>>();

  constructor(evaluator: SampleEvaluator, read: ColumnReader<Time>) {
    this.evaluator = evaluator;
    this.read = read;
  }

  /** Gives none where the layout has no time. */
  async of(layout: Layout, lines: Sample, setup: FileSetup): Promise<Time[]> {
    const time = recordTimeOf(layout);
    if (!time) return [];
    const evaluate = await this.compiled.getOrInsertComputed(layout, ({ scanner }) =>
      this.evaluator.compile(scanner, [time], this.read),
    );
    return evaluate(lines, setup)[0] ?? [];
  }
}
