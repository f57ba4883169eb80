/** How tightly operators bind, as in DuckDB. */
export const POWER = {
  or: 1,
  and: 2,
  not: 3,
  is: 4,
  comparison: 5,
  membership: 6,
  text: 7,
  sum: 8,
  product: 9,
  exponent: 10,
  sign: 11,
  cast: 12,
} as const;
