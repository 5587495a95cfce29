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
DIFFERENCE = "(difference from the stacks at "
COUNTERS = {"mem_heap_B": "heap", "mem_heap_extra_B": "heap overhead", "mem_stacks_B": "stacks"}


def self_by_name(sample, metric):
    costs = Counter()
    for row in sample.export("functions", "--metric", metric)["functions"]:
        costs["???" if row["function"].startswith("[") else row["function"]] += row["self"]
    return costs


def true_totals(expected):
    """massif's, by our metric. The snapshots of an xtree report are metrics, not moments."""
    if "last" not in expected:
        return {}
    return {"peak": expected["max"]["mem_heap_B"], "live": expected["last"]["mem_heap_B"]}


def figures(sample, expected):
    summary = sample.summary()
    totals = {metric["name"]: metric["total"] for metric in summary["metrics"]}
    names = METRICS | METRICS_BY_MODE.get(expected.get("mode"), {})
    heaps = true_totals(expected)
    for metric, heap in heaps.items():
        yield f"total of {metric}", totals.get(metric), heap

    for key, wanted in expected["metrics"].items():
        metric = names.get(key, key)
        costs = self_by_name(sample, metric)
        difference = sum(costs.pop(name) for name in list(costs) if name.startswith(DIFFERENCE))
        total = heaps.get(metric, wanted["total"])
        yield f"total of {key}", totals.get(metric), total
        yield f"difference from the rows of {key}", difference, total - wanted["total"]
        for row in wanted["top_self"]:
            yield f"{key} of {row['function']}", costs[row["function"]], row["self"]
        ranking = [row["self"] for row in wanted["top_self"]]
        yield f"ranking by {key}", sorted(costs.values(), reverse=True)[: len(ranking)], ranking

    if heaps:
        counters = {counter["name"]: counter for counter in summary["counters"]}
        yield "snapshots", counters["heap"]["samples"], expected["snapshots"]
        for key, name in COUNTERS.items():
            yield f"highest {key}", counters[name]["max"], expected["max"][key]
