"""Measures reading and naming a large dump of the real jemalloc against `jeprof --text`."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from statistics import median

from bench import STACKDIVE, Figure
from programs import Run, run_batch

FUNCTIONS, BLOCKS, RUNS = 2_000, 50_000, 3

# Each block is allocated at the end of a random walk of 20 calls, and so has a stack of its own.
PROGRAM = """
#include <stdlib.h>
void *volatile kept;
extern void (*const steps[])(int);
#define STEP(name) void name(int depth) {{ \\
    if (depth > 0) steps[rand() % {functions}](depth - 1); else kept = malloc(4096); \\
    kept = #name; }}
{definitions}
void (*const steps[])(int) = {{ {names} }};
int main(void) {{ for (int i = 0; i < {blocks}; i++) steps[0](20); }}
"""


def record(folder):
    names = [f"step{n}" for n in range(FUNCTIONS)]
    source = PROGRAM.format(
        functions=FUNCTIONS,
        blocks=BLOCKS,
        definitions="\n".join(f"STEP({name})" for name in names),
        names=", ".join(names),
    )
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "walk.c").write_text(source)
    subprocess.run(["cc", "-g", "-o", "walk", "walk.c", "-ljemalloc"], cwd=folder, check=True)
    settings = {"MALLOC_CONF": "prof:true,prof_final:true,lg_prof_sample:8"}
    subprocess.run("./walk", cwd=folder, env=os.environ | settings, check=True)


def main(traces):
    if not shutil.which("jeprof"):
        return "The comparison with jeprof needs jemalloc: run `make deps bench`."
    folder = Path(traces) / "jemalloc"
    if not any(folder.glob("*.heap")):
        record(folder)
    dump = next(folder.glob("*.heap"))

    commands = (
        [STACKDIVE, "export", "--view=functions", dump],
        ["jeprof", "--text", folder / "walk", dump],
    )
    if b"step1999" not in subprocess.run(commands[0], capture_output=True, check=True).stdout:
        return "The dump's addresses were not named."
    pairs = [[run_batch(*command) for command in commands] for _ in range(RUNS)]
    ours, peer = (Run(*map(median, zip(*side))) for side in zip(*pairs))

    time = Figure("top functions", "s", ours.seconds, peer.seconds, goal=10)
    print(f"{f'jemalloc, {dump.stat().st_size / 1e6:.0f} MB':<22}{'stackdive':>17}{'jeprof':>17}")
    print(time, Figure("peak memory", "MB", ours.megabytes, peer.megabytes), sep="\n")
    return "Goal missed: jemalloc: top functions" if time.is_missed() else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
