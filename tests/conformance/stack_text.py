"""What perf script text and folded stacks share: totals and self costs by function name."""

import re
from collections import Counter
from decimal import Decimal

RUST_ESCAPES = {"_$": "$", "$LT$": "<", "$GT$": ">", "$u20$": " ", "..": "::"}


def exact(amount):
    return Decimal(str(amount))


def readable(name):
    """A Rust name as it is shown: without its hash and escapes."""
    name, hash_count = re.subn(r"::h[0-9a-f]{16}$", "", name)
    for escape, text in RUST_ESCAPES.items() if hash_count else ():
        name = name.replace(escape, text)
    return name


def metric_figures(sample, summary, name, expected):
    totals = {metric["name"]: exact(metric["total"]) for metric in summary["metrics"]}
    yield name, totals.get(name), exact(expected["total"])

    costs = Counter()
    for row in sample.export("functions", "--metric", name)["functions"]:
        costs[row["function"]] += exact(row["self"])
    for row in expected["top_self"]:
        function = readable(row["function"])
        yield f"{name} of {function}", costs[function], exact(row["self"])

    # Without their hashes, the instances of a generic Rust function merge and may rank higher.
    if any(readable(row["function"]) != row["function"] for row in expected["top_self"]):
        return
    wanted = [exact(row["self"]) for row in expected["top_self"]]
    yield f"ranking by {name}", sorted(costs.values(), reverse=True)[: len(wanted)], wanted
