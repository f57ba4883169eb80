// How each format writes an event, and what is asked of it.

const MONTHS = 'Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec'.split(' ');
const clock = (time) => time.toPlainTime().toString();
const iso = (time) => time.toString({ timeZoneName: 'never' });
const utc = (time) => time.withTimeZone('UTC');
const zulu = (time) => time.toInstant().toString({ fractionalSecondDigits: 3 });
const plain = (time) => `${time.toPlainDate()} ${clock(time)}`;
const dayFirst = (time) => `${time.day}/${MONTHS[time.month - 1]}/${time.year}:${clock(time)}`;
const apache = (time) => `${dayFirst(time)} ${time.offset.replace(':', '')}`;
const yearless = (time) => `${MONTHS[time.month - 1]} ${time.day} ${clock(time)}`;

const oneOf = ({ style }, ...ways) => ways[style % ways.length];
const request = (e) => `"${e.method} ${e.url} HTTP/1.1"`;
const seconds = (e) => (e.milliseconds / 1000).toFixed(3);
const combined = (e) => `- - [${apache(e.time)}] ${request(e)} ${e.status} ${e.id} "-" "${e.agent}" "${e.forwarded}"`;
const client = (e) => e.peer + e.port;

/** An event's keys in a program's own log, of which the dull event has next to none. */
const keysOf = (e) =>
  e.id === 0
    ? { id: 0, msg: 'start' }
    : {
        [oneOf(e, 'time', 'ts', '@timestamp')]: iso(e.time),
        id: e.id,
        value: e.value,
        amount: e.amount,
      };
const pairs = (keys) => Object.entries(keys).flatMap(([key, value]) => (value === undefined ? [] : `${key}=${value}`));
const cells = (e) => [e.id, ...(e.id === 0 ? ['', ''] : [iso(e.time), e.value ?? '']), e.amount ?? ''];

const TIMES = [
  "SELECT ID, time, strftime(time, '%d %H:%M') FROM RECORDS ORDER BY time, ID",
  `SELECT time::date AS day, min(time), max(time), count(*) FROM RECORDS
    AND time >= '2026-03-27 12:00' AND time < '2026-03-30 06:00' GROUP BY day ORDER BY day`,
];
const VALUES = [
  'SELECT value FROM RECORDS ORDER BY value, ID',
  'SELECT min(value), max(value), max(amount), median(amount), sum(amount), count_if(amount > ID) FROM RECORDS',
];
const CLIENTS = ['SELECT ip, count(*), count_if(page_view) FROM RECORDS GROUP BY ip ORDER BY ip'];
const DURATIONS = ['SELECT min(duration), max(duration), median(duration), sum(duration) FROM RECORDS'];
const REQUESTS = { id: 'bytes', queries: [...TIMES, ...CLIENTS, ...DURATIONS] };
const LOOSE = { id: 'CAST(id AS INTEGER)', queries: [...TIMES, ...VALUES] };

/**
 * `id` is the SQL for an event's id. In `queries`, ID stands for it, and RECORDS for the log without its dull events.
 * The first query lists the ids.
 */
export const LOGS = {
  access: {
    id: 'bytes',
    queries: [...TIMES, ...CLIENTS, 'SELECT vhost, count(*) FROM RECORDS GROUP BY vhost ORDER BY vhost'],
    write: (e) => `${oneOf(e, client(e), `example.com ${client(e)}`, `${e.peer} example.org`)} ${combined(e)}`,
  },
  'access, partly wrapped': {
    id: 'bytes',
    queries: [...TIMES, ...CLIENTS],
    write(e) {
      const line = `${client(e)} ${combined(e)}`;
      const docker = JSON.stringify({ log: `${line}\n`, stream: 'stdout', time: zulu(e.time) });
      return oneOf(e, line, docker, `${zulu(e.time)} stdout F ${line}`, `web-1  | ${line}`);
    },
  },
  w3c: {
    ...REQUESTS,
    head: [
      '#Software: Microsoft Internet Information Services 10.0',
      '#Fields: date time c-ip cs-method cs-uri-stem cs(User-Agent) sc-status sc-bytes time-taken X-Forwarded-For',
    ],
    write: (e) =>
      `${plain(utc(e.time))} ${e.peer} ${e.method} ${e.url.split('?')[0]} ${e.agent.replaceAll(' ', '+')} ${e.status} ${e.id} ${e.milliseconds} ${e.forwarded.replaceAll(' ', '+')}`,
  },
  alb: {
    ...REQUESTS,
    write: (e) =>
      `https ${zulu(e.time)} lb ${e.peer}${e.port || ':2817'} 10.0.0.1:80 0.001 ${seconds(e)} 0.000 ${e.status} ${e.status} 0 ${e.id} "${e.method} https://example.com:443${e.url} HTTP/1.1" "${e.agent}" E TLSv1.2 arn "Root=1" "example.com"`,
  },
  s3: {
    ...REQUESTS,
    write: (e) =>
      `79a5 shop [${apache(utc(e.time))}] ${e.peer} - 3E57 REST.GET.OBJECT a ${request(e)} ${e.status} - ${e.id} 9 ${e.milliseconds} 10 "-" "${oneOf(e, e.agent, 'a "b')}" - s9= SigV4 - - example.com`,
  },
  envoy: {
    ...REQUESTS,
    write: (e) =>
      `[${zulu(e.time)}] ${request(e)} ${e.status} - 0 ${e.id} ${e.milliseconds} 10 "${e.forwarded}" "${e.agent}" "cc21" "example.com" "10.0.2.1:80"`,
  },
  haproxy: {
    ...REQUESTS,
    write: (e) =>
      `${oneOf(e, '', `${yearless(e.time)} lb haproxy[7]: `)}${e.peer}${e.port || ':3317'} [${dayFirst(e.time)}.000] web app/one 10/0/30/69/${e.milliseconds} ${e.status} ${e.id} - - ---- 1/1/1/1/0 0/0 ${request(e)}`,
  },
  "nginx's JSON": {
    ...REQUESTS,
    write: (e) =>
      JSON.stringify({
        [oneOf(e, 'time_iso8601', 'ts', '@timestamp')]: iso(e.time),
        remote_addr: client(e),
        request_method: e.method,
        request_uri: e.url,
        status: oneOf(e, e.status, `${e.status}`),
        body_bytes_sent: e.id,
        ...(e.id > 0 && { request_time: seconds(e), http_user_agent: e.agent, http_x_forwarded_for: e.forwarded }),
      }),
  },
  "Caddy's JSON": {
    ...REQUESTS,
    write: (e) =>
      JSON.stringify({
        ts: e.time.epochMilliseconds / 1000,
        logger: 'http.log.access.log0',
        request: {
          remote_ip: e.peer,
          method: e.method,
          uri: e.url,
          headers: e.id > 0 ? { 'User-Agent': [e.agent] } : {},
        },
        status: e.status,
        size: e.id,
        duration: e.milliseconds / 1000,
      }),
  },
  json: { ...LOOSE, write: (e) => JSON.stringify(keysOf(e)) },
  logfmt: { ...LOOSE, write: (e) => pairs(keysOf(e)).join(' ') },
  csv: { ...LOOSE, head: ['id,time,value,amount'], write: (e) => cells(e).join(',') },
  tsv: { ...LOOSE, head: ['id\ttime\tvalue\tamount'], write: (e) => cells(e).join('\t') },
  syslog: {
    id: 'pid',
    queries: TIMES,
    write: (e) => `${oneOf(e, yearless(e.time), iso(e.time), `<38>${yearless(e.time)}`)} gw sshd[${e.id}]: ${e.url}`,
  },
  zeek: {
    ...LOOSE,
    head: ['#separator \\x09', '#fields\tts\tid\tvalue\tamount', '#types\ttime\tcount\tstring\tdouble'],
    write: (e) => [`${e.time.epochMilliseconds / 1000}.000000`, e.id, e.value || '-', e.amount ?? '-'].join('\t'),
  },
  telecom: {
    id: 'up_bytes',
    queries: [...TIMES, ...CLIENTS, 'SELECT host, median(down_bytes) FROM RECORDS GROUP BY host ORDER BY host'],
    write: (e) =>
      `${e.time.epochMilliseconds}\t13700000000\t00-00-5E-00-53-01:WLAN\t${e.peer}\t${oneOf(e, '\t', 'example.com\t', 'example.org\tnews')}\t1\t2\t${e.id}\t${e.milliseconds}\t200`,
  },
  trackinfo: {
    id: 'CAST(id AS INTEGER)',
    queries: [...TIMES, ...CLIENTS],
    write: (e) =>
      Object.assign(new Array(52).fill(''), {
        0: e.id,
        1: `https://example.com${e.url}`,
        13: e.peer,
        17: plain(e.time),
        29: oneOf(e, '\\N', e.agent),
      }).join('\x01'),
  },
  etl: {
    id: 'CAST(page_id AS INTEGER)',
    queries: ['SELECT ID, url, province FROM RECORDS ORDER BY ID', ...CLIENTS],
    write: (e) => [e.peer, e.url, e.id, ...oneOf(e, ['-', '-', '-'], ['中国', '北京', '-'])].join('\t'),
  },
  app: {
    id: "CAST(split_part(message, '#', 2) AS INTEGER)",
    queries: [...TIMES, 'SELECT level, thread, exception, count(*) FROM RECORDS GROUP BY 1, 2, 3 ORDER BY 1, 2, 3'],
    write: (e) =>
      `${plain(e.time)}${oneOf(e, '', ',000')} ${oneOf(e, '', '[main] ')}${e.level} did job #${e.id}` +
      oneOf(e, '', '\na.NoException: no\n\tat a.B.c(B.java:1)', '\n'),
  },
  lines: {
    options: { format: 'lines' },
    id: "CAST(split_part(line, '#', 2) AS INTEGER)",
    queries: [...TIMES, 'SELECT level, count(*) FROM RECORDS GROUP BY level ORDER BY level'],
    write: (e) =>
      e.id === 0 ? 'starting up #0' : `${plain(e.time)}${oneOf(e, '', ',000')} ${e.level} did job #${e.id}`,
  },
  '--pattern': {
    ...REQUESTS,
    options: {
      pattern:
        '$remote_addr [$time_local] "$request" $status $body_bytes_sent "$http_x_forwarded_for" $request_time "$upstream_response_time"',
    },
    queries: [...REQUESTS.queries, 'SELECT max(upstream_response_time + 0), sum(upstream_response_time) FROM RECORDS'],
    write: (e) =>
      `${client(e)} [${apache(e.time)}] ${request(e)} ${e.status} ${e.id} "${e.forwarded}" ${seconds(e)} "${oneOf(e, '-', seconds(e), `0.250, ${seconds(e)}`)}"`,
  },
  '--regex': {
    ...LOOSE,
    options: { regex: '^(?<id>\\d+) <(?<time>.*)> <(?<value>.*)> (?<amount>.*)' },
    write: (e) => `${e.id} <${cells(e)[1]}> <${e.value ?? ''}> ${e.amount ?? '-'}`,
  },
};
