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
}

/** A name for the records' time that no log's own column `time` can take away. */
export const RECORD_TIME = '$time';

export function isNamedTime({ name }: Column): boolean {
  return name === RECORD_TIME || name.toLowerCase() === 'time';
}

export function isRecordTime(column: Column): boolean {
  return column.type === 'time' && isNamedTime(column);
}

export function hasColumn({ columns, extras }: Schema, name: string): boolean {
  return name === RECORD_TIME || [...columns, ...extras].some((column) => column.name === name);
}
