// Scans a column of texts as if each were a line: a request inside a syslog message, or the tail of an access line.

import { Column, cellAt, endOf, lengthOf, NULL, setCell, startOf } from '../base/cells';
import { newColumn } from '../base/memory';
import { LINE_FIELD, RECORD, SCAN_ACCESS, SCAN_JSON } from '../codes';
import { readAsRecordTimes } from '../time/read-time';
import { scanAccess } from './formats/access';
import { scanJson } from './formats/json';
import { scanPattern } from './formats/pattern';
import { beginKeyedBatch } from './formats/wanted-keys';
import { copyScanner, Scanner, scanner } from './scanner';
import { fieldOf, setField } from './state';

/** One field of each text, or NULL where that is no record. The scanner reads access logs, patterns or JSON. */
export function innerField(target: Scanner, field: i32, texts: Column, rows: usize): Column {
  copyScanner(scanner, target);
  scanner.lastWantedField = field;
  beginKeyedBatch(scanner.fields);
  // Only the outer record's time may set the clock.
  readAsRecordTimes(false);
  const result = newColumn(rows);
  for (let row: usize = 0; row < rows; row++) {
    const text = cellAt(texts, row);
    const isRecord = text !== NULL && lengthOf(text) > 0 && scanText(text, field) === RECORD;
    setCell(result, row, isRecord ? fieldOf(scanner.fields, field) : NULL);
  }
  readAsRecordTimes(true);
  copyScanner(target, scanner);
  return result;
}

function scanText(text: i64, field: i32): i32 {
  const row = scanner.fields;
  // No scanner clears the field of a key that it has yet to see.
  setField(row, field, NULL);
  setField(row, LINE_FIELD, text);
  if (scanner.kind === SCAN_ACCESS) return scanAccess(startOf(text), endOf(text), row);
  if (scanner.kind === SCAN_JSON) return scanJson(startOf(text), endOf(text), row);
  return scanPattern(startOf(text), endOf(text), row);
}
