"""massif and DHAT: totals, the top functions of each metric, and massif's counters."""

from collections import Counter

REFUSED = {}

# From the names in EXPECTED.json to ours.
METRICS = {
    "last_detailed": "live",
    "curB": "leaked",
    "curBk": "leaked_blocks",
    "totB": "allocated",
    "totBk": "allocations",
    "totFdB": "freed",
    "totFdBk": "frees",
    "tb": "allocated",
    "tbk": "allocations",
    "eb": "leaked",
    "ebk": "leaked_blocks",
    "gb": "peak",
    "gbk": "peak_blocks",
    "rb": "read",
    "wb": "written",
    "tl": "lifetime",
}
METRICS_BY_MODE = {"copy": {"tb": "copied", "tbk": "copies"}, "ad-hoc": {"tb": "weight", "tbk": "events"}}
COUNTERS = {"mem_heap_B": "heap", "mem_heap_extra_B": "heap overhead", "mem_stacks_B": "stacks"}


def self_by_name(sample, metric):
    costs = Counter()
    for row in sample.export("functions", "--metric", metric)["functions"]:
        costs["???" if row["function"].startswith("[") else row["function"]] += row["self"]
    return costs


def figures(sample, expected):
    summary = sample.summary()
    totals = {metric["name"]: metric["total"] for metric in summary["metrics"]}
    names = METRICS | METRICS_BY_MODE.get(expected.get("mode"), {})
    for key, wanted in expected["metrics"].items():
        metric = names.get(key, key)
        yield f"total of {key}", totals.get(metric), wanted["total"]
        costs = self_by_name(sample, metric)
        for row in wanted["top_self"]:
            yield f"{key} of {row['function']}", costs[row["function"]], row["self"]
        ranking = [row["self"] for row in wanted["top_self"]]
        yield f"ranking by {key}", sorted(costs.values(), reverse=True)[: len(ranking)], ranking

    # The snapshots of an xtree report are metrics, not moments.
    if "max" in expected and "curB" not in expected["metrics"]:
        counters = {counter["name"]: counter for counter in summary["counters"]}
        yield "snapshots", counters["heap"]["samples"], expected["snapshots"]
        for key, name in COUNTERS.items():
            yield f"highest {key}", counters[name]["max"], expected["max"][key]
