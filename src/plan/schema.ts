import type { Column } from './values.ts';

/** What a query may ask of the input. */
export interface Schema {
  /** The columns of `SELECT *`. */
  readonly columns: readonly Column[];
  /** Columns that must be named: `line`, `file` and the derived ones. */
  readonly extras: readonly Column[];
  /** Whether any other name may be asked for: JSON and logfmt have keys that no sample shows. */
  readonly open: boolean;
  /** Whether records may have a time, even if no column shows it. */
  readonly hasTime?: boolean;
  /** Whether one record may stand for several, as many as its column `repeats` says. */
  readonly hasRepeats?: boolean;
  /** Those of `INTERNAL_COLUMNS`, where the table is the log. */
  readonly internal?: readonly Column[];
}

/** A name for the records' time that no log's own column `time` can take away. */
export const RECORD_TIME = '$time';

/** The same for their level, as one of the six names. */
export const RECORD_LEVEL = '$level';
/** All of a record's lines as they are written, with their ends. */
export const RECORD_TEXT = '$text';
export const RECORD_FILE = '$file';

/** What a query may ask of any log, though no list of its columns shows them. */
export const INTERNAL_COLUMNS: readonly Column[] = [
  { name: RECORD_LEVEL, type: 'text' },
  { name: RECORD_TEXT, type: 'text' },
  { name: RECORD_FILE, type: 'text' },
  { name: 'repeats', type: 'integer' },
];

export function isNamedTime({ name }: Column): boolean {
  return name === RECORD_TIME || name.toLowerCase() === 'time';
}

export function isRecordTime(column: Column): boolean {
  return column.type === 'time' && isNamedTime(column);
}

export function hasColumn({ columns, extras, internal = [] }: Schema, name: string): boolean {
  return name === RECORD_TIME || [...columns, ...extras, ...internal].some((column) => column.name === name);
}
