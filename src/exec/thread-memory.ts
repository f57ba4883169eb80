// Keeps the tables of one thread within its share of the memory, by turning the largest into a run on disk.

import { type Kernel, type LayoutHandle, NONE, type StoreHandle } from '../kernel/kernel.ts';
import { type Run, SpillFile, writeRun } from '../shuffle/runs.ts';

/** A record also takes a place in a list, and slots in a hash table or two entries in a sort. */
const RECORD_OVERHEAD = 36;

/** A sink's records, and the runs that they have become. */
export class SpillableTable {
  store: StoreHandle;
  /** The store of the groups' distinct values, or NONE. */
  readonly distinct: StoreHandle;
  readonly runs: Run[] = [];

  constructor(store: StoreHandle, distinct: StoreHandle) {
    this.store = store;
    this.distinct = distinct;
  }
}

export class ThreadMemory {
  private readonly kernel: Kernel;
  private readonly limit: number;
  /** The most that runs may take before their tables are full. */
  private readonly earlyRunBytes: number;
  private file = new SpillFile();
  /** What the runs of the last `drain` take. */
  private drained: { readonly file: SpillFile; readonly runBytes: number } | undefined;
  private readonly open = new Set<SpillableTable>();
  /** The kernel's memory never shrinks, so what counts is the most that it ever held. */
  private peakBytes = 0;
  private runBytes = 0;
  private reservedBytes = 0;

  constructor(kernel: Kernel, limit: number, runsAreCheap: boolean) {
    this.kernel = kernel;
    this.limit = limit;
    this.earlyRunBytes = runsAreCheap ? limit * 0.75 : 0;
  }

  createTable(layout: LayoutHandle, distinctLayout?: LayoutHandle): SpillableTable {
    const { call } = this.kernel;
    const table = new SpillableTable(
      call.createStore(layout),
      distinctLayout ? call.createStore(distinctLayout) : NONE,
    );
    this.open.add(table);
    return table;
  }

  /** Reserves a share of the memory for a use of the caller's own, until the phase ends. */
  reserve(share: number, mostBytes: number): number {
    this.reservedBytes = Math.min(this.limit * share, mostBytes);
    return this.reservedBytes;
  }

  /** To be called between batches. */
  keepWithinLimit(): void {
    let total = this.reservedBytes;
    let largest: SpillableTable | undefined;
    for (const table of this.open) {
      total += this.footprint(table);
      if (!largest || this.footprint(table) > this.footprint(largest)) largest = table;
    }
    this.peakBytes = Math.max(this.peakBytes, total);
    if (largest && total > this.limit - this.runBytes) this.flush(largest, this.file);
  }

  get tableBytes(): number {
    return this.open.values().reduce((sum, table) => sum + this.footprint(table), 0);
  }

  /** Makes a run in memory of the records so far, unless that would leave the tables too little. */
  flushEarly(table: SpillableTable): boolean {
    return this.flushToMemory(table, this.earlyRunBytes);
  }

  /** Frees the records, after making a last run of them if they are wanted. */
  finish(table: SpillableTable, isWanted: boolean): Run[] {
    const { call } = this.kernel;
    const needsRun = isWanted && call.recordCount(table.store) > 0;
    if (needsRun && !this.flushToMemory(table, this.limit)) this.flush(table, this.file);
    this.open.delete(table);
    for (const store of storesOf(table)) call.destroyStore(store);
    return table.runs;
  }

  /** The runs so far, with the records left as they are. A large one goes to `file`. */
  snapshot(table: SpillableTable, file: SpillFile): Run[] {
    const { call } = this.kernel;
    const { store, distinct, runs } = table;
    if (call.recordCount(store) === 0) return [...runs];
    const isSmall = this.sumOver(table, call.runBytes) * 16 < this.limit;
    return [...runs, writeRun(this.kernel, store, distinct, isSmall ? undefined : file, true)];
  }

  /** The same for a thread's only table, which then starts anew. The runs last until the next call. */
  drain(table: SpillableTable, file: SpillFile): Run[] {
    const runs = this.snapshot(table, file);
    table.runs.length = 0;
    this.kernel.call.clearStore(table.store);
    this.drained?.file.close();
    this.runBytes -= this.drained?.runBytes ?? 0;
    this.drained = { file: this.file, runBytes: this.runBytes };
    this.file = new SpillFile();
    return runs;
  }

  close(): void {
    this.drained?.file.close();
    this.file.close();
  }

  /** Does nothing, and gives false, where the runs in memory would pass `mostRunBytes` or the limit. */
  private flushToMemory(table: SpillableTable, mostRunBytes: number): boolean {
    const runBytes = this.runBytes + this.sumOver(table, this.kernel.call.runBytes);
    if (runBytes > Math.min(mostRunBytes, this.limit - this.peakBytes)) return false;
    this.runBytes = runBytes;
    this.flush(table, undefined);
    return true;
  }

  private flush(table: SpillableTable, file: SpillFile | undefined): void {
    table.runs.push(writeRun(this.kernel, table.store, table.distinct, file));
    for (const store of storesOf(table)) this.kernel.call.clearStore(store);
  }

  private footprint(table: SpillableTable): number {
    const { call } = this.kernel;
    const records = this.sumOver(table, call.recordBytes) + this.sumOver(table, call.recordCount) * RECORD_OVERHEAD;
    return records + call.setFootprint(table.store);
  }

  private sumOver({ store, distinct }: SpillableTable, measure: (store: StoreHandle) => number): number {
    return measure(store) + (distinct && measure(distinct));
  }
}

function storesOf({ store, distinct }: SpillableTable): StoreHandle[] {
  return distinct ? [store, distinct] : [store];
}
