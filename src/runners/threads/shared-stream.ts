// The memory through which a thread shares the stream that it reads: a ring of text, and a cursor. Only the thread that
// holds the cursor takes text from the ring. Between two holders the cursor lies free, with what the first handed over.

import type { ScanState } from '../../source/text/segment.ts';
import { Signal } from './signal.ts';

export interface StreamMemory {
  readonly words: SharedArrayBuffer;
  readonly ring: SharedArrayBuffer;
  /** The unscanned bytes, and then the scan's state as JSON. */
  readonly handover: SharedArrayBuffer;
}

/** So many chunks keep about as many threads busy while the reading thread scans one. */
export const RING_CHUNKS = 6;
/** Room for the longest header, escaped. Only what is used takes memory. */
const MOST_HANDOVER_BYTES = 256 << 20;

const NO_TASK = -1;

/** The task whose stream this is. */
const TASK = 0;
/** The same while the cursor is free. */
const FREE_TASK = 1;
/** The last task of which no more text is wanted. */
const STOPPED_TASK = 2;
const SEGMENT = 3;
const IS_AWAITED = 4;
const SUPPLY = 5;
const BACKLOG = 6;
const READ_AT = 7;
const UNSCANNED_BYTES = 8;
const HANDOVER_BYTES = 9;
const SIGNAL = 10;

const SUPPLIES = ['open', 'ended', 'broken'] as const;
type Supply = (typeof SUPPLIES)[number];

export interface Cursor {
  readonly task: number;
  /** How many segments came before. */
  readonly segment: number;
  readonly state?: ScanState;
  readonly unscanned: Uint8Array;
}

export function streamMemory(chunkBytes: number): StreamMemory {
  const words = new SharedArrayBuffer((SIGNAL + 1) * 4);
  new Int32Array(words).fill(NO_TASK, TASK, STOPPED_TASK + 1);
  return {
    words,
    ring: new SharedArrayBuffer(RING_CHUNKS * chunkBytes),
    handover: new SharedArrayBuffer(0, { maxByteLength: MOST_HANDOVER_BYTES }),
  };
}

export class SharedStream {
  /** For the reading thread and the cursor's holder. */
  readonly signal: Signal;
  private readonly words: Int32Array;
  private readonly ring: Buffer;
  private readonly handover: SharedArrayBuffer;
  private writeAt = 0;

  constructor({ words, ring, handover }: StreamMemory) {
    this.words = new Int32Array(words);
    this.ring = Buffer.from(ring);
    this.handover = handover;
    this.signal = new Signal(this.words, SIGNAL);
  }

  get task(): number {
    return this.get(TASK);
  }

  get backlog(): number {
    return this.get(BACKLOG);
  }

  get capacity(): number {
    return this.ring.length;
  }

  get supply(): Supply {
    return SUPPLIES[this.get(SUPPLY)] as Supply;
  }

  set supply(supply: Supply) {
    this.set(SUPPLY, SUPPLIES.indexOf(supply));
    this.signal.raise();
  }

  /** Whether an idle thread would take the cursor. */
  get isAwaited(): boolean {
    return this.get(IS_AWAITED) !== 0;
  }

  set isAwaited(isAwaited: boolean) {
    this.set(IS_AWAITED, Number(isAwaited));
  }

  /** The stream before must have been read to its end, or this one is not needed either. */
  open(task: number): Cursor {
    this.set(SUPPLY, SUPPLIES.indexOf('open'));
    this.set(TASK, task);
    return { task, segment: 0, unscanned: new Uint8Array(0) };
  }

  stop(task: number): void {
    this.set(STOPPED_TASK, task);
    this.signal.raise();
  }

  isStopped(task: number): boolean {
    return this.get(STOPPED_TASK) === task;
  }

  /** Lets `read` write into the ring, which must have room, and gives its count. It raises no signal. */
  write(read: (into: Uint8Array) => number): number {
    const count = read(this.ring.subarray(this.writeAt, this.writeAt + this.capacity - this.backlog));
    this.writeAt = (this.writeAt + count) % this.capacity;
    Atomics.add(this.words, BACKLOG, count);
    return count;
  }

  read(into: Uint8Array): number {
    const [start, count] = [this.get(READ_AT), Math.min(into.length, this.backlog)];
    // Unlike `set`, `copy` is as fast in shared memory as in any other.
    const beforeWrap = this.ring.copy(into, 0, start, Math.min(start + count, this.capacity));
    this.ring.copy(into, beforeWrap, 0, count - beforeWrap);
    this.set(READ_AT, (start + count) % this.capacity);
    Atomics.sub(this.words, BACKLOG, count);
    this.signal.raise();
    return count;
  }

  release({ task, segment, state, unscanned }: Cursor): void {
    const bytes = Buffer.concat([unscanned, Buffer.from(JSON.stringify(state))]);
    if (bytes.length > this.handover.byteLength) this.handover.grow(bytes.length);
    new Uint8Array(this.handover).set(bytes);
    this.set(UNSCANNED_BYTES, unscanned.length);
    this.set(HANDOVER_BYTES, bytes.length);
    this.set(SEGMENT, segment);
    this.isAwaited = false;
    this.set(FREE_TASK, task);
    this.signal.raise();
  }

  /** Gives the task's cursor, if it is free. */
  take(task: number): Cursor | undefined {
    if (Atomics.compareExchange(this.words, FREE_TASK, task, NO_TASK) !== task) return undefined;
    const bytes = Buffer.from(new Uint8Array(this.handover, 0, this.get(HANDOVER_BYTES)));
    const unscanned = bytes.subarray(0, this.get(UNSCANNED_BYTES));
    const state = JSON.parse(bytes.toString('utf8', unscanned.length));
    return { task, segment: this.get(SEGMENT), state, unscanned };
  }

  private get(word: number): number {
    return Atomics.load(this.words, word);
  }

  private set(word: number, value: number): void {
    Atomics.store(this.words, word, value);
  }
}
