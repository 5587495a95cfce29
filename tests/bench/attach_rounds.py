"""Attaches to one busy threaded program and detaches, 50 times. None may hang or harm it."""

import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from support import attaching

ROUNDS = 50


def count_good_rounds(program, trace):
    for done in range(ROUNDS):
        status, messages = attaching.record_round(program.pid, trace)
        if status != 0 or not attaching.has_events(trace) or not attaching.answers(program):
            print(f"round {done + 1} failed; the program's status is {program.poll()}\n{messages}")
            return done
    return ROUNDS


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        attaching.build(folder / "busy")
        program = attaching.start(folder / "busy", "threads")
        start = time.monotonic()
        try:
            good = count_good_rounds(program, folder / "run.zst")
        finally:
            program.kill()
    print(f"attach and detach: {good} of {ROUNDS} rounds unharmed, in {time.monotonic() - start:.0f} s")
    return int(good < ROUNDS)


if __name__ == "__main__":
    sys.exit(main())
