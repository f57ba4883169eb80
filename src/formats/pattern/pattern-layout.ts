// A layout made from a server's own format texts. Their variables fill the web columns, and keep their own names too.

import { UsageError } from '../../base/errors.ts';
import { integer } from '../../functions/family.ts';
import { call } from '../../functions/table.ts';
import * as codes from '../../kernel/assembly/codes.ts';
import { choice, constant, type Expression, operation } from '../../plan/expression.ts';
import type { ValueType } from '../../plan/values.ts';
import { joined, notHiddenBy, seconds, type WebColumns, webColumns } from '../columns/web-columns.ts';
import { converted, cut, type Format, field, isLike, type Layout, retyped, textConstant } from '../format.ts';
import type { Pattern, Run } from './pattern-text.ts';
import { DURATIONS, FIRST_CHARACTERS, SOURCES, WIDTHS } from './pattern-variables.ts';

const TIMES: readonly string[] = SOURCES.time;
const INTEGERS: readonly string[] = [...SOURCES.status, ...SOURCES.bytes];
const LISTS = /^(upstream_|.*forwarded_for$|remote_addr(_port)?$)/;
const QUERIES = ['is_args', ...SOURCES.query];

function typeOf(name: string): ValueType {
  return TIMES.includes(name) ? 'time' : INTEGERS.includes(name) ? 'integer' : 'text';
}

function kindOf({ names: [name = '', ...others] }: Run, checksDurations: boolean): number {
  if (others.length > 0) return codes.ANY_TEXT;
  if (checksDurations && Object.hasOwn(DURATIONS, name)) return codes.A_DECIMAL;
  if (typeOf(name) !== 'text') return typeOf(name) === 'time' ? codes.A_TIME : codes.AN_INTEGER;
  return LISTS.test(name) ? codes.A_LIST : codes.ANY_TEXT;
}

const withMark = (name: 'before' | 'after', text: Expression, mark: string) =>
  operation(name, 'text', text, textConstant(mark));

/** Cuts the text of a run into its variables. Those that nothing tells apart stay one, under their joined names. */
function partsOf(names: readonly string[], text: Expression, writesDashes: boolean): [string, Expression][] {
  const [name = '', next, ...later] = names;
  if (next === undefined) return [[name, text]];
  const rest = [next, ...later];
  // It has the query already.
  if (name === 'request_uri' && rest.every((other) => QUERIES.includes(other))) return [[name, text]];
  const [width, mark] = [WIDTHS[name], FIRST_CHARACTERS[next]];
  if (width !== undefined) {
    const tail = call('substring', text, integer(width + 1));
    return [[name, call('left', text, integer(width))], ...partsOf(rest, tail, writesDashes)];
  }
  if (mark === undefined) {
    const joint = FIRST_CHARACTERS[name] === '/' && QUERIES.includes(next) ? 'request_uri' : `${name}_${next}`;
    return partsOf([joint, ...later], text, writesDashes);
  }
  // nginx writes a dash for the arguments of a request that has none.
  const hasDash = writesDashes && next === 'is_args' && later.length > 0;
  const endsInDash = operation(
    'and',
    'boolean',
    isLike(text, '%-'),
    operation('isNull', 'boolean', withMark('after', text, mark)),
  );
  const whole = withMark('before', text, mark);
  const head = hasDash ? choice([{ when: endsInDash, result: call('left', text, integer(-1)) }], whole) : whole;
  return [[name, cut(head, 'dashAsNull')], ...partsOf(rest, joined(mark, withMark('after', text, mark)), writesDashes)];
}

export type Variables = ReadonlyMap<string, Expression>;

function webColumnsOf(variables: Variables): WebColumns {
  const nameOf = (names: readonly string[]) => names.find((name) => variables.has(name)) ?? '';
  const web: WebColumns = Object.fromEntries(
    Object.entries(SOURCES).map(([column, names]) => [column, variables.get(nameOf(names))]),
  );
  const client = web.ip ?? web.forwarded_for;
  const port = nameOf(SOURCES.ip) === 'remote_addr_port' ? 'withoutPort' : 'withoutClearPort';
  const query = web.query && nameOf(SOURCES.query) === 'marked_query' ? withMark('after', web.query, '?') : web.query;
  const unit = nameOf(Object.keys(DURATIONS));
  const duration = variables.get(unit);
  return {
    ...web,
    ip: client && cut(client, 'firstOfList', port),
    // These are the server's own, after any rewriting, and so yield to what the client asked for.
    path: web.request || web.url ? undefined : web.path,
    query: web.request ? undefined : query,
    duration: duration && seconds(duration, DURATIONS[unit] as number),
  };
}

function unescaped(text: Expression, escaping: Pattern['escaping']): Expression {
  if (escaping === undefined) return cut(text, 'unescapeQuotes');
  return escaping === 'json' ? cut(text, 'unescapeJson', 'blankAsNull') : cut(text, 'blankAsNull');
}

/** Each of a pattern's runs lies in one of the fields. */
function variablesOf({ runs, escaping }: Pattern, fields: readonly { field: number; kind: number }[]): Variables {
  const variables = new Map<string, Expression>();
  for (const [position, { field: index, kind }] of fields.entries()) {
    const raw = field(index, kind === codes.A_TIME ? 'time' : 'text');
    for (const [name, text] of partsOf((runs[position] as Run).names, raw, escaping === undefined)) {
      const type = typeOf(name);
      variables.getOrInsert(
        name,
        type === 'text' ? unescaped(text, escaping) : type === text.type ? text : converted(text, type),
      );
    }
  }
  return variables;
}

type Named = Layout['columns'];

/** From the columns of each pattern. Most are alike in all that have them, and then need not ask which a line has. */
function merged(ofPatterns: readonly Named[]): Named {
  if (ofPatterns.length === 1) return ofPatterns[0] as Named;
  const number = field(codes.PATTERN_NUMBER, 'integer');
  const mergedColumn = (name: string, { type }: Expression): [string, Expression] => {
    const branches = ofPatterns.flatMap((columns, index) => {
      const result = columns.get(name);
      const when = operation('equal', 'boolean', number, integer(index));
      return result && result.kind !== 'constant' ? [{ when, result }] : [];
    });
    const areAlike = new Set(branches.map(({ result }) => JSON.stringify(result))).size <= 1;
    return [name, areAlike ? (branches[0]?.result ?? constant(null, type)) : choice(branches, constant(null, type))];
  };
  return new Map([...new Map(ofPatterns.flatMap((columns) => [...columns]))].map((named) => mergedColumn(...named)));
}

export interface PatternOptions {
  /** Gives the web columns that a server's variables do not fill as nginx's do. */
  readonly mend?: (variables: Variables) => WebColumns;
  /** Whether a duration must be a number, and may be padded. That costs time, so by default it only tells patterns apart. */
  readonly checksDurations?: boolean;
}

/** A line is read by the first of the patterns that it fits. */
export function patternLayout(
  patterns: readonly Pattern[],
  { mend, checksDurations = patterns.length > 1 }: PatternOptions = {},
): Layout {
  const fields = new Map<string, number>();
  const read = patterns.map((pattern) => {
    const uses = new Map<string, number>();
    const steps = pattern.runs.map((run) => {
      const names = String(run.names);
      uses.set(names, (uses.get(names) ?? 0) + 1);
      const field = fields.getOrInsert(`${names} ${uses.get(names)}`, codes.PATTERN_NUMBER + 1 + fields.size);
      return { field, kind: kindOf(run, checksDurations), literal: run.literal };
    });
    return { setup: { prefix: pattern.prefix, steps }, variables: variablesOf(pattern, steps) };
  });
  const asOwn = (value: Expression) => (value.type === 'text' ? retyped(value, 'loose') : value);
  const web = merged(read.map(({ variables }) => webColumns({ ...webColumnsOf(variables), ...mend?.(variables) })));
  const own = merged(read.map(({ variables }) => new Map([...variables].map(([name, value]) => [name, asOwn(value)]))));
  const fieldCount = codes.PATTERN_NUMBER + 1 + fields.size;
  return {
    scanner: { kind: 'pattern', patterns: read.map(({ setup }) => setup), fieldCount },
    columns: web,
    extras: notHiddenBy(web, own),
    isWebLog: true,
  };
}

/** How many of its fields must be times or numbers. */
export function checkedFields({ runs }: Pattern): number {
  return runs.filter((run) => ![codes.ANY_TEXT, codes.A_LIST].includes(kindOf(run, true))).length;
}

/** How much a pattern asks of a line. */
function strictness(pattern: Pattern): number {
  return pattern.runs.reduce(
    (sum, { literal }) => sum + literal.length,
    pattern.prefix.length + checkedFields(pattern),
  );
}

/** A pattern also fits a line that goes on after it, so the strictest are tried first. */
export function patternFormat(patterns: readonly Pattern[]): Format {
  if (patterns.flatMap(({ runs }) => runs.flatMap(({ names }) => names)).length > codes.MAX_CELLS)
    throw new UsageError(`--pattern has more than ${codes.MAX_CELLS} variables, which is the limit.`);
  const layout = patternLayout(patterns.toSorted((one, other) => strictness(other) - strictness(one)));
  const description = patterns.length > 1 ? `one of the ${patterns.length} given patterns` : 'the given pattern';
  return { name: 'pattern', description, layout: () => layout };
}
