import { Column, cellAt, NULL, setCell } from '../base/cells';
import { newColumn } from '../base/memory';
import { foldText } from '../records/hashing';

/** A hash of each text. It is never negative, and so never NULL by chance. */
export function fingerprints(texts: Column, rows: usize): Column {
  const result = newColumn(rows);
  for (let row: usize = 0; row < rows; row++) {
    const text = cellAt(texts, row);
    setCell(result, row, text === NULL ? NULL : <i64>(foldText(true, 0, text) >>> 1));
  }
  return result;
}
