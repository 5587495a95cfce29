"""Measures a massif file of 50,000 trees against one of 5,000, to show that the cost is linear."""

import sys
from pathlib import Path
from statistics import median

from bench import STACKDIVE, Figure
from programs import run_batch

FEW, MANY, RUNS = 5_000, 50_000, 3
MOST_GROWTH = 2 * MANY / FEW  # quadratic would be 100
COMMANDS = {
    "summary": ["summary"],
    "suspects": ["export", "--view", "suspects"],
    "timeline": ["export", "--view", "timeline"],
    "massif export": ["export", "--format", "massif"],
}


def generate(path, count):
    """One stack grows, each tree has one of its own, and a snapshot without a tree follows it."""
    with path.open("w") as out:
        out.write("desc: (none)\ncmd: ./app\ntime_unit: ms\n")
        for number in range(2 * count - 1):
            leak, passing = 1000 + 8 * number, 1 + number % 7
            out.write(f"snapshot={number}\ntime={number}\nmem_heap_B={leak + passing}\n")
            if number % 2:
                out.write("heap_tree=empty\n")
                continue
            out.write(f"heap_tree=detailed\nn2: {leak + passing} (heap allocation functions)\n")
            for size, name in (leak, "leak"), (passing, f"step{number}"):
                out.write(f" n1: {size} 0x1: {name} (app.c:2)\n  n0: {size} 0x2: main (app.c:1)\n")


def measure(traces, count, command):
    path = Path(traces) / f"massif.out.{count}"
    if not path.exists():
        generate(path, count)
    return median(run_batch(STACKDIVE, *command, path).cpu_seconds for _ in range(RUNS))


def main(traces):
    figures = []
    for name, command in COMMANDS.items():
        many, few = (measure(traces, count, command) for count in (MANY, FEW))
        figures.append(Figure(name, "s", many, few, goal=1 / MOST_GROWTH))
    print(f"{'massif, CPU time':<22}{f'{MANY} trees':>17}{f'{FEW} trees':>17}", *figures, sep="\n")
    missed = [figure.name for figure in figures if figure.is_missed()]
    return f"Goal missed: massif: {', '.join(missed)}" if missed else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
