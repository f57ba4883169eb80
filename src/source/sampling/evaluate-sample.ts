import { Batch, RowError } from '../../exec/batch.ts';
import { Compiler } from '../../exec/expressions/compiler.ts';
import { printed } from '../../exec/expressions/operations.ts';
import type { Sample } from '../../formats/detect/sample.ts';
import { type FileSetup, Scanner } from '../../formats/scanner/scanner.ts';
import type { ScannerSetup } from '../../formats/scanner/setup.ts';
import { FILE_FIELD } from '../../formats/schema.ts';
import { readColumn, writeColumn } from '../../kernel/cells.ts';
import { Kernel } from '../../kernel/kernel.ts';
import type { Expression } from '../../plan/expression.ts';
import type { ClockState, Settings } from '../../plan/settings.ts';
import { Clock } from '../../time/clock.ts';

const DICTIONARY_BYTES = 16 << 20;

interface SampleValues {
  /** For each expression, the texts of its values. One that fails on a batch has none from it. */
  readonly texts: (string | null)[][];
  /** As the records' times have left it. */
  readonly clock: ClockState;
}

/** Evaluates expressions over a scanner's fields on the records of a sample. */
export async function evaluateSample(
  sample: Sample,
  setup: ScannerSetup,
  file: FileSetup,
  expressions: readonly Expression[],
  settings: Settings,
): Promise<SampleValues> {
  using kernel = new Kernel(new Clock(settings));
  const compiler = new Compiler(kernel, settings, DICTIONARY_BYTES);
  const { nodes, fields } = compiler.overSource(expressions);
  await compiler.ready();
  const scanner = new Scanner(kernel, setup, fields);
  const texts = nodes.map((): (string | null)[] => []);
  sample.scan(scanner, file, ({ records }) => {
    const path = () => kernel.call.repeatCell(writeColumn(kernel, 'text', [sample.path]), records);
    const batch = new Batch(kernel, records, {
      column: (index) => (index === FILE_FIELD ? path() : scanner.field(index)),
    });
    for (const [index, node] of nodes.entries()) {
      try {
        if (records > 0)
          texts[index]?.push(...(readColumn(kernel, 'text', printed(batch, node), records) as (string | null)[]));
      } catch (error) {
        if (!(error instanceof RowError)) throw error;
      }
    }
  });
  return { texts, clock: kernel.clock.state };
}
