// A compressed file or a pipe is one task, but several threads may scan it, each a segment of its text. Nothing is
// guessed: a segment ends where a record is known to, and hands over all that the scan knows there.

import type { TaskContext } from '../../exec/task.ts';
import type { ByteSource } from '../../storage/storage.ts';
import type { ClockRecord } from '../../time/clock.ts';

/** Plain data that JSON can carry. */
export interface ScanState {
  /** The place in the text. */
  readonly offset: number;
  readonly directive: string | undefined;
  readonly clock: ClockRecord;
  /** A table's sums so far, where they are kept on the way. */
  readonly sums: string | undefined;
}

export interface OpenStream {
  readonly source: ByteSource;
  /** As they are stored. */
  bytesRead(): number;
}

export interface Segment extends ByteSource {
  /** What the segment before has handed over. The first has none. */
  readonly state: ScanState | undefined;
  /** Whether the scan could not start over. */
  readonly readsOnce: boolean;
  /** Whether the thread that unpacks should leave the scan to one that is idle. */
  readonly isAwaited: boolean;
  /** Whether text piles up, so that another thread should scan beside this one. */
  readonly isBehind: boolean;
  /** Whether it must hand over at the end of the text too. */
  readonly isBorrowed: boolean;
  /** The first segment gives the stream, which the task keeps open. */
  begin(stream: OpenStream): void;
  /** `unscanned` has been read, and is where the next segment begins. */
  handOver(state: ScanState, unscanned: Uint8Array): void;
  /** The stored bytes that no segment has counted yet. */
  takeBytesRead(): number;
}

export interface ScanContext extends TaskContext {
  readonly segment?: Segment | undefined;
}

/** Thrown by a segment's `fetch` where the text will not go on. The segment ends with the lines that it has scanned. */
export class BrokenOff extends Error {}
