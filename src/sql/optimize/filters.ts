import { type Filter, hasWindow, type Relation, relationsOf, withInputs } from '../../plan/relation.ts';
import { columnsRead, substituter } from '../../plan/walk.ts';

/**
 * Moves each filter below the sorts and aggregates that would keep rows only for it to drop them. It never passes
 * another filter, which may guard a conversion.
 */
export function pushFiltersDown(roots: readonly Relation[]): Relation[] {
  // Groupings of the same rows can share a table, which saves more than a filter that would set one apart.
  const passesAggregates =
    roots.length === 1 &&
    !relationsOf(roots)
      .values()
      .some(({ kind }) => kind === 'union');
  function pushed(root: Relation): Relation {
    const relation = withInputs(root, pushed);
    return (relation.kind === 'filter' && below(relation.input, relation, passesAggregates)) || relation;
  }
  return roots.map(pushed);
}

/** The relation with the filter somewhere under it, if that gains anything. */
function below(relation: Relation, filter: Filter, passesAggregates: boolean): Relation | undefined {
  const within = (input: Relation, moved: Filter) => below(input, moved, passesAggregates) ?? { ...moved, input };
  if (relation.kind === 'union') return withInputs(relation, (input) => within(input, filter));
  if (relation.kind === 'aggregate' && !passesAggregates) return undefined;
  const given = relation.kind === 'aggregate' ? relation.keys : 'expressions' in relation ? relation.expressions : [];
  const staysAbove = given.length === 0 || (relation.kind === 'sort' && hasWindow(relation));
  if (!('input' in relation) || staysAbove || columnsRead([filter.condition]).some((index) => index >= given.length))
    return undefined;
  const moved: Filter = { kind: 'filter', condition: substituter(given)(filter.condition) };
  // A projection computes nothing until it is asked, so passing one is no gain in itself.
  const input =
    relation.kind === 'project' ? below(relation.input, moved, passesAggregates) : within(relation.input, moved);
  return input && { ...relation, input };
}
