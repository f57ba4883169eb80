"""Polars' fastest query for each case. Usage: polars-queries.py QUERY INPUT OUTPUT RANGES"""

import os
import sys

import polars as pl
from polars import col

name, path, output, ranges = sys.argv[1:]
if os.path.isdir(path):
    path += "/*"

SHOP = "id url c2 c3 c4 c5 c6 c7 c8 c9 c10 c11 c12 ip"
HAS_STATUS = col("status").str.len_bytes() == 3
line = col("line")


def fields(separator, texts, integers="", quote=None):
    """The leading fields of each line: some texts, then some integers."""
    schema = dict.fromkeys(texts.split(), pl.String) | dict.fromkeys(integers.split(), pl.Int64)
    return pl.scan_csv(
        path,
        separator=separator,
        schema=schema,
        quote_char=quote,
        has_header=False,
        truncate_ragged_lines=True,
        extra_columns="ignore",
        missing_columns="insert",
    )


def access():
    return fields(" ", "ip identity user time zone request status bytes", quote='"')


def iso(layout):
    return col("time").str.to_datetime(layout).dt.strftime("%Y-%m-%dT%H:%M:00+08:00")


def placed(rows):
    octets = col("ip").str.split_exact(".", 3).struct
    address = sum(octets[index].cast(pl.UInt32, strict=False) * 256 ** (3 - index) for index in range(4))
    rows = rows.drop_nulls("ip").with_columns(start=address.fill_null(0)).sort("start")
    return rows.join_asof(pl.scan_parquet(ranges), on="start")


QUERIES = {
    "status": lambda: access().group_by("status").len().filter(HAS_STATUS).sort("status"),
    "traffic": lambda: fields("\t", "time phone mac ip host category", "a b c d")
    .group_by("phone")
    .agg(col("a", "b", "c", "d").sum())
    .drop_nulls("phone")
    .sort("phone"),
    "stations": lambda: pl.scan_lines(path)
    .select(
        time=line.str.head(15).str.replace("  ", " ", literal=True),
        mac=line.str.extract("[0-9a-fA-F]{2}(?::[0-9a-fA-F]{2}){5}", 0).str.to_lowercase(),
    )
    .drop_nulls(),
    "top-urls": lambda: fields(" ", "ip identity user time zone method url")
    .group_by("url")
    .len()
    .sort("len", "url", descending=[True, False])
    .head(10),
    "errors": lambda: pl.scan_lines(path)
    .filter(line.str.contains('" 5', literal=True))
    .group_by(time=line.str.splitn("[", 2).struct[1].str.head(17))
    .len()
    .with_columns(iso("%d/%b/%Y:%H:%M"))
    .sort("time"),
    "visitors": lambda: fields(" ", "ip identity user time")
    .filter(col("time").str.starts_with("["))
    .select(col("time").str.slice(1, 11), "ip")
    .unique()
    .group_by("time")
    .len()
    .with_columns(iso("%d/%b/%Y"))
    .sort("time"),
    "p95": lambda: access()
    .filter(HAS_STATUS)
    .group_by(path=col("request").str.splitn(" ", 3).struct[1].str.splitn("?", 2).struct[0])
    .agg(col("bytes").cast(pl.Int32, strict=False).quantile(0.95, "equiprobable").cast(pl.Int64))
    .sort("path"),
    "like": lambda: pl.scan_lines(path).filter(line.str.contains("wp-login", literal=True)),
    "json": lambda: pl.scan_ndjson(path, schema={"service": pl.String, "duration_ms": pl.Int64})
    .group_by("service")
    .agg(pl.len(), col("duration_ms").sum())
    .sort("service"),
    "levels": lambda: pl.scan_lines(path)
    .filter(line.str.starts_with("2"))
    .group_by(level=line.str.slice(24, 5))
    .len()
    .with_columns(col("level").str.strip_chars_end())
    .sort("len", "level", descending=[True, False]),
    "csv": lambda: pl.scan_csv(path).group_by("product").agg(pl.len(), col("cents").sum()).sort("product"),
    "provinces": lambda: placed(fields("\x01", SHOP).group_by("ip").len())
    .group_by("province")
    .agg(col("len").sum())
    .sort("province"),
    "etl": lambda: placed(fields("\x01", SHOP).select("ip", "url")).select(
        "ip", "url", col("url").str.extract("topicId=([0-9]+)").alias("page_id"), "country", "province", "city"
    ),
}

TO_URL = "ip identity user time zone method url"
ACCESS_REGEX = r'^(\S+) \S+ \S+ \[([^\]]+)\] "([^"]*)" (\d+)'
url = col("url")
size = col("bytes").cast(pl.Int32, strict=False)


def top(key, rows=None):
    keys = (fields(" ", TO_URL) if rows is None else rows).select(key=key).drop_nulls()
    return keys.group_by("key").len().sort("len", "key", descending=[True, False]).head(3)


def requests(more=""):
    return fields(" ", f"{TO_URL} {more}").filter(url.str.starts_with("/"))


def rows():
    return requests("protocol status").select("ip", "url", col("status").cast(pl.Int32))


QUERIES |= {
    "random-times": lambda: fields(" ", "ip identity user time")
    .filter(col("time").str.starts_with("["))
    .group_by(col("time").str.slice(1, 17))
    .len()
    .with_columns(iso("%d/%b/%Y:%H:%M"))
    .sort("time"),
    "logfmt": lambda: top(col("status").str.slice(7), fields(" ", "time level ip url status")),
    "tsv": lambda: top(col("status"), fields("\t", "time ip method url status")),
    "w3c": lambda: top(col("status"), fields(" ", "date time ip method url status")),
    "alb": lambda: top(col("status"), fields(" ", "type time name client target a b c status")),
    "s3": lambda: top(col("tail").str.slice(1, 3), fields('"', "head request tail")),
    "envoy": lambda: top(col("tail").str.slice(1, 3), fields('"', "head request tail")),
    "haproxy": lambda: top(col("status"), fields(" ", "client time front back timers status")),
    "zeek": lambda: top(col("status"), fields("\t", "time ip method url status")),
    "regex": lambda: top(line.str.extract(ACCESS_REGEX, 4), pl.scan_lines(path)),
    "docker": lambda: top(col("tail").str.slice(1, 3), fields('"', "a b c head request tail")),
    "syslog": lambda: top(line.str.slice(16).str.extract(" ([^:\\[]+)"), pl.scan_lines(path)),
    "pageviews": lambda: pl.scan_lines(path).select(line.str.contains("\x01", literal=True).sum()),
    "lines": lambda: pl.scan_lines(path).select((line != "").sum()),
    "extremes": lambda: access()
    .filter(HAS_STATUS)
    .group_by("status")
    .agg(least=size.min(), most=size.max(), total=pl.when(size.count() > 0).then(size.cast(pl.Int64).sum()))
    .sort("status"),
    "median": lambda: access().filter(HAS_STATUS).select(size.quantile(0.5, "equiprobable").cast(pl.Int64)),
    "count-distinct": lambda: requests().select(url.n_unique()),
    "largest": lambda: requests("protocol status bytes")
    .select(size, url)
    .sort("bytes", "url", descending=[True, False], nulls_last=True)
    .head(10),
    "sort": lambda: requests().select(url).sort("url"),
    "sort-rows": lambda: pl.scan_lines(path)
    .select(line.str.extract('" [0-9]{3} ([0-9]+)').cast(pl.Int32).alias("size"), line)
    .filter(col("size") > 0)
    .sort("size", "line"),
    "distinct-rows": lambda: requests().select("ip", url).unique().sort("ip", "url"),
    "trim": lambda: top(url.str.strip_chars("/")),
    "regexp-replace": lambda: top(url.str.replace_all("[0-9]+", "N")),
    "lower": lambda: top(url.str.to_lowercase()),
    "split-part": lambda: top(url.str.splitn("/", 3).struct[1]),
    "substring": lambda: top(url.str.slice(1, 8)),
    "replace": lambda: top(url.str.replace_all("static", "cdn", literal=True)),
    "concat": lambda: top(col("method").str.slice(1) + " " + url),
    "url-param": lambda: top(url.str.extract("[?&]q=([^&]*)").str.replace_all("+", " ", literal=True)),
    "url-host": lambda: top(col("referer").str.splitn("/", 4).struct[2], fields('"', "head request tail referer")),
    "cidr": lambda: fields(" ", "ip").select(
        col("ip").str.splitn(".", 2).struct[0].cast(pl.UInt8, strict=False).is_between(112, 119).sum()
    ),
    "numbers": lambda: top(size.log(2).floor().cast(pl.Int64), access().filter(size > 0)),
    "strftime": lambda: top(col("time").str.slice(1, 2) + " " + col("time").str.slice(13, 2)),
    "regexp-matches": lambda: pl.scan_lines(path).select(line.str.contains("wp-(login|admin)").sum()),
    "regexp-extract": lambda: top(url.str.extract("^/([a-z]+)")),
    "to-tsv": rows,
}

if name == "rows":
    print(sum(len(batch.rows()) for batch in rows().collect_batches()))
elif name == "to-csv":
    rows().sink_csv(output, engine="streaming")
elif name == "to-jsonl":
    rows().sink_ndjson(output, engine="streaming")
elif output.endswith(".parquet"):
    QUERIES[name]().sink_parquet(output, compression="snappy", engine="streaming")
else:
    QUERIES[name]().sink_csv(
        output, separator="\t", include_header=False, quote_style="never", null_value="-", engine="streaming"
    )
