"""LeakSanitizer, memcheck and memleak: totals, top functions, each process and each snapshot."""

import re
from collections import Counter

REFUSED = {}
UNNAMED = re.compile(r"(.+)\+(0x[0-9a-f]+)")


def totals_of(sample, *query):
    return {metric["name"]: metric["total"] for metric in sample.summary("--no-symbolize", *query)["metrics"]}


def self_cost(sample, metric, costs, function):
    """Unnamed frames of a module are one row, so a rule on the call picks one out. Those listed call nothing."""
    call = UNNAMED.fullmatch(function)
    if not call:
        return costs[function]
    return totals_of(sample)[metric] - totals_of(sample, f"--suppress=leak:^{call[1]}@{call[2]}$")[metric]


def figures(sample, expected):
    totals = totals_of(sample)
    for metric, wanted in expected["metrics"].items():
        yield f"total of {metric}", totals.get(metric), wanted["total"]
        costs = Counter()
        for row in sample.export("functions", "--no-symbolize", "--metric", metric)["functions"]:
            costs[row["function"]] += row["self"]
        for row in wanted["top_self"]:
            yield f"{metric} of {row['function']}", self_cost(sample, metric, costs, row["function"]), row["self"]

    for process in expected.get("processes", []):
        own = totals_of(sample, "--threads", str(process["pid"]))
        for metric in "leaked", "leaked_blocks":
            yield f"{metric} of process {process['pid']}", own[metric], process[metric]

    for snapshot in expected.get("snapshots", []):
        # A range leaves out its end.
        live = totals_of(sample, "--at", f"{snapshot['seconds'] * 1000 + 1}ms")["live"]
        yield f"live at {snapshot['seconds']} s", live, snapshot["live"]
