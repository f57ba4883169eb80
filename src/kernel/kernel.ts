// One thread's instance of the kernel: its exports, views of its memory, and what it asks of the host.

import { RunError } from '../base/errors.ts';
import { Clock } from '../time/clock.ts';
import type { Zone } from '../time/zone.ts';
import { namedOffset } from '../time/zone-names.ts';
import { AMBIGUOUS_OFFSET, NO_OFFSET, UNKNOWN_OFFSET } from './assembly/codes.ts';
import type * as Exports from './generated/exports.js';
import type { ColumnHandle, ColumnListHandle, Handle, MergeHandle } from './generated/exports.js';
import kernelBytes from './generated/kernel.wasm';
import { returnMemory, takeMemory } from './memory-pool.ts';

export type * from './generated/exports.js';

/** A place among plain bytes in the kernel's memory. Anything with a structure has a handle type of its own. */
export type Address = number;

/** The null pointer, where the kernel takes or gives one for a handle of any kind. */
export const NONE = 0 as Handle<never>;

/** An entry in a list of columns, as the kernel reads it. */
export interface ColumnEntry {
  readonly cells?: ColumnHandle;
  readonly type: number;
  readonly flags?: number;
  readonly label?: readonly [start: Address, end: Address];
}

/** Thrown through the kernel when it fails a run. Whoever called it knows what the row was. */
export class KernelFault extends Error {
  readonly fault: number;
  readonly row: number;

  constructor(fault: number, row: number) {
    super(`kernel fault ${fault}`);
    this.fault = fault;
    this.row = row;
  }
}

const COLUMN_WORDS = 5;

let compiled: WebAssembly.Module | undefined;

/** Threads share one module, so each gains from the code that V8 has optimized for any of them. */
export function kernelModule(shared?: WebAssembly.Module): WebAssembly.Module {
  compiled ??= shared ?? new WebAssembly.Module(kernelBytes);
  return compiled;
}

/** Copies the next bytes of a sorted run, and gives their count: 0 at its end. */
export type RunReader = (into: Address, capacity: number) => number;

export class Kernel implements Disposable {
  readonly clock: Clock;
  /** For each merge that is open, a reader for each of its runs. */
  readonly runReaders = new Map<MergeHandle, readonly RunReader[]>();
  /** Counts the batches, for those who may only drop memory between two. */
  batchNumber = 0;
  private readonly memory = takeMemory();
  private exports: typeof Exports | undefined;
  private zoneInUse: Zone;
  private byteView = Buffer.alloc(0);
  private wordView: Int32Array = new Int32Array(0);
  private floatView: Float64Array = new Float64Array(0);

  constructor(clock = Clock.of('UTC')) {
    this.clock = clock;
    this.zoneInUse = clock.zone;
    const zoneOf = (isLocal: number) => (isLocal ? clock.local : clock.zone);
    const host = {
      fail: (fault: number, row: number) => {
        throw new KernelFault(fault, row);
      },
      outOfMemory: () => {
        throw new RunError('the values of a few thousand rows take over 1 GiB. Select fewer or shorter texts.');
      },
      findPeriod: (isLocal: number, micros: number, into: Address) => {
        const { start, end, offset } = zoneOf(isLocal).periodAt(micros / 1e6);
        this.floats.set([start * 1e6, end * 1e6, offset], into >>> 3);
      },
      wallClockToUtc: (isLocal: number, seconds: number) => zoneOf(isLocal).toUtc(seconds),
      seeOffset: (seconds: number, offset: number) => clock.see(seconds, offset === NO_OFFSET ? undefined : offset),
      offsetOfName: (start: Address, end: Address, wallClock: number) => {
        const offset = namedOffset(this.text(start, end), wallClock, clock.local);
        return offset === 'ambiguous' ? AMBIGUOUS_OFFSET : (offset ?? UNKNOWN_OFFSET);
      },
      readFloat: (start: Address, end: Address) => Number(this.text(start, end)),
      writeFloat: (at: Address, value: number) => at + this.bytes.write(String(value), at, 'latin1'),
      seconds: () => process.uptime(),
      readRun: (merge: MergeHandle, run: number, into: Address, capacity: number) =>
        this.runReaders.get(merge)?.[run]?.(into, capacity),
    };
    const env = { memory: this.memory };
    this.exports = new WebAssembly.Instance(kernelModule(), { host, env }).exports as typeof Exports;
  }

  get call(): typeof Exports {
    if (!this.exports) throw new Error('The kernel was used after its disposal');
    return this.exports;
  }

  /** Leaves its memory to a later kernel, so all work on this one must have ended. Without this, V8 collects it. */
  [Symbol.dispose](): void {
    if (this.exports) returnMemory(this.memory);
    this.exports = undefined;
  }

  // Growing the memory empties the views, and any call may grow it: take a view only after the call.
  get bytes(): Buffer {
    if (this.wordView.length === 0) this.renewViews();
    return this.byteView;
  }

  get words(): Int32Array {
    if (this.wordView.length === 0) this.renewViews();
    return this.wordView;
  }

  get floats(): Float64Array {
    if (this.wordView.length === 0) this.renewViews();
    return this.floatView;
  }

  word(list: Address, index: number): number {
    return this.words[(list >>> 2) + index] as number;
  }

  text(start: Address, end: Address): string {
    return this.bytes.toString('utf8', start, end);
  }

  /** A copy that has its own buffer, and so can be handed to another thread. */
  copyOut(start: Address, end: Address): Uint8Array<ArrayBuffer> {
    const copy = Buffer.allocUnsafeSlow(end - start);
    copy.set(this.bytes.subarray(start, end));
    return copy;
  }

  /** Copies text in for as long as the kernel lives. */
  keep(text: string | Uint8Array): [start: Address, end: Address] {
    const bytes = typeof text === 'string' ? Buffer.from(text) : text;
    const start = this.call.allocate(bytes.length);
    this.bytes.set(bytes, start);
    return [start, start + bytes.length];
  }

  /** Drops the columns of the batch before. */
  beginBatch(): void {
    this.call.clearScratch();
    this.batchNumber++;
    if (this.zoneInUse !== this.clock.zone) this.call.forgetClock();
    this.zoneInUse = this.clock.zone;
  }

  listColumns(columns: readonly ColumnEntry[]): ColumnListHandle {
    const list = this.call.scratch(columns.length * COLUMN_WORDS * 4);
    const { words } = this;
    let at = list >>> 2;
    for (const { cells = 0, type, flags = 0, label } of columns) {
      words[at++] = cells;
      words[at++] = type;
      words[at++] = flags;
      words[at++] = label ? label[0] : 0;
      words[at++] = label ? label[1] - label[0] : 0;
    }
    return list as ColumnListHandle;
  }

  private renewViews(): void {
    const { buffer } = this.call.memory;
    this.byteView = Buffer.from(buffer);
    this.wordView = new Int32Array(buffer);
    this.floatView = new Float64Array(buffer);
  }
}

let forLiterals: Kernel | undefined;

/** For reading a literal while a query is planned. */
export function sharedKernel(): Kernel {
  forLiterals ??= new Kernel();
  return forLiterals;
}
