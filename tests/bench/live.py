"""Measures how soon record --live shows a new leak, and how much it slows a program."""

import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(TESTS))

from support import PROGRAM  # noqa: E402
from terminal.terminals import Tmux, wait_until  # noqa: E402

SOURCE = TESTS / "terminal" / "live_server.c"
LEAKS = 8
RUNS = 5
ALLOCATIONS = 3_000_000
SLOWDOWN_GOAL_PERCENT = 10

# The name, the microseconds between allocations, and the goal in seconds.
PACES = [("almost idle", 250_000, 3), ("busy", 100, 1)]


def start_live(folder, *arguments):
    return Tmux(folder, f"{PROGRAM} record --live -o run -- ./server {' '.join(arguments)}")


def delays(folder, rest):
    tmux = start_live(folder, str(rest))
    try:
        tmux.expect("LIVE at")
        for count in range(1, LEAKS + 1):
            time.sleep(random.uniform(0, 1))
            (folder / "request").touch()
            wait_until(lambda: not (folder / "request").exists(), lambda: "the leak")
            start = time.monotonic()
            tmux.expect(f"{3 * count:.2f}"[:4] + " MB", "serve_request")
            yield time.monotonic() - start
    finally:
        (folder / "stop").touch()
        tmux.expect("ENDED")
        tmux.call("kill-server")
        (folder / "stop").unlink()


def own_time(output):
    return float(re.search(r"took (\S+) s", output)[1])


def time_live(folder):
    (folder / "run.output").unlink()
    tmux = start_live(folder, "0", str(ALLOCATIONS))
    try:
        tmux.expect("ENDED")
    finally:
        tmux.call("kill-server")
    return own_time((folder / "run.output").read_text())


def time_plain(folder):
    """Under tmux too, so that the scheduler treats both alike."""
    command = f"heaptrack -o plain ./server 0 {ALLOCATIONS} >plain.output; echo ended; read line"
    tmux = Tmux(folder, command)
    try:
        tmux.expect("ended")
    finally:
        tmux.call("kill-server")
    return own_time((folder / "plain.output").read_text())


def main():
    missed = []

    def judge(name, figures, value, goal):
        print(f"{name:<34}{figures:<34}goal <= {goal}  {'met' if value <= goal else 'MISSED'}")
        if value > goal:
            missed.append(name)

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        subprocess.run(["cc", "-g", "-o", folder / "server", SOURCE], check=True)
        for pace, rest, goal in PACES:
            seconds = list(delays(folder, rest))
            figures = f"median {statistics.median(seconds):.2f} s, worst {max(seconds):.2f} s"
            judge(f"leak to screen, {pace}", figures, max(seconds), goal)

        pairs = [(time_plain(folder), time_live(folder)) for _ in range(RUNS)]
        plain, live = map(statistics.median, zip(*pairs))
        percent = 100 * (live / plain - 1)
        figures = f"{live:.2f} s against {plain:.2f} s: {percent:+.0f}%"
        judge("--live against plain heaptrack", figures, percent, SLOWDOWN_GOAL_PERCENT)
    return "Goals missed: " + "; ".join(missed) if missed else 0


if __name__ == "__main__":
    sys.exit(main())
