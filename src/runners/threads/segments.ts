// How threads share a compressed file or a pipe.
//
// The thread that claims its task is its reader, and scans it alone until another thread is idle. Then it hands that one
// the cursor, and only fills the ring. If text piles up there, each holder hands the cursor on before it scans its chunk,
// and the reader takes it too whenever the ring is full. The last segment is always the reader's.

import type { ScanInput } from '../../source/splits.ts';
import { BrokenOff, type OpenStream, type ScanState, type Segment } from '../../source/text/segment.ts';
import type { Board } from './board.ts';
import { arrivesAsText, ScanLoad } from './scan-load.ts';
import type { Cursor, SharedStream } from './shared-stream.ts';

/** A pipe gives small blocks, and waking the holder for each would cost more than scanning it. */
const WAKING_SHARE = 1 / 12;
const MOST_DELAY_MS = 2;

export class StreamSegment implements Segment {
  readonly cursor: Cursor;
  private readonly board: Board;
  private readonly stream: SharedStream;
  private readonly reader: StreamReader | undefined;
  private unscanned: Uint8Array;
  private readsDirectly = false;
  private isHandedOver = false;
  private isLast = false;

  constructor(board: Board, stream: SharedStream, cursor: Cursor, reader?: StreamReader) {
    this.board = board;
    this.stream = stream;
    this.cursor = cursor;
    this.reader = reader;
    this.unscanned = cursor.unscanned;
  }

  get state(): ScanState | undefined {
    return this.cursor.state;
  }

  /** Whether a later segment's lines are needed. */
  get goesOn(): boolean {
    return this.isHandedOver && !this.isLast;
  }

  get readsOnce(): boolean {
    return this.board.terms.readsOnce;
  }

  get isBorrowed(): boolean {
    return !this.reader;
  }

  get isAwaited(): boolean {
    return (
      this.reader?.isWorthSharing === true &&
      this.stream.isAwaited &&
      this.stream.supply === 'open' &&
      this.hasRanksLeft
    );
  }

  get isBehind(): boolean {
    return !this.board.terms.oneAtATime && this.stream.backlog >= this.stream.capacity / 2 && this.hasRanksLeft;
  }

  begin(stream: OpenStream): void {
    this.reader?.begin(stream);
  }

  async fetch(): Promise<void> {
    const { stream, reader } = this;
    const isUnwanted = () => !this.board.wantsText(stream, this.cursor.task);
    const hasText = () => this.unscanned.length > 0 || stream.backlog > 0;
    if (!reader) await stream.signal.until(() => stream.supply !== 'open' || hasText() || isUnwanted());
    if (isUnwanted() || (!reader && stream.supply === 'broken' && !hasText())) throw new BrokenOff();
    this.readsDirectly = !hasText();
    if (this.readsDirectly) await reader?.fetch();
  }

  read(into: Uint8Array): number {
    if (this.readsDirectly) return this.reader?.read(into) ?? 0;
    const first = this.unscanned.subarray(0, into.length);
    into.set(first);
    this.unscanned = this.unscanned.subarray(first.length);
    return first.length + this.stream.read(into.subarray(first.length));
  }

  handOver(state: ScanState, unscanned: Uint8Array): void {
    const { task, segment } = this.cursor;
    this.stream.release({ task, segment: segment + 1, state, unscanned: Buffer.concat([unscanned, this.unscanned]) });
    this.isHandedOver = true;
    this.board.signal.raise();
  }

  takeBytesRead(): number {
    return this.reader?.takeBytesRead() ?? 0;
  }

  /** No later segment is needed. */
  stop(): void {
    this.isLast = true;
    this.stream.stop(this.cursor.task);
  }

  [Symbol.dispose](): void {}

  /** One is kept for the reader's last segment. */
  private get hasRanksLeft(): boolean {
    return this.cursor.segment + 2 < this.board.ranksPerTask;
  }
}

export class StreamReader implements Disposable {
  readonly first: StreamSegment;
  private readonly board: Board;
  private readonly stream: SharedStream;
  private readonly load: ScanLoad | undefined;
  private opened: OpenStream | undefined;
  private failure: { readonly error: unknown } | undefined;
  private bytesCounted = 0;
  private delayedSignal: NodeJS.Timeout | undefined;

  constructor(board: Board, stream: SharedStream, task: number, input: ScanInput) {
    this.load = arrivesAsText(input) ? new ScanLoad(board.terms.chunkBytes) : undefined;
    this.board = board;
    this.stream = stream;
    this.first = new StreamSegment(board, stream, stream.open(task), this);
    board.signal.raise();
  }

  get isWorthSharing(): boolean {
    return this.load?.isHeavy ?? true;
  }

  begin(opened: OpenStream): void {
    this.opened = opened;
  }

  /** A failure waits until the text before it has been scanned, whose own failures come first. */
  async fetch(): Promise<void> {
    if (this.failure) throw this.failure.error;
    this.load?.beginRead();
    await this.opened?.source.fetch?.(0);
  }

  read(into: Uint8Array): number {
    const count = this.opened?.source.read(into, 0) ?? 0;
    this.load?.endRead(count);
    if (this.isWorthSharing) this.board.addStreamed(count);
    return count;
  }

  takeBytesRead(): number {
    const before = this.bytesCounted;
    this.bytesCounted = this.opened?.bytesRead() ?? 0;
    return this.bytesCounted - before;
  }

  /** Fills the ring until it is the reader's turn to scan. Gives nothing once no more text is wanted. */
  async nextSegment(pause: () => Promise<void> | undefined): Promise<StreamSegment | undefined> {
    const { board, stream } = this;
    const { task } = this.first.cursor;
    const canFill = () => stream.supply === 'open' && stream.backlog < stream.capacity;
    for (let cursor: Cursor | undefined; board.wantsText(stream, task); ) {
      if (canFill()) {
        await this.fill();
        await pause();
        continue;
      }
      await stream.signal.until(() => {
        cursor = stream.take(task);
        return cursor !== undefined || canFill() || !board.wantsText(stream, task);
      });
      if (cursor) return new StreamSegment(board, stream, cursor, this);
    }
    return undefined;
  }

  [Symbol.dispose](): void {
    clearTimeout(this.delayedSignal);
    this.opened?.source[Symbol.dispose]();
    this.board.endStream();
  }

  private async fill(): Promise<void> {
    const { stream } = this;
    try {
      await this.fetch();
      if (stream.write((into) => this.read(into)) === 0) stream.supply = 'ended';
    } catch (error) {
      this.failure = { error };
      stream.supply = 'broken';
    }
    if (stream.backlog >= stream.capacity * WAKING_SHARE) return stream.signal.raise();
    this.delayedSignal ??= setTimeout(() => {
      this.delayedSignal = undefined;
      stream.signal.raise();
    }, MOST_DELAY_MS);
  }
}

/** Waits for a segment of another thread's stream, from `leastTask` on. Gives nothing once none can come. */
export async function borrowSegment(board: Board, leastTask: number): Promise<StreamSegment | undefined> {
  let segment: StreamSegment | undefined;
  await board.signal.until(() => {
    if (!board.hasStreamsLeft) return true;
    for (const stream of board.streams) {
      const { task } = stream;
      if (task < leastTask) continue;
      // Once the supply is over and its text is taken, the cursor is left to the reader.
      const cursor = stream.supply === 'open' || stream.backlog > 0 ? stream.take(task) : undefined;
      if (cursor) {
        segment = new StreamSegment(board, stream, cursor);
        return true;
      }
    }
    for (const stream of board.streams) if (stream.task >= leastTask) stream.isAwaited = true;
    return false;
  });
  return segment;
}
