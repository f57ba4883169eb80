// The rules that save computing and carrying columns.

import { column, type Expression } from '../../plan/expression.ts';
import { type Relation, typesOf, withExpressions, withInputs } from '../../plan/relation.ts';
import { columnsRead, rewriter } from '../../plan/walk.ts';

/** A relation whose columns have moved, with the former place of each. */
export interface Rearranged {
  readonly relation: Relation;
  readonly former: readonly (number | undefined)[];
}

/** The operator over an input whose columns have moved. */
export function over(operator: Relation, { relation, former }: Rearranged): Relation {
  const places = new Map(former.map((index, place) => [index, place]));
  const renumber = rewriter((node) =>
    node.kind === 'column' ? column(places.get(node.index) as number, node.type) : undefined,
  );
  return withInputs(withExpressions(operator, renumber), () => relation);
}

function readBy(operator: Relation, ...alsoWanted: readonly (readonly number[])[]): number[] {
  const expressions: Expression[] = [];
  withExpressions(operator, (expression) => expressions[expressions.push(expression) - 1] as Expression);
  return [...new Set([columnsRead(expressions), ...alsoWanted].flat())].sort((one, other) => one - other);
}

/** The relation with no more columns than the wanted ones and those that it needs itself. */
function prune(relation: Relation, wanted: readonly number[]): Rearranged {
  const only = <Item>(items: readonly Item[], first = 0) => wanted.flatMap((index) => items[index - first] ?? []);
  const overPruned = (operator: Relation, input: Relation) => over(operator, prune(input, readBy(operator)));
  switch (relation.kind) {
    case 'scan':
      return { relation: { ...relation, columns: only(relation.columns) }, former: wanted };
    case 'filter': {
      const input = prune(relation.input, readBy(relation, wanted));
      return { relation: over(relation, input), former: input.former };
    }
    case 'project':
    case 'sort':
      return {
        relation: overPruned({ ...relation, expressions: only(relation.expressions) }, relation.input),
        former: wanted,
      };
    case 'aggregate': {
      const aggregates = only(relation.aggregates, relation.keys.length);
      return {
        relation: overPruned({ ...relation, aggregates }, relation.input),
        former: [...new Set([...relation.keys.keys(), ...wanted])],
      };
    }
    case 'union':
      return { relation: withInputs(relation, (input) => pruneColumns(input, wanted)), former: wanted };
    default:
      return { relation, former: [...typesOf(relation).keys()] };
  }
}

/** Takes out the columns that no result depends on. It gives exactly the wanted ones, by a projection at its top. */
export function pruneColumns(root: Relation, wanted: readonly number[] = [...typesOf(root).keys()]): Relation {
  const types = typesOf(root);
  const expressions = wanted.flatMap((index) => (types[index] ? column(index, types[index]) : []));
  return over({ kind: 'project', expressions, input: root }, prune(root, wanted));
}

/** Takes out the projections that give their input as it is. */
export function dropPlainProjections(root: Relation): Relation {
  const relation = withInputs(root, dropPlainProjections);
  if (relation.kind !== 'project' || relation.expressions.length !== typesOf(relation.input).length) return relation;
  return relation.expressions.every((value, at) => value.kind === 'column' && value.index === at)
    ? relation.input
    : relation;
}
