// SQL text to a logical plan: the parser gives syntax, the binder a tree of relations, and the optimizer a cheaper one.

import { UsageError } from '../base/errors.ts';
import type { LogicalPlan } from '../plan/plan.ts';
import { hasColumn, type Schema } from '../plan/schema.ts';
import { QueryBinder } from './bind/bind-query.ts';
import { type PlanOptions, partitionOf, recordConditions } from './bind/options.ts';
import { explain } from './explain.ts';
import { optimize } from './optimize/optimize.ts';
import { parseStatement } from './parse/parse-query.ts';

export type { PlanOptions };

/** Plans one result for each text, all on one scan. A fault in a text or an option throws a `UsageError`. */
export function planQuery(sql: string | readonly string[], schema: Schema, options: PlanOptions): LogicalPlan {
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

function planOver(schema: Schema, sql: string | readonly string[], options: PlanOptions): LogicalPlan {
  const statements = [sql].flat().map(parseStatement);
  const bound = statements.map(({ query }) => {
    const binder = new QueryBinder(schema, options.settings, (log) => recordConditions(log, options));
    return { ...binder.bind(query), selectsAll: binder.selectsAll };
  });
  const plan: LogicalPlan = {
    roots: optimize(bound.map(({ relation }) => relation)),
    outputs: bound.map(({ columns, order, keyColumns }) => ({
      columns,
      order,
      keyColumns,
      partition: partitionOf(columns, options),
    })),
    selectsAll: bound.some(({ selectsAll }) => selectsAll),
  };
  return statements.some(({ explains }) => explains) ? explain(plan) : plan;
}
