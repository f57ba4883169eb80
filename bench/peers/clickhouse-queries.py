"""ClickHouse's fastest query for each case. Usage: clickhouse-queries.py QUERY INPUT OUTPUT RANGES"""

import os
import sys

import chdb

name, path, output, ranges = sys.argv[1:]
if os.path.isdir(path):
    path += "/*"

# Cutting fields out of whole lines beats ClickHouse's TSV and JSON readers, and its CSV reader on access logs.
LINES = f"file('{path}', LineAsString)"
SHOP = f"""(
    WITH splitByChar('\\x01', line, 14) AS fields
    SELECT fields[2] AS url, fields[14] AS ip, toUInt32(toIPv4OrZero(ip)) AS address FROM {LINES} WHERE ip != '')"""
RANGES = f"""file('{ranges}', Parquet, 'start UInt32, country LowCardinality(Nullable(String)),
    province LowCardinality(Nullable(String)), city LowCardinality(Nullable(String))')"""


def placed(rows):
    """An ASOF join needs an equality too, so both sides get a constant key."""
    return f"""(SELECT 1 AS key, * FROM {rows}) AS log
        ASOF LEFT JOIN (SELECT 1 AS key, * FROM {RANGES}) AS ranges ON log.key = ranges.key AND address >= start"""


def iso(text, layout):
    return f"formatDateTime(parseDateTime({text}, '{layout}', 'UTC'), '%FT%T+08:00')"


QUERIES = {
    "status": f"""
        SELECT toUInt16OrZero(substring(line, position(line, '" ') + 2, 3)) AS status, count()
        FROM {LINES} GROUP BY 1 HAVING status > 0 ORDER BY 1""",
    "traffic": f"""
        WITH splitByChar('\t', line) AS fields
        SELECT fields[2] AS phone, sum(toUInt64OrZero(fields[7])), sum(toUInt64OrZero(fields[8])),
               sum(toUInt64OrZero(fields[9])), sum(toUInt64OrZero(fields[10]))
        FROM {LINES} WHERE phone != '' GROUP BY 1 ORDER BY 1""",
    "stations": f"""
        SELECT replaceOne(substring(line, 1, 15), '  ', ' '),
               lower(extract(substring(line, 17), '[0-9a-fA-F]{{2}}(?::[0-9a-fA-F]{{2}}){{5}}')) AS mac
        FROM {LINES} WHERE mac != ''""",
    "top-urls": f"SELECT splitByChar(' ', line, 7)[7], count() FROM {LINES} GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 10",
    "errors": f"""
        SELECT {iso("minute", "%d/%b/%Y:%H:%i")}, hits
        FROM (SELECT substring(line, position(line, '[') + 1, 17) AS minute, count() AS hits
              FROM {LINES} WHERE line LIKE '%" 5%' GROUP BY 1)
        ORDER BY 1""",
    "visitors": f"""
        SELECT {iso("day", "%d/%b/%Y")}, visitors
        FROM (WITH position(line, '[') AS bracket
              SELECT substring(line, bracket + 1, 11) AS day,
                     uniqExact(substring(line, 1, position(line, ' ') - 1)) AS visitors
              FROM {LINES} WHERE bracket > 0 GROUP BY 1)
        ORDER BY 1""",
    "p95": f"""
        SELECT nullIf(path, ''), arrayElementOrNull(arraySort(sizes), toUInt32(ceil(length(sizes) * 0.95)))
        FROM (WITH position(line, '"') AS open, position(line, '" ', open + 1) AS close,
                   position(line, ' ', open) + 1 AS url, close + 6 AS size
              SELECT if(url < close, cutQueryString(substring(line, url, position(line, ' ', url) - url)), '') AS path,
                     groupArray(toUInt32OrNull(substring(line, size, position(line, ' ', size) - size))) AS sizes
              FROM {LINES} WHERE open > 0 GROUP BY 1)
        ORDER BY path""",
    "like": f"SELECT line FROM {LINES} WHERE line LIKE '%wp-login%'",
    "json": f"""
        SELECT simpleJSONExtractString(line, 'service'), count(), sum(simpleJSONExtractInt(line, 'duration_ms'))
        FROM {LINES} WHERE line != '' GROUP BY 1 ORDER BY 1""",
    "levels": f"""
        SELECT trimRight(level), hits
        FROM (SELECT substring(line, 25, 5) AS level, count() AS hits FROM {LINES} WHERE startsWith(line, '2') GROUP BY 1)
        ORDER BY 2 DESC, 1""",
    "csv": f"""
        SELECT product, count(), sum(cents)
        FROM file('{path}', CSVWithNames, 'product String, cents Int64') GROUP BY 1 ORDER BY 1""",
    "provinces": f"""
        SELECT province, sum(views) FROM {placed(f"(SELECT address, count() AS views FROM {SHOP} GROUP BY 1)")}
        GROUP BY 1 ORDER BY 1 NULLS FIRST""",
    "etl": f"""
        SELECT ip, nullIf(url, ''), nullIf(extractURLParameter(url, 'topicId'), ''), country, province, city
        FROM {placed(SHOP)}""",
}

URL = "splitByChar(' ', line, 7)[7]"
STATUS = """toUInt16OrZero(substring(line, position(line, '" ') + 2, 3))"""
BYTES = f"""toUInt32OrNull(splitByChar(' ', substring(line, position(line, '" ') + 6, 12), 1)[1])"""
ACCESS_REGEX = r'^(\\S+) \\S+ \\S+ \\[([^\\]]+)\\] "([^"]*)" (\\d+)'
ROWS = f"""SELECT words[1] AS ip, words[7] AS url, toUInt16(words[9]) AS status
    FROM (SELECT splitByChar(' ', line, 9) AS words FROM {LINES}) WHERE startsWith(url, '/')"""


def top(key, condition="true"):
    return f"SELECT {key} AS key, count() FROM {LINES} WHERE {condition} GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 3"


QUERIES |= {
    "random-times": f"""
        SELECT {iso("minute", "%d/%b/%Y:%H:%i")}, hits
        FROM (SELECT substring(line, position(line, '[') + 1, 17) AS minute, count() AS hits
              FROM {LINES} WHERE position(line, '[') > 0 GROUP BY 1)
        ORDER BY 1""",
    "logfmt": top("substring(line, position(line, ' status=') + 8, 3)", "line != ''"),
    "tsv": top("splitByChar('\\t', line, 5)[5]", "line != ''"),
    "w3c": top("splitByChar(' ', line, 6)[6]", "line != ''"),
    "alb": top("splitByChar(' ', line, 9)[9]", "line != ''"),
    "s3": top("""substring(line, position(line, '" ') + 2, 3)""", "line != ''"),
    "envoy": top("""substring(line, position(line, '" ') + 2, 3)""", "line != ''"),
    "haproxy": top("splitByChar(' ', line, 6)[6]", "line != ''"),
    "zeek": top("splitByChar('\\t', line, 5)[5]", "line != ''"),
    "regex": top(f"extractGroups(line, '{ACCESS_REGEX}')[4]", "line != ''"),
    "docker": top("""substring(line, position(line, '" ') + 2, 3)"""),
    "syslog": top("splitByChar('[', splitByChar(':', splitByChar(' ', substring(line, 17), 2)[2], 1)[1], 1)[1]"),
    "pageviews": f"SELECT count() FROM {LINES} WHERE position(line, '\\x01') > 0",
    "lines": f"SELECT count() FROM {LINES} WHERE line != ''",
    "extremes": f"""
        SELECT {STATUS} AS status, min({BYTES} AS size), max(size), sum(size)
        FROM {LINES} GROUP BY 1 HAVING status > 0 ORDER BY 1""",
    "median": f"SELECT quantileExactLow(0.5)({BYTES}) FROM {LINES} WHERE {STATUS} > 0",
    "count-distinct": f"SELECT uniqExact({URL} AS url) FROM {LINES} WHERE startsWith(url, '/')",
    "largest": f"SELECT {BYTES}, {URL} FROM {LINES} ORDER BY 1 DESC, 2 LIMIT 10",
    "sort": f"SELECT {URL} AS url FROM {LINES} WHERE startsWith(url, '/') ORDER BY 1",
    "sort-rows": f"SELECT {BYTES} AS size, line FROM {LINES} WHERE size > 0 ORDER BY 1, 2",
    "distinct-rows": f"""
        SELECT words[1], words[7] AS url FROM (SELECT splitByChar(' ', line, 7) AS words FROM {LINES})
        WHERE startsWith(url, '/') GROUP BY 1, 2 ORDER BY 1, 2""",
    "trim": top(f"trim(BOTH '/' FROM {URL})", f"startsWith({URL}, '/')"),
    "md5": f"SELECT lower(hex(key)), hits FROM ({top(f'MD5({URL})')}) AS found(key, hits)",
    "regexp-replace": top(f"replaceRegexpAll({URL}, '[0-9]+', 'N')"),
    "lower": top(f"lower({URL})"),
    "split-part": top(f"splitByChar('/', {URL}, 2)[2]"),
    "substring": top(f"substring({URL}, 2, 8)"),
    "replace": top(f"replaceAll({URL}, 'static', 'cdn')"),
    "concat": top("concat(substring((splitByChar(' ', line, 7) AS words)[6], 2), ' ', words[7])"),
    "url-param": top(f"decodeURLFormComponent(extractURLParameter({URL}, 'q'))", "key != ''"),
    "url-host": top("""domain(splitByChar(' ', substring(line, position(line, ' "h') + 2), 1)[1])""", """line LIKE '% "h%'"""),
    "cidr": f"""SELECT count() FROM {LINES}
        WHERE bitShiftRight(toUInt32(toIPv4OrZero(substring(line, 1, position(line, ' ') - 1))), 27) = 14""",
    "numbers": top(f"toInt64(floor(log2({BYTES} AS size)))", "size > 0"),
    "strftime": top("concat(substring(line, (position(line, '[') AS at) + 1, 2), ' ', substring(line, at + 13, 2))"),
    "regexp-matches": f"SELECT count() FROM {LINES} WHERE match(line, 'wp-(login|admin)')",
    "regexp-extract": top(f"extract({URL}, '^/([a-z]+)')"),
    "to-tsv": ROWS,
    "to-csv": ROWS,
    "to-jsonl": ROWS,
    "to-json": ROWS,
    "to-table": ROWS,
}
FORMATS = {"to-csv": "CSVWithNames", "to-jsonl": "JSONEachRow", "to-json": "JSON", "to-table": "PrettySpaceNoEscapes"}

# Whole lines go fastest in small blocks and without parallel parsing. The CSV reader and the large join do not.
TUNING = {"csv": "input_format_parallel_parsing = 1", "etl": "input_format_parallel_parsing = 0"}
tuning = TUNING.get(name, "input_format_parallel_parsing = 0, max_block_size = 8192")
written_as = "Parquet" if output.endswith(".parquet") else FORMATS.get(name, "TSVRaw")
chdb.query(f"""{QUERIES[name]} INTO OUTFILE '{output}' TRUNCATE FORMAT {written_as}
    SETTINGS format_tsv_null_representation = '-', output_format_parquet_compression_method = 'snappy',
             output_format_pretty_max_rows = 1000000000, {tuning}""")
