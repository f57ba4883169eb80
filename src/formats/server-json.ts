// The JSON logs of web servers, whose keys also fill the columns of `access`.

import { choice, constant, type Expression, operation } from '../plan/expression.ts';
import { converted, cut, firstPresent, type Layout, listed, textConstant } from './format.ts';
import { recordTime } from './record-time.ts';
import { joined, seconds, type WebColumn, type WebColumns, webColumns, withoutClearPort } from './web-columns.ts';

interface Server {
  /** A log is this server's if it has one key of each list. */
  readonly marks: readonly (readonly string[])[];
  /** The keys that may hold each column, the best first. */
  readonly keys: Partial<Record<WebColumn, readonly string[]>>;
  readonly durationUnitsInSecond: number;
}

const CADDY: Server = {
  marks: [['request.uri'], ['status']],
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
  },
};

const ENVOY: Server = {
  marks: [['path'], ['response_code'], ['downstream_remote_address', 'response_flags']],
  durationUnitsInSecond: 1e3,
  keys: {
    ip: ['downstream_remote_address', 'x_forwarded_for'],
    time: ['start_time'],
    method: ['method'],
    url: ['path'],
    protocol: ['protocol'],
    status: ['response_code'],
    bytes: ['bytes_sent'],
    agent: ['user_agent'],
    forwarded_for: ['x_forwarded_for'],
    vhost: ['authority'],
    duration: ['duration'],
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

function presentText(text: Expression): Expression {
  const isEmpty = operation('equal', 'boolean', text, textConstant(''));
  return choice([{ when: isEmpty, result: constant(null, 'text') }], cut(text, 'dashAsNull'));
}

/** The layout with the web columns laid over its keys, if it is a web server's. */
export function serverLayout(
  layout: Layout,
  sampled: readonly string[],
  holdsNumbers: (key: string) => boolean,
): Layout | undefined {
  const server = [CADDY, TRAEFIK, CLOUDFLARE, GOOGLE_CLOUD, ENVOY, NGINX].find(({ marks }) =>
    marks.every((keys) => keys.some((key) => sampled.includes(key))),
  );
  // A program's own log may have such keys too, with a status of `ok`.
  if (!server || (server === NGINX && !holdsNumbers('status'))) return undefined;
  const keys = 'keys' in layout.scanner ? [...layout.scanner.keys] : [];
  const keyed = (key: string) => listed(keys.includes(key) ? keys.indexOf(key) : keys.push(key) - 1);
  const texts: WebColumns = {};
  for (const [name, candidates] of Object.entries(server.keys)) {
    // A server may leave out a key that has no value, but nginx's names vary, and only its sample tells which it uses.
    const used = server === NGINX ? candidates.filter((key) => sampled.includes(key)) : candidates;
    const [first, ...others] = used.map(keyed);
    if (first) texts[name as WebColumn] = firstPresent(first, ...others);
  }
  const firstSampled = (...candidates: string[]) => candidates.filter((key) => sampled.includes(key)).map(keyed)[0];
  if (!texts.request && !texts.url) {
    const path = firstSampled('uri', 'path') as Expression;
    const query = firstSampled('args', 'query_string', 'request_query');
    const whole = query && joined(operation('before', 'text', path, textConstant('?')), '?', presentText(query));
    texts.url = whole ? firstPresent(whole, path) : path;
  }
  if (server === GOOGLE_CLOUD) texts.url = cut(texts.url as Expression, 'withoutOrigin');
  if (server === ENVOY) texts.ip = cut(texts.ip as Expression, 'firstOfList');
  if (texts.ip) texts.ip = withoutClearPort(texts.ip);
  // Caddy can be set to write `1.2ms`.
  if (server.keys.duration?.some((key) => sampled.includes(key) && !holdsNumbers(key))) texts.duration = undefined;
  const isRequest = operation(
    'not',
    'boolean',
    operation('isNull', 'boolean', (texts.url ?? texts.request) as Expression),
  );
  // The server's other lines may use the same keys for other things.
  const ofRequest = (result: Expression) => choice([{ when: isRequest, result }], constant(null, result.type));
  const given: WebColumns = { time: layout.time };
  for (const [name, text] of Object.entries(texts) as [WebColumn, Expression | undefined][]) {
    if (!text) continue;
    if (name === 'time') given.time = firstPresent(recordTime([text]), layout.time as Expression);
    else if (name === 'duration') given.duration = ofRequest(seconds(text, server.durationUnitsInSecond));
    else
      given[name] = name === 'status' || name === 'bytes' ? ofRequest(converted(text, 'integer')) : presentText(text);
  }
  const web = webColumns(given);
  // A key of a web column's name stays itself unless that column was made from the log.
  const isMade = (name: string) => web.get(name)?.kind !== 'constant';
  const columns = new Map([...layout.columns].map(([name, own]) => [name, (isMade(name) && web.get(name)) || own]));
  const extras = new Map([...(layout.extras ?? []), ...web].filter(([name]) => !columns.has(name)));
  return { scanner: { kind: 'json', keys }, columns, extras, isWebLog: true, isRequest };
}
