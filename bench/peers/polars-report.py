"""The panels of the access report in Polars, from one load. Usage: polars-report.py report|summary INPUT OUTPUT RANGES"""

import sys

import polars as pl
from panels import ASSET, BOT, BROWSER, SYSTEM, wanted, write
from polars import col

scope, path, output, ranges = sys.argv[1:]
status, size, time, n = col("status"), col("bytes"), col("time"), col("n")
agent = col("agent").cast(pl.String)


def part(column, separator, index):
    return col(column).str.splitn(separator, index + 2).struct[index]


def load(frames):
    return [frame.lazy() for frame in pl.collect_all(frames, engine="streaming")]


[log] = load([
    pl.scan_csv(
        path,
        separator='"',
        schema=dict.fromkeys("head request tail referer gap agent".split(), pl.String),
        quote_char=None,
        has_header=False,
        truncate_ragged_lines=True,
        extra_columns="ignore",
        missing_columns="insert",
    )
    .drop_nulls("tail")
    .with_columns(status=col("tail").str.slice(1, 3).cast(pl.Int16), url=part("request", " ", 1))
    .select(
        status,
        col("agent").cast(pl.Categorical),
        ip=part("head", " ", 0),
        time=col("head").str.slice(-28, 20).str.to_datetime("%d/%b/%Y:%H:%M:%S"),
        bytes=col("tail").str.slice(5).str.strip_suffix(" ").cast(pl.Int64, strict=False),
        path=part("url", "?", 0),
        referrer=part("referer", "?", 0),
        fetched=col("request").str.starts_with("GET ") & ((status // 100 == 2) | (status == 304)),
    )
])  # fmt: skip

# As in logfold, panels that follow from the same groups share them.
COUNT = pl.len().alias("n")
minutes, referrers, clients, agents = load([
    log.group_by(time.dt.truncate("1m"), status).agg(COUNT, size.sum(), earliest=time.min(), latest=time.max()),
    log.group_by("referrer").agg(COUNT).filter(col("referrer") != "-"),
    log.group_by("ip").agg(COUNT, size.sum()),
    log.group_by("agent").agg(COUNT).with_columns(bot=agent.str.contains(BOT), browser=agent.str.extract(BROWSER, 0)),
])  # fmt: skip
seen = col("fetched") & ~col("agent").is_in(agents.filter("bot").collect()["agent"].implode())
[paths] = load([
    log.with_columns(views=seen, viewed_size=size * seen).group_by("path").agg(COUNT, col("bytes", "views", "viewed_size").sum())
])  # fmt: skip
pages = paths.filter(col("views") > 0, ~col("path").str.contains(ASSET))


def top(key, rows, *figures):
    sums = rows.group_by(key=key).agg(figures or n.sum()).drop_nulls("key")
    return sums.sort(pl.nth(1), "key", descending=[True, False]).head(100)


CLASSES = [(n * (status // 100 == digit)).sum().alias(f"{digit}xx") for digit in range(2, 6)]
site = part("referrer", "/", 2)
styles = log.filter(status < 400, col("path").str.ends_with(".css") | col("path").str.ends_with(".js"))
visits = log.filter(~status.is_between(400, 499)).select(
    time, visitor=col("ip").hash() ^ (time.dt.date().cast(pl.UInt64) * 2**32 + col("agent").to_physical()).hash()
)
octets = col("ip").str.split_exact(".", 3).struct
address = sum(octets[index].cast(pl.UInt32, strict=False) * 256 ** (3 - index) for index in range(4))
PANELS = {
    "totals": minutes.select(n.sum(), size.sum())
    .join(pages.select(col("views").sum()), how="cross")
    .join(minutes.select(*CLASSES, col("earliest").min(), col("latest").max()), how="cross"),
    "requests": minutes.group_by(time).agg(n.sum(), size.sum(), *CLASSES).sort(time),
    "visitors": visits.group_by("visitor").agg(time.min()).group_by(time.dt.truncate("1m")).len().sort(time),
    "visitor-count": visits.select(col("visitor").n_unique()),
    "week": minutes.group_by(day=time.dt.weekday(), hour=time.dt.hour()).agg(n.sum()).sort("day", "hour"),
    "pages": top("path", pages, col("views").sum(), col("viewed_size").sum()),
    "routes": top(col("path").str.replace_all("/[0-9]+(/|$)", "/:id$1"), paths, n.sum(), size.sum()),
    "missing": top("path", log.filter(status == 404), COUNT),
    "failing": top("path", log.filter(status >= 500), COUNT),
    "statuses": top(status, minutes),
    "clients": clients.sort(n, "ip", descending=[True, False]).head(100),
    "sites": top(site, referrers).join(top(site, styles.group_by("referrer").agg(COUNT)).head(1), on="key", how="anti"),
    "referrers": top("referrer", referrers),
    "browsers": top("browser", agents.filter(~col("bot"))),
    "systems": top(agent.str.extract(SYSTEM, 0), agents.filter(~col("bot"))),
    "bots": top("browser", agents.filter("bot")),
    "places": clients.select(n, start=address.fill_null(0))
    .sort("start")
    .join_asof(pl.scan_parquet(ranges), on="start")
    .group_by("country", "province")
    .agg(n.sum()),
}
frames = pl.collect_all([PANELS[name] for name in wanted(scope)], engine="streaming")
write(output, {name: frame.rows() for name, frame in zip(wanted(scope), frames)})
