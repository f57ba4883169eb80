// Dictionary coding. A store gives each distinct key a code, counted from 0, and whatever follows from the key alone is
// kept in a lookup table, at the place of that code.

import { Column, cellAt, RecordList, Selection, setCell, setWord, wordAt } from '../base/cells';
import { Arena, ByteList, newColumn, release, scratch } from '../base/memory';
import { keepText, Store } from './store';

/** The codes of the records that the last `findRecords` gave. A record keeps its code where a run has its size. */
export function codesOf(dictionary: Store, records: RecordList, rows: usize): Column {
  const count = dictionary.count();
  for (let code = count - dictionary.newRowCount; code < count; code++)
    store<usize>(wordAt(dictionary.records.start, code), code);
  const codes = newColumn(rows);
  for (let row: usize = 0; row < rows; row++) setCell(codes, row, load<u32>(wordAt(records, row)));
  return codes;
}

@unmanaged
export class LookupTable {
  cells: ByteList = new ByteList();
  /** A byte for each code. */
  isKnown: ByteList = new ByteList();
  texts: Arena = new Arena(16 * 1024);
}

export function createLookupTable(): LookupTable {
  return new LookupTable();
}

export function destroyLookupTable(table: LookupTable): void {
  table.cells.destroy();
  table.isKnown.destroy();
  table.texts.destroy();
  release(changetype<usize>(table));
}

export function lookupTableBytes(table: LookupTable): usize {
  return table.cells.capacity + table.isKnown.capacity + table.texts.used();
}

/** Lists the first row with each code that the table lacks, and gives their number. The caller must then set them. */
export function selectUnknown(
  table: LookupTable,
  codeCount: usize,
  codes: Column,
  rows: usize,
  selection: Selection,
): usize {
  const added = codeCount - table.isKnown.length;
  table.cells.append(added * 8);
  memory.fill(table.isKnown.append(added), 0, added);
  const isKnown = table.isKnown.start;
  let count: usize = 0;
  for (let row: usize = 0; row < rows; row++) {
    const at = isKnown + <usize>cellAt(codes, row);
    if (load<u8>(at) !== 0) continue;
    store<u8>(at, 1);
    setWord(selection, count++, row);
  }
  return count;
}

export function setByCodes(
  table: LookupTable,
  codes: Column,
  selection: Selection,
  count: usize,
  values: Column,
  areSpans: bool,
): void {
  for (let index: usize = 0; index < count; index++) {
    const cell = cellAt(values, index);
    setCell(
      table.cells.start,
      <usize>cellAt(codes, wordAt(selection, index)),
      areSpans ? keepText(table.texts, cell) : cell,
    );
  }
}

export function lookUpCodes(table: LookupTable, codes: Column, rows: usize): Column {
  const result = newColumn(rows);
  const cells = table.cells.start;
  for (let row: usize = 0; row < rows; row++) setCell(result, row, cellAt(cells, <usize>cellAt(codes, row)));
  return result;
}

/** So that a lookup table can hold the groups that codes belong to. */
export function cellsOfRecords(records: RecordList, rows: usize): Column {
  const result = newColumn(rows);
  for (let row: usize = 0; row < rows; row++) setCell(result, row, wordAt(records, row));
  return result;
}

export function recordsOfCells(cells: Column, rows: usize): RecordList {
  const records = scratch(rows * 4);
  for (let row: usize = 0; row < rows; row++) setWord(records, row, <usize>cellAt(cells, row));
  return records;
}
