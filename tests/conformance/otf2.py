"""OTF2: tracks, totals, top functions, and the series that are shown as counters.

The expected times are in ticks. Each event's time is rounded to a nanosecond.
"""

from collections import Counter, defaultdict

REFUSED = {}


class Clock:
    def __init__(self, expected):
        self.nanoseconds_per_tick = 1e9 / expected["ticks_per_second"]
        self.tolerance = expected["event_counts"]["ENTER"] * 2

    def figure(self, what, metric, got, wanted):
        if metric != "time":
            return what, got, wanted
        wanted *= self.nanoseconds_per_tick
        return what, wanted if abs(got - wanted) <= self.tolerance else got, wanted


def our_name(metric):
    return "time" if metric == "ticks" else metric


def top_functions(sample, clock, metric, column, wanted_rows):
    costs = Counter()
    for row in sample.export("functions", "--metric", metric)["functions"]:
        costs[row["function"]] += row[column]
    ranking = sorted(costs.values(), reverse=True)
    for place, (name, amount) in enumerate(wanted_rows):
        yield clock.figure(f"{column} {metric} of {name}", metric, costs[name], amount)
        yield clock.figure(f"{column} {metric}, place {place + 1}", metric, ranking[place], amount)


def counters(summary, expected):
    """An expected series joins all scopes that one location records, which we keep apart."""
    by_name = defaultdict(list)
    for counter in summary["counters"]:
        by_name[counter["name"].split(" (")[0]].append(counter)
    wanted = {s["name"]: s for s in expected["series"] if s["name"] not in expected["totals"]}
    yield "counters", sorted(by_name), sorted(wanted)
    for name in sorted(by_name.keys() & wanted.keys()):
        parts, series = by_name[name], wanted[name]
        for field, join in (("samples", sum), ("min", min), ("max", max)):
            yield f"{field} of {name}", join(part[field] for part in parts), series[field]
        for field in ("runs", "first", "last") if len(parts) == 1 else ():
            yield f"{field} of {name}", parts[0][field], series[field]


def figures(sample, expected):
    clock = Clock(expected)
    summary = sample.summary()
    totals = {metric["name"]: metric["total"] for metric in summary["metrics"]}
    yield "warnings", summary["warnings"], []
    yield "tracks", summary["tracks"], len(expected["locations"])
    yield "calls", totals["calls"], expected["event_counts"]["ENTER"]
    for name, total in expected["totals"].items():
        metric = our_name(name)
        yield clock.figure(metric, metric, totals.get(metric, 0), total)
        yield from top_functions(sample, clock, metric, "self", expected["top5_self"][name])
    yield from top_functions(sample, clock, "time", "total", expected["top5_inclusive_ticks"])
    yield from top_functions(sample, clock, "calls", "self", expected["top5_calls"])
    yield from counters(summary, expected)
