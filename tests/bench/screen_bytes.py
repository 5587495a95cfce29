"""Counts the bytes that a key sends to a terminal of 80x24, on the demo trace."""

import sys
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(TESTS))

from terminal.terminals import ReplyingTerminal  # noqa: E402

QUIET_SECONDS = 0.15
UP, DOWN, PAGE_DOWN = b"k", b"j", b"\x1b[6~"
OPEN_EVERYTHING = b"g*"

# The name, the keys that lead up to it, the key, how often it is pressed, and the goal.
KEYS = [
    ("cursor move", b"g", DOWN, 10, 600),
    ("cursor move that scrolls", OPEN_EVERYTHING + DOWN * 12, DOWN, 20, 600),
    ("the same, all rows costly", b"3" + OPEN_EVERYTHING + DOWN * 12, DOWN, 20, 600),
    ("the same, upwards", b"3" + OPEN_EVERYTHING + DOWN * 32 + UP * 12, UP, 18, None),
    ("page", OPEN_EVERYTHING, PAGE_DOWN, 3, None),
    ("rule toggle", b"s", b" ", 4, None),
]


def bytes_sent(terminal, keys):
    start = len(terminal.output)
    terminal.type(keys)
    terminal.expect(terminal.REQUEST, start)
    terminal.read(QUIET_SECONDS)
    return len(terminal.output) - start


def measure(lead, key, presses):
    terminal = ReplyingTerminal(TESTS / "demo", ["--suppressions", "demo.rules", "demo.zst"])
    try:
        terminal.expect(b"quit")
        terminal.expect(b"growing")  # the finding is the last idle work of the first screen
        bytes_sent(terminal, lead)
        return sorted(bytes_sent(terminal, key) for _ in range(presses))
    finally:
        terminal.close()


def main():
    missed = []
    print(f"{'bytes sent at 80x24':<26}{'median':>8}{'most':>8}")
    for name, lead, key, presses, goal in KEYS:
        sizes = measure(lead, key, presses)
        is_missed = goal and sizes[-1] >= goal
        verdict = f"   goal < {goal}  {'MISSED' if is_missed else 'met'}" if goal else ""
        print(f"{name:<26}{sizes[len(sizes) // 2]:>8}{sizes[-1]:>8}{verdict}")
        if is_missed:
            missed.append(name)
    return "Goals missed: " + "; ".join(missed) if missed else 0


if __name__ == "__main__":
    sys.exit(main())
