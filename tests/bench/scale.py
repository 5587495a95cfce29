"""Compares the cost of traces and rule files ten times the size with that of the recorded ones."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from itertools import chain
from pathlib import Path
from statistics import median
from typing import NamedTuple

from bench import BUSY_FUNCTIONS, STACKDIVE, early_figures, open_explorer
from programs import Explorer, Run

ENLARGE = os.environ.get("ENLARGE", "build/tests/bench/enlarge")

# The copies that give 35 million stacks, 850 million events and ten million call nodes.
COPIES = {"python": 11, "sqlite": 12, "clang": 10}
# Not temporary: heaptrack's rule for it favours the first kind, which only one copy has.
ADDING_METRICS = "leaked", "allocations", "allocated"
FEW_RULES, MANY_RULES = 500, 5000
# Caches hold less of a larger input, and short runs are noisy. Anything quadratic is far beyond.
TOLERANCE = 1.25
# The chart of a large trace follows its tree after a silence, which must not pass for the end.
QUIET_SECONDS = 4


class Growth(NamedTuple):
    name: str
    unit: str
    small: float
    large: float
    of_input: float

    def is_missed(self):
        return self.large / self.small > TOLERANCE * self.of_input

    def __str__(self):
        digits = 3 if self.unit == "s" else 0
        line = f"  {self.name:<20}"
        for amount in self.small, self.large:
            line += f"{amount:>14.{digits}f} {self.unit:<2}"
        line += f"{self.large / self.small:>9.1f}x for {self.of_input:.1f}x the input   "
        return line + ("MISSED" if self.is_missed() else "met")


def enlarged(path, copies):
    large = path.with_name(f"{path.stem}-{copies}x.zst")
    if not large.exists():
        print(f"Generating {large.name}", flush=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            text, packed = Path(folder, "text"), Path(folder, "packed")
            subprocess.run(["zstd", "-dq", path, "-o", text], check=True)
            with subprocess.Popen([ENLARGE, str(copies), text], stdout=subprocess.PIPE) as source:
                subprocess.run(["zstd", "-q", "-o", packed], stdin=source.stdout, check=True)
            if source.returncode != 0:
                sys.exit(f"{ENLARGE} failed")
            packed.rename(large)
    return large


def text_size(path):
    return int(subprocess.check_output(["sh", "-c", 'zstd -dc "$0" | wc -c', path]))


def require_every_event(small, large, copies):
    def sums(path):
        command = [STACKDIVE, "summary", "--json", path]
        metrics = json.loads(subprocess.check_output(command))["metrics"]
        return [m["total"] + m["suppressed"] for m in metrics if m["name"] in ADDING_METRICS]

    if sums(large) != [copies * amount for amount in sums(small)]:
        sys.exit(f"{large}: the totals are not {copies} times those of {small}")


def loading(small, large, of_input, runs):
    pairs = [(open_explorer(*small), open_explorer(*large)) for _ in range(runs)]
    few, many = (Run(*map(median, zip(*side))) for side in zip(*pairs))
    yield Growth("start to final tree", "s", few.seconds, many.seconds, of_input)
    yield Growth("peak memory", "MB", few.megabytes, many.megabytes, of_input)


def time_toggle(arguments, runs):
    with Explorer(STACKDIVE, *arguments, quiet_seconds=QUIET_SECONDS) as ui:
        ui.press("s")
        return median(ui.press(" ").charts for _ in range(2 * runs))


def compare(small, large, of_input, runs):
    yield from loading(small, large, of_input, runs)
    toggles = (time_toggle(arguments, runs) for arguments in (small, large))
    yield Growth("toggle a hide rule", "s", *toggles, of_input)


def larger_trace(name, options):
    small = options.folder / f"{name}.zst"
    large = enlarged(small, COPIES[name])
    require_every_event(small, large, COPIES[name])
    rule = f"--suppress=hide:{BUSY_FUNCTIONS[name]}"
    growth = text_size(large) / text_size(small)
    return chain(
        compare([rule, small], [rule, large], growth, options.runs), early_figures(large, options.runs)
    )


def more_rules(options):
    """The rules name the functions that allocate most, so that every stack matches many."""
    path = options.folder / "clang.zst"
    export = [STACKDIVE, "export", "--view=functions", "--metric=allocations", "--format=json"]
    functions = json.loads(subprocess.check_output([*export, path]))["functions"]
    names = list(dict.fromkeys(row["function"] for row in functions))
    lines = [f"hide:{BUSY_FUNCTIONS['clang']}"]
    lines += [f"leak:{anchor}{name}" for anchor in ("", "^") for name in names]
    if len(lines) < MANY_RULES:
        sys.exit(f"{path}: there are too few functions for {MANY_RULES} rules")

    def arguments(count):
        rules = options.folder / f"{count}.rules"
        rules.write_text("\n".join(lines[:count]) + "\n")
        return ["--suppressions", rules, path]

    return compare(arguments(FEW_RULES), arguments(MANY_RULES), MANY_RULES / FEW_RULES, options.runs)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where tests/bench/record put the traces")
    parser.add_argument("--runs", type=int, default=3, help="runs to take each median of")
    parser.add_argument("--only", choices=[*COPIES, "rules"], help="measure this alone")
    options = parser.parse_args()

    missed = []
    for name in [options.only] if options.only else [*COPIES, "rules"]:
        growths = more_rules(options) if name == "rules" else larger_trace(name, options)
        print(f"{name:<22}{'small':>17}{'large':>17}", flush=True)
        for growth in growths:
            print(growth, flush=True)
            if growth.is_missed():
                missed.append(f"{name}: {growth.name}")
    return "Goals missed: " + "; ".join(missed) if missed else 0


if __name__ == "__main__":
    sys.exit(main())
