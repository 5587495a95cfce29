"""Measures naming 50,000 addresses of GCC's AddressSanitizer library, against addr2line."""

import random
import re
import sys
import time
from pathlib import Path

from bench import Figure

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from support.addresses import LOOK_UP, addr2line, as_text, look_up, tool

COUNT = 50_000
LEAST_AGREEMENT = 0.99


def best_seconds(addresses, *command):
    def once():
        start = time.perf_counter()
        tool(*command, input=text)
        return time.perf_counter() - start

    text = as_text(addresses)
    return min(once() for _ in range(3))


def lines(stack):
    return [Path(place).name for _, place in stack]


def main(_folder, library=None):
    library = library or tool("gcc", "-print-file-name=libasan.so").stdout.strip()
    listing = tool("objdump", "--disassemble", "--no-show-raw-insn", "-j", ".text", library).stdout
    code = [int(address, 16) for address in re.findall(r"(?m)^ +(\w+):\t(?!.*nop|xchg)", listing)]
    addresses = random.Random(1).sample(code, COUNT)
    answer = look_up(addresses, library)
    if "dwarf" not in answer.sources:
        return f"The comparison with addr2line needs the debug information of {library}."

    both = zip(answer.stacks, addr2line(addresses, library))
    agreement = sum(lines(ours) == lines(theirs) for ours, theirs in both) / COUNT
    figure = Figure(f"{COUNT:,} addresses", "s", best_seconds(addresses, LOOK_UP, library),
                    best_seconds(addresses, "addr2line", "-ifCe", library), goal=2)
    print(f"{'naming':<22}{'stackdive':>17}{'addr2line':>17}")
    print(figure, f"the same files and lines for {agreement:.2%}", sep="\n")
    return "Goal missed: naming" if figure.is_missed() or agreement < LEAST_AGREEMENT else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
