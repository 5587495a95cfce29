"""Measures how fast a leak report is found in a generated CI log, and fails below the goal."""

import os
import random
import subprocess
import sys
import tempfile
from statistics import median

from programs import run_batch

STACKDIVE = os.environ.get("STACKDIVE", "build/stackdive")
GOAL_MEGABYTES_PER_SECOND = 500
SIZE = 1_000_000_000
RUNS = 3

LINES = [
    "[{0:3}%] Building CXX object src/CMakeFiles/shop.dir/part{1}.cpp.o",
    "{0}: \x1b[0;32m[ RUN      ] \x1b[mOrders.Case{1}",
    "{0}: \x1b[0;32m[       OK ] \x1b[mOrders.Case{1} ({0} ms)",
    "{0}: ERROR request {1} failed: read {0} bytes in 3 blocks from the cache",
    "{0}: ==================== {1} passed ====================",
    "",
]
REPORT = b"""==7==ERROR: LeakSanitizer: detected memory leaks
Direct leak of 4500 byte(s) in 3 object(s) allocated from:
    #0 0x7f00 in malloc (/lib/libasan.so+0xb89cf)
    #1 0x5500 in main shop.c:4
SUMMARY: AddressSanitizer: 4500 byte(s) leaked in 3 allocation(s).
"""


def generate(file):
    """The report is in the middle, so that the search before and after it both count."""
    chance = random.Random(1)
    noise = "".join(
        f"2026-03-04T10:15:{chance.random() * 60:010.7f}Z "
        f"{chance.choice(LINES).format(chance.randrange(100), chance.randrange(10**6))}\n"
        for _ in range(100_000)
    ).encode()
    half = SIZE // 2 // len(noise) + 1
    file.writelines([noise] * half + [REPORT] + [noise] * half)
    file.flush()
    return file.tell()


def main():
    with tempfile.NamedTemporaryFile(prefix="stackdive-bench-") as file:
        size = generate(file)
        found = subprocess.run([STACKDIVE, "export", "--format=folded", file.name], capture_output=True, check=True)
        if b"main 4500\n" not in found.stdout:
            return "The leak in the log was not found."
        seconds = median(run_batch(STACKDIVE, "summary", file.name).seconds for _ in range(RUNS))
        peer = median(run_batch("grep", "-c", "LeakSanitizer", file.name).seconds for _ in range(RUNS))
    rate = size / 1e6 / seconds
    is_met = rate >= GOAL_MEGABYTES_PER_SECOND
    print(
        f"leak report in a log {rate:>8.0f} MB/s   {seconds / peer:.1f} times grep's time   "
        f"goal >= {GOAL_MEGABYTES_PER_SECOND} {'met' if is_met else 'MISSED'}"
    )
    return 0 if is_met else 1


if __name__ == "__main__":
    sys.exit(main())
