"""What the peers' scripts for `report` and `summary` share."""

import json
from collections import Counter

# A few patterns stand in for a parser of agents.
BOT = "Bot|^(curl|okhttp|python-requests)/"
BROWSER = "Firefox|Chrome|Safari"
SYSTEM = "Windows|Android|iPhone|Mac|Linux"
ASSET = "(?i)[.](css|js|png|webp)$"


def wanted(scope):
    """A summary shows fewer lists, and only the number of visitors."""
    more = {"summary": "visitor-count", "report": "visitors week routes failing referrers systems bots places"}
    return f"totals requests pages missing statuses clients sites browsers {more[scope]}".split()


def top_places(places, column, limit):
    counts = Counter()
    for place in places:
        if place[column]:
            counts[place[column]] += place[2]
    return sorted(counts.items(), key=lambda row: (-row[1], row[0]))[:limit]


def write(output, panels):
    """The rows of `places`, a country, a province and a count, serve two panels."""
    if places := panels.pop("places", None):
        panels |= {"countries": top_places(places, 0, 250), "provinces": top_places(places, 1, 100)}
    with open(output, "w") as file:
        json.dump({"panels": [{"id": name, "rows": rows} for name, rows in panels.items()]}, file, default=str)
