// Merges one range of keys from the runs of an aggregate or a sort, and feeds the rows to its stage's pipelines.

import * as codes from '../kernel/assembly/codes.ts';
import { TYPE_CODES } from '../kernel/cells.ts';
import type { Address, Kernel } from '../kernel/kernel.ts';
import type { Aggregation, Sort } from '../plan/relation.ts';
import type { TaskContext } from '../schedule/work.ts';
import type { KeyRange } from '../shuffle/key-ranges.ts';
import { runReader } from '../shuffle/runs.ts';
import type { Consumer } from '../source/text/scan-task.ts';
import { Batch } from './batch.ts';
import { Grouping, type Measure } from './grouping.ts';
import { sortedRowOf, sortLayout } from './sort-sink.ts';

const ALL_BUFFER_BYTES = 4 << 20;
const LARGEST_BUFFER = 64 << 10;
const SMALLEST_BUFFER = 4 << 10;

/** How the records of a stage's runs become its rows. */
interface Merger {
  readonly layout: Address;
  readonly measures: readonly Measure[];
  readonly offset: number;
  readonly limit: number;
  columns(rows: number): Address[];
}

export function mergerFor(kernel: Kernel, stage: Aggregation | Sort): Merger {
  const { call } = kernel;
  const cell = (index: number) => call.mergedColumn(1 + index);
  if (stage.kind === 'sort') {
    const { expressions, offset, limit = Number.POSITIVE_INFINITY } = stage;
    const { keys, decoded, cells } = sortedRowOf(stage);
    return {
      layout: sortLayout(kernel, cells),
      measures: [],
      offset,
      limit,
      columns(rows) {
        const columns = new Map(cells.map((expression, index) => [expression, cell(index)]));
        for (const { expression, type, flags } of keys.slice(0, decoded))
          columns.set(expression, call.decodeKeys(type, flags, call.mergedColumn(0), rows));
        return expressions.map((expression) => columns.get(expression) as Address);
      },
    };
  }
  const grouping = new Grouping(stage);
  const measure = (index: number) => cell(grouping.cells.length + index);
  return {
    layout: grouping.layout(kernel),
    measures: grouping.measures,
    offset: 0,
    limit: Number.POSITIVE_INFINITY,
    columns(rows) {
      const decodeNext = (type: number) => call.decodeKeys(type, 0, call.mergedColumn(0), rows);
      if (grouping.leadsWithHash) decodeNext(codes.INTEGER);
      const keys = grouping.keys.map(({ type }) => decodeNext(TYPE_CODES[type]));
      return [...keys, ...grouping.results.map((result) => result.column({ kernel, rows, cell, measure }))];
    },
  };
}

/** Sets the kernel's merge up for a range. The function that is returned ends it. */
export function openRange(
  kernel: Kernel,
  merger: Pick<Merger, 'layout' | 'measures'>,
  range: KeyRange,
  task: TaskContext,
): () => void {
  const { call } = kernel;
  const readers = range.parts.map((part) => runReader(kernel, part));
  kernel.readRun = (run, into, capacity) => {
    // A sign of life for a cluster, since one group may take longer than it waits. No input is read.
    task.progress(0);
    return readers[run]?.(into, capacity) ?? 0;
  };
  const [lower, upper] = [range.lower, range.upper ?? ''].map((key) => kernel.keep(Buffer.from(key, 'latin1'))) as [
    [Address, Address],
    [Address, Address],
  ];
  const bufferBytes = Math.max(
    Math.min(LARGEST_BUFFER, Math.floor(ALL_BUFFER_BYTES / readers.length)),
    SMALLEST_BUFFER,
  );
  call.beginMerge(merger.layout, readers.length);
  for (const { kind, set, countCell, fraction } of merger.measures) call.addMeasure(kind, set, countCell, fraction);
  for (let run = 0; run < readers.length; run++) call.addRun(run, bufferBytes, ...lower);
  if (range.upper !== undefined) call.stopMergeAt(...upper);
  return () => {
    call.release(lower[0]);
    call.release(upper[0]);
  };
}

export async function mergeRange(
  kernel: Kernel,
  merger: Merger,
  range: KeyRange,
  consumer: Consumer,
  task: TaskContext,
): Promise<void> {
  const { call } = kernel;
  const close = openRange(kernel, merger, range, task);
  const end = merger.offset + merger.limit;
  for (let passed = 0; passed < end && !consumer.isFull() && (await task.proceed()); ) {
    kernel.beginBatch();
    const merged = call.mergeBatch();
    if (merged === 0) break;
    const first = Math.max(merger.offset - passed, 0);
    const rows = Math.min(merged, end - passed) - first;
    passed += merged;
    if (rows <= 0) continue;
    const columns = merger.columns(merged);
    consumer.push(new Batch(kernel, rows, { column: (index) => (columns[index] as Address) + first * 8 }), task);
    consumer.flush(task, false);
  }
  if (consumer.isFull()) task.suffice();
  consumer.flush(task, true);
  close();
}
