import { cutToWidth, padToWidth, textWidth } from '../../base/text-width.ts';
import { type Column, isNumeric, isText } from '../../plan/values.ts';
import type { Sink } from '../result.ts';
import { visible } from '../visible.ts';
import { bar } from './bar.ts';
import type { HeldRows } from './held-rows.ts';
import { LineWriter } from './line-writer.ts';

const GAP = '  ';
/** Text that is cut shorter than this says too little. */
const NARROWEST_TEXT = 12;
/** One very long value must not pad every other row to its length. */
const WIDEST_PADDING = 200;
const WIDEST_LONE_RULE = 40;
/** A later value of a loose column may be any text. */
const LONGEST_NUMBER = 32;
const JUDGED_ROWS = 100;
const BAR = { shortest: 5, longest: 30 };

function totalOf(widths: readonly number[]): number {
  return widths.reduce((sum, width) => sum + GAP.length + width, -GAP.length);
}

function showsNumbers(rows: HeldRows, column: number): boolean {
  const texts = Array.from({ length: Math.min(rows.count, JUDGED_ROWS) }, (_, row) => rows.text(row, column));
  const present = texts.filter((text) => text !== '' && text !== '-');
  return present.length > 0 && present.every((text) => Number.isFinite(Number(text)));
}

/** Writes rows a batch at a time. Where they cannot fit the width side by side, it gives each value a line. */
export class TableLayout {
  /** Whether any value was cut to fit. */
  hasCut = false;
  private readonly columns: readonly Column[];
  private readonly names: readonly string[];
  /** Settled by the first rows. */
  private alignsRight: readonly boolean[] = [];
  private readonly width: number;
  private readonly cuts: boolean;
  private readonly out: LineWriter;
  private shown: 'nothing' | 'rows' | 'records' = 'nothing';

  constructor(columns: readonly Column[], sink: Sink) {
    this.columns = columns;
    this.names = columns.map(({ name }) => visible(name));
    // A lone column has nothing to line up with, so its values stay whole.
    this.width = (columns.length > 1 ? sink.width : undefined) ?? Number.POSITIVE_INFINITY;
    this.cuts = Number.isFinite(this.width);
    this.out = new LineWriter(sink);
  }

  /** `shares` has the length of each row's bar, from 0 to 1. */
  write(rows: HeldRows, shares?: readonly number[]): void {
    if (this.shown === 'nothing')
      this.alignsRight = this.columns.map(
        ({ type }, at) => isNumeric(type) || (type === 'loose' && showsNumbers(rows, at)),
      );
    const needed = this.names.map((name, column) => Math.max(textWidth(name), rows.widest[column] as number));
    const widths = this.fit(needed, shares ? GAP.length + 2 * BAR.shortest : 0) ?? this.fit(needed, 0);
    if (!widths || this.shown === 'records') this.writeRecords(rows);
    else this.writeRows(rows, widths, shares);
    this.out.flush();
  }

  /** Narrows the widest text columns until a row fits. Numbers and times are never cut. */
  private fit(needed: readonly number[], reserved: number): number[] | undefined {
    for (let most = Math.min(this.width, WIDEST_PADDING); most >= NARROWEST_TEXT; most--) {
      const widths = this.columns.map(({ type }, column) =>
        Math.min(
          needed[column] as number,
          isText(type) && !(this.alignsRight[column] && (needed[column] as number) <= LONGEST_NUMBER)
            ? most
            : Number.POSITIVE_INFINITY,
        ),
      );
      if (totalOf(widths) + reserved <= this.width) return widths;
    }
    return undefined;
  }

  private writeRows(rows: HeldRows, widths: readonly number[], shares: readonly number[] | undefined): void {
    const { out } = this;
    if (this.shown === 'nothing') this.writeHeader(widths);
    this.shown = 'rows';
    const barWidth = Math.min(BAR.longest, this.width - totalOf(widths) - GAP.length);
    for (let row = 0; row < rows.count; row++) {
      this.writeCells(rows, row, widths);
      if (shares && barWidth >= BAR.shortest) out.text(bar(shares[row] as number, barWidth));
      out.trimEnd();
      out.endLine();
    }
  }

  private writeHeader(widths: readonly number[]): void {
    const names = widths.map((width, column) => {
      const name = this.names[column] as string;
      return padToWidth(this.cuts ? cutToWidth(name, width) : name, width, this.alignsRight[column] ? 'right' : 'left');
    });
    const rules = widths.map((width) => '─'.repeat(widths.length > 1 ? width : Math.min(width, WIDEST_LONE_RULE)));
    this.out.line(names.join(GAP).trimEnd());
    this.out.line(rules.join(GAP));
  }

  /** Each cell has a gap after it. */
  private writeCells(rows: HeldRows, row: number, widths: readonly number[]): void {
    const { out } = this;
    for (let column = 0, cell = row * widths.length; column < widths.length; column++, cell++) {
      const width = widths[column] as number;
      const room = width - (rows.widths[cell] as number);
      if (room < 0 && this.cuts) {
        this.hasCut = true;
        out.text(padToWidth(cutToWidth(rows.text(row, column), width), width) + GAP);
        continue;
      }
      const before = this.alignsRight[column] ? room : 0;
      out.pad(before);
      out.copy(rows.view, rows.starts[cell] as number, rows.lengths[cell] as number);
      out.pad(Math.max(room - before, 0) + GAP.length);
    }
  }

  private writeRecords(rows: HeldRows): void {
    const nameWidth = Math.min(Math.max(...this.names.map(textWidth)), this.width >> 1);
    const labels = this.names.map((name) => padToWidth(name, nameWidth) + GAP);
    for (let row = 0; row < rows.count; row++) {
      if (this.shown !== 'nothing') this.out.endLine();
      this.shown = 'records';
      for (const [column, label] of labels.entries()) this.out.line(label + rows.text(row, column));
    }
  }
}
