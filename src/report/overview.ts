// What a summary and a report show. It is plain data, so the page gets it as JSON.

import type { Counters } from '../source/counters.ts';

/** A value as the command prints it. */
export type Text = string | null;

export interface PanelResult {
  /** Names the panel's title, unless it has a `column`. */
  readonly id: string;
  readonly kind: 'totals' | 'timeline' | 'heatmap' | 'list' | 'map';
  /** The log's own column that a list counts. */
  readonly column?: string | undefined;
  /** The query that gives these rows. */
  readonly sql: string;
  readonly columns: readonly string[];
  readonly rows: readonly (readonly Text[])[];
  /** The columns that a timeline draws. */
  readonly series?: readonly string[] | undefined;
  /** How many minutes each row of a timeline covers. */
  readonly minutes?: number;
  /** Whether the list goes on past these rows. */
  readonly isCut?: boolean;
}

export interface Overview {
  readonly format: string;
  readonly lang: 'en' | 'zh';
  readonly zone: string;
  /** The first few of `fileCount`. */
  readonly files: readonly string[];
  readonly fileCount: number;
  /** The options that chose records, as they would be typed. */
  readonly filters: readonly string[];
  readonly counters: Counters;
  readonly notices: readonly string[];
  /** The log's columns that have no panel. */
  readonly unlisted: readonly string[];
  /** Set where places come from the built-in database. */
  readonly credit?: { readonly text: string; readonly url: string; readonly date: string } | undefined;
  readonly panels: readonly PanelResult[];
}

function sumOf({ columns, rows }: PanelResult, name: string): number {
  const index = columns.indexOf(name);
  return rows.reduce((sum, row) => sum + Number(row[index]), 0);
}

/** A list of messages or of classes, whose values need a whole line. */
export function hasLongValues({ id }: PanelResult): boolean {
  return ['error_patterns', 'patterns', 'exceptions'].includes(id);
}

/** The series that a timeline draws. Few logs have every level, so those that one lacks are left out. */
export function seriesOf(panel: PanelResult): readonly string[] {
  const { id, series = [] } = panel;
  return id === 'levels' ? series.filter((name) => sumOf(panel, name) > 0) : series;
}

export interface Totals {
  readonly first: Text;
  readonly last: Text;
  /** The first counts the records that the panels cover. */
  readonly figures: readonly (readonly [name: string, value: string])[];
}

export function totalsOf({ panels }: Overview): Totals {
  const values = new Map(
    panels.flatMap(({ kind, columns, rows }) =>
      kind === 'totals' ? columns.map((name, index) => [name, rows[0]?.[index] ?? null] as const) : [],
    ),
  );
  const figures = [...values].flatMap(([name, value]): [string, string][] =>
    value === null || name === 'first_seen' || name === 'last_seen' ? [] : [[name, value]],
  );
  const visitors = panels.find(({ id, kind }) => id === 'visitors' && kind === 'timeline');
  if (visitors) figures.splice(1, 0, ['visitors', String(sumOf(visitors, 'visitors'))]);
  return { first: values.get('first_seen') ?? null, last: values.get('last_seen') ?? null, figures };
}
