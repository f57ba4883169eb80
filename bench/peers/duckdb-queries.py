"""DuckDB's fastest query for each case. Usage: duckdb-queries.py QUERY INPUT OUTPUT RANGES"""

import os
import sys

import duckdb

name, path, output, ranges = sys.argv[1:]
if os.path.isdir(path):
    path += "/*"


def columns(names):
    """A list such as 'phone up:BIGINT', where a column with no type is text."""
    return {key: kind or "TEXT" for key, _, kind in (column.partition(":") for column in names.split())}


def fields(separator, names):
    """The leading fields of each line that has enough of them."""
    return f"""read_csv('{path}', delim = '{separator}', columns = {columns(names)}, header = false,
        auto_detect = false, quote = '', escape = '', strict_mode = false, ignore_errors = true)"""


LINES = fields("\x01", "line")
BY_QUOTE = fields('"', "head request tail")
BY_SPACE = fields(" ", "ip identity user time zone method url")
TELECOM = fields("\t", "time phone mac ip host category a:BIGINT b:BIGINT c:BIGINT d:BIGINT")
SHOP = fields("\x01", "id url c2 c3 c4 c5 c6 c7 c8 c9 c10 c11 c12 ip")
ADDRESS = """TRY_CAST(string_split(ip, '.') AS UINTEGER[]) AS octets,
    coalesce(octets[1] * 16777216 + octets[2] * 65536 + octets[3] * 256 + octets[4], 0) AS address"""
PLACED = f"ASOF JOIN '{ranges}' ON address >= start"

QUERIES = {
    "status": f"SELECT tail[2:4], count(*) FROM {BY_QUOTE} GROUP BY 1 ORDER BY 1",
    "traffic": f"SELECT phone, sum(a), sum(b), sum(c), sum(d) FROM {TELECOM} GROUP BY 1 ORDER BY 1",
    "stations": f"""
        SELECT replace(line[:15], '  ', ' '), lower(regexp_extract(line, '..:..:..:..:..:..'))
        FROM {LINES} WHERE line LIKE '%:__:__:__:__:%'""",
    "top-urls": f"SELECT url, count(*) FROM {BY_SPACE} GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 10",
    "errors": f"""
        SELECT strftime(strptime(minute, '%d/%b/%Y:%H:%M'), '%Y-%m-%dT%H:%M:00+08:00'), hits
        FROM (SELECT split_part(line, '[', 2)[:17] AS minute, count(*) AS hits
              FROM {LINES} WHERE contains(line, '" 5') GROUP BY 1)
        ORDER BY 1""",
    "visitors": f"""
        SELECT strftime(strptime(day, '%d/%b/%Y'), '%Y-%m-%dT00:00:00+08:00'), visitors
        FROM (SELECT time[2:12] AS day, count(DISTINCT ip) AS visitors
              FROM {fields(" ", "ip identity user time")} WHERE time LIKE '[%' GROUP BY 1)
        ORDER BY 1""",
    "p95": f"""
        SELECT nullif(split_part(split_part(request, ' ', 2), '?', 1), ''),
               quantile_disc(TRY_CAST(split_part(tail, ' ', 3) AS INTEGER), 0.95)
        FROM {BY_QUOTE} GROUP BY 1 ORDER BY 1 NULLS FIRST""",
    "like": f"SELECT line FROM {LINES} WHERE line LIKE '%wp-login%'",
    "json": f"""
        SELECT service, count(*), sum(duration_ms)
        FROM read_ndjson('{path}', columns = {columns("service duration_ms:BIGINT")}) GROUP BY 1 ORDER BY 1""",
    "levels": f"""
        SELECT level, count(*) FROM {fields(" ", "date clock level")}
        WHERE date LIKE '2%' GROUP BY 1 ORDER BY 2 DESC, 1""",
    "csv": f"""
        SELECT product, count(*), sum(cents)
        FROM read_csv('{path}', header = true, auto_detect = false,
                      columns = {columns("id time customer region product quantity cents:BIGINT status note")})
        GROUP BY 1 ORDER BY 1""",
    "spill": f"SELECT line, count(*) FROM {LINES} GROUP BY 1 ORDER BY 1",
    "provinces": f"""
        SELECT province, sum(views) FROM (SELECT {ADDRESS}, count(*) AS views FROM {SHOP} GROUP BY ip) {PLACED}
        GROUP BY 1 ORDER BY 1 NULLS FIRST""",
    "etl": f"""
        SELECT ip, url, if(contains(url, 'topicId='), regexp_extract(url, 'topicId=([0-9]+)', 1), NULL) AS page_id,
               country, province, city
        FROM (SELECT ip, url, {ADDRESS} FROM {SHOP}) {PLACED}""",
}

TO_SIZE = fields(" ", "ip identity user time zone method url protocol status:INTEGER bytes")
SIZED = f"(SELECT url, status, TRY_CAST(bytes AS INTEGER) AS bytes FROM {TO_SIZE})"
ACCESS_REGEX = r'^(\S+) \S+ \S+ \[([^\]]+)\] "([^"]*)" (\d+)'
ROWS = f"SELECT ip, url, status FROM {TO_SIZE} WHERE url LIKE '/%'"


def top(key, source=BY_SPACE, condition="true"):
    return f"SELECT {key} AS key, count(*) FROM {source} WHERE {condition} GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 3"


QUERIES |= {
    "random-times": f"""
        SELECT strftime(strptime(minute, '%d/%b/%Y:%H:%M'), '%Y-%m-%dT%H:%M:00+08:00'), hits
        FROM (SELECT time[2:18] AS minute, count(*) AS hits FROM {BY_SPACE} WHERE time LIKE '[%' GROUP BY 1)
        ORDER BY 1""",
    "logfmt": top("status[8:]", fields(" ", "time level ip url status")),
    "tsv": top("status", fields("\t", "time ip method url status")),
    "w3c": top("status", fields(" ", "date time ip method url status")),
    "alb": top("status", fields(" ", "type time name client target a b c status")),
    "s3": top("tail[2:4]", BY_QUOTE),
    "envoy": top("tail[2:4]", BY_QUOTE),
    "haproxy": top("status", fields(" ", "client time front back timers status")),
    "zeek": top("status", fields("\t", "time ip method url status")),
    "regex": top(f"regexp_extract(line, '{ACCESS_REGEX}', 4)", LINES),
    "docker": top("tail[2:4]", fields('"', "a b c head request tail")),
    "syslog": top("regexp_extract(line[17:], ' ([^:[]+)', 1)", LINES),
    "pageviews": f"SELECT count(*) FROM {SHOP}",
    "lines": f"SELECT count(line) FROM {LINES}",
    "extremes": f"""
        SELECT tail[2:4], min(size), max(size), sum(size)
        FROM (SELECT tail, TRY_CAST(split_part(tail, ' ', 3) AS INTEGER) AS size FROM {BY_QUOTE}) GROUP BY 1 ORDER BY 1""",
    "median": f"SELECT quantile_disc(TRY_CAST(split_part(tail, ' ', 3) AS INTEGER), 0.5) FROM {BY_QUOTE}",
    "count-distinct": f"SELECT count(DISTINCT url) FROM {BY_SPACE} WHERE url LIKE '/%'",
    "largest": f"SELECT bytes, url FROM {SIZED} ORDER BY 1 DESC, 2 LIMIT 10",
    "sort": f"SELECT url FROM {BY_SPACE} WHERE url LIKE '/%' ORDER BY 1",
    "sort-rows": f"""
        SELECT TRY_CAST(split_part(line[strpos(line, '" ') + 6:], ' ', 1) AS INTEGER) AS size, line
        FROM {LINES} WHERE size > 0 ORDER BY 1, 2""",
    "distinct-rows": f"SELECT DISTINCT ip, url FROM {BY_SPACE} WHERE url LIKE '/%' ORDER BY 1, 2",
    "trim": top("trim(url, '/')"),
    "md5": top("md5(url)"),
    "regexp-replace": top("regexp_replace(url, '[0-9]+', 'N', 'g')"),
    "lower": top("lower(url)"),
    "split-part": top("split_part(url, '/', 2)"),
    "substring": top("url[2:9]"),
    "replace": top("replace(url, 'static', 'cdn')"),
    "concat": top("method[2:] || ' ' || url"),
    "url-param": top("replace(regexp_extract(url, '[?&]q=([^&]*)', 1), '+', ' ')", condition="url LIKE '%q=%'"),
    "url-host": top("split_part(referer, '/', 3)", fields('"', "head request tail referer"), "referer != '-'"),
    "cidr": f"SELECT count(*) FROM (SELECT {ADDRESS} FROM {fields(' ', 'ip')}) WHERE address >> 27 = 14",
    "numbers": top("CAST(floor(log2(bytes)) AS BIGINT)", SIZED, "bytes > 0"),
    "strftime": top("time[2:3] || ' ' || time[14:15]"),
    "regexp-matches": f"SELECT count(*) FROM {LINES} WHERE regexp_matches(line, 'wp-(login|admin)')",
    "regexp-extract": top("regexp_extract(url, '^/([a-z]+)', 1)"),
    "to-tsv": ROWS,
    "to-csv": ROWS,
    "to-jsonl": ROWS,
    "to-json": ROWS,
}

TSV = "FORMAT csv, DELIMITER '\t', HEADER false, QUOTE '', NULLSTR '-'"
# DuckDB guesses that these inputs are tiny, and would then do an ASOF join by nested loops, which takes many minutes.
duckdb.execute("SET asof_loop_join_threshold = 0; SET preserve_insertion_order = false")
if name == "spill":
    duckdb.execute(f"SET memory_limit = '512MiB'; SET temp_directory = '{output}.spill'")
FORMATS = {"to-csv": "FORMAT csv", "to-jsonl": "FORMAT json", "to-json": "FORMAT json, ARRAY true"}
written_as = "FORMAT parquet" if output.endswith(".parquet") else FORMATS.get(name, TSV)
if name == "rows":
    cursor = duckdb.execute(ROWS)
    print(sum(map(len, iter(lambda: cursor.fetchmany(8192), []))))
else:
    duckdb.execute(f"COPY ({QUERIES[name]}) TO '{output}' ({written_as})")
