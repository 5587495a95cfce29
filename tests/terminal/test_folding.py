"""The explorer folds the runtime for memory metrics alone."""

import re
import shlex

from .terminals import TerminalTest

SAMPLE = "app 10 1.00{}: 1000000 {}:\n{}\t1 serve+0x1 (/opt/app)\n\t2 main+0x1 (/opt/app)\n\n"
IN_MALLOC = "\t3 _int_malloc+0x1 (/lib/libc.so.6)\n"


class Folding(TerminalTest):
    def setUp(self):
        super().setUp()
        events = [("cpu-clock", IN_MALLOC)] * 4 + [("cpu-clock", ""), ("allocations", IN_MALLOC)]
        self.write("mixed", "".join(SAMPLE.format(time, *event) for time, event in enumerate(events)))

    def assert_reproduces(self, tmux, name):
        tmux.press("g", "w", "C-u", name, "Enter")
        tmux.expect("Wrote")
        text = (self.folder / name).read_text()
        self.assertEqual(self.succeed(*shlex.split(re.search(r"stackdive (export .*)", text)[1])).text, text)

    def test_folding_follows_the_metric(self):
        tmux = self.explore("mixed")
        tmux.expect("_int_malloc", "80.0%", without=["runtime folded"])
        self.assert_reproduces(tmux, "time.txt")
        tmux.press("3")
        tmux.expect("runtime folded", without=["_int_malloc"])
        self.assert_reproduces(tmux, "memory.txt")
        tmux.press("1")
        tmux.expect("_int_malloc", without=["runtime folded"])

    def test_a_top_inside_the_runtime_moves_to_its_caller(self):
        tmux = self.explore("--subtree 'main;serve;_int_malloc' mixed")
        tmux.press("3")
        tmux.expect("runtime folded", "serve", without=["_int_malloc"])

    def test_the_option_holds_for_every_metric(self):
        self.explore("--fold-runtime mixed").expect("runtime folded", without=["_int_malloc"])
