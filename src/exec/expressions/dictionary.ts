// Dictionary-coded columns. A dictionary gives each row of a batch the code of its value, once, and then functions,
// filters and groupings that depend on that value alone do their work once for each code.

import { type ColumnHandle, type Kernel, type LookupTableHandle, NONE, type StoreHandle } from '../../kernel/kernel.ts';
import { isSpan, type ValueType } from '../../plan/values.ts';
import type { Zone } from '../../time/zone.ts';
import type { Batch, Encoder, Node } from '../batch.ts';
import type { DictionaryBudget } from './dictionary-budget.ts';
import { listNodes } from './operations.ts';

/** Something that follows from a dictionary's keys. The object's identity names it. */
export interface Dependent {
  readonly type: ValueType;
  compute(batch: Batch): ColumnHandle;
}

const SLOT_BYTES = 32;
/** From this size on, a dictionary rests if its keys seldom repeat and what follows from them is cheap. */
const TRIAL_ENTRIES = 16_384;
const LEAST_ROWS_FOR_AN_ENTRY = 10;
const MOST_LOOK_UPS_FOR_A_CHEAP_RESULT = 10;
const RESTING_ROWS = 4_000_000;

export class Dictionary implements Encoder {
  /** Cleared once it serves a function whose result always costs more than a look-up. */
  mayRest = true;
  private readonly kernel: Kernel;
  private readonly keys: readonly Node[];
  private readonly budget: DictionaryBudget;
  private table: StoreHandle | undefined;
  private readonly lookups = new Map<Dependent, LookupTableHandle>();
  private keyBytes = 0;
  private lookupBytes = 0;
  private lastBatch = -1;
  /** Results may rest on the run's clock, which can move. */
  private zone: Zone;
  private rowsSeen = 0;
  private results = 0;
  /** The seconds spent on coding rows, and on results. */
  private lookUpTime = 0;
  private computeTime = 0;
  /** How many more rows go without codes. */
  private restingRows = 0;

  constructor(kernel: Kernel, keys: readonly Node[], budget: DictionaryBudget) {
    this.kernel = kernel;
    this.keys = keys;
    this.budget = budget;
    this.zone = kernel.clock.zone;
  }

  /** Whether it is so large, for the rows that it has seen, that coding a row is likely to cost more than it saves. */
  get seldomRepeats(): boolean {
    return this.size > TRIAL_ENTRIES && this.size * LEAST_ROWS_FOR_AN_ENTRY > this.rowsSeen;
  }

  encode(batch: Batch): ColumnHandle | undefined {
    const { kernel, keys } = this;
    const { call } = kernel;
    const { rows } = batch;
    this.table ??= this.budget.createTable(kernel);
    if (this.table === NONE) return undefined;
    if (this.lastBatch !== kernel.batchNumber) this.beginBatch(this.table, rows);
    if (this.restingRows > 0) return undefined;
    const columns = listNodes(batch, keys);
    const started = process.uptime();
    const codes = call.codesOf(this.table, call.findRecords(this.table, columns, keys.length, rows, false, NONE), rows);
    this.lookUpTime += process.uptime() - started;
    this.rowsSeen += rows;
    const keyBytes = call.recordBytes(this.table) + this.size * SLOT_BYTES;
    this.budget.note(keyBytes - this.keyBytes);
    this.keyBytes = keyBytes;
    return codes;
  }

  /** Computes only on the first row with each code, and never again for that code. */
  evaluate(dependent: Dependent, batch: Batch): ColumnHandle {
    const codes = batch.codes(this);
    if (codes === undefined) return dependent.compute(batch);
    const { call } = this.kernel;
    const lookup = this.lookups.getOrInsertComputed(dependent, () => call.createLookupTable());
    const selection = call.newSelection(batch.rows);
    const before = call.lookupTableBytes(lookup);
    const unknown = call.selectUnknown(lookup, this.size, codes, batch.rows, selection);
    if (unknown > 0) {
      // A failure leaves codes with no result, and the thread may go on: a scan can start over.
      this.lookups.delete(dependent);
      const started = process.uptime();
      const results = dependent.compute(batch.distinctPart(selection, unknown));
      this.computeTime += process.uptime() - started;
      this.results += unknown;
      call.setByCodes(lookup, codes, selection, unknown, results, isSpan(dependent.type));
      this.lookups.set(dependent, lookup);
    }
    this.noteLookupBytes(call.lookupTableBytes(lookup) - before);
    return call.lookUpCodes(lookup, codes, batch.rows);
  }

  /** Drops a dependent's results. No column may still point into them. */
  forget(dependent: Dependent): void {
    const lookup = this.lookups.get(dependent);
    if (lookup === undefined) return;
    this.noteLookupBytes(-this.kernel.call.lookupTableBytes(lookup));
    this.kernel.call.destroyLookupTable(lookup);
    this.lookups.delete(dependent);
  }

  private get size(): number {
    return this.table ? this.kernel.call.recordCount(this.table) : 0;
  }

  private noteLookupBytes(change: number): void {
    this.lookupBytes += change;
    this.budget.note(change);
  }

  /** A batch's codes and results point into the dictionary, so it can only be emptied before a batch first uses it. */
  private beginBatch(table: StoreHandle, rows: number): void {
    const { kernel } = this;
    this.lastBatch = kernel.batchNumber;
    this.restingRows = this.isUseless() ? RESTING_ROWS : Math.max(this.restingRows - rows, 0);
    const isOutdated = this.zone !== kernel.clock.zone || this.budget.isExceededBy(this.keyBytes + this.lookupBytes);
    this.zone = kernel.clock.zone;
    if (this.size === 0 || !(isOutdated || this.restingRows > 0)) return;
    kernel.call.clearStore(table);
    for (const dependent of this.lookups.keys()) this.forget(dependent);
    this.rowsSeen = this.results = this.lookUpTime = this.computeTime = 0;
  }

  private isUseless(): boolean {
    if (!this.mayRest || !this.seldomRepeats) return false;
    return this.computeTime / this.results < (this.lookUpTime / this.rowsSeen) * MOST_LOOK_UPS_FOR_A_CHEAP_RESULT;
  }
}
