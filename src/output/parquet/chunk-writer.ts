// One column of a row group, as pages. The kernel handles the values, so none becomes a JavaScript object; the
// libraries pack the small integers, compress, and write the headers.

import { ByteWriter } from 'hyparquet-writer/src/bytewriter.js';
import { writePageHeader } from 'hyparquet-writer/src/datapage.js';
import { writeRleBitPackedHybrid } from 'hyparquet-writer/src/encoding.js';
import type { writeMetadata } from 'hyparquet-writer/src/metadata.js';
import { snappyCompressor } from 'hysnappy';
import { INTEGER, IS_NOT_NULL, TEXT } from '../../kernel/assembly/codes.ts';
import { columnFrom, readColumn, TYPE_CODES } from '../../kernel/cells.ts';
import {
  type ColumnHandle,
  type Kernel,
  NONE,
  type OutputHandle,
  type SelectionHandle,
  type StoreHandle,
} from '../../kernel/kernel.ts';
import { ELEMENTS, type StoredType } from './stored-types.ts';

export type RowGroup = Parameters<typeof writeMetadata>[1]['row_groups'][number];
type Chunk = RowGroup['columns'][number];
type Statistics = NonNullable<NonNullable<Chunk['meta_data']>['statistics']>;

const PAGE_ROWS = 16_384;
/** Past this share of distinct values, Snappy alone does about as well as a dictionary. */
const MOST_DISTINCT_SHARE = 0.25;

/** The cells of one page that are not NULL, and which of its rows have them. */
interface Page {
  readonly rows: number;
  readonly selection: SelectionHandle;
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
  private readonly output: OutputHandle;
  private readonly table: StoreHandle;
  private readonly compress = snappyCompressor();
  private readonly integers = new Int32Array(PAGE_ROWS);
  private readonly levels = new ByteWriter();
  private readonly packed = new ByteWriter();
  private savedBytes = 0;

  constructor(kernel: Kernel, file: ByteWriter) {
    const { call } = kernel;
    this.kernel = kernel;
    this.file = file;
    this.output = call.createOutput();
    this.table = call.createStore(call.createLayout(NONE, 0));
  }

  write(name: string, type: StoredType, cells: ColumnHandle, rows: number): Chunk {
    const { kernel, file } = this;
    const mark = kernel.call.markScratch();
    const start = file.offset;
    const pages = this.pagesOf(cells, rows);
    const count = pages.reduce((sum, page) => sum + page.count, 0);
    const dictionary = type === 'boolean' || count === 0 ? undefined : this.dictionaryOf(type, pages, count);
    const encoding = dictionary ? 'RLE_DICTIONARY' : type === 'boolean' ? 'RLE' : 'PLAIN';
    this.savedBytes = 0;
    if (dictionary) this.writeDictionary(type, dictionary);
    const dataStart = file.offset;
    for (const [index, page] of pages.entries()) {
      const values = dictionary
        ? this.placeBytes(dictionary.places[index] as ColumnHandle, page.count, dictionary.size)
        : type === 'boolean'
          ? this.booleanBytes(page)
          : this.plainBytes(type, page.cells, page.count);
      this.writePage(page, encoding, values);
    }
    const statistics = { null_count: BigInt(rows - count), ...this.rangeOf(type, cells, rows) };
    kernel.call.rewindScratch(mark);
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
      return { rows, selection, count, cells: count === rows ? first : call.gather(first, selection, count) };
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

  private plainBytes(type: StoredType, cells: ColumnHandle, count: number): Uint8Array {
    const { call } = this.kernel;
    call.clearOutput(this.output);
    call.writePlainValues(this.output, TYPE_CODES[type], cells, count);
    const start = call.outputStart(this.output);
    return this.kernel.bytes.subarray(start, start + call.outputLength(this.output));
  }

  private placeBytes(places: ColumnHandle, count: number, size: number): Uint8Array {
    const bits = Math.max(32 - Math.clz32(size - 1), 1);
    this.packed.index = 0;
    this.packed.appendUint8(bits);
    this.packCells(places, count, bits);
    return this.packed.getBytes();
  }

  private booleanBytes({ cells, count }: Page): Uint8Array {
    this.packed.index = 0;
    this.packed.appendUint32(0);
    const length = this.packCells(cells, count, 1);
    this.packed.view.setUint32(0, length, true);
    return this.packed.getBytes();
  }

  private packCells(cells: ColumnHandle, count: number, bits: number): number {
    const { words } = this.kernel;
    const values = this.integers.subarray(0, count);
    for (let row = 0, at = cells >>> 2; row < count; row++, at += 2) values[row] = words[at] as number;
    return writeRleBitPackedHybrid(this.packed, values, bits);
  }

  /** A row's definition level is 1 where it has a value. */
  private levelBytes({ rows, selection, count }: Page): Uint8Array {
    const { words } = this.kernel;
    this.levels.index = 0;
    if (count === rows) {
      // One run of ones, which the library would find only by looking at each.
      this.levels.appendVarInt(rows << 1);
      this.levels.appendUint8(1);
    } else {
      const levels = this.integers.subarray(0, rows).fill(0);
      for (let index = 0; index < count; index++) levels[words[(selection >>> 2) + index] as number] = 1;
      writeRleBitPackedHybrid(this.levels, levels, 1);
    }
    return this.levels.getBytes();
  }

  private writeDictionary(type: StoredType, { cells, size }: Dictionary): void {
    const values = this.plainBytes(type, cells, size);
    this.writeCompressed(new Uint8Array(0), values, {
      type: 'DICTIONARY_PAGE',
      dictionary_page_header: { num_values: size, encoding: 'PLAIN' },
    });
  }

  private writePage(page: Page, encoding: 'PLAIN' | 'RLE' | 'RLE_DICTIONARY', values: Uint8Array): void {
    const levels = this.levelBytes(page);
    this.writeCompressed(levels, values, {
      type: 'DATA_PAGE_V2',
      data_page_header_v2: {
        num_values: page.rows,
        num_nulls: page.rows - page.count,
        num_rows: page.rows,
        encoding,
        definition_levels_byte_length: levels.length,
        repetition_levels_byte_length: 0,
        is_compressed: true,
      },
    });
  }

  private writeCompressed(
    levels: Uint8Array,
    values: Uint8Array,
    header: Omit<Parameters<typeof writePageHeader>[1], `${string}_page_size`>,
  ): void {
    const compressed = this.compress(values);
    writePageHeader(this.file, {
      ...header,
      uncompressed_page_size: levels.length + values.length,
      compressed_page_size: levels.length + compressed.length,
    });
    this.file.appendBytes(levels);
    this.file.appendBytes(compressed);
    this.savedBytes += values.length - compressed.length;
  }
}
