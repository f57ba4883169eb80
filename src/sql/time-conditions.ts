// A condition on time drops the records that have none, and a run must count those.

import type { Expression } from '../plan/expression.ts';
import { type Chain, isRecordTime } from '../plan/plan.ts';
import type { Column } from '../plan/values.ts';

function partsOf(expression: Expression): readonly Expression[] {
  if (expression.kind === 'case')
    return [...expression.branches.flatMap(({ when, result }) => [when, result]), expression.otherwise];
  return 'args' in expression ? expression.args : [];
}

/** Whether an expression uses one of these columns, and does not itself see to their NULLs. */
function restsOn(columns: readonly boolean[], root: Expression): boolean {
  const isOne = (part: Expression | undefined) => part?.kind === 'column' && columns[part.index] === true;
  const parts = new Set([root]);
  for (const part of parts) {
    const asksForNull = part.kind === 'operation' && (part.operation === 'isNull' || part.operation === 'coalesce');
    if (asksForNull && isOne(part.args[0])) return false;
    for (const inner of partsOf(part)) parts.add(inner);
  }
  return parts.values().some(isOne);
}

function filtersOn(scanned: readonly boolean[], { stages }: Chain): boolean {
  let columns = scanned;
  for (const stage of stages) {
    if (stage.kind === 'filter' && restsOn(columns, stage.condition)) return true;
    const given = stage.kind === 'aggregate' ? stage.keys : 'expressions' in stage ? stage.expressions : undefined;
    if (given) columns = given.map((expression) => restsOn(columns, expression));
  }
  return false;
}

/** The place among the scan's columns of the records' time, if a chain has a condition on it. */
export function filteredTimeOf(scan: readonly Column[], chains: readonly Chain[]): number | undefined {
  const times = scan.map(isRecordTime);
  return times.includes(true) && chains.some((chain) => filtersOn(times, chain)) ? times.indexOf(true) : undefined;
}
