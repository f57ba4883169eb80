import * as codes from '../kernel/assembly/codes.ts';
import { TYPE_CODES } from '../kernel/cells.ts';
import {
  type ColumnEntry,
  type ColumnHandle,
  type ColumnListHandle,
  type Kernel,
  NONE,
  type RecordListHandle,
} from '../kernel/kernel.ts';
import type { Expression } from '../plan/expression.ts';
import { isSpan, isText } from '../plan/values.ts';
import type { Run, SpillFile } from '../shuffle/runs.ts';
import type { Batch, Node } from './batch.ts';
import { CodedGroups } from './coded-groups.ts';
import { commonBasis, type Dictionaries } from './expressions/dictionaries.ts';
import { listNodes } from './expressions/operations.ts';
import type { Grouping } from './grouping.ts';
import type { Sink } from './pipeline.ts';
import type { SpillableTable, ThreadMemory } from './thread-memory.ts';
import { candidatePartitions, type Exchange, type TopK } from './top-k.ts';

const CACHED_GROUPS = 80_000;
/** Shares of a run's rows that brought a new key: from the first on tables stay small, and from the second unused. */
const MOSTLY_NEW = 0.75;
const NEARLY_ALL_NEW = 0.98;
/** Keys that were nearly all new are still looked up in one run of so many, to see whether that has changed. */
const RUNS_FOR_A_CHECK = 8;
const MOST_RUNS_WITH_A_KEY = 3;

/** The text that a number is read from. Where all of a batch's are plain digits, no number need be made. */
function textBehind(argument: Expression): Expression | undefined {
  const isRead = argument.kind === 'operation' && argument.operation === 'convert' && argument.type === 'number';
  return isRead ? argument.args.find(({ type }) => isText(type)) : undefined;
}

/** Aggregates rows in a hash table. */
export class GroupSink implements Sink {
  private readonly kernel: Kernel;
  private readonly grouping: Grouping;
  private readonly memory: ThreadMemory;
  private readonly table: SpillableTable;
  private readonly codedGroups: CodedGroups;
  private readonly topK: TopK | undefined;
  /** Many small runs merge quickly only by their hashes, and leave a top-k nothing to prune. */
  private flushesEarly: boolean;
  private rowsHeld = 0;

  constructor(kernel: Kernel, grouping: Grouping, memory: ThreadMemory, dictionaries: Dictionaries, topK?: TopK) {
    this.codedGroups = new CodedGroups(dictionaries);
    this.kernel = kernel;
    this.topK = grouping.leadsWithHash && grouping.sets.length === 0 ? topK : undefined;
    this.flushesEarly = grouping.leadsWithHash && !this.topK;
    this.grouping = grouping;
    this.memory = memory;
    const occurrences = kernel.listColumns([{ type: codes.INTEGER, flags: codes.COUNT }]);
    this.table = memory.createTable(
      grouping.layout(kernel),
      grouping.sets.some(({ type }) => isSpan(type)) ? kernel.call.createLayout(occurrences, 1) : undefined,
    );
    // With no key there is one group, even if no row ever comes.
    if (grouping.keys.length === 0) kernel.call.findRecords(this.table.store, NONE, 0, 1, false, NONE);
  }

  inputs(): readonly Expression[] {
    const { keys, cells, sets } = this.grouping;
    return [...keys, ...sets, ...cells.flatMap(({ argument }) => [argument, textBehind(argument) ?? argument])];
  }

  groupedBy(inputs: readonly Node[]): Node | undefined {
    return commonBasis(inputs.slice(0, this.grouping.keys.length));
  }

  take(batch: Batch, inputs: readonly Node[]): void {
    const { keys, sets, leadsWithHash } = this.grouping;
    const { kernel, rows } = batch;
    const { store, runs } = this.table;
    const find = (part: Batch, values: ColumnListHandle = NONE) =>
      kernel.call.findRecords(
        store,
        listNodes(part, inputs.slice(0, keys.length)),
        keys.length,
        part.rows,
        leadsWithHash,
        values,
      );
    const known = this.codedGroups.find(batch, this.groupedBy(inputs), inputs, runs.length, find);
    const values = kernel.listColumns(this.valuesOf(batch, inputs.slice(keys.length + sets.length)));
    if (known) kernel.call.aggregateRows(store, known, values, rows);
    const records = known ?? find(batch, values);
    for (const [set, { type }] of sets.entries())
      if (isSpan(type)) this.addDistinct(batch, records, set, inputs[keys.length + set] as Node);
    if (this.flushesEarly) this.flushIfUnique(rows);
  }

  async prune(exchange: Exchange): Promise<void> {
    const { kernel, topK } = this;
    if (!topK) return;
    const { store, runs } = this.table;
    const first = kernel.call.partitionMaxima(store, this.grouping.results[topK.aggregate]?.cell as number) >>> 3;
    const own = kernel.floats.slice(first, first + codes.TOP_K_PARTITIONS);
    // What has been spilled could add any amount to a group.
    const all = await exchange(runs.length > 0 ? own.fill(Number.POSITIVE_INFINITY) : own);
    if (!all) return;
    const [isKept] = kernel.keep(candidatePartitions(all, topK.k));
    kernel.call.keepPartitions(store, isKept);
    kernel.call.release(isKept);
  }

  snapshot(file: SpillFile): Run[] {
    return this.memory.snapshot(this.table, file);
  }

  finish(isWanted: boolean): Run[] {
    this.codedGroups.forget();
    return this.memory.finish(this.table, isWanted);
  }

  /** Where most rows have a key of their own, a larger table saves little, so it is sorted while in the cache. */
  private flushIfUnique(rows: number): void {
    const groups = this.kernel.call.recordCount(this.table.store);
    this.rowsHeld += rows;
    if (groups < CACHED_GROUPS) return;
    const newShare = groups / this.rowsHeld;
    this.flushesEarly = newShare > MOSTLY_NEW && this.memory.flushEarly(this.table) && !this.keysComeBack();
    const mayAppend = this.flushesEarly && newShare > NEARLY_ALL_NEW && this.grouping.sets.length === 0;
    this.kernel.call.setAppending(this.table.store, mayAppend && this.table.runs.length % RUNS_FOR_A_CHECK !== 0);
    this.rowsHeld = 0;
  }

  /** Keys may also repeat from run to run. A run starts with its least hash, so its first key is a sample of them. */
  private keysComeBack(): boolean {
    const firstKeys = this.table.runs.map(({ sparseIndex }) => sparseIndex[0]?.key);
    return firstKeys.filter((key) => key === firstKeys.at(-1)).length >= MOST_RUNS_WITH_A_KEY;
  }

  /** An exact sum takes its integers by one cell, and its floats by the next. */
  private valuesOf(batch: Batch, inputs: readonly Node[]): ColumnEntry[] {
    const { call } = batch.kernel;
    let floats: ColumnHandle = NONE;
    return this.grouping.cells.map(({ role, argument, type }, index) => {
      const [value, text] = [inputs[index * 2] as Node, inputs[index * 2 + 1] as Node];
      if (role === codes.SUM_BODY) return { cells: floats, type: codes.FLOAT };
      if (role !== codes.SUM_HEAD) return { cells: batch.column(value), type: TYPE_CODES[type] };
      if (argument.type === 'float') {
        floats = batch.column(value);
        return { type: codes.INTEGER };
      }
      const plain = text === value ? NONE : call.asShortIntegers(batch.column(text), batch.rows);
      const integers = plain || call.integersAmong(batch.column(value), batch.rows);
      floats = plain ? NONE : call.floatsAmong(batch.column(value), integers, batch.rows);
      return { cells: integers, type: codes.INTEGER };
    });
  }

  private addDistinct(batch: Batch, records: RecordListHandle, set: number, value: Node): void {
    const { kernel } = batch;
    const { call } = kernel;
    const { distinct } = this.table;
    const { batch: present, selection } = batch.select(batch.column(value), codes.IS_NOT_NULL);
    const prefixes = call.distinctPrefixes(records, selection, set, present.rows);
    const key = [
      { cells: prefixes, type: codes.INTEGER },
      { cells: present.column(value), type: TYPE_CODES[value.type] },
    ];
    const columns = kernel.listColumns(key);
    // The one cell counts the first column, which is never NULL.
    call.findRecords(distinct, columns, key.length, present.rows, false, columns);
  }
}
