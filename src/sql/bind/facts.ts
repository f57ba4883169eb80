import type { Expression } from '../../plan/expression.ts';
import { childrenOf } from '../../plan/walk.ts';

interface Fact {
  /** Equal for expressions of equal structure. */
  readonly id: number;
  readonly height: number;
  readonly readsRows: boolean;
  readonly readsAggregates: boolean;
}

/** What is known of the expressions of one SELECT. A column with a negative index stands for an aggregate. */
export class Facts {
  private readonly known = new Map<Expression, Fact>();
  private readonly ids = new Map<string, number>();

  of(node: Expression): Fact {
    const known = this.known.get(node);
    if (known !== undefined) return known;
    const children = childrenOf(node).map((child) => this.of(child));
    const key = `${node.kind} ${node.type} ${children.map(({ id }) => id)} ${detail(node)}`;
    const id = this.ids.get(key) ?? this.ids.size;
    const fact = {
      id,
      height: children.reduce((most, { height }) => Math.max(most, height), 0) + 1,
      readsRows: node.kind === 'column' ? node.index >= 0 : children.some(({ readsRows }) => readsRows),
      readsAggregates:
        node.kind === 'column' ? node.index < 0 : children.some(({ readsAggregates }) => readsAggregates),
    };
    this.ids.set(key, id);
    this.known.set(node, fact);
    return fact;
  }

  /** The expressions less those that repeat an earlier one. */
  unique(nodes: readonly Expression[]): Expression[] {
    return [...new Map(nodes.map((node) => [this.of(node).id, node])).values()];
  }
}

function detail(node: Expression): string {
  switch (node.kind) {
    case 'column':
      return `${node.index}`;
    case 'constant':
      return `${typeof node.value} ${Object.is(node.value, -0) ? '-0' : node.value}`;
    case 'operation':
      return node.operation;
    case 'call':
      return `${node.name} ${node.overload}`;
    case 'case':
      return '';
  }
}
