import { textWidth } from '../../base/text-width.ts';
import { visible } from '../visible.ts';

const FIRST_BYTES = 4096;
const FOUR_SPACES = 0x20202020;
const FOUR_ONES = 0x01010101;
const FOUR_HIGH_BITS = 0x80808080;

/**
 * Rows that wait for their layout, as UTF-8 that is safe for a terminal. Cells are numbered row by row. Each is filled
 * up with spaces to a whole number of 4-byte words, so that it is checked and copied a word at a time.
 */
export class HeldRows {
  count = 0;
  characters = 0;
  /** The width of the widest cell that each column has ever held. */
  readonly widest: number[];
  bytes = Buffer.alloc(FIRST_BYTES);
  view = new DataView(this.bytes.buffer);
  readonly starts: number[] = [];
  readonly lengths: number[] = [];
  readonly widths: number[] = [];
  private cells = 0;
  private end = 0;

  constructor(columns: number) {
    this.widest = new Array<number>(columns).fill(0);
  }

  /** Takes the next cell. `from` must go on for a word after it. */
  add(column: number, from: DataView, start: number, length: number): void {
    this.reserve(length);
    const { view, end } = this;
    // A high bit gets set by any byte that is not printable ASCII.
    let bits = 0;
    for (let at = 0; at < length; at += 4) {
      let word = from.getInt32(start + at, true);
      if (length - at < 4) word ^= (word ^ FOUR_SPACES) & (-1 << ((length - at) << 3));
      bits |= word | (word - FOUR_SPACES) | (word + FOUR_ONES);
      view.setInt32(end + at, word, true);
    }
    if ((bits & FOUR_HIGH_BITS) === 0) this.endCell(column, length, length, length);
    else this.addText(column, visible(this.bytes.toString('utf8', end, end + length)));
  }

  private addText(column: number, text: string): void {
    this.reserve(text.length * 3);
    const length = this.bytes.write(text, this.end);
    this.view.setInt32(this.end + length, FOUR_SPACES);
    this.endCell(column, length, text.length, textWidth(text));
  }

  text(row: number, column: number): string {
    const cell = row * this.widest.length + column;
    const start = this.starts[cell] as number;
    return this.bytes.toString('utf8', start, start + (this.lengths[cell] as number));
  }

  clear(): void {
    this.count = this.characters = this.cells = this.end = 0;
  }

  private endCell(column: number, length: number, characters: number, width: number): void {
    const cell = this.cells++;
    this.starts[cell] = this.end;
    this.lengths[cell] = length;
    this.widths[cell] = width;
    this.end += (length + 3) & ~3;
    this.characters += characters + 1;
    if (width > (this.widest[column] as number)) this.widest[column] = width;
    if (column === this.widest.length - 1) this.count++;
  }

  private reserve(length: number): void {
    if (this.end + length + 4 <= this.bytes.length) return;
    const bytes = Buffer.alloc(Math.max(this.end + length + 4, this.bytes.length * 2));
    this.bytes.copy(bytes, 0, 0, this.end);
    this.bytes = bytes;
    this.view = new DataView(bytes.buffer);
  }
}
