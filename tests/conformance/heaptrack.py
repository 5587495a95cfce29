"""heaptrack: totals, suppressed leaks, the top functions of each metric, ranges and Rust names.

`file_version` is not output.
"""

REFUSED = {}

SHAPES = {
    "shop-before.zst": {
        "shop::SessionCache::remember": "growing",
        "shop::audit": "growing",
        "shop::report": "spike",
    }
}


def is_named(row):
    return not (row["function"].startswith("[") or row["function"] == "(no stack)")


def top_functions(sample, metric, expected_rows, *query):
    rows = sample.export("functions", "--metric", metric, *query)["functions"]
    costs = {(row["function"], row["module"]): (row["self"], row["total"]) for row in rows}
    for wanted in expected_rows:
        got = costs.get((wanted["function"], wanted["module"]))
        yield f"{metric} of {wanted['function']}", got, (wanted["self"], wanted["total"])

    # Ties may come in any order, so the ranking is compared by its amounts.
    ranking = [row["self"] for row in rows if is_named(row) and row["self"] != 0]
    wanted_ranking = [row["self"] for row in expected_rows]
    yield f"ranking by {metric}", ranking[: len(wanted_ranking) or None], wanted_ranking


def names(sample, expected):
    text = sample.text("export", "--format", "folded", "--metric", "allocations")
    for phrase in expected.get("text_that_must_appear", []):
        yield f"a name has {phrase}", phrase in text, True
    for phrase in expected.get("text_that_must_not_appear", []):
        yield f"a name has {phrase}", phrase in text, False


def costs(sample, expected, *query):
    metrics = {metric["name"]: metric for metric in sample.summary(*query)["metrics"]}
    yield "suppressed leaks", metrics["leaked"]["suppressed"], expected["suppressed_leaked"]
    for name, total in expected["metrics"].items():
        yield name, metrics[name]["total"], total
        nodes = sample.export("tree", "--metric", name, "--depth", "1", *query)["nodes"]
        yield f"{name} in the tree", sum(node["total"] for node in nodes), total

    for metric, rows in expected.get("top_by_self", {}).items():
        yield from top_functions(sample, metric, rows, *query)


def ranges(sample, expected):
    for milliseconds, in_range in expected.get("ranges", {}).items():
        time = "..".join(end and f"{end}ms" for end in milliseconds.split(".."))
        for name, got, wanted in costs(sample, in_range, "--time", time):
            yield f"{name} in {time}", got, wanted


def suspects(sample):
    rows = sample.export("suspects")["suspects"]
    shapes = {row["function"].split("(")[0]: row["shape"] for row in rows}
    for function, shape in SHAPES.get(sample.path.name, {}).items():
        yield f"shape of {function}", shapes.get(function), shape


def figures(sample, expected):
    summary = sample.summary()
    for field in ("command", "duration_ms", "peak_rss"):
        yield field, summary[field], expected[field]

    yield from costs(sample, expected)
    yield from ranges(sample, expected)
    yield from names(sample, expected)
    yield from suspects(sample)
