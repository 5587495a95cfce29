"""Raw heaptrack recordings: totals, the interpreted twin's, and the costs of each module.

The programs are not kept, so functions and lines cannot be reached. `checks` are not output.
"""

from collections import Counter

from conformance.sample import Sample

REFUSED = {}

# Its constructor allocates before the library is listed.
LATE_MODULE = "/opt/demo/libgreen.so"


def metrics_of(sample):
    return {metric["name"]: metric for metric in sample.summary()["metrics"]}


def modules(sample, expected):
    """Before any rule: the built-in ones match where this machine has the recording one's loader."""
    for metric in "allocations", "leaked":
        wanted = Counter()
        for site in expected["call_sites"]:
            wanted[site["module"] or LATE_MODULE] += site[metric]
        got = Counter()
        for row in sample.export("functions", "--metric", metric, "--disable-builtin-suppressions")["functions"]:
            got[row["module"]] += row["self"]
        for module, cost in wanted.items():
            yield f"{metric} in {module}", got[module], cost


def figures(sample, expected):
    summary = sample.summary()
    for field in ("command", "duration_ms", "peak_rss"):
        yield field, summary[field], expected[field]

    twin = metrics_of(Sample(sample.path.with_name(expected["twin"])))
    for whose, metrics in ("its", metrics_of(sample)), ("the twin's", twin):
        for name, total in expected["metrics"].items():
            got = metrics[name]["total"] + metrics[name].get("suppressed", 0)
            yield f"{whose} {name} before rules", got, total
    yield "the twin's leaks", twin["leaked"]["total"], expected["twin_leaked_after_builtin_rules"]
    yield from modules(sample, expected)
