import { type Answer, sameBytes, sameLines, sameParquetRows } from './answers.ts';
import type { Case } from './case.ts';
import * as logs from './logs/index.ts';
import {
  hadoop,
  job,
  library,
  lnav,
  logfold,
  node,
  onSome,
  onTenth,
  type Program,
  peers,
  pythonPeer,
  toFile,
} from './programs.ts';
import { ranges } from './ranges.ts';
import { BESIDE_GOACCESS, REPORT_CASES } from './report.ts';
import {
  ahead,
  both,
  megabytesPerSecond,
  type Target,
  timesFaster,
  underMegabytes,
  withinMilliseconds,
  withinTimes,
} from './targets.ts';

const COMBINED =
  '$remote_addr - $remote_user [$time_local] "$request" $status $body_bytes_sent "$http_referer" "$http_user_agent"';

const sql = (text: string) => logfold('sql', text);
const status = logfold('status');
const countKeys = logfold('sql', 'SELECT line, count(*) FROM log GROUP BY 1', '--format', 'lines', '--memory', '512M');
const topUrls = (threads: number) => logfold('top', 'url', '--threads', String(threads));
const twoThreads = logfold('status', '--threads', '2');
const top = logfold('top', 'url');
const visitors = sql("SELECT date_trunc('day', time), count(DISTINCT ip) FROM log GROUP BY 1");
const p95 = sql('SELECT path, quantile_disc(bytes, 0.95) FROM log GROUP BY 1');
const byService = sql('SELECT service, count(*), sum(duration_ms) FROM log GROUP BY 1');
const errors = sql("SELECT date_trunc('minute', time), count(*) FROM log WHERE status >= 500 GROUP BY 1");
const like = sql("SELECT line FROM log WHERE line LIKE '%wp-login%'");
const statusInLibrary = library('SELECT status, count(*) FROM log GROUP BY 1');
const lastDay = logfold('status', '--since', logs.LAST_DAY);

/** The usual case: twice as fast as the fastest peer, each running its query of the same name. */
function race(name: string, job: string, log: logs.Log, program: Program, overrides?: Partial<Case>): Case {
  return { name, job, log, logfold: program, rivals: peers(name), target: timesFaster(2), ...overrides };
}

/** A case set against a baseline, which by default does another job. */
function beside(
  name: string,
  job: string,
  log: logs.Log,
  [program, baseline]: [Program, Program],
  target: Target,
  answer?: Answer,
): Case {
  return { name, job, log, logfold: program, rivals: [baseline], target, answer: answer ?? null };
}

const ON_GZIP = { rivals: peers('status'), target: timesFaster(1.5) };

export const BESIDE_ENGINES: readonly Case[] = [
  race('status', '`status`', logs.access, status),
  race('traffic-20k', '`traffic`, 20,000 phones', logs.fewPhones, logfold('traffic'), { rivals: peers('traffic') }),
  race('traffic-1m', '`traffic`, 1,000,000 phones', logs.manyPhones, logfold('traffic'), { rivals: peers('traffic') }),
  race('stations', '`stations`', logs.router, logfold('stations'), { answer: sameLines }),
  race('top-urls', '`top url`', logs.access, top),
  race('top-urls-long', 'the same on long paths', logs.longPaths, top, { rivals: peers('top-urls') }),
  race('errors', '5xx answers by minute', logs.access, errors),
  race('visitors', 'distinct addresses by day', logs.access, visitors),
  race('visitors-long', 'the same with sessions', logs.longPaths, visitors, { rivals: peers('visitors') }),
  race('p95', 'exact p95 of bytes by path', logs.access, p95),
  race('p95-long', 'the same on long paths', logs.longPaths, p95, { rivals: peers('p95') }),
  race('like', 'the 0.07% of lines that match a LIKE', logs.access, like, { answer: sameLines }),
  race('json', 'a count and a sum by key, on JSON lines', logs.application, byService),
  race('json-varied', 'the same on varied lines and many keys', logs.variedJson, byService, { rivals: peers('json') }),
  race('csv', 'the same on CSV', logs.orders, sql('SELECT product, count(*), sum(cents) FROM log GROUP BY 1')),
  race('levels', '`top level`, on a Log4j log with traces', logs.log4j, logfold('top', 'level')),
  race('gzip', '`status` on eight gzip files', logs.rotated, status, ON_GZIP),
  race('one-gzip', '`status` on one gzip file', logs.packedBy('gzip'), status, ON_GZIP),
  race('library', 'status counts through `query()`', logs.access, statusInLibrary, { rivals: peers('status') }),
  race('provinces', '`provinces`, on the shop log', logs.shop, logfold('provinces'), {
    rivals: peers('provinces', ranges),
  }),
  race('etl', '`etl`, on the shop log', logs.shop, logfold('etl'), { rivals: peers('etl', ranges), answer: sameLines }),
  race('parquet', '`etl -o FILE.parquet`', logs.shop, toFile(logfold('etl')), {
    rivals: peers('etl', ranges),
    answer: sameParquetRows,
  }),
  ...REPORT_CASES,
];

const ofHadoop = (name: string, target: Target) => ({ rivals: [hadoop(name)], target });

export const BESIDE_BASELINES: readonly Case[] = [
  race(
    'job-status',
    'an example job, with `format` and `combine`',
    logs.access,
    job('examples/jobs/status.ts'),
    ofHadoop('status', timesFaster(3)),
  ),
  race('job-traffic', 'likewise', logs.fewPhones, job('examples/jobs/traffic.ts'), ofHadoop('traffic', timesFaster(3))),
  race(
    'job-status-lines',
    'the same job on plain lines',
    logs.access,
    job('examples/jobs/status-lines.ts'),
    ofHadoop('status', ahead),
  ),
  race(
    'job-traffic-lines',
    'likewise',
    logs.fewPhones,
    job('bench/programs/traffic-lines.js'),
    ofHadoop('traffic', ahead),
  ),
  race('spill', '50 million keys in `--memory 512M`', logs.keys, countKeys, {
    rivals: [pythonPeer('duckdb', 'spill')],
    // 1.25 times 512 MiB.
    target: both(ahead, underMegabytes(671)),
  }),
  beside('spill-growth', 'the same', logs.keys, [countKeys, onTenth(countKeys, logs.tenthOf)], withinTimes(13)),
  BESIDE_GOACCESS,
  race('patterns', '`patterns`, on the Log4j log', logs.log4j, logfold('patterns'), {
    rivals: [],
    target: megabytesPerSecond(200),
  }),
  // lnav prints junk lines too, so the answers are not compared.
  beside('cat', '`cat` over three formats', logs.threeLogs, [logfold('cat', '--year', '2026'), lnav], timesFaster(10)),

  beside(
    'since',
    'the last day of 365 gzip files',
    logs.year,
    [lastDay, onSome('the last three', lastDay, '*.[123].gz')],
    withinTimes(1.3),
    sameBytes,
  ),
  beside(
    'pattern',
    "`status --pattern`, nginx's combined",
    logs.access,
    [logfold('status', '--pattern', COMBINED), status],
    withinTimes(1.1),
    sameBytes,
  ),
  beside(
    'place-overhead',
    '`provinces`, on the access log',
    logs.access,
    [logfold('provinces'), status],
    withinTimes(2),
  ),
  beside('agent-overhead', '`top browser`', logs.access, [logfold('top', 'browser'), status], withinTimes(2)),
  beside(
    'start-up',
    '`status` on 20 lines',
    logs.twentyLines,
    [status, node('node -e 0', '-e', '0')],
    withinMilliseconds(60),
  ),
  beside('growth', '`status` on 10 GB', logs.tenfold, [status, onTenth(status, logs.tenthOf)], withinTimes(11)),
  beside(
    'threads',
    'the same',
    logs.tenfold,
    [twoThreads, logfold('status', '--threads', '1')],
    timesFaster(1.7),
    sameBytes,
  ),
  beside('threads-top', '`top url` on 10 GB', logs.tenfold, [topUrls(2), topUrls(1)], timesFaster(1.7), sameBytes),

  race('memory', '`status` on two threads', logs.access, twoThreads, { rivals: [], target: underMegabytes(150) }),
  race('memory-tenfold', 'the same on 10 GB', logs.tenfold, twoThreads, { rivals: [], target: underMegabytes(150) }),
];
