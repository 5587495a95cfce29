"""Measures the CPU time of polling ten counters every 100 ms, against the time that passes."""

import json
import resource
import subprocess
import sys
import tempfile
import time

from bench import STACKDIVE

SECONDS = 10
GOAL_PERCENT = 1

# Neighbours in one file would share a read, so no two of these do.
COUNTERS = [
    "rss",
    "free:/proc/meminfo+k=MemAvailable",
    "threads",
    "load:double@/proc/loadavg+",
    "read:/proc/{pid}/io+k=rchar",
    "faults:/proc/vmstat+k=pgfault",
    "switches:/proc/stat+k=ctxt",
    "pages:/proc/{pid}/statm+",
    "user time:/proc/{pid}/stat+c=13",
    "uptime:double@/proc/uptime+",
]


def cpu_seconds_of_children():
    """Not zero at first if Python was started by a wrapper script."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main():
    with tempfile.TemporaryDirectory() as folder:
        options = ["--counters-only", "--record-only", "--period=100ms", f"--output={folder}/run"]
        command = [STACKDIVE, "record", *options, "--counter", ",".join(COUNTERS)]
        start, cpu_before = time.monotonic(), cpu_seconds_of_children()
        subprocess.run([*command, "sleep", str(SECONDS)], check=True, capture_output=True)
        elapsed = time.monotonic() - start
        cpu_seconds = cpu_seconds_of_children() - cpu_before
        summary = subprocess.check_output([STACKDIVE, "summary", "--json", f"{folder}/run.counters"])

    samples = [counter["samples"] for counter in json.loads(summary)["counters"]]
    if len(samples) != len(COUNTERS) or min(samples) < 0.9 * 10 * SECONDS:
        return f"Too few readings to judge by: {samples}"

    percent = 100 * cpu_seconds / elapsed
    verdict = "met" if percent < GOAL_PERCENT else "MISSED"
    print(f"ten counters every 100 ms: {percent:.2f}% of a core   goal < {GOAL_PERCENT}  {verdict}")
    return 0 if verdict == "met" else "Goals missed: polling"


if __name__ == "__main__":
    sys.exit(main())
