// The panels of each format, as SQL. Panels with the same text share one result.

import { LEVELS } from '../functions/levels.ts';
import { quotedName } from '../sql/parse/lexer.ts';
import type { PanelResult } from './overview.ts';

export interface Panel extends Pick<PanelResult, 'id' | 'kind' | 'column' | 'series'> {
  /** A list's text has no LIMIT yet, and a timeline's has `$width` for its buckets. */
  readonly sql: string;
  /** Whether the terminal's summary has it too. */
  readonly inSummary?: boolean;
  /** Whether having no rows is news. Any other such panel is left out. */
  readonly showsNone?: boolean;
  /** Whether a report does not show it. It may still be run to tell the site's own hosts. */
  readonly isHidden?: boolean;
  /** The panel in whose place the summary shows this one, if that has no rows. A report has no need to. */
  readonly insteadOf?: string;
}

const inSummary = (panel: Panel): Panel => ({ ...panel, inSummary: true });
const hidden = (panel: Panel): Panel => ({ ...panel, isHidden: true });
const showingNone = (panel: Panel): Panel => ({ ...panel, showsNone: true });

function totals(figures: string, time?: string, source = 'log'): Panel {
  const range = time ? `,\n  min(${time}) AS first_seen, max(${time}) AS last_seen` : '';
  return inSummary({ id: 'totals', kind: 'totals', sql: `SELECT ${figures}${range}\nFROM ${source}` });
}

function overTime(figures: string, time = 'time', source = 'log'): string {
  return `SELECT time_bucket($width, ${time}) AS period,\n  ${figures}\nFROM ${source}\nGROUP BY 1`;
}

function timeline(id: string, sql: string, series = [id]): Panel {
  return { id, kind: 'timeline', sql, series };
}

/** Counts each at its first record of the day, so that the counts add up over any span. */
function dailyTimeline(id: string, identity: string, condition: string): Panel {
  const arrivals = `(\n  SELECT min(time) AS arrival FROM log WHERE ${condition}\n  GROUP BY date_trunc('day', time), ${identity}\n)`;
  return timeline(id, overTime(`count(*) AS ${id}`, 'arrival', arrivals));
}

function byHour(time = 'time', count = 'count(*)'): string {
  return `(SELECT date_trunc('hour', ${time}) AS start, ${count} AS n FROM log GROUP BY 1)`;
}

function heatmap(count: string, source = byHour()): Panel {
  const sql = `SELECT isodow(start) AS weekday, hour(start) AS hour, sum(n) AS ${count}
FROM ${source}
WHERE start IS NOT NULL
GROUP BY 1, 2`;
  return { id: 'week', kind: 'heatmap', sql };
}

/** The values of `key`, by the first of the figures. */
function list(id: string, key: string, figures: string, condition?: string, source = 'log'): Panel {
  const [value] = key.split(/ AS \w+$/);
  const where = condition ? `\nWHERE ${condition}` : '';
  const sql = `SELECT ${key}, ${figures}\nFROM ${source}${where}\nGROUP BY 1 HAVING ${value} IS NOT NULL\nORDER BY 2 DESC`;
  return { id, kind: 'list', sql };
}

/**
 * A list of something that follows from `source`. Records are grouped by the source first, so the rest is worked out
 * once for each value, and all lists with that source share one table.
 */
function derivedList(id: string, key: string, source: string, count: string, condition?: string): Panel {
  const groups = `(SELECT ${source}, count(*) AS n FROM log GROUP BY 1)`;
  return list(id, key, `sum(n) AS ${count}`, condition, groups);
}

/** The signs of own-hosts.ts that no panel shows. */
function hostSigns(): Panel[] {
  const vhosts = `(SELECT vhost, count(*) AS n, count_if(asset_of(path)) AS assets FROM log WHERE vhost IS NOT NULL AND status < 400 GROUP BY 1)`;
  const isCode = "referer IS NOT NULL AND asset_of(path) AND status < 400 AND (path LIKE '%.css' OR path LIKE '%.js')";
  return [
    list('served', "url_host('//' || vhost) AS host", 'sum(n), sum(assets)', undefined, vhosts),
    list('styled', 'url_host(referer) AS host', 'count(*)', isCode),
  ].map(hidden);
}

function referrers(count: string): Panel[] {
  const page = "nullif(split_part(referer, '?', 1), '') AS referrer";
  const isReferred = 'referer IS NOT NULL';
  const pages = `(SELECT ${page}, count(*) AS n FROM log WHERE ${isReferred} GROUP BY 1)`;
  return [
    inSummary(list('sites', 'url_host(referrer) AS site', `sum(n) AS ${count}`, undefined, pages)),
    list('referrers', page, `count(*) AS ${count}`, isReferred),
  ];
}

function browsers(count: string): Panel {
  return derivedList('browsers', 'browser_of(agent) AS browser', 'agent', count, 'NOT bot_of(agent)');
}

function provinces(count: string): Panel {
  return derivedList('provinces', 'province_of(ip) AS province', 'ip', count);
}

function countries(count: string): Panel {
  const sql = `SELECT country_of(ip) AS country, sum(n) AS ${count}, country_code_of(ip) AS country_code
FROM (SELECT ip, count(*) AS n FROM log GROUP BY 1)
GROUP BY country, country_code HAVING country IS NOT NULL
ORDER BY 2 DESC`;
  return { id: 'countries', kind: 'map', sql };
}

const REQUESTS = 'count(*) AS requests';
const SIZED = `${REQUESTS}, sum(bytes) AS bytes`;
const SUMMED = 'coalesce(sum(n), 0) AS requests, sum(size) AS bytes';
const CLASSES = ['2xx', '3xx', '4xx', '5xx'];
const inClass = (name: string) => `sum(if(status // 100 = ${name[0]}, n, 0)) AS "${name}"`;
const PERCENTILES = [50, 95, 99].map((rank) => `quantile_disc(duration, ${rank / 100}) AS p${rank}`).join(',\n  ');

const IS_VISIT = 'status NOT BETWEEN 400 AND 499';
/** A summary needs no arrivals, and sets of addresses take a fraction of the memory of a group for each visitor. */
const VISITORS_BY_DAY = `SELECT period, sum(n) AS visitors FROM (
  SELECT date_trunc('day', time) AS period, count(DISTINCT coalesce(ip, '')) AS n FROM log WHERE ${IS_VISIT}
  GROUP BY 1, fingerprint(agent)
) GROUP BY 1`;

/** One table serves the totals, the timelines, the heat map and the statuses. */
function byMinute(figures = 'count(*) AS n, sum(bytes) AS size'): string {
  return `(\n  SELECT date_trunc('minute', time) AS start, status, ${figures}\n  FROM log GROUP BY 1, 2\n)`;
}

export function accessPanels(hasDurations: boolean): Panel[] {
  const traffic = overTime([SUMMED, ...CLASSES.map(inClass)].join(',\n  '), 'start', byMinute());
  const range = 'min(earliest) AS first_seen, max(latest) AS last_seen';
  const spans = byMinute(
    'count(*) AS n, sum(bytes) AS size, count_if(page_view) AS seen,\n    min(time) AS earliest, max(time) AS latest',
  );
  const paths = '(SELECT path, count(*) AS n, sum(bytes) AS size FROM log GROUP BY 1)';
  const views = `(\n  SELECT path, count_if(page_view) AS n, sum(if(page_view, bytes, NULL)) AS size\n  FROM log GROUP BY 1\n)`;
  const latency = [
    totals(PERCENTILES),
    list(
      'slowest',
      'route',
      `round(sum(duration), 3) AS seconds, ${REQUESTS},\n  ${PERCENTILES}`,
      'duration IS NOT NULL',
    ),
  ];
  return [
    totals(
      [SUMMED, 'coalesce(sum(seen), 0) AS views', inClass('4xx'), inClass('5xx'), range].join(',\n  '),
      undefined,
      spans,
    ),
    inSummary(timeline('requests', traffic)),
    dailyTimeline('visitors', 'ip, fingerprint(agent)', IS_VISIT),
    inSummary(hidden(timeline('visitors', VISITORS_BY_DAY))),
    timeline('bytes', traffic),
    timeline('classes', traffic, CLASSES),
    heatmap('requests', byMinute('count(*) AS n')),
    inSummary(list('pages', 'path', 'sum(n) AS views, sum(size) AS bytes', 'n > 0', views)),
    { ...inSummary(list('paths', 'path', SUMMED, undefined, paths)), insteadOf: 'pages' },
    list('routes', 'route_of(path) AS route', SUMMED, undefined, paths),
    ...(hasDurations ? latency : []),
    inSummary(showingNone(list('missing', 'path', REQUESTS, 'status = 404'))),
    showingNone(list('failing', 'path', REQUESTS, 'status >= 500')),
    inSummary(list('statuses', 'status', 'sum(n) AS requests', undefined, byMinute('count(*) AS n'))),
    inSummary(list('clients', 'ip', SIZED)),
    ...referrers('requests'),
    ...hostSigns(),
    inSummary(browsers('requests')),
    derivedList('systems', 'os_of(agent) AS os', 'agent', 'requests', 'NOT bot_of(agent)'),
    derivedList('bots', 'browser_of(agent) AS program', 'agent', 'requests', 'bot_of(agent)'),
    provinces('requests'),
    countries('requests'),
  ];
}

const RECORDS = 'count(*) AS records';
const FLOWS = 'sum(down_bytes) AS down_bytes, sum(up_bytes) AS up_bytes';

function telecomPanels(): Panel[] {
  const weighed = `sum(up_bytes + down_bytes) AS bytes, ${RECORDS}`;
  const traffic = overTime(`${RECORDS}, ${FLOWS}`);
  return [
    totals(`${RECORDS}, count(DISTINCT phone) AS phones,\n  ${FLOWS}`, 'time'),
    inSummary(timeline('traffic', traffic, ['down_bytes', 'up_bytes'])),
    timeline('records', traffic),
    heatmap('records'),
    inSummary(list('phones', 'phone', `sum(up_bytes + down_bytes) AS bytes,\n  ${FLOWS}`)),
    inSummary(list('hosts', 'host', weighed)),
    inSummary(list('categories', 'category', weighed)),
    inSummary(list('access_points', 'mac', weighed)),
  ];
}

const SEEN = 'min(time) AS first_seen, max(time) AS last_seen';

function syslogPanels(): Panel[] {
  const events = 'sum(repeats) AS events';
  return [
    totals('coalesce(sum(repeats), 0) AS events, nullif(count(DISTINCT mac), 0) AS stations', 'time'),
    inSummary(timeline('events', overTime(events))),
    dailyTimeline('stations', 'mac', 'mac IS NOT NULL'),
    heatmap('events', byHour('time', 'sum(repeats)')),
    inSummary(list('seen', 'mac', `${events}, ${SEEN}`)),
    inSummary(list('programs', 'program', events)),
    inSummary(list('hosts', 'host', events)),
    inSummary(list('severities', 'severity', events)),
  ];
}

function appPanels(): Panel[] {
  const events = 'count(*) AS events';
  const isError = "level IN ('ERROR', 'FATAL')";
  const minutes = `(SELECT date_trunc('minute', time) AS start, level, count(*) AS n FROM log GROUP BY 1, 2)`;
  const sumOf = (condition: string, name: string) => `sum(if(${condition}, n, 0)) AS ${name}`;
  const gravestFirst = LEVELS.toReversed();
  const byLevel = [
    ...gravestFirst.map((level) => sumOf(`level = '${level}'`, `"${level}"`)),
    sumOf('level IS NULL', 'no_level'),
  ];
  return [
    totals(`${events}, count_if(${isError}) AS errors, count_if(level = 'WARN') AS warnings`, 'time'),
    inSummary(timeline('levels', overTime(byLevel.join(',\n  '), 'start', minutes), [...gravestFirst, 'no_level'])),
    timeline('errors', overTime(sumOf(isError, 'errors'), 'start', minutes)),
    heatmap('events', minutes),
    inSummary(showingNone(list('error_patterns', 'template', `${events}, ${SEEN}`, isError))),
    inSummary(list('exceptions', 'exception', `${events}, ${SEEN}`, 'exception IS NOT NULL')),
    inSummary(list('patterns', 'template', events)),
    inSummary(list('loggers', 'logger', events)),
  ];
}

function shopPanels(): Panel[] {
  const views = 'count(*) AS views';
  const sessions = '(SELECT min(time) AS start FROM log WHERE session_id IS NOT NULL GROUP BY session_id)';
  return [
    totals(`${views}, count(DISTINCT session_id) AS sessions, count(DISTINCT guid) AS shoppers`, 'time'),
    inSummary(timeline('views', overTime(views))),
    timeline('sessions', overTime('count(*) AS sessions', 'start', sessions)),
    heatmap('views'),
    inSummary(list('pages', 'path', views)),
    inSummary(list('topics', 'page_id', views)),
    inSummary(provinces('views')),
    browsers('views'),
    ...referrers('views'),
    hidden(derivedList('served', 'url_host(path) AS host', 'path', 'views')),
    countries('views'),
  ];
}

export const PANELS_BY_FORMAT: Readonly<Record<string, () => Panel[]>> = {
  telecom: telecomPanels,
  syslog: syslogPanels,
  app: appPanels,
  trackinfo: shopPanels,
};

/** For any other log, whose column of times may hold anything. */
export function generalPanels(columns: readonly string[], timeColumn: string | undefined): Panel[] {
  const time = timeColumn && quotedName(timeColumn);
  return [
    totals(RECORDS, time),
    ...(time ? [inSummary(timeline('records', overTime(RECORDS, time))), heatmap('records', byHour(time))] : []),
    ...columns.map((column) => inSummary({ ...list('values', quotedName(column), RECORDS), column })),
  ];
}
