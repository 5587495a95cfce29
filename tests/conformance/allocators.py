"""jemalloc, tcmalloc and Go text: totals, top functions and threads, within a unit for each stack."""

import os
import shutil
import tempfile
from collections import Counter
from pathlib import Path

from .sample import Sample

REFUSED = {}


def near(got, wanted, tolerance):
    return wanted if abs(got - wanted) <= tolerance else got, wanted


def self_costs(sample, metric, *query):
    """An empty root keeps this machine's libraries from lending names."""
    costs = Counter()
    with tempfile.TemporaryDirectory() as nowhere:
        options = "--metric", metric, "--sysroot", nowhere, *query
        for row in sample.export("functions", *options)["functions"]:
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


def figures_of_series(folder, listed):
    """The dumps that jemalloc named are of one process, and listed in their order."""
    names = [name for name in listed if name.startswith("jeprof.")]
    last = Sample(folder / names[-1])
    earlier = [folder / name for name in reversed(names[:-1])]
    expected = listed[names[-1]]
    summary = last.summary(*earlier)
    yield "snapshots", summary["snapshots"], len(names)
    for metric in summary["metrics"]:
        wanted = expected["metrics"][metric["name"]]["total"]
        yield metric["name"], *near(metric["total"], wanted, expected["tolerance"])

    # Copies have no dates to trust, so the axis counts the dumps.
    with tempfile.TemporaryDirectory() as copies:
        for name in names:
            shutil.copy(folder / name, copies)
            os.utime(Path(copies, name), (0, 1))
        for number, name in enumerate(names, 1):
            costs = self_costs(Sample(Path(copies)), "inuse_space", f"--time=..{number}")
            for row in listed[name]["metrics"]["inuse_space"]["top_self"]:
                got = near(costs[row["function"]], row["self"], listed[name]["tolerance"])
                yield f"{row['function']} at dump {number}", *got
