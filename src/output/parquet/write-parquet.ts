// A Parquet file is | PAR1 | row groups, each a chunk for every column | metadata | PAR1 |
// Rows wait in a kernel's scratch space until they fill a group. Where a group ends depends on the rows alone, so the
// file's bytes do not depend on threads or splits.

import { ByteWriter } from 'hyparquet-writer/src/bytewriter.js';
import { writeMetadata } from 'hyparquet-writer/src/metadata.js';
import { columnFrom } from '../../kernel/cells.ts';
import { type ColumnHandle, Kernel } from '../../kernel/kernel.ts';
import { unpackColumns } from '../../kernel/packed-columns.ts';
import { type Column, isText } from '../../plan/values.ts';
import type { ResultWriter, Sink } from '../result.ts';
import { ChunkWriter, type RowGroup } from './chunk-writer.ts';
import { ELEMENTS, type StoredType, storedNumbers, storedType, wellFormed } from './stored-types.ts';

// A group ends at whichever comes first.
const GROUP_ROWS = 131_072;
const GROUP_BYTES = 16 << 20;
const CELL_BYTES = 8;
const MAGIC = 0x31524150;

class ParquetFile {
  private readonly columns: readonly Column[];
  private readonly sink: Sink;
  private readonly kernel = new Kernel();
  private readonly bytes = new ByteWriter();
  private readonly chunks = new ChunkWriter(this.kernel, this.bytes);
  private readonly groups: RowGroup[] = [];
  private readonly mostBytes: number;
  private readonly mostRows: number;
  /** The cells of the group at hand, for each column. */
  private readonly held: readonly ColumnHandle[];
  /** The first group settles them. */
  private types: readonly StoredType[] | undefined;
  private heldRows = 0;
  private heldBytes = 0;

  constructor(columns: readonly Column[], sink: Sink, memory = Number.POSITIVE_INFINITY) {
    this.columns = columns;
    this.sink = sink;
    // The rest is for the group's dictionary and pages.
    this.mostBytes = Math.min(GROUP_BYTES, memory / 4);
    this.mostRows = Math.min(GROUP_ROWS, Math.ceil(this.mostBytes / CELL_BYTES / columns.length));
    this.held = columns.map(() => this.kernel.call.allocate(this.mostRows * CELL_BYTES) as ColumnHandle);
    this.bytes.appendUint32(MAGIC);
  }

  add(block: { data: Uint8Array; rows: number }): void {
    const { kernel } = this;
    for (let first = 0; first < block.rows; ) {
      // Writing a group empties scratch space, so the rest of a block is unpacked again.
      const columns = unpackColumns(kernel, this.columns, block).map((column) =>
        wellFormed(kernel, column, block.rows),
      );
      const end = this.makeRoom(columns, first, block.rows);
      for (const [index, cells] of columns.entries()) {
        const into = (this.held[index] as ColumnHandle) + this.heldRows * CELL_BYTES;
        kernel.bytes.copyWithin(into, cells + first * CELL_BYTES, cells + end * CELL_BYTES);
      }
      this.heldRows += end - first;
      first = end;
      if (this.heldRows === this.mostRows || this.heldBytes >= this.mostBytes) this.writeGroup();
    }
  }

  finish(): void {
    if (this.heldRows > 0) this.writeGroup();
    const types = this.storedTypes();
    const elements = this.columns.map(({ name }, index) => ({
      name,
      repetition_type: 'OPTIONAL' as const,
      ...ELEMENTS[types[index] as StoredType],
    }));
    writeMetadata(this.bytes, {
      version: 2,
      created_by: 'logfold',
      schema: [{ name: 'root', num_children: elements.length }, ...elements],
      num_rows: this.groups.reduce((sum, group) => sum + group.num_rows, 0n),
      row_groups: this.groups,
      metadata_length: 0,
    });
    this.bytes.appendUint32(MAGIC);
    this.passOn();
  }

  /** Counts a block's rows into the group until that is full, and gives the row after the last. */
  private makeRoom(columns: readonly ColumnHandle[], first: number, rows: number): number {
    const { call } = this.kernel;
    const texts = columns.filter((_cells, index) => isText((this.columns[index] as Column).type));
    const end = Math.min(rows, first + this.mostRows - this.heldRows);
    let row = first;
    // All rows mostly fit at once. Where they do not, ever smaller steps find the one that fills the group.
    for (let step = end - first; row < end && this.heldBytes < this.mostBytes; ) {
      const count = Math.min(step, end - row);
      let bytes = count * columns.length * CELL_BYTES;
      for (const cells of texts) bytes += call.textBytes(columnFrom(cells, row), count);
      if (count > 1 && this.heldBytes + bytes >= this.mostBytes) {
        step = count >>> 1;
      } else {
        this.heldBytes += bytes;
        row += count;
      }
    }
    return row;
  }

  private storedTypes(): readonly StoredType[] {
    this.types ??= this.columns.map(({ type }, index) =>
      storedType(this.kernel, type, this.held[index] as ColumnHandle, this.heldRows),
    );
    return this.types;
  }

  private writeGroup(): void {
    const { kernel, heldRows: rows } = this;
    const start = this.bytes.offset;
    const columns = this.storedTypes().map((stored, index) => {
      const { name, type } = this.columns[index] as Column;
      const held = this.held[index] as ColumnHandle;
      const cells = type === 'number' ? storedNumbers(kernel, name, stored, held, rows) : held;
      const chunk = this.chunks.write(this.groups.length, name, stored, cells, rows);
      this.passOn();
      return chunk;
    });
    this.groups.push({
      columns,
      num_rows: BigInt(rows),
      total_byte_size: columns.reduce((sum, { meta_data }) => sum + (meta_data?.total_uncompressed_size ?? 0n), 0n),
      total_compressed_size: BigInt(this.bytes.offset - start),
    });
    kernel.beginBatch();
    this.heldRows = this.heldBytes = 0;
  }

  private passOn(): void {
    this.sink.write(this.bytes.getBytes());
    this.bytes.index = 0;
  }
}

export const writeParquet: ResultWriter = async (result, sink) => {
  const file = new ParquetFile(result.columns, sink, result.writerBytes);
  const outcome = await result.run('columns', (block) => file.add(block), { runsAhead: true });
  file.finish();
  return outcome;
};
