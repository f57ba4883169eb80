// The scan of a run that follows its inputs. Between its chunks, what the tables hold can be merged and shown, and
// they then take more rows. So no line is read twice, and the memory is that of an ordinary run.

import { setTimeout as sleep } from 'node:timers/promises';
import { firstWithLines } from '../../api/inspect.ts';
import type { Counters, QueryOptions } from '../../api/options.ts';
import { RunError, UsageError } from '../../base/errors.ts';
import type { Result } from '../../output/result.ts';
import type { Output } from '../../plan/plan.ts';
import { type Deliver, mergePhases } from '../../schedule/driver.ts';
import type { Encoding, RowBlock, Split, Tally } from '../../schedule/work.ts';
import type { Assignment } from '../../session/run-query.ts';
import { SpillFile, type StageRuns } from '../../shuffle/runs.ts';
import { Ledger, type SkipBound } from '../../source/ledger.ts';
import type { SurveyedFile } from '../../source/open-source.ts';
import { emptyTally } from '../../source/text/scan-task.ts';
import { toUtf8 } from '../../storage/encodings.ts';
import { displayName, unreadable } from '../../storage/input-file.ts';
import { LocalRunner } from '../threads/thread-runner.ts';
import { endingOn } from './ending-on.ts';
import { followName, POLL_MS } from './follow-name.ts';
import { headerOf } from './header-of.ts';
import { Lanes } from './lanes.ts';
import { pathWatcher, supersededAmong } from './live-inputs.ts';
import { OpenLog } from './open-log.ts';
import { wholeLines } from './whole-lines.ts';

export interface Following {
  /** Ends the scan, after the lines that have been written by then. */
  readonly until: AbortSignal;
  /** Given a grouped or sorted result as it stands, whenever more has been read. */
  onUpdate(result: Result<Counters>, counters: Counters): void | Promise<void>;
  /** Called before the final result is written. */
  onEnd(): void;
}

const LEAST_LANE_BYTES = 2 << 20;
const UPDATE_MS = 500;
/** A large result is shown less often, so that most of the time goes to reading. */
const READING_PER_UPDATE = 4;

export class FollowPhase {
  private readonly assignment: Assignment;
  private readonly options: QueryOptions;
  private readonly following: Following;
  private readonly ending = new AbortController();
  private readonly logs = new Map<SurveyedFile, OpenLog>();
  private readonly open = new Set<string>();
  /** For each input, one task for each file that it has been. */
  private readonly tasks = new Map<SurveyedFile, { split: Split; tally: Tally }[]>();
  private readonly running = new Set<Promise<void>>();
  private readonly notices: string[] = [];
  private readonly lanes: Lanes;
  private failure: { readonly error: unknown } | undefined;

  constructor(assignment: Assignment, options: QueryOptions, following: Following, deliver: Deliver) {
    this.assignment = assignment;
    this.options = options;
    this.following = following;
    const { work, threads, surveyed } = assignment;
    const isSuperseded = supersededAmong(surveyed.files.map(({ file }) => file));
    const live = surveyed.files.filter(({ file }) => file.kind === 'file' && !isSuperseded(file));
    // A log has two lanes while it is rotated, and the merge needs room too.
    const threadBytes = (work.threadBytes * threads) / (2 * live.length + surveyed.pipes.size + 1);
    if (threadBytes < LEAST_LANE_BYTES)
      throw new UsageError(
        `${live.length} files are too many to follow. Name those that still grow, or raise --memory.`,
      );
    this.lanes = new Lanes({ ...work, threadBytes }, deliver);
    for (const input of live) this.openLog(input);
  }

  async run(): Promise<{ ledger: Ledger; runs: StageRuns }> {
    const { until } = this.following;
    this.track(this.startAll());
    try {
      let [shownLines, due] = [-1, 0];
      while (this.running.size > 0 && !this.failure) {
        if (until.aborted || this.lanes.isSatisfied) this.ending.abort();
        await sleep(POLL_MS / 2);
        // One odd line may be all that a file has so far, so shares are judged only at the end.
        const { bound } = this.assignment;
        const counters = this.ledger('lines' in bound ? bound : { share: 1 }).counters(0);
        const began = Date.now();
        if (counters.input_lines === shownLines || began < due || this.ending.signal.aborted) continue;
        await this.update(counters);
        shownLines = counters.input_lines;
        due = Date.now() + Math.max(UPDATE_MS, (Date.now() - began) * READING_PER_UPDATE);
      }
    } finally {
      this.ending.abort();
      this.following.onEnd();
    }
    if (this.failure) throw this.failure.error;
    for (const notice of this.notices) this.options.onNotice?.(notice);
    return { ledger: this.ledger(this.assignment.bound), runs: this.lanes.finish() };
  }

  close(): void {
    this.lanes.close();
  }

  private openLog(input: SurveyedFile): void {
    const { path } = input.file;
    try {
      const log = OpenLog.open(path);
      if (log && !log.isPacked) {
        this.logs.set(input, log);
        this.open.add(log.identity);
      } else {
        log?.[Symbol.dispose]();
      }
    } catch (error) {
      throw unreadable(path, error);
    }
  }

  /** A screen that is redrawn would wipe a notice out, so there it waits for the end. */
  private notify(message: string): void {
    if (this.assignment.work.plan.outputs[0]?.order === 'input') this.options.onNotice?.(message);
    else this.notices.push(message);
  }

  private track(task: Promise<void>): Promise<void> {
    const tracked = task
      .catch((error) => {
        this.failure ??= { error };
      })
      .finally(() => this.running.delete(tracked));
    this.running.add(tracked);
    return tracked;
  }

  /** Each input is read to its present end before the next begins, which keeps the order of the lines so far. */
  private async startAll(): Promise<void> {
    const { files, pipes, encoding } = this.assignment.surveyed;
    const until = this.ending.signal;
    for (const input of files) {
      const { file, isPlain } = input;
      const [log, pipe] = [this.logs.get(input), pipes.get(file.path)];
      if (this.lanes.isSatisfied) return;
      if (pipe) {
        this.track(this.scanStream(input, endingOn(until, pipe.stream), 'utf-8'));
      } else if (log) {
        await new Promise<void>((onCaughtUp) => {
          const onFile = (blocks: AsyncGenerator<Uint8Array>) =>
            this.track(this.scanStream(input, blocks, encoding).finally(onCaughtUp));
          const currentPath = pathWatcher(file, this.options, until);
          const { mostWindowBytes } = this.assignment.work;
          const onNotice = (message: string) => this.notify(message);
          followName(log, { until, open: this.open, mostWindowBytes, currentPath, onFile, onCaughtUp, onNotice });
        });
      } else {
        const end = isPlain ? file.size : Number.POSITIVE_INFINITY;
        const directive = this.directiveBefore(input);
        await this.scan(
          input,
          { input: { ...this.setupOf(input), file, isPlain }, start: 0, end, directive },
          emptyTally(),
        );
      }
    }
  }

  /** A file that is still empty is taken to be like the others. */
  private modelOf(input: SurveyedFile): SurveyedFile {
    return input.isEmpty ? firstWithLines(this.assignment.surveyed.files) : input;
  }

  private setupOf(input: SurveyedFile) {
    const { layout, setup } = this.modelOf(input);
    return {
      ...setup,
      reading: [...new Set(this.assignment.surveyed.files.map(({ layout }) => layout))].indexOf(layout),
    };
  }

  private directiveBefore(input: SurveyedFile): string | undefined {
    const { files } = this.assignment.surveyed;
    const partsBefore = input.setup.continues ? files.slice(0, files.indexOf(input)) : [];
    const before = [...partsBefore, input].findLast((file) => this.tasks.has(file));
    return before && this.tasks.get(before)?.at(-1)?.tally.directive;
  }

  private scan(input: SurveyedFile, split: Split, tally: Tally, stream?: AsyncGenerator<Uint8Array>): Promise<void> {
    this.tasks.set(input, [...(this.tasks.get(input) ?? []), { split, tally }]);
    return this.lanes.scan(split, tally, stream);
  }

  private async scanStream(input: SurveyedFile, blocks: AsyncGenerator<Uint8Array>, encoding: string): Promise<void> {
    const name = displayName(input.file);
    const tally = emptyTally();
    async function* counted() {
      for await (const block of blocks) {
        tally.bytes += block.length;
        yield block;
      }
    }
    const lines = wholeLines(encoding === 'utf-8' ? counted() : toUtf8(counted(), encoding), (bytes) => {
      if (!this.ending.signal.aborted) return true;
      this.notices.push(`the last ${bytes} bytes of ${name} are not yet a whole line, and were left unread.`);
      return false;
    });
    const { value: first } = await lines.next();
    if (!first) return;
    const setup = this.setupOf(input);
    const isSampled = !input.isEmpty && !this.tasks.has(input);
    const header = isSampled || setup.headerLines === 0 ? 'same' : headerOf(first, this.modelOf(input).fit);
    if (header === 'other') throw new RunError(`the header of ${name} has changed. Run again to read its new columns.`);
    async function* all() {
      yield first;
      yield* lines;
    }
    // A pipe's rows are sent on at once, and so must these be.
    const file = { ...input.file, kind: 'pipe', size: isSampled ? input.file.size : 0 } as const;
    const headerLines = header === 'same' ? setup.headerLines : 0;
    // A file with no header goes on as the one before it ended.
    const directive = headerLines > 0 ? undefined : this.directiveBefore(input);
    await this.scan(
      input,
      { input: { ...setup, headerLines, file }, start: 0, end: Number.POSITIVE_INFINITY, directive },
      tally,
      all(),
    );
  }

  private ledger(bound: SkipBound): Ledger {
    const ledger = new Ledger(bound, this.lanes.clock);
    for (const tasks of this.tasks.values()) {
      for (const task of tasks) ledger.add(task.split, task.tally, task === tasks.at(-1));
    }
    return ledger;
  }

  private async update(counters: Counters): Promise<void> {
    const { work, splitBytes, bound } = this.assignment;
    const { columns, order } = work.plan.outputs[0] as Output;
    const run = async (encoding: Encoding, deliver: (block: RowBlock) => void | Promise<void>) => {
      using cleanUp = new DisposableStack();
      const file = cleanUp.adopt(new SpillFile(), (file) => file.close());
      const runner = new LocalRunner({ ...work, encoding, threadBytes: work.threadBytes / 4 }, 1, new Map());
      cleanUp.defer(() => runner.close());
      const now = this.ledger({ share: 1 }).counters(0);
      await mergePhases(
        runner,
        work,
        this.lanes.snapshot(file),
        splitBytes / 2,
        deliver as Deliver,
        new Ledger(bound, this.lanes.clock),
      );
      return now;
    };
    if (order !== 'input') await this.following.onUpdate({ columns, order, run }, counters);
  }
}
