import type { Expression } from '../../plan/expression.ts';
import type { SortKey } from '../../plan/relation.ts';
import { fail } from '../parse/place.ts';
import type { Direction, Name, Ordering } from '../parse/syntax.ts';
import type { Binder } from './binder.ts';
import { blankAsNull } from './build.ts';
import type { Facts } from './facts.ts';
import { Names } from './names.ts';
import { type Output, outputAt, type Term } from './select-list.ts';

export type OrderTerm = Term & Direction;

/** A bare name in ORDER BY means a selected column before it means one of the table. */
export function bindOrderBy(orderBy: readonly Ordering[], outputs: readonly Output[], binder: Binder): OrderTerm[] {
  const names = new Names<Output>();
  for (const output of outputs) names.add(output.name, output);
  return orderBy.flatMap(({ node, ...direction }): OrderTerm | OrderTerm[] => {
    if (node === 'all') return outputs.map((output) => ({ ...output, ...direction }));
    if (node.kind === 'literal')
      fail(node.place, 'Ordering by a constant does nothing. A name goes in "double quotes".');
    const output = node.kind === 'name' ? named(node, names, binder) : outputAt(node, outputs);
    return { expression: output?.expression ?? binder.bind(node), place: node.place, ...direction };
  });
}

// A table's `Size` must not be taken for a selected `size`, where both exist.
function named({ parts }: Name, names: Names<Output>, { table }: Binder): Output | undefined {
  const name = parts.join('.');
  const output = names.find(name);
  const isColumn = (wanted: string) => table.columns.some((known) => known.name === wanted);
  return output === undefined || (output.name !== name && isColumn(name) && isColumn(output.name)) ? undefined : output;
}

/** The keys of a sort: those that were asked for, and then the group keys, which settle every tie. */
export function sortKeys(asked: readonly SortKey[], groupKeys: readonly Expression[], facts: Facts): SortKey[] {
  const byDefault = groupKeys.map((expression) => ({ expression, descending: false, nullsFirst: true }));
  // Blanks tie with NULL where another key was asked for to put them in order.
  const keys = asked.map((key, at) =>
    at < asked.length - 1 ? { ...key, expression: blankAsNull(key.expression) } : key,
  );
  const seen = new Set<number>();
  return [...keys, ...byDefault].flatMap(({ expression, descending, nullsFirst }) => {
    const { id } = facts.of(expression);
    if (seen.has(id) || expression.kind === 'constant') return [];
    seen.add(id);
    return { expression, descending, nullsFirst };
  });
}
