"""perf script text: each event's totals and top functions, and the number of threads."""

from .stack_text import metric_figures

REFUSED = {}


def figures(sample, expected):
    summary = sample.summary()
    yield "warnings", summary["warnings"], []
    yield "threads", summary["tracks"], expected["threads"]
    for label, metric in expected["metrics"].items():
        event, measure = label.rsplit(" ", 1)
        name = event if measure == "period" else f"{event}-samples"
        yield from metric_figures(sample, summary, name, metric)
