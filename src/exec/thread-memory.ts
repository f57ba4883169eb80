// Keeps the tables of one thread within its share of the memory, by turning the largest into a run on disk.

import type { Address, Kernel } from '../kernel/kernel.ts';
import { type Run, SpillFile, writeRun } from '../shuffle/runs.ts';

/** A record also takes a place in a list, and slots in a hash table or two entries in a sort. */
const RECORD_OVERHEAD = 36;

/** A sink's records, and the runs that they have become. */
export class Gathered {
  store: Address;
  /** The store of the groups' members, or 0. */
  readonly members: Address;
  readonly runs: Run[] = [];

  constructor(store: Address, members: Address) {
    this.store = store;
    this.members = members;
  }
}

export class ThreadMemory {
  private readonly kernel: Kernel;
  private readonly limit: number;
  /** The most that runs may take before their tables are full. */
  private readonly earlyRunBytes: number;
  private readonly file = new SpillFile();
  private readonly open = new Set<Gathered>();
  /** The kernel's memory never shrinks, so what counts is the most that it ever held. */
  private peakBytes = 0;
  private runBytes = 0;
  private asideBytes = 0;

  constructor(kernel: Kernel, limit: number, runsAreCheap: boolean) {
    this.kernel = kernel;
    this.limit = limit;
    this.earlyRunBytes = runsAreCheap ? limit / 2 : 0;
  }

  gather(layout: Address, memberLayout: Address): Gathered {
    const { call } = this.kernel;
    const gathered = new Gathered(call.createStore(layout), memberLayout && call.createStore(memberLayout));
    this.open.add(gathered);
    return gathered;
  }

  /** Gives a share of the memory to a use of the caller's own, until the phase ends. */
  setAside(share: number, mostBytes: number): number {
    this.asideBytes = Math.min(this.limit * share, mostBytes);
    return this.asideBytes;
  }

  /** To be called between batches. */
  keepWithinLimit(): void {
    let total = this.asideBytes;
    let largest: Gathered | undefined;
    for (const gathered of this.open) {
      total += this.footprint(gathered);
      if (!largest || this.footprint(gathered) > this.footprint(largest)) largest = gathered;
    }
    this.peakBytes = Math.max(this.peakBytes, total);
    if (largest && total > this.limit - this.runBytes) this.flush(largest, this.file);
  }

  get tableBytes(): number {
    return this.open.values().reduce((sum, gathered) => sum + this.footprint(gathered), 0);
  }

  /** Makes a run in memory of the records so far, unless that would leave the tables too little. */
  setDown(gathered: Gathered): boolean {
    return this.flushToMemory(gathered, this.earlyRunBytes);
  }

  /** Frees the records, after making a last run of them if they are wanted. */
  finish(gathered: Gathered, isWanted: boolean): Run[] {
    const { call } = this.kernel;
    const needsRun = isWanted && call.recordCount(gathered.store) > 0;
    if (needsRun && !this.flushToMemory(gathered, this.limit)) this.flush(gathered, this.file);
    this.open.delete(gathered);
    for (const store of storesOf(gathered)) call.destroyStore(store);
    return gathered.runs;
  }

  /** The runs so far, with the records left as they are. A large one goes to `file`. */
  peek(gathered: Gathered, file: SpillFile): Run[] {
    const { call } = this.kernel;
    const { store, members, runs } = gathered;
    if (call.recordCount(store) === 0) return [...runs];
    const isSmall = this.sumOver(gathered, call.recordBytes) * 16 < this.limit;
    call.suspendStores(store, members);
    const run = writeRun(this.kernel, store, members, isSmall ? undefined : file);
    call.resumeStores(store, members);
    return [...runs, run];
  }

  close(): void {
    this.file.close();
  }

  /** Does nothing, and gives false, where the runs in memory would pass `mostRunBytes` or the limit. */
  private flushToMemory(gathered: Gathered, mostRunBytes: number): boolean {
    const runBytes = this.runBytes + this.sumOver(gathered, this.kernel.call.recordBytes);
    if (runBytes > Math.min(mostRunBytes, this.limit - this.peakBytes)) return false;
    this.runBytes = runBytes;
    this.flush(gathered, undefined);
    return true;
  }

  private flush(gathered: Gathered, file: SpillFile | undefined): void {
    gathered.runs.push(writeRun(this.kernel, gathered.store, gathered.members, file));
    for (const store of storesOf(gathered)) this.kernel.call.clearStore(store);
  }

  private footprint(gathered: Gathered): number {
    const { call } = this.kernel;
    return this.sumOver(gathered, call.recordBytes) + this.sumOver(gathered, call.recordCount) * RECORD_OVERHEAD;
  }

  private sumOver({ store, members }: Gathered, measure: (store: Address) => number): number {
    return measure(store) + (members && measure(members));
  }
}

function storesOf({ store, members }: Gathered): Address[] {
  return members ? [store, members] : [store];
}
