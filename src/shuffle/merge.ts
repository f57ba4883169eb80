// The merge of one range of keys from some runs. Any number of them can be open on one kernel.

import type { Address, ColumnHandle, Kernel, LayoutHandle, MergeHandle } from '../kernel/kernel.ts';
import type { KeyRange } from './key-ranges.ts';
import { runReader } from './runs.ts';

const ALL_BUFFER_BYTES = 4 << 20;
const LARGEST_BUFFER = 64 << 10;
const SMALLEST_BUFFER = 4 << 10;

/** An aggregate that is picked from a group's sorted distinct values as they pass. */
export interface HolisticAggregate {
  readonly kind: number;
  readonly set: number;
  readonly countCell: number;
  readonly fraction: number;
}

export interface MergeSetup {
  readonly layout: LayoutHandle;
  readonly holistics: readonly HolisticAggregate[];
}

export class Merge implements Disposable {
  private readonly kernel: Kernel;
  private readonly handle: MergeHandle;
  private readonly cleanUp: DisposableStack;

  /** `onRead` is a sign of life for a cluster, since one group may take longer than it waits. */
  constructor(
    kernel: Kernel,
    { layout, holistics }: MergeSetup,
    { lower, upper, parts }: KeyRange,
    onRead: () => void,
  ) {
    const { call, runReaders } = kernel;
    using cleanUp = new DisposableStack();
    const keep = (key: string) => cleanUp.adopt(kernel.keep(Buffer.from(key, 'latin1')), ([at]) => call.release(at));
    const handle = cleanUp.adopt(call.createMerge(layout, parts.length), call.destroyMerge);
    runReaders.set(
      handle,
      parts.map((part) => runReader(kernel, part, onRead)),
    );
    cleanUp.defer(() => runReaders.delete(handle));
    const bufferBytes = Math.max(
      Math.min(LARGEST_BUFFER, Math.floor(ALL_BUFFER_BYTES / parts.length)),
      SMALLEST_BUFFER,
    );
    const firstKey = keep(lower);
    for (const { kind, set, countCell, fraction } of holistics)
      call.addHolistic(handle, kind, set, countCell, fraction);
    for (const run of parts.keys()) call.addRun(handle, run, bufferBytes, ...firstKey);
    if (upper !== undefined) call.stopMergeAt(handle, ...keep(upper));
    this.kernel = kernel;
    this.handle = handle;
    this.cleanUp = cleanUp.move();
  }

  /** Merges a batch into scratch space, and gives the number of its rows: 0 at the end. */
  next(): number {
    return this.kernel.call.mergeBatch(this.handle);
  }

  /** The addresses of the last batch's encoded keys. */
  keys(): Address {
    return this.kernel.call.mergedColumn(this.handle, 0);
  }

  /** A column of the last batch: those of the layout's cells, and then those of the holistic aggregates. */
  column(index: number): ColumnHandle {
    return this.kernel.call.mergedColumn(this.handle, 1 + index);
  }

  [Symbol.dispose](): void {
    this.cleanUp.dispose();
  }
}
