// Tables: which separator they use, how wide they are, and where their header is.

import { UsageError } from '../../base/errors.ts';
import * as codes from '../../kernel/assembly/codes.ts';
import { checkColumnCount, looksLikeNumber, looseColumns } from '../columns/loose-columns.ts';
import { withRecordTime } from '../columns/record-time.ts';
import type { Sample } from '../detect/sample.ts';
import { type Format, field, type Layout, listed } from '../format.ts';
import type { Dialect } from '../scanner/setup.ts';
import { dialectOf, forRows } from './table-dialect.ts';

interface Row {
  readonly line: number;
  readonly text: string;
  readonly cells: string[];
}

interface Shape {
  readonly dialect: Dialect;
  /** Up to a later header, past which they may have another shape. */
  readonly rows: Row[];
  readonly laterRows: Row[];
  /** The most common number of cells. */
  readonly width: number;
  /** The part of the rows that have it. */
  readonly evenness: number;
}

const MOST_TITLE_ROWS = 20;
const DATA_CELL = /^(\d{1,4}[-/.:]\d|[\da-f]*:[\da-f]*:|\/|\w+:\/\/|[^@ ]+@[^@ ]+\.\w+$|[+-]?\d+$)/i;

const UNIT = /^ ?([$€£¥%]|EUR|USD|°[CF]?|[mµn]?s|[kcm]?m|[km]?g|[kKMG]i?B|bytes|\[\D{1,12}\]) *$/;
const PERIOD = /^(19|20)\d\d([-/][01]\d)?([-/][0-3]\d)?$/;

const ANY_SEPARATOR = new RegExp(`[${codes.TABLE_SEPARATORS}]`);

/** The texts of the lines that have the first header's names again, whatever their order and separator. */
function laterHeaders(lines: readonly string[]): Set<string> {
  const namesIn = (line: string) =>
    new Set(line.split(ANY_SEPARATOR, codes.MAX_CELLS).map((cell) => cell.replace(/^[\s"]+|"\s*$/g, '')));
  const mayBeHeader = (line: string) => namesIn(line).difference(new Set([''])).size > 1;
  const first = lines.slice(0, MOST_TITLE_ROWS).find(mayBeHeader) ?? '';
  const names = namesIn(first);
  if (names.values().some(isData)) return new Set();
  const isLike = (found: Set<string>) => found.size > 1 && (found.isSubsetOf(names) || found.isSupersetOf(names));
  const longest = [...names].reduce((one, other) => (other.length > one.length ? other : one));
  return new Set(lines.filter((line) => line.includes(longest) && line !== first && isLike(namesIn(line))));
}

function isData(cell: string): boolean {
  return looksLikeNumber(cell) || DATA_CELL.test(cell.trim());
}

function shapeOf(sample: Sample, separator: string, headers: ReadonlySet<string>): Shape {
  const dialect = dialectOf(separator, sample.lines()[0] ?? '');
  const counts = sample.lines().map((line) => line.split(separator, codes.MAX_CELLS + 1).length);
  // A record over several lines has the separators of all of them.
  const most = Math.min(2 * Math.max(1, ...counts) + 16, codes.MAX_CELLS);
  const cells = Array.from({ length: most }, (_cell, position) => listed(position));
  const setup = { kind: 'delimited', dialect, cells: cells.map(() => codes.ANY_TEXT) } as const;
  const records = sample.fields(setup, [field(codes.LINE_NUMBER_FIELD, 'integer'), field(codes.LINE_FIELD), ...cells]);
  if (records.length === 0 && counts.length > 1) checkColumnCount(Math.min(...counts), sample.path);
  const all = records.map(([line, text, ...values]) => ({
    line: Number(line),
    text: String(text),
    cells: values.filter((value) => value !== null).map(String),
  }));
  const end = all.findIndex(({ text }) => headers.has(text));
  const rows = end > 0 ? all.slice(0, end) : all;
  const laterRows = all.slice(rows.length).filter(({ text }) => !headers.has(text));
  const tally = new Map<number, number>();
  for (const row of rows) tally.set(row.cells.length, (tally.get(row.cells.length) ?? 0) + 1);
  const [width = 1, count = 0] = [...tally].sort((one, other) => other[1] - one[1] || other[0] - one[0])[0] ?? [];
  return { dialect, rows, laterRows, width, evenness: width > 1 ? count / rows.length : 0 };
}

function filledCells(row: Row): string[] {
  return row.cells.map((cell) => cell.trim()).filter(Boolean);
}

/** Whether the cells at these places are years, months or days in order, above values that are not. */
function namesPeriods(header: Row, positions: readonly number[], others: readonly Row[]): boolean {
  const cellsOf = (row: Row) => positions.map((position) => row.cells[position]?.trim() ?? '');
  const holdsPeriods = (row: Row) => cellsOf(row).every((cell) => PERIOD.test(cell));
  const inOrder = [...new Set(cellsOf(header))].sort();
  const isOrdered = [inOrder, inOrder.toReversed()].some((periods) => periods.join() === cellsOf(header).join());
  const isAlone = others.length > 0 && others.filter(holdsPeriods).length * 10 < others.length;
  return positions.length > 1 && holdsPeriods(header) && isOrdered && isAlone;
}

/** The first row that is as full as the table, if it holds names. What stands above it is a title. */
function findHeader({ rows, laterRows, width }: Shape, hasHeader?: boolean): number {
  const isFull = (row: Row) =>
    row.cells.length >= width - 1 && filledCells(row).length >= Math.max(Math.min(width, 2), width * 0.6);
  const index = rows.slice(0, MOST_TITLE_ROWS).findIndex(isFull);
  const header = rows[index];
  if (hasHeader !== undefined) return hasHeader ? Math.max(index, 0) : -1;
  if (!header) return -1;
  const others = [...rows.slice(index + 1), ...laterRows].filter(
    (row) => row.text !== header.text && row.cells.length >= Math.min(width, 2),
  );
  const data = header.cells.flatMap((cell, position) => (isData(cell) ? position : []));
  if (data.length > 0) return namesPeriods(header, data, others) ? index : -1;
  // `user1` above `user2` is one of them.
  const shapeOfText = (text = '') => text.replace(/\d+/g, '0');
  const comesAgain = (name: string, position: number) =>
    name !== '' && others.some((row) => shapeOfText(row.cells[position]) === shapeOfText(name));
  const isAboveNumbers = (_name: string, position: number) =>
    others.every((row) => looksLikeNumber(row.cells[position] ?? ''));
  return header.cells.some(comesAgain) && !header.cells.some(isAboveNumbers) ? -1 : index;
}

/** Whether the first row has only units, each above numbers. */
function givesUnits([first, ...others]: readonly Row[]): boolean {
  const filled = first?.cells.flatMap((cell, position) => (/[^\s-]/.test(cell) ? position : [])) ?? [];
  const isAboveNumbers = (position: number) =>
    others.filter(({ cells }) => /^[-\d.,]*\d$/.test(cells[position] ?? '')).length * 2 > others.length;
  return (
    filled.length > 0 && filled.every((position) => UNIT.test(first?.cells[position] ?? '') && isAboveNumbers(position))
  );
}

function namesOf(header: readonly string[], width: number): string[] {
  const names = new Set<string>();
  const lastCopy = new Map<string, number>();
  for (let position = 0; position < width; position++) {
    const written = header[position]?.trim() || `c${position + 1}`;
    let name = written;
    let copy = lastCopy.get(written) ?? 0;
    while (names.has(name)) name = `${written}_${++copy}`;
    lastCopy.set(written, copy);
    names.add(name);
  }
  return [...names];
}

/** Prose and other logs have commas too, but seldom as many in each line, and a space after them. */
function isConvincing(sample: Sample, { dialect, rows, width, evenness }: Shape, header: Row | undefined): boolean {
  const hasShortNames = header !== undefined && filledCells(header).every((name) => name.split(' ').length <= 4);
  if (sample.isNamedAsTable) return width > 1 || hasShortNames;
  if (hasShortNames) return evenness >= 0.5;
  if (dialect.separator === '\t' || dialect.separator === '\x01') return evenness >= 0.8;
  const isProse = rows.some(({ cells }) =>
    cells.some((cell) => cell.startsWith(' ') || (width === 2 && cell.includes(' '))),
  );
  return evenness >= 0.9 && !isProse && !dialect.isPadded;
}

function bestShape(sample: Sample, separators: readonly string[]): Shape {
  const present = separators.filter((separator, index) => index === 0 || sample.bytes.includes(separator));
  // Decimal commas in a table of semicolons are as even as the semicolons, but its header has none.
  const score = (shape: Shape) =>
    shape.evenness + Number(shape.width > 1 && findHeader(shape) >= 0) / 4 + shape.width / 1e4;
  const headers = laterHeaders(sample.lines());
  return present
    .map((separator) => shapeOf(sample, separator, headers))
    .reduce((best, next) => (score(next) > score(best) ? next : best));
}

/** Empty cells at the end are no columns. A header may lack the name of one, such as a row number's. */
function columnCount({ width }: Shape, header: Row | undefined, data: readonly Row[]): number {
  const lastFilled = (row: Row) => row.cells.findLastIndex((cell) => cell.trim() !== '') + 1;
  if (!header) return Math.max(width, ...data.map(lastFilled));
  const usual = header.cells.length >= width - 1 ? data.filter((row) => row.cells.length === width) : [];
  return Math.max(lastFilled(header), ...usual.map(lastFilled));
}

/** Whether a header is plainly none of its rows: some name differs from its values in digits, case or signs. */
function standsOut({ cells }: Row, data: readonly Row[], marks = [/\d/, /\p{Lu}/u, /\p{Ll}/u, /[@/.]/]): boolean {
  return cells.some((name, position) => {
    const values = data.flatMap((row) => row.cells[position] || []);
    const differs = (mark: RegExp) =>
      values.filter((value) => mark.test(value) !== mark.test(name)).length * 2 > values.length;
    return marks.some(differs);
  });
}

/** Whether what a file's own sample takes for a header is rather a row, such as another file's table has. */
export function beginsWithRow(sample: Sample, other: Sample): boolean {
  const [first, ...rest] = bestShape(sample, SEPARATORS.csv).rows;
  const shape = bestShape(other, SEPARATORS.csv);
  const known = shape.rows.slice(findHeader(shape) + 1);
  for (const used of [sample, other]) used.forgetLines();
  return first !== undefined && !standsOut(first, known) && !standsOut(first, rest, [/\d/]);
}

function tableLayout(sample: Sample, separators: readonly string[], hasHeader?: boolean): Layout {
  const shape = bestShape(sample, separators);
  const headerIndex = findHeader(shape, hasHeader);
  const header = shape.rows[headerIndex];
  const below = shape.rows.slice(headerIndex + 1);
  const units = header && givesUnits(below) ? below[0] : undefined;
  const data = units ? below.slice(1) : below;
  const last = units ?? header;
  const width = columnCount(shape, header, data);
  const names = namesOf(header?.cells ?? [], width);
  const columns = looseColumns(names);
  const layout: Layout = {
    scanner: {
      kind: 'delimited',
      dialect: forRows(shape.dialect, Math.min(shape.width, width, 2), width),
      cells: names.map(() => codes.ANY_TEXT),
      table: header
        ? { header: header.text, names: header.cells.slice(0, width).map((cell) => cell.trim()) }
        : { names: [] },
    },
    columns,
    headerLines: last ? last.line + last.text.split(/\r\n|[\r\n]/).length : 0,
    isSequential: data.some((row) => /[\r\n]/.test(row.text)),
    isHeaderGuessed: hasHeader === undefined && header !== undefined && !standsOut(header, data),
    isDoubtful: !isConvincing(sample, shape, header),
  };
  return withRecordTime(layout, sample, separators === SEPARATORS.tsv ? 'tsv' : 'csv');
}

const SEPARATORS = { csv: [...codes.TABLE_SEPARATORS], tsv: ['\t'] };

export const csv: Format = {
  name: 'csv',
  description: 'as many cells in each line, between commas, semicolons, bars, tabs or \\x01',
  layout: (sample) => tableLayout(sample, SEPARATORS.csv),
};

export const tsv: Format = {
  name: 'tsv',
  description: 'as many cells in each line, between tabs',
  mayFit: (sample) => sample.mostlyMatches(/\t/),
  layout: (sample) => tableLayout(sample, SEPARATORS.tsv),
};

/** A table of which the user has said whether it has a header. */
export function withHeader(format: Format, hasHeader: boolean): Format {
  if (format !== csv && format !== tsv) throw new UsageError('--header and --no-header are for csv and tsv only.');
  return { ...format, layout: (sample) => tableLayout(sample, SEPARATORS[format === csv ? 'csv' : 'tsv'], hasHeader) };
}
