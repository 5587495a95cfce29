"""HPCToolkit, both kinds: totals, top functions, each thread's share, and the rank filters.

The filter mode `show-all` is not offered.
"""

import math
import re
import tarfile
import tempfile
from collections import Counter
from operator import itemgetter
from pathlib import Path

from support import run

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


def tracks(sample, metric, *query):
    rows = sample.export("threads", "--metric", metric, *query)["threads"]
    return sorted(rows, key=lambda row: row["index"])


def numbers(track):
    return f"{track['process']}.{track['thread']}"


def shares(sample, metric, name_of, wanted_pairs):
    """Forked processes have the same name, so both sides are sorted."""
    rows = [row for row in tracks(sample, metric) if row["label"] != "all threads"]
    got_pairs = sorted((name_of(row), row["total"]) for row in rows)
    yield f"tracks of {metric}", [name for name, _ in got_pairs], sorted(n for n, _ in wanted_pairs)
    for (name, got), (_, wanted) in zip(got_pairs, sorted(wanted_pairs)):
        yield near(f"{metric} of {name}", got, wanted)


def rank_filter(sample, metric, wanted):
    option = {"show": "--threads", "hide": "--hide-threads"}[wanted["mode"]]
    query = [f"{option}={pattern}" for pattern in wanted["patterns"]]
    what = " ".join(query)
    if wanted["rows"] == 0:
        yield f"{what}: exit status", run("summary", *query, sample.path).status, 2
        return

    kept = [numbers(row) for row in tracks(sample, metric, *query)]
    got = totals(sample, *query)
    yield f"{what}: rows", len(kept), wanted["rows"]
    yield f"{what}: first rows", kept[: len(wanted["first_rows"])], wanted["first_rows"]
    yield near(f"{what}: total", got[metric], wanted["first_metric_total"])
    yield f"{what}: {SAMPLES}", got[SAMPLES], wanted["trace_samples"]


def version4(sample, expected):
    metric = expected["first_metric"]
    summary = sample.summary()
    yield "title", summary["command"], expected["title"]
    yield "tracks", summary["tracks"], len(expected["threads"])
    yield "default metric", sample.export("tree", "--depth=1")["metric"], metric
    yield from metrics(sample, expected["totals"])
    yield from top_functions(sample, metric, "self", expected["top5_self"])
    yield from top_functions(sample, metric, "total", expected["top5_inclusive"])

    fields = {metric: "first_metric_total"}
    if "trace_min_ns" in expected:
        fields[SAMPLES] = "trace_samples"
    for name, field in fields.items():
        pairs = [(thread["id"], thread[field]) for thread in expected["threads"]]
        yield from shares(sample, name, itemgetter("label"), pairs)
    for wanted in expected.get("rank_filters", []):
        if wanted["mode"] != "show-all":
            yield from rank_filter(sample, metric, wanted)


def older(sample, expected):
    wanted = {plain_name(name): total for name, total in expected["totals_xml"].items()}
    source = "metric_db" if "metric_db" in expected else "xml"
    if source == "metric_db":
        wanted[plain_name(expected["metric_db"])] = expected["total_metric_db"]
        pairs = [(f"{row['rank']}.{row['thread']}", row["total"]) for row in expected["threads"]]
        yield from shares(sample, plain_name(expected["metric_db"]), numbers, pairs)
    yield from metrics(sample, wanted)

    if wanted:
        metric = plain_name(expected["first_metric"])
        yield from top_functions(sample, metric, "self", expected[f"top5_self_{source}"])
        yield from top_functions(sample, metric, "total", expected[f"top5_inclusive_{source}"])
    if "traces" in expected:
        pairs = [(f"{row['rank']}.{row['thread']}", row["samples"]) for row in expected["traces"]]
        yield from shares(sample, SAMPLES, numbers, pairs)
        span = expected["trace_max"] - expected["trace_min"]
        yield near("duration", sample.summary()["duration_ms"], span / 1e6)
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
