// Reads one split: chunks of lines through the scanner, and each batch of records into every pipeline.

import { Batch, type Source } from '../../exec/batch.ts';
import type { Consumer } from '../../exec/pipeline.ts';
import { yearsUpTo } from '../../formats/detect/syslog-years.ts';
import { reasonText } from '../../formats/scanner/reasons.ts';
import type { Scanner } from '../../formats/scanner/scanner.ts';
import { lastLabelledRow } from '../../formats/scanner/totals.ts';
import { FILE_FIELD } from '../../formats/schema.ts';
import { TOO_LONG } from '../../kernel/assembly/codes.ts';
import { writeColumn } from '../../kernel/cells.ts';
import type { Address, ColumnHandle } from '../../kernel/kernel.ts';
import type { ByteSource } from '../../storage/storage.ts';
import type { Split } from '../splits.ts';
import type { Tally } from '../tally.ts';
import { patienceAt } from './event-patience.ts';
import { Handover } from './handover.ts';
import type { Chunk, LineChunks, Lines } from './line-chunks.ts';
import type { ScanSetup } from './scan-setup.ts';
import { BrokenOff, type ScanContext } from './segment.ts';
import type { TotalsCheck } from './totals-check.ts';

const SHOWN_CHARACTERS = 100;

const LINE_END = Uint8Array.of(0x0a);

export class ScanTask implements Source {
  private readonly scan: ScanSetup;
  private readonly split: Split;
  private readonly scanner: Scanner;
  private readonly chunks: LineChunks;
  private readonly task: ScanContext;
  private readonly tally: Tally;
  private readonly totals: TotalsCheck | undefined;
  private rejects: Uint8Array[] = [];
  private rows = 0;
  /** Whether the lines at hand still belong to an event of the split before. */
  private awaitsEvent = false;

  constructor(
    scan: ScanSetup,
    split: Split,
    scanner: Scanner,
    chunks: LineChunks,
    task: ScanContext,
    tally: Tally,
    totals: TotalsCheck | undefined,
  ) {
    this.scan = scan;
    this.split = split;
    this.scanner = scanner;
    this.chunks = chunks;
    this.task = task;
    this.tally = tally;
    this.totals = totals;
  }

  async run(source: ByteSource, consumer: Consumer): Promise<void> {
    using _scanner = this.scanner;
    this.begin();
    const { start, end, isStartKnown, isFollowed } = this.split;
    const { segment } = this.task;
    const isLineStart = start === 0 || segment !== undefined;
    const hasEvents = this.scanner.setup.kind === 'events';
    this.awaitsEvent = hasEvents && !isLineStart && !isStartKnown;
    const patienceMs =
      hasEvents && isFollowed ? (position: number) => patienceAt(this.split.input.file, position) : undefined;
    const handover = segment && new Handover(segment, this.split, this.scanner, this.chunks, this.totals);
    // Only the first segment knows how many lines come before the records.
    const isPastHeader = () => start > 0 || this.tally.records > 0;
    try {
      for await (const chunk of this.chunks.read(source, start, end, isLineStart, patienceMs)) {
        const own = handover && chunk.kind === 'lines' && isPastHeader() ? handover.beforeScanning(chunk) : chunk;
        if (!(await this.take(own, consumer))) return this.finish(consumer, false);
        if (chunk.kind === 'lines' && isPastHeader() && handover?.afterScanning()) break;
      }
    } catch (error) {
      if (!(error instanceof BrokenOff)) throw error;
    }
    this.finish(consumer, true);
    handover?.atEnd();
  }

  column(index: number): ColumnHandle {
    const { kernel } = this.scanner;
    if (index !== FILE_FIELD) return this.scanner.field(index);
    return kernel.call.repeatCell(writeColumn(kernel, 'text', [this.split.input.file.path]), this.rows);
  }

  lineOf(row: number): number {
    return this.tally.lines + this.scanner.lineOf(row);
  }

  get wantsUnreadableTime(): boolean {
    return this.tally.unreadableTime === undefined;
  }

  noteUnreadableTime(text: string, line: number): void {
    this.tally.unreadableTime = { text: text.slice(0, SHOWN_CHARACTERS), line };
  }

  noteLacking(count: 'untimed' | 'unleveled', records: number): void {
    this.tally[count] += records;
  }

  private begin(): void {
    const { input, start, directive } = this.split;
    this.scanner.kernel.call.forgetTimes();
    const { wrapper, years } = input.setup;
    const headerLines = start === 0 ? input.setup.headerLines : 0;
    this.scanner.begin(
      { wrapper, headerLines, years, directive, fillsEveryCell: this.totals?.isRunning },
      this.scan.watchesKeys,
    );
  }

  /** Tells whether to go on. */
  private async take(chunk: Chunk, consumer: Consumer): Promise<boolean> {
    const { input, end } = this.split;
    if (input.setup.years?.isGuessed && input.file.kind === 'pipe') this.keepUpWithYears();
    if (chunk.kind === 'lines') await this.takeLines(this.ownLines(chunk), consumer);
    else if (!this.awaitsEvent) this.skipLongLine(chunk);
    this.sendRejects();
    this.tally.directive = this.scanner.directive;
    if (input.isPlain) this.countBytes(Math.min(this.chunks.nextLine, end));
    // Whoever feeds a pipe may be waiting to see these rows.
    consumer.flush(this.task, input.file.kind === 'pipe');
    if (!this.scan.mayStopEarly || !consumer.isFull()) return this.task.proceed();
    this.task.suffice();
    return false;
  }

  private ownLines(chunk: Lines): Lines {
    if (!this.awaitsEvent) return chunk;
    const start = this.scanner.firstEvent(chunk.start, chunk.stop, chunk.end);
    this.awaitsEvent = start >= chunk.stop;
    return { ...chunk, start };
  }

  private overran(): boolean {
    const { scanner, chunks } = this;
    const { input, end, isEndKnown } = this.split;
    if (scanner.setup.kind !== 'events') return chunks.overran(end);
    return !isEndKnown && end < input.file.size && chunks.overran(end, (...lines) => scanner.firstEvent(...lines));
  }

  /** Lines that come while the run goes on may be as late as now. */
  private keepUpWithYears(): void {
    const { size } = this.split.input.file;
    const { clock } = this.scanner.kernel;
    if (size === 0 || this.tally.bytes > size) this.scanner.setLatestTime(yearsUpTo(Date.now(), clock.local).latest);
  }

  private finish(consumer: Consumer, isWhole: boolean): void {
    const { scanner, chunks, tally } = this;
    const { input, end } = this.split;
    consumer.flush(this.task, true);
    // A task that was ended early cannot tell what holds at its end.
    tally.directive = isWhole ? scanner.directive : undefined;
    if (input.isPlain && chunks.nextLine >= end) {
      this.countBytes(end);
      if (tally.lines > 0 && this.overran()) tally.overranTo = Math.min(chunks.nextLine, input.file.size);
    }
    const { call, clock } = scanner.kernel;
    tally.sightings = call.timeSightings();
    tally.clock = { ...clock.state, hasMovedStarts: clock.hasMovedStarts };
    tally.keysSeen = scanner.keysSeen();
    tally.otherKey = scanner.otherKey();
  }

  /** A row that is labelled as a total waits until it is known whether another follows. */
  private async takeLines(chunk: Lines, consumer: Consumer): Promise<void> {
    const { scanner, chunks, tally, totals } = this;
    const row = totals && lastLabelledRow(scanner.kernel, chunk.start, chunk.end);
    let start = await this.scanLines({ ...chunk, stop: Math.min(row?.start ?? chunk.stop, chunk.stop) }, consumer);
    if (!row || start < row.start || start >= chunk.stop) return;
    const isTitle = this.split.start === 0 && tally.lines < this.split.input.setup.headerLines;
    if (start === row.start && !isTitle) {
      if (!chunk.isLast) return;
      const text = scanner.kernel.copyOut(row.start, row.next);
      const addsUp = await totals.isTotal(text, chunks.offsetOf(row.start), scanner.directive);
      tally.totalsRow = { line: tally.lines, label: row.label, addsUp };
      if (addsUp) [start, tally.lines, tally.headers] = [row.next, tally.lines + 1, tally.headers + 1];
    }
    await this.scanLines({ ...chunk, start }, consumer);
  }

  /** Gives the start of the first line that it has not read. */
  private async scanLines({ start, stop, end, isLast }: Lines, consumer: Consumer): Promise<Address> {
    const { scanner, tally } = this;
    let cursor = start;
    for (let needsMore = false, mustGoOn = false; (cursor < stop || mustGoOn) && !needsMore; ) {
      const scanned = scanner.scan(cursor, stop, end, isLast);
      const toNote = this.scan.keepsRejects ? scanned.skipped : Math.min(scanned.skipped, Number(!tally.firstSkip));
      for (let index = 0; index < toNote; index++) {
        const skipped = scanner.skippedLine(index);
        this.noteSkip(skipped.line, skipped.start, skipped.reason);
        this.reject(skipped.start, skipped.end, true);
      }
      this.rows = scanned.records;
      if (this.totals?.isRunning) this.totals.sums.add(scanner, this.rows);
      if (this.rows > 0) tally.leftOut += consumer.push(new Batch(scanner.kernel, this.rows, this), this.task);
      tally.lines += scanned.lines;
      tally.records += scanned.records;
      tally.blank += scanned.blank;
      tally.headers += scanned.headers;
      tally.skipped += scanned.skipped;
      tally.indented += scanned.indented;
      ({ cursor, needsMore, mustGoOn } = scanned);
      if (cursor >= stop && !mustGoOn) break;
      // The rows of one chunk may be thousands of times its size.
      consumer.flush(this.task, false);
      if (!(await this.task.proceed())) break;
    }
    this.chunks.finish(cursor);
    return cursor;
  }

  private skipLongLine({ start, end, isLast }: Chunk): void {
    this.noteSkip(0, start, TOO_LONG);
    this.reject(start, end, isLast);
    this.tally.lines += Number(isLast);
    this.tally.skipped += Number(isLast);
  }

  private noteSkip(line: number, start: Address, reason: number): void {
    const { tally } = this;
    tally.firstSkip ??= { line: tally.lines + line, offset: this.chunks.offsetOf(start), reason: reasonText(reason) };
  }

  private reject(start: Address, end: Address, endsLine: boolean): void {
    if (!this.scan.keepsRejects) return;
    this.rejects.push(Buffer.from(this.scanner.kernel.bytes.subarray(start, end)));
    if (endsLine) this.rejects.push(LINE_END);
  }

  private sendRejects(): void {
    if (this.rejects.length > 0)
      this.task.send({ kind: 'rejects', data: new Uint8Array(Buffer.concat(this.rejects.splice(0))) });
  }

  private countBytes(upTo: number): void {
    const bytes = Math.max(upTo - this.split.start, this.tally.bytes);
    this.task.progress(bytes - this.tally.bytes);
    this.tally.bytes = bytes;
  }
}
