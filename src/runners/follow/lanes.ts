// Runs scan tasks that may never end, side by side on the main thread. An executor reads one stream at a time, so
// each open stream has a lane of its own. A lane keeps its tables from one task to the next.

import { setImmediate as nextTurn } from 'node:timers/promises';
import { RunError } from '../../base/errors.ts';
import { RowError } from '../../exec/batch.ts';
import type { Block, TaskContext } from '../../exec/task.ts';
import { Executor, type PhaseRun } from '../../schedule/executor.ts';
import type { Work } from '../../schedule/work.ts';
import { joinRuns, type SpillFile, type StageRuns } from '../../shuffle/runs.ts';
import type { OpenPipe } from '../../source/held-pipes.ts';
import type { Split } from '../../source/splits.ts';
import type { Tally } from '../../source/tally.ts';
import { displayName } from '../../storage/input-file.ts';
import { Clock } from '../../time/clock.ts';

interface Lane {
  readonly executor: Executor;
  readonly pipes: Map<string, OpenPipe>;
  readonly run: PhaseRun;
}

export class Lanes {
  /** Set once a LIMIT has its rows. */
  isSatisfied = false;
  readonly clock: Clock;
  deliver: (block: Block) => void | Promise<void> = () => {};
  private readonly work: Work;
  private readonly splits: Split[] = [];
  private readonly all: Lane[] = [];
  private readonly idle: Lane[] = [];
  private delivered = Promise.resolve();

  constructor(work: Work) {
    this.work = work;
    this.clock = new Clock(work.settings);
  }

  /** With no stream, the split's own file is read. */
  async scan(split: Split, tally: Tally, stream?: AsyncGenerator<Uint8Array>): Promise<void> {
    const index = this.splits.push(split) - 1;
    const lane = this.idle.pop() ?? (await this.addLane());
    const { file } = split.input;
    lane.pipes.clear();
    if (stream) lane.pipes.set(file.path, { stream, bytesRead: () => tally.bytes });
    try {
      await lane.run.runTask(this.contextOf(index), tally);
    } catch (error) {
      if (!(error instanceof RowError) || error.line === undefined) throw error;
      throw new RunError(`${displayName(file)}, line ${error.line + 1}: ${error.message}`);
    }
    await this.delivered;
    this.idle.push(lane);
  }

  /** The runs so far. Large ones go to `file`. */
  snapshot(file: SpillFile): StageRuns {
    return joinRuns(this.all.flatMap(({ run }) => run.snapshot?.(file) ?? []));
  }

  /** The runs since the last call, which last until the next. */
  drain(file: SpillFile): StageRuns {
    return joinRuns(this.all.flatMap(({ run }) => run.drain?.(file) ?? []));
  }

  finish(): StageRuns {
    return joinRuns(this.all.map(({ run }) => run.finish(true)));
  }

  close(): void {
    for (const { executor } of this.all) executor.close();
  }

  private async addLane(): Promise<Lane> {
    const pipes: Lane['pipes'] = new Map();
    const executor = new Executor(this.work, { pipes }, this.clock);
    const lane = { executor, pipes, run: await executor.begin({ kind: 'scan', stage: 0, tasks: this.splits }) };
    this.all.push(lane);
    return lane;
  }

  private contextOf(index: number): TaskContext {
    return {
      index,
      rank: index,
      send: (block) => {
        this.delivered = this.delivered.then(() => this.deliver(block));
        // `proceed` meets the failure.
        this.delivered.catch(() => {});
      },
      progress() {},
      // Each turn lets signals and redrawing through.
      proceed: () => this.delivered.then(() => nextTurn(true)),
      suffice: () => {
        this.isSatisfied = true;
      },
    };
  }
}
