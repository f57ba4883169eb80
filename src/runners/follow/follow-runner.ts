// Runs a scan whose inputs go on growing: each is one task, through all its rotations. Between two chunks, what the tables
// hold can be merged and shown, and they then take more rows. So no line is read twice, and the memory is that of any run.

import { setTimeout as sleep } from 'node:timers/promises';
import { RunError, UsageError } from '../../base/errors.ts';
import type { Block, Encoding, RowBlock } from '../../exec/task.ts';
import type { Reading } from '../../formats/schema.ts';
import type { Result } from '../../output/result.ts';
import type { Output } from '../../plan/plan.ts';
import type { Interim, PhaseListener, PhaseOptions, Runner } from '../../schedule/runner.ts';
import type { Phase, Work } from '../../schedule/work.ts';
import { SpillFile, type StageRuns } from '../../shuffle/runs.ts';
import type { Counters } from '../../source/counters.ts';
import { firstWithLines, mixesFormats, type Source } from '../../source/open-source.ts';
import type { SourceFile } from '../../source/source-file.ts';
import type { Split } from '../../source/splits.ts';
import { emptyTally, joinTallies, type Tally } from '../../source/tally.ts';
import { patienceAt } from '../../source/text/event-patience.ts';
import { markedEncoding } from '../../storage/encodings.ts';
import { displayName, unreadable } from '../../storage/input-file.ts';
import { asText } from '../../storage/open-stream.ts';
import { peek } from '../../storage/peek.ts';
import { ThreadRunner } from '../threads/thread-runner.ts';
import { endingOn } from './ending-on.ts';
import { followName, POLL_MS } from './follow-name.ts';
import { headerOf } from './header-of.ts';
import { Lanes } from './lanes.ts';
import { detectLate } from './late-format.ts';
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

interface FollowSetup {
  readonly source: Source;
  readonly threads: number;
  readonly following: Following;
  /** Runs the stages after the scan. */
  readonly merger: Runner;
  onNotice(message: string): void;
}

export class FollowRunner implements Runner {
  readonly bytesRead = 0;
  readonly readsOnce = true;
  private readonly work: Work;
  private readonly setup: FollowSetup;
  private readonly ending = new AbortController();
  private readonly logs = new Map<SourceFile, OpenLog>();
  private readonly open = new Set<string>();
  /** For each input, one for each file that it has been. */
  private readonly tallies = new Map<SourceFile, Tally[]>();
  private readonly running = new Set<Promise<void>>();
  private readonly notices: string[] = [];
  private readonly lanes: Lanes;
  private readonly readings: Reading[];
  /** When all the records that the inputs held at the start will have been read. */
  private caughtUpAt = Number.POSITIVE_INFINITY;
  private failure: { readonly error: unknown } | undefined;

  constructor(work: Work, setup: FollowSetup) {
    this.work = work;
    this.setup = setup;
    const { files, pipes } = setup.source;
    const isSuperseded = supersededAmong(files.map(({ file }) => file));
    const live = files.filter(({ file }) => file.kind === 'file' && !file.member && !isSuperseded(file));
    // A log has two lanes while it is rotated, and the merge needs room too.
    const threadBytes = (work.threadBytes * setup.threads) / (2 * live.length + pipes.size + 1);
    if (threadBytes < LEAST_LANE_BYTES)
      throw new UsageError(
        `${live.length} files are too many to follow. Name those that still grow, or raise --memory.`,
      );
    this.readings = [...work.scan.readings];
    this.lanes = new Lanes({ ...work, scan: { ...work.scan, readings: this.readings }, threadBytes });
    for (const input of live) this.openLog(input);
  }

  async runPhase(phase: Phase, listener: PhaseListener, options: PhaseOptions): Promise<StageRuns> {
    if (phase.kind === 'merge') return this.setup.merger.runPhase(phase, listener, options);
    const { until, onEnd } = this.setup.following;
    this.lanes.deliver = (block) => listener.block(block, 0);
    this.track(this.startAll());
    try {
      let [shownLines, due] = [-1, 0];
      while (this.running.size > 0 && !this.failure) {
        if (until.aborted || this.lanes.isSatisfied) this.ending.abort();
        await sleep(POLL_MS / 2);
        const interim = listener.interim?.(this.talliesOfInputs());
        if (interim && this.work.plan.isTimeline) {
          if (Date.now() >= this.caughtUpAt) await this.passOn(interim);
          continue;
        }
        const began = Date.now();
        if (!interim || interim.counters.input_lines === shownLines || began < due || this.ending.signal.aborted)
          continue;
        await this.update(interim);
        shownLines = interim.counters.input_lines;
        due = Date.now() + Math.max(UPDATE_MS, (Date.now() - began) * READING_PER_UPDATE);
      }
    } finally {
      this.ending.abort();
      onEnd();
    }
    if (this.failure) throw this.failure.error;
    for (const notice of this.notices) this.setup.onNotice(notice);
    for (const [task, tally] of this.talliesOfInputs().entries()) listener.done?.(task, tally, undefined);
    return this.lanes.finish();
  }

  abort(error: unknown): void {
    this.failure ??= { error };
    this.setup.merger.abort(error);
  }

  close(): void | Promise<void> {
    this.lanes.close();
    return this.setup.merger.close();
  }

  private openLog(input: SourceFile): void {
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
    if (this.work.plan.outputs[0]?.order === 'input') this.setup.onNotice(message);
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
    const { files, pipes, options } = this.setup.source;
    const until = this.ending.signal;
    for (const input of files) {
      const { file, isPlain } = input;
      const [log, pipe] = [this.logs.get(input), pipes.get(file.path)];
      if (this.lanes.isSatisfied) return;
      if (pipe) {
        this.track(this.scanStream(input, endingOn(until, pipe.stream)));
      } else if (log) {
        await new Promise<void>((onCaughtUp) => {
          const onFile = (blocks: AsyncGenerator<Uint8Array>) =>
            this.track(this.scanStream(input, blocks).finally(onCaughtUp));
          const currentPath = pathWatcher(file, options, until);
          const { mostWindowBytes } = this.work.scan;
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
    const waits = [...this.logs.keys()]
      .filter(({ layout }) => layout.scanner.kind === 'events')
      .map(({ file }) => patienceAt(file, file.size) + POLL_MS);
    this.caughtUpAt = Date.now() + Math.max(0, ...waits);
  }

  /** A file that is still empty is taken to be like the others. */
  private modelOf(input: SourceFile): SourceFile {
    return input.isEmpty ? firstWithLines(this.setup.source) : input;
  }

  private setupOf(input: SourceFile) {
    const { layout, setup } = this.modelOf(input);
    return {
      setup,
      reading: this.setup.source.layouts.indexOf(layout),
    };
  }

  private directiveBefore(input: SourceFile): string | undefined {
    const { files } = this.setup.source;
    const partsBefore = input.setup.continues ? files.slice(0, files.indexOf(input)) : [];
    const before = [...partsBefore, input].findLast((file) => this.tallies.has(file));
    return before && this.tallies.get(before)?.at(-1)?.directive;
  }

  private scan(input: SourceFile, split: Split, tally: Tally, stream?: AsyncGenerator<Uint8Array>): Promise<void> {
    this.tallies.getOrInsert(input, []).push(tally);
    return this.lanes.scan(split, tally, stream);
  }

  /** Each of a log's files may have its own byte order mark. The rest of one, after a rotation, has none. */
  private async *textOf(input: SourceFile, blocks: AsyncGenerator<Uint8Array>): AsyncGenerator<Uint8Array> {
    const { isDocument } = this.modelOf(input).file;
    const [start, bytes] = await peek(blocks, ({ length }) => length < 2);
    yield* asText(bytes, {
      encoding: this.setup.source.options.encoding ?? markedEncoding(start) ?? input.file.encoding,
      isDocument,
    });
  }

  private async scanStream(input: SourceFile, blocks: AsyncGenerator<Uint8Array>): Promise<void> {
    const name = displayName(input.file);
    const tally = emptyTally();
    async function* counted() {
      for await (const block of blocks) {
        tally.bytes += block.length;
        yield block;
      }
    }
    const lines = wholeLines(input.file.kind === 'pipe' ? counted() : this.textOf(input, counted()), (bytes) => {
      if (!this.ending.signal.aborted) return true;
      this.notices.push(`the last ${bytes} bytes of ${name} are not yet a whole line, and were left unread.`);
      return false;
    });
    const { value: first } = await lines.next();
    if (!first) return;
    const { source } = this.setup;
    const isLate = input.isEmpty && mixesFormats(source.options);
    const { setup, reading } = isLate
      ? detectLate(input, first, source, this.work.plan, this.readings)
      : this.setupOf(input);
    const isSampled = !input.isEmpty && !this.tallies.has(input);
    const header = isSampled || isLate || setup.headerLines === 0 ? 'same' : headerOf(first, this.modelOf(input).fit);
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
      {
        input: { setup: { ...setup, headerLines }, reading, file },
        start: 0,
        end: Number.POSITIVE_INFINITY,
        directive,
        isFollowed: true,
      },
      tally,
      all(),
    );
  }

  private talliesOfInputs(): Tally[] {
    const { state, hasMovedStarts } = this.lanes.clock;
    const clock = { ...state, hasMovedStarts };
    return this.setup.source.files.map((input) => ({
      ...(this.tallies.get(input) ?? []).reduce(joinTallies, emptyTally()),
      clock,
    }));
  }

  /** Runs the stages after the scan on some of the lanes' runs. */
  private async merge(
    { merge }: Interim,
    take: 'snapshot' | 'drain',
    encoding: Encoding,
    deliver: (block: Block) => void | Promise<void>,
  ): Promise<void> {
    const { work } = this;
    using cleanUp = new DisposableStack();
    const runs = this.lanes[take](cleanUp.adopt(new SpillFile(), (file) => file.close()));
    if (take === 'drain' && runs.values().every(({ length }) => length === 0)) return;
    const runner = cleanUp.adopt(new ThreadRunner({ ...work, encoding, threadBytes: work.threadBytes / 4 }), (runner) =>
      runner.close(),
    );
    await merge(runner, runs, deliver);
  }

  /** Writes the rows that have come since the last time, in their order. */
  private passOn(interim: Interim): Promise<void> {
    return this.merge(interim, 'drain', this.work.encoding, this.lanes.deliver);
  }

  private async update(interim: Interim): Promise<void> {
    const { counters } = interim;
    const { columns, order } = this.work.plan.outputs[0] as Output;
    const run = async (encoding: Encoding, deliver: (block: RowBlock) => void | Promise<void>) => {
      await this.merge(interim, 'snapshot', encoding, deliver as (block: Block) => void);
      return counters;
    };
    if (order !== 'input') await this.setup.following.onUpdate({ columns, order, run }, counters);
  }
}
