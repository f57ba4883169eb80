// The operations whose value for a row rests on the rows before it, across all the batches of a task.

import { cellReader } from '../../kernel/cells.ts';
import type { ColumnHandle } from '../../kernel/kernel.ts';
import type { Arguments, Batch, Node, Source } from '../batch.ts';

const NULL_CELL = -(2n ** 63n);

/** For each task, the cell that an operation has come to, by its first argument. */
type LastCells = WeakMap<Source, Map<Node, bigint>>;
const latestTimes: LastCells = new WeakMap();
const lastValues: LastCells = new WeakMap();

const cellAt = ({ kernel }: Batch, column: ColumnHandle, row: number) => kernel.bytes.readBigInt64LE(column + row * 8);

function latestTime(batch: Batch, [time, start]: Arguments): ColumnHandle {
  const { kernel, rows, source } = batch;
  const last = latestTimes.getOrInsertComputed(source, () => new Map());
  const times = batch.column(time);
  const isStart = !last.has(time) && cellReader(kernel, 'time', times, 1)(0) === null;
  const before = last.get(time) ?? cellAt(batch, isStart ? batch.column(start) : times, 0);
  const latest = kernel.call.runningMaxima(times, before, rows);
  last.set(time, cellAt(batch, latest, rows - 1));
  return latest;
}

function fillDown(batch: Batch, [value, mayFill]: Arguments): ColumnHandle {
  const { kernel, rows, source } = batch;
  const last = lastValues.getOrInsertComputed(source, () => new Map());
  const cells = kernel.call.fillDown(batch.column(value), batch.column(mayFill), last.get(value) ?? NULL_CELL, rows);
  last.set(value, cellAt(batch, cells, rows - 1));
  return cells;
}

export const RUNNING_OPERATIONS = { latestTime, fillDown };
