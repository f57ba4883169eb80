// The JSON logs of web servers, whose keys also fill the columns of `access`.

import { call } from '../../functions/table.ts';
import { choice, constant, type Expression, operation } from '../../plan/expression.ts';
import { recordTime } from '../columns/record-time.ts';
import { joined, seconds, type WebColumn, type WebColumns, webColumns } from '../columns/web-columns.ts';
import { converted, cut, firstPresent, isLike, isPresent, keyField, type Layout, textConstant } from '../format.ts';

/** The text of the first of these keys that a line has. */
type Keyed = (...keys: readonly string[]) => Expression;

interface Server {
  /** A line is this server's request if it has one key of each list. */
  readonly marks: readonly (readonly string[])[];
  /** The keys that may hold each column, the best first. */
  readonly keys: Partial<Record<WebColumn, readonly string[]>>;
  readonly durationUnitsInSecond: number;
  /** What else tells a request from the server's other lines. */
  readonly check?: (keyed: Keyed) => Expression;
  /** For a column whose keys hold more than its value, or not all of it. */
  readonly mend?: Partial<Record<WebColumn, (text: Expression, keyed: Keyed) => Expression>>;
}

const CADDY: Server = {
  marks: [['request.uri'], ['status']],
  // The lines of errors and of the proxy have a request and a status too.
  check: (keyed) => firstPresent(isLike(keyed('logger'), 'http.log.access%'), constant(true, 'boolean')),
  durationUnitsInSecond: 1,
  keys: {
    ip: ['request.client_ip', 'request.remote_ip', 'request.remote_addr'],
    user: ['user_id'],
    time: ['ts'],
    method: ['request.method'],
    url: ['request.uri'],
    protocol: ['request.proto'],
    status: ['status'],
    bytes: ['size'],
    referer: ['request.headers.Referer.0'],
    agent: ['request.headers.User-Agent.0'],
    forwarded_for: ['request.headers.X-Forwarded-For.0'],
    vhost: ['request.host'],
    duration: ['duration'],
  },
};

const TRAEFIK: Server = {
  marks: [['RequestPath'], ['DownstreamStatus']],
  durationUnitsInSecond: 1e9,
  keys: {
    ip: ['ClientHost'],
    user: ['ClientUsername'],
    time: ['StartLocal', 'StartUTC', 'time'],
    method: ['RequestMethod'],
    url: ['RequestPath'],
    protocol: ['RequestProtocol'],
    status: ['DownstreamStatus'],
    bytes: ['DownstreamContentSize'],
    referer: ['request_Referer'],
    agent: ['request_User-Agent'],
    forwarded_for: ['request_X-Forwarded-For'],
    vhost: ['RequestHost'],
    duration: ['Duration'],
  },
};

const CLOUDFLARE: Server = {
  marks: [['ClientRequestURI'], ['EdgeResponseStatus']],
  durationUnitsInSecond: 1,
  keys: {
    ip: ['ClientIP'],
    time: ['EdgeStartTimestamp'],
    method: ['ClientRequestMethod'],
    url: ['ClientRequestURI'],
    protocol: ['ClientRequestProtocol'],
    status: ['EdgeResponseStatus'],
    bytes: ['EdgeResponseBytes'],
    referer: ['ClientRequestReferer'],
    agent: ['ClientRequestUserAgent'],
    vhost: ['ClientRequestHost'],
  },
};

const GOOGLE_CLOUD: Server = {
  marks: [['httpRequest.requestUrl'], ['httpRequest.status']],
  mend: { url: (url) => cut(url, 'withoutOrigin') },
  durationUnitsInSecond: 1,
  keys: {
    ip: ['httpRequest.remoteIp'],
    time: ['timestamp'],
    method: ['httpRequest.requestMethod'],
    url: ['httpRequest.requestUrl'],
    protocol: ['httpRequest.protocol'],
    status: ['httpRequest.status'],
    bytes: ['httpRequest.responseSize'],
    referer: ['httpRequest.referer'],
    agent: ['httpRequest.userAgent'],
    duration: ['httpRequest.latency'],
  },
};

/** The keys with dashes are Envoy Gateway's. */
const ENVOY: Server = {
  marks: [['path', 'x-envoy-origin-path'], ['response_code'], ['downstream_remote_address', 'response_flags']],
  mend: { ip: (list) => cut(list, 'firstOfList') },
  durationUnitsInSecond: 1e3,
  keys: {
    ip: ['downstream_remote_address', 'x_forwarded_for', 'x-forwarded-for'],
    time: ['start_time'],
    method: ['method'],
    url: ['path', 'x-envoy-origin-path'],
    protocol: ['protocol'],
    status: ['response_code'],
    bytes: ['bytes_sent'],
    agent: ['user_agent', 'user-agent'],
    forwarded_for: ['x_forwarded_for', 'x-forwarded-for'],
    vhost: ['authority', ':authority'],
    duration: ['duration'],
  },
};

/** Its keys are the fields of a W3C log, so those of IIS fit too, whose whole numbers count milliseconds. */
const CLOUDFRONT: Server = {
  marks: [['cs-uri-stem'], ['sc-status']],
  mend: {
    url: (path, keyed) => firstPresent(joined(path, '?', presentText(keyed('cs-uri-query'))), path),
    time: (count, keyed) => firstPresent(count, joined(keyed('date'), 'T', keyed('time'), 'Z'), keyed('timestamp')),
    agent: (agent) => call('url_decode', agent),
    duration: (taken) => choice([{ when: isLike(taken, '%.%'), result: taken }], joined(presentText(taken), 'ms')),
  },
  durationUnitsInSecond: 1,
  keys: {
    ip: ['c-ip'],
    time: ['timestamp(ms)'],
    method: ['cs-method'],
    url: ['cs-uri-stem'],
    protocol: ['cs-protocol-version'],
    status: ['sc-status'],
    bytes: ['sc-bytes'],
    referer: ['cs(Referer)'],
    agent: ['cs(User-Agent)'],
    forwarded_for: ['x-forwarded-for'],
    vhost: ['x-host-header', 'cs(Host)'],
    duration: ['time-taken'],
  },
};

/** Only the first keys are its own. The client's and the host's are those that people mostly add. */
const LOGRAGE: Server = {
  marks: [['controller'], ['status'], ['path']],
  check: hasNumericStatus,
  durationUnitsInSecond: 1e3,
  keys: {
    method: ['method'],
    url: ['path'],
    status: ['status'],
    duration: ['duration'],
    ip: ['remote_ip', 'client_ip', 'ip'],
    referer: ['referer', 'referrer'],
    agent: ['user_agent'],
    vhost: ['host'],
  },
};

const CLIENT_KEYS = ['remote_addr', 'remote_ip', 'client_ip', 'clientip'];

/** nginx has no names of its own; people mostly take its variables'. */
const NGINX: Server = {
  marks: [
    ['request', 'request_uri', 'uri', 'url', 'path'],
    ['status'],
    [...CLIENT_KEYS, 'body_bytes_sent', 'request_method'],
  ],
  check: hasNumericStatus,
  mend: {
    url(url, keyed) {
      const [path, query] = [keyed('uri', 'path'), presentText(keyed('args', 'query_string', 'request_query'))];
      const whole = joined(operation('before', 'text', path, textConstant('?')), '?', query);
      return firstPresent(url, cut(keyed('request'), 'requestTarget'), whole, path);
    },
  },
  durationUnitsInSecond: 1,
  keys: {
    ip: [...CLIENT_KEYS, 'ip'],
    user: ['remote_user'],
    time: ['time_iso8601', 'time_local', 'time', 'timestamp', '@timestamp', 'msec'],
    request: ['request'],
    method: ['request_method', 'method'],
    url: ['request_uri', 'url'],
    protocol: ['server_protocol', 'protocol'],
    status: ['status'],
    bytes: ['body_bytes_sent', 'bytes_sent', 'bytes', 'size'],
    referer: ['http_referer', 'http_referrer', 'referer', 'referrer'],
    agent: ['http_user_agent', 'user_agent', 'agent'],
    forwarded_for: ['http_x_forwarded_for', 'x_forwarded_for', 'xff'],
    vhost: ['http_host', 'host', 'server_name', 'vhost'],
    duration: ['request_time', 'responsetime'],
  },
};

/** A program's own log may have a server's keys, with a status of `ok`. */
function hasNumericStatus(keyed: Keyed): Expression {
  return isPresent(operation('tryConvert', 'integer', keyed('status')));
}

function presentText(text: Expression): Expression {
  const isEmpty = operation('equal', 'boolean', text, textConstant(''));
  return choice([{ when: isEmpty, result: constant(null, 'text') }], cut(text, 'dashAsNull'));
}

const SERVERS = [CADDY, TRAEFIK, CLOUDFLARE, GOOGLE_CLOUD, ENVOY, CLOUDFRONT, LOGRAGE, NGINX];

/** Each server's second mark is its status. */
const STATUS_NAMES = SERVERS.flatMap(({ marks }) => marks[1] ?? []).map((key) => key.split('.').at(-1));
/** Text without this has no request. Inside Docker's JSON, quotes are escaped. */
export const REQUEST_HINT = new RegExp(String.raw`(${STATUS_NAMES.join('|')})\\?"\s*:[\s\\"]*\d`);

function isRequestOf({ marks, check }: Server, keyed: Keyed): Expression {
  const terms = marks.map((keys) => isPresent(keyed(...keys)));
  return operation('and', 'boolean', ...terms, ...(check ? [check(keyed)] : []));
}

function webColumnsOf(server: Server, keyed: Keyed): Map<string, Expression> {
  const given: WebColumns = {};
  for (const [name, keys] of Object.entries(server.keys) as [WebColumn, string[]][]) {
    const text = server.mend?.[name]?.(keyed(...keys), keyed) ?? keyed(...keys);
    if (name === 'duration') given.duration = seconds(cut(text, 'spelledSeconds'), server.durationUnitsInSecond);
    else if (name === 'status' || name === 'bytes') given[name] = converted(text, 'integer');
    else if (name !== 'time') given[name] = presentText(name === 'ip' ? cut(text, 'withoutClearPort') : text);
  }
  // A line may have the request, or its parts.
  const { request, ...parts } = given;
  const fromParts = webColumns(parts);
  if (!request) return fromParts;
  const fromRequest = webColumns({ request });
  for (const name of ['method', 'protocol'])
    fromParts.set(name, firstPresent(fromParts.get(name) as Expression, fromRequest.get(name) as Expression));
  return fromParts.set('request', firstPresent(request, fromParts.get('request') as Expression));
}

/** The keys that may hold a server's time, or its text where that is put together. */
function timesOf(server: Server, keyed: Keyed): readonly (string | Expression)[] {
  const { time: keys = [] } = server.keys;
  const result = server.mend?.time?.(keyed(...keys), keyed);
  return result ? [choice([{ when: isRequestOf(server, keyed), result }], constant(null, 'text'))] : keys;
}

function serverWith(found: (key: string) => boolean): Server | undefined {
  return SERVERS.find(({ marks }) => marks.every((keys) => keys.some(found)));
}

/** Whether these keys, of any number of lines, are those of some server's requests. */
export function hasRequestKeys(keys: ReadonlySet<string>): boolean {
  return serverWith((key) => keys.has(key)) !== undefined;
}

/** The layout with the web columns laid over its keys, if it is a web server's. */
export function serverLayout(
  layout: Layout,
  sampled: readonly string[],
  holdsNumbers: (key: string) => boolean,
): Layout | undefined {
  const likeliest = serverWith((key) => sampled.includes(key));
  const isOther = !likeliest || (likeliest.check === hasNumericStatus && !holdsNumbers('status'));
  return isOther ? undefined : withWebColumns(layout, sampled, likeliest);
}

/** For a log whose sample has no request, where a query asks for requests. */
export function awaitingRequests(layout: Layout): Layout {
  return { ...withWebColumns(layout, [...layout.columns.keys()], CADDY), isDoubtful: true };
}

/** Each line tells which server's request it is, if any. */
function withWebColumns(layout: Layout, sampled: readonly string[], likeliest: Server): Layout {
  const keys = 'keys' in layout.scanner ? [...layout.scanner.keys] : [];
  // The scanner is slow to keep a whole object, such as Caddy's `request`, and no column is made of one.
  const isObject = (key: string) => !sampled.includes(key) && sampled.some((other) => other.startsWith(`${key}.`));
  const keyed: Keyed = (...names) => {
    const [first = constant(null, 'text'), ...others] = names
      .filter((key) => !isObject(key))
      .map((key) => keyField(keys, key));
    return firstPresent(first, ...others);
  };
  const servers = [...new Set([likeliest, ...SERVERS])].map((server) => ({
    when: isRequestOf(server, keyed),
    columns: webColumnsOf(server, keyed),
  }));
  const web = new Map<string, Expression>();
  for (const [name, { type }] of servers.find(({ columns }) => columns.has('duration'))?.columns ?? []) {
    // Where a server has no such column, and in lines that are no requests, a key of text stays itself.
    const own = type === 'text' ? keyed(name) : constant(null, type);
    const branches = servers.map(({ when, columns }) => ({ when, result: columns.get(name) ?? own }));
    web.set(name, type === 'text' ? firstPresent(choice(branches, own), presentText(own)) : choice(branches, own));
  }
  const ownTimes = [...new Set([likeliest, ...SERVERS].flatMap((server) => timesOf(server, keyed)))];
  const texts = ownTimes.map((time) => (typeof time === 'string' ? keyed(time) : time));
  web.set('time', firstPresent(recordTime(texts), layout.time as Expression));
  // Nothing tells the unit of a key that nginx's user has called `duration`.
  if (likeliest === NGINX && sampled.includes('duration') && !sampled.includes('request_time')) web.delete('duration');
  const columns = new Map([...layout.columns].map(([name, own]) => [name, web.get(name) ?? own]));
  const extras = new Map([...(layout.extras ?? []), ...web].filter(([name]) => !columns.has(name)));
  const isRequest = operation('or', 'boolean', ...servers.map(({ when }) => when));
  return { scanner: { kind: 'json', keys }, columns, extras, isWebLog: true, isRequest };
}
