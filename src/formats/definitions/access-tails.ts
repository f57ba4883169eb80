// What servers add after a combined line: `key=value` pairs, or fields of their own. Each line tells what it has.

import { ACCESS_TAIL } from '../../kernel/assembly/codes.ts';
import { type Expression, operation } from '../../plan/expression.ts';
import { innerLine } from '../columns/inner-columns.ts';
import { keyOfPair, pairColumn, pairNames, pairValue } from '../columns/pairs.ts';
import type { Sample } from '../detect/sample.ts';
import { columnOf, cut, field, firstPresent, isLike, onlyIf } from '../format.ts';
import { patternLayout } from '../pattern/pattern-layout.ts';
import { nginxPattern } from '../pattern/pattern-text.ts';

const TAIL = field(ACCESS_TAIL);
/** The keys that give `duration`, the best first. */
const DURATION_KEYS = ['request_time', 'rt'];

const INGRESS_HEAD = '$request_length $request_time [$proxy_upstream_name]';
const INGRESS_UPSTREAM = '$upstream_addr $upstream_response_length $upstream_response_time $upstream_status $req_id';

/** A server's tails, the longest first, and how they show in its lines. Only a tail that has its mark is scanned. */
const SERVERS = [
  {
    // Traefik, which may leave a dash unquoted.
    mark: 'ms',
    sign: /["-] \d+ms\b/,
    tails: ['"$router" "$server_url"', '"$router" $server_url', '$router $server_url'].map(
      (route) => `$request_count ${route} \${duration_ms}ms`,
    ),
  },
  {
    // ingress-nginx, since its version 0.26 and before.
    mark: ' [',
    sign: /(^| )\d+ \d+\.\d+ \[/,
    tails: [
      `${INGRESS_HEAD} [$proxy_alternative_upstream_name] ${INGRESS_UPSTREAM}`,
      `${INGRESS_HEAD} ${INGRESS_UPSTREAM}`,
      INGRESS_HEAD,
    ],
  },
];
const SIGNS = SERVERS.map(({ sign }) => sign.source).join('|');
/** Lines without this have no tail that gives a column. */
const ANY_SIGN = new RegExp(String.raw`[ \t][a-zA-Z_][\w.-]*=|${SIGNS}`);

const variablesIn = (tails: readonly string[]) =>
  new Set(tails.flatMap((tail) => nginxPattern(tail).runs.flatMap(({ names }) => names)));

function serversWith(name: string): typeof SERVERS {
  return SERVERS.filter(({ tails }) => name === 'duration' || variablesIn(tails).has(name));
}

/** The column that the tail gives for a name: `duration`, or a key's value, or a server's field. */
export function tailColumn(name: string): Expression {
  const secondsOf = (key: string) => operation('tryConvert', 'float', cut(pairValue(TAIL, key), 'spelledSeconds'));
  const pairs = name === 'duration' ? DURATION_KEYS.map(secondsOf) : [pairColumn(TAIL, name)];
  const fields = serversWith(name).map(({ mark, tails }) => {
    const layout = patternLayout(tails.map((tail) => nginxPattern(tail)));
    const result = innerLine(TAIL, layout.scanner).read(columnOf(layout, name) as Expression);
    return onlyIf(isLike(TAIL, `%${mark}%`), result);
  });
  return firstPresent(...([...pairs, ...fields] as [Expression]));
}

/** Lines without this have no value for the name. */
export function tailHint(name: string): RegExp {
  const keys = name === 'duration' ? DURATION_KEYS : [keyOfPair(name)];
  const pairs = keys.map((key) => String.raw`[ \t]${RegExp.escape(key)}=`);
  return new RegExp([...pairs, ...serversWith(name).map(({ sign }) => sign.source)].join('|'));
}

/** The names of the columns that a sample's tails have. */
export function tailNames(sample: Sample): string[] {
  if (!ANY_SIGN.test(sample.bytes.toString('latin1'))) return [];
  const texts = sample.fields({ kind: 'access' }, [TAIL]).flatMap(([text]) => (text === null ? [] : [String(text)]));
  const keys = pairNames(texts);
  const servers = SERVERS.filter(({ sign }) => texts.some((text) => sign.test(text)));
  const hasDuration = servers.length > 0 || DURATION_KEYS.some((key) => keys.includes(key));
  const fields = variablesIn(servers.flatMap(({ tails }) => tails));
  return [...new Set([...(hasDuration ? ['duration'] : []), ...fields, ...keys])];
}
