"""Measures the memory in which a generated Firefox profile of 100 MB opens, against its size."""

import argparse
import json
import random
import sys
from pathlib import Path
from statistics import median

from bench import Figure, open_explorer
from programs import run_apart

SIZE = 100_000_000
FUNCTIONS, FRAMES, STACKS = 30_000, 100_000, 500_000
SAMPLES_PER_THREAD = 50_000
MARKERS_PER_THREAD = 12_000


def shared_tables(chance):
    # A caller is a recent stack, or now and then an early one.
    offsets = [0] + [
        index - chance.randrange(index) if chance.random() < 0.2 else chance.randint(1, min(index, 4))
        for index in range(1, STACKS)
    ]
    return {
        "stackTable": {"frame": chance.choices(range(FRAMES), k=STACKS), "prefixOffset": offsets},
        "frameTable": {
            "func": chance.choices(range(FUNCTIONS), k=FRAMES),
            "address": chance.choices(range(1 << 26), k=FRAMES),
            "line": chance.choices(range(3000), k=FRAMES),
            "lib": [0] * FRAMES,
        },
        "funcTable": {"name": list(range(FUNCTIONS)), "resource": [-1] * FUNCTIONS},
        "stringArray": [f"engine::Part{n // 9}::step{n}(Context&, int)" for n in range(FUNCTIONS)],
    }


def thread(chance, number, marker_count):
    """It keeps returning to the same stacks, and is idle for half of its samples."""
    count = SAMPLES_PER_THREAD
    haunts = chance.choices(range(STACKS), k=count // 5)
    samples = {
        "stack": chance.choices(haunts, k=count),
        "timeDeltas": [round(chance.uniform(0.9, 1.1), 6) for _ in range(count)],
        "threadCPUDelta": [max(0, chance.randint(-1000, 1000)) for _ in range(count)],
        "eventDelay": [round(chance.random(), 6) for _ in range(count)],
        "length": count,
    }
    payload = {"type": "DOMEvent", "eventType": "mousemove", "latency": 1.25, "innerWindowID": 4}
    markers = {
        "data": [payload] * marker_count,
        "startTime": [round(chance.uniform(0, count), 6) for _ in range(marker_count)],
    }
    return {"name": "Worker", "pid": "1", "tid": number, "markers": markers, "samples": samples}


def generate(path, marker_count):
    chance = random.Random(1)
    meta = {"preprocessedProfileVersion": 70, "sampleUnits": {"threadCPUDelta": "µs"}}
    head = {"meta": meta, "libs": [{"name": "libxul.so"}], "shared": shared_tables(chance)}
    compact = json.JSONEncoder(separators=(",", ":")).encode
    unfinished = path.with_suffix(".part")
    with unfinished.open("w") as out:
        out.write(compact(head).removesuffix("}") + ',"threads":[')
        number = 0
        while out.tell() < SIZE:
            number += 1
            out.write("," * (number > 1) + compact(thread(chance, number, marker_count)))
        out.write("]}")
    unfinished.rename(path)


def measure(name, path, marker_count, runs, goal=None):
    if not path.exists():
        run_apart(generate, path, marker_count)
    megabytes = median(open_explorer(str(path)).megabytes for _ in range(runs))
    return Figure(name, "MB", megabytes, path.stat().st_size / 1e6, goal)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the generated profiles are kept")
    parser.add_argument("--runs", type=int, default=3, help="runs to take each median of")
    options = parser.parse_args()

    print(f"{'Firefox profile':<22}{'peak memory':>17}{'file':>17}", flush=True)
    folder, runs = options.folder, options.runs
    usual = measure("with markers", folder / "firefox.json", MARKERS_PER_THREAD, runs, goal=1)
    print(usual, measure("samples alone", folder / "firefox-bare.json", 0, runs), sep="\n")
    return f"Goal missed: {usual.name}" if usual.is_missed() else 0


if __name__ == "__main__":
    sys.exit(main())
