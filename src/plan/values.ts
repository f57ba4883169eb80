/**
 * The types of columns and expressions.
 *
 * - `number` is a 64-bit integer or a float, decided value by value: what text becomes when it is used as a number.
 * - `loose` is a value whose log declares no type for it, as in JSON and CSV. It keeps its text, and sorts as a number
 *   where it is one.
 * - `time` counts microseconds since 1970 in UTC, `date` counts days since then, and `interval` is microseconds.
 */
export type ValueType = 'boolean' | 'integer' | 'float' | 'number' | 'text' | 'loose' | 'time' | 'date' | 'interval';

/** A value in JavaScript. An integer is a `number` while that is exact, and a `bigint` beyond 2^53. */
export type Value = null | boolean | number | bigint | string;

export interface Column {
  readonly name: string;
  readonly type: ValueType;
}

export function isText(type: ValueType): boolean {
  return type === 'text' || type === 'loose';
}

/** Whether a value's cell only points to its bytes. Any other is whole in its eight. */
export function isSpan(type: ValueType): boolean {
  return isText(type) || type === 'number';
}

export function isNumeric(type: ValueType): boolean {
  return type === 'integer' || type === 'float' || type === 'number';
}
