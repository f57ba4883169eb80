// Whether a pipe's scan is worth handing over. A pipe holds only 64 KiB, so a thread that does nothing but read it falls
// asleep after each read, and waking it takes longer than a light scan of that much would have.

/** Work must take so many times as long as reading, in a window after the first, where the code is still cold. */
const HEAVY_RATIO = 1.5;
const WINDOW_CHUNKS = 8;
/** A long silence says nothing of the burst that follows it. */
const MOST_WAIT_SECONDS = 0.005;

export class PipeLoad {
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

  /** `storedBytes` is all that the pipe has given. */
  endRead(textBytes: number, storedBytes: number): void {
    this.readSeconds += Math.min(this.lap(), MOST_WAIT_SECONDS);
    this.textBytes += textBytes;
    if (this.textBytes < this.windowEnd) return;
    const isUnpacked = this.textBytes > 2 * storedBytes;
    const isWarm = this.windowEnd > this.windowBytes;
    this.isHeavy ||= isUnpacked || (isWarm && this.workSeconds > HEAVY_RATIO * this.readSeconds);
    [this.windowEnd, this.readSeconds, this.workSeconds] = [this.textBytes + this.windowBytes, 0, 0];
  }

  private lap(): number {
    const before = this.lastChange;
    this.lastChange = process.uptime();
    return this.lastChange - before;
  }
}
