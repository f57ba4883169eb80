// The end of a job. As TSV its pairs are the lines that Hadoop's TextOutputFormat writes. For any other type they are
// rows like a query's, and leave through the same sinks.

import { Batch, type Node } from '../exec/batch.ts';
import type { Sink } from '../exec/pipeline.ts';
import type { TaskContext } from '../exec/task.ts';
import { BATCH_ROWS } from '../kernel/assembly/codes.ts';
import { writeColumn } from '../kernel/cells.ts';
import type { ColumnHandle, Kernel } from '../kernel/kernel.ts';
import type { Value } from '../plan/values.ts';
import type { Run } from '../shuffle/runs.ts';
import type { Job } from './define-job.ts';
import type { LoadedJob } from './loaded-job.ts';
import { emitted } from './pairs.ts';
import { ByteWriter } from './writables/bytes.ts';

const BLOCK_BYTES = 256 << 10;
const LF = 0x0a;

/** Where `emit` puts its pairs. */
export interface Output {
  /** Says whose pairs follow, and which part file they belong in. */
  begin(task: TaskContext, part: number): void;
  emit(key: unknown, value: unknown): void;
  /** Sends on what someone may be waiting for. */
  flush(): void;
  /** Ends a task. */
  end(): void;
  finish?(isWanted: boolean): Run[];
}

export function outputTypes(job: Job): NonNullable<Job['output']> {
  return job.output ?? job;
}

interface Lines {
  readonly out: ByteWriter;
  rows: number;
}

export class TextOutput implements Output {
  private readonly types: ReturnType<typeof outputTypes>;
  private readonly parts = new Map<number, Lines>();
  private lines: Lines | undefined;
  private task: TaskContext | undefined;
  private part = 0;
  private bytes = 0;
  private readonly job: LoadedJob;
  private readonly isOnePart: boolean;

  constructor(job: LoadedJob, parts: number) {
    this.isOnePart = parts === 1;
    this.job = job;
    this.types = outputTypes(job.definition);
  }

  begin(task: TaskContext, part: number): void {
    this.task = task;
    if (part !== this.part) this.lines = this.parts.get(part);
    this.part = part;
  }

  emit(key: unknown, value: unknown): void {
    const lines = this.lines ?? this.openPart();
    const { out } = lines;
    const start = out.length;
    let half: 'key' | 'value' = 'key';
    try {
      this.types.key.print(out, key);
      half = 'value';
      this.types.value.print(out, value);
    } catch (error) {
      out.length = start;
      throw emitted(half, error);
    }
    if (out.length === start) return;
    out.bytes[out.length - 1] = LF;
    lines.rows++;
    this.bytes += out.length - start;
    if (this.bytes >= BLOCK_BYTES) this.flush();
  }

  flush(): void {
    this.job.guarded(() => {
      for (const [part, { out, rows }] of this.parts) {
        const data = new Uint8Array(out.bytes.buffer, 0, out.length);
        if (rows > 0) this.task?.send({ kind: 'rows', output: 0, part, rows, data });
      }
    });
    this.parts.clear();
    this.lines = undefined;
    this.bytes = 0;
  }

  end(): void {
    this.flush();
  }

  private openPart(): Lines {
    // Growing by steps would leave as much garbage as there is output.
    this.lines = { out: new ByteWriter(this.isOnePart ? BLOCK_BYTES * 1.25 : undefined), rows: 0 };
    this.parts.set(this.part, this.lines);
    return this.lines;
  }
}

export class RowOutput implements Output {
  private readonly kernel: Kernel;
  private readonly job: LoadedJob;
  private readonly types: ReturnType<typeof outputTypes>;
  private readonly sink: Sink;
  private readonly nodes: readonly Node[];
  private rows: Value[][] = [];
  private characters = 0;
  private task: TaskContext | undefined;

  /** `nodes` are the columns of the rows. */
  constructor(kernel: Kernel, job: LoadedJob, sink: Sink, nodes: readonly Node[]) {
    this.kernel = kernel;
    this.job = job;
    this.types = outputTypes(job.definition);
    this.sink = sink;
    this.nodes = nodes;
  }

  begin(task: TaskContext): void {
    this.task = task;
  }

  emit(key: unknown, value: unknown): void {
    const row: Value[] = [];
    let half: 'key' | 'value' = 'key';
    try {
      this.types.key.cells(key, row);
      half = 'value';
      this.types.value.cells(value, row);
    } catch (error) {
      throw emitted(half, error);
    }
    if (row.length > 0) this.rows.push(row);
    for (const cell of row) if (typeof cell === 'string') this.characters += cell.length;
    if (this.rows.length === BATCH_ROWS || this.characters >= BLOCK_BYTES) this.send(false);
  }

  flush(): void {
    this.send(true);
  }

  end(): void {
    this.send(true);
  }

  private send(isUrgent: boolean): void {
    const { kernel, nodes, rows, sink, task } = this;
    if (!task) return;
    this.rows = [];
    this.characters = 0;
    this.job.guarded(() => {
      const mark = kernel.call.markScratch();
      const columns = nodes.map(({ type }, index) =>
        writeColumn(
          kernel,
          type,
          rows.map((row) => row[index] as Value),
        ),
      );
      const source = { column: (index: number) => columns[index] as ColumnHandle };
      if (rows.length > 0) sink.take(new Batch(kernel, rows.length, source), nodes, task);
      sink.flush?.(task, isUrgent);
      kernel.call.rewindScratch(mark);
    });
  }
}
