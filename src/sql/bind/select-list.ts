import { column, type Expression } from '../../plan/expression.ts';
import type { Column } from '../../plan/values.ts';
import { MAX_COLUMNS } from '../parse/limits.ts';
import { fail, type Place, quote, textAt } from '../parse/place.ts';
import type { Node, Select, Selected, Star } from '../parse/syntax.ts';
import type { Binder } from './binder.ts';

/** An expression, and where to point when it is at fault. */
export interface Term {
  readonly expression: Expression;
  readonly place: Place;
}

export interface Output extends Term {
  readonly name: string;
}

/** Binds what a query selects. Each alias is known from the next item on. */
export function bindSelectList(items: Select['items'], binder: Binder): Output[] {
  const outputs: Output[] = [];
  for (const item of items) {
    const added = item.kind === 'star' ? expandStar(item, binder) : [bindSelected(item, binder)];
    if (outputs.length + added.length > MAX_COLUMNS)
      fail(item.place, `A query may select ${MAX_COLUMNS} columns at most.`);
    outputs.push(...added);
  }
  return outputs;
}

/** The result's columns. A name that repeats gets `_1`, `_2` and so on, so that a row can be an object. */
export function resultColumns(outputs: readonly Output[]): Column[] {
  const taken = new Set(outputs.map(({ name }) => name));
  const repeats = new Map<string, number>();
  return outputs.map(({ name, expression: { type } }) => {
    let count = repeats.get(name);
    repeats.set(name, 0);
    if (count === undefined) return { name, type };
    do count++;
    while (taken.has(`${name}_${count}`));
    repeats.set(name, count);
    return { name: `${name}_${count}`, type };
  });
}

/** The output that a whole number in GROUP BY or ORDER BY stands for. */
export function outputAt(node: Node, outputs: readonly Output[]): Output | undefined {
  if (node.kind !== 'number' || !/^-?\d+$/.test(node.digits)) return undefined;
  const range = `Positions count the selected columns, from 1 to ${outputs.length}.`;
  return outputs[Number(node.digits) - 1] ?? fail(node.place, range);
}

function bindSelected({ node, alias, place }: Selected, binder: Binder): Output {
  const expression = binder.bind(node);
  if (alias !== undefined) binder.aliases.add(alias, expression);
  const read = node.kind === 'name' ? binder.table.find(node) : undefined;
  const columnName = read?.kind === 'column' ? binder.table.columns[read.index]?.name : undefined;
  return { name: alias ?? columnName ?? textAt(place).replace(/\s+/g, ' '), expression, place };
}

function expandStar({ table: qualifier, excluded, place }: Star, { table }: Binder): Output[] {
  if (qualifier !== undefined && !table.isCalled(qualifier)) fail(place, `No table is called ${quote(qualifier)}.`);
  table.isStarred = true;
  const left = new Set(
    excluded.map((name) => {
      const found = table.find(name) ?? table.admit(name, name.place);
      return found.kind === 'column' ? found.index : undefined;
    }),
  );
  const outputs = table.schema.columns.flatMap(({ name, type }, index) =>
    left.has(index) ? [] : { name, expression: column(index, type), place },
  );
  return outputs.length > 0 ? outputs : fail(place, 'This * gives no columns. Name some, such as line.');
}
