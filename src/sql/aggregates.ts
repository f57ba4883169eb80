// SQL's aggregate functions in terms of the plan's few.

import { UsageError } from '../plan/errors.ts';
import { constant, type Expression } from '../plan/expression.ts';
import type { Aggregate } from '../plan/plan.ts';
import type { Settings } from '../plan/settings.ts';
import { isNumeric, isText, type ValueType } from '../plan/values.ts';
import { arithmetic, asNumber } from './arithmetic.ts';
import { isNullConstant, literalNumber, onlyIf, retype } from './build.ts';
import { expectArguments } from './calls.ts';
import { convert, describe } from './convert.ts';

export const AGGREGATE_NAMES: readonly string[] = [
  ...['count', 'count_if', 'sum', 'min', 'max', 'avg', 'mean', 'bool_and', 'bool_or'],
  ...['median', 'quantile', 'quantile_disc', 'quantile_cont'],
];

interface AggregateCall {
  readonly name: string;
  readonly args: readonly Expression[];
  readonly distinct: boolean;
  readonly filter?: Expression;
}

/** Asks for an aggregate, and gives an expression that stands for its result. */
type Collect = (aggregate: Aggregate) => Expression;

export function aggregateType({ kind, argument }: Aggregate): ValueType {
  return kind === 'count' || kind === 'countDistinct' ? 'integer' : argument.type;
}

export function callAggregate(call: AggregateCall, collect: Collect, settings: Settings): Expression {
  const { name, args, distinct, filter } = call;
  if (name !== 'count' || args.length > 0) expectArguments(name, args.length, name.startsWith('quantile') ? 2 : 1);
  if (distinct && !['count', 'min', 'max', 'bool_and', 'bool_or'].includes(name)) {
    throw new UsageError(`${name}(DISTINCT x) is not supported. Take ${name}(x) FROM (SELECT DISTINCT x FROM log).`);
  }
  const [value = constant(1, 'integer'), fraction = constant(0.5, 'float')] = args;
  const { type } = value;

  // The filter goes around any conversion, so that a row which it leaves out cannot fail the run.
  const kept = (argument: Expression) => (filter === undefined ? argument : onlyIf(filter, argument));
  const plain = (kind: Exclude<Aggregate, { fraction: number }>['kind'], argument: Expression) =>
    collect({ kind, argument: kept(argument) });
  const quantile = (kind: 'quantileDiscrete' | 'quantileContinuous', argument: Expression) =>
    collect({ kind, argument: kept(argument), fraction: fractionOf(fraction) });
  const as = (wanted: ValueType, argument = value) => convert(argument, wanted, settings);
  const ordered = () => (type === 'loose' ? as('number') : value);
  const refuse = (): never => {
    throw new UsageError(`${name} does not work on ${describe(type)}.`);
  };

  const continuous = (): Expression => {
    if (isNumeric(type) || isText(type)) return quantile('quantileContinuous', as('float'));
    if (type === 'boolean') return refuse();
    const held = type === 'date' ? as('time') : value;
    return retype(as('integer', quantile('quantileContinuous', as('float', retype(held, 'integer')))), held.type);
  };

  switch (name) {
    case 'count':
      return plain(distinct ? 'countDistinct' : 'count', value);
    case 'count_if':
      return plain('sum', as('integer', as('boolean')));
    case 'bool_and':
    case 'bool_or':
      return as('boolean', plain(name === 'bool_and' ? 'min' : 'max', as('integer', as('boolean'))));
    case 'min':
    case 'max':
      return plain(name, ordered());
    case 'sum':
      if (type === 'time' || type === 'date') refuse();
      return plain('sum', type === 'boolean' ? as('integer') : asNumber(value, settings));
    case 'avg':
    case 'mean': {
      if (type === 'time' || type === 'date') refuse();
      const term = type === 'interval' ? value : as('float');
      return arithmetic('/', plain('sum', term), plain('count', term), settings);
    }
    case 'median': {
      const interpolates = type !== 'boolean' && (type !== 'text' || isNullConstant(value));
      return interpolates ? continuous() : quantile('quantileDiscrete', value);
    }
    case 'quantile_cont':
      return continuous();
    default:
      return quantile('quantileDiscrete', ordered());
  }
}

function fractionOf(expression: Expression): number {
  const fraction = literalNumber(expression);
  if (fraction !== undefined && fraction >= 0 && fraction <= 1) return fraction;
  throw new UsageError('A quantile takes a constant from 0 to 1, such as 0.95.');
}
