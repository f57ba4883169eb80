// When a scan leaves the rest of its stream to the next segment, and where.

import { Scanner } from '../../formats/scanner/scanner.ts';
import type { ScannerSetup } from '../../formats/scanner/setup.ts';
import { lastLabelledRow } from '../../formats/scanner/totals.ts';
import { MAX_LINE_BYTES } from '../../kernel/assembly/codes.ts';
import type { Address } from '../../kernel/kernel.ts';
import type { Split } from '../splits.ts';
import type { LineChunks, Lines } from './line-chunks.ts';
import type { Segment } from './segment.ts';
import type { TotalsCheck } from './totals-check.ts';

/** A longer record stays with the thread that has its start. */
const MOST_UNSCANNED_BYTES = 1 << 20;

/** Only in a table or a program's log does it take the format's own scanner to tell where records end. */
function surveySetup(setup: ScannerSetup): ScannerSetup {
  return setup.kind === 'delimited' || setup.kind === 'w3c' || setup.kind === 'events' ? setup : { kind: 'lines' };
}

export class Handover {
  private readonly segment: Segment;
  private readonly split: Split;
  private readonly scanner: Scanner;
  private readonly chunks: LineChunks;
  private readonly totals: TotalsCheck | undefined;
  /** Where the next segment begins, once that is settled. */
  private next: Address | undefined;

  constructor(segment: Segment, split: Split, scanner: Scanner, chunks: LineChunks, totals: TotalsCheck | undefined) {
    this.segment = segment;
    this.split = split;
    this.scanner = scanner;
    this.chunks = chunks;
    this.totals = totals;
    const { state } = segment;
    if (state) scanner.kernel.clock.takeOver(state.clock);
    if (state?.sums) totals?.sums.restore(state.sums);
  }

  /** Lets the next segment start while this chunk is scanned. Gives the lines that are left to this one. */
  beforeScanning(chunk: Lines): Lines {
    const { segment, scanner, totals } = this;
    if (!segment.isBehind || chunk.isLast || chunk.end - chunk.start > MAX_LINE_BYTES) return chunk;
    // These are known only after the scan. A clock that was behind makes a file's scan start over, but a pipe's cannot.
    if (totals?.isRunning || (segment.readsOnce && scanner.kernel.clock.state.sightings)) return chunk;
    if (totals && lastLabelledRow(scanner.kernel, chunk.start, chunk.end)) return chunk;
    const { cursor, directive } = this.survey(chunk);
    if (cursor > chunk.start) this.handOver(cursor, directive);
    return { ...chunk, stop: this.next ?? chunk.stop };
  }

  /** Tells whether the segment has ended. */
  afterScanning(): boolean {
    const { firstUndone } = this.chunks;
    if (this.next === undefined && this.segment.isAwaited) this.handOver(firstUndone, this.scanner.directive);
    if (this.next !== undefined && this.next !== firstUndone) throw new Error('A segment did not end as surveyed');
    return this.next !== undefined;
  }

  atEnd(): void {
    if (this.next === undefined && this.segment.isBorrowed) this.handOver(this.chunks.end, this.scanner.directive);
  }

  /** Finds the end of the chunk's last whole record, and the directive that holds there. */
  private survey({ start, end }: Lines): { cursor: Address; directive: string | undefined } {
    const { kernel, setup, directive } = this.scanner;
    using surveyor = new Scanner(kernel, surveySetup(setup), []);
    surveyor.begin({ wrapper: this.split.input.setup.wrapper, headerLines: 0, directive });
    let cursor = start;
    for (let needsMore = false; cursor < end && !needsMore; )
      ({ cursor, needsMore } = surveyor.scan(cursor, end, end, false));
    return { cursor, directive: surveyor.directive };
  }

  private handOver(at: Address, directive: string | undefined): void {
    const { chunks, totals } = this;
    if (chunks.end - at > MOST_UNSCANNED_BYTES) return;
    const { clock, bytes } = this.scanner.kernel;
    const sums = totals?.isRunning ? totals.sums.save() : undefined;
    const state = { offset: chunks.offsetOf(at), directive, clock: clock.record, sums };
    this.segment.handOver(state, bytes.subarray(at, chunks.end));
    this.next = at;
  }
}
