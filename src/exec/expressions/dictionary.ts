// Computes a value once for each distinct set of arguments, and keeps the results in a table of bounded size.

import { MIN } from '../../kernel/assembly/codes.ts';
import { TYPE_CODES } from '../../kernel/cells.ts';
import {
  type ColumnHandle,
  type Kernel,
  type LayoutHandle,
  NONE,
  type RecordListHandle,
  type StoreHandle,
} from '../../kernel/kernel.ts';
import type { ValueType } from '../../plan/values.ts';
import type { Zone } from '../../time/zone.ts';
import type { Batch, Node } from '../batch.ts';
import { listNodes } from './operations.ts';

/** What an empty table takes, and what the kernel's cache of its recent keys adds. */
const TABLE_BYTES = 32 << 10;
const RECENT_KEYS_BYTES = 256 << 10;
/** However small the budget: so many serve the derived columns of any ordinary query. */
const FEWEST_TABLES = 32;
const FEWEST_CACHES = 8;

/** What all the dictionaries of one thread may hold together. */
export class DictionaryBudget {
  private readonly bytes: number;
  private used = 0;
  private tables = 0;
  /** All that they have ever taken in. */
  addedBytes = 0;

  constructor(bytes: number) {
    this.bytes = bytes;
  }

  /** A new table, or NONE if there is no room. Of thousands, the later ones get no cache, and the last no table. */
  createTable({ call }: Kernel, layout: LayoutHandle): StoreHandle {
    const hasRoom = (bytes: number, fewest: number) => this.tables < Math.max(this.bytes / 2 / bytes, fewest);
    if (!hasRoom(TABLE_BYTES, FEWEST_TABLES)) return NONE;
    const table = call.createStore(layout);
    if (!hasRoom(RECENT_KEYS_BYTES, FEWEST_CACHES)) call.disableKeyCache(table);
    this.tables++;
    return table;
  }

  note(change: number): void {
    this.used += change;
    this.addedBytes += Math.max(change, 0);
  }

  /** A large one gives way when all are too large; a small one is not worth emptying. */
  isExceededBy(bytes: number): boolean {
    return this.used > this.bytes && bytes * Math.max(16, this.tables * 2) > this.used;
  }
}

export interface Computation {
  readonly returns: ValueType;
  /** The arguments that are not constants. */
  readonly keys: readonly Node[];
  readonly compute: Node['compute'];
  /** Whether a result may cost little more than a look-up in a table that has outgrown the cache. */
  readonly mayBeCheap: boolean;
}

const SLOT_BYTES = 32;
/** From this size on, a dictionary rests if its keys seldom repeat and its results are cheap. */
const TRIAL_ENTRIES = 16_384;
const LEAST_ROWS_FOR_AN_ENTRY = 10;
const MOST_LOOK_UPS_FOR_A_CHEAP_RESULT = 10;
const RESTING_ROWS = 4_000_000;

export class Dictionary {
  private readonly computation: Computation;
  private readonly budget: DictionaryBudget;
  private readonly table: StoreHandle;
  private bytes = 0;
  private lastBatch = -1;
  /** A failed call leaves keys with no result, and the thread may go on: a scan can start over. */
  private isStale = false;
  /** Results may rest on the run's clock, which can move. */
  private zone: Zone;
  private rowsSeen = 0;
  /** The seconds spent on the table's rows, and on its results. */
  private lookUpTime = 0;
  private computeTime = 0;
  /** How many more rows are computed without the table. */
  private restingRows = 0;

  constructor(kernel: Kernel, computation: Computation, budget: DictionaryBudget) {
    this.computation = computation;
    this.budget = budget;
    this.zone = kernel.clock.zone;
    const cell = { type: TYPE_CODES[computation.returns], flags: MIN };
    this.table = budget.createTable(kernel, kernel.call.createLayout(kernel.listColumns([cell]), 1));
    if (this.table === NONE) this.restingRows = Number.POSITIVE_INFINITY;
  }

  lookUp(batch: Batch): ColumnHandle {
    const { kernel, rows } = batch;
    const { call } = kernel;
    const { keys, compute } = this.computation;
    if (this.restingRows > 0) {
      this.restingRows -= rows;
      return compute(batch);
    }
    const columns = listNodes(batch, keys);
    // Results point into the table, so it can only be emptied before a batch first uses it.
    const isOutdated = this.isStale || this.zone !== kernel.clock.zone;
    if (this.lastBatch !== kernel.batchNumber && (isOutdated || this.budget.isExceededBy(this.bytes))) {
      this.zone = kernel.clock.zone;
      call.clearStore(this.table);
      this.isStale = false;
      this.rowsSeen = this.lookUpTime = this.computeTime = 0;
    }
    this.lastBatch = kernel.batchNumber;
    this.rowsSeen += rows;
    const known = call.recordCount(this.table);
    const started = process.uptime();
    const records = call.findRecords(this.table, columns, keys.length, rows, false, NONE);
    this.lookUpTime += process.uptime() - started;
    const added = call.recordCount(this.table) - known;
    if (added > 0) this.fill(batch, records, added);
    return call.firstCells(records, rows);
  }

  private fill(batch: Batch, records: RecordListHandle, added: number): void {
    const { call } = batch.kernel;
    const selection = call.rowsWithNewRecords(this.table);
    this.isStale = true;
    const started = process.uptime();
    const results = this.computation.compute(batch.part(selection, added));
    this.computeTime += process.uptime() - started;
    call.setFirstCells(this.table, records, selection, added, results);
    const entries = call.recordCount(this.table);
    this.isStale = this.isUseless(entries);
    if (this.isStale) this.restingRows = RESTING_ROWS;
    const bytes = call.recordBytes(this.table) + entries * SLOT_BYTES;
    this.budget.note(bytes - this.bytes);
    this.bytes = bytes;
  }

  private isUseless(entries: number): boolean {
    const { computation, rowsSeen } = this;
    const isCheap = this.computeTime / entries < (this.lookUpTime / rowsSeen) * MOST_LOOK_UPS_FOR_A_CHEAP_RESULT;
    return computation.mayBeCheap && isCheap && entries > TRIAL_ENTRIES && entries * LEAST_ROWS_FOR_AN_ENTRY > rowsSeen;
  }
}
