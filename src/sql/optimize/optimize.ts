// Makes a bound query cheaper to run. No rule changes a result or its order.

import type { Relation } from '../../plan/relation.ts';
import { dropPlainProjections, pruneColumns } from './columns.ts';
import { pushFiltersDown } from './filters.ts';
import { dropUnseenOrder, mergeSorts } from './order.ts';
import { shareAggregates, shareEqualParts, shareScans } from './share.ts';
import { splitDistinctCounts } from './split-distinct.ts';

/** A rule takes the trees of all results, which those that share work must see together. */
type Rule = (roots: readonly Relation[]) => readonly Relation[];

const each =
  (rule: (root: Relation) => Relation): Rule =>
  (roots) =>
    roots.map((root) => rule(root));

/** Until the last two, each use of a part is rewritten by itself. */
const RULES: readonly Rule[] = [
  each(dropUnseenOrder),
  pushFiltersDown,
  each(mergeSorts),
  each(pruneColumns),
  each(splitDistinctCounts),
  shareScans,
  each(dropPlainProjections),
  shareEqualParts,
  shareAggregates,
];

export function optimize(roots: readonly Relation[]): readonly Relation[] {
  return RULES.reduce((trees, rule) => rule(trees), roots);
}
