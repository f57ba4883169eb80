// Holds the reports of one phase, which arrive in any order, until their turn comes.

import type { Report } from './work-loop.ts';

/** A thread as the coordinator sees it. */
export interface Reporter {
  giveCredit(weight: number): void;
}

interface Letter<Kind extends Report['kind']> {
  readonly from: Reporter;
  readonly report: Extract<Report, { kind: Kind }>;
}

export class Inbox {
  private readonly ofRank = new Map<number, Letter<'block' | 'done'>[]>();
  private readonly finished = new Map<Reporter, Letter<'finished'>['report']>();
  private wake: (() => void) | undefined;
  private stop: { readonly reason: unknown } | undefined;
  private isClosed = false;

  put(from: Reporter, report: Report): void {
    if (report.kind === 'finished') {
      this.finished.set(from, report);
    } else if (this.isClosed) {
      if (report.kind === 'block') from.giveCredit(report.weight);
    } else {
      const letters = this.ofRank.get(report.rank) ?? [];
      this.ofRank.set(report.rank, letters);
      letters.push({ from, report });
    }
    this.wake?.();
  }

  /** Makes whoever waits throw. */
  abort(reason: unknown): void {
    this.stop ??= { reason };
    this.wake?.();
  }

  /** The next report of a task, or of a segment. */
  async next(rank: number): Promise<Letter<'block' | 'done'>> {
    const letter = await this.until(() => this.ofRank.get(rank)?.shift());
    if (letter.report.kind === 'done') this.ofRank.delete(rank);
    return letter;
  }

  finishOf(thread: Reporter): Promise<Letter<'finished'>['report']> {
    return this.until(() => this.finished.get(thread));
  }

  /** Drops the reports of tasks that are no longer needed, so that no thread waits for them to be written. */
  close(): void {
    this.isClosed = true;
    for (const { from, report } of [...this.ofRank.values()].flat()) this.put(from, report);
    this.ofRank.clear();
  }

  private async until<Found>(look: () => Found | undefined): Promise<Found> {
    for (;;) {
      if (this.stop) throw this.stop.reason;
      const found = look();
      if (found !== undefined) return found;
      await new Promise<void>((resolve) => {
        this.wake = resolve;
      });
    }
  }
}
