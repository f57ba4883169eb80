// One thread's dictionaries, and the choice of the one on whose codes a node can be computed.

import type { Kernel } from '../../kernel/kernel.ts';
import type { Batch, Node } from '../batch.ts';
import { type Dependent, Dictionary } from './dictionary.ts';
import { DictionaryBudget } from './dictionary-budget.ts';

/** How far below a node a coded one is looked for. */
const MOST_STEPS = 16;

/** The nearest node whose value alone settles those of all of these. It may be one of them. */
export function commonBasis(nodes: readonly Node[]): Node | undefined {
  const [first, ...others] = nodes.filter(({ isConstant }) => !isConstant);
  let common = first;
  for (let other of others as (Node | undefined)[]) {
    // A node is made after its parts.
    while (common && other && common !== other) {
      if (common.id > other.id) common = common.basis;
      else other = other.basis;
    }
    if (!other) return undefined;
  }
  return common;
}

export class Dictionaries {
  readonly budget: DictionaryBudget;
  /** The nodes that are always computed on codes, each with the dictionary of its arguments. */
  readonly remembering = new Map<Node, Dictionary>();
  private readonly kernel: Kernel;
  /** By the ids of their keys. */
  private readonly byKeys = new Map<string, Dictionary>();

  constructor(kernel: Kernel, bytes: number) {
    this.kernel = kernel;
    this.budget = new DictionaryBudget(bytes);
  }

  of(keys: readonly Node[]): Dictionary {
    return this.byKeys.getOrInsertComputed(
      keys.map(({ id }) => id).join(),
      () => new Dictionary(this.kernel, keys, this.budget),
    );
  }

  existing(key: Node): Dictionary | undefined {
    return this.byKeys.get(String(key.id));
  }

  /** The dictionary of this node, or of one that settles it, whose codes the batch has already. */
  coding(batch: Batch, basis: Node | undefined): Dictionary | undefined {
    if (this.byKeys.size === 0 || batch.isDistinct) return undefined;
    for (let [node, steps] = [basis, 0]; node && steps < MOST_STEPS; node = node.basis, steps++) {
      const dictionary = this.existing(node);
      if (dictionary && batch.has(dictionary)) return dictionary;
    }
    return undefined;
  }

  /** Computes on codes where the batch has some that will do, and otherwise on each row. */
  byCodes(dependent: Dependent, basis: Node | undefined): Node['compute'] {
    if (!basis) return dependent.compute;
    return (batch) => this.coding(batch, basis)?.evaluate(dependent, batch) ?? dependent.compute(batch);
  }
}
