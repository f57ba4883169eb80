// Merges one range of keys from the runs of an aggregate or a sort, and feeds the rows to its stage's pipelines.

import * as codes from '../kernel/assembly/codes.ts';
import { columnFrom, TYPE_CODES } from '../kernel/cells.ts';
import type { ColumnHandle, Kernel } from '../kernel/kernel.ts';
import type { Expression } from '../plan/expression.ts';
import type { Aggregation, Sort } from '../plan/relation.ts';
import type { KeyRange } from '../shuffle/key-ranges.ts';
import { Merge, type MergeSetup } from '../shuffle/merge.ts';
import { Batch } from './batch.ts';
import { Grouping } from './grouping.ts';
import type { Consumer } from './pipeline.ts';
import { sortedRowOf, sortLayout } from './sort-sink.ts';
import type { TaskContext } from './task.ts';

/** How the records of a stage's runs become its rows. */
interface Merger extends MergeSetup {
  readonly offset: number;
  readonly limit: number;
  /** Gives a function for the columns of a merged batch, so that keys which nothing reads are not decoded. */
  columns(merge: Merge, rows: number): (index: number) => ColumnHandle;
}

export function mergerFor(kernel: Kernel, stage: Aggregation | Sort): Merger {
  const { call } = kernel;
  if (stage.kind === 'sort') {
    const { expressions, offset, limit = Number.POSITIVE_INFINITY } = stage;
    const { keys, decoded, cells } = sortedRowOf(stage);
    return {
      layout: sortLayout(kernel, cells),
      holistics: [],
      offset,
      limit,
      columns(merge, rows) {
        const columns = new Map(cells.map((expression, index) => [expression, merge.column(index)]));
        for (const { expression, type, flags } of keys.slice(0, decoded))
          columns.set(expression, call.decodeKeys(type, flags, merge.keys(), rows));
        return (index) => columns.get(expressions[index] as Expression) as ColumnHandle;
      },
    };
  }
  const grouping = new Grouping(stage);
  const lead = Number(grouping.leadsWithHash);
  const keyTypes = [...(lead ? [codes.INTEGER] : []), ...grouping.keys.map(({ type }) => TYPE_CODES[type])];
  return {
    layout: grouping.layout(kernel),
    holistics: grouping.holistics,
    offset: 0,
    limit: Number.POSITIVE_INFINITY,
    columns(merge, rows) {
      const cell = (index: number) => merge.column(index);
      const holistic = (index: number) => cell(grouping.cells.length + index);
      const results = grouping.results.map((result) => result.column({ kernel, rows, cell, holistic }));
      const decoded: ColumnHandle[] = [];
      return (index) => {
        if (index >= grouping.keys.length) return results[index - grouping.keys.length] as ColumnHandle;
        while (decoded.length <= lead + index)
          decoded.push(call.decodeKeys(keyTypes[decoded.length] as number, 0, merge.keys(), rows));
        return decoded[lead + index] as ColumnHandle;
      };
    },
  };
}

export async function mergeRange(
  kernel: Kernel,
  merger: Merger,
  range: KeyRange,
  consumer: Consumer,
  task: TaskContext,
): Promise<void> {
  using merge = new Merge(kernel, merger, range, () => task.progress(0));
  const end = merger.offset + merger.limit;
  for (let passed = 0; passed < end && !consumer.isFull() && (await task.proceed()); ) {
    kernel.beginBatch();
    const merged = merge.next();
    if (merged === 0) break;
    const first = Math.max(merger.offset - passed, 0);
    const rows = Math.min(merged, end - passed) - first;
    passed += merged;
    if (rows <= 0) continue;
    const columnAt = merger.columns(merge, merged);
    consumer.push(new Batch(kernel, rows, { column: (index) => columnFrom(columnAt(index), first) }), task);
    consumer.flush(task, false);
  }
  if (consumer.isFull()) task.suffice();
  consumer.flush(task, true);
}
