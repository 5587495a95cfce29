"""Seeded keys and resizes through the real main loop, with its threads and cancellations."""

import random

from support import pprof
from support.hpctoolkit import IDLE, Thread, version4

from .terminals import ReplyingTerminal, TerminalTest, wait_until

# None of these quits, stops the process or writes a file.
LETTERS = "hjklgGe*-+=,.[]{}()PaCDVb/nN0123456xdsTi<^fmcMrzFoO&@tuUpvyR!? \t\t\t\r\r\r\x7f\x0c"
KEYS = [*map(str.encode, LETTERS), b"\x1b", b"\x1b[5~", b"\x1b[6~", b"\x1b[Z"]
ROUNDS = 25
KEYS_A_ROUND = 30


class RandomKeys(TerminalTest):
    def ask_to_write(self, terminal):
        """Returns once every key so far has been taken, or dropped by a cancellation."""
        start = len(terminal.output)
        terminal.resize(80, 24)

        def is_asking():
            self.assertIsNone(terminal.process.poll(), terminal.output[-4000:])
            terminal.type(b"\x1b\x1b\x1bw\x0c")
            terminal.read(0.02)
            return b"Write to" in terminal.output[start:]

        wait_until(is_asking, lambda: terminal.output[-4000:])

    def play(self, *arguments):
        generator = random.Random(1)
        terminal = self.on_bare_terminal(*arguments, kind=ReplyingTerminal)
        terminal.expect(b"quit")
        for _ in range(ROUNDS):
            terminal.resize(generator.choice([1, 9, 45, 130]), generator.choice([1, 4, 12, 40]))
            terminal.type(b"".join(generator.choices(KEYS, k=KEYS_A_ROUND)))
            terminal.read(0.002)
        self.ask_to_write(terminal)

    def test_heaptrack(self):
        self.play("shop")

    def test_intervals(self):
        threads = [
            Thread({"RANK": rank}, {"cycles": {"main;a": 3}}, [(rank, "main;a"), (40, IDLE)])
            for rank in range(3)
        ]
        (self.folder / "db").mkdir()
        for name, content in version4(threads).items():
            self.write(f"db/{name}", content)
        self.play("db")

    def test_negative_costs(self):
        profile = pprof.Profile("alloc_objects/count", "inuse_space/bytes")
        profile.add("main;load;malloc", 2, 64, bytes=32)
        profile.add("main;walk;walk", 1, -8, thread="io")
        self.play(self.write("profile", bytes(profile)))
