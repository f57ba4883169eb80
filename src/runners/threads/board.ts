// What the threads of a phase share in memory:
//
//   | bytes read: i64 | streams' text: i64 | counters: i32 × 8 | for each thread, a place for its figures |
//
// In a scan of compressed files or pipes, each thread also has a stream to share with the others.

import { TOP_K_PARTITIONS } from '../../kernel/assembly/codes.ts';
import { SharedStream } from './shared-stream.ts';
import { Signal } from './signal.ts';
import { NO_SHARED_STREAMS, type StreamTerms } from './stream-terms.ts';

const COUNTER_BYTES = 2 * 8 + 8 * 4;
const FIGURE_BYTES = TOP_K_PARTITIONS * 8;
/** What a sort's key has room for. */
const RANKS = 2 ** 25;
/** So many chunks of a stream pay for the start of one more thread. */
const CHUNKS_PER_THREAD = 16;

const STORED_BYTES = 0;
const STREAMED_BYTES = 1;

const NEXT = 0;
const NEEDED = 1;
const TASKS = 2;
const PLACES_TAKEN = 3;
const TASKS_TOLD = 4;
const STREAMS_LEFT = 5;
const STREAMS_TAKEN = 6;
const SIGNAL = 7;

export interface BoardMemory {
  readonly counters: SharedArrayBuffer;
  readonly terms: StreamTerms;
}

export class Board {
  readonly memory: BoardMemory;
  readonly terms: StreamTerms;
  readonly streams: readonly SharedStream[];
  /** For the threads that wait for a segment. */
  readonly signal: Signal;
  private readonly byteCounts: BigInt64Array;
  private readonly counters: Int32Array;
  private own: SharedStream | undefined;

  constructor(memory: BoardMemory) {
    this.memory = memory;
    this.terms = memory.terms;
    this.streams = memory.terms.memories.map((stream) => new SharedStream(stream));
    this.byteCounts = new BigInt64Array(memory.counters, 0, 2);
    this.counters = new Int32Array(memory.counters, 2 * 8);
    this.signal = new Signal(this.counters, SIGNAL);
  }

  static forTasks(count: number, threads: number, terms = NO_SHARED_STREAMS): Board {
    const board = new Board({ counters: new SharedArrayBuffer(COUNTER_BYTES + threads * FIGURE_BYTES), terms });
    board.counters[NEEDED] = board.counters[TASKS] = count;
    board.counters[STREAMS_LEFT] = terms.streamCount;
    return board;
  }

  /** A task's segments have the ranks from its index times this. */
  get ranksPerTask(): number {
    return this.streams.length > 0 ? Math.floor(RANKS / this.read(TASKS)) : 1;
  }

  /** Where this thread shares what it reads, if the phase shares streams. */
  get ownStream(): SharedStream | undefined {
    this.own ??= this.streams[Atomics.add(this.counters, STREAMS_TAKEN, 1)];
    return this.own;
  }

  /** A phase that ends early is left to the readers. */
  get hasStreamsLeft(): boolean {
    return this.read(STREAMS_LEFT) > 0 && this.isWhole;
  }

  /** How many threads the streams are worth, by their files' sizes or by the text that they have given. */
  get threadsForStreams(): number {
    const { packedWork, chunkBytes, oneAtATime, streamCount } = this.terms;
    const work = Math.max(packedWork, Number(Atomics.load(this.byteCounts, STREAMED_BYTES)));
    const most = oneAtATime ? 2 * streamCount : Number.POSITIVE_INFINITY;
    return this.hasStreamsLeft ? Math.min(Math.ceil(work / chunkBytes / CHUNKS_PER_THREAD), most) : 0;
  }

  /** How many of the first tasks matter. */
  get needed(): number {
    return this.read(NEEDED);
  }

  /** Whether every task still matters. */
  get isWhole(): boolean {
    return this.needed === this.read(TASKS);
  }

  get unclaimed(): number {
    return this.needed - this.read(NEXT);
  }

  get bytes(): number {
    return Number(Atomics.load(this.byteCounts, STORED_BYTES));
  }

  claim(): number | undefined {
    const task = Atomics.add(this.counters, NEXT, 1);
    return task < this.needed ? task : undefined;
  }

  needOnly(count: number): void {
    for (let before = this.needed; before > count; before = this.needed) {
      Atomics.compareExchange(this.counters, NEEDED, before, count);
    }
    for (const { signal } of [this, ...this.streams]) signal.raise();
  }

  wantsText(stream: SharedStream, task: number): boolean {
    return task < this.needed && !stream.isStopped(task);
  }

  endStream(): void {
    Atomics.sub(this.counters, STREAMS_LEFT, 1);
    this.signal.raise();
  }

  /** For the exchange, a segment of another thread's task counts as one more task. */
  noteBorrowed(): void {
    Atomics.sub(this.counters, TASKS_TOLD, 1);
  }

  addBytes(bytes: number): void {
    Atomics.add(this.byteCounts, STORED_BYTES, BigInt(bytes));
  }

  addStreamed(bytes: number): void {
    Atomics.add(this.byteCounts, STREAMED_BYTES, BigInt(bytes));
  }

  /** Brings the figures of a thread that ran so many tasks, and waits for those of all the other tasks. */
  async exchange(own: Float64Array, tasks: number): Promise<Float64Array[] | undefined> {
    const figuresAt = (place: number) =>
      new Float64Array(this.memory.counters, COUNTER_BYTES + place * FIGURE_BYTES, TOP_K_PARTITIONS);
    figuresAt(Atomics.add(this.counters, PLACES_TAKEN, 1)).set(own);
    Atomics.add(this.counters, TASKS_TOLD, tasks);
    while (this.read(TASKS_TOLD) < this.read(TASKS)) {
      if (!this.isWhole) return undefined;
      await new Promise((resolve) => setTimeout(resolve, 1));
    }
    return Array.from({ length: this.read(PLACES_TAKEN) }, (_figures, place) => figuresAt(place));
  }

  private read(counter: number): number {
    return Atomics.load(this.counters, counter);
  }
}
