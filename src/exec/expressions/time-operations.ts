// The operations on times that rest on the run's clock, or tell it of the log's.

import { IS_NOT_NULL, IS_NULL } from '../../kernel/assembly/codes.ts';
import { cellReader, writeColumn } from '../../kernel/cells.ts';
import type { ColumnHandle } from '../../kernel/kernel.ts';
import { splitTime } from '../../time/calendar.ts';
import type { Arguments, Batch, Node } from '../batch.ts';

const constantOf = (batch: Batch, node: Node) =>
  cellReader(batch.kernel, 'integer', batch.column(node), 1)(0) as number | bigint;

function floorTime(batch: Batch, [time, width, origin]: Arguments): ColumnHandle {
  const { call, clock } = batch.kernel;
  const starts = call.floorTimes(batch.column(time), batch.column(width), batch.column(origin as Node), batch.rows);
  clock.noteStart(call.earliestBucket() / 1e6);
  return starts;
}

function onClock(batch: Batch, [wallClock]: Arguments): ColumnHandle {
  const { kernel } = batch;
  const instant = kernel.clock.instant(...splitTime(constantOf(batch, wallClock)));
  return kernel.call.repeatCell(writeColumn(kernel, 'time', [instant]), batch.rows);
}

function recordTime(batch: Batch, [dateOrder, written, ...texts]: Arguments): ColumnHandle {
  const { kernel, rows } = batch;
  const order = Number(constantOf(batch, dateOrder));
  const times = kernel.call.repeatCell(writeColumn(kernel, 'time', [null]), rows);
  for (const text of texts)
    if (kernel.call.fillRecordTimes(times, batch.column(text), batch.column(written), order, rows) === 0) break;
  return times;
}

function checkedTime(batch: Batch, [time, text]: Arguments): ColumnHandle {
  const times = batch.column(time);
  const untimed = batch.source.wantsUnreadableTime && batch.select(times, IS_NULL).batch;
  const unreadable = untimed && untimed.rows > 0 && untimed.select(untimed.column(text), IS_NOT_NULL).batch;
  if (!unreadable || unreadable.rows === 0) return times;
  const read = cellReader(batch.kernel, 'text', unreadable.column(text), unreadable.rows);
  for (let row = 0; row < unreadable.rows; row++) {
    const written = String(read(row)).trim();
    if (written === '' || written === '-') continue;
    batch.source.noteUnreadableTime?.(written, unreadable.lineOf(row) ?? 0);
    break;
  }
  return times;
}

export const TIME_OPERATIONS = {
  floorTime,
  onClock,
  recordTime,
  checkedTime,
  leadingTime: (batch: Batch, [line, written]: Arguments) =>
    batch.kernel.call.leadingTimes(batch.column(line), batch.column(written), batch.rows),
  wrappingTime: (batch: Batch, [line]: Arguments) => batch.kernel.call.wrappingTimes(batch.column(line), batch.rows),
};
