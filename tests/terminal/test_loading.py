"""From the start to the first tree."""

import os
import subprocess

from .terminals import TerminalTest


class Loading(TerminalTest):
    def test_a_stalled_pipe_shows_progress_and_can_be_cancelled(self):
        for key in (b"q", b"\x03"):
            with self.subTest(key=key):
                terminal = self.on_bare_terminal("-", stdin=subprocess.PIPE)
                terminal.process.stdin.write(b'{"meta": {"version": 27, "interval": 1}, "threads": [')
                terminal.process.stdin.flush()
                terminal.expect(b"Loading standard input")
                terminal.expect(b"B/s")
                terminal.type(key)
                self.assertEqual(terminal.exit_status(), 0)
                self.assertEqual(terminal.modes(), terminal.first_modes)

    def test_the_source_of_a_pipe_can_ask_for_a_password(self):
        source = 'sleep 0.3; printf "Password: " >&2; read -r word; [ "$word" = quiet ] && cat shop'
        for arguments, opened in ("-", "leaked 10.0 kB"), ("--diff - shop", "q quit"):
            with self.subTest(arguments=arguments):
                tmux = self.in_tmux(f"({source}) | stackdive {arguments}")
                tmux.expect("Password:", without=["Loading"])
                tmux.press("quiet", "Enter")
                tmux.expect(opened)

    def test_a_stalled_perf_stays_off_the_screen_and_ends_on_cancelling(self):
        self.write("perf.data", "PERFILE2")
        stall = "echo $$ >pid\necho chatter >&2\necho '#'\nexec sleep 100\n"
        self.write("perf", f'#!/bin/sh\n[ "$1" = script ] || exit\n{stall}')
        (self.folder / "perf").chmod(0o755)
        tmux = self.in_tmux('PATH="$PWD:$PATH" stackdive perf.data')
        self.assertNotIn("chatter", tmux.expect("Loading perf.data", "10 B,"))
        tmux.press("q")
        tmux.expect("ended with 0")
        with self.assertRaises(ProcessLookupError):
            os.kill(int((self.folder / "pid").read_text()), 0)

    def test_keys_work_with_the_trace_on_standard_input(self):
        tmux = self.in_tmux("gzip <shop | stackdive -")
        tmux.expect("audit")
        tmux.press("j", "l")
        tmux.expect("format_row")

    def test_a_warning_stays_visible(self):
        self.write("cut", (self.folder / "shop").read_bytes() + b"+")
        warning = self.summary("cut")["warnings"][0][:30]
        tmux = self.explore("cut")
        tmux.expect(warning)
        tmux.press("j", "i", "s")
        tmux.expect(warning, "its callers", "Rules")

    def test_the_reason_for_a_refusal_outlasts_the_screen(self):
        self.write("empty", "")
        self.in_tmux("stackdive empty").expect("stackdive: empty", "ended with 2")
