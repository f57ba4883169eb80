// Pipes between their sample and their scan. One program may fill several pipes in turn, and it only begins the next once
// this one has been emptied. So what it writes can be set aside on disk while the next is waited for.

import type { KeepAlive } from '../base/keep-alive.ts';
import { PIECE_BYTES, SpillFile } from '../shuffle/runs.ts';
import type { InputFile } from '../storage/input-file.ts';
import type { Head } from './sampling/head-bytes.ts';
import { type Collector, collectStart, type HeadOptions, takeHead } from './sampling/take-head.ts';

export interface OpenPipe {
  readonly stream: AsyncGenerator<Uint8Array>;
  bytesRead(): number;
}

/** The pipes among the inputs, by path. Only the thread that sampled them has them. */
export type OpenPipes = ReadonlyMap<string, OpenPipe>;

/** A pipe that is silent for this long may be waiting for those before it to be read. */
const SILENT_PIPE_MS = 200;

class HeldPipe {
  private source: AsyncGenerator<Uint8Array>;
  private readonly aside = new SpillFile();
  private draining: Promise<void> | undefined;
  private isDraining = false;
  private isClosed = false;

  constructor(source: AsyncGenerator<Uint8Array>) {
    this.source = source;
  }

  /** Before any bytes are set aside. It tells whether the pipe has ended. */
  async lookAhead(collector: Collector): Promise<boolean> {
    const { isAtEnd, stream } = await collectStart(this.source, collector, true);
    this.source = stream;
    return isAtEnd;
  }

  /** Sets bytes aside until `stopDraining`. */
  drain(onFailure: (error: unknown) => void): void {
    this.isDraining = true;
    this.draining ??= this.setAside();
    this.draining.catch(onFailure);
  }

  stopDraining(): void {
    this.isDraining = false;
  }

  async *stream(): AsyncGenerator<Uint8Array> {
    yield* this.readAside();
    yield* this.source;
  }

  close(): void {
    this.isClosed = true;
    this.aside.close();
  }

  private async *readAside(): AsyncGenerator<Uint8Array> {
    using atEnd = new DisposableStack();
    atEnd.defer(() => this.close());
    let position = 0;
    // A last read may still be waiting for the pipe, and what came before it should not.
    for (const lastRead of [undefined, this.draining]) {
      await lastRead;
      while (position < this.aside.length) {
        const piece = this.aside.read(position, Math.min(PIECE_BYTES, this.aside.length - position));
        position += piece.length;
        yield piece;
      }
    }
  }

  private async setAside(): Promise<void> {
    while (this.isDraining) {
      const { done, value } = await this.source.next();
      if (done || this.isClosed) return;
      this.aside.append(value);
    }
  }
}

export class HeldPipes {
  readonly byPath = new Map<string, OpenPipe>();
  private readonly held: HeldPipe[] = [];
  private readonly keepAlive: KeepAlive | undefined;
  private readonly mostWindowBytes: number;
  private closer: AbortController | undefined;

  constructor(keepAlive: KeepAlive | undefined, mostWindowBytes: number) {
    this.keepAlive = keepAlive;
    this.mostWindowBytes = mostWindowBytes;
  }

  /** Opens a pipe, and keeps it for the scan. An archive is the caller's to read. */
  async takeHead(file: InputFile, bytes: number, reading: HeadOptions): Promise<Head> {
    this.closer ??= new AbortController();
    let bytesRead = 0;
    const onRead = (count: number) => {
      bytesRead += count;
    };
    const { keepAlive, mostWindowBytes } = this;
    const options = { ...reading, onRead, signal: this.closer.signal, keepAlive, mostWindowBytes };
    const head = await this.drainingOthers(takeHead(file, bytes, options));
    if (head.archive) return head;
    const pipe = new HeldPipe(head.stream as AsyncGenerator<Uint8Array>);
    this.held.push(pipe);
    this.byPath.set(file.path, { stream: pipe.stream(), bytesRead: () => bytesRead });
    return head;
  }

  /** Shows more of the pipe whose head was last taken, and tells whether that was all. */
  lookAhead(collector: Collector): Promise<boolean> {
    return (this.held.at(-1) as HeldPipe).lookAhead(collector);
  }

  stopDraining(): void {
    for (const pipe of this.held) pipe.stopDraining();
  }

  close(): void {
    this.closer?.abort();
    for (const pipe of this.held) pipe.close();
  }

  private async drainingOthers(head: Promise<Head>): Promise<Head> {
    const { promise: failure, reject } = Promise.withResolvers<never>();
    using _timer = setTimeout(() => {
      for (const pipe of this.held) pipe.drain(reject);
    }, SILENT_PIPE_MS);
    return await Promise.race([head, failure]);
  }
}
