import { Column, ColumnList, cellAt, columnAt, endOf, NULL, setCell, startOf } from '../base/cells';
import { newColumn } from '../base/memory';
import { encodeKeys, hashKey, SLICE_ROWS } from '../records/keys';

/** A hash of each value in a list of one column. It is never negative, and so never NULL by chance. */
export function fingerprints(columns: ColumnList, rows: usize): Column {
  const result = newColumn(rows);
  const values = columnAt(columns, 0).cells;
  let keys: usize = 0;
  for (let row: usize = 0; row < rows; row++) {
    if (row % SLICE_ROWS === 0) keys = encodeKeys(columns, 1, row, min(rows - row, SLICE_ROWS), 0);
    const key = cellAt(keys, row % SLICE_ROWS);
    setCell(result, row, cellAt(values, row) === NULL ? NULL : <i64>(hashKey(startOf(key), endOf(key)) >>> 1));
  }
  return result;
}
