"""The explorer on a folder that gains dumps."""

import os

from support.dumps import jemalloc_dump

from .terminals import TerminalTest


class Folder(TerminalTest):
    def dump(self, number, text):
        """An old date spares the wait for the file to settle."""
        self.write("next", text)
        os.utime(self.folder / "next", (0, 1_700_000_000 + 60 * number))
        (self.folder / "dumps").mkdir(exist_ok=True)
        os.rename(self.folder / "next", self.folder / f"dumps/jeprof.7.{number}.i{number}.heap")

    def test_following_waits_for_each_dump_to_be_whole(self):
        self.dump(0, jemalloc_dump({1: 1000}))
        tmux = self.explore("--follow dumps")
        tmux.expect("LIVE", "inuse_space 1.00 kB")

        last = jemalloc_dump({1: 3000, 2: 4000})
        self.dump(2, last.split("@ 0x400003")[0])
        self.dump(1, jemalloc_dump({1: 2000}))
        tmux.expect("series of 2: dumps", "inuse_space 2.00 kB", without=["cut off"])
        self.dump(2, last)
        tmux.expect("series of 3: dumps", "inuse_space 7.00 kB")

    def test_an_empty_folder_says_what_it_waits_for(self):
        (self.folder / "dumps").mkdir()
        tmux = self.in_tmux("stackdive --follow dumps")
        tmux.expect("first dump in dumps", "jemalloc", without=["heaptrack"])
        self.dump(0, jemalloc_dump({1: 1000}))
        tmux.expect("inuse_space 1.00 kB")

    def test_a_few_dumps_fill_the_timeline(self):
        for number in range(3):
            self.write(f"jeprof.7.{number}.i{number}.heap", jemalloc_dump({1: 1000 * (number + 1)}))
        tmux = self.explore(".")
        tmux.expect("series of 3")
        tmux.press("F6")
        tmux.expect("█" * 60, "in each 1 snapshot ")
        tmux.press("h")
        tmux.expect("2.00 kB")

    def test_the_picker_offers_the_series_and_a_reload_takes_new_dumps(self):
        for number in 0, 1:
            self.write(f"jeprof.7.{number}.i{number}.heap", jemalloc_dump({1: 1000 * (number + 1)}))
        tmux = self.explore("")
        tmux.expect("folder  jemalloc")
        tmux.press("Enter")
        tmux.expect("series of 2: .", "inuse_space 2.00 kB")
        self.write("jeprof.7.2.f.heap", jemalloc_dump({1: 5000}))
        tmux.press("R")
        tmux.expect("series of 3: .", "inuse_space 5.00 kB")
