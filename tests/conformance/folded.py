"""Folded stacks: totals, top functions, and how many lines are reported as bad."""

import re

from .stack_text import metric_figures

REFUSED = {}


def figures(sample, expected):
    summary = sample.summary()
    bad_lines = re.findall(r"(\d+) bad line", " ".join(summary["warnings"]))
    yield "bad lines", sum(map(int, bad_lines)), expected["bad_lines"]
    for name, metric in expected["metrics"].items():
        yield from metric_figures(sample, summary, name, metric)
