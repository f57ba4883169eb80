// A stage's pipelines, compiled: the filters of each, and the columns that its sink takes.

import type { Expression } from '../plan/expression.ts';
import type { Pipeline } from '../plan/plan.ts';
import type { Run, SpillFile } from '../shuffle/runs.ts';
import type { Batch, Node } from './batch.ts';
import type { Compiler } from './expressions/compiler.ts';
import { type Demand, sharedWork } from './expressions/sharing.ts';
import type { TaskContext } from './task.ts';
import type { Exchange } from './top-k.ts';

/** Where rows end up. One sink serves all of a thread's tasks and pipelines in a phase. */
export interface Sink {
  /** What it needs of each row. `columns` are what the pipeline gives. */
  inputs(columns: readonly Expression[]): readonly Expression[];
  take(batch: Batch, inputs: readonly Node[], task: TaskContext): void;
  /** Whether it may leave some of its inputs uncomputed. */
  readonly isLazy?: boolean;
  /** The input, or the node under its inputs, that settles which group a row joins. */
  groupedBy?(inputs: readonly Node[]): Node | undefined;
  /** All the bytes of output that it has made. */
  readonly madeBytes?: number;
  /** Sends on what waits to be sent. Unless `isUrgent`, it may wait for more. */
  flush?(task: TaskContext, isUrgent: boolean): void;
  /** Whether it has all the rows that it will ever give. */
  isFull?(): boolean;
  /** Gives its runs so far, and goes on. */
  snapshot?(file: SpillFile): Run[];
  /** The same, but it goes on without them. They last until the next call. */
  drain?(file: SpillFile): Run[];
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

interface Filter {
  readonly condition: Node;
  /** Whether the rows that it leaves out are counted. */
  readonly isCounted: boolean;
}

interface Branch {
  readonly filters: readonly Filter[];
  readonly inputs: readonly Node[];
  readonly sink: Sink;
}

function compileBranch(compiler: Compiler, columns: readonly Node[], { operators }: Pipeline, sink: Sink): Branch {
  const filters: Filter[] = [];
  let current = columns;
  const compilerFor = (scope: readonly Node[]) => compiler.over((index) => scope[index] as Node);
  for (const operator of operators) {
    const compile = compilerFor(current);
    if (operator.kind === 'project') current = operator.expressions.map(compile);
    else
      for (const term of termsOf(operator.condition))
        filters.push({ condition: compile(term), isCounted: operator.isCounted ?? false });
  }
  const result = current.map(({ type }, index): Expression => ({ kind: 'column', index, type }));
  return { filters, inputs: sink.inputs(result).map(compilerFor(current)), sink };
}

function demandOf({ filters, inputs, sink }: Branch): Demand {
  const nodes = [...filters.map(({ condition }) => condition), ...inputs];
  const certain = filters.length > 0 ? 1 : sink.isLazy ? 0 : inputs.length;
  return { always: nodes.slice(0, certain), sometimes: nodes.slice(certain), groupedBy: sink.groupedBy?.(inputs) };
}

export class CompiledPipelines {
  /** How many values they take of each row. */
  readonly inputCount: number;
  /** The filters that all of them start with. */
  private readonly trunk: readonly Filter[];
  private readonly branches: readonly Branch[];
  private readonly share: (batch: Batch) => void;
  private leftOut = 0;

  constructor(
    compiler: Compiler,
    columns: readonly Node[],
    conditions: readonly Node[],
    pipelines: readonly Pipeline[],
    sinks: readonly Sink[],
  ) {
    const whole = pipelines.map((pipeline, at) => compileBranch(compiler, columns, pipeline, sinks[at] as Sink));
    const { filters: first = [] } = whole[0] ?? {};
    const fork = first.findIndex(({ condition }, at) =>
      whole.some(({ filters }) => filters[at]?.condition !== condition),
    );
    const common = fork < 0 ? first : first.slice(0, fork);
    this.trunk = [...conditions.map((condition) => ({ condition, isCounted: false })), ...common];
    this.branches = whole.map((branch) => ({ ...branch, filters: branch.filters.slice(common.length) }));
    this.share = sharedWork(this.branches.map(demandOf), compiler.dictionaries);
    this.inputCount = whole.reduce((sum, { inputs }) => sum + inputs.length, 0);
  }

  /** Gives the number of rows that a counted filter left out. */
  push(all: Batch, task: TaskContext): number {
    this.leftOut = 0;
    const common = this.filter(all, this.trunk);
    if (common.rows > 0) this.share(common);
    for (const { filters, inputs, sink } of this.branches) {
      const batch = this.filter(common, filters);
      if (batch.rows > 0) sink.take(batch, inputs, task);
    }
    return this.leftOut;
  }

  private filter(all: Batch, filters: readonly Filter[]): Batch {
    let batch = all;
    for (const { condition, isCounted } of filters) {
      const offered = batch.rows;
      if (offered > 0) batch = batch.where(condition);
      if (isCounted) this.leftOut += offered - batch.rows;
    }
    return batch;
  }
}

/** A row that one term of a filter leaves NULL is gone, so the next term need not see it. */
function termsOf(condition: Expression): readonly Expression[] {
  const MOST_TERMS = 16;
  const isAnd = condition.kind === 'operation' && condition.operation === 'and' && condition.args.length <= MOST_TERMS;
  return isAnd ? condition.args : [condition];
}
