import { terminalWidth } from '../output/terminal.ts';
import type { Progress } from '../source/counters.ts';
import { showStatus } from './messages.ts';

const QUIET_MS = 700;
const REDRAW_MS = 100;
const BAR_WIDTH = 20;

function size(bytes: number): string {
  return bytes < 1e9 ? `${(bytes / 1e6).toFixed(bytes < 1e7 ? 1 : 0)} MB` : `${(bytes / 1e9).toFixed(1)} GB`;
}

function describe({ bytes, totalBytes }: Progress, seconds: number): string {
  const rate = `${size(bytes / seconds)}/s`;
  if (!totalBytes || bytes === 0) return `${size(bytes)} read, ${rate}`;
  if (bytes >= totalBytes) return `${size(totalBytes)} read, finishing`;
  const share = bytes / totalBytes;
  const bar = '█'.repeat(Math.floor(share * BAR_WIDTH)).padEnd(BAR_WIDTH, '░');
  const left = Math.ceil(seconds / share - seconds);
  const time = left < 120 ? `${left} s` : `${Math.round(left / 60)} min`;
  return `${bar} ${Math.floor(share * 100)}% of ${size(totalBytes)}, ${rate}, ${time} left`;
}

/** A line of progress on standard error, where that is a terminal and the run is long enough to wait for. */
export function createProgress(): Disposable & { update(progress: Progress): void; stop(): void } {
  const started = Date.now();
  let due = process.env.TERM === 'dumb' ? Number.POSITIVE_INFINITY : started + QUIET_MS;
  function stop(): void {
    due = Number.POSITIVE_INFINITY;
    showStatus('');
  }
  return {
    stop,
    [Symbol.dispose]: stop,
    update(progress) {
      const now = Date.now();
      if (now < due) return;
      due = now + REDRAW_MS;
      const width = terminalWidth(2);
      if (width) showStatus(describe(progress, (now - started) / 1000).slice(0, width - 1));
    },
  };
}
