import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { decode, encode } from '../../src/runners/cluster/wire.ts';

const crossed = (value) => decode(encode(value));

test('any plain value crosses as it does between threads', () => {
  const kinds = { withBigInt: true, withDate: true, withMap: true, withSet: true, withTypedArray: true };
  fc.assert(
    fc.property(fc.anything({ ...kinds, stringUnit: 'binary' }), (value) => {
      expect(crossed(value)).toEqual(structuredClone(value));
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('what JSON alone would bend arrives exactly', () => {
  const scalars = [undefined, null, Number.NaN, Infinity, -Infinity, -0, 2n ** 64n + 1n, '\ud800', 'a\udfff\0'];
  const value = {
    scalars,
    absent: undefined,
    '\udc00': new Map(scalars.map((scalar, index) => [index, scalar])),
    lookalikes: [[0], ['bigint', '1'], ['undefined', 'undefined']],
    arrays: [Float64Array.of(-0, Number.NaN), BigInt64Array.of(-1n), Uint8Array.of(0, 255, 7).subarray(1), /a/giu],
  };
  expect(crossed(value)).toStrictEqual(value);
  expect(Object.entries(crossed(JSON.parse('{"__proto__":{"a":1}}')))).toEqual([['__proto__', { a: 1 }]]);
});

test('shared parts stay shared, at any depth', () => {
  let expression = { column: 'bytes' };
  for (let depth = 0; depth < 20_000; depth++) expression = { left: expression, right: expression };
  const { left, right } = crossed(expression);
  expect(left === right && left.left === left.right).toBe(true);
});

test('what cannot cross is refused, not dropped', () => {
  expect(() => encode({ step() {} })).toThrow('Function cannot cross');
  expect(() => encode([new SharedArrayBuffer(1)])).toThrow('SharedArrayBuffer cannot cross');
});
