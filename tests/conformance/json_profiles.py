""".cpuprofile, .heapprofile and speedscope: tracks, totals and the top functions of each metric."""

from collections import Counter

REFUSED = {}

OURS_PER_UNIT = {"microseconds": 1000, "bytes": 1, "count": 1}


def self_by_name(sample, metric):
    costs = Counter()
    for row in sample.export("functions", "--metric", metric)["functions"]:
        name = row["function"]
        costs["(anonymous)" if name.startswith("(anonymous ") else name] += row["self"]
    return costs


def figures(sample, expected):
    summary = sample.summary()
    totals = {metric["name"]: metric["total"] for metric in summary["metrics"]}
    yield "metrics", list(totals), list(expected["metrics"])
    is_sampled_heap = summary["format"] == "heapprofile"
    yield "warnings", ["estimates" in text for text in summary["warnings"]], [True] * is_sampled_heap

    for metric, wanted in expected["metrics"].items():
        scale = OURS_PER_UNIT[wanted["unit"]]
        costs = self_by_name(sample, metric)
        yield f"total of {metric}", totals.get(metric), wanted["total"] * scale
        for row in wanted["top_self"]:
            yield f"{metric} of {row['function']}", costs[row["function"]], row["self"] * scale
        ranking = [row["self"] * scale for row in wanted["top_self"]]
        yield f"ranking by {metric}", sorted(costs.values(), reverse=True)[: len(ranking)], ranking

    profiles = expected.get("profiles", [])
    if len(profiles) > 1:
        labels = [row["label"] for row in sample.export("threads")["threads"]]
        yield "tracks", sorted(labels), sorted(profile["name"] for profile in profiles)
