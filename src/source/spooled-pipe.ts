// A pipe can be read only once, so for a run that reads its input twice the pipe's text waits on disk.

import { setTimeout as sleep } from 'node:timers/promises';
import { PIECE_BYTES, SpillFile } from '../shuffle/runs.ts';
import type { OpenPipe } from './held-pipes.ts';

/** A followed pipe has given what it held at the start once it is silent, or after this long if it never is. */
const SILENT_MS = 200;
const LONGEST_START_MS = 2000;

export class SpooledPipe implements Disposable {
  private readonly pipe: OpenPipe;
  private readonly spool = new SpillFile();
  /** The read that was still waiting when the spooling ended. */
  private pending: Promise<IteratorResult<Uint8Array>> | undefined;

  constructor(pipe: OpenPipe) {
    this.pipe = pipe;
  }

  /** The pipe for its first reading: all of it, or what a followed one holds at the start. */
  first(isFollowed: boolean): OpenPipe {
    return { ...this.pipe, stream: this.spooling(isFollowed) };
  }

  /** The whole pipe, once the first reading has ended. */
  again(): OpenPipe {
    return { ...this.pipe, stream: this.replaying() };
  }

  [Symbol.dispose](): void {
    this.spool.close();
  }

  private async *spooling(isFollowed: boolean): AsyncGenerator<Uint8Array> {
    const deadline = isFollowed ? Date.now() + LONGEST_START_MS : Number.POSITIVE_INFINITY;
    while (Date.now() < deadline) {
      this.pending = this.pipe.stream.next();
      const read = await (isFollowed ? Promise.race([this.pending, sleep(SILENT_MS)]) : this.pending);
      if (!read || read.done) return;
      this.pending = undefined;
      this.spool.append(read.value);
      yield read.value;
    }
  }

  private async *replaying(): AsyncGenerator<Uint8Array> {
    const { spool } = this;
    for (let at = 0; at < spool.length; at += PIECE_BYTES)
      yield spool.read(at, Math.min(PIECE_BYTES, spool.length - at));
    spool.close();
    const read = await this.pending;
    if (read && !read.done) yield read.value;
    yield* this.pipe.stream;
  }
}
