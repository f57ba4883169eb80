// A table's last row may hold the totals of the others, and is then no record.

import { FIRST_FIELD, MAX_LINE_BYTES, TABLE_SEPARATORS } from '../../kernel/assembly/codes.ts';
import type { Address, Kernel } from '../../kernel/kernel.ts';
import type { Scanner } from './scanner.ts';

const LABELS = `total|totals|sum|sums|grand total|grand totals|overall|sum total|total sum|total general|total général
  |total geral|total generale|totale|totale complessivo|totales|totaux|somme|suma|soma|summe|gesamt|gesamtsumme
  |gesamtergebnis|insgesamt|totaal|eindtotaal|summa|totalt|i alt|yhteensä|razem|celkem|összesen|toplam|genel toplam
  |итого|всего|общий итог|合计|总计|总和|汇总|共计|合計|總計|総計|합계|총계`.replace(/\n */g, '');
const CELL_EDGE = `"\\s${TABLE_SEPARATORS}`;
/** The first cell with any text is a label, perhaps with a colon or a remark in parentheses. */
const LABELLED = `^[-*${CELL_EDGE}]*(${LABELS})(?: ?\\([^()]*\\))?[ *]*[:：]?[" ]*[${TABLE_SEPARATORS}]`;
let labelled: RegExp | undefined;

const EMPTY_ROW_BYTES = new Set(Buffer.from(`\r\n\0 \t"${TABLE_SEPARATORS}`));
const LABEL_BYTES = 256;

export interface LabelledRow {
  readonly start: Address;
  /** The start of the line after it. */
  readonly next: Address;
  readonly label: string;
}

/** The last row among whole lines that is not empty, if it is labelled as a total. */
export function lastLabelledRow(kernel: Kernel, from: Address, to: Address): LabelledRow | undefined {
  const { bytes, call } = kernel;
  let last = to;
  while (last > from && EMPTY_ROW_BYTES.has(bytes[last - 1] as number)) last--;
  if (last === from || to - last > MAX_LINE_BYTES) return undefined;
  const [start, end] = [call.afterLastLineEnd(from, last), call.firstLineEnd(last, to)];
  labelled ??= new RegExp(LABELLED, 'i');
  const label = labelled.exec(kernel.text(start, Math.min(end, start + LABEL_BYTES)))?.[1];
  if (label === undefined) return undefined;
  return { start, next: end + (kernel.text(end, Math.min(end + 2, to)) === '\r\n' ? 2 : 1), label };
}

/** The floats of the kernel's `Sums`. */
const [COUNT, BY_POINT, BY_COMMA, SUM_FLOATS] = [0, 1, 3, 5];
/** Counts are exact, so whole numbers get less room than rounding could explain. */
const WHOLE_NUMBER_SHARE = 0.01;
const FLOAT_ERROR = 1e-9;

function isRoundedSum(rows: Float64Array, total: Float64Array, reading: number): boolean {
  const [sum = 0, places = 0] = rows.subarray(reading);
  const [stated = 0, statedPlaces = 0] = total.subarray(reading);
  if (reading === BY_COMMA && places + statedPlaces === 0) return false;
  const ofRows = ((rows[COUNT] as number) * 10 ** -places) / 2;
  const rounding = places > 0 ? ofRows : Math.min(ofRows, Math.abs(stated) * WHOLE_NUMBER_SHARE);
  return Math.abs(sum - stated) <= rounding + 10 ** -statedPlaces / 2 + Math.abs(stated) * FLOAT_ERROR;
}

export class ColumnSums {
  private readonly floats: Float64Array;
  private readonly width: number;

  constructor(width: number) {
    this.width = width;
    this.floats = new Float64Array(width * SUM_FLOATS);
  }

  /** Adds the last batch of a scanner that fills every field. */
  add(scanner: Scanner, rows: number): void {
    const { kernel } = scanner;
    const { floats } = this;
    const sums = kernel.call.scratch(floats.byteLength);
    kernel.floats.set(floats, sums >>> 3);
    for (let index = 0; index < this.width; index++)
      kernel.call.addToSums(sums + index * SUM_FLOATS * 8, scanner.field(FIRST_FIELD + index), rows);
    floats.set(kernel.floats.subarray(sums >>> 3, (sums >>> 3) + floats.length));
  }

  /** Whether the row that the scanner has just read has a number, and each of its numbers is its column's sum. */
  areStatedBy(scanner: Scanner, rows: number): boolean {
    const row = new ColumnSums(this.width);
    row.add(scanner, rows);
    const pairs = Array.from({ length: this.width }, (_pair, index) => [this.of(index), row.of(index)] as const);
    const stated = pairs.filter(([, total]) => total[COUNT] !== 0);
    return (
      stated.some(([sums]) => sums[COUNT] !== 0) &&
      stated.every(([sums, total]) => isRoundedSum(sums, total, BY_POINT) || isRoundedSum(sums, total, BY_COMMA))
    );
  }

  save(): string {
    return Buffer.from(this.floats.buffer).toString('base64');
  }

  restore(saved: string): void {
    Buffer.from(this.floats.buffer).write(saved, 'base64');
  }

  private of(column: number): Float64Array {
    return this.floats.subarray(column * SUM_FLOATS, (column + 1) * SUM_FLOATS);
  }
}
