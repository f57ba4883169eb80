// Turns a plan's expressions into nodes. Projections vanish here: a later stage's columns are the earlier one's nodes.

import type { ComputedOverload } from '../../functions/definition.ts';
import { functions } from '../../functions/table.ts';
import { keepCell } from '../../kernel/cells.ts';
import type { Kernel } from '../../kernel/kernel.ts';
import type { Expression } from '../../plan/expression.ts';
import type { Settings } from '../../plan/settings.ts';
import type { ValueType } from '../../plan/values.ts';
import type { Arguments, Node } from '../batch.ts';
import { type Callee, callFunction } from './call-function.ts';
import { commonBasis, Dictionaries } from './dictionaries.ts';
import type { Dictionary } from './dictionary.ts';
import { chooseBranch, LAZY_OPERATIONS, OPERATIONS } from './operations.ts';
import { RUNNING_OPERATIONS } from './running-operations.ts';
import { TIME_OPERATIONS } from './time-operations.ts';

/** The node behind each `column` expression. */
type Scope = (index: number, type: ValueType) => Node;

type Call = Extract<Expression, { kind: 'call' }>;

/** How a node differs from a plain function of its parts. */
interface Traits {
  readonly isSource?: boolean;
  readonly strictParts?: number | undefined;
  /** Whether it rests on more than its parts, or tells the run of each row. */
  readonly isImpure?: boolean;
  /** Where it is computed once for each distinct row of its keys, their dictionary. */
  readonly dictionary?: Dictionary;
}

export class Compiler {
  private readonly kernel: Kernel;
  private readonly settings: Settings;
  readonly dictionaries: Dictionaries;
  private readonly nodes = new Map<string, Node>();
  /** A number for each constant, since a key with a long text in it would be another copy of that. */
  private readonly constants = new Map<unknown, number>();
  private preparations: Promise<void>[] = [];

  constructor(kernel: Kernel, settings: Settings, dictionaryBytes: number) {
    this.kernel = kernel;
    this.settings = settings;
    this.dictionaries = new Dictionaries(kernel, dictionaryBytes);
  }

  get nodeCount(): number {
    return this.nodes.size;
  }

  /** A column of whatever source the batch has. */
  sourceColumn(index: number, type: ValueType): Node {
    return this.node(`source ${index}`, type, [], () => (batch) => batch.source.column(index), {
      isSource: true,
      isImpure: true,
    });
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
        if (operation === 'remembered') return this.remembered(args as [Node, ...Node[]]);
        const run = OPERATIONS[operation];
        return this.node(
          operation,
          type,
          args,
          () => (batch) => run(batch, args as readonly Node[] as Arguments, type, this.settings),
          {
            strictParts: LAZY_OPERATIONS.has(operation) ? 1 : undefined,
            isImpure: type === 'time' || operation in TIME_OPERATIONS || operation in RUNNING_OPERATIONS,
          },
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
          { strictParts: 1 },
        );
      }
      case 'call': {
        const args = expression.args.map(compile);
        const dictionary = this.dictionaries.of(args.filter(({ isConstant }) => !isConstant));
        dictionary.mayRest = false;
        const make = () => this.caller(expression, args);
        return this.node(`${expression.name} ${expression.overload}`, type, args, make, { dictionary });
      }
    }
  }

  private remembered([value, ...keys]: readonly [Node, ...Node[]]): Node {
    const traits = { strictParts: keys.length, dictionary: this.dictionaries.of(keys) };
    return this.node('remembered', value.type, [...keys, value], () => (batch) => batch.column(value), traits);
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
    return (batch) => callFunction(callee, batch);
  }

  private node(
    what: string,
    type: ValueType,
    parts: readonly Node[],
    make: () => Node['compute'],
    traits: Traits = {},
  ): Node {
    return this.nodes.getOrInsertComputed(`${type} ${parts.map(({ id }) => id)} ${what}`, () => {
      const { isSource, isImpure, dictionary, strictParts = parts.length } = traits;
      const basis = isImpure ? undefined : commonBasis(parts);
      const isConstant = !isImpure && parts.every((part) => part.isConstant);
      const own = { type, compute: make() };
      const compute = dictionary
        ? this.dictionaries.byCodes({ type, compute: (batch) => dictionary.evaluate(own, batch) }, basis?.basis)
        : this.dictionaries.byCodes(own, basis);
      const node = { id: this.nodes.size, type, isSource, isConstant, parts, strictParts, basis, compute };
      if (dictionary) this.dictionaries.remembering.set(node, dictionary);
      return node;
    });
  }
}
