/** Characters in one query or option. */
export const MAX_LENGTH = 262_144;

/** Levels of parentheses, calls, operators and subqueries. A flat AND, OR, IN or CASE is one level. */
export const MAX_NESTING = 200;

/** Levels of a planned expression, once aliases and conversions are written out. */
export const MAX_PLANNED_NESTING = 800;

/** Columns that one SELECT gives. */
export const MAX_COLUMNS = 10_000;

/** SELECTs in one query. A WITH that names the one before it twice doubles them. */
export const MAX_SELECTS = 1000;
