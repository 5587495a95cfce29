"""Measures how fast generated `perf script` text opens, and fails below the goal."""

import os
import random
import sys
import tempfile
from statistics import median

from programs import run_batch

STACKDIVE = os.environ.get("STACKDIVE", "build/stackdive")
GOAL_MEGABYTES_PER_SECOND = 200
SIZE = 200_000_000
RUNS = 5


def call_chains(chance):
    """Each branches off an earlier one, as a program's do."""
    lines = [
        f"\t{chance.getrandbits(24):16x} mill::Stage{number % 5000}::run+{number % 997:#x}"
        f" (/usr/lib/libmill{number % 20}.so)\n"
        for number in range(20_000)
    ]
    chains = [chance.sample(lines, 25)]
    for _ in range(30_000):
        callers = chance.choice(chains)[chance.randint(1, 8) :]
        chains.append(chance.sample(lines, chance.randint(1, 8)) + callers)
    return ["".join(chain) for chain in chains]


def generate(file):
    chance = random.Random(1)
    chains = call_chains(chance)
    size = time = 0
    while size < SIZE:
        time += 250
        thread = chance.randrange(100, 116)
        header = f"mill 100/{thread} [001] {time / 1e6:.6f}: {chance.randrange(10**6):10} cycles:"
        size += file.write(f"{header}\n{chance.choice(chains)}\n")
    file.flush()


def main():
    with tempfile.NamedTemporaryFile("w", prefix="stackdive-bench-") as file:
        generate(file)
        runs = [run_batch(STACKDIVE, "summary", file.name) for _ in range(RUNS)]
    rate = SIZE / 1e6 / median(run.seconds for run in runs)
    is_met = rate >= GOAL_MEGABYTES_PER_SECOND
    verdict = "met" if is_met else "MISSED"
    print(f"perf script text {rate:>12.0f} MB/s   goal >= {GOAL_MEGABYTES_PER_SECOND} {verdict}")
    return 0 if is_met else 1


if __name__ == "__main__":
    sys.exit(main())
