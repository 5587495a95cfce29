"""Names a module's addresses with the symbols layer (look_up.c) and with addr2line."""

import re
import subprocess
from typing import NamedTuple

from .program import PROGRAM, TIME_LIMIT

LOOK_UP = PROGRAM.parent / "tests" / "support" / "look_up"


class Answer(NamedTuple):
    sources: set
    stacks: list  # for each address, (function, "FILE:LINE") from the innermost
    warnings: str


def tool(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, errors="replace",
                          timeout=TIME_LIMIT, **options)


def as_text(addresses):
    return "".join(f"{address:#x}\n" for address in addresses)


def call_sites(path):
    """The last byte of each call instruction, which is what a trace holds."""
    listing = tool("objdump", "--disassemble", "--no-show-raw-insn", "-j", ".text", path).stdout
    after_calls = re.findall(r":\t(?:call|blr?)\s.*\n(?= +([0-9a-f]+):)", listing)
    return [int(address, 16) - 1 for address in after_calls]


def pairs(words):
    return list(zip(words[::2], words[1::2]))


def look_up(addresses, *arguments, **options):
    done = tool(LOOK_UP, *arguments, input=as_text(addresses), **options)
    rows = [line.split("\t") for line in done.stdout.split("\n")[:-1]]
    return Answer({row[0] for row in rows}, [pairs(row[1:]) for row in rows], done.stderr)


def addr2line(addresses, path):
    text = tool("addr2line", "-aifCe", path, input=as_text(addresses)).stdout
    text = re.sub(r" \(discriminator \d+\)", "", text).replace(":?\n", ":0\n")
    return [pairs(part.splitlines()) for part in re.split(r"(?m)^0x\w+\n", text)[1:]]
