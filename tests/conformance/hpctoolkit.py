"""HPCToolkit, both kinds: totals, top functions, each thread's share, and the rank filters.

A filter's `first_rows` are checked by the number of tracks and their total. `show-all` is not
offered.
"""

import math
import re
import tarfile
import tempfile
from collections import Counter
from pathlib import Path

from .sample import Sample

REFUSED = {}
SAMPLES = "trace samples"


def near(what, got, wanted):
    """The amounts are doubles, good to a millionth."""
    is_near = got is not None and math.isclose(got, wanted, rel_tol=1e-6)
    return what, wanted if is_near else got, wanted


def plain_name(metric):
    return re.sub(r"(:Sum)? \(I\)$", "", metric)


def totals(sample, *query):
    return {metric["name"]: metric["total"] for metric in sample.summary(*query)["metrics"]}


def top_functions(sample, metric, column, wanted_rows):
    costs = Counter()
    for row in sample.export("functions", "--metric", metric)["functions"]:
        costs[row["function"]] += row[column]
    ranking = sorted(costs.values(), reverse=True)
    for place, (name, amount) in enumerate(wanted_rows):
        yield near(f"{column} {metric} of {name}", costs.get(name), amount)
        yield near(f"{column} {metric} in place {place + 1}", ranking[place], amount)


def metrics(sample, wanted):
    got = totals(sample)
    measured = [name for name in got if not name.startswith("trace ") and got[name] != 0]
    yield "metrics", sorted(measured), sorted(wanted)
    for name, total in wanted.items():
        yield near(name, got.get(name), total)


def version4(sample, expected):
    metric = expected["first_metric"]
    summary = sample.summary()
    yield "title", summary["command"], expected["title"]
    yield "tracks", summary["tracks"], len(expected["threads"])
    yield "default metric", sample.export("tree", "--depth=1")["metric"], metric
    yield from metrics(sample, expected["totals"])
    yield from top_functions(sample, metric, "self", expected["top5_self"])
    yield from top_functions(sample, metric, "total", expected["top5_inclusive"])
    samples = sum(thread["trace_samples"] for thread in expected["threads"])
    yield SAMPLES, totals(sample).get(SAMPLES, 0), samples


def older(sample, expected):
    wanted = {plain_name(name): total for name, total in expected["totals_xml"].items()}
    source = "metric_db" if "metric_db" in expected else "xml"
    if source == "metric_db":
        wanted[plain_name(expected["metric_db"])] = expected["total_metric_db"]
        yield "tracks", sample.summary()["tracks"], len(expected["threads"])
    yield from metrics(sample, wanted)

    if wanted:
        metric = plain_name(expected["first_metric"])
        yield from top_functions(sample, metric, "self", expected[f"top5_self_{source}"])
        yield from top_functions(sample, metric, "total", expected[f"top5_inclusive_{source}"])
    if "traces" in expected:
        summary = sample.summary()
        yield "tracks, with that of the sums", summary["tracks"], len(expected["traces"]) + 1
        span = expected["trace_max"] - expected["trace_min"]
        yield near("duration", summary["duration_ms"], span / 1e6)
        yield from top_functions(sample, SAMPLES, "self", expected["top5_leaf_by_trace_samples"])


def figures(sample, expected):
    if "xml_version" in expected:
        yield from older(sample, expected)
    elif sample.path.is_dir():
        yield from version4(sample, expected)
    else:
        with tempfile.TemporaryDirectory() as folder, tarfile.open(sample.path) as archive:
            for member in filter(tarfile.TarInfo.isfile, archive):
                (Path(folder) / Path(member.name).name).write_bytes(
                    archive.extractfile(member).read()
                )
            yield from version4(Sample(Path(folder)), expected)
