// A condition on time drops the records that have none, and a run must count those.

import type { Expression } from '../plan/expression.ts';
import { type Relation, traceColumns } from '../plan/relation.ts';
import { isRecordTime } from '../plan/schema.ts';
import { nodesOf } from '../plan/walk.ts';

/** Whether an expression uses one of these columns, and does not itself see to their NULLs. */
function restsOn(root: Expression, columns: readonly boolean[]): boolean {
  const usesOne = (within: readonly Expression[]) =>
    [...nodesOf(within)].some((node) => node.kind === 'column' && columns[node.index] === true);
  const seesToNull = (node: Expression) =>
    node.kind === 'operation' &&
    (node.operation === 'isNull' || node.operation === 'coalesce') &&
    usesOne(node.args.slice(0, 1));
  return usesOne([root]) && ![...nodesOf([root])].some(seesToNull);
}

export function filtersOnTime(roots: readonly Relation[]): boolean {
  const timed = traceColumns(roots, isRecordTime, restsOn);
  return timed
    .entries()
    .some(([relation, columns]) => relation.kind === 'filter' && restsOn(relation.condition, columns));
}
