// A second sample, for a log that begins with a long stretch of something else. A stream has no middle to seek, so its
// start is read: if it ends there, it gives the same lines as a plain file would.

import type { InputFile } from '../../storage/input-file.ts';
import { HeadBytes } from './head-bytes.ts';
import { type Collector, PATIENCE_MS, readPlainHead } from './take-head.ts';

/** Whole lines from a text's middle, or from its end where one long line fills the middle. */
async function linesNear(
  middle: number,
  size: number,
  bytes: number,
  headAt: (offset: number) => Promise<Buffer | undefined>,
): Promise<Buffer> {
  const from = async (offset: number) => {
    const text = (await headAt(Math.max(offset, 0))) ?? Buffer.alloc(0);
    return text.subarray(text.indexOf('\n') + 1);
  };
  const lines = await from(middle);
  return lines.length > 0 ? lines : from(size - bytes);
}

export function middleOfFile(file: InputFile, bytes: number): Promise<Buffer> {
  const headAt = async (offset: number) => (await readPlainHead(file, bytes, offset))?.bytes;
  return linesNear(Math.floor(file.size / 2), file.size, bytes, headAt);
}

export class StreamStart implements Collector {
  private readonly blocks: Buffer[] = [];
  private readonly mostBytes: number;
  /** A pipe that trickles is not waited for. */
  private readonly deadline: number;
  readonly isUsable = true;
  length = 0;

  constructor(mostBytes: number, isPipe: boolean) {
    this.mostBytes = mostBytes;
    this.deadline = isPipe ? performance.now() + PATIENCE_MS : Number.POSITIVE_INFINITY;
  }

  get isEnough(): boolean {
    return this.length > this.mostBytes || performance.now() > this.deadline;
  }

  add(block: Buffer): void {
    this.blocks.push(block);
    this.length += block.length;
  }

  /** Where the stream goes on, the last lines so far are the nearest to its middle. */
  middle(bytes: number, isAtEnd: boolean): Promise<Buffer> {
    const size = Math.min(this.length, this.mostBytes);
    const headAt = async (offset: number) => {
      const head = new HeadBytes(bytes, false, false);
      let start = 0;
      for (const block of this.blocks) {
        if (!head.isEnough) head.add(block.subarray(Math.max(offset - start, 0)));
        start += block.length;
      }
      return head.head(isAtEnd && !head.isEnough).bytes;
    };
    return linesNear(isAtEnd ? Math.floor(size / 2) : size - bytes, size, bytes, headAt);
  }
}
