import { type Filter, hasWindow, type Relation, withInputs } from '../../plan/relation.ts';
import { columnsRead, substituter } from '../../plan/walk.ts';

/**
 * Moves each filter below the sorts and aggregates that would keep rows only for it to drop them. It never passes
 * another filter, which may guard a conversion.
 */
export function pushFiltersDown(root: Relation): Relation {
  const relation = withInputs(root, pushFiltersDown);
  return (relation.kind === 'filter' && below(relation.input, relation)) || relation;
}

/** The relation with the filter somewhere under it, if that gains anything. */
function below(relation: Relation, filter: Filter): Relation | undefined {
  const within = (input: Relation, moved: Filter) => below(input, moved) ?? { ...moved, input };
  if (relation.kind === 'union') return withInputs(relation, (input) => within(input, filter));
  const given = relation.kind === 'aggregate' ? relation.keys : 'expressions' in relation ? relation.expressions : [];
  const staysAbove = given.length === 0 || (relation.kind === 'sort' && hasWindow(relation));
  if (!('input' in relation) || staysAbove || columnsRead([filter.condition]).some((index) => index >= given.length))
    return undefined;
  const moved: Filter = { kind: 'filter', condition: substituter(given)(filter.condition) };
  // A projection computes nothing until it is asked, so passing one is no gain in itself.
  const input = relation.kind === 'project' ? below(relation.input, moved) : within(relation.input, moved);
  return input && { ...relation, input };
}
