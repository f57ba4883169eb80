"""The panels of the access report in DuckDB, from one load. Usage: duckdb-report.py QUERY INPUT OUTPUT RANGES"""

import json
import sys

import duckdb

_, path, output, ranges = sys.argv[1:]
names = "ip identity user time zone request status bytes referer agent".split()
duckdb.execute("SET asof_loop_join_threshold = 0; SET preserve_insertion_order = false")
duckdb.execute(rf"""
    CREATE TABLE log AS
    SELECT ip, strptime(time, '[%d/%b/%Y:%H:%M:%S') AS time, status, bytes, agent,
           nullif(split_part(split_part(request, ' ', 2), '?', 1), '') AS path, split_part(referer, '?', 1) AS referrer,
           starts_with(request, 'GET ') AND (status // 100 = 2 OR status = 304) AS fetched
    FROM read_csv('{path}', delim = ' ', quote = '"', escape = '\', header = false, auto_detect = false, nullstr = '-',
                  ignore_errors = true, columns = { {**dict.fromkeys(names, "TEXT"), "status": "INT", "bytes": "BIGINT"} })""")

BOT = "regexp_matches(agent, 'Bot|^(curl|okhttp|python-requests)/')"

# As in logfold, panels that follow from the same groups share them. A few patterns stand in for a parser of agents.
for table, query in {
    "minutes": """SELECT date_trunc('minute', time) AS start, status, count(*) AS n, sum(bytes) AS size,
                         min(time) AS earliest, max(time) AS latest FROM log GROUP BY 1, 2""",
    "referrers": "SELECT referrer, count(*) AS n FROM log GROUP BY 1",
    "clients": "SELECT ip, count(*) AS n, sum(bytes) AS size FROM log GROUP BY 1",
    "agents": f"""SELECT {BOT} AS bot, regexp_extract(agent, 'Firefox|Chrome|Safari') AS browser,
                        regexp_extract(agent, 'Windows|Android|iPhone|Mac|Linux') AS os, n
                 FROM (SELECT agent, count(*) AS n FROM log GROUP BY 1)""",
    "paths": f"""SELECT path, count(*) AS n, sum(bytes) AS size,
                       count(*) FILTER (WHERE seen) AS views, sum(bytes) FILTER (WHERE seen) AS viewed_size
                FROM (SELECT path, bytes, fetched AND NOT coalesce({BOT}, false) AS seen FROM log)
                GROUP BY 1""",
    "pages": r"SELECT * FROM paths WHERE views > 0 AND NOT regexp_matches(path, '(?i)\.(css|js|png|webp)$')",
    "places": f"""SELECT country, province, n
                  FROM (SELECT n, TRY_CAST(string_split(ip, '.') AS UINTEGER[]) AS octets,
                               coalesce(octets[1] * 16777216 + octets[2] * 65536 + octets[3] * 256 + octets[4], 0) AS address
                        FROM clients)
                  ASOF JOIN '{ranges}' ON address >= start""",
}.items():
    duckdb.execute(f"CREATE TABLE {table} AS {query}")


def top(key, source, figure="sum(n)", limit=100):
    return f"SELECT {key} AS key, {figure} FROM {source} GROUP BY 1 HAVING key IS NOT NULL ORDER BY 2 DESC, 1 LIMIT {limit}"


CLASSES = ", ".join(f"sum(n) FILTER (WHERE status // 100 = {digit})" for digit in "2345")
OWN_HOST = "SELECT mode(split_part(referrer, '/', 3)) FROM log WHERE status < 400 AND (path LIKE '%.css' OR path LIKE '%.js')"
PANELS = {
    "totals": f"SELECT sum(n), sum(size), (SELECT sum(views) FROM pages), {CLASSES}, min(earliest), max(latest) FROM minutes",
    "requests": f"SELECT start, sum(n), sum(size), {CLASSES} FROM minutes GROUP BY 1 ORDER BY 1",
    "visitors": """SELECT date_trunc('minute', arrival), count(*)
                   FROM (SELECT min(time) AS arrival FROM log WHERE status NOT BETWEEN 400 AND 499 GROUP BY time::DATE, ip, hash(agent))
                   GROUP BY 1 ORDER BY 1""",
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
    "provinces": top("province", "places"),
    "countries": top("country", "places", limit=250),
}
with open(output, "w") as file:
    panels = [{"id": name, "rows": duckdb.execute(query).fetchall()} for name, query in PANELS.items()]
    json.dump({"panels": panels}, file, default=str)
