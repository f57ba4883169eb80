// A job's function cannot be paused while the writer catches up, and one call of it may emit more than fits in memory.
// So what a task sends past a bound waits on disk, until the task next asks whether to proceed.

import { freeBlock } from '../base/free-block.ts';
import type { Block, TaskContext } from '../exec/task.ts';
import { SpillFile } from '../shuffle/runs.ts';

const MOST_BYTES_IN_ONE_GO = 2 << 20;

/** Runs a task with a context that holds its blocks back. */
export async function holdingOutput(task: TaskContext, run: (task: TaskContext) => Promise<void>): Promise<void> {
  const file = new SpillFile();
  const lengths: number[] = [];
  let sent = 0;

  function send(block: Block): void {
    if (sent <= MOST_BYTES_IN_ONE_GO) {
      sent += block.data.length;
      task.send(block);
    } else {
      const bytes = process.getBuiltinModule('node:v8').serialize(block);
      file.append(bytes);
      lengths.push(bytes.length);
      freeBlock(bytes);
      freeBlock(block.data);
    }
  }

  async function release(): Promise<boolean> {
    let position = 0;
    for (const length of lengths.splice(0)) {
      if (!(await task.proceed())) return false;
      task.send(process.getBuiltinModule('node:v8').deserialize(file.read(position, length)));
      position += length;
    }
    file.length = 0;
    return task.proceed();
  }

  function proceed(): boolean | Promise<boolean> {
    sent = 0;
    return lengths.length > 0 ? release() : task.proceed();
  }

  try {
    await run({ ...task, send, proceed });
    await proceed();
  } finally {
    file.close();
  }
}
