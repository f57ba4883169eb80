// A stage's source where the input is text: it turns one thread's splits into batches of the plan's columns.

import type { Node } from '../../exec/batch.ts';
import type { Compiler } from '../../exec/expressions/compiler.ts';
import type { Consumer, ConsumerFactory } from '../../exec/pipeline.ts';
import { filledParts } from '../../formats/columns/other-lines.ts';
import { Scanner } from '../../formats/scanner/scanner.ts';
import type { Reading } from '../../formats/schema.ts';
import { IS_NULL } from '../../kernel/assembly/codes.ts';
import type { Kernel } from '../../kernel/kernel.ts';
import { fileSource, streamSource } from '../../storage/byte-source.ts';
import { openStream } from '../../storage/open-stream.ts';
import type { ByteSource, OpenSync } from '../../storage/storage.ts';
import type { OpenPipes } from '../held-pipes.ts';
import type { Split } from '../splits.ts';
import type { Tally } from '../tally.ts';
import { LineChunks } from './line-chunks.ts';
import type { ScanSetup } from './scan-setup.ts';
import { ScanTask } from './scan-task.ts';
import type { ScanContext, Segment } from './segment.ts';
import { SecondReader, TotalsCheck } from './totals-check.ts';

/** Where a thread gets the bytes that are not simply opened by their path. */
export interface Inputs {
  readonly pipes?: OpenPipes;
  readonly open?: OpenSync;
}

export class TextScan {
  private readonly setup: ScanSetup;
  private readonly kernel: Kernel;
  private readonly compiler: Compiler;
  private readonly inputs: Inputs;
  private readonly chunks: LineChunks;
  private readonly secondReader: SecondReader;

  constructor(setup: ScanSetup, kernel: Kernel, compiler: Compiler, inputs: Inputs) {
    this.setup = setup;
    this.kernel = kernel;
    this.compiler = compiler;
    this.inputs = inputs;
    this.chunks = new LineChunks(kernel, setup.chunkBytes);
    this.secondReader = new SecondReader(setup, (split) => this.fileSource(split));
  }

  /** Gives the function that runs a task. `filteredTime` is the column whose NULLs the tally must count. */
  begin(splits: readonly Split[], consumerOf: ConsumerFactory, filteredTime: number | undefined) {
    const { setup, compiler } = this;
    const compiled = new Map<number, { scanner: Scanner; consumer: Consumer }>();
    const compile = async (reading: Reading) => {
      const { scanner, columns, condition, keepsOtherLines } = reading;
      const [conditions, filled] = [condition ? [condition] : [], filledParts(reading)];
      const { nodes, fields } = compiler.overSource([...columns, ...conditions, ...filled]);
      const rest = nodes.slice(columns.length);
      const pipelines = consumerOf(nodes.slice(0, columns.length), rest.splice(0, conditions.length));
      const consumer = rest.reduce((next, node) => readingFirst(next, node), pipelines);
      await compiler.ready();
      const leveled = readingFirst(consumer, nodes[setup.filteredLevel ?? -1], 'unleveled');
      return {
        consumer: readingFirst(leveled, nodes[filteredTime ?? -1], 'untimed'),
        scanner: new Scanner(this.kernel, scanner, fields, keepsOtherLines),
      };
    };
    return async (task: ScanContext, tally: Tally): Promise<void> => {
      const { segment } = task;
      const whole = splits[task.index] as Split;
      const split = segment?.state
        ? { ...whole, start: segment.state.offset, directive: segment.state.directive }
        : whole;
      const { reading, file } = split.input;
      const { scanner, consumer } = compiled.get(reading) ?? (await compile(setup.readings[reading] as Reading));
      compiled.set(reading, { scanner, consumer });
      const totals = TotalsCheck.of(setup, this.secondReader, splits, task);
      using source = await (segment ? this.begun(segment, split, task) : this.sourceOf(split, task, tally));
      try {
        await new ScanTask(setup, split, scanner, this.chunks, task, tally, totals).run(source, consumer);
      } finally {
        tally.bytes = segment?.takeBytesRead() ?? this.inputs.pipes?.get(file.path)?.bytesRead() ?? tally.bytes;
      }
    };
  }

  private async begun(segment: Segment, split: Split, task: ScanContext): Promise<Segment> {
    if (segment.state) return segment;
    const read = { bytes: 0 };
    const pipe = this.inputs.pipes?.get(split.input.file.path);
    segment.begin({ source: await this.sourceOf(split, task, read), bytesRead: () => pipe?.bytesRead() ?? read.bytes });
    return segment;
  }

  private sourceOf(split: Split, task: ScanContext, read: Pick<Tally, 'bytes'>): ByteSource | Promise<ByteSource> {
    const pipe = this.inputs.pipes?.get(split.input.file.path);
    if (pipe) return streamSource(pipe.stream);
    return this.fileSource(split, (bytes) => {
      read.bytes += bytes;
      task.progress(bytes);
    });
  }

  private fileSource(split: Split, onRead?: (bytes: number) => void): ByteSource | Promise<ByteSource> {
    const { file, isPlain } = split.input;
    const { open } = this.inputs;
    if (isPlain) return fileSource(file, split.end, open);
    const { encoding, mostWindowBytes } = this.setup;
    return streamSource(openStream(file, { encoding, mostWindowBytes, onRead, open }));
  }
}

/** Reads a column for all rows, before any filter. That also lets times move the clock before a literal is read on it. */
function readingFirst(consumer: Consumer, column: Node | undefined, nulls?: 'untimed' | 'unleveled'): Consumer {
  if (!column) return consumer;
  return {
    ...consumer,
    push(batch, task) {
      const cells = batch.column(column);
      if (nulls) batch.source.noteLacking?.(nulls, batch.select(cells, IS_NULL).batch.rows);
      return consumer.push(batch, task);
    },
  };
}
