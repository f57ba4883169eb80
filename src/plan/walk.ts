// Expressions share nodes, so every walk here visits a node once, however many paths lead to it.

import type { Expression } from './expression.ts';

export function childrenOf(expression: Expression): readonly Expression[] {
  if (expression.kind === 'case') {
    return [...expression.branches.flatMap(({ when, result }) => [when, result]), expression.otherwise];
  }
  return 'args' in expression ? expression.args : [];
}

export function nodesOf(roots: readonly Expression[]): Set<Expression> {
  const nodes = new Set(roots);
  for (const node of nodes) for (const child of childrenOf(node)) nodes.add(child);
  return nodes;
}

/** The columns that the expressions read. */
export function columnsRead(roots: readonly Expression[]): number[] {
  return [...nodesOf(roots)].flatMap((node) => (node.kind === 'column' ? node.index : []));
}

/** A function that copies expressions, putting what `replace` gives in the place of the outermost nodes it takes. */
export function rewriter(replace: (node: Expression) => Expression | undefined): (root: Expression) => Expression {
  const done = new Map<Expression, Expression>();
  const copy = (node: Expression): Expression => {
    if (node.kind !== 'case') return 'args' in node ? { ...node, args: node.args.map(rewrite) } : node;
    const branches = node.branches.map(({ when, result }) => ({ when: rewrite(when), result: rewrite(result) }));
    return { ...node, branches, otherwise: rewrite(node.otherwise) };
  };
  const rewrite = (node: Expression): Expression => {
    const result = done.get(node) ?? replace(node) ?? copy(node);
    done.set(node, result);
    return result;
  };
  return rewrite;
}

/** The same, with an expression in the place of each column. */
export function substituter(columns: readonly (Expression | undefined)[]): (root: Expression) => Expression {
  return rewriter((node) => (node.kind === 'column' ? columns[node.index] : undefined));
}

/** All the objects that some plain data, such as a plan, is made of. */
export function partsOf(data: object): Set<Record<string, unknown>> {
  const parts = new Set([data as Record<string, unknown>]);
  for (const part of parts) {
    for (const inner of Object.values(part))
      if (typeof inner === 'object' && inner !== null && !ArrayBuffer.isView(inner)) parts.add(inner as typeof part);
  }
  return parts;
}

/** The names of the functions that those parts call. */
export function functionsIn(parts: ReturnType<typeof partsOf>): Set<unknown> {
  return new Set(parts.values().flatMap(({ kind, name }) => (kind === 'call' ? [name] : [])));
}
