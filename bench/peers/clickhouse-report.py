"""The panels of the access report in ClickHouse, from one load. Usage: clickhouse-report.py report|summary INPUT OUTPUT RANGES"""

import json
import sys

import chdb
from panels import ASSET, BOT, BROWSER, SYSTEM, wanted, write

scope, path, output, ranges = sys.argv[1:]
connection = chdb.connect()
connection.query("""SET input_format_parallel_parsing = 0, max_block_size = 8192,
    output_format_json_quote_64bit_integers = 0, allow_suspicious_low_cardinality_types = 1""")
# A function of a LowCardinality column runs once for each value in a block.
connection.query(f"""
    CREATE TABLE log ENGINE = Memory AS
    WITH splitByChar('"', line, 6) AS parts, parts[1] AS head, parts[2] AS request, parts[3] AS tail
    SELECT substring(head, 1, position(head, ' ') - 1) AS ip,
           CAST(parseDateTimeOrZero(toLowCardinality(substring(head, -28, 20)), '%d/%b/%Y:%H:%i:%s', 'UTC'), 'DateTime') AS time,
           toUInt16OrZero(substring(tail, 2, 3)) AS status, toUInt32OrZero(substring(tail, 6, -1)) AS bytes,
           toLowCardinality(parts[6]) AS agent, cutQueryString(splitByChar(' ', request, 2)[2]) AS path,
           cutQueryString(parts[4]) AS referrer,
           startsWith(request, 'GET ') AND (intDiv(status, 100) = 2 OR status = 304) AND NOT match(agent, '{BOT}') AS seen
    FROM file('{path}', LineAsString) WHERE status > 0""")

# As in logfold, panels that follow from the same groups share them.
for table, query in {
    "minutes": """SELECT toStartOfMinute(time) AS start, status, count() AS n, sum(bytes) AS size,
                         min(time) AS earliest, max(time) AS latest FROM log GROUP BY 1, 2""",
    "referrers": "SELECT referrer, count() AS n FROM log WHERE referrer != '-' GROUP BY 1",
    "clients": "SELECT ip, count() AS n, sum(bytes) AS size FROM log GROUP BY 1",
    "agents": f"""SELECT match(agent, '{BOT}') AS bot, extract(agent, '{BROWSER}') AS browser, extract(agent, '{SYSTEM}') AS os, n
                  FROM (SELECT agent, count() AS n FROM log GROUP BY 1)""",
    "paths": """SELECT path, count() AS n, sum(bytes) AS size, countIf(seen) AS views, sumIf(bytes, seen) AS viewed_size
                FROM log GROUP BY 1""",
    "pages": f"SELECT * FROM paths WHERE views > 0 AND NOT match(path, '{ASSET}')",
}.items():
    connection.query(f"CREATE TABLE {table} ENGINE = Memory AS {query}")

PLACES = f"""(SELECT country, province, n
    FROM (SELECT 1 AS one, toUInt32(toIPv4OrZero(ip)) AS address, n FROM clients) AS log
    ASOF JOIN (SELECT 1 AS one, * FROM file('{ranges}', Parquet, 'start UInt32, country LowCardinality(String),
        province LowCardinality(String)')) AS ranges ON log.one = ranges.one AND address >= start)"""


def top(key, source, figure="sum(n)"):
    return f"SELECT {key} AS key, {figure} FROM {source} GROUP BY 1 HAVING notEmpty(toString(key)) ORDER BY 2 DESC, 1 LIMIT 100"


CLASSES = ", ".join(f"sumIf(n, intDiv(status, 100) = {digit})" for digit in "2345")
OWN_HOST = """SELECT splitByChar('/', referrer)[3] FROM log
    WHERE referrer != '-' AND status < 400 AND (endsWith(path, '.css') OR endsWith(path, '.js')) GROUP BY 1 ORDER BY count() DESC LIMIT 1"""
VISITS, VISITOR = "log WHERE status NOT BETWEEN 400 AND 499", "cityHash64(toDate(time, 'UTC'), ip, cityHash64(agent))"
PANELS = {
    "totals": f"SELECT sum(n), sum(size), (SELECT sum(views) FROM pages), {CLASSES}, min(earliest), max(latest) FROM minutes",
    "requests": f"SELECT start, sum(n), sum(size), {CLASSES} FROM minutes GROUP BY 1 ORDER BY 1",
    "visitors": f"""SELECT toStartOfMinute(arrival), count() FROM (SELECT min(time) AS arrival FROM {VISITS} GROUP BY {VISITOR})
                    GROUP BY 1 ORDER BY 1""",
    "visitor-count": f"SELECT uniqExact({VISITOR}) FROM {VISITS}",
    "week": "SELECT toDayOfWeek(start, 0, 'UTC'), toHour(start, 'UTC'), sum(n) FROM minutes GROUP BY 1, 2 ORDER BY 1, 2",
    "pages": top("path", "pages", "sum(views), sum(viewed_size)"),
    "routes": top(r"replaceRegexpAll(path, '/[0-9]+(/|$)', '/:id\\1')", "paths", "sum(n), sum(size)"),
    "missing": top("path", "log WHERE status = 404", "count()"),
    "failing": top("path", "log WHERE status >= 500", "count()"),
    "statuses": top("status", "minutes"),
    "clients": "SELECT ip, n, size FROM clients ORDER BY 2 DESC, 1 LIMIT 100",
    "sites": top("splitByChar('/', referrer)[3]", f"referrers WHERE key != ({OWN_HOST})"),
    "referrers": top("referrer", "referrers"),
    "browsers": top("browser", "agents WHERE NOT bot"),
    "systems": top("os", "agents WHERE NOT bot"),
    "bots": top("browser", "agents WHERE bot"),
    "places": f"SELECT country, province, sum(n) FROM {PLACES} GROUP BY 1, 2",
}
write(output, {name: json.loads(connection.query(PANELS[name], "JSONCompact").bytes())["data"] for name in wanted(scope)})
