// SQL text to a plan. The lexer and the parsers give syntax; the binder resolves names and types; `planSelect` lays
// each SELECT out as stages; and `prune` leaves only the columns and orders that the result depends on.

import { UsageError } from '../plan/errors.ts';
import { type Chain, hasColumn, type Plan, type Schema } from '../plan/plan.ts';
import type { Column } from '../plan/values.ts';
import { parseQuery } from './parse-select.ts';
import { type PlanOptions, partitionOf, recordFilters } from './plan-options.ts';
import { type Input, planSelect } from './plan-select.ts';
import { prune, renumber } from './prune.ts';
import { shareGroupings } from './share-groupings.ts';
import { splitDistinct } from './split-distinct.ts';
import { filteredTimeOf } from './time-conditions.ts';

export type { PlanOptions };

/** Plans one chain for each text, all on one scan. A fault in a text or an option throws a `UsageError`. */
export function planQuery(sql: string | readonly string[], schema: Schema, options: PlanOptions): Plan {
  try {
    return planOver(schema, sql, options);
  } catch (fault) {
    // Where no sample shows what the key `time` holds, it is a time unless the query needs a number there.
    if (!(fault instanceof UsageError) || !schema.open || hasColumn(schema, 'time')) throw fault;
    try {
      return planOver({ ...schema, extras: [...schema.extras, { name: 'time', type: 'number' }] }, sql, options);
    } catch {
      throw fault;
    }
  }
}

function planOver(schema: Schema, sql: string | readonly string[], options: PlanOptions): Plan {
  const input: Input = { schema, settings: options.settings, filters: (log) => recordFilters(log, options) };
  const scan = new Map<string, Column>();
  const drafts = [sql].flat().map((text) => planSelect(parseQuery(text), input));
  const chains = drafts.map(({ log, selectsAll, ...draft }): Chain => {
    const { stages, reads } = prune(draft.stages, draft.columns.length);
    const read = new Map<string, number>();
    for (const index of reads) {
      const wanted = log[index] as Column;
      read.set(wanted.name, index);
      scan.set(wanted.name, wanted);
    }
    const kept = [...scan.keys()].map((name) => read.get(name));
    return {
      ...draft,
      stages: renumber(stages, kept).flatMap(splitDistinct),
      partition: partitionOf(draft.columns, options),
    };
  });
  return {
    scan: [...scan.values()],
    chains: chains.length > 1 ? shareGroupings(chains) : chains,
    filteredTime: filteredTimeOf([...scan.values()], chains),
    selectsAll: drafts.some(({ selectsAll }) => selectsAll),
  };
}
