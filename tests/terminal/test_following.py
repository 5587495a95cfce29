"""The explorer on a trace that grows."""

import json
import os
import time

from support import heaptrack

from .terminals import TerminalTest, wait_until

START = """
    +5000 main;audit
    +3000 main;report;format_row
    @1000
"""


class GrowingTest(TerminalTest):
    """The file `trace` starts with 8 kB and lasts a second."""

    def setUp(self):
        super().setUp()
        self.events = START
        self.write("trace", heaptrack(START).unfinished())

    def append(self, data):
        with open(self.folder / "trace", "ab") as file:
            file.write(data[file.tell() :])

    def grow(self, *events):
        self.events += "\n".join(events) + "\n"
        self.append(heaptrack(self.events).unfinished())

    def finish(self):
        self.append(bytes(heaptrack(self.events)))

    def assert_selected(self, tmux, function):
        tmux.expect(f"\n {function}\n")


class Following(GrowingTest):
    def test_the_tree_follows_the_heaviest_path_until_a_row_is_chosen(self):
        tmux = self.explore("--follow trace")
        tmux.expect("LIVE at 1.00 s, leaked = live now", "leaked 8.00 kB", without=["warning"])
        self.assert_selected(tmux, "audit")
        self.grow("+9000 main;report;format_row", "@2000")
        self.assert_selected(tmux, "format_row")

        tmux.press("k")
        self.assert_selected(tmux, "report")
        self.grow("+50000 main;serve;parse", "@3000")
        tmux.expect("leaked 67.0 kB", "serve", "format_row", "\n report\n", without=[" parse\n"])
        tmux.expect("No steady growth yet; parse made")

        self.finish()
        tmux.expect("ENDED at 3.00 s", without=["live now", "Z pause"])
        tmux.press("q")
        tmux.expect("ended with 0")

    def test_a_raw_recording_learns_its_modules_as_it_grows(self):
        text = "v 10400 3\nx 7 /no/app\nm 1 -\nm 1 x 5000 0 2000\nt 6010 0\nt a010 1\n+ 7 2 10\nc 1\n"
        self.write("trace", text)
        tmux = self.explore("--follow trace")
        tmux.expect("LIVE", "leaked 7 B", "[unknown]")
        text += "m 1 -\nm 1 x 5000 0 2000\nm 8 /no/b.so 9000 0 2000\n+ 2 2 20\nc 2\n"
        self.append(text.encode())
        tmux.expect("leaked 9 B", "[b.so]", without=["[unknown]"])

    def test_rows_keep_their_order_while_the_cursor_moves(self):
        tmux = self.explore("--follow trace")
        self.assert_selected(tmux, "audit")
        last_move = time.monotonic()
        tmux.press("j")
        self.assert_selected(tmux, "report")
        self.grow("+9000 main;report;format_row", "@2000")
        for key, function in [("k", "audit"), ("j", "report")] * 4:
            time.sleep(0.2)
            before_last, last_move = last_move, time.monotonic()
            tmux.press(key)
            if time.monotonic() - before_last > 1:
                self.skipTest("the machine is too busy to keep the cursor moving")
            tmux.expect("leaked 8.00 kB", f"\n {function}\n")
        tmux.expect("leaked 17.0 kB", "\n report\n")

    def test_a_mark_shows_the_growth_since_even_from_a_paused_view(self):
        tmux = self.explore("--follow trace")
        tmux.press("Z")
        tmux.expect("PAUSED at 1.00 s")
        self.grow("+1000 main;audit", "@2000")
        tmux.press("Z")
        tmux.expect("LIVE at 2.00 s")
        tmux.press("Z", "B")
        tmux.expect("waiting: what comes after the mark at 2.00 s")
        self.grow("@2500", "+700x2 main;serve", "-700 main;serve", "@3000")
        tmux.expect("growth 700 B", "LIVE at 3.00 s", "\n serve\n")
        tmux.press("u")
        tmux.expect("leaked 9.70 kB")

    def test_a_subtree_that_is_not_there_yet_is_awaited(self):
        tmux = self.explore("--follow --subtree 'main;serve' --time 1.5s.. trace")
        tmux.expect("waiting:", "audit")
        self.grow("@2000", "+700 main;serve;parse", "@3000")
        tmux.expect("parse", "growth 700 B", without=["waiting", "audit"])

    def test_a_rule_typed_meanwhile_applies_to_later_data_and_an_export_says_it_is_live(self):
        tmux = self.explore("--follow trace")
        tmux.press("x")
        tmux.expect("Would hide 5.00 kB")
        self.grow("+1000 main;audit", "@2000")
        tmux.expect("Would hide 6.00 kB")
        tmux.press("Enter", "g", "w", "C-u", "now.json", "Enter")
        wait_until((self.folder / "now.json").exists, tmux.screen)
        warnings = json.loads((self.folder / "now.json").read_text())["warnings"]
        self.assertIn("live", " ".join(warnings))
        self.grow("+1000 main;audit", "@3000")
        tmux.expect("leaked 3.00 kB, 7.00 kB suppressed")

    def test_an_empty_file_is_waited_for(self):
        self.write("trace", "")
        tmux = self.in_tmux("stackdive --follow trace")
        tmux.expect("Waiting for the first bytes of trace")
        self.events = ""
        self.grow("+9 main", "-9 main", "@1")
        tmux.expect("leaked 0 B")
        self.grow(START)
        tmux.expect("leaked 8.00 kB")

    def test_a_file_that_shrinks_or_is_replaced_is_reported(self):
        def replace():
            os.replace(self.folder / self.write("other", "main 1\n"), self.folder / "trace")

        for word, harm in ("shr", lambda: self.write("trace", "")), ("replaced", replace):
            with self.subTest(word):
                self.write("trace", heaptrack(START).unfinished())
                tmux = self.explore("--follow trace")
                harm()
                tmux.expect("ENDED", word, "leaked 8.00 kB")

    def test_following_needs_a_terminal(self):
        self.assert_refused(["--follow", "trace"], "--follow", "terminal")


class SlowPipes(GrowingTest):
    def test_a_tree_shows_before_the_end(self):
        os.mkfifo(self.folder / "fifo")
        for command in "stackdive fifo", "cat fifo | stackdive -", "bash -c 'stackdive <(cat fifo)'":
            with self.subTest(command):
                tmux = self.in_tmux(command)
                with open(self.folder / "fifo", "wb", buffering=0) as fifo:
                    fifo.write(b"main;parse 3\nmain;parse 4\nmain;cut")
                    tmux.expect("LIVE", "parse", without=["cut"])
                    fifo.write(b"_short 2\n")
                tmux.expect("ENDED", "cut_short")
