// How one of the kernel's scanners is set up. It is plain data, so that it can be sent to threads and tasks.

import { EVENT_TIME, SYSLOG_TIME } from '../../kernel/assembly/codes.ts';

/** How a line is cut into cells. */
export interface Dialect {
  readonly separator: string;
  /** Whether a space follows each separator, and is no part of the cell. */
  readonly isPadded?: boolean;
  readonly quoting: number;
  readonly nulls: number;
  readonly fewestCells: number;
  readonly mostCells: number;
}

/** Where a field lies in a line of cells, and what it must hold. */
export interface Cell {
  readonly position: number;
  readonly kind: number;
}

/** What a CSV or TSV file has beyond other delimited lines. */
export interface Table {
  /** As written. */
  readonly header?: string;
  /** The header's cells. */
  readonly names: readonly string[];
}

interface PatternStep {
  readonly field: number;
  readonly kind: number;
  /** The text after the field. */
  readonly literal: string;
}

interface PatternSetup {
  /** The text before the first field. */
  readonly prefix: string;
  readonly steps: readonly PatternStep[];
}

export interface EventsSetup {
  readonly kind: 'events';
  /** Which lines begin an event, by the kernel's code. */
  readonly eventStart: number;
  readonly dateOrder: number;
}

/** Where a setup has a list, its entries are the fields from FIRST_FIELD on. */
export type ScannerSetup =
  | { readonly kind: 'lines' | 'everyLine' | 'access' | 'syslog' }
  | EventsSetup
  | { readonly kind: 'telecom'; readonly separator: string }
  | {
      readonly kind: 'delimited';
      readonly dialect: Dialect;
      readonly cells: readonly number[];
      readonly table?: Table;
    }
  | { readonly kind: 'pattern'; readonly patterns: readonly PatternSetup[]; readonly fieldCount: number }
  | { readonly kind: 'json' | 'logfmt' | 'w3c'; readonly keys: readonly string[] }
  | { readonly kind: 'regex'; readonly program: string; readonly groupCount: number };

export function tableOf(setup: ScannerSetup): Table | undefined {
  return setup.kind === 'delimited' ? setup.table : undefined;
}

/** The field of the records' times, for a scanner that may meet some with no year. */
export function yearlessTimeField({ kind }: ScannerSetup): number | undefined {
  if (kind === 'syslog') return SYSLOG_TIME;
  return kind === 'events' || kind === 'lines' || kind === 'everyLine' ? EVENT_TIME : undefined;
}
