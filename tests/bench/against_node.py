"""Measures opening a large heap snapshot from node, against node's JSON.parse of it."""

import shutil
import subprocess
import sys
from pathlib import Path

from bench import Figure, open_explorer
from programs import run_batch

WORKLOAD = Path(__file__).resolve().parent / "workloads" / "order_cache.js"
NODE = ["node", "--max-old-space-size=8192"]
PARSE = "JSON.parse(require('fs').readFileSync(process.argv[1], 'utf8'))"
LEAST_MEGABYTES = 300


def main(folder):
    if not shutil.which("node"):
        return "The comparison with JSON.parse needs node: run `make deps bench`."
    path = Path(folder) / "orders.heapsnapshot"
    if not path.exists():
        partial = path.with_suffix(".partial")
        subprocess.run([*NODE, WORKLOAD, partial], check=True)
        partial.rename(path)
    megabytes = path.stat().st_size / 1e6
    if megabytes < LEAST_MEGABYTES:
        return f"{path} has only {megabytes:.0f} MB: raise the counts in {WORKLOAD}."

    peer = run_batch(*NODE, "-e", PARSE, path)
    ours = open_explorer(path, column_title=b"TYPE")
    figures = [
        Figure("start to first tree", "s", ours.seconds, peer.seconds, goal=2),
        Figure("CPU time", "s", ours.cpu_seconds, peer.cpu_seconds),
        Figure("peak memory", "MB", ours.megabytes, peer.megabytes),
        Figure("memory to file size", "MB", ours.megabytes, megabytes, goal=1.25),
    ]
    print(f"{'heap snapshot':<22}{'stackdive':>17}{'JSON.parse':>17}", *figures, sep="\n")
    missed = [figure.name for figure in figures if figure.is_missed()]
    return f"Goal missed: heap snapshot: {', '.join(missed)}" if missed else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
