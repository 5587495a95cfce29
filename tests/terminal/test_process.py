"""Signals, job control, idling, hanging up and running out of memory."""

import os
import resource
import signal
import subprocess
import unittest
from pathlib import Path

from support import PROGRAM, heaptrack

from .terminals import TerminalTest, wait_until

ENTER_ALTERNATE_SCREEN = b"\x1b[?1049h"
LEAVE_ALTERNATE_SCREEN = b"\x1b[?1049l"
HIDE_CURSOR = b"\x1b[?25l"
SHOW_CURSOR = b"\x1b[?25h"
MOUSE_MODES = (1000, 1002, 1006)
QUIET_SECONDS = 0.3

needs_real_malloc = unittest.skipIf(
    b"__sanitizer" in Path(PROGRAM).read_bytes(), "a sanitizer cannot work under ulimit -v"
)


def activity(process):
    """Each thread's state, and how often it has been on a processor."""
    words = ("State", "voluntary_ctxt_switches", "nonvoluntary_ctxt_switches")
    lines = []
    for thread in sorted(Path(f"/proc/{process.pid}/task").iterdir()):
        try:
            lines += (thread / "status").read_text().splitlines()
        except (FileNotFoundError, ProcessLookupError):
            lines.append("State: was running, and has just ended")
    return [line for line in lines if line.startswith(words)]


class Process(TerminalTest):
    def started(self, trace="shop", **options):
        terminal = self.on_bare_terminal(trace, **options)
        terminal.expect(b"quit")
        self.assertNotEqual(terminal.modes(), terminal.first_modes)
        return terminal

    def assert_restored(self, terminal):
        self.assertEqual(terminal.modes(), terminal.first_modes)
        ending = terminal.output[terminal.output.rindex(ENTER_ALTERNATE_SCREEN) :]
        self.assertIn(LEAVE_ALTERNATE_SCREEN, ending)
        self.assertGreater(ending.rfind(SHOW_CURSOR), ending.rfind(HIDE_CURSOR))
        for mode in MOUSE_MODES:
            self.assertGreater(ending.rfind(b"\x1b[?%dl" % mode), ending.rindex(b"\x1b[?%dh" % mode))

    def test_quitting_restores_the_terminal(self):
        terminal = self.started()
        terminal.type(b"q")
        self.assertEqual(terminal.exit_status(), 0)
        self.assert_restored(terminal)

    def test_a_signal_or_crash_restores_the_terminal_and_shows_in_the_status(self):
        for number in (signal.SIGTERM, signal.SIGINT, signal.SIGSEGV, signal.SIGABRT):
            with self.subTest(number.name):
                terminal = self.started()
                terminal.process.send_signal(number)
                self.assertEqual(terminal.exit_status(), -number)
                self.assert_restored(terminal)

    def test_suspending_and_resuming(self):
        tmux = self.in_tmux("PS1='ready> ' sh -i")
        tmux.expect("ready>")
        tmux.press("stackdive shop", "Enter")
        tmux.expect("audit")
        tmux.press("C-z")
        tmux.expect("Stopped", without=["audit"])
        tmux.press("echo $((6 * 7))nd", "Enter")
        tmux.expect("42nd")
        tmux.press("fg", "Enter")
        tmux.expect("audit", "q quit")
        tmux.press("Down", "Right")
        tmux.expect("format_row")

    def test_keys_work_after_a_stop_that_cannot_be_caught(self):
        tmux = self.in_tmux("PS1='ready> ' bash --norc -i")
        tmux.expect("ready>")
        tmux.press("sh -c 'echo $$ >pid; exec stackdive shop'", "Enter")
        tmux.expect("audit", "q quit")
        os.kill(int((self.folder / "pid").read_text()), signal.SIGSTOP)
        tmux.expect("Stopped")
        tmux.press("fg", "Enter")
        tmux.expect("audit", "q quit", without=["Stopped"])
        tmux.press("Down", "Right")
        tmux.expect("format_row")

    def test_idling_sends_nothing_and_wakes_no_thread(self):
        terminal = self.started()

        def stays_asleep():
            before = activity(terminal.process)
            is_running = any("running" in line for line in before)
            is_silent = not terminal.read(QUIET_SECONDS)
            return is_silent and not is_running and activity(terminal.process) == before

        wait_until(stays_asleep, lambda: "a quiet spell")
        self.assertTrue(stays_asleep() and stays_asleep())

    def test_a_hang_up_ends_it_even_if_the_signal_is_ignored(self):
        terminal = self.started(setup="trap '' HUP")
        terminal.hang_up()
        self.assertIn(terminal.exit_status(), (0, -signal.SIGHUP))

    def assert_ran_out_of_memory(self, terminal):
        self.assertEqual(terminal.exit_status(), 2)
        self.assert_restored(terminal)
        self.assertIn(b"out of memory", terminal.output.split(LEAVE_ALTERNATE_SCREEN)[-1])

    @needs_real_malloc
    def test_running_out_of_memory_while_loading(self):
        """Every line names a new function, without end."""
        endless = ["awk", 'BEGIN { for (;;) printf "main;f%0999d 1\\n", count++ }']
        with subprocess.Popen(endless, stdout=subprocess.PIPE) as source:
            terminal = self.on_bare_terminal("-", stdin=source.stdout, setup="ulimit -v 80000")
            self.assert_ran_out_of_memory(terminal)

    @needs_real_malloc
    def test_running_out_of_memory_later(self):
        """The cells of a huge screen need more than any memory that is mapped already."""
        terminal = self.started()
        resource.prlimit(terminal.process.pid, resource.RLIMIT_AS, (1, 1))
        terminal.resize(2000, 2000)
        self.assert_ran_out_of_memory(terminal)

    def write_deep_recursion(self):
        """Opening every caller of a recursion that allocates at each level is quadratic."""
        trace = heaptrack("+8 start;recurse")
        deepest = 100_000
        for node in range(3, deepest + 1):
            size = 0xFFFF if node == deepest else 8
            trace.record(f"t 2 {node - 1:x}\na {size:x} {node:x}\n+ {node - 2:x}")
        return self.write("deep", trace)

    def test_progress_shows_while_a_key_is_held(self):
        terminal = self.started(self.write_deep_recursion())
        terminal.type(b"ie")

        def shows_progress():
            terminal.type(b"j")
            terminal.read()
            return b"Working" in terminal.output

        wait_until(shows_progress, lambda: "the progress line")

    def test_long_work_can_be_cancelled(self):
        trace = self.write_deep_recursion()
        for keys in (["g", "i"], ["i", "e"], ["i", "/recurse", "Enter", "N"]):
            with self.subTest(keys):
                tmux = self.explore(trace)
                tmux.press(*keys)
                tmux.expect("Working")
                tmux.press("Escape")
                tmux.expect("Cancelled", without=["Working"])
