import { Kernel } from '../../kernel/kernel.ts';
import { printColumns } from '../../kernel/packed-columns.ts';
import { isNumeric } from '../../plan/values.ts';
import type { Result, Sink } from '../result.ts';
import { HeldRows } from './held-rows.ts';
import { TableLayout } from './table-layout.ts';

const MOST_HELD_ROWS = 10_000;
const MOST_HELD_CHARACTERS = 4 << 20;
const NULL = new DataView(new TextEncoder().encode('-   ').buffer);

const COUNT_NAME = /^(?:count|sum)\(|(?:^|_)(?:count|hits|views|requests|visitors|errors|total|n)$/i;

/** Takes a result's blocks of packed columns. It holds rows back to learn their widths, but only so many. */
export class Table {
  private readonly result: Result<unknown>;
  private readonly kernel: Kernel;
  private readonly held: HeldRows;
  private readonly layout: TableLayout;
  private isWhole = true;

  constructor(result: Result<unknown>, sink: Sink) {
    this.result = result;
    this.kernel = new Kernel();
    this.held = new HeldRows(result.columns.length);
    this.layout = new TableLayout(result.columns, sink);
  }

  get hasCut(): boolean {
    return this.layout.hasCut;
  }

  /** Takes the first `count` rows of a block. */
  add(block: { data: Uint8Array; rows: number; zone?: string }, count = block.rows): void {
    const { kernel, held } = this;
    const spans = printColumns(kernel, this.result.columns, block).map((cells) => cells >>> 2);
    const { words } = kernel;
    const memory = new DataView(words.buffer);
    for (let row = 0; row < count; row++) {
      for (let column = 0; column < spans.length; column++) {
        // A span is a start and a length, and NULL's length is negative.
        const span = (spans[column] as number) + row * 2;
        const length = words[span + 1] as number;
        held.add(column, length < 0 ? NULL : memory, words[span] as number, length < 0 ? 1 : length);
      }
      if (held.count > MOST_HELD_ROWS || held.characters > MOST_HELD_CHARACTERS) this.show();
    }
  }

  /** Writes the rows that are held, without waiting for more. */
  show(): void {
    this.isWhole = false;
    this.layout.write(this.held);
    this.held.clear();
  }

  /** A bar is drawn against the largest count, so only a result that is held whole has bars. */
  finish(): void {
    this.layout.write(this.held, this.isWhole ? this.shares() : undefined);
  }

  /** Of the last count of a grouped or sorted result. */
  private shares(): number[] | undefined {
    const { columns, order } = this.result;
    const column = columns.findLastIndex(({ name, type }) => isNumeric(type) && COUNT_NAME.test(name));
    if (order === 'input' || columns.length < 2 || column < 0 || this.held.count < 2) return undefined;
    const counts = Array.from({ length: this.held.count }, (_count, row) => Number(this.held.text(row, column)) || 0);
    const largest = Math.max(...counts);
    return Math.min(...counts) >= 0 && Number.isFinite(largest) ? counts.map((count) => count / largest) : undefined;
  }
}
