// The end of a plan: rows leave as bytes, or as packed columns.

import * as codes from '../kernel/assembly/codes.ts';
import { cellReader, TYPE_CODES } from '../kernel/cells.ts';
import { type Address, type ColumnHandle, type Kernel, NONE, type OutputHandle } from '../kernel/kernel.ts';
import type { Expression } from '../plan/expression.ts';
import type { Output } from '../plan/plan.ts';
import type { Batch, Node } from './batch.ts';
import { explained } from './expressions/operations.ts';
import type { Sink } from './pipeline.ts';
import type { Encoding, TaskContext } from './task.ts';

const BLOCK_BYTES = 512 << 10;

/** Hands rows over as packed columns, a batch at a time. */
export class ColumnSink implements Sink {
  private readonly index: number;
  private readonly output: OutputHandle;
  madeBytes = 0;

  constructor(kernel: Kernel, index: number) {
    this.index = index;
    this.output = kernel.call.createOutput();
  }

  inputs(columns: readonly Expression[]): readonly Expression[] {
    return columns;
  }

  take(batch: Batch, inputs: readonly Node[], task: TaskContext): void {
    const { kernel, rows } = batch;
    const { call } = kernel;
    call.clearOutput(this.output);
    for (const node of inputs) call.packColumn(this.output, TYPE_CODES[node.type], batch.column(node), rows);
    const start = call.outputStart(this.output);
    const data = kernel.copyOut(start, start + call.outputLength(this.output));
    this.madeBytes += data.length;
    task.send({ kind: 'rows', output: this.index, part: 0, rows, data, zone: kernel.clock.zone.name });
  }

  finish(): [] {
    return [];
  }
}

/** Writes columns with a label before each and one after the last. */
class RowWriter {
  readonly output: OutputHandle;
  private readonly encoding: number;
  private readonly labels: readonly (readonly [Address, Address])[];

  constructor(kernel: Kernel, encoding: number, labels: readonly string[]) {
    this.output = kernel.call.createOutput();
    this.encoding = encoding;
    this.labels = labels.map((label) => kernel.keep(label));
  }

  write(batch: Batch, nodes: readonly Node[], parts: ColumnHandle): void {
    const columns = this.labels.map((label, index) => {
      const node = nodes[index];
      return node ? { cells: batch.column(node), type: TYPE_CODES[node.type], label } : { type: codes.TEXT, label };
    });
    batch.kernel.call.writeRows(
      this.output,
      this.encoding,
      batch.kernel.listColumns(columns),
      nodes.length,
      batch.rows,
      parts,
    );
  }
}

function separated(count: number, separator: string, ending: string): string[] {
  return [...Array.from({ length: count }, (_label, index) => (index === 0 ? '' : separator)), ending];
}

function writerFor(kernel: Kernel, encoding: Encoding, { columns }: Output): RowWriter {
  if (encoding === 'tsv') return new RowWriter(kernel, codes.TSV, separated(columns.length, '\t', '\n'));
  if (encoding === 'csv') return new RowWriter(kernel, codes.CSV, separated(columns.length, ',', '\n'));
  if (encoding === 'raw') return new RowWriter(kernel, codes.RAW, separated(columns.length, '', ''));
  const opening = encoding === 'json' ? ',\n{' : '{';
  const keys = columns.map(({ name }, index) => `${index === 0 ? opening : ','}${JSON.stringify(name)}:`);
  return new RowWriter(kernel, codes.JSON_ROWS, [...keys, encoding === 'json' ? '}' : '}\n']);
}

/** Hands rows over as blocks of bytes, each for one part file. */
export class ByteSink implements Sink {
  private readonly kernel: Kernel;
  private readonly index: number;
  private readonly result: Output;
  private readonly parts: number;
  private readonly writer: RowWriter;
  /** With no key of its own, a row's first column is its key, as in Hadoop Streaming. */
  private readonly keyColumns: readonly number[];
  private readonly keyWriter: RowWriter;
  private rows = 0;
  private sentBytes = 0;

  constructor(kernel: Kernel, index: number, result: Output, encoding: Encoding, parts = 1) {
    this.kernel = kernel;
    this.index = index;
    this.result = result;
    this.parts = parts;
    this.writer = writerFor(kernel, encoding, result);
    this.keyColumns = result.keyColumns.length > 0 ? result.keyColumns : [0];
    this.keyWriter = new RowWriter(kernel, codes.TSV, separated(this.keyColumns.length, '\t', ''));
  }

  get madeBytes(): number {
    return this.sentBytes + this.kernel.call.outputLength(this.writer.output);
  }

  inputs(columns: readonly Expression[]): readonly Expression[] {
    return this.result.partition ? [...columns, this.result.partition] : columns;
  }

  take(batch: Batch, inputs: readonly Node[]): void {
    const columns = inputs.slice(0, this.result.columns.length);
    const partition = inputs[columns.length];
    const parts = partition
      ? this.chosenParts(batch, partition)
      : this.parts > 1
        ? this.hashedParts(batch, columns)
        : NONE;
    this.writer.write(batch, columns, parts);
    this.rows += batch.rows;
  }

  flush(task: TaskContext, isUrgent: boolean): void {
    const { kernel } = this;
    const { call } = kernel;
    const { output } = this.writer;
    const length = call.outputLength(output);
    if (this.rows === 0 || (!isUrgent && length < BLOCK_BYTES)) return;
    const groups = this.parts > 1 ? call.groupByPart(output, this.parts) : 0;
    let start = 0;
    for (let part = 0; part < this.parts; part++) {
      const [rows, end] = groups
        ? [kernel.word(groups, part * 2), kernel.word(groups, part * 2 + 1)]
        : [this.rows, length];
      if (rows === 0) continue;
      const data = kernel.copyOut(call.outputStart(output) + start, call.outputStart(output) + end);
      task.send({ kind: 'rows', output: this.index, part, rows, data });
      start = end;
    }
    call.clearOutput(output);
    this.sentBytes += length;
    this.rows = 0;
  }

  finish(): [] {
    return [];
  }

  private chosenParts(batch: Batch, partition: Node): ColumnHandle {
    const parts = batch.column(partition);
    const describe = (row: number) => {
      const part = cellReader(this.kernel, 'integer', parts, batch.rows)(row) ?? 'NULL';
      return `--partition-by gave ${part}, but with --reducers ${this.parts} it must give 0 to ${this.parts - 1}.`;
    };
    explained(batch, () => this.kernel.call.checkParts(parts, this.parts, batch.rows), describe);
    return parts;
  }

  private hashedParts(batch: Batch, columns: readonly Node[]): ColumnHandle {
    const { call } = this.kernel;
    call.clearOutput(this.keyWriter.output);
    // Any column will do for the parts of the keys: it only makes the writer note where each row ends.
    this.keyWriter.write(
      batch,
      this.keyColumns.map((index) => columns[index] as Node),
      call.newColumn(batch.rows),
    );
    return call.hadoopParts(this.keyWriter.output, this.parts);
  }
}
