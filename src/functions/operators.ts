// What the SQL planner needs for operators that the kernel does not have.

import { RunError } from '../base/errors.ts';
import type { Value, ValueType } from '../plan/values.ts';
import { type Integer, narrow } from '../time/calendar.ts';
import type { Overload } from './definition.ts';
import { computed, type Family, requireText } from './family.ts';

/** `x IN (…)` with a long list, which comes as a constant: a JSON array of the members as `String` writes them. */
function inList(type: ValueType): Overload {
  return {
    parameters: [type, 'text'],
    returns: 'boolean',
    prepare(_, [, list]) {
      const members = new Set<string>(JSON.parse(requireText(list, 'The list')));
      return (value: Value) => members.has(String(value));
    },
  };
}

/** `//` on values that are integers or floats one by one. */
function quotientOf(dividend: Integer, divisor: Integer): Value {
  if (Number(divisor) === 0) return null;
  const whole = (value: Integer) => typeof value === 'bigint' || Number.isSafeInteger(value);
  if (!whole(dividend) || !whole(divisor)) return Number(dividend) / Number(divisor);
  const quotient = BigInt(dividend) / BigInt(divisor);
  if (BigInt.asIntN(64, quotient) !== quotient)
    throw new RunError(`${dividend} // ${divisor} does not fit in 64 bits.`);
  return narrow(quotient);
}

export const operatorFunctions: Family = {
  $in_list: [inList('text'), inList('integer'), inList('number'), inList('float')],
  $quotient: [computed(['number', 'number'], 'number', quotientOf)],
};
