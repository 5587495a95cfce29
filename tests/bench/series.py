"""Measures a folder of 1,000 jemalloc dumps against one of 100, to show that the cost is linear."""

import os
import random
import sys
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from bench import STACKDIVE, Figure
from programs import Run, run_apart, run_batch
from support.dumps import MAP

FEW, MANY, STACKS, RUNS = 100, 1000, 1000, 3
MOST_GROWTH = 1.25 * MANY / FEW


def generate(folder, count):
    """Every stack changes with every dump, and one gives way to a new one."""
    chance = random.Random(1)

    def new_stack():
        depth = chance.randint(5, 20)
        return " ".join(f"{0x400001 + 16 * chance.randrange(5000):#x}" for _ in range(depth))

    folder.mkdir()
    stacks = [new_stack() for _ in range(STACKS)]
    for number in range(count):
        stacks[chance.randrange(STACKS)] = new_stack()
        rows = ["heap_v2/524288\n  t*: 0: 0 [0: 0]\n"]
        for stack in stacks:
            blocks = chance.randint(1, 50)
            counts = f"{blocks}: {blocks * 4096} [0: 0]"
            rows.append(f"@ {stack}\n  t*: {counts}\n  t0: {counts}\n")
        path = folder / f"jeprof.7.{number}.i{number}.heap"
        path.write_text("".join(rows) + MAP)
        os.utime(path, (0, 1_700_000_000 + 60 * number))


def measure(traces, count):
    folder = Path(traces) / f"dumps-{count}"
    if not folder.exists():
        run_apart(generate, folder, count)
    runs = [run_batch(STACKDIVE, "summary", "--json", folder) for _ in range(RUNS)]
    return Run(*map(median, zip(*runs)))


def main(traces):
    few, many = measure(traces, FEW), measure(traces, MANY)
    figures = [
        Figure("summary", "s", many.seconds, few.seconds, goal=1 / MOST_GROWTH),
        Figure("peak memory", "MB", many.megabytes, few.megabytes, goal=MOST_GROWTH),
    ]
    print(f"{'series':<22}{f'{MANY} dumps':>17}{f'{FEW} dumps':>17}", *figures, sep="\n")
    missed = [figure.name for figure in figures if figure.is_missed()]
    return f"Goal missed: series: {', '.join(missed)}" if missed else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
