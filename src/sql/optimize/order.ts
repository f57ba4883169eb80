// The rules that save sorting.

import { hasWindow, type Relation, withExpressions, withInputs } from '../../plan/relation.ts';
import { substituter } from '../../plan/walk.ts';

/** Rows on their way into an aggregate need no order. */
export function dropUnseenOrder(relation: Relation, isSeen = true): Relation {
  if (relation.kind === 'aggregate')
    return { ...relation, ordered: relation.ordered && isSeen, input: dropUnseenOrder(relation.input, false) };
  if (relation.kind !== 'sort') return withInputs(relation, (input) => dropUnseenOrder(input, isSeen));
  // A sort is stable, so the order of its input shows in its ties.
  if (isSeen || hasWindow(relation)) return { ...relation, input: dropUnseenOrder(relation.input) };
  return { kind: 'project', expressions: relation.expressions, input: dropUnseenOrder(relation.input, false) };
}

/** A sort of sorted rows is one sort, in which the inner keys settle the ties. */
export function mergeSorts(root: Relation): Relation {
  const outer = withInputs(root, mergeSorts);
  if (outer.kind !== 'sort' || outer.input.kind !== 'sort' || hasWindow(outer.input)) return outer;
  const inner = outer.input;
  const merged = withExpressions(outer, substituter(inner.expressions));
  return { ...merged, keys: [...merged.keys, ...inner.keys], input: inner.input };
}
