import { BATCH_ROWS } from '../kernel/assembly/codes.ts';
import { writeColumn } from '../kernel/cells.ts';
import type { Kernel } from '../kernel/kernel.ts';
import type { Values } from '../plan/relation.ts';
import type { Column } from '../plan/values.ts';
import { Batch } from './batch.ts';
import type { Consumer } from './pipeline.ts';
import type { TaskContext } from './task.ts';

/** Feeds the rows that a plan holds itself to their stage's pipelines. */
export function pushValues(kernel: Kernel, { columns, rows }: Values, consumer: Consumer, task: TaskContext): void {
  for (let first = 0; first < rows.length; first += BATCH_ROWS) {
    const some = rows.slice(first, first + BATCH_ROWS);
    const column = (index: number) =>
      writeColumn(
        kernel,
        (columns[index] as Column).type,
        some.map((row) => row[index] ?? null),
      );
    kernel.beginBatch();
    consumer.push(new Batch(kernel, some.length, { column }), task);
  }
  consumer.flush(task, true);
}
