// Runs phases as jobs on Hadoop or Spark, and hands over what their tasks produced in the tasks' order.
//
// The scan and the merges that only it feeds are one job, with the cluster's shuffle between them. Any other merge is a job
// of map tasks, unless so little is left of it that this process is done before a job could start.

import type { Block } from '../../exec/task.ts';
import type { StagedJobFolder } from '../../output/staged-folder.ts';
import { isFedOnlyBy } from '../../plan/plan.ts';
import { errorOf } from '../../schedule/failure.ts';
import type { PhaseListener, PhaseOptions, Runner } from '../../schedule/runner.ts';
import type { Phase, Work } from '../../schedule/work.ts';
import type { KeyRange } from '../../shuffle/key-ranges.ts';
import { joinRuns, SpillFile, type StageRuns } from '../../shuffle/runs.ts';
import type { Split } from '../../source/splits.ts';
import { checkUnchanged, readRange } from '../../storage/byte-source.ts';
import { ThreadRunner } from '../threads/thread-runner.ts';
import { inBatches } from './in-batches.ts';
import { type ClusterJob, dataFile, partFile, type StoredBlock, type TaskReport } from './job.ts';
import type { ClusterOptions } from './options.ts';
import { mayFailInVain, reducerKeys, shownCounters, sizeOf, startsOf } from './plan-job.ts';
import { type JobRequest, type Reports, runJob } from './run-job.ts';
import { stagingFor, uriOf } from './staging.ts';

interface ClusterSetup extends ClusterOptions {
  /** Of each task. */
  readonly memory: number;
  readonly splitBytes: number;
  /** Where the rows go, if that is a job folder on HDFS. */
  readonly folder?: StagedJobFolder | undefined;
  readonly onNotice?: ((message: string) => void) | undefined;
}

type Merge = Extract<Phase, { kind: 'merge' }>;

const BYTES_FOR_EACH_REDUCER = 8 * 2 ** 30;
const MOST_USUAL_REDUCERS = 1000;
const MOST_BYTES_MERGED_HERE = 64 << 20;
const READ_AHEAD_BYTES = 8 << 20;

const bytesIn = ({ parts }: KeyRange) => parts.reduce((sum, { start, end }) => sum + end - start, 0);

/** The blocks of a task, which follow one another in its data file. */
async function* loaded(file: string, blocks: readonly StoredBlock[]): AsyncGenerator<Block> {
  let held: Buffer = Buffer.alloc(0);
  for (const { block, start, end } of blocks) {
    if (held.length < end - start)
      held = await readRange(file, start, Math.min(end + READ_AHEAD_BYTES, blocks.at(-1)?.end ?? end));
    const bytes = held.subarray(0, end - start);
    held = held.subarray(bytes.length);
    // A block owns its memory, which is freed once it is written.
    yield { ...block, data: new Uint8Array(bytes) };
  }
}

export class ClusterRunner implements Runner {
  bytesRead = 0;
  private work: Work;
  private readonly setup: ClusterSetup;
  private readonly stop = new AbortController();
  private readonly resources = new AsyncDisposableStack();
  private staging: string | undefined;
  private jobs = 0;
  private scanned: Reports | undefined;
  private defersFailures = false;
  private local: ThreadRunner | undefined;
  /** For the runs that are merged here. */
  private readonly fetched = new SpillFile();

  constructor(work: Work, setup: ClusterSetup) {
    this.work = work;
    this.setup = setup;
  }

  async runPhase(phase: Phase, listener: PhaseListener, options: PhaseOptions): Promise<StageRuns> {
    if (phase.clock) this.work = { ...this.work, settings: { ...this.work.settings, clock: phase.clock } };
    if (phase.kind === 'scan') {
      this.scanned = await this.scan(phase.tasks);
      return this.replay(this.scanned.folder, this.scanned.map, 0, listener);
    }
    if (this.scanned && isFedOnlyBy(this.work.plan, 0, phase.stage))
      return this.replay(this.scanned.folder, this.scanned.reduce, phase.stage, listener);
    const bytes = phase.tasks.reduce((sum, range) => sum + bytesIn(range), 0);
    const hasLocalRuns = phase.tasks.some(({ parts }) => parts.some(({ place }) => typeof place !== 'string'));
    if (hasLocalRuns || bytes <= Math.min(MOST_BYTES_MERGED_HERE, this.setup.splitBytes / 4))
      return this.mergeHere(phase, listener, options);
    const merged = await this.merge(phase);
    return this.replay(merged.folder, merged.map, phase.stage, listener);
  }

  abort(reason: unknown): void {
    this.stop.abort(reason);
    this.local?.abort(reason);
  }

  async close(): Promise<void> {
    this.local?.close();
    this.fetched.close();
    await this.resources.disposeAsync();
  }

  private async scan(splits: readonly Split[]): Promise<Reports> {
    const { work, setup } = this;
    const inputs = [...new Set(splits.map(({ input }) => input))];
    this.staging ??=
      setup.folder?.staging ?? this.resources.use(await stagingFor(inputs.map(({ file }) => file.path))).path;
    this.defersFailures = mayFailInVain(work, splits);
    const totalBytes = splits.reduce((sum, split) => sum + sizeOf(split), 0);
    const usual = Math.max(Math.ceil(totalBytes / BYTES_FOR_EACH_REDUCER), work.parts ?? 1);
    const lowers = await reducerKeys(work, splits, setup.mergeTasks ?? Math.min(usual, MOST_USUAL_REDUCERS));
    const uris = new Map(await inBatches(inputs, async ({ file }) => [file.path, await uriOf(file.path)] as const));
    const starts = startsOf(splits, setup.splitBytes);
    const places = starts.slice(1).map((end, task) => {
      const own = splits.slice(starts[task], end);
      const { input, start } = own[0] as Split;
      return [uris.get(input.file.path) as string, start, own.reduce((sum, split) => sum + sizeOf(split), 0)] as const;
    });
    const reports = await this.run(
      { phase: { kind: 'scan', stage: 0, tasks: splits }, starts, lowers, uris },
      places,
      (share) => {
        this.bytesRead = Math.floor(share * totalBytes);
      },
    );
    this.bytesRead = totalBytes;
    // Tasks open files by name, so a log that was rotated meanwhile would have been read as two.
    await inBatches(inputs, ({ file }) => checkUnchanged(file));
    return reports;
  }

  private async merge(phase: Merge): Promise<Reports> {
    const files = [...new Set(phase.tasks.flatMap(({ parts }) => parts.map(({ place }) => place as string)))];
    const uris = new Map(await inBatches(files, async (file) => [file, await uriOf(file)] as const));
    const places = phase.tasks.map((range) => {
      const { place = files[0], start = 0 } = range.parts[0] ?? {};
      return [uris.get(place as string) as string, start, bytesIn(range)] as const;
    });
    return this.run({ phase, starts: [...places.keys(), places.length], lowers: new Map(), uris }, places, () => {});
  }

  private async mergeHere(phase: Merge, listener: PhaseListener, options: PhaseOptions): Promise<StageRuns> {
    const { fetched } = this;
    const tasks: KeyRange[] = [];
    for (const range of phase.tasks) {
      const parts = [];
      for (const part of range.parts) {
        const { place, start, end } = part;
        for (let at = start; typeof place === 'string' && at < end; at += READ_AHEAD_BYTES)
          fetched.append(await readRange(place, at, Math.min(at + READ_AHEAD_BYTES, end)));
        parts.push(
          typeof place === 'string'
            ? { place: fetched.open(), start: fetched.length - (end - start), end: fetched.length }
            : part,
        );
      }
      tasks.push({ ...range, parts });
    }
    this.stop.signal.throwIfAborted();
    this.local ??= new ThreadRunner(this.work);
    return this.local.runPhase({ ...phase, tasks }, listener, options);
  }

  private run(
    shape: Pick<ClusterJob, 'phase' | 'starts' | 'lowers' | 'uris'>,
    places: JobRequest['places'],
    mapped: (share: number) => void,
  ): Promise<Reports> {
    const { work, setup, defersFailures } = this;
    const job = { ...shape, work, defersFailures, keepsParts: !!setup.folder, shownCounters: shownCounters(work) };
    const folder = `${this.staging}/job-${++this.jobs}`;
    const notice = (message: string) => setup.onNotice?.(message);
    return runJob({ job, folder, places, memory: setup.memory }, setup, { signal: this.stop.signal, notice, mapped });
  }

  /** Tells the listener of one of the phases in some tasks' reports. */
  private async replay(folder: string, reports: readonly TaskReport[], stage: number, listener: PhaseListener) {
    const runs: StageRuns[] = [];
    for (const { attempt, phases } of reports) {
      const phase = phases.find((own) => own.stage === stage);
      if (!phase) continue;
      const file = `${folder}/${dataFile(attempt)}`;
      for (const { task, blocks, tally, failure } of phase.outcomes) {
        for await (const block of loaded(file, blocks)) {
          this.stop.signal.throwIfAborted();
          await listener.block(block, task);
        }
        listener.done?.(task, tally, failure);
        if (failure) throw errorOf(failure);
      }
      runs.push(new Map(phase.runs.entries().map(([fed, own]) => [fed, own.map((run) => ({ ...run, place: file }))])));
      if (phase.outcomes.at(-1)?.suffices) break;
    }
    for (const { attempt, parts } of reports) {
      for (const part of parts) this.setup.folder?.adopt(part, `${folder}/${partFile(attempt, part)}`);
    }
    return joinRuns(runs);
  }
}
