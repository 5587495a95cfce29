"""Measures stackdive against heaptrack_print, and fails if a goal is missed.

To add a measurement, write a function that takes a Trace and yields Figures, and list it in
MEASUREMENTS.
"""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path
from statistics import median
from typing import NamedTuple, Optional

from programs import Explorer, Reply, Run, run_batch, time_to_output

STACKDIVE = os.environ.get("STACKDIVE", "build/stackdive")

# For each trace, a function that many of its allocations pass through.
BUSY_FUNCTIONS = {
    "python": "_PyEval_EvalFrameDefault",
    "sqlite": "sqlite3_step",
    "clang": "clang::ParseAST",
}
LEAST_SHARE_MATCHED = 0.25
ALLOCATIONS_KEY = "3"
MOST_VIEWS = 8

# In percent of a trace's duration.
RANGES = [(1, 99), (5, 55), (45, 95)]
INSTANTS = [30, 60, 99]

# A load that takes longer than the first shows a tree within the second, and may be this much slower.
LONG_LOAD_SECONDS, FIRST_TREE_SECONDS, MOST_SLOWDOWN = 0.5, 0.2, 1.1


class Trace(NamedTuple):
    path: str
    busy_function: str
    runs: int
    peer: Run
    final_tree: Run


class Figure(NamedTuple):
    """The goal is the least speed-up for seconds, and the largest ratio for megabytes."""

    name: str
    unit: str
    ours: float
    peer: float
    goal: Optional[float] = None

    def is_missed(self):
        if self.goal is None:
            return False
        return self.ratio() < self.goal if self.unit == "s" else self.ratio() > self.goal

    def ratio(self):
        return self.peer / self.ours if self.unit == "s" else self.ours / self.peer

    def __str__(self):
        digits, meaning, bound = (3, "as fast", ">=") if self.unit == "s" else (0, "as much", "<=")
        line = f"  {self.name:<20}"
        for amount in self.ours, self.peer:
            line += f"{amount:>14.{digits}f} {self.unit:<2}"
        line += f"{self.ratio():>9.2f}x {meaning}"
        if self.goal is not None:
            line += f"   goal {bound} {self.goal:<4}{'MISSED' if self.is_missed() else 'met'}"
        return line


def open_explorer(*arguments, **options):
    with Explorer(STACKDIVE, *arguments, **options) as explorer:
        pass
    return explorer.run


def prepare(path, busy_function, runs):
    """Runs the two programs in turn, so that a change in the machine's load reaches both."""
    open_explorer(path)  # fills the page cache
    pairs = [(run_batch("heaptrack_print", path), open_explorer(path)) for _ in range(runs)]
    peer, ours = (Run(*map(median, zip(*side))) for side in zip(*pairs))
    return Trace(path, busy_function, runs, peer, ours)


def loading(trace):
    ours, peer = trace.final_tree, trace.peer
    yield Figure("start to final tree", "s", ours.seconds, peer.seconds, goal=7)
    yield Figure("CPU time", "s", ours.cpu_seconds, peer.cpu_seconds)
    yield Figure("peak memory", "MB", ours.megabytes, peer.megabytes, goal=0.75)


def early_figures(path, runs):
    """The peers are the limit, and an export, which builds the same tree without snapshots."""
    rounds = []
    for _ in range(runs):
        with Explorer(STACKDIVE, path) as ui:
            pass
        plain = time_to_output(STACKDIVE, "export", "--depth=1", path)
        rounds.append((ui.seconds_to_first_tree, ui.seconds_to_tree, plain))
    first, final, plain = map(min, zip(*rounds))
    goal = 1 if plain > LONG_LOAD_SECONDS else None
    yield Figure("first tree / limit", "s", first, FIRST_TREE_SECONDS, goal)
    yield Figure("final tree / export", "s", final, plain, goal=round(1 / MOST_SLOWDOWN, 2))


def early_trees(trace):
    return early_figures(trace.path, trace.runs)


def require_busy_function(trace):
    """A rule that matched little would flatter the toggle."""
    command = [STACKDIVE, "summary", "--json", f"--suppress=hide:{trace.busy_function}", trace.path]
    metrics = json.loads(subprocess.check_output(command))["metrics"]
    count = next(metric for metric in metrics if metric["name"] == "allocations")
    if count["suppressed"] < LEAST_SHARE_MATCHED * (count["total"] + count["suppressed"]):
        sys.exit(f"{trace.path}: too few allocations pass through {trace.busy_function}")


def slowest_median(rounds):
    """Each round has one reply to each key. Takes each key's medians, and then the largest."""
    medians = [map(median, zip(*replies)) for replies in zip(*rounds)]
    return Reply(*map(max, zip(*medians)))


def rule_toggles(trace):
    require_busy_function(trace)
    peer = trace.peer.seconds
    for kind, goal in ("leak", 50), ("hide", 100):
        with Explorer(STACKDIVE, f"--suppress={kind}:{trace.busy_function}", trace.path) as ui:
            ui.press("s")
            reply = slowest_median([[ui.press(" "), ui.press(" ")] for _ in range(trace.runs)])
        yield Figure(f"toggle a {kind} rule", "s", reply.charts, peer, goal)
        yield Figure("  the tree alone", "s", reply.screen, peer)
        yield Figure("  with the finding", "s", reply.everything, peer)


def new_rules(trace):
    """Unlike a toggle, this has to match the stacks and to replay the log."""
    rounds = []
    for _ in range(trace.runs):
        with Explorer(STACKDIVE, trace.path) as ui:
            ui.press("s")
            rounds.append([ui.press(f"a\x15hide:{trace.busy_function}\r")])
            ui.press("u")  # or quitting would ask about the unsaved rule
    reply = slowest_median(rounds)
    yield Figure("add a hide rule", "s", reply.charts, trace.peer.seconds)
    yield Figure("  the tree alone", "s", reply.screen, trace.peer.seconds)


def time_ranges(trace):
    summary = json.loads(subprocess.check_output([STACKDIVE, "summary", "--json", trace.path]))

    def typed(percent):
        return f"{summary['duration_ms'] * percent // 100}ms"

    kinds = {
        "slowest range": [f"{typed(start)}..{typed(end)}" for start, end in RANGES],
        "slowest instant": [typed(percent) for percent in INSTANTS],
    }
    with Explorer(STACKDIVE, trace.path) as ui:
        for name, texts in kinds.items():
            reply = slowest_median(
                [[ui.press(f"t\x15{text}\r") for text in texts] for _ in range(trace.runs)]
            )
            yield Figure(name, "s", reply.screen, trace.peer.seconds, goal=50)
            yield Figure("  with sparklines", "s", reply.charts, trace.peer.seconds)


def diffs(trace):
    """Against itself, so that every stack has to be matched."""
    arguments = "--diff", trace.path, trace.path
    pairs = [
        (open_explorer(*arguments), run_batch("heaptrack_print", *arguments))
        for _ in range(trace.runs)
    ]
    ours, peer = (median(run.seconds for run in side) for side in zip(*pairs))
    yield Figure("diff to final tree", "s", ours, peer, goal=5)


def transforms(trace):
    """Each transform is taken back before the next, and the slowest counts."""
    with Explorer(STACKDIVE, "--metric=allocations", trace.path) as ui:
        slowest = 0
        for key in "fmcMrFoO":
            seconds = []
            for _ in range(trace.runs):
                seconds.append(ui.press(key).screen)
                ui.press("u")
            slowest = max(slowest, median(seconds))
    yield Figure("slowest transform", "s", slowest, trace.peer.seconds, goal=15)


def view_changes(trace):
    """Each round starts a new explorer and changes the query, so that no view has a cache."""
    rounds = []
    for _ in range(trace.runs):
        with Explorer(STACKDIVE, "--metric=leaked", trace.path) as ui:
            ui.press(ALLOCATIONS_KEY)
            rounds.append([ui.press("\t").screen for _ in range(MOST_VIEWS)])
    slowest = max(map(median, zip(*rounds)))
    yield Figure("slowest view change", "s", slowest, trace.peer.seconds, goal=5)


MEASUREMENTS = [
    loading,
    early_trees,
    rule_toggles,
    new_rules,
    time_ranges,
    diffs,
    transforms,
    view_changes,
]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, help="where tests/bench/record put the traces")
    parser.add_argument("--runs", type=int, default=5, help="runs to take each median of")
    parser.add_argument("--only", choices=BUSY_FUNCTIONS, help="measure this trace alone")
    options = parser.parse_args()

    missed = []
    for name in [options.only] if options.only else BUSY_FUNCTIONS:
        print(f"{name:<22}{'stackdive':>17}{'heaptrack_print':>17}", flush=True)
        trace = prepare(str(options.folder / f"{name}.zst"), BUSY_FUNCTIONS[name], options.runs)
        for measure in MEASUREMENTS:
            for figure in measure(trace):
                print(figure, flush=True)
                if figure.is_missed():
                    missed.append(f"{name}: {figure.name}")
    return "Goals missed: " + "; ".join(missed) if missed else 0


if __name__ == "__main__":
    sys.exit(main())
