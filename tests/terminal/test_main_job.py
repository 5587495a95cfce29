"""Browsing, suppressing and exporting, with real keys."""

import base64
import os
import re
import shutil
import subprocess
import sys
import unittest

from support import PROGRAM, environment

from .terminals import TerminalTest, wait_until


class MainJob(TerminalTest):
    def test_browsing(self):
        tmux = self.explore()
        tmux.expect("./shop", "leaked 10.0 kB", "audit", without=["format_row"])
        tmux.press("Down", "Right")
        tmux.expect("format_row")
        tmux.press("Enter")
        tmux.expect("format_row", without=["audit"])
        tmux.press("BSpace")
        tmux.expect("format_row", "audit")
        tmux.press("q")
        tmux.expect("ended with 0", without=["audit"])

    def test_the_tree_follows_a_toggle(self):
        tmux = self.explore("--suppress leak:fonts shop")
        tmux.press("s")
        tmux.expect("leaked 8.00 kB, 2.00 kB suppressed", "[x]", without=["load_fonts"])
        tmux.press("Space")
        tmux.expect("leaked 10.0 kB", "[ ]", "load_fonts")

    def test_saving_keeps_the_comments_and_order_of_a_rule_file(self):
        before = "# fonts stay loaded\nleak:fonts\n\n# for later\n#off hide:report\n"
        self.write("rules", before)
        tmux = self.explore("--suppressions rules shop")
        tmux.press("x")
        tmux.expect("Would hide 5.00 kB leaked")
        tmux.press("Enter", "S", "Enter")
        tmux.expect("Saved the rules")
        tmux.press("q")
        tmux.expect("ended with 0")
        self.assertEqual((self.folder / "rules").read_text(), before + "leak:^audit$\n")

    def test_quitting_with_unsaved_rules_asks(self):
        tmux = self.explore()
        tmux.press("x", "Enter", "q")
        tmux.expect("Quit with unsaved rules?")
        tmux.press("n")
        tmux.expect("q quit", "5.00 kB suppressed")
        tmux.press("q", "s", "C-u", "mine.supp", "Enter")
        tmux.expect("ended with 0")
        self.assertEqual(self.totals("--suppressions", "mine.supp", "shop")["leaked"], 5000)

    def test_a_written_subtree_names_the_command_that_gives_the_same_bytes(self):
        tmux = self.explore("--suppress 'leak:no such font' shop")
        tmux.press("x", "Enter", "/format", "Enter", "i", "w", "C-u", "ticket.txt", "Enter")
        tmux.expect("Wrote ticket.txt")
        written = (self.folder / "ticket.txt").read_bytes()
        self.assertIn(b"shop.c:9", written)
        command = re.search(rb"stackdive export .*", written).group()
        again = subprocess.check_output(command, shell=True, cwd=self.folder, env=environment())
        self.assertEqual(again, written)

    def test_overwriting_asks(self):
        ticket = self.folder / self.write("leaked-audit.txt", "precious")
        tmux = self.explore()
        tmux.press("w", "Enter")
        tmux.expect("Overwrite it?")
        tmux.press("n")
        tmux.expect("Write to: leaked-audit.txt")
        self.assertEqual(ticket.read_text(), "precious")
        tmux.press("Enter", "y")
        tmux.expect("Wrote leaked-audit.txt")
        self.assertIn("shop.c:18", ticket.read_text())

    def test_copying_to_the_tmux_buffer(self):
        tmux = self.explore()
        tmux.press("y")
        tmux.expect("to the tmux buffer")
        self.assertEqual(tmux.call("show-buffer"), self.text_of_audit())

    def explore_with_tmux_as(self, script):
        """The script is no shell's, because a shell unblocks the signals that it inherits."""
        self.write("tmux", f"#!{sys.executable}\nimport os, signal, sys\n{script}\n")
        (self.folder / "tmux").chmod(0o755)
        tmux = self.in_tmux('PATH="$PWD:$PATH" stackdive shop')
        tmux.expect("q quit")
        return tmux

    def test_tmux_is_started_with_no_signal_blocked(self):
        report = "print(signal.pthread_sigmask(signal.SIG_BLOCK, []), file=open('blocked', 'w'))"
        tmux = self.explore_with_tmux_as(report)
        tmux.press("y")
        tmux.expect("to the tmux buffer")
        self.assertEqual((self.folder / "blocked").read_text(), "set()\n")

    def test_copying_to_a_tmux_that_cannot_pass_it_on(self):
        real = f"os.execv({shutil.which('tmux')!r}, sys.argv)"
        tmux = self.explore_with_tmux_as(f"sys.exit(1) if '-w' in sys.argv else {real}")
        tmux.press("y")
        tmux.expect("to the tmux buffer")
        self.assertEqual(tmux.call("show-buffer"), self.text_of_audit())

    def test_copying_to_a_stalled_tmux_can_be_cancelled(self):
        tmux = self.explore_with_tmux_as("os.symlink(str(os.getpid()), 'pid'); signal.pause()")
        tmux.press("y")
        wait_until((self.folder / "pid").is_symlink, lambda: "tmux to start")
        tmux.expect("cancel")
        tmux.press("C-c")
        tmux.expect("Cancelled")
        with self.assertRaises(ProcessLookupError):
            os.kill(int(os.readlink(self.folder / "pid")), 0)

    def test_copying_by_osc_52(self):
        terminal = self.on_bare_terminal("shop")
        terminal.expect(b"quit")
        terminal.type(b"y")
        terminal.expect(b"\a")
        encoded = re.search(rb"\x1b\]52;c;(.*?)\a", terminal.output).group(1)
        self.assertEqual(base64.b64decode(encoded, validate=True).decode(), self.text_of_audit())

    @unittest.skipUnless(shutil.which("screen"), "needs GNU screen")
    def test_copying_through_gnu_screen(self):
        """The text is longer than any one string that screen takes."""
        self.write("deep", "".join(f"main;step_{i} 1\n" for i in range(60)))
        sockets = self.folder / "sockets"
        sockets.mkdir(mode=0o700)
        arguments = ["-c", os.devnull, PROGRAM, "deep"]
        terminal = self.on_bare_terminal(*arguments, program="screen", SCREENDIR=str(sockets))
        self.addCleanup(terminal.exit_status)
        self.addCleanup(terminal.type, b"q")
        terminal.expect(b"quit")
        terminal.type(b"gy")
        terminal.expect(b"\a")
        encoded = re.search(rb"\x1b\]52;c;(.*?)\a", terminal.output).group(1)
        expected = self.export("text", "--subtree", "main", "deep")
        self.assertEqual(base64.b64decode(encoded, validate=True).decode(), expected)

    def text_of_audit(self):
        """The explorer starts with the runtime folded."""
        return self.export("text", "--fold-runtime", "--subtree", "main;audit", "shop")
