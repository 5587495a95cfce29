"""jemalloc, tcmalloc and Go text: totals, top functions and threads, within a unit for each stack."""

import tempfile
from collections import Counter

REFUSED = {}


def near(got, wanted, tolerance):
    return wanted if abs(got - wanted) <= tolerance else got, wanted


def self_costs(sample, metric):
    """An empty root keeps this machine's libraries from lending names."""
    costs = Counter()
    with tempfile.TemporaryDirectory() as nowhere:
        for row in sample.export("functions", "--metric", metric, "--sysroot", nowhere)["functions"]:
            costs[row["function"]] += row["self"]
    return costs


def figures(sample, expected):
    tolerance = expected["tolerance"]
    summary = sample.summary()
    metrics = {metric["name"]: metric for metric in summary["metrics"]}
    yield "metrics", list(metrics), list(expected["metrics"])
    is_marked = any("estimates" in warning for warning in summary["warnings"])
    yield "marked as estimates", is_marked, expected["sampling_period"] is not None

    for name, wanted in expected["metrics"].items():
        yield name, *near(metrics[name]["total"], wanted["total"], tolerance)
        yield f"unit of {name}", metrics[name]["unit"], wanted["unit"]
        costs = self_costs(sample, name)
        ranking = sorted(costs.values(), reverse=True)
        for row, ranked in zip(wanted["top_self"], ranking):
            yield f"{name} of {row['function']}", *near(costs[row["function"]], row["self"], tolerance)
            yield f"rank of {row['function']} by {name}", *near(ranked, row["self"], tolerance)

    for thread in expected.get("thread_inuse_space", []):
        for pattern in f",{thread['thread']}", f"/^{thread['name'] or ''}$/":
            total = sample.summary("--threads", pattern)["metrics"][0]["total"]
            yield f"thread {pattern}", *near(total, thread["total"], tolerance)
