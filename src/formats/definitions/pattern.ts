// A format made from a server's own format text. Its variables fill the web columns, and keep their own names too.

import { UsageError } from '../../base/errors.ts';
import { integer } from '../../functions/family.ts';
import { call } from '../../functions/table.ts';
import * as codes from '../../kernel/assembly/codes.ts';
import { choice, type Expression, operation } from '../../plan/expression.ts';
import type { ValueType } from '../../plan/values.ts';
import { joined, notHiddenBy, seconds, type WebColumns, webColumns } from '../columns/web-columns.ts';
import { converted, cut, type Format, isLike, listed, textConstant } from '../format.ts';
import { type Run, readPattern } from './pattern-text.ts';
import { DURATIONS, FIRST_CHARACTERS, SOURCES, WIDTHS } from './pattern-variables.ts';

const TIMES: readonly string[] = SOURCES.time;
const INTEGERS: readonly string[] = [...SOURCES.status, ...SOURCES.bytes];
const LISTS = /^(upstream_|.*forwarded_for$|remote_addr(_port)?$)/;
const QUERIES = ['is_args', ...SOURCES.query];

function typeOf(name: string): ValueType {
  return TIMES.includes(name) ? 'time' : INTEGERS.includes(name) ? 'integer' : 'text';
}

function kindOf({ names: [name = '', ...others] }: Run): number {
  if (others.length > 0) return codes.ANY_TEXT;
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

type Variables = ReadonlyMap<string, Expression>;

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

/** `mend` gives the web columns that a server's variables do not fill as nginx's do. */
export function patternFormat(pasted: string, mend?: (variables: Variables) => WebColumns): Format {
  const { prefix, runs } = readPattern(pasted);
  if (runs.flatMap(({ names }) => names).length > codes.MAX_CELLS)
    throw new UsageError(`--pattern has more than ${codes.MAX_CELLS} variables, which is the limit.`);
  const scanner = {
    kind: 'pattern',
    prefix,
    steps: runs.map((run) => ({ kind: kindOf(run), literal: run.literal })),
  } as const;
  const writesDashes = !/\bescape=(json|none)\b/.test(pasted);
  const variables = new Map<string, Expression>();
  for (const [position, run] of runs.entries()) {
    const raw = listed(position, kindOf(run) === codes.A_TIME ? 'time' : 'text');
    for (const [name, text] of partsOf(run.names, raw, writesDashes)) {
      const type = typeOf(name);
      variables.getOrInsert(
        name,
        type === 'text' ? cut(text, 'unescapeQuotes') : type === text.type ? text : converted(text, type),
      );
    }
  }
  const own = new Map(
    variables
      .entries()
      .map(([name, value]) => [name, value.type === 'text' ? operation('retype', 'loose', value) : value]),
  );
  return {
    name: 'pattern',
    description: 'the given pattern',
    layout() {
      const web = webColumns({ ...webColumnsOf(variables), ...mend?.(variables) });
      return { scanner, columns: web, extras: notHiddenBy(web, own), isWebLog: true };
    },
  };
}
