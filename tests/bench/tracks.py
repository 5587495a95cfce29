"""Times changes of the thread filter on 10,000 tracks, against reading the file again."""

import argparse
import random
import sys
from pathlib import Path
from statistics import median

from bench import STACKDIVE, Figure, open_explorer
from programs import Explorer

RANKS, THREADS, SAMPLES_PER_TRACK = 1000, 10, 50
FUNCTIONS, STACKS = 400, 5000


def generate(path):
    """Writes perf script text in which every track draws its samples from the same stacks."""
    source = random.Random(1)

    def frame(number):
        return f"\t{0x400000 + 64 * number:x} function_{number} (/opt/solver)\n"

    def stack():
        numbers = source.sample(range(1, FUNCTIONS), source.randint(3, 12))
        return "".join(map(frame, [*numbers, 0]))

    stacks = [stack() for _ in range(STACKS)]
    unfinished = path.with_suffix(".part")
    with unfinished.open("w") as out:
        for sample in range(SAMPLES_PER_TRACK):
            for track in range(RANKS * THREADS):
                who = f"solver {1 + track // THREADS}/{1 + track}"
                out.write(f"{who} {1 + sample / 10:.6f}: 1000 cycles:\n{source.choice(stacks)}\n")
    unfinished.rename(path)


def time_change(ui, keys, runs):
    """The change is taken back after each run."""
    seconds = []
    for _ in range(runs):
        seconds.append(ui.press(keys).everything)
        ui.press("u")
    return median(seconds)


def measure(path, runs):
    reloads = [open_explorer("--threads=::2", path, has_heap=False).seconds for _ in range(runs + 1)]
    peer = median(reloads[1:])
    with Explorer(STACKDIVE, path, has_heap=False) as ui:
        ui.press("T")
        yield Figure("toggle a track", "s", time_change(ui, " ", runs), peer, goal=10)
        yield Figure("apply a pattern", "s", time_change(ui, "/::2\r", runs), peer, goal=10)
        ui.press("\x1b[Z")  # Shift-Tab, to the last view
        yield Figure("toggle with lanes", "s", time_change(ui, " ", runs), peer)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the generated trace is kept")
    parser.add_argument("--runs", type=int, default=5, help="runs to take each median of")
    options = parser.parse_args()

    path = options.folder / "tracks.perf"
    if not path.exists():
        generate(path)
    print(f"{'10,000 tracks':<22}{'in the panel':>17}{'reloading':>17}", flush=True)
    figures = list(measure(str(path), options.runs))
    print(*figures, sep="\n")
    missed = [figure.name for figure in figures if figure.is_missed()]
    return "Goals missed: " + "; ".join(missed) if missed else 0


if __name__ == "__main__":
    sys.exit(main())
