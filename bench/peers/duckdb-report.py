"""The panels of the access report in DuckDB, from one load. Usage: duckdb-report.py report|summary INPUT OUTPUT RANGES"""

import sys

import duckdb
from panels import ASSET, BOT, BROWSER, SYSTEM, wanted, write

scope, path, output, ranges = sys.argv[1:]
names = "ip identity user time zone request status bytes referer agent".split()
duckdb.execute("SET asof_loop_join_threshold = 0; SET preserve_insertion_order = false")
duckdb.execute(rf"""
    CREATE TABLE log AS
    SELECT ip, strptime(time, '[%d/%b/%Y:%H:%M:%S') AS time, status, bytes, agent,
           nullif(split_part(split_part(request, ' ', 2), '?', 1), '') AS path, split_part(referer, '?', 1) AS referrer,
           starts_with(request, 'GET ') AND (status // 100 = 2 OR status = 304) AS fetched
    FROM read_csv('{path}', delim = ' ', quote = '"', escape = '\', header = false, auto_detect = false, nullstr = '-',
                  ignore_errors = true, columns = { {**dict.fromkeys(names, "TEXT"), "status": "INT", "bytes": "BIGINT"} })""")

IS_BOT = f"regexp_matches(agent, '{BOT}')"

# As in logfold, panels that follow from the same groups share them.
for table, query in {
    "minutes": """SELECT date_trunc('minute', time) AS start, status, count(*) AS n, sum(bytes) AS size,
                         min(time) AS earliest, max(time) AS latest FROM log GROUP BY 1, 2""",
    "referrers": "SELECT referrer, count(*) AS n FROM log GROUP BY 1",
    "clients": "SELECT ip, count(*) AS n, sum(bytes) AS size FROM log GROUP BY 1",
    "agents": f"""SELECT {IS_BOT} AS bot, nullif(regexp_extract(agent, '{BROWSER}'), '') AS browser,
                        regexp_extract(agent, '{SYSTEM}') AS os, n
                 FROM (SELECT agent, count(*) AS n FROM log GROUP BY 1)""",
    "paths": f"""SELECT path, count(*) AS n, sum(bytes) AS size,
                       count(*) FILTER (WHERE seen) AS views, sum(bytes) FILTER (WHERE seen) AS viewed_size
                FROM (SELECT path, bytes, fetched AND NOT coalesce({IS_BOT}, false) AS seen FROM log)
                GROUP BY 1""",
    "pages": f"SELECT * FROM paths WHERE views > 0 AND NOT regexp_matches(path, '{ASSET}')",
}.items():
    duckdb.execute(f"CREATE TABLE {table} AS {query}")


def top(key, source, figure="sum(n)"):
    return f"SELECT {key} AS key, {figure} FROM {source} GROUP BY 1 HAVING key IS NOT NULL ORDER BY 2 DESC, 1 LIMIT 100"


CLASSES = ", ".join(f"sum(n) FILTER (WHERE status // 100 = {digit})" for digit in "2345")
OWN_HOST = "SELECT mode(split_part(referrer, '/', 3)) FROM log WHERE status < 400 AND (path LIKE '%.css' OR path LIKE '%.js')"
VISITS, VISITOR = "log WHERE status NOT BETWEEN 400 AND 499", "hash(time::DATE, ip, agent)"
PANELS = {
    "totals": f"SELECT sum(n), sum(size), (SELECT sum(views) FROM pages), {CLASSES}, min(earliest), max(latest) FROM minutes",
    "requests": f"SELECT start, sum(n), sum(size), {CLASSES} FROM minutes GROUP BY 1 ORDER BY 1",
    "visitors": f"""SELECT date_trunc('minute', arrival), count(*)
                    FROM (SELECT min(time) AS arrival FROM {VISITS} GROUP BY {VISITOR}) GROUP BY 1 ORDER BY 1""",
    "visitor-count": f"SELECT count(DISTINCT {VISITOR}) FROM {VISITS}",
    "week": "SELECT isodow(start), hour(start), sum(n) FROM minutes GROUP BY 1, 2 ORDER BY 1, 2",
    "pages": top("path", "pages", "sum(views), sum(viewed_size)"),
    "routes": top(r"regexp_replace(path, '/\d+(/|$)', '/:id\1', 'g')", "paths", "sum(n), sum(size)"),
    "missing": top("path", "log WHERE status = 404", "count(*)"),
    "failing": top("path", "log WHERE status >= 500", "count(*)"),
    "statuses": top("status", "minutes"),
    "clients": top("ip", "clients", "sum(n), sum(size)"),
    "sites": top(f"nullif(split_part(referrer, '/', 3), ({OWN_HOST}))", "referrers"),
    "referrers": top("referrer", "referrers"),
    "browsers": top("browser", "agents WHERE NOT bot"),
    "systems": top("os", "agents WHERE NOT bot"),
    "bots": top("browser", "agents WHERE bot"),
    "places": f"""SELECT country, province, sum(n)
                  FROM (SELECT n, TRY_CAST(string_split(ip, '.') AS UINTEGER[]) AS octets,
                               coalesce(octets[1] * 16777216 + octets[2] * 65536 + octets[3] * 256 + octets[4], 0) AS address
                        FROM clients)
                  ASOF JOIN '{ranges}' ON address >= start GROUP BY 1, 2""",
}
write(output, {name: duckdb.execute(PANELS[name]).fetchall() for name in wanted(scope)})
