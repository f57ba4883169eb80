import { Batch, type Node, RowError } from '../../exec/batch.ts';
import { Compiler } from '../../exec/expressions/compiler.ts';
import { printed } from '../../exec/expressions/operations.ts';
import type { Sample } from '../../formats/detect/sample.ts';
import { type FileSetup, Scanner } from '../../formats/scanner/scanner.ts';
import type { ScannerSetup } from '../../formats/scanner/setup.ts';
import { FILE_FIELD } from '../../formats/schema.ts';
import { readColumn, writeColumn } from '../../kernel/cells.ts';
import { Kernel, NONE } from '../../kernel/kernel.ts';
import type { Expression } from '../../plan/expression.ts';
import type { ClockState, Settings } from '../../plan/settings.ts';
import { Clock } from '../../time/clock.ts';

const DICTIONARY_BYTES = 16 << 20;

/** Takes the values of an expression from a batch. */
export type ColumnReader<Value> = (batch: Batch, node: Node) => Value[];

/** Gives each expression's values on a sample's records. One that fails on a batch has none from it. */
export type Evaluate<Value> = (sample: Sample, file: FileSetup) => Value[][];

/** Evaluates expressions over a scanner's fields on any number of samples, whose times move one clock. */
export class SampleEvaluator implements Disposable {
  private readonly kernel: Kernel;
  private readonly compiler: Compiler;

  constructor(settings: Settings) {
    this.kernel = new Kernel(new Clock(settings));
    this.compiler = new Compiler(this.kernel, settings, DICTIONARY_BYTES);
  }

  get clock(): ClockState {
    return this.kernel.clock.state;
  }

  async compile<Value>(
    setup: ScannerSetup,
    expressions: readonly Expression[],
    read: ColumnReader<Value>,
  ): Promise<Evaluate<Value>> {
    const { kernel, compiler } = this;
    const { nodes, fields } = compiler.overSource(expressions);
    await compiler.ready();
    const scanner = new Scanner(kernel, setup, fields);
    return (sample, file) => {
      const values = nodes.map((): Value[] => []);
      sample.scan(scanner, file, ({ records }) => {
        const path = () => kernel.call.repeatCell(writeColumn(kernel, 'text', [sample.path]), records);
        const batch = new Batch(kernel, records, {
          column: (index) => (index === FILE_FIELD ? path() : scanner.field(index)),
        });
        for (const [index, node] of nodes.entries()) {
          try {
            if (records > 0) values[index]?.push(...read(batch, node));
          } catch (error) {
            if (!(error instanceof RowError)) throw error;
          }
        }
      });
      return values;
    };
  }

  /** The value of an expression that needs no record. */
  async constant<Value>(expression: Expression, read: ColumnReader<Value>): Promise<Value[]> {
    const { nodes } = this.compiler.overSource([expression]);
    await this.compiler.ready();
    return read(new Batch(this.kernel, 1, { column: () => NONE }), nodes[0] as Node);
  }

  [Symbol.dispose](): void {
    this.kernel[Symbol.dispose]();
  }
}

const textsOf: ColumnReader<string | null> = (batch, node) =>
  readColumn(batch.kernel, 'text', printed(batch, node), batch.rows) as (string | null)[];

/** The texts of each expression's values on one sample, and the clock as its records' times have left it. */
export async function evaluateSample(
  sample: Sample,
  setup: ScannerSetup,
  file: FileSetup,
  expressions: readonly Expression[],
  settings: Settings,
): Promise<{ texts: (string | null)[][]; clock: ClockState }> {
  using evaluator = new SampleEvaluator(settings);
  const evaluate = await evaluator.compile(setup, expressions, textsOf);
  return { texts: evaluate(sample, file), clock: evaluator.clock };
}
