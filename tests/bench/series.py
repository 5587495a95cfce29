"""Measures a folder of 1,000 jemalloc dumps against one of 100, and as many workers with a few
dumps each, to show that the cost is linear."""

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
DUMPS_PER_WORKER = 4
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


def generate_workers(folder, count):
    """They follow one another, and each has stacks of its own."""
    folder.mkdir()
    for number in range(DUMPS_PER_WORKER * count):
        worker, own = divmod(number, DUMPS_PER_WORKER)
        path = folder / f"jeprof.{7 + worker}.{own}.i{own}.heap"
        row = f"@ {0x400001 + 4 * number:#x}\n  t*: 3: 12288 [0: 0]\n"
        path.write_text("heap_v2/524288\n  t*: 0: 0 [0: 0]\n" + row + MAP)
        os.utime(path, (0, 1_700_000_000 + 60 * number))


def measure(traces, name, generator, count):
    folder = Path(traces) / f"{name}-{count}"
    if not folder.exists():
        run_apart(generator, folder, count)
    runs = [run_batch(STACKDIVE, "summary", "--json", folder) for _ in range(RUNS)]
    return Run(*map(median, zip(*runs)))


def main(traces):
    few, many = (measure(traces, "dumps", generate, count) for count in (FEW, MANY))
    small, large = (measure(traces, "workers", generate_workers, count) for count in (FEW, MANY))
    figures = [
        Figure("summary", "s", many.seconds, few.seconds, goal=1 / MOST_GROWTH),
        Figure("peak memory", "MB", many.megabytes, few.megabytes, goal=MOST_GROWTH),
        Figure("CPU time, workers", "s", large.cpu_seconds, small.cpu_seconds, 1 / MOST_GROWTH),
    ]
    print(f"{'series':<22}{MANY:>17}{FEW:>17}", *figures, sep="\n")
    missed = [figure.name for figure in figures if figure.is_missed()]
    return f"Goal missed: series: {', '.join(missed)}" if missed else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
