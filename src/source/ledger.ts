import { RunError } from '../base/errors.ts';
import { displayName, type InputFile } from '../storage/input-file.ts';
import type { Clock } from '../time/clock.ts';
import type { Counters } from './counters.ts';
import type { Split } from './splits.ts';
import { addCounts, emptyTally, lineCounters, type Tally } from './tally.ts';

/** How many lines may be skipped: in the whole run, or as a part of each file. */
export type SkipBound = { readonly lines: number } | { readonly share: number };

/** A file has too many lines that do not fit. What would fit is yet to be added. */
export class WrongFormat extends RunError {
  readonly file: InputFile;

  constructor(message: string, file: InputFile) {
    super(message);
    this.file = file;
  }
}

const MOST_NAMED_TOTALS = 20;

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

export class Ledger {
  private readonly bound: SkipBound;
  private readonly total = emptyTally();
  private ofFile = emptyTally();
  private ofTable = emptyTally();
  private readonly totalsRows: { row: string; addsUp: boolean }[] = [];
  private firstSkip: string | undefined;
  private firstSkipOfFile: string | undefined;
  private readonly jobCounters = new Map<string, number>();
  readonly keysSeen = new Set<string>();
  readonly lateKeys = new Map<string, boolean>();
  otherKey: string | undefined;
  sightings = 0;
  unreadableTime: { readonly place: string; readonly text: string } | undefined;
  /** It learns what each task has seen of the log's clock. */
  readonly clock: Clock;

  constructor(bound: SkipBound, clock: Clock) {
    this.bound = bound;
    this.clock = clock;
  }

  get records(): number {
    return this.total.records;
  }

  get leftOut(): number {
    return this.total.leftOut;
  }

  get untimed(): number {
    return this.total.untimed;
  }

  get unleveled(): number {
    return this.total.unleveled;
  }

  /** Words a line of the task that is to be added next. */
  placeOf({ input }: Split, line: number): string {
    return `${displayName(input.file)}, line ${this.ofFile.lines + line + 1}${input.file.isDocument ? ' (counted by objects)' : ''}`;
  }

  add(split: Split, tally: Tally, endsFile: boolean): void {
    if (tally.firstSkip)
      this.firstSkipOfFile ??= `${this.placeOf(split, tally.firstSkip.line)}: ${tally.firstSkip.reason}`;
    this.firstSkip ??= this.firstSkipOfFile;
    const { unreadableTime: unreadable, clock } = tally;
    if (unreadable) this.unreadableTime ??= { place: this.placeOf(split, unreadable.line), text: unreadable.text };
    if (clock) this.clock.adopt(clock);
    if (tally.totalsRow) this.noteTotalsRow(split, tally.totalsRow);
    addCounts(this.total, tally);
    addCounts(this.ofFile, tally);
    this.addJobCounters(tally);
    for (const key of tally.keysSeen) this.keysSeen.add(key);
    for (const [key, wasFound] of tally.lateKeys ?? []) if (!this.lateKeys.get(key)) this.lateKeys.set(key, wasFound);
    this.otherKey ??= tally.otherKey;
    this.sightings |= tally.sightings;
    if ('lines' in this.bound && this.total.skipped > this.bound.lines) {
      throw new RunError(
        `more than ${counted(this.bound.lines, 'line')} would be skipped, which --max-skipped forbids. The first is ${this.firstSkip}`,
      );
    }
    if (endsFile) this.closeFile(split.input);
  }

  addJobCounters({ counters = [] }: Tally): void {
    for (const [name, count] of counters) this.jobCounters.set(name, (this.jobCounters.get(name) ?? 0) + count);
  }

  counters(outputRows: number): Counters {
    return {
      ...lineCounters(this.total),
      output_rows: outputRows,
      ...Object.fromEntries([...this.jobCounters].sort(([one], [other]) => (one < other ? -1 : 1))),
    };
  }

  skipNotice(): string | undefined {
    const { skipped_lines, input_lines } = this.counters(0);
    return (
      this.firstSkip && `skipped ${skipped_lines} of ${counted(input_lines, 'line')}. The first is ${this.firstSkip}`
    );
  }

  totalsNotices(): string[] {
    const more = this.totalsRows.length - MOST_NAMED_TOTALS;
    const others = this.totalsRows.slice(MOST_NAMED_TOTALS).filter(({ addsUp }) => !addsUp).length;
    return [
      ...this.totalsRows
        .slice(0, MOST_NAMED_TOTALS)
        .map(({ row, addsUp }) =>
          addsUp
            ? `${row} holds the columns' totals, so it is counted as a header line.`
            : `${row} is labelled as a total, but does not hold the columns' sums, so it is read as a record.`,
        ),
      ...(more > 0 ? [`${more} more files end in a row labelled as a total, ${others} of them read as records.`] : []),
    ];
  }

  private noteTotalsRow(split: Split, { line, label, addsUp }: NonNullable<Tally['totalsRow']>): void {
    this.totalsRows.push({ row: `${this.placeOf(split, line)}: the last row, '${label}',`, addsUp });
  }

  private closeFile({ file, setup }: Split['input']): void {
    // The parts of a table are judged as one.
    addCounts(this.ofTable, this.ofFile);
    this.ofFile = emptyTally();
    if (setup.isContinued) return;
    const { records, headers, skipped, indented } = this.ofTable;
    // A stack trace's lines say nothing about the format, unless there is nothing else.
    const judged = records === 0 ? skipped : skipped - indented;
    const lines = records + headers + judged;
    if ('share' in this.bound && judged > lines * this.bound.share) {
      throw new WrongFormat(
        `${judged} of ${counted(lines, 'line')} in ${displayName(file)} do not fit its format. The first is ${this.firstSkipOfFile}.`,
        file,
      );
    }
    this.ofTable = emptyTally();
    this.firstSkipOfFile = undefined;
  }
}
