// Turns syntax into typed expressions. Aggregates are collected on the way, and a placeholder stands for each.

import { UsageError } from '../../base/errors.ts';
import { nearest } from '../../base/nearest.ts';
import { call } from '../../functions/table.ts';
import { choice, column, constant, type Expression } from '../../plan/expression.ts';
import { type Aggregate, aggregateType } from '../../plan/relation.ts';
import type { Settings } from '../../plan/settings.ts';
import type { ValueType } from '../../plan/values.ts';
import { MAX_PLANNED_NESTING } from '../parse/limits.ts';
import { numberConstant } from '../parse/number-literal.ts';
import { fail, type Place, quote, within } from '../parse/place.ts';
import type { Arithmetic, Call, Case, Name, Node } from '../parse/syntax.ts';
import { AGGREGATE_NAMES, callAggregate } from './aggregates.ts';
import { arithmetic, negate } from './arithmetic.ts';
import { isNull, NULL, not, variadic } from './build.ts';
import { lengthOf, monthBucket, type Steps, shift, stepsOf, stepsOfText } from './calendar.ts';
import { callFunction, expectArguments, functionNames, isFunction } from './calls.ts';
import { cast } from './cast.ts';
import { convert } from './convert.ts';
import { Facts } from './facts.ts';
import { Comparisons } from './levels.ts';
import { Names } from './names.ts';
import { like } from './predicates.ts';
import type { Table } from './table.ts';
import { unify } from './unify.ts';

/** A clause's own reading of a node, which wins over the usual one. */
export type Override = (node: Node) => Expression | undefined;

/** Binds the expressions of one SELECT. A name is a column if it can be, and else an alias. */
export class Binder {
  readonly table: Table;
  readonly settings: Settings;
  readonly facts = new Facts();
  readonly aliases = new Names<Expression>();
  /** The placeholder of the aggregate at position `n` is the column `-1 - n`. */
  readonly aggregates: Aggregate[] = [];
  /** Where each column was last named outside an aggregate, for the error about columns that are not grouped. */
  readonly mentions = new Map<number, Place>();
  private readonly placeholders = new Map<string, Expression>();
  private readonly bound = new Map<Node, Expression>();
  private readonly boundWithOverride = new Map<Node, Expression>();
  private readonly comparisons: Comparisons;
  private override: Override | undefined;
  private inAggregate = false;

  constructor(table: Table, settings: Settings) {
    this.table = table;
    this.settings = settings;
    this.comparisons = new Comparisons(table, settings);
  }

  readonly bind = (node: Node): Expression => {
    const bound = this.override === undefined ? this.bound : this.boundWithOverride;
    const known = bound.get(node);
    if (known !== undefined) return known;
    const expression = this.override?.(node) ?? within(node.place, () => this.build(node));
    if (this.facts.of(expression).height > MAX_PLANNED_NESTING) {
      fail(node.place, `With its aliases written out, this nests deeper than ${MAX_PLANNED_NESTING} steps.`);
    }
    bound.set(node, expression);
    return expression;
  };

  bindAs(type: ValueType, node: Node): Expression {
    return within(node.place, () => convert(this.bind(node), type, this.settings));
  }

  /** Runs `work` with this SELECT's one override, or with none. */
  overriding<Result>(override: Override | undefined, work: () => Result): Result {
    const outer = this.override;
    this.override = override;
    try {
      return work();
    } finally {
      this.override = outer;
    }
  }

  /** Passes an expression that must hold no aggregate. */
  perRow(expression: Expression, place: Place, message: string): Expression {
    return this.facts.of(expression).readsAggregates ? fail(place, message) : expression;
  }

  private build(node: Node): Expression {
    const { bind, settings, comparisons } = this;
    const steps = stepsOf(node, bind, settings);
    if (steps !== undefined) return lengthOf(steps, settings);
    switch (node.kind) {
      case 'literal':
        return constant(node.value, typeof node.value === 'boolean' ? 'boolean' : 'text');
      case 'number':
        return numberConstant(node.digits) as Expression;
      case 'name':
        return this.buildName(node);
      case 'interval':
        throw new Error('An interval always has steps');
      case 'not':
        return not(this.bindAs('boolean', node.operand));
      case 'negate':
        return negate(bind(node.operand), settings);
      case 'isNull':
        return isNull(bind(node.operand));
      case 'and':
      case 'or':
        return variadic(
          node.kind,
          node.operands.map((operand) => this.bindAs('boolean', operand)),
        );
      case 'comparison':
        return comparisons.compare(node.operator, bind(node.left), bind(node.right));
      case 'same':
        return comparisons.same(bind(node.left), bind(node.right));
      case 'arithmetic':
        return this.buildArithmetic(node.operator, node.left, node.right);
      case 'concatenate':
        return call('concat_operator', this.bindAs('text', node.left), this.bindAs('text', node.right));
      case 'in':
        return comparisons.isIn(bind(node.operand), node.list.map(bind));
      case 'between': {
        const value = bind(node.operand);
        const above = comparisons.compare('>=', value, bind(node.low));
        return variadic('and', [above, comparisons.compare('<=', value, bind(node.high))]);
      }
      case 'like':
      case 'ilike':
        return like(node.kind, [node.operand, node.pattern, node.escape ?? []].flat().map(bind), settings);
      case 'case':
        return this.buildCase(node);
      case 'cast':
        return cast(node, bind(node.operand), settings);
      case 'call':
        return AGGREGATE_NAMES.includes(node.name) ? this.buildAggregate(node) : this.buildCall(node);
    }
  }

  private buildName(node: Name & Node): Expression {
    const name = node.parts.join('.');
    const found =
      this.table.find(node) ??
      this.aliases.find(name) ??
      this.clock(name) ??
      this.table.admit(node, node.place, this.aliases);
    if (found.kind === 'column' && !this.inAggregate) this.mentions.set(found.index, node.place);
    return found;
  }

  private clock(name: string): Expression | undefined {
    const now = constant(this.settings.now, 'time');
    if (name.toLowerCase() === 'current_timestamp') return now;
    return name.toLowerCase() === 'current_date' ? convert(now, 'date', this.settings) : undefined;
  }

  private buildArithmetic(operator: Arithmetic, left: Node, right: Node): Expression {
    if (operator === '+' || operator === '-') {
      const after = this.steps(right);
      if (after !== undefined) return shift(this.bind(left), operator, after, this.settings);
      const before = operator === '+' ? this.steps(left) : undefined;
      if (before !== undefined) return shift(this.bind(right), operator, before, this.settings);
    }
    return arithmetic(operator, this.bind(left), this.bind(right), this.settings);
  }

  private steps(node: Node): Steps | undefined {
    return stepsOf(node, this.bind, this.settings) ?? stepsOfText(node);
  }

  private buildCase({ subject, branches, otherwise }: Case): Expression {
    const conditions = branches.map(({ when }) =>
      subject === undefined
        ? this.bindAs('boolean', when)
        : within(when.place, () => this.comparisons.compare('=', this.bind(subject), this.bind(when))),
    );
    const given = [...branches.map(({ result }) => this.bind(result)), otherwise ? this.bind(otherwise) : NULL];
    const results = unify(given, this.settings);
    const typed = conditions.map((when, at) => ({ when, result: results[at] as Expression }));
    return choice(typed, results.at(-1) as Expression);
  }

  private buildCall({ name, args, distinct, filter, place }: Call & Node): Expression {
    if (name !== 'date_add' && !isFunction(name)) {
      const meant = nearest(name, [...AGGREGATE_NAMES, ...functionNames()]);
      const hint = meant === undefined ? 'docs/functions.md lists them all.' : `Did you mean ${meant}?`;
      fail({ ...place, end: place.start + name.length }, `Unknown function ${quote(name)}. ${hint}`);
    }
    if (distinct || filter) throw new UsageError(`${name} is no aggregate, so it takes no DISTINCT or FILTER.`);
    const [first, ...rest] = args;
    if (name === 'date_add') {
      expectArguments(name, args.length, 2);
      return this.buildArithmetic('+', first as Node, rest[0] as Node);
    }
    const width = name === 'time_bucket' && first !== undefined ? this.steps(first) : undefined;
    const months = width && monthBucket(width, rest.map(this.bind), this.settings);
    return months ?? callFunction(name, args.map(this.bind), this.settings);
  }

  private buildAggregate({ name, args, distinct = false, filter }: Call): Expression {
    const perRow = (node: Node, expression: Expression) =>
      this.perRow(expression, node.place, 'An aggregate cannot hold another one. Use a subquery in FROM.');
    const outer = this.inAggregate;
    this.inAggregate = true;
    try {
      const bound = this.overriding(undefined, () => ({
        name,
        distinct,
        args: args.map((node) => perRow(node, this.bind(node))),
        filter: filter && perRow(filter, this.bindAs('boolean', filter)),
      }));
      return callAggregate(bound, (aggregate) => this.collect(aggregate), this.settings);
    } finally {
      this.inAggregate = outer;
    }
  }

  private collect(aggregate: Aggregate): Expression {
    const key = JSON.stringify({ ...aggregate, argument: this.facts.of(aggregate.argument).id });
    const placeholder =
      this.placeholders.get(key) ?? column(-this.aggregates.push(aggregate), aggregateType(aggregate));
    this.placeholders.set(key, placeholder);
    return placeholder;
  }
}
