// A pipeline, compiled: its filters, and the columns that its sink takes.

import type { Expression } from '../plan/expression.ts';
import type { Pipeline } from '../plan/plan.ts';
import type { Run, SpillFile } from '../shuffle/runs.ts';
import type { Batch, Node } from './batch.ts';
import type { Compiler } from './expressions/compiler.ts';
import type { TaskContext } from './task.ts';
import type { Exchange } from './top-k.ts';

/** Where rows end up. One sink serves all of a thread's tasks and pipelines in a phase. */
export interface Sink {
  /** What it needs of each row. `columns` are what the pipeline gives. */
  inputs(columns: readonly Expression[]): readonly Expression[];
  take(batch: Batch, inputs: readonly Node[], task: TaskContext): void;
  /** All the bytes of output that it has made. */
  readonly madeBytes?: number;
  /** Sends on what waits to be sent. Unless `isUrgent`, it may wait for more. */
  flush?(task: TaskContext, isUrgent: boolean): void;
  /** Whether it has all the rows that it will ever give. */
  isFull?(): boolean;
  /** Gives its runs so far, and goes on. */
  snapshot?(file: SpillFile): Run[];
  /** Before the end of the phase, drops what the other threads show that the result cannot need. */
  prune?(exchange: Exchange): Promise<void>;
  /** Ends the phase. With `isWanted`, gives its runs. */
  finish(isWanted: boolean): Run[];
}

/** What a stage's source feeds its batches to, whatever is under that source. */
export interface Consumer {
  /** Gives the number of rows that a counted filter left out. */
  push(batch: Batch, task: TaskContext): number;
  flush(task: TaskContext, isUrgent: boolean): void;
  isFull(): boolean;
}

/** Compiles a stage's pipelines over its source's columns, for the rows that pass the source's own filters. */
export type ConsumerFactory = (columns: readonly Node[], filters: readonly Node[]) => Consumer;

export class CompiledPipeline {
  readonly sink: Sink;
  private readonly filters: Node[];
  /** The filters from this place on are the terms of a counted one. */
  private readonly firstCounted: number | undefined;
  readonly inputs: readonly Node[];

  constructor(compiler: Compiler, columns: readonly Node[], filters: readonly Node[], pipeline: Pipeline, sink: Sink) {
    this.sink = sink;
    this.filters = [...filters];
    let current = columns;
    const compilerFor = (scope: readonly Node[]) => compiler.over((index) => scope[index] as Node);
    for (const operator of pipeline.operators) {
      const compile = compilerFor(current);
      if (operator.kind === 'filter' && operator.isCounted) this.firstCounted = this.filters.length;
      if (operator.kind === 'filter') this.filters.push(...termsOf(operator.condition).map(compile));
      else current = operator.expressions.map(compile);
    }
    const result = current.map(({ type }, index): Expression => ({ kind: 'column', index, type }));
    this.inputs = sink.inputs(result).map(compilerFor(current));
  }

  /** Gives the number of rows that a counted filter left out. */
  push(all: Batch, task: TaskContext): number {
    let batch = all;
    let offered = 0;
    for (const [index, filter] of this.filters.entries()) {
      if (index === this.firstCounted) offered = batch.rows;
      if (batch.rows > 0) batch = batch.where(filter);
    }
    if (batch.rows > 0) this.sink.take(batch, this.inputs, task);
    return offered && offered - batch.rows;
  }
}

/** A row that one term of a filter leaves NULL is gone, so the next term need not see it. */
function termsOf(condition: Expression): readonly Expression[] {
  const MOST_TERMS = 16;
  const isAnd = condition.kind === 'operation' && condition.operation === 'and' && condition.args.length <= MOST_TERMS;
  return isAnd ? condition.args : [condition];
}
