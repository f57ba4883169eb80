// A family is one file's worth of functions. These helpers keep each definition to a line or a few.

import { RunError, UsageError } from '../base/errors.ts';
import { constant, type Expression, type Operation, operation } from '../plan/expression.ts';
import type { Settings } from '../plan/settings.ts';
import type { ValueType } from '../plan/values.ts';
import type { ComputedOverload, ExpandedOverload, Implementation, Overload } from './definition.ts';

/** Builds the call of an overload's own implementation. */
type Compute = (...args: Expression[]) => Expression;

/** A computed overload with a step at plan time, which checks constant arguments or hands work to the kernel. */
export interface PlannedOverload extends ComputedOverload {
  plan(args: readonly Expression[], compute: Compute): Expression;
}

export type Family = Readonly<Record<string, readonly (Overload | PlannedOverload)[]>>;

export function computed(
  parameters: readonly ValueType[],
  returns: ValueType,
  implementation: Implementation,
): ComputedOverload {
  return { parameters, returns, prepare: () => implementation };
}

export function expanded<const Types extends readonly ValueType[]>(
  parameters: Types,
  returns: ValueType,
  expand: (args: { [Index in keyof Types]: Expression }, settings: Settings) => Expression,
): ExpandedOverload {
  return { parameters, returns, expand: expand as ExpandedOverload['expand'] };
}

/** A function that is one of the kernel's operations. */
export function inKernel(name: Operation, parameters: readonly ValueType[], returns: ValueType): ExpandedOverload {
  return expanded(parameters, returns, (args) => operation(name, returns, ...args));
}

export function text(value: string): Expression {
  return constant(value, 'text');
}

export function integer(value: number): Expression {
  return constant(value, 'integer');
}

/** The text of an argument that is a constant and not NULL. */
export function constantText(argument: Expression | undefined): string | undefined {
  return argument?.kind === 'constant' && typeof argument.value === 'string' ? argument.value : undefined;
}

/** The text of an argument that the plan depends on. `what` names it for the error. */
export function requireText(argument: Expression | undefined, what: string): string {
  const value = constantText(argument);
  if (value === undefined) throw new UsageError(`${what} must be a text constant.`);
  return value;
}

const MOST_COMPILED = 1000;

/**
 * Compiles each distinct pattern once while rows are read. A constant pattern was checked at plan time, so one that
 * is refused here came from the log, and it is the run that fails.
 */
export function compiledOnce<Compiled>(compile: (pattern: string) => Compiled): (pattern: string) => Compiled {
  const known = new Map<string, Compiled>();
  return (pattern) => {
    let compiled = known.get(pattern);
    if (compiled !== undefined) return compiled;
    try {
      compiled = compile(pattern);
    } catch (error) {
      throw error instanceof UsageError ? new RunError(error.message) : error;
    }
    if (known.size >= MOST_COMPILED) known.clear();
    known.set(pattern, compiled);
    return compiled;
  };
}

/**
 * An overload of a text and a pattern for it. `compile` gets the pattern and all arguments, throws a `UsageError` to
 * refuse them, and gives the function to apply to the text and any further values.
 */
export function patterned(
  parameters: readonly ValueType[],
  returns: ValueType,
  compile: (
    pattern: string,
    args: readonly Expression[],
  ) => (value: string, ...more: never[]) => ReturnType<Implementation>,
): PlannedOverload {
  return {
    parameters,
    returns,
    plan(args, compute) {
      const pattern = constantText(args[1]);
      if (pattern !== undefined) compile(pattern, args);
      return compute(...args);
    },
    prepare(_settings, args) {
      const compiled = compiledOnce((pattern) => compile(pattern, args));
      return (value: string, pattern: string, ...more: never[]) => compiled(pattern)(value, ...more);
    },
  };
}
