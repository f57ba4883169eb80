// Random queries, each in two spellings. DuckDB leaves ties and groups in no set order, so its spelling numbers every
// row, in a last column `place`, by the order that logfold promises.

import { aggregate, expression, TYPES } from './expressions.ts';

function term(random, leaves, depth) {
  if (random.chance(0.4)) return random.pick(leaves);
  const type = random.pick(TYPES);
  return { type, sql: expression(random, leaves, type, depth) };
}

/** A number alone would be taken for a position, and DuckDB refuses to sort by other literals. */
function variableTerm(random, leaves, depth) {
  for (;;) {
    const made = term(random, leaves, depth);
    if (leaves.some(({ sql }) => made.sql.includes(sql))) return made;
  }
}

/** One random condition alone would often keep no row at all. */
function condition(random, leaves) {
  return random.several(2, 3, () => expression(random, leaves, 'boolean', random.between(1, 2))).join(' OR ');
}

function clause(words, parts) {
  return parts.length === 0 ? '' : ` ${words} ${parts.join(', ')}`;
}

function select(random, source, prefix) {
  const { leaves } = source;
  const shape = random.pick(['plain', 'plain', 'grouped', 'grouped', 'grouped', 'whole', 'distinct']);
  const keyed = shape === 'grouped' || shape === 'distinct';
  const keys = keyed ? random.several(1, 2, () => variableTerm(random, leaves, 1)) : [];
  const aggregates =
    shape === 'grouped' || shape === 'whole' ? random.several(1, 3, () => aggregate(random, leaves)) : [];
  const visible = shape === 'plain' ? leaves : [...keys, ...aggregates];
  const computed =
    shape === 'distinct' ? [] : random.several(shape === 'plain' ? 1 : 0, 2, () => term(random, visible, 3));
  const items = [...keys, ...aggregates, ...computed];
  const alias = (at) => `${prefix}${at}`;
  const reference = ({ sql }) => {
    const at = items.findIndex((item) => item.sql === sql);
    return at < 0 ? sql : random.pick([sql, alias(at), at + 1]);
  };

  const where = clause('WHERE', random.chance(0.5) ? [condition(random, leaves)] : []);
  const filtered = aggregates.length > 0 && random.chance(0.25);
  const having = clause('HAVING', filtered ? [condition(random, visible)] : []);
  const orderings = random.several(0, 2, () => ({
    ...(shape === 'distinct' ? random.pick(keys) : variableTerm(random, visible, 1)),
    direction: random.pick(['', ' ASC', ' DESC']) + random.pick(['', '', ' NULLS FIRST', ' NULLS LAST']),
  }));
  const windows = [` LIMIT ${random.below(30)}`, ' LIMIT 20 OFFSET 3', ' OFFSET 1'];
  const window = random.chance(shape === 'whole' ? 0.05 : 0.35) ? random.pick(windows) : '';
  const list = items.map(({ sql }, at) => `${sql} AS ${alias(at)}`).join(', ');

  const groupBy = clause('GROUP BY', shape === 'grouped' ? keys.map(reference) : []);
  const orderBy = clause(
    'ORDER BY',
    orderings.map((ordering) => reference(ordering) + ordering.direction),
  );
  const head = shape === 'distinct' ? 'SELECT DISTINCT' : 'SELECT';

  const byDefault = shape === 'plain' ? ['source.place'] : keys.map(({ sql }) => `${sql} NULLS FIRST`);
  const order = clause('ORDER BY', [...orderings.map(({ sql, direction }) => sql + direction), ...byDefault]);
  const theirGroupBy = clause(
    'GROUP BY',
    keys.map(({ sql }) => sql),
  );
  const numbered = `${list}, row_number() OVER (${order}) AS place`;
  return {
    ours: `${head} ${list} FROM ${source.ours}${where}${groupBy}${having}${orderBy}${window}`,
    theirs: `SELECT ${numbered} FROM ${source.theirs} source${where}${theirGroupBy}${having} ORDER BY place${window}`,
    leaves: items.map(({ type }, at) => ({ type, sql: alias(at) })),
  };
}

/** Parts of one query's rows, one after the other. */
function unionAll(random, { ours, theirs, leaves }) {
  const names = leaves.map(({ sql }) => sql);
  const sides = random.several(2, 3, () => (random.chance(0.7) ? ` WHERE ${condition(random, leaves)}` : ''));
  const numbered = sides.map((where, at) => `SELECT ${names}, ${at} * 1e6 + place AS place FROM part${where}`);
  return {
    ours: `WITH part AS (${ours}) ${sides.map((where) => `SELECT ${names} FROM part${where}`).join(' UNION ALL ')}`,
    theirs: `WITH part AS (${theirs}) SELECT * FROM (${numbered.join(' UNION ALL ')}) ORDER BY place`,
    leaves,
  };
}

export function randomQuery(random, columns) {
  const leaves = Object.entries(columns).map(([sql, type]) => ({ sql, type }));
  let query = select(random, { ours: 'log', theirs: 'log', leaves }, 'p');
  for (const prefix of ['q', 'r']) {
    if (random.chance(0.25)) query = unionAll(random, query);
    if (!random.chance(0.4)) break;
    query = select(random, { ours: `(${query.ours})`, theirs: `(${query.theirs})`, leaves: query.leaves }, prefix);
  }
  return query;
}
