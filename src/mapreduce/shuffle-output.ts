import type { TaskContext } from '../exec/task.ts';
import type { SpillableTable, ThreadMemory } from '../exec/thread-memory.ts';
import * as codes from '../kernel/assembly/codes.ts';
import type { Kernel, LayoutHandle } from '../kernel/kernel.ts';
import type { Run } from '../shuffle/runs.ts';
import { Combiner } from './combiner.ts';
import type { LoadedJob } from './loaded-job.ts';
import type { Output } from './outputs.ts';
import { type PairBatch, Pairs } from './pairs.ts';

const COMBINER_SHARE = 0.25;
const MOST_COMBINER_BYTES = 96 << 20;

/** A record of the shuffle has one cell, the pair. Its key is the pair's, and then the pair's place in the input. */
export function pairLayout(kernel: Kernel): LayoutHandle {
  return kernel.call.createLayout(kernel.listColumns([{ type: codes.TEXT }]), 1);
}

/** Keeps what `map` emits for `reduce`. */
export class ShuffleOutput implements Output {
  private readonly kernel: Kernel;
  private readonly job: LoadedJob;
  private readonly memory: ThreadMemory;
  private readonly table: SpillableTable;
  private readonly combiner: Combiner | undefined;
  private pairs: Pairs;
  private rank = 0;
  private stored = 0;

  constructor(kernel: Kernel, job: LoadedJob, memory: ThreadMemory) {
    this.kernel = kernel;
    this.job = job;
    this.memory = memory;
    this.table = memory.createTable(pairLayout(kernel));
    if (job.definition.combine)
      this.combiner = new Combiner(kernel, job, memory.reserve(COMBINER_SHARE, MOST_COMBINER_BYTES));
    this.pairs = this.combiner?.pairs ?? new Pairs(job.definition);
  }

  begin(task: TaskContext): void {
    this.rank = task.rank;
  }

  emit(key: unknown, value: unknown): void {
    this.pairs.add(key, value);
    if (this.pairs.hasFullBatch) this.drain(false);
  }

  flush(): void {}

  /** Values combine only within a task, so that they stay in input order whichever thread gets the next. */
  end(): void {
    this.drain(true);
  }

  finish(isWanted: boolean): Run[] {
    this.combiner?.close();
    return this.memory.finish(this.table, isWanted);
  }

  private drain(isFinal: boolean): void {
    const { combiner } = this;
    const store = (batch: PairBatch) => this.store(batch);
    this.job.guarded(() => {
      if (combiner) {
        combiner.drain(isFinal, store);
        this.pairs = combiner.pairs;
      } else {
        this.pairs.give(this.kernel, store);
        this.pairs.clear();
      }
    });
  }

  private store({ rows, keys, pairs }: PairBatch): void {
    const { kernel } = this;
    const key = [...keys, { cells: kernel.call.numberRows(this.rank, this.stored, rows), type: codes.INTEGER }];
    const cells = kernel.listColumns([{ cells: pairs, type: codes.TEXT }]);
    kernel.call.addRows(this.table.store, kernel.listColumns(key), key.length, cells, rows);
    this.stored += rows;
    this.memory.keepWithinLimit();
  }
}
