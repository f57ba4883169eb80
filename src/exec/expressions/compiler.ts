// Turns a plan's expressions into nodes. Projections vanish here: a later stage's columns are the earlier one's nodes.

import type { ComputedOverload } from '../../functions/definition.ts';
import { functions } from '../../functions/table.ts';
import { keepCell } from '../../kernel/cells.ts';
import type { Kernel } from '../../kernel/kernel.ts';
import type { Expression, Operation } from '../../plan/expression.ts';
import type { Settings } from '../../plan/settings.ts';
import type { ValueType } from '../../plan/values.ts';
import type { Node } from '../batch.ts';
import { type Callee, callFunction } from './call-function.ts';
import { type Computation, Dictionary, DictionaryBudget } from './dictionary.ts';
import { type Arguments, chooseBranch, OPERATIONS } from './operations.ts';

/** The node behind each `column` expression. */
type Scope = (index: number, type: ValueType) => Node;

type Call = Extract<Expression, { kind: 'call' }>;

export class Compiler {
  private readonly kernel: Kernel;
  private readonly settings: Settings;
  readonly budget: DictionaryBudget;
  private readonly nodes = new Map<string, Node>();
  /** A number for each constant, since a key with a long text in it would be another copy of that. */
  private readonly constants = new Map<unknown, number>();
  private preparations: Promise<void>[] = [];

  constructor(kernel: Kernel, settings: Settings, dictionaryBytes: number) {
    this.kernel = kernel;
    this.settings = settings;
    this.budget = new DictionaryBudget(dictionaryBytes);
  }

  get nodeCount(): number {
    return this.nodes.size;
  }

  /** A column of whatever source the batch has. */
  sourceColumn(index: number, type: ValueType): Node {
    return this.node(`source ${index}`, type, [], () => (batch) => batch.source.column(index), true);
  }

  /** Gives a function that compiles expressions over one scope. Nodes may be used once `ready` has settled. */
  over(scope: Scope): (expression: Expression) => Node {
    const compiled = new Map<Expression, Node>();
    const compile = (expression: Expression): Node => {
      const node = compiled.get(expression) ?? this.build(expression, scope, compile);
      compiled.set(expression, node);
      return node;
    };
    return compile;
  }

  /** Compiles expressions over a scanner's fields, and lists the fields that they use. */
  overSource(expressions: readonly Expression[]): { nodes: Node[]; fields: Set<number> } {
    const fields = new Set<number>();
    const compile = this.over((index, type) => {
      fields.add(index);
      return this.sourceColumn(index, type);
    });
    return { nodes: expressions.map(compile), fields };
  }

  async ready(): Promise<void> {
    await Promise.all(this.preparations.splice(0));
  }

  private build(expression: Expression, scope: Scope, compile: (part: Expression) => Node): Node {
    const { type } = expression;
    switch (expression.kind) {
      case 'column':
        return scope(expression.index, type);
      case 'constant':
        return this.node(
          `constant ${this.constants.getOrInsert(expression.value, this.constants.size)}`,
          type,
          [],
          () => {
            const cell = keepCell(this.kernel, type, expression.value);
            return (batch) => batch.kernel.call.repeatCell(cell, batch.rows);
          },
        );
      case 'operation': {
        const args = expression.args.map(compile);
        const { operation } = expression;
        return this.node(operation, type, args, () =>
          this.operator(operation, type, args as readonly Node[] as Arguments),
        );
      }
      case 'case': {
        const branches = expression.branches.map(({ when, result }) => [compile(when), compile(result)] as const);
        const otherwise = compile(expression.otherwise);
        return this.node(
          'case',
          type,
          [...branches.flat(), otherwise],
          () => (batch) => chooseBranch(batch, branches, otherwise),
        );
      }
      case 'call': {
        const args = expression.args.map(compile);
        return this.node(`${expression.name} ${expression.overload}`, type, args, () => this.caller(expression, args));
      }
    }
  }

  private operator(operation: Operation, type: ValueType, args: Arguments): Node['compute'] {
    if (operation !== 'remembered') return (batch) => OPERATIONS[operation](batch, args, type, this.settings);
    const [value, ...keys] = args;
    return this.remembering({ returns: type, keys, compute: (batch) => batch.column(value), mayBeCheap: true });
  }

  private caller(call: Call, args: readonly Node[]): Node['compute'] {
    const overload = functions[call.name]?.[call.overload] as ComputedOverload;
    const constants = call.args.map((argument) => (argument.kind === 'constant' ? argument.value : undefined));
    let callee: Callee;
    const prepare = async () => {
      const implementation = await overload.prepare(this.settings, call.args, this.kernel.clock);
      callee = { implementation, returns: call.type, args, constants };
    };
    this.preparations.push(prepare());
    const keys = args.filter((_node, index) => constants[index] === undefined);
    return this.remembering({
      returns: call.type,
      keys,
      compute: (batch) => callFunction(callee, batch),
      mayBeCheap: false,
    });
  }

  private remembering(computation: Computation): Node['compute'] {
    const dictionary = new Dictionary(this.kernel, computation, this.budget);
    return (batch) => dictionary.lookUp(batch);
  }

  private node(
    what: string,
    type: ValueType,
    parts: readonly Node[],
    make: () => Node['compute'],
    isSource = false,
  ): Node {
    const key = `${type} ${parts.map(({ id }) => id)} ${what}`;
    const node = this.nodes.get(key) ?? { id: this.nodes.size, type, isSource, compute: make() };
    this.nodes.set(key, node);
    return node;
  }
}
