// SQL's aggregate functions in terms of the plan's few.

import { UsageError } from '../../base/errors.ts';
import { call } from '../../functions/table.ts';
import { constant, type Expression } from '../../plan/expression.ts';
import type { Aggregate } from '../../plan/relation.ts';
import type { Settings } from '../../plan/settings.ts';
import { isNumeric, isText, type ValueType } from '../../plan/values.ts';
import { arithmetic, asNumber } from './arithmetic.ts';
import { blankAsNull, isNull, isNullConstant, literalNumber, not, nullIf, onlyIf, retype, variadic } from './build.ts';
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

export function callAggregate(given: AggregateCall, collect: Collect, settings: Settings): Expression {
  const { name, args, distinct, filter } = given;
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
  const tryNumber = (argument: Expression) => convert(argument, 'float', settings, true);
  const refuse = (): never => {
    throw new UsageError(`${name} does not work on ${describe(type)}.`);
  };

  const continuous = (): Expression => {
    if (isNumeric(type) || isText(type)) return quantile('quantileContinuous', as('float'));
    if (type === 'boolean') return refuse();
    const held = type === 'date' ? as('time') : value;
    return retype(as('integer', quantile('quantileContinuous', as('float', retype(held, 'integer')))), held.type);
  };

  // Numbers are interpolated and other texts are not, so each kind is kept apart.
  const looseMedian = (): Expression => {
    const ofNumbers = quantile('quantileContinuous', tryNumber(value));
    const ofTexts = quantile('quantileDiscrete', as('text', onlyIf(isNull(tryNumber(value)), blankAsNull(value))));
    return unlessMixed(name, ofNumbers, ofTexts, variadic('coalesce', [as('loose', ofNumbers), as('loose', ofTexts)]));
  };

  // Numbers sort before other text, so the first and the last value tell whether there are both.
  const looseQuantile = (): Expression => {
    const argument = kept(blankAsNull(value));
    const at = (share: number) => collect({ kind: 'quantileDiscrete', argument, fraction: share });
    const lastText = onlyIf(isNull(tryNumber(at(1))), as('text', at(1)));
    return unlessMixed(name, tryNumber(at(0)), lastText, at(fractionOf(fraction)));
  };

  switch (name) {
    case 'count':
      // Telling values apart needs no order, which text is spared.
      return distinct ? plain('countDistinct', type === 'loose' ? as('text') : value) : plain('count', value);
    case 'count_if':
      return plain('sum', as('integer', as('boolean')));
    case 'bool_and':
    case 'bool_or':
      return as('boolean', plain(name === 'bool_and' ? 'min' : 'max', as('integer', as('boolean'))));
    case 'min':
    case 'max':
      return plain(name, blankAsNull(value));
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
      if (type === 'loose') return looseMedian();
      const interpolates = type !== 'boolean' && (type !== 'text' || isNullConstant(value));
      return interpolates ? continuous() : quantile('quantileDiscrete', value);
    }
    case 'quantile_cont':
      return continuous();
    default:
      return type === 'loose' ? looseQuantile() : quantile('quantileDiscrete', value);
  }
}

/** Fails the run on a group that has both a `number` and another `text`. */
function unlessMixed(name: string, number: Expression, text: Expression, result: Expression): Expression {
  const start = constant(`${name} met numbers and other text (TRY_CAST(… AS DOUBLE) makes that NULL): `, 'text');
  const failure = call('error', call('concat_operator', start, text));
  return nullIf(variadic('and', [not(isNull(number)), not(isNull(text)), failure]), result);
}

function fractionOf(expression: Expression): number {
  const fraction = literalNumber(expression);
  if (fraction !== undefined && fraction >= 0 && fraction <= 1) return fraction;
  throw new UsageError('A quantile takes a constant from 0 to 1, such as 0.95.');
}
