// All that a scan keeps from one batch to the next. Any number of scanners can be alive on one kernel.

import { Column, NULL } from '../base/cells';
import { Arena, allocate, allocateZeroed, ByteList, release } from '../base/memory';
import { BATCH_ROWS, FIELD_STRIDE, FIRST_FIELD, SKIP_WORDS } from '../codes';

/** A line's opening is its first byte and half of its second. */
export const OPENING_MASK: u32 = 0xfff;

@unmanaged
export class Scanner {
  kind: i32;
  /** The wrappings that the file's sample had. */
  wrapper: i32;
  headerLinesLeft: i32;
  /** Whether a line that does not fit is a record, with NULL in the format's fields. */
  keepsOtherLines: bool;
  /** The fields that the query needs, as a list, and a bit for each of the first 64. */
  wanted: ByteList = new ByteList();
  wantedBits: u64;
  /** The last of them. A scanner with a fixed layout may leave the later ones unread. */
  lastWantedField: i32;
  /** The last batch: a column for each field, and the lines that were skipped. */
  fields: usize;
  skips: usize = allocate(BATCH_ROWS * SKIP_WORDS * 4);

  // containers.ts
  /** The end of the stretch that the scan is in, or 0. */
  stretchEnd: usize;
  /** A bit for each stream whose coming lines were joined to an earlier one. */
  joinedStreams: i32;

  // delimited.ts, and the first also telecom.ts
  separator: u32;
  quoting: i32;
  nullSpellings: i32;
  fewestCells: usize;
  mostCells: usize;
  hasDirectives: bool;
  /** Whether a space after a separator belongs to the separator. */
  isPadded: bool;
  header: i64 = NULL;
  picks: ByteList = new ByteList();
  /** Separators past the last wanted cell are only counted, until some line calls for a look at all of its cells. */
  wantedBounds: usize;

  // header-names.ts
  names: ByteList = new ByteList();
  filledNames: i32;
  /** Which openings a header can have, so that one look-up clears nearly every row. */
  openings: usize = allocateZeroed(OPENING_MASK + 1);

  // wanted-keys.ts
  keys: ByteList = new ByteList();
  /** A bit for each length of a wanted name, modulo 64: most other keys are told apart by that alone. */
  keyLengths: u64;
  /** The fields of the keys that some line has had. Only these are cleared for each row, so other keys cost little. */
  seenFields: ByteList = new ByteList();
  /** How many rows of the other keys' fields are NULL. Nothing fills them, so they stay so. */
  clearedRows: usize;
  watchesOthers: bool;
  otherKey: ByteList = new ByteList();

  // json-shapes.ts
  shapes: Arena = new Arena(64 * 1024);
  firstPlace: usize;

  // pattern.ts
  patterns: ByteList = new ByteList();
  steps: ByteList = new ByteList();

  // regex.ts
  program: ByteList = new ByteList();

  // events/
  eventStart: i32;
  dateOrder: i32;

  // years.ts
  latestTime: i64;
  latestYear: i32;
}

/** `scanBatch` works on this copy. Its address is a constant, so the hot loops reach a field with a single load. */
export const scanner = changetype<Scanner>(memory.data(offsetof<Scanner>(), 8));

export function copyScanner(to: Scanner, from: Scanner): void {
  memory.copy(changetype<usize>(to), changetype<usize>(from), offsetof<Scanner>());
}

export function createScanner(kind: i32, wrapper: i32, headerLines: i32, fieldCount: usize): Scanner {
  const target = new Scanner();
  target.kind = kind;
  target.wrapper = wrapper;
  target.headerLinesLeft = headerLines;
  target.fields = allocate(fieldCount * FIELD_STRIDE);
  for (let field = 0; field < FIRST_FIELD; field++) wantField(target, field);
  return target;
}

export function keepOtherLines(target: Scanner): void {
  target.keepsOtherLines = true;
}

/** At most once for each field. */
export function wantField(target: Scanner, field: i32): void {
  store<i32>(target.wanted.append(4), field);
  if (field < 64) target.wantedBits |= (<u64>1) << field;
  target.lastWantedField = max(target.lastWantedField, field);
}

/** Past the first 64 fields, this may err towards yes. */
// @inline
export function isWanted(field: i32): bool {
  return field < 64 ? ((scanner.wantedBits >>> field) & 1) !== 0 : field <= scanner.lastWantedField;
}

export function destroyScanner(target: Scanner): void {
  target.wanted.destroy();
  target.picks.destroy();
  target.names.destroy();
  target.keys.destroy();
  target.seenFields.destroy();
  target.otherKey.destroy();
  target.shapes.destroy();
  target.patterns.destroy();
  target.steps.destroy();
  target.program.destroy();
  release(target.fields);
  release(target.skips);
  release(target.openings);
  release(changetype<usize>(target));
}

export function scannedField(target: Scanner, field: usize): Column {
  return target.fields + field * FIELD_STRIDE;
}

export function skippedLines(target: Scanner): usize {
  return target.skips;
}
