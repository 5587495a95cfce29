"""Writes heaptrack traces of any file version from a description of what a program did."""

import re
from typing import NamedTuple

PAGE_SIZE = 4096


class Frame(NamedTuple):
    """Texts may be bytes, for those that are not UTF-8. An empty one is unknown."""

    function: str
    file: str = ""
    line: int = 0
    module: str = "/opt/app"


def _parse_frame(text):
    pattern = r"(.*?)(?: at (\S+):(\d+))?(?: in (\S+))?"
    function, file, line, module = re.fullmatch(pattern, text.strip()).groups()
    frame = Frame("" if function == "?" else function, file or "", int(line or 0))
    return frame._replace(module=module) if module else frame


def _locations(stack):
    """A stack as a tuple of locations, each a tuple of frames, outermost first."""
    if not isinstance(stack, str):
        return tuple((frame if isinstance(frame, Frame) else Frame(frame),) for frame in stack)
    return tuple(
        tuple(_parse_frame(frame) for frame in location.split(" inlines "))
        for location in stack.split(";")
        if location
    )


def _encode(text):
    return text.encode() if isinstance(text, str) else text


class HeaptrackTrace:
    """A trace in the making; bytes(trace) is the file.

    A stack is a list of names or Frames, outermost first, or a text such as

        main at app.c:3;load inlines parse;? in /lib/libz.so

    where `?` is code without a name, and the empty text is a stack that could not be unwound.
    """

    def __init__(self, command="./app", version=3):
        self.version = version
        self.lines = [b"v 10400 %x" % version] if version > 0 else []
        self.lines += [b"X " + _encode(command), b"I %x 100000" % PAGE_SIZE]
        self._numbers = {letter: {} for letter in "sita"}
        self._live_blocks = {}

    def __bytes__(self):
        counts = len(self._numbers["s"]), len(self._numbers["i"])
        return self.unfinished() + b"\n# strings: %d\n# ips: %d\n" % counts

    def unfinished(self):
        """The file as a killed recorder may leave it: whole lines, but no closing comments."""
        return b"\n".join(self.lines) + b"\n"

    def record(self, line):
        """Adds a line as it is, sound or not."""
        self.lines.append(_encode(line))

    def clock(self, milliseconds):
        self.record(f"c {milliseconds:x}")

    def rss(self, pages):
        self.record(f"R {pages:x}")

    def embed(self, rule):
        self.record(b"S " + self._text(rule))

    def allocate(self, stack, size):
        if self.version > 0:
            self.record(f"+ {self._kind(stack, size):x}")
            return
        node = self._stack(stack)
        address = 0x10000 + 16 * len(self.lines)
        self._live_blocks.setdefault((node, size), []).append(address)
        self.record(f"+ {size:x} {node:x} {address:x}")

    def free(self, stack, size):
        """Frees the latest live block of that stack and size."""
        if self.version > 0:
            self.record(f"- {self._kind(stack, size):x}")
        else:
            self.record(f"- {self._live_blocks[self._stack(stack), size].pop():x}")

    def _text(self, text):
        data = _encode(text)
        return b"%x %s" % (len(data), data) if self.version >= 3 else data

    def _define(self, letter, fields, first=1):
        """The number of the record with these fields, which is written on first use."""
        numbers = self._numbers[letter]
        if fields not in numbers:
            numbers[fields] = first + len(numbers)
            self.record(letter.encode() + b" " + _encode(fields))
        return numbers[fields]

    def _string(self, text):
        return self._define("s", self._text(text)) if text else 0

    def _location(self, frames):
        numbers = [self._string(frames[0].module)]
        for frame in reversed(frames):
            numbers += [self._string(frame.function), self._string(frame.file), frame.line]
        address = 0x400000 + sum(number << 4 * place for place, number in enumerate(numbers[:4]))
        return self._define("i", " ".join(f"{number:x}" for number in [address, *numbers]))

    def _stack(self, stack):
        node = 0
        for frames in _locations(stack):
            node = self._define("t", f"{self._location(frames):x} {node:x}")
        return node

    def _kind(self, stack, size):
        return self._define("a", f"{size:x} {self._stack(stack):x}", first=0)


def heaptrack(description, **options):
    """A HeaptrackTrace, given its options, from one event a line:

    +100 main;parse     allocates 100 bytes there
    +8x3 main;token     three times 8 bytes
    -100 main;parse     frees such a block
    @20                 the clock reaches 20 ms
    rss 500             pages are resident
    embed leak:parse    the program carries this rule
    """
    trace = HeaptrackTrace(**options)
    for line in filter(None, map(str.strip, description.splitlines())):
        word, _, rest = line.partition(" ")
        if word[0] in "+-":
            size, _, count = word[1:].partition("x")
            for _ in range(int(count or 1)):
                (trace.allocate if word[0] == "+" else trace.free)(rest, int(size))
        elif word[0] == "@":
            trace.clock(int(word[1:]))
        elif word == "rss":
            trace.rss(int(rest))
        elif word == "embed":
            trace.embed(rest)
        else:
            raise ValueError(f"not an event: {line}")
    return trace
