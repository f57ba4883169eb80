// Takes the rows of a panel's query as they come, and keeps no more of them than a page can hold.

import { shortened } from './embedded.ts';
import { bucketOf, coarser, grainParts, minuteOf, minuteText } from './grains.ts';
import type { PanelResult, Text } from './overview.ts';
import type { Panel } from './panels.ts';

const MOST_ROWS: Partial<Record<Panel['kind'], number>> = { list: 100, map: 250 };
/** The list of referring sites runs with room for the site's own hosts, which are only known afterwards. */
const MOST_OWN_HOSTS = 500;
const MOST_PERIODS = 2500;

type Kept = Pick<PanelResult, 'sql' | 'rows' | 'minutes' | 'isCut'>;

export interface PanelRows {
  add(row: Text[]): void;
  /** A list leaves out the values that `pick` picks from all that it has, and its SQL names them. */
  kept(pick?: (values: string[]) => string[]): Kept;
}

function withWidth(sql: string, grain: number): string {
  return sql.replace('$width', `INTERVAL ${grainParts(grain).join(' ').toUpperCase()}`);
}

/** Timelines run by the minute, since their span is not known before the scan. One row more tells that a list is cut. */
export function sqlToRun({ id, kind, sql }: Panel): string {
  const limit = MOST_ROWS[kind];
  const spare = id === 'sites' ? MOST_OWN_HOSTS : 0;
  return kind === 'timeline' ? withWidth(sql, 1) : limit ? `${sql} LIMIT ${limit + spare + 1}` : sql;
}

function withoutValues(sql: string, values: readonly string[]): string {
  if (values.length === 0) return sql;
  const literals = values.map((value) => `'${value.replaceAll("'", "''")}'`).join(', ');
  return sql.replace(/HAVING (.*) IS NOT NULL/, (_clause, key) => `HAVING ${key} NOT IN (${literals})`);
}

function plainRows({ kind, sql }: Panel): PanelRows {
  const rows: Text[][] = [];
  const limit = MOST_ROWS[kind];
  return {
    add: (row) => void rows.push(row.map((text) => text && shortened(text))),
    kept(pick) {
      if (!limit) return { sql, rows };
      const unwanted = pick?.(rows.map(([value]) => value ?? '')) ?? [];
      const wanted = rows.filter(([value]) => value === null || !unwanted.includes(value as string));
      const shown = `${withoutValues(sql, unwanted)} LIMIT ${limit}`;
      return { sql: shown, rows: wanted.slice(0, limit), isCut: wanted.length > limit };
    },
  };
}

function sum(one: Text, other: Text): Text {
  return one === null || other === null ? (one ?? other) : String(BigInt(one) + BigInt(other));
}

/** Moves to a coarser grain whenever the periods become too many. */
function timelineRows({ sql }: Panel): PanelRows {
  let grain = 1;
  let periods = new Map<number | null, Text[]>();
  function put(minute: number | null, values: Text[]): void {
    const bucket = minute === null ? null : bucketOf(minute, grain);
    periods.set(bucket, periods.get(bucket)?.map((value, index) => sum(value, values[index] ?? null)) ?? values);
  }
  return {
    add([time, ...values]) {
      const minute = time ? minuteOf(time) : Number.NaN;
      put(Number.isNaN(minute) ? null : minute, values);
      while (periods.size > MOST_PERIODS) {
        const finer = periods;
        [grain, periods] = [coarser(grain), new Map()];
        for (const period of finer) put(...period);
      }
    },
    kept: () => ({
      sql: withWidth(sql, grain),
      minutes: grain,
      rows: [...periods]
        .sort(([one], [other]) => (one ?? Number.MIN_SAFE_INTEGER) - (other ?? Number.MIN_SAFE_INTEGER))
        .map(([minute, values]) => [minute === null ? null : minuteText(minute), ...values]),
    }),
  };
}

export function panelRows(panel: Panel): PanelRows {
  return panel.kind === 'timeline' ? timelineRows(panel) : plainRows(panel);
}
