"""stackdive alone, on a terminal."""

import os
import signal

from support import heaptrack

from .terminals import TerminalTest


class Picker(TerminalTest):
    def setUp(self):
        super().setUp()
        os.utime(self.folder / "shop", (60, 60))
        self.write("-", heaptrack("+8 main;serve", command="./newer"))

    def test_the_newest_is_selected(self):
        tmux = self.in_tmux("stackdive")
        self.assertRegex(tmux.expect("2 traces", "q quit"), "heaptrack +shop")
        tmux.press("Enter")
        tmux.expect("./newer", "serve")
        tmux.press("q")
        tmux.expect("ended with 0", without=["2 traces"])

    def test_the_chosen_one_opens_with_the_options(self):
        tmux = self.in_tmux("stackdive --suppress hide:audit")
        tmux.expect("2 traces")
        tmux.resize(1, 1)
        tmux.resize(30, 5)
        tmux.expect("shop", "q quit", without=["heaptrack"])
        tmux.resize(80, 24)
        tmux.press("Down", "Enter")
        tmux.expect("./shop", "report", without=["audit"])

    def test_a_trace_that_does_not_open_leads_back(self):
        tmux = self.in_tmux("stackdive --subtree 'main;audit'")
        tmux.expect("2 traces")
        tmux.press("Enter")
        tmux.expect("2 traces", "there is no 'audit'")
        tmux.press("j", "Enter")
        tmux.expect("./shop", "audit")

    def test_the_terminal_comes_back(self):
        for leave, status in (
            (lambda terminal: terminal.type(b"q"), 0),
            (lambda terminal: terminal.process.terminate(), -signal.SIGTERM),
        ):
            terminal = self.on_bare_terminal()
            terminal.expect(b"quit")
            leave(terminal)
            self.assertEqual(terminal.exit_status(), status)
            self.assertEqual(terminal.modes(), terminal.first_modes)

    def test_a_hang_up_ends_it(self):
        terminal = self.on_bare_terminal(setup="trap '' HUP")
        terminal.expect(b"quit")
        terminal.hang_up()
        terminal.exit_status()

    def test_a_piped_trace_is_not_ignored(self):
        self.in_tmux("cat shop | stackdive").expect("run 'stackdive -'", "ended with 2")
