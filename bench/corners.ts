// Less usual inputs and queries, where a slow path could hide. The target is to be clearly ahead of the fastest peer.

import { sameLines } from './answers.ts';
import type { Case } from './case.ts';
import * as logs from './logs/index.ts';
import { alone, library, logfold, type Program, peers, piped, pythonPeer } from './programs.ts';
import { timesFaster, withinTimes } from './targets.ts';

const ACCESS_REGEX = String.raw`^(?<ip>\S+) \S+ \S+ \[(?<time>[^\]]+)\] "(?<request>[^"]*)" (?<status>\d+)`;
const ROWS = 'SELECT ip, url, status FROM log WHERE url IS NOT NULL';

const sql = (text: string, ...flags: string[]) => logfold('sql', text, ...flags);
const top = (key: string, ...flags: string[]) => logfold('top', key, '-n', '3', ...flags);
const status = logfold('status');

/** Each peer runs its query of the name `query`. */
function corner(name: string, log: logs.Log, program: Program, query = name, overrides?: Partial<Case>): Case {
  return { name, log, logfold: program, rivals: peers(query), target: timesFaster(1.2), ...overrides };
}

/** A run that a library bounds is set against that library alone. */
function bound(name: string, log: logs.Log, program: Program, baseline: Program): Case {
  return { name, log, logfold: program, rivals: [baseline], answer: null, target: withinTimes(1.3) };
}

const xzAlone: Program = { name: 'xz alone', command: async (input) => ['xz', '--test', '--threads=1', input] };

const ofAccess = (name: string, program: Program, overrides?: Partial<Case>) =>
  corner(name, logs.access, program, name, overrides);

/** For a query that only some of the peers can run. */
const against = (query: string, ...names: string[]) => ({ rivals: names.map((name) => pythonPeer(name, query)) });

export const CORNERS: readonly Case[] = [
  corner('tiny', logs.twentyLines, status, 'status'),
  corner('small-files', logs.smallFiles, status, 'status'),
  corner('pipe', logs.access, piped(status, '-'), 'status', {
    // Polars opens its input twice, and so misses the start of a pipe.
    rivals: ['duckdb', 'clickhouse'].map((name) => piped(pythonPeer(name, 'status'), '/dev/stdin')),
  }),
  corner('long-keys', logs.longKeys, logfold('top', 'url'), 'top-urls'),
  corner('distinct-keys', logs.distinctRequests, sql('SELECT count(DISTINCT url) FROM log'), 'count-distinct'),
  corner('junk', logs.junk, status, 'status'),
  corner('random-times', logs.shuffled, sql("SELECT date_trunc('minute', time), count(*) FROM log GROUP BY 1")),
  corner('chinese', logs.chinese, logfold('top', 'url'), 'top-urls'),

  corner('logfmt', logs.logfmt, top('status')),
  corner('tsv', logs.tsv, top('status')),
  corner('w3c', logs.w3c, top('status')),
  corner('alb', logs.alb, top('status')),
  corner('s3', logs.s3, top('status')),
  corner('envoy', logs.envoy, top('status')),
  corner('haproxy', logs.haproxy, top('status')),
  corner('zeek', logs.zeek, top('status_code')),
  ofAccess('regex', top('status', '--regex', ACCESS_REGEX)),
  corner('docker', logs.docker, top('status')),
  corner('syslog', logs.router, top('program')),
  corner('pageviews', logs.shop, logfold('pageviews')),
  ofAccess('lines', sql('SELECT count(*) FROM log', '--format', 'lines')),

  ofAccess('extremes', sql('SELECT status, min(bytes), max(bytes), sum(bytes) FROM log GROUP BY 1')),
  ofAccess('median', sql('SELECT quantile_disc(bytes, 0.5) FROM log')),
  ofAccess('count-distinct', sql('SELECT count(DISTINCT url) FROM log')),
  ofAccess('largest', sql('SELECT bytes, url FROM log ORDER BY 1 DESC, 2 LIMIT 10')),
  ofAccess('sort', sql('SELECT url FROM log WHERE url IS NOT NULL ORDER BY 1')),
  ofAccess('sort-rows', sql('SELECT bytes, line FROM log WHERE bytes > 0 ORDER BY 1, 2')),
  ofAccess('distinct-rows', sql('SELECT DISTINCT ip, url FROM log WHERE url IS NOT NULL')),

  ofAccess('lower', top('lower(url)')),
  ofAccess('split-part', top("split_part(url, '/', 2)")),
  ofAccess('substring', top('substr(url, 2, 8)')),
  ofAccess('replace', top("replace(url, 'static', 'cdn')")),
  ofAccess('trim', top("trim(url, '/')")),
  ofAccess('md5', top('md5(url)'), against('md5', 'duckdb', 'clickhouse')),
  ofAccess('concat', top("method || ' ' || url")),
  ofAccess('url-param', top("url_param(url, 'q')", '--where', "url_param(url, 'q') IS NOT NULL")),
  ofAccess('url-host', top('url_host(referer)', '--where', 'url_host(referer) IS NOT NULL')),
  ofAccess('cidr', sql("SELECT count(*) FROM log WHERE in_cidr(ip, '112.0.0.0/5')")),
  ofAccess('numbers', top('CAST(floor(log2(bytes)) AS BIGINT)', '--where', 'bytes > 0')),
  ofAccess('strftime', top("strftime(time, '%d %H')")),
  ofAccess('regexp-matches', sql("SELECT count(*) FROM log WHERE regexp_matches(line, 'wp-(login|admin)')")),
  ofAccess('regexp-extract', top("regexp_extract(url, '^/([a-z]+)', 1)")),
  ofAccess('regexp-replace', top("regexp_replace(url, '[0-9]+', 'N', 'g')")),

  ofAccess('to-tsv', sql(ROWS), { answer: sameLines }),
  ofAccess('to-csv', sql(ROWS, '--to', 'csv'), { answer: null }),
  ofAccess('to-jsonl', sql(ROWS, '--to', 'jsonl'), { answer: null }),
  ofAccess('to-json', sql(ROWS, '--to', 'json'), { answer: null, ...against('to-json', 'duckdb', 'clickhouse') }),
  ofAccess('to-table', sql(ROWS, '--to', 'table'), { answer: null, ...against('to-table', 'clickhouse') }),
  corner('library-rows', logs.access, library(ROWS, 'count'), 'rows', against('rows', 'duckdb', 'polars')),

  bound('zstd', logs.packedBy('zstd'), status, alone('zstd')),
  bound('xz', logs.packedBy('xz'), status, xzAlone),
  bound('bzip2', logs.packedBy('bzip2'), status, alone('bzip2')),
  bound('gbk', logs.inGbk, logfold('status', '--encoding', 'gbk'), alone('gbk')),
];
