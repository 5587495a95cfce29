"""Terminals of all sizes and abilities."""

import json
import re

from cli.test_v8 import snapshot
from support import heaptrack

from .terminals import TerminalTest

COLOUR = rb"\x1b\[(\d+;)*(3[0-8]|4[0-8]|9[0-7])(;\d+)*m"


class Display(TerminalTest):
    def output_of_a_visit(self, *arguments, **variables):
        terminal = self.on_bare_terminal(*arguments, **variables)
        terminal.expect(b"audit")
        terminal.type(b"q")
        self.assertEqual(terminal.exit_status(), 0)
        return terminal.output

    def test_resizing_down_to_one_cell_and_back(self):
        tmux = self.explore()
        tmux.resize(160, 40)
        tmux.expect("ALLOCATIONS")
        tmux.resize(1, 1)
        tmux.press("j", "l")
        tmux.resize(80, 24)
        tmux.expect("format_row", "q quit", without=["ALLOCATIONS"])

    def test_a_secret_in_a_heaps_strings_is_masked(self):
        self.write("heap", json.dumps(snapshot(("string", "--db-password=hunter2", 40, []))))
        for options, shown in ("", '"--db-password=***"'), ("--full-command", "hunter2"):
            tmux = self.explore(f"{options} heap")
            tmux.expect("q quit")
            tmux.press("BTab")
            tmux.expect("RETAINED")
            tmux.press("Enter")
            tmux.expect(shown)

    def test_colour_only_where_it_is_wanted(self):
        self.assertRegex(self.output_of_a_visit("shop"), COLOUR)
        for variables in ({"NO_COLOR": "1"}, {"TERM": "vt100"}):
            with self.subTest(variables):
                output = self.output_of_a_visit("shop", **variables)
                self.assertNotRegex(output, COLOUR)
                self.assertRegex(output, rb"\x1b\[(\d+;)*7m", "the selection is in reverse")

    def test_ascii(self):
        self.assertFalse(self.output_of_a_visit("shop").isascii())
        self.assertTrue(self.output_of_a_visit("--ascii", "shop").isascii())
        self.assertTrue(self.output_of_a_visit("shop", LANG="C").isascii())

    def test_an_unknown_terminal_type(self):
        for setting in ("TERM=from-the-future", "TERM=dumb", "-u TERM"):
            with self.subTest(setting):
                tmux = self.in_tmux(f"env {setting} stackdive shop")
                tmux.expect("audit", "q quit")
                tmux.press("Down", "Right")
                tmux.expect("format_row")

    def test_wide_characters_keep_the_columns(self):
        self.write("wide", heaptrack("+2 main;日本語 at a.c:1\n+1 main;abcdef at a.c:2"))
        screen = self.explore("wide").expect("日本語", "abcdef")
        rows = [row.replace("日本語", "123456") for row in screen.splitlines()]
        ends = [len(row) for row in rows if re.search(r"(123456|abcdef) +a\.c:\d$", row)]
        self.assertEqual(ends, [79, 79])

    def test_control_characters_never_reach_the_terminal(self):
        trace = heaptrack("", command="./app \x1b]0;title\a")
        trace.allocate(["main", "audit\x1b[31;5m\u009b\u202e\a"], 10)
        output = self.output_of_a_visit(self.write("odd", trace))
        self.assertIn(b"audit^[[31;5m", output)
        for sequence in ("\x1b]0", "\x1b[31;5m", "\u009b", "\u202e", "\a"):
            self.assertNotIn(sequence.encode(), output)

    def test_a_cursor_move_sends_little(self):
        stacks = (f"+{1000 - number} main;function_{number}" for number in range(40))
        terminal = self.on_bare_terminal(self.write("long", heaptrack("\n".join(stacks))))
        terminal.expect(b"quit")
        terminal.read(0.2)
        whole_screen = len(terminal.output)
        terminal.type(b"j")
        terminal.expect(b"function_0", start=whole_screen)
        terminal.read(0.2)
        self.assertLess(len(terminal.output) - whole_screen, whole_screen / 4)
        self.assertNotIn(b"function_2", terminal.output[whole_screen:])
