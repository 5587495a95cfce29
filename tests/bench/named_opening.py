"""Checks that looking for names does not delay the final tree of a trace that has them."""

import argparse
import sys
from pathlib import Path
from statistics import median

from bench import BUSY_FUNCTIONS, STACKDIVE, Figure
from programs import Explorer

# Equal speed, less the noise between runs.
GOAL = 0.9


def final_tree(*command):
    with Explorer(*command) as explorer:
        return explorer.seconds_to_tree


def measure(path, peer, runs):
    """Runs the two in turn, so that a change in the machine's load reaches both."""
    final_tree(STACKDIVE, path)  # fills the page cache
    pairs = [(final_tree(STACKDIVE, path), final_tree(*peer, path)) for _ in range(runs)]
    return Figure(path.stem, "s", *map(median, zip(*pairs)), goal=GOAL)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where tests/bench/record put the traces")
    parser.add_argument("--runs", type=int, default=9, help="runs to take each median of")
    parser.add_argument("--before", help="an earlier binary to compare with, not --no-symbolize")
    options = parser.parse_args()

    peer = [options.before] if options.before else [STACKDIVE, "--no-symbolize"]
    print(f"{'start to final tree':<22}{'with naming':>17}{'without':>17}", flush=True)
    figures = [measure(options.folder / f"{name}.zst", peer, options.runs) for name in BUSY_FUNCTIONS]
    print(*figures, sep="\n")
    missed = [figure.name for figure in figures if figure.is_missed()]
    return "Goals missed: " + "; ".join(missed) if missed else 0


if __name__ == "__main__":
    sys.exit(main())
