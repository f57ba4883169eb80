import type { Expression } from '../plan/expression.ts';
import type { Settings } from '../plan/settings.ts';
import type { Value, ValueType } from '../plan/values.ts';
import type { Clock } from '../time/clock.ts';

/** Computes one value. It throws a `RunError` to fail the run, and the engine adds the place in the input. */
export type Implementation = (...values: never[]) => Value;

interface Signature {
  readonly parameters: readonly ValueType[];
  /** The type of any further arguments. */
  readonly rest?: ValueType;
  readonly returns: ValueType;
}

/** Plain TypeScript, which the engine calls once for each distinct set of arguments. Any NULL gives NULL. */
export interface ComputedOverload extends Signature {
  /** Runs once on each thread that needs the function: the place to load a library or compile a pattern. */
  prepare(settings: Settings, args: readonly Expression[], clock: Clock): Implementation | Promise<Implementation>;
}

/** Shorthand for other expressions, such as the kernel's operations. It throws a `UsageError` to refuse a call. */
export interface ExpandedOverload extends Signature {
  expand(args: readonly Expression[], settings: Settings): Expression;
}

export type Overload = ComputedOverload | ExpandedOverload;

/** Functions by their lower-case name. The planner takes the overload that needs the least conversion. */
export type FunctionTable = Readonly<Record<string, readonly Overload[]>>;
