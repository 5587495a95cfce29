"""From a failed job's log to a run that passes."""

import os
import subprocess

from cli.test_leak_reports import PROGRAM, sanitizer

from .terminals import TerminalTest


class LeakLoop(TerminalTest):
    def run_shop(self, *arguments, options=""):
        settings = os.environ | {"ASAN_OPTIONS": "color=always", "LSAN_OPTIONS": f"use_stacks=0:use_registers=0:{options}"}
        return subprocess.run(["./shop", *arguments], cwd=self.folder, env=settings, capture_output=True, text=True, check=False)

    def test_a_slow_log_that_passed_for_folded_stacks_ends_as_its_report(self):
        os.mkfifo(self.folder / "fifo")
        tmux = self.in_tmux("stackdive fifo")
        with open(self.folder / "fifo", "wb", buffering=0) as fifo:
            fifo.write(b"suite;case 12\n")
            tmux.expect("LIVE", "suite")
            fifo.write(sanitizer().encode())
        tmux.expect("leaked 48 B", "load", without=["suite"])

    def test_a_clean_run_says_that_its_check_ran(self):
        lines = "Memcheck, a memory error detector", "HEAP SUMMARY:", "All heap blocks were freed -- no leaks are possible"
        self.explore(self.write("log", "".join(f"==7== {line}\n" for line in lines))).expect("The leak check ran")

    def test_a_known_leak_is_suppressed_and_a_new_one_is_not(self):
        subprocess.run(["cc", "-g", "-fsanitize=address", "-o", "shop", self.write("shop.c", PROGRAM)], cwd=self.folder, check=True)
        failed = self.run_shop()
        self.assertNotEqual(failed.returncode, 0)

        tmux = self.explore(self.write("job.log", "".join(f"3: {line}\n" for line in failed.stderr.splitlines())))
        tmux.expect("known")
        tmux.press("/", "^known$", "Enter", "x")
        tmux.expect("leak:^known$")
        tmux.press("Enter", "L")
        tmux.expect("leaks.lsan")
        tmux.press("Enter")
        tmux.expect("Wrote")

        self.assertEqual(self.run_shop(options="suppressions=leaks.lsan").returncode, 0)
        self.assertIn(" 7 byte(s) leaked", self.run_shop("more", options="suppressions=leaks.lsan").stderr)

    def test_a_rule_for_an_address_is_not_passed_off_as_one_for_the_sanitizer(self):
        log = self.write("log", sanitizer().replace("in load /src/shop.c:4:9", " (/bin/shop+0x12)"))
        tmux = self.explore(f"--no-symbolize {log}")
        tmux.expect("[shop]")
        tmux.press("x")
        tmux.expect("leak:^shop@0x")
        tmux.press("Enter", "L", "Enter")
        tmux.expect("without 1 rule")
        self.assertNotIn("\nleak:", (self.folder / "leaks.lsan").read_text())
