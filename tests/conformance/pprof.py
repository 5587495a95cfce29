"""pprof: the default metric, and each metric's unit, total and top functions."""

from collections import Counter

REFUSED = {}


def self_costs(sample, metric):
    costs = Counter()
    for row in sample.export("functions", "--metric", metric)["functions"]:
        costs[row["function"]] += row["self"]
    return costs


def figures(sample, expected):
    yield "default metric", sample.export("tree", "--depth=1")["metric"], expected["default_metric"]
    metrics = {metric["name"]: metric for metric in sample.summary()["metrics"]}
    for name, wanted in expected["metrics"].items():
        yield name, metrics[name]["total"], wanted["total"]
        yield f"unit of {name}", metrics[name]["unit"], wanted["unit"]

        costs = self_costs(sample, name)
        for row in wanted["top_self"]:
            yield f"{name} of {row['function']}", costs[row["function"]], row["self"]
        ranking = sorted(map(abs, costs.values()), reverse=True)[: len(wanted["top_self"])]
        yield f"ranking by {name}", ranking, [abs(row["self"]) for row in wanted["top_self"]]
