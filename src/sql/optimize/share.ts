// The rules that do once what several results, or several parts of one, would each do for themselves.

import { column } from '../../plan/expression.ts';
import {
  type Aggregate,
  type Aggregation,
  aggregateType,
  inputsOf,
  type Over,
  type Relation,
  relationsOf,
  type Scan,
  withInputs,
} from '../../plan/relation.ts';
import { over, type Rearranged } from './columns.ts';

/** Parts of an expression may be shared many times over, so each pair is compared only once. */
function isSame(one: unknown, other: unknown, known = new Map<object, object>()): boolean {
  if (typeof one !== 'object' || typeof other !== 'object' || !one || !other) return Object.is(one, other);
  if (one === other || known.get(one) === other) return true;
  const entries = Object.entries(one);
  const same =
    entries.length === Object.keys(other).length &&
    entries.every(([key, value]) => isSame(value, Reflect.get(other, key), known));
  if (same) known.set(one, other);
  return same;
}

/** The log is read once, with the columns of all its scans. */
export function shareScans(roots: readonly Relation[]): Relation[] {
  const all = [...relationsOf(roots)].flatMap((relation) => (relation.kind === 'scan' ? relation.columns : []));
  const scan: Scan = { kind: 'scan', columns: [...new Map(all.map((one) => [one.name, one])).values()] };

  /** Only filters pass a scan's columns on. */
  function sharedUnder(relation: Relation): Rearranged | undefined {
    if (relation.kind === 'scan') {
      const places = new Map(relation.columns.map(({ name }, index) => [name, index]));
      return { relation: scan, former: scan.columns.map(({ name }) => places.get(name)) };
    }
    const input = relation.kind === 'filter' ? sharedUnder(relation.input) : undefined;
    return input && { relation: over(relation, input), former: input.former };
  }

  function shared(relation: Relation): Relation {
    const input = 'input' in relation ? sharedUnder(relation.input) : undefined;
    return input ? over(relation, input) : withInputs(relation, shared);
  }
  return roots.map(shared);
}

/** Equal relations become one, such as those of a WITH that is named twice. */
export function shareEqualParts(roots: readonly Relation[]): Relation[] {
  const known: Relation[] = [];
  function shared(own: Relation): Relation {
    const relation = withInputs(own, shared);
    const [input] = inputsOf(relation);
    const equal = known.find((other) => inputsOf(other)[0] === input && isSame(relation, other));
    return equal ?? (known[known.push(relation) - 1] as Relation);
  }
  return roots.map(shared);
}

/** Groupings of the same rows by the same keys share one table, so that a row costs one look-up for them all. */
export function shareAggregates(roots: readonly Relation[]): Relation[] {
  const groupings = [...relationsOf(roots)].filter((relation) => relation.kind === 'aggregate');
  const tables = new Map<Relation, Over<Aggregation>>();
  const done = new Map<Relation, Relation>();

  function fromSharedTable(own: Over<Aggregation>): Relation | undefined {
    const sharers = groupings.filter(({ input, keys }) => input === own.input && isSame(keys, own.keys));
    if (sharers.length < 2) return undefined;
    const table = tables.getOrInsertComputed(sharers[0] as Relation, () => ({
      ...own,
      input: shared(own.input),
      aggregates: sharers
        .flatMap(({ aggregates }) => aggregates)
        .filter((one, at, all) => all.findIndex((other) => isSame(one, other)) === at),
      ordered: sharers.some(({ ordered }) => ordered),
    }));
    const resultOf = (wanted: Aggregate) =>
      column(own.keys.length + table.aggregates.findIndex((other) => isSame(wanted, other)), aggregateType(wanted));
    const keys = own.keys.map(({ type }, index) => column(index, type));
    return { kind: 'project', expressions: [...keys, ...own.aggregates.map(resultOf)], input: table };
  }

  function shared(relation: Relation): Relation {
    return done.getOrInsertComputed(
      relation,
      () => (relation.kind === 'aggregate' && fromSharedTable(relation)) || withInputs(relation, shared),
    );
  }
  return roots.map(shared);
}
