// What the pipelines of one stage have in common, and so should do once, beforehand, on all of a batch's rows.

import { isText } from '../../plan/values.ts';
import type { Batch, Node } from '../batch.ts';
import type { Dictionaries } from './dictionaries.ts';

/** What a pipeline asks of a batch. */
export interface Demand {
  /** The nodes that it computes for every row, and those that it may compute for some. */
  readonly always: readonly Node[];
  readonly sometimes: readonly Node[];
  /** What settles the group that it puts a row in. */
  readonly groupedBy: Node | undefined;
}

function reachable(roots: readonly Node[], partsOf: (node: Node) => readonly Node[]): Set<Node> {
  const found = new Set(roots);
  for (const node of found) for (const part of partsOf(node)) found.add(part);
  return found;
}

/** Every row needs these, but a selection of the rows may ask first, and those rows would then be done twice. */
function wantedTwice(demands: readonly Demand[], always: ReadonlySet<Node>): Node[] {
  const asked = [
    ...demands.flatMap(({ sometimes }) => sometimes),
    ...always.values().flatMap(({ parts, strictParts }) => parts.slice(strictParts)),
  ];
  const reached = reachable(asked, (node) => (always.has(node) ? [] : node.parts));
  return [...reached].filter((node) => always.has(node) && node.parts.length > 0 && !node.isConstant);
}

/** The texts that one grouping hashes for every row, and another grouping or a function would hash again. */
function hashedTwice(demands: readonly Demand[], dictionaries: Dictionaries): Node[] {
  const keys = demands.flatMap(({ groupedBy, always }) => (groupedBy && always.includes(groupedBy) ? groupedBy : []));
  const groupingsBy = (key: Node) => demands.filter(({ groupedBy }) => groupedBy === key).length;
  return keys.filter((key) => isText(key.type) && (groupingsBy(key) > 1 || dictionaries.existing(key)));
}

/** Gives the function that does the shared work on a batch. Its parts then take their cells and codes from it. */
export function sharedWork(demands: readonly Demand[], dictionaries: Dictionaries): (batch: Batch) => void {
  const always = reachable(
    demands.flatMap((demand) => demand.always),
    ({ parts, strictParts }) => parts.slice(0, strictParts),
  );
  const coded = new Map(hashedTwice(demands, dictionaries).map((key) => [key, dictionaries.of([key])]));
  // By their ids, each comes after its parts.
  const nodes = [...new Set([...wantedTwice(demands, always), ...coded.keys()])].sort(
    (one, other) => one.id - other.id,
  );
  return (batch) => {
    for (const node of nodes) {
      batch.column(node);
      const dictionary = coded.get(node);
      if (dictionary && !dictionary.seldomRepeats) batch.codes(dictionary);
    }
  };
}
