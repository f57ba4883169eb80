import { type Answer, sameBytes, sameLines, sameParquetRows } from './answers.ts';
import type { Case } from './case.ts';
import * as logs from './logs/index.ts';
import {
  hadoop,
  inflate,
  job,
  library,
  logfold,
  node,
  onTenth,
  type Program,
  peers,
  pythonPeer,
  toFile,
} from './programs.ts';
import { ranges } from './ranges.ts';
import { REPORT_CASES } from './report.ts';
import { ahead, both, type Target, timesFaster, underMegabytes, withinMilliseconds, withinTimes } from './targets.ts';

const COMBINED =
  '$remote_addr - $remote_user [$time_local] "$request" $status $body_bytes_sent "$http_referer" "$http_user_agent"';

const sql = (text: string) => logfold('sql', text);
const status = logfold('status');
const countKeys = logfold('sql', 'SELECT line, count(*) FROM log GROUP BY 1', '--format', 'lines', '--memory', '512M');
const topUrls = (threads: number) => logfold('top', 'url', '--threads', String(threads));
const twoThreads = logfold('status', '--threads', '2');

/** The usual case: twice as fast as the fastest peer, each running its query of the same name. */
function race(name: string, log: logs.Log, program: Program, overrides?: Partial<Case>): Case {
  return { name, log, logfold: program, rivals: peers(name), target: timesFaster(2), ...overrides };
}

/** A case set against a baseline, which by default does another job. */
function beside(
  name: string,
  log: logs.Log,
  program: Program,
  baseline: Program,
  target: Target,
  answer?: Answer,
): Case {
  return { name, log, logfold: program, rivals: [baseline], target, answer: answer ?? null };
}

export const CASES: readonly Case[] = [
  race('status', logs.access, status),
  race('traffic-20k', logs.fewPhones, logfold('traffic'), { rivals: peers('traffic') }),
  race('traffic-1m', logs.manyPhones, logfold('traffic'), { rivals: peers('traffic') }),
  race('stations', logs.router, logfold('stations'), { answer: sameLines }),
  race('top-urls', logs.access, logfold('top', 'url')),
  race(
    'errors',
    logs.access,
    sql("SELECT date_trunc('minute', time), count(*) FROM log WHERE status >= 500 GROUP BY 1"),
  ),
  race('visitors', logs.access, sql("SELECT date_trunc('day', time), count(DISTINCT ip) FROM log GROUP BY 1")),
  race('p95', logs.access, sql('SELECT path, quantile_disc(bytes, 0.95) FROM log GROUP BY 1')),
  race('like', logs.access, sql("SELECT line FROM log WHERE line LIKE '%wp-login%'"), { answer: sameLines }),
  race('json', logs.application, sql('SELECT service, count(*), sum(duration_ms) FROM log GROUP BY 1')),
  race('csv', logs.orders, sql('SELECT product, count(*), sum(cents) FROM log GROUP BY 1')),
  race('gzip', logs.rotated, status, { rivals: peers('status'), target: ahead }),
  race('library', logs.access, library('SELECT status, count(*) FROM log GROUP BY 1'), { rivals: peers('status') }),
  race('provinces', logs.shop, logfold('provinces'), { rivals: peers('provinces', ranges) }),
  race('etl', logs.shop, logfold('etl'), { rivals: peers('etl', ranges), answer: sameLines }),
  race('parquet', logs.shop, toFile(logfold('etl')), {
    rivals: [pythonPeer('duckdb', 'etl', ranges)],
    answer: sameParquetRows,
    target: undefined,
  }),

  race('job-status', logs.access, job('examples/jobs/status.ts'), {
    rivals: [hadoop('status')],
    target: timesFaster(3),
  }),
  race('job-traffic', logs.fewPhones, job('examples/jobs/traffic.ts'), {
    rivals: [hadoop('traffic')],
    target: timesFaster(3),
  }),
  race('job-status-lines', logs.access, job('examples/jobs/status-lines.ts'), {
    rivals: [hadoop('status')],
    target: ahead,
  }),
  race('job-traffic-lines', logs.fewPhones, job('bench/programs/traffic-lines.js'), {
    rivals: [hadoop('traffic')],
    target: ahead,
  }),
  // 1.25 times 512 MiB.
  race('spill', logs.keys, countKeys, {
    rivals: [pythonPeer('duckdb', 'spill')],
    target: both(ahead, underMegabytes(671)),
  }),
  beside('spill-growth', logs.keys, countKeys, onTenth(countKeys, logs.tenthOf), withinTimes(13)),

  ...REPORT_CASES,

  beside('pattern', logs.access, logfold('status', '--pattern', COMBINED), status, withinTimes(1.1), sameBytes),
  beside('gzip-overhead', logs.rotated, status, inflate, withinTimes(1.2)),
  beside('place-overhead', logs.access, logfold('provinces'), status, withinTimes(2)),
  beside('agent-overhead', logs.access, logfold('top', 'browser'), status, withinTimes(2)),
  beside('start-up', logs.twentyLines, status, node('node -e 0', '-e', '0'), withinMilliseconds(60)),
  beside('threads', logs.tenfold, twoThreads, logfold('status', '--threads', '1'), timesFaster(1.7), sameBytes),
  beside('threads-top', logs.tenfold, topUrls(2), topUrls(1), timesFaster(1.7), sameBytes),
  beside('growth', logs.tenfold, status, onTenth(status, logs.tenthOf), withinTimes(11)),

  { name: 'memory', log: logs.access, logfold: twoThreads, rivals: [], target: underMegabytes(150) },
  { name: 'memory-tenfold', log: logs.tenfold, logfold: twoThreads, rivals: [], target: underMegabytes(150) },
];
