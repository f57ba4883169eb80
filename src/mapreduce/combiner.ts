// Combines in the mapper, without a sort. The kernel's hash table finds the first pair of each key, its head. When
// the buffer is full, `combine` gets the pairs of each head, and what it emits is the start of the next buffer.

import { type Kernel, NONE, type StoreHandle } from '../kernel/kernel.ts';
import type { Reducer } from './define-job.ts';
import type { Context, LoadedJob } from './loaded-job.ts';
import { type PairBatch, Pairs, widened } from './pairs.ts';
import { type ValueSource, Values } from './values.ts';

/** Few enough to stay in the cache. The buffer grows only for a job with more keys than that would serve. */
const FIRST_CAPACITY = 1 << 15;
/** What a pair takes beside its bytes: its places in the lists, and its key's record and slots. */
const PAIR_OVERHEAD = 64;
const LOOKAHEAD = 128;

export class Combiner implements ValueSource {
  pairs: Pairs;
  private readonly kernel: Kernel;
  private readonly job: LoadedJob;
  private readonly context: Context;
  private readonly mostBytes: number;
  private readonly table: StoreHandle;
  private spare: Pairs;
  private capacity = FIRST_CAPACITY;
  /** For each pair, the code of its key. */
  private keyCodes = new Int32Array(0);
  /** The pairs with each key's together, and for each code the place where its key's end. */
  private order = new Int32Array(0);
  private ends = new Int32Array(0);
  /** Places in `order`. */
  private next = 0;
  private end = 0;
  private touched = 0;
  /** Takes what the early reads give, so that the compiler keeps them. */
  touchedBits = 0;
  private keyBytes = 0;

  constructor(kernel: Kernel, job: LoadedJob, bytes: number) {
    this.kernel = kernel;
    this.job = job;
    // Keys are held by both buffers and by the table.
    this.mostBytes = bytes / 3;
    this.pairs = new Pairs(job.definition);
    this.spare = new Pairs(job.definition);
    this.context = job.contextFor((key, value) => this.pairs.add(key, value));
    this.table = kernel.call.createStore(kernel.call.createLayout(NONE, 0));
  }

  /** Takes in the pairs that were added. Those that are not worth keeping any longer, or all of them, go to `store`. */
  drain(isFinal: boolean, store: (batch: PairBatch) => void): void {
    this.pairs.give(this.kernel, (batch) => this.codeKeys(batch));
    if (!isFinal && this.pairs.count < this.capacity && this.footprint() < this.mostBytes) return;
    this.combineAll();
    if (!isFinal && this.footprint() * 2 < this.mostBytes) {
      this.capacity = Math.max(this.capacity, this.pairs.count * 8);
      return;
    }
    this.pairs.give(this.kernel, store);
    this.pairs.clear();
  }

  hasValue(): boolean {
    return this.next < this.end;
  }

  takeValue(): unknown {
    if (this.next >= this.touched) this.touchAhead();
    const pair = this.order[this.next++] as number;
    return this.job.definition.value.read(this.spare.read(pair, this.keyBytes));
  }

  close(): void {
    this.kernel.call.destroyStore(this.table);
  }

  private footprint(): number {
    return this.pairs.bytes + (this.pairs.count * PAIR_OVERHEAD) / 3;
  }

  private codeKeys({ first, rows, keys }: PairBatch): void {
    const { kernel } = this;
    const { call } = kernel;
    const records = call.findRecords(this.table, kernel.listColumns(keys), keys.length, rows, false, NONE);
    const found = call.codesOf(this.table, records, rows) >>> 2;
    if (first + rows > this.keyCodes.length) {
      this.keyCodes = widened(this.keyCodes, (first + rows) * 2);
      this.ends = new Int32Array(this.keyCodes.length);
      this.order = new Int32Array(this.keyCodes.length);
    }
    const { keyCodes } = this;
    const { words } = kernel;
    for (let row = 0; row < rows; row++) keyCodes[first + row] = words[found + row * 2] as number;
  }

  /** A counting sort by the code of each pair's key, which keeps a key's pairs in their order. */
  private arrange(count: number): void {
    const { keyCodes, ends, order } = this;
    ends.fill(0, 0, count);
    for (let pair = 0; pair < count; pair++) (ends[keyCodes[pair] as number] as number)++;
    for (let code = 0, start = 0; code < count; code++) {
      const size = ends[code] as number;
      ends[code] = start;
      start += size;
    }
    for (let pair = 0; pair < count; pair++) order[(ends[keyCodes[pair] as number] as number)++] = pair;
  }

  private combineAll(): void {
    const full = this.pairs;
    [this.pairs, this.spare] = [this.spare, full];
    this.arrange(full.count);
    this.next = this.touched = 0;
    for (; this.next < full.count; this.next = this.end) {
      const head = this.order[this.next] as number;
      this.end = this.ends[this.keyCodes[head] as number] as number;
      if (this.end === this.next + 1) this.pairs.copy(full, head);
      else this.combineKey(head);
    }
    full.clear();
    this.kernel.call.clearStore(this.table);
  }

  /** A key's pairs lie anywhere. Reading a byte of many in one go lets their cache misses overlap. */
  private touchAhead(): void {
    const { spare, order } = this;
    const { bytes } = spare.read(0);
    this.touched = Math.min(this.next + LOOKAHEAD, spare.count);
    for (let place = this.next; place < this.touched; place++) {
      const pair = order[place] as number;
      this.touchedBits ^= (bytes[spare.startOf(pair)] as number) ^ (bytes[spare.startOf(pair + 1) - 1] as number);
    }
  }

  private combineKey(head: number): void {
    const { definition } = this.job;
    const from = this.spare.read(head);
    const key = definition.key.read(from);
    this.keyBytes = from.at - this.spare.startOf(head);
    const values = new Values(this);
    try {
      (definition.combine as Reducer<unknown, unknown>)(key, values, this.context);
    } catch (error) {
      throw this.job.failureOnKey('combine', key, error);
    }
    values.close();
  }
}
