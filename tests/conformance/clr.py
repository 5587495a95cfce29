"""CLR Profiler logs: what survives the collections, and the heap graph under each filter."""

from collections import Counter

REFUSED = {}


def options_of(graph):
    options = ["--metric", "held", "--min-percent", "0"]
    for key, option in ("types", "--types"), ("methods", "--match"), ("signatures", "--signatures"):
        if graph[key]:
            options += [option, graph[key]]
    options += ["--no-callers"] * ("P" not in graph["flags"])
    options += ["--no-callees"] * ("C" not in graph["flags"])
    return options + ["--finalizable"] * ("F" in graph["flags"])


def graph_figures(sample, graph):
    options = options_of(graph)
    edges = sorted(
        [edge["from_signature"] or edge["from"], edge["to_signature"], edge["weight"]]
        for edge in sample.export("graph", *options)["edges"]
        if edge["to"] != "<bottom>"
    )
    leaving_root = sum(weight for source, _, weight in edges if source == "<root>")
    what = " ".join(options)
    yield f"edges with {what}", edges, sorted(graph["edge_list"])
    yield f"edge count with {what}", len(edges), graph["edges"]
    yield f"vertices with {what}", len({end for edge in edges for end in edge[:2]}), graph["vertices"]
    yield f"weight with {what}", leaving_root, graph["weight_leaving_root"]


def own_costs(sample, *query):
    costs = Counter()
    for row in sample.export("functions", *query)["functions"]:
        costs[row["function"]] += row["self"]
    return +costs


def live_figures(sample, live):
    wanted = Counter()
    for address, size, name in live:
        wanted[name] += int(size)

        # An object has a time only if the live set has its type at its address.
        alone = ("--addresses", address, "--no-callers", "--no-callees")
        found = own_costs(sample, "--metric", "held", "--time", "1ms..", *alone)
        yield f"live at {address}", found, {name: int(size)}
    yield "live by type", own_costs(sample, "--metric", "leaked"), wanted


def figures(sample, expected):
    yield "warnings", sample.summary()["warnings"], []
    yield from live_figures(sample, expected["live_after_gc"])
    for graph in expected["graphs"]:
        yield from graph_figures(sample, graph)
