"""V8 heap snapshots: classes with their sizes, their paths from the root, and allocation stacks."""

import gzip
import json
from collections import Counter

REFUSED = {}

EVERYTHING = ("--min-percent", "0")


def ranked(amounts, count):
    return [list(row) for row in sorted(amounts.items(), key=lambda row: (-row[1], row[0]))[:count]]


def paths_by_class(sample):
    """The paths from below the root to each class, as lists of classes."""
    paths = {}
    for line in sample.text("export", "--format", "folded", *EVERYTHING).splitlines():
        path = [name for name in line.rsplit(" ", 1)[0].split(";") if name != "(root)"]
        paths.setdefault(path[-1] if path else None, []).append(path)
    return paths


def count_root_kinds(sample):
    """The file's synthetic nodes without a size, which the objects view does not list."""
    heap = json.loads(gzip.decompress(sample.path.read_bytes()))
    meta = heap["snapshot"]["meta"]
    fields = meta["node_fields"]
    kinds, sizes = (heap["nodes"][fields.index(key) :: len(fields)] for key in ("type", "self_size"))
    return list(zip(kinds, sizes)).count((meta["node_types"][0].index("synthetic"), 0))


def class_figures(sample, expected):
    types = {row["type"]: row for row in sample.export("objects", *EVERYTHING)["types"]}
    sizes = {name: row["self"] for name, row in types.items()}
    objects = sum(row["count"] for row in types.values())
    yield "nodes", objects + count_root_kinds(sample), expected["strongly_reachable_nodes"]
    yield "size of all classes", sum(sizes.values()), expected["total_self_size"]
    yield "largest classes", ranked(sizes, 5), expected["top5_classes_by_self_size"]

    paths = paths_by_class(sample)
    for name, wanted in expected["classes"].items():
        yield f"count of {name}", types[name]["count"], wanted["count"]
        yield f"size of {name}", types[name]["self"], wanted["self_size"]

        # The export has no instances. For a class with just one, these two bounds meet.
        retained, largest = types[name]["retained"], wanted["largest_retained_size"]
        nearest = min(max(retained, largest), largest * wanted["count"])
        yield f"retained by {name}, within its bounds", retained, nearest

        # Paths through the stack's roots are avoided, so such a one is not ours to match.
        path = [step.split(": ", 1)[1] for step in wanted["shortest_path_of_nearest"]]
        path = [step.removesuffix(" / ") for step in path]  # the reader drops an empty tag
        if "(Stack roots)" not in path:
            yield f"path to {name}", path if path in paths[name] else paths[name], path


def allocation_figures(sample, expected, totals):
    for metric, total, top in (
        ("allocated", "allocated_bytes", "top5_self_allocated"),
        ("live", "live_bytes_with_stack", "top5_self_live"),
    ):
        costs = Counter()
        for row in sample.export("functions", "--metric", metric)["functions"]:
            costs[row["function"]] += row["self"]
        yield total, totals.get(metric), expected[total]
        yield top, ranked(costs, 5), expected[top]


def figures(sample, expected):
    summary = sample.summary()
    totals = {metric["name"]: metric["total"] for metric in summary["metrics"]}

    # The reader warns unless it has read as many nodes and edges as the header counts.
    yield "warnings", summary["warnings"], []
    yield "held", totals["held"], expected["strongly_reachable_size"]
    yield from class_figures(sample, expected)
    if "allocated_bytes" in expected:
        yield from allocation_figures(sample, expected, totals)
