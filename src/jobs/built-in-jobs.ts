/** A named query. It goes through the same planner and engine as one that a user writes. */
export interface BuiltInJob {
  readonly name: string;
  readonly help: string;
  readonly sql: string;
  /** The format that it reads when none is given. Without this, any that has its columns will do. */
  readonly format?: string;
  /** Set where its SQL takes only page views. */
  readonly pageViews?: {
    /** What runs on any other log, where each record is a view even if a column of its own is called `page_view`. */
    readonly otherSql: string;
    /** A sentence on how to get all requests. */
    readonly remedy: string;
  };
  /** Arguments to show in its help. */
  readonly examples: readonly string[];
}

const ETL_COLUMNS = 'ip, url, page_id, country, province, city';

function ofPageViews(columns: string, remedy: string, grouping = '') {
  return {
    sql: `SELECT ${columns} FROM log WHERE page_view${grouping}`,
    pageViews: { otherSql: `SELECT ${columns} FROM log${grouping}`, remedy },
  };
}

export const BUILT_IN_JOBS: readonly BuiltInJob[] = [
  {
    name: 'count',
    help: 'count records',
    sql: 'SELECT count(*) AS records FROM log',
    examples: ['app.log', "--where 'status >= 500' --since 1h /var/log/nginx"],
  },
  {
    name: 'status',
    help: 'count requests by HTTP status',
    sql: 'SELECT status, count(*) AS hits FROM log GROUP BY status',
    format: 'access',
    examples: ['access.log', '--since 24h /var/log/nginx', `--where "path LIKE '/api/%'" 'access.log*'`],
  },
  {
    name: 'traffic',
    help: 'sum packets and bytes, up and down, by phone number',
    sql: `SELECT phone,
  sum(up_packets) AS up_packets, sum(down_packets) AS down_packets,
  sum(up_bytes) AS up_bytes, sum(down_bytes) AS down_bytes
FROM log GROUP BY phone`,
    format: 'telecom',
    examples: [
      'traffic.dat',
      `traffic.dat --out-dir out --reducers 2 \\\n    --partition-by 'CASE WHEN is_mobile(phone) THEN 0 ELSE 1 END'`,
    ],
  },
  {
    name: 'stations',
    help: "list the times and MAC addresses in a router's log",
    sql: 'SELECT time_text, mac FROM log WHERE mac IS NOT NULL',
    format: 'syslog',
    examples: ['router.log', `--where "program = 'hostapd'" router.log`],
  },
  {
    name: 'pageviews',
    help: 'count page views',
    ...ofPageViews('count(*) AS views', 'logfold count counts them too.'),
    examples: ['access.log', '--since 2024-03-01 --until 2024-04-01 logs/'],
  },
  {
    name: 'provinces',
    help: "count page views by the client's province",
    ...ofPageViews('province, count(*) AS views', 'logfold top province counts them too.', ' GROUP BY province'),
    examples: ['shop.txt', '--lang zh --geo ip2region.xdb access.log'],
  },
  {
    name: 'etl',
    help: 'cut page views down to address, URL, page and place',
    ...ofPageViews(ETL_COLUMNS, `logfold sql 'SELECT ${ETL_COLUMNS} FROM log' keeps them.`),
    examples: ['shop.txt --out-dir clean', 'access.log -o views.parquet'],
  },
];
