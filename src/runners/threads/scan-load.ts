// Whether a stream's scan is worth handing over, where its text comes from another process or thread. A thread that does
// nothing but read such text falls asleep after each read, and waking it takes longer than a light scan would have.

import type { ScanInput } from '../../source/splits.ts';

/** Work must take so many times as long as reading, in a window after the first, where the code is still cold. */
const HEAVY_RATIO = 1.5;
const WINDOW_CHUNKS = 8;
/** A long silence says nothing of the burst that follows it. */
const MOST_WAIT_SECONDS = 0.005;

/** True of a pipe of plain text, and of zstd, which Node unpacks on its thread pool. */
export function arrivesAsText({ file, compression }: ScanInput): boolean {
  return compression ? compression === 'zstd' : file.kind === 'pipe';
}

export class ScanLoad {
  /** Once true, it stays so. */
  isHeavy = false;
  private readonly windowBytes: number;
  private windowEnd: number;
  private textBytes = 0;
  private readSeconds = 0;
  private workSeconds = 0;
  private lastChange = process.uptime();

  constructor(chunkBytes: number) {
    this.windowBytes = this.windowEnd = WINDOW_CHUNKS * chunkBytes;
  }

  beginRead(): void {
    this.workSeconds += this.lap();
  }

  endRead(textBytes: number): void {
    this.readSeconds += Math.min(this.lap(), MOST_WAIT_SECONDS);
    this.textBytes += textBytes;
    if (this.textBytes < this.windowEnd) return;
    const isWarm = this.windowEnd > this.windowBytes;
    this.isHeavy ||= isWarm && this.workSeconds > HEAVY_RATIO * this.readSeconds;
    [this.windowEnd, this.readSeconds, this.workSeconds] = [this.textBytes + this.windowBytes, 0, 0];
  }

  private lap(): number {
    const before = this.lastChange;
    this.lastChange = process.uptime();
    return this.lastChange - before;
  }
}
