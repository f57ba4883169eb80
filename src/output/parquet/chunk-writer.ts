// One column of a row group, as pages. The kernel encodes and compresses the values, so none becomes a JavaScript
// object; the library writes the headers.

import type { ByteWriter } from 'hyparquet-writer/src/bytewriter.js';
import { writePageHeader } from 'hyparquet-writer/src/datapage.js';
import type { writeMetadata } from 'hyparquet-writer/src/metadata.js';
import { INTEGER, IS_NOT_NULL, TEXT } from '../../kernel/assembly/codes.ts';
import { columnFrom, readColumn, TYPE_CODES } from '../../kernel/cells.ts';
import { type ColumnHandle, type Kernel, NONE, type OutputHandle, type StoreHandle } from '../../kernel/kernel.ts';
import { ELEMENTS, type StoredType } from './stored-types.ts';

export type RowGroup = Parameters<typeof writeMetadata>[1]['row_groups'][number];
type Chunk = RowGroup['columns'][number];
type Statistics = NonNullable<NonNullable<Chunk['meta_data']>['statistics']>;

const PAGE_ROWS = 16_384;
/** Past this share of distinct values, Snappy alone does about as well as a dictionary. */
const MOST_DISTINCT_SHARE = 0.25;
/** A column that had too many tends to stay so, and finding that out costs as much as writing it. */
const GROUPS_BETWEEN_TRIES = 8;

interface Page {
  readonly rows: number;
  readonly allCells: ColumnHandle;
  /** Of the cells that are not NULL. */
  readonly count: number;
  readonly cells: ColumnHandle;
}

interface Dictionary {
  readonly cells: ColumnHandle;
  readonly size: number;
  /** For each page, a column of places in the dictionary. */
  readonly places: readonly ColumnHandle[];
}

export class ChunkWriter {
  private readonly kernel: Kernel;
  private readonly file: ByteWriter;
  private readonly table: StoreHandle;
  private readonly levels: OutputHandle;
  private readonly values: OutputHandle;
  private readonly compressed: OutputHandle;
  /** For each column, the first row group in which it may have a dictionary. */
  private readonly nextTries = new Map<string, number>();
  private savedBytes = 0;

  constructor(kernel: Kernel, file: ByteWriter) {
    const { call } = kernel;
    this.kernel = kernel;
    this.file = file;
    this.levels = call.createOutput();
    this.values = call.createOutput();
    this.compressed = call.createOutput();
    this.table = call.createStore(call.createLayout(NONE, 0));
  }

  write(group: number, name: string, type: StoredType, cells: ColumnHandle, rows: number): Chunk {
    const { file, values } = this;
    const { call } = this.kernel;
    const mark = call.markScratch();
    const start = file.offset;
    const pages = this.pagesOf(cells, rows);
    const count = pages.reduce((sum, page) => sum + page.count, 0);
    const isTried = type !== 'boolean' && count > 0 && group >= (this.nextTries.get(name) ?? 0);
    const dictionary = isTried ? this.dictionaryOf(type, pages, count) : undefined;
    if (isTried && !dictionary) this.nextTries.set(name, group + GROUPS_BETWEEN_TRIES);
    const encoding = dictionary ? 'RLE_DICTIONARY' : type === 'boolean' ? 'RLE' : 'PLAIN';
    this.savedBytes = 0;
    if (dictionary) this.writeDictionary(type, dictionary);
    const dataStart = file.offset;
    for (const [index, page] of pages.entries()) {
      if (dictionary)
        call.writeDictionaryPlaces(values, dictionary.places[index] as ColumnHandle, page.count, dictionary.size);
      else if (type === 'boolean') call.writeBooleans(values, page.cells, page.count);
      else call.writePlainValues(values, TYPE_CODES[type], page.cells, page.count);
      this.writePage(page, encoding);
    }
    const statistics = { null_count: BigInt(rows - count), ...this.rangeOf(type, cells, rows) };
    call.rewindScratch(mark);
    return {
      file_offset: BigInt(start),
      meta_data: {
        type: ELEMENTS[type].type,
        encodings: dictionary ? ['RLE', 'PLAIN', encoding] : type === 'boolean' ? ['RLE'] : ['RLE', encoding],
        path_in_schema: [name],
        codec: 'SNAPPY',
        num_values: BigInt(rows),
        total_compressed_size: BigInt(file.offset - start),
        total_uncompressed_size: BigInt(file.offset - start + this.savedBytes),
        data_page_offset: BigInt(dataStart),
        dictionary_page_offset: dictionary && BigInt(start),
        statistics,
      },
    };
  }

  private pagesOf(column: ColumnHandle, allRows: number): Page[] {
    const { call } = this.kernel;
    return Array.from({ length: Math.ceil(allRows / PAGE_ROWS) }, (_page, index) => {
      const first = columnFrom(column, index * PAGE_ROWS);
      const rows = Math.min(PAGE_ROWS, allRows - index * PAGE_ROWS);
      const selection = call.newSelection(rows);
      const count = call.selectRows(first, rows, IS_NOT_NULL, selection);
      return { rows, allCells: first, count, cells: count === rows ? first : call.gather(first, selection, count) };
    });
  }

  private dictionaryOf(type: StoredType, pages: readonly Page[], allCount: number): Dictionary | undefined {
    const { kernel, table } = this;
    const { call } = kernel;
    const mostSize = Math.floor(allCount * MOST_DISTINCT_SHARE);
    const entries = call.newColumn(mostSize);
    const places: ColumnHandle[] = [];
    let size = 0;
    call.clearStore(table);
    for (const { cells, count } of pages) {
      const keys = kernel.listColumns([{ cells, type: type === 'text' ? TEXT : INTEGER }]);
      const records = call.findRecords(table, keys, 1, count, false, NONE);
      const added = call.recordCount(table) - size;
      if (size + added > mostSize) return undefined;
      const newRows = call.rowsWithNewRecords(table);
      const newCells = call.gather(cells, newRows, added);
      kernel.bytes.copyWithin(entries + size * 8, newCells, newCells + added * 8);
      places.push(call.codesOf(table, records, count));
      size += added;
    }
    return { cells: entries, size, places };
  }

  /** Text has no range: log text is seldom in an order that lets a reader skip. */
  private rangeOf(type: StoredType, cells: ColumnHandle, rows: number): Statistics {
    if (type === 'text') return {};
    const isLong = ELEMENTS[type].type === 'INT64';
    const range = this.kernel.call.rangeOfColumn(TYPE_CODES[type], cells, rows);
    const [least = null, greatest = null] = readColumn(this.kernel, isLong ? 'integer' : type, range, 2);
    if (least === null || greatest === null) return {};
    if (isLong) return { min_value: BigInt(least), max_value: BigInt(greatest) };
    // The format asks that a range which starts at zero take in negative zero.
    return { min_value: type === 'float' && least === 0 ? -0 : least, max_value: greatest };
  }

  private writeDictionary(type: StoredType, { cells, size }: Dictionary): void {
    this.kernel.call.writePlainValues(this.values, TYPE_CODES[type], cells, size);
    this.writeCompressed({ type: 'DICTIONARY_PAGE', dictionary_page_header: { num_values: size, encoding: 'PLAIN' } });
  }

  private writePage({ rows, allCells, count }: Page, encoding: 'PLAIN' | 'RLE' | 'RLE_DICTIONARY'): void {
    const { call } = this.kernel;
    const mark = call.markScratch();
    call.writeLevels(this.levels, allCells, rows);
    this.writeCompressed({
      type: 'DATA_PAGE_V2',
      data_page_header_v2: {
        num_values: rows,
        num_nulls: rows - count,
        num_rows: rows,
        encoding,
        definition_levels_byte_length: call.outputLength(this.levels),
        repetition_levels_byte_length: 0,
        is_compressed: true,
      },
    });
    call.rewindScratch(mark);
  }

  /** Moves the levels and the values to the file. */
  private writeCompressed(header: Omit<Parameters<typeof writePageHeader>[1], `${string}_page_size`>): void {
    const { kernel, file } = this;
    kernel.call.compressSnappy(this.compressed, this.values);
    const levels = this.take(this.levels);
    const values = this.take(this.values);
    const compressed = this.take(this.compressed);
    writePageHeader(file, {
      ...header,
      uncompressed_page_size: levels.length + values.length,
      compressed_page_size: levels.length + compressed.length,
    });
    file.appendBytes(levels);
    file.appendBytes(compressed);
    this.savedBytes += values.length - compressed.length;
  }

  /** Empties an output. Its bytes last until the kernel next writes. */
  private take(output: OutputHandle): Uint8Array {
    const { call, bytes } = this.kernel;
    const start = call.outputStart(output);
    const end = start + call.outputLength(output);
    call.clearOutput(output);
    return bytes.subarray(start, end);
  }
}
