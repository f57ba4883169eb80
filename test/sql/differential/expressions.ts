// Random expressions of a wanted type. In a template, `<type>` is an expression of that type and `{a|b}` is a choice.
// Floats are multiples of small powers of two, so that sums are exact in any order and both engines see the same ties.

const LITERALS = {
  integer: ['{0|1|2|3|7|10|100|200|404|-1|-2}::BIGINT', '{0|1|2|3|7|10|100|200|404}'],
  float: ['{5e-1|25e-1|-15e-1|1e2|0e0}'],
  text: ["'{|a|A|ab|bob|GET|pen|/a|/z|é|视频|192.0.2.2}'"],
  boolean: ['{true|false}'],
  time: ["TIMESTAMPTZ '2024-{03-28|03-31|04-01} {00:00:00|01:30:00|12:15:01}{||+02:00}'"],
  date: ["DATE '2024-{03-28|03-31|04-01}'"],
};

const COMPARE = '{=|<>|!=|<|<=|>|>=|IS DISTINCT FROM|IS NOT DISTINCT FROM}';
const LONG_NUMBERS = Array.from({ length: 40 }, (_, index) => index * 2).join(', ');
const LONG_TEXTS = [...'abcdefghijklmnopqrstuvwxyz'].map((letter) => `'${letter}', '/${letter}'`).join(', ');

/** Forms that give the type of their arguments, `<same>`. */
const GENERIC = [
  'CASE WHEN <boolean> THEN <same> {|WHEN <boolean> THEN <same> }{|ELSE <same> }END',
  'CASE <integer> WHEN <integer> THEN <same> WHEN 200 THEN NULL ELSE <same> END',
  '{coalesce|ifnull|nullif|greatest|least}(<same>, <same>)',
  '{coalesce|greatest|least}(<same>, NULL, <same>)',
  'if(<boolean>, <same>, <same>)',
];

const FORMS = {
  integer: [
    '(<integer> {+|-} <integer>)',
    '(<integer> {+|-} <integer> {* 3|// 2|% 5} {+|-} <integer>)',
    '(<integer> {//|%} <integer>)',
    '(<integer> * {2|-3|10})',
    '(- <integer>)',
    'abs(<integer>)',
    'length(<text>)',
    '{CAST|TRY_CAST}(<float> + 0e0 AS BIGINT)',
    'TRY_CAST(<text> AS BIGINT)',
    'CAST(<boolean> AS INTEGER)',
    'EXTRACT({hour|day|month|dow} FROM <time>)',
    '(<date> - <date>)',
  ],
  float: [
    '(<float> {+|-} {<float>|<integer>})',
    '({<float>|<integer>} / {2|4|8e0})',
    '({<float>|<integer>} * {5e-1|2e0})',
    '(<float> % {2|15e-1})',
    'CAST(<integer> AS DOUBLE)',
    '{floor|ceil|abs}(<float>)',
    'coalesce(<integer>, <float>)',
  ],
  text: [
    '(<text> || {<text>|<integer>|<boolean>})',
    'concat(<text>, <integer>, <text>)',
    '{lower|upper|trim}(<text>)',
    'substring(<text> FROM {1|2} FOR {1|3})',
    'CAST({<integer>|<boolean>|<date>} AS VARCHAR)',
    "strftime(<time>::TIMESTAMPTZ, '{%H|%d %H:%M}')",
  ],
  boolean: [
    ...['integer', 'float', 'text', 'boolean', 'time', 'date'].map((type) => `(<${type}> ${COMPARE} <${type}>)`),
    `(<integer> ${COMPARE} <float>)`,
    `(<time> ${COMPARE} <date>)`,
    `(<time> - <time> {<|>=} INTERVAL '{90 minutes|5 hours}')`,
    '(<boolean> {AND|OR} {|NOT }<boolean>)',
    '(<boolean> OR <boolean> AND NOT <integer> < <integer>)',
    '({<integer>|<text>|<float>|<boolean>} IS {|NOT }NULL)',
    '(<boolean> IS {|NOT }{TRUE|FALSE})',
    '(<integer> {|NOT }BETWEEN <integer> AND <integer>)',
    "(<time> BETWEEN '2024-03-29' AND <time>)",
    '(<integer> {|NOT }IN (<integer>, 200, 7{|, NULL}))',
    "(<text> {|NOT }IN (<text>, 'GET', 'a'{|, NULL}))",
    `(<integer> {|NOT }IN (${LONG_NUMBERS}{|, NULL|, <integer>}))`,
    `(<text> {|NOT }IN (${LONG_TEXTS}))`,
    "(<text> {|NOT }{LIKE|ILIKE} '{%|_|a%|%b|%a%|/_|/a_b|__|%É|%\\%|_%_|%o%o%|%频|}')",
    "(<text> {LIKE|ILIKE} '{%!%%|%!_%|_!_b|/A}' ESCAPE '!')",
    '(<text> {LIKE|ILIKE} <text>)',
    "(<text> {~|!~|~*|SIMILAR TO} '{a|^/.$|[0-9]+|b.b}')",
    'CAST(<integer> + 0 AS BOOLEAN)',
  ],
  time: [
    "(<time> {+|-} INTERVAL {1 HOUR|90 MINUTE|2 DAY|1 MONTH|'1 day 3 hours'|'-36 hours'})",
    "date_trunc('{minute|day|week|month}', <time>)",
    'CAST(<date> AS TIMESTAMPTZ)',
  ],
  date: ['CAST(<time> AS DATE)', '(<date> {+|-} {1|30})'],
};

const AGGREGATES = {
  integer: [
    'count(*)',
    'count({|DISTINCT }{<integer>|<text>|<float>|<time>|<boolean>})',
    'count_if(<boolean>)',
    '{sum|min|max}(<integer>)',
    'quantile_disc(<integer>, {0|0.1|0.5|0.95|1})',
  ],
  float: [
    '{sum|min|max}(<float>)',
    'median({<integer>|<float>})',
    'quantile_cont({<integer>|<float>}, {0|0.25|0.75|1})',
    'quantile_disc(<float>, {0.3|0.9})',
  ],
  text: ['{min|max|median}(<text>)'],
  boolean: ['{bool_and|bool_or|min|max}(<boolean>)'],
  time: ['{min|max|median}(<time>)'],
  date: ['{min|max}(<date>)'],
  // An average is rounded, so it is only selected, never computed with.
  rounded: ['avg({<integer>|<float>})'],
};

export const TYPES = Object.keys(LITERALS);

function fill(random, template, expressionOf) {
  const chosen = template.replace(/\{([^}]*)\}/g, (_, choices) => random.pick(choices.split('|')));
  return chosen.replace(/<([a-z]+)>/g, (_, type) => expressionOf(type));
}

/** `leaves` are the terms at hand, each as `{ sql, type }`. */
export function expression(random, leaves, type, depth = 2) {
  const fitting = leaves.filter((leaf) => leaf.type === type);
  if (depth <= 0 || random.chance(0.25)) {
    if (fitting.length > 0 && random.chance(0.8)) return random.pick(fitting).sql;
    if (depth <= 0) return fill(random, random.pick(LITERALS[type]), undefined);
  }
  const template = random.pick(random.chance(0.2) ? GENERIC : FORMS[type]);
  return fill(random, template, (inner) => expression(random, leaves, inner === 'same' ? type : inner, depth - 1));
}

export function aggregate(random, leaves) {
  const type = random.pick(['integer', 'integer', 'float', ...Object.keys(AGGREGATES)]);
  const template = `${random.pick(AGGREGATES[type])}{|| FILTER (WHERE <boolean>)}`;
  return { type, sql: fill(random, template, (inner) => expression(random, leaves, inner, random.below(2))) };
}
