import { UsageError } from '../../base/errors.ts';
import { column, type Expression } from '../../plan/expression.ts';
import { rewriter } from '../../plan/walk.ts';
import { fail, quote } from '../parse/place.ts';
import type { Select } from '../parse/syntax.ts';
import type { Binder, Override } from './binder.ts';
import { type Output, outputAt, type Term } from './select-list.ts';

export function bindGroupKeys(groupBy: Select['groupBy'], outputs: readonly Output[], binder: Binder): Expression[] {
  const { facts } = binder;
  if (groupBy === 'all') {
    const isKey = (expression: Expression) => facts.of(expression).readsRows && !facts.of(expression).readsAggregates;
    return facts.unique(outputs.map(({ expression }) => expression).filter(isKey));
  }
  const keys = (groupBy ?? []).map((node) => {
    const key = outputAt(node, outputs)?.expression ?? binder.bind(node);
    return binder.perRow(key, node.place, 'GROUP BY cannot hold an aggregate.');
  });
  return facts.unique(keys);
}

/**
 * After grouping, a column that is no key is gone, so an alias of the same name takes over, as `bytes` does in
 * `sum(bytes) AS bytes … HAVING bytes > 0`. A key that is written out again still means the key.
 */
export function aliasesAfterGrouping(keys: readonly Expression[], binder: Binder): Override | undefined {
  const { facts, aliases, table } = binder;
  if (!aliases.list().some((name) => table.find({ kind: 'name', parts: [name], quoted: false }))) return undefined;
  const keyIds = new Set(keys.map((key) => facts.of(key).id));
  return (node) => {
    try {
      const usual = binder.overriding(undefined, () => binder.bind(node));
      if (keyIds.has(facts.of(usual).id)) return usual;
    } catch (error) {
      // What has no meaning over the columns is no key, and may well have one over the aliases.
      if (!(error instanceof UsageError)) throw error;
    }
    return node.kind === 'name' ? aliases.find(node.parts.join('.')) : undefined;
  };
}

/** The columns in which an aggregate stage gives its keys. */
export function keyColumnsOf(keys: readonly Expression[]): Expression[] {
  return keys.map(({ type }, index) => column(index, type));
}

/**
 * A function that moves terms from before an aggregate stage to after it, where only the keys are left.
 * `other` says what becomes of any other column.
 */
export function lifter(
  keys: readonly Expression[],
  { facts }: Binder,
  other: (lost: Expression & { kind: 'column' }, term: Term) => Expression,
): <Lifted extends Term>(term: Lifted) => Lifted {
  const positions = new Map(keys.map((key, position) => [facts.of(key).id, position]));
  let current: Term;
  const rewrite = rewriter((node) => {
    // Constants stay, since some operations need them as such.
    const position = node.kind === 'constant' ? undefined : positions.get(facts.of(node).id);
    if (position !== undefined) return column(position, node.type);
    return node.kind === 'column' ? other(node, current) : undefined;
  });
  return (term) => {
    current = term;
    return { ...term, expression: rewrite(term.expression) };
  };
}

export function failUngrouped(index: number, { place }: Term, { mentions, table }: Binder): never {
  const mention = mentions.get(index);
  const inside = mention !== undefined && mention.start >= place.start && mention.end <= place.end;
  const name = quote(table.columns[index]?.name ?? '');
  return fail(inside ? mention : place, `${name} must be in GROUP BY, or inside an aggregate such as min or max.`);
}
