"""Measures reading a large generated profile against `go tool pprof -top`."""

import gzip
import random
import shutil
import sys
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from bench import STACKDIVE, Figure
from programs import Run, run_apart, run_batch
from support.pprof import Profile

SAMPLES, FUNCTIONS, WORKERS, RUNS = 200_000, 20_000, 64, 3


def generate(path):
    """Each stack shares its outer frames with an earlier one, as a program's stacks do."""
    chance = random.Random(1)
    profile = Profile("samples/count", "cpu/nanoseconds")
    stacks = [["main"]]
    for _ in range(SAMPLES):
        stack = chance.choice(stacks)[: chance.randint(10, 40)]
        for _ in range(chance.randint(1, 6)):
            n = chance.randrange(FUNCTIONS)
            stack.append(f"pkg{n // 50}.f{n} at pkg{n // 50}/f.go:{chance.randint(1, 3)}")
        stacks.append(stack)
        count = chance.randint(1, 50)
        profile.add(";".join(stack), count, count * 10**7, worker=str(chance.randrange(WORKERS)))
    path.write_bytes(gzip.compress(bytes(profile), 6))


def main(folder):
    if not shutil.which("go"):
        return "The comparison with pprof needs go: run `make deps bench`."
    path = Path(folder) / "generated.pb.gz"
    if not path.exists():
        run_apart(generate, path)

    commands = (
        [STACKDIVE, "export", "--view=functions", path],
        ["go", "tool", "pprof", "-top", "-symbolize=none", path],
    )
    # The first pair is not counted: go builds pprof when it is first asked for.
    pairs = [[run_batch(*command) for command in commands] for _ in range(1 + RUNS)][1:]
    ours, peer = (Run(*map(median, zip(*side))) for side in zip(*pairs))

    time = Figure("top functions", "s", ours.seconds, peer.seconds, goal=1)
    print(f"{'pprof':<22}{'stackdive':>17}{'go tool pprof':>17}")
    print(time, Figure("peak memory", "MB", ours.megabytes, peer.megabytes), sep="\n")
    return "Goal missed: pprof: top functions" if time.is_missed() else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
