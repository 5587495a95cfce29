"""Firefox's processed and Gecko profiles: threads, totals, top functions and counters.

A function that is listed by an absolute address is not compared: stackdive merges such code over
all processes, by library and relative address. Nor is the sum of a counter that is shown as a rate.
"""

from collections import Counter

REFUSED = {}

OUR_METRICS = {
    "native_allocated": "allocated",
    "native_freed_at_free_site": "freed",
    "native_retained": "retained",
}


def is_absolute_address(name):
    return name.startswith("0x") and int(name, 16) >= 1 << 32


def self_costs(sample, metric):
    costs = Counter()
    for row in sample.export("functions", "--metric", metric)["functions"]:
        costs[row["function"].removeprefix(f"{row['module']}+")] += row["self"]
    return costs


def top_functions(sample, metric, rows):
    costs = self_costs(sample, metric)
    comparable = [row for row in rows if not is_absolute_address(row["function"])]
    for row in comparable:
        yield f"{metric} of {row['function']}", costs[row["function"]], row["self"]
    if comparable == rows:
        ranking = [amount for _, amount in costs.most_common(len(rows))]
        yield f"ranking by {metric}", ranking, [row["self"] for row in rows]


def counters(summary, expected):
    ours = {counter["name"]: counter for counter in summary["counters"]}
    yield "counters", len(ours), len(expected)
    for wanted in expected:
        name = f"{wanted['name']}:{wanted['pid']}"
        got = ours.get(name, {})
        yield f"rows of {name}", got.get("samples"), wanted["rows"]
        if wanted["name"] == "malloc":
            yield f"sum of {name}", got.get("last"), wanted["sum_without_first"]


def figures(sample, expected):
    summary = sample.summary()
    yield "format", summary["format"], sample.path.parent.name
    yield "warnings", summary["warnings"], []
    yield "threads", summary["tracks"], expected["threads"]
    yield from counters(summary, expected["counters"])

    totals = {metric["name"]: metric["total"] for metric in summary["metrics"]}
    for label, wanted in expected["metrics"].items():
        metric = OUR_METRICS.get(label, label)
        yield metric, totals.get(metric), wanted["total"]
        yield from top_functions(sample, metric, wanted["top_self"])
