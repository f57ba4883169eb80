// Scans a column of texts as if each were a line: a request inside a syslog message, or the tail of an access line.

import { Column, cellAt, endOf, lengthOf, NULL, setCell, startOf } from '../base/cells';
import { newColumn } from '../base/memory';
import { LINE_FIELD, RECORD, SCAN_ACCESS } from '../codes';
import { scanAccess } from './formats/access';
import { scanPattern } from './formats/pattern';
import { copyScanner, Scanner, scanner } from './scanner';
import { fieldOf, setField } from './state';

/** One field of each text, or NULL where that is no record. The scanner is that of access logs, or of patterns. */
export function innerField(target: Scanner, field: i32, texts: Column, rows: usize): Column {
  copyScanner(scanner, target);
  scanner.lastWantedField = field;
  const result = newColumn(rows);
  for (let row: usize = 0; row < rows; row++) {
    const text = cellAt(texts, row);
    const isRecord = text !== NULL && lengthOf(text) > 0 && scanText(text) === RECORD;
    setCell(result, row, isRecord ? fieldOf(scanner.fields, field) : NULL);
  }
  return result;
}

function scanText(text: i64): i32 {
  const row = scanner.fields;
  setField(row, LINE_FIELD, text);
  return scanner.kind === SCAN_ACCESS
    ? scanAccess(startOf(text), endOf(text), row)
    : scanPattern(startOf(text), endOf(text), row);
}
