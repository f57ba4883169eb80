import { Column, ColumnList, cellAt, columnAt, NULL, setCell } from '../base/cells';
import { newColumn } from '../base/memory';
import { hashRows, scramble } from '../records/hashing';

/** A hash of each value in a list of one column. It is never negative, and so never NULL by chance. */
export function fingerprints(columns: ColumnList, rows: usize): Column {
  const result = newColumn(rows);
  const values = columnAt(columns, 0).cells;
  hashRows(columns, 1, 0, rows, result);
  for (let row: usize = 0; row < rows; row++)
    setCell(result, row, cellAt(values, row) === NULL ? NULL : <i64>(scramble(cellAt(result, row)) >>> 1));
  return result;
}
