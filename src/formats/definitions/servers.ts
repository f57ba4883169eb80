// The default logs of proxies and application servers, each read as `--pattern` would read it.

import { integer } from '../../functions/family.ts';
import { call } from '../../functions/table.ts';
import { choice, constant, type Expression, operation } from '../../plan/expression.ts';
import { pairColumn, pairNames, pairValue } from '../columns/pairs.ts';
import { LEADING_TIME, recordTime } from '../columns/record-time.ts';
import { joined, proxiedRequest, type WebColumns } from '../columns/web-columns.ts';
import type { Sample } from '../detect/sample.ts';
import { cut, type Format, firstPresent, isLike, type Layout, onlyIf, textConstant } from '../format.ts';
import { type PatternOptions, patternLayout, type Variables } from '../pattern/pattern-layout.ts';
import { NGINX_COMBINED, nginxPattern, type PatternText } from '../pattern/pattern-text.ts';

interface Server extends PatternOptions, Pick<PatternText, 'escaping'> {
  /** In nginx's syntax, and in the order to try them. The variable `$pairs` holds further columns as `key=value`. */
  readonly patterns: readonly string[];
  /** What its requests look like, and no other log's lines. */
  readonly sign: RegExp;
}

const variable = (variables: Variables, name: string) => variables.get(name) as Expression;

function proxied(variables: Variables): WebColumns {
  return proxiedRequest(variable(variables, 'request'));
}

const ENVOY_HEAD = '[$time_iso8601] "$request" $status $response_flags';
const ENVOY_TAIL = `$request_length $body_bytes_sent $duration_ms $upstream_ms "$http_x_forwarded_for" "$http_user_agent" "$request_id" "$host" "$upstream_addr"`;

const ENVOY: Server = { patterns: [`${ENVOY_HEAD} ${ENVOY_TAIL}`], sign: /^\[\d{4}-\S+\] "/, mend: proxied };

const ISTIO: Server = {
  patterns: [
    `${ENVOY_HEAD} $response_details $termination_details "$failure_reason" ${ENVOY_TAIL} $cluster $local_addr $server_addr $remote_addr_port $server_name $route_name`,
  ],
  sign: /^\[\S+\] "[^"]*" \d+ \S+ \S+ \S+ "/,
  mend: proxied,
};

const HAPROXY: Server = {
  patterns: [
    `$remote_addr_port [$time_local] $frontend $backend/$server $request_ms/$queue_ms/$connect_ms/$response_ms/$duration_ms $status_code $bytes_sent $request_cookie $response_cookie $termination_state $connections $queues_and_captures "$request"`,
  ],
  sign: /^(.{0,200}?\]: )?\S+:\d+ \[\S+\] \S+ \S+\/\S+ (-?\d+\/){4}/,
  mend(variables) {
    // It is -1 where the client left before any answer.
    const status = operation('tryConvert', 'integer', variable(variables, 'status_code'));
    const isNegative = operation('less', 'boolean', status, integer(0));
    return { ...proxied(variables), status: choice([{ when: isNegative, result: constant(null, 'integer') }], status) };
  },
};

const MANAGER_REQUEST = `$status - $request_method $scheme $host "$request_uri" [Client $remote_addr] [Length $body_bytes_sent] [Gzip $gzip_ratio]`;
const MANAGER_HEADERS = '"$http_user_agent" "$http_referer"';

const PROXY_MANAGER: Server = {
  patterns: [
    `[$time_local] $upstream_cache_status $upstream_status ${MANAGER_REQUEST} [Sent-to $server] ${MANAGER_HEADERS}`,
    `[$time_local] ${MANAGER_REQUEST} ${MANAGER_HEADERS}`,
  ],
  sign: /^\[\d\d\/[^\]]+\] [^"]+"[^"]*" \[Client /,
};

const SQUID: Server = {
  patterns: [
    '$msec $duration_ms $remote_addr $cache_result/$status $bytes_sent $request_method $target $remote_user $hierarchy/$peer $content_type',
  ],
  sign: /^\d{9,10}\.\d{3} +-?\d+ \S+ [A-Z_]+\/\d+ /,
  checksDurations: true,
  mend(variables) {
    // A tunnel's target is a host and a port, and that of a request that could not be read is `error:` and a reason.
    const target = variable(variables, 'target');
    const isTunnel = isLike(variable(variables, 'request_method'), 'CONNECT');
    return {
      request: joined(variable(variables, 'request_method'), ' ', target),
      url: onlyIf(isLike(target, '%/%'), cut(target, 'withoutOrigin')),
      vhost: choice([{ when: isTunnel, result: cut(target, 'withoutPort') }], operation('urlHost', 'text', target)),
    };
  },
};

const UVICORN_REQUEST = '$request_method $request_uri HTTP/$http_version';

/** Its client follows `INFO:`, or whatever else the logger is set to write, or nothing under gunicorn. */
const UVICORN: Server = {
  patterns: [
    `$prefix - "${UVICORN_REQUEST}" $status`,
    `$prefix - "\x1b[1m${UVICORN_REQUEST}\x1b[0m" \x1b[\${colour}m$status`,
  ],
  sign: /(^|\s|:\d+) - "\S+ \S+ HTTP\/[^"]+" (\S+m)?\d{3}( [^\d"-]|$)/,
  mend(variables) {
    const client = call('split_part', variable(variables, 'prefix'), textConstant(' '), integer(-1));
    return {
      ip: cut(client, 'withoutPort', 'blankAsNull'),
      time: LEADING_TIME,
      protocol: joined('HTTP/', variable(variables, 'http_version')),
    };
  },
};

/** By default its lines are those of `access`. With a `logconfig` they begin as its other messages do. */
const GUNICORN: Server = {
  patterns: [`[$logged_at] [$pid] [$logged_level] ${NGINX_COMBINED}`, NGINX_COMBINED],
  sign: /^\[[^\]]+\] \[\d+\] \[INFO\] \S* - \S+ \[\d\d\//,
};

/** Ruby writes a time with spaces and no quotes. */
const LOGRAGE_TIME = String.raw`\s@?time(?:stamp)?="?(\d{4}-\d\d-\d\d[T ][\d:.]+(?: ?(?:Z|UTC|[+-][\d:]+))?)`;

const LOGRAGE: Server = {
  patterns: [`\${prefix}method=$request_method path=$request_uri format=$format $pairs`],
  escaping: 'none',
  sign: /(^|\s)method=[A-Z]+ path=\S+ format=\S* +controller=/,
  mend(variables) {
    const pairs = variable(variables, 'pairs');
    const first = (...keys: [string, ...string[]]) =>
      firstPresent(...(keys.map((key) => pairValue(pairs, key)) as [Expression]));
    const time = call('regexp_extract', pairs, textConstant(LOGRAGE_TIME), integer(1));
    const milliseconds = operation('tryConvert', 'float', first('duration'));
    return {
      ip: first('remote_ip', 'client_ip', 'ip'),
      time: firstPresent(LEADING_TIME, recordTime([time])),
      status: operation('tryConvert', 'integer', first('status')),
      referer: first('referer', 'referrer'),
      agent: first('user_agent'),
      vhost: first('host'),
      duration: operation('divide', 'float', milliseconds, constant(1e3, 'float')),
    };
  },
};

/** The sample lists the keys of `$pairs`. */
function layoutOf(server: Server, sample?: Sample): Layout {
  const layout = patternLayout(
    server.patterns.map((text) => nginxPattern(text, server.escaping)),
    server,
  );
  const pairs = layout.extras?.get('pairs');
  if (!pairs) return layout;
  const names = pairNames(sample?.lines().filter((line) => server.sign.test(line)) ?? []);
  const addedColumn = (name: string) => pairColumn(pairs, name);
  const own = names.filter((name) => !['key.method', 'key.path'].includes(name));
  const columns = own.map((name) => [name, layout.extras?.get(name) ?? addedColumn(name)] as const);
  const extras = [...(layout.extras ?? [])].filter(([name]) => !own.includes(name));
  return { ...layout, columns: new Map([...layout.columns, ...columns]), extras: new Map(extras), addedColumn };
}

/** The layouts of all these servers, each before those that would also take its lines. */
export function serverLayouts(): Layout[] {
  return [HAPROXY, PROXY_MANAGER, ISTIO, ENVOY, SQUID, GUNICORN, UVICORN, LOGRAGE].map((server) => layoutOf(server));
}

/** A log with a few requests among its lines is still the system's or the program's. A stack trace counts for nothing. */
function isMostly({ sign }: Server, sample: Sample): boolean {
  const requests = sample.lines().filter((line) => sign.test(line)).length;
  if (requests === 0) return false;
  return requests >= sample.lines().filter((line) => !/^\s/.test(line) && !sign.test(line)).length;
}

/** `mark` is a text that every request has, which spares other logs a look at each line. */
function formatOf(name: string, description: string, mark: string, server: Server): Format {
  return {
    name,
    description,
    mayFit: (sample) => sample.bytes.includes(mark) && isMostly(server, sample),
    layout: (sample) => layoutOf(server, sample),
  };
}

const hasSome = ({ sign }: Server, sample: Sample) => sample.lines().some((line) => sign.test(line));

export const envoy: Format = {
  name: 'envoy',
  description: 'a [time], a "request", a status and Envoy\'s flags',
  mayFit: (sample) => hasSome(ENVOY, sample),
  layout: (sample) => layoutOf(hasSome(ISTIO, sample) ? ISTIO : ENVOY),
};

export const haproxy = formatOf(
  'haproxy',
  "a client, a [time], HAProxy's five timers, a status and a request",
  '] ',
  HAPROXY,
);

export const SERVER_FORMATS: readonly Format[] = [
  formatOf('npm', "a [time], a status, a request and Nginx Proxy Manager's [Client …]", '[Client ', PROXY_MANAGER),
  formatOf('squid', "a time, a duration, a client, Squid's result and status, and a request", '/', SQUID),
  formatOf('gunicorn', "gunicorn's [time], [pid] and [level], and a combined line", '[INFO]', GUNICORN),
  formatOf('uvicorn', 'a client, a dash, a "request" and a status', 'HTTP/', UVICORN),
  formatOf('lograge', "Rails' method, path, format and controller as key=value pairs", 'controller=', LOGRAGE),
];
