// What the threads of a phase share in memory:
//
//   | bytes read: i64 | counters: i32 × 6 | for each thread, a place for its figures |

import { TOP_K_PARTITIONS } from '../../kernel/assembly/codes.ts';

const COUNTER_BYTES = 8 + 6 * 4;
const FIGURE_BYTES = TOP_K_PARTITIONS * 8;

const NEXT = 0;
const NEEDED = 1;
const TASKS = 2;
const PLACES_TAKEN = 3;
const TASKS_TOLD = 4;

export class Board {
  readonly memory: SharedArrayBuffer;
  private readonly bytesRead: BigInt64Array;
  private readonly counters: Int32Array;

  constructor(memory: SharedArrayBuffer) {
    this.memory = memory;
    this.bytesRead = new BigInt64Array(memory, 0, 1);
    this.counters = new Int32Array(memory, 8);
  }

  static forTasks(count: number, threads: number): Board {
    const board = new Board(new SharedArrayBuffer(COUNTER_BYTES + threads * FIGURE_BYTES));
    board.counters[NEEDED] = board.counters[TASKS] = count;
    return board;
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
    return Number(Atomics.load(this.bytesRead, 0));
  }

  claim(): number | undefined {
    const task = Atomics.add(this.counters, NEXT, 1);
    return task < this.needed ? task : undefined;
  }

  needOnly(count: number): void {
    for (let before = this.needed; before > count; before = this.needed) {
      Atomics.compareExchange(this.counters, NEEDED, before, count);
    }
  }

  addBytes(bytes: number): void {
    Atomics.add(this.bytesRead, 0, BigInt(bytes));
  }

  /** Brings the figures of a thread that ran so many tasks, and waits for those of all the other tasks. */
  async exchange(own: Float64Array, tasks: number): Promise<Float64Array[] | undefined> {
    const figuresAt = (place: number) =>
      new Float64Array(this.memory, COUNTER_BYTES + place * FIGURE_BYTES, TOP_K_PARTITIONS);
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
