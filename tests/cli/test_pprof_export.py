"""Writing pprof profiles, which stackdive and pprof itself must read with the same figures."""

import gzip
import os
import pty
import re
import shutil
import subprocess
import unittest

from support import ProgramTest, heaptrack, pprof
from support.pprof import Profile

APP = """
    +100 main at app.c:5;parse at app.c:20
    +50 main at app.c:5;parse at app.c:21
    +64 main at app.c:6;cache;grow
"""


def fractional(unit, decimals, *values):
    """A profile whose one metric has decimals."""
    profile = Profile("cost/raw").set(
        pprof.COMMENT, f"#stackdive metric cost in raw: sum {decimals} 0 {unit}"
    )
    for index, value in enumerate(values):
        profile.add(f"main;f{index}", value)
    return profile


class PprofExportTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("app", heaptrack(APP))

    def reduce(self, *query, name="out.pb.gz"):
        self.succeed("export", "-o", name, *query)
        return name


class RoundTrip(PprofExportTest):
    def test_every_metric_keeps_its_tree(self):
        reduced = self.reduce("app")
        self.assertEqual(self.totals(reduced), self.totals("app"))
        for metric in self.totals("app"):
            got, wanted = (self.export_json("--metric", metric, name) for name in (reduced, "app"))
            self.assertEqual(got["nodes"], wanted["nodes"])

    def test_each_line_keeps_its_cost(self):
        query = "--group=line", "--metric=leaked"
        self.assertEqual(self.stacks(*query, self.reduce("app")), self.stacks(*query, "app"))

    def test_leak_rules_still_apply_to_leaks_alone(self):
        rule = "--suppress=leak:cache"
        self.assertEqual(self.totals(rule, self.reduce("app")), self.totals(rule, "app"))
        self.assertEqual(self.totals(rule, "out.pb.gz")["leaked"], 150)

    def test_the_chosen_metric_becomes_the_default(self):
        reduced = self.reduce("--metric=peak", "app", name="out.pprof")
        self.assertEqual(self.export_json(reduced)["metric"], "peak")

    def test_rules_transforms_and_the_subtree_apply(self):
        for query, stacks in [
            (["--suppress=hide:parse"], {"main;cache;grow": 64}),
            (["--merge=cache"], {"main;parse": 150, "main;grow": 64}),
            (["--subtree=main;cache"], {"main;cache;grow": 64}),
            (["--invert", "--subtree=parse"], {"main;parse": 150}),
        ]:
            self.assertEqual(self.stacks(self.reduce(*query, "app")), stacks)

    def test_unnamed_code_and_missing_stacks(self):
        name = self.write("p", Profile("n/count").add("main;?", 3).add("", 4))
        self.assertEqual(self.stacks(self.reduce(name)), {"main;[app]": 3, "(no stack)": 4})

    def test_decimals_survive(self):
        for unit, decimals in ("seconds", 4), ("seconds", 12), ("cycles", 3), ("cycles", 1):
            name = self.write("p", fractional(unit, decimals, 1250, 30))
            (metric,) = self.summary(self.reduce(name))["metrics"]
            self.assertEqual((metric["unit"], metric["total"]), (unit, 1280 / 10**decimals))

    def test_reduced_files_merge_as_their_traces_do(self):
        other = self.write("other", heaptrack("+9 main;parse"))
        reduced = [self.reduce(name, name=f"{name}.pb.gz") for name in ("app", other)]
        self.assertEqual(self.totals(*reduced), self.totals("app", other))
        self.assertEqual(self.stacks("--threads=1", *reduced), {"main;parse": 9})
        self.assertEqual(self.stacks("--threads=1", self.reduce(*reduced)), {"main;parse": 9})
        self.assertEqual(self.stacks(self.reduce("--threads=1", *reduced)), {"main;parse": 9})

    def test_warnings_travel_with_the_file(self):
        cut = self.write("cut", heaptrack(APP).unfinished())
        self.assertIn("cut off", self.succeed("summary", self.reduce(cut)).messages)

    def test_it_is_gzip_and_the_same_each_time(self):
        first, second = (self.succeed("export", "--format=pprof", "app").output for _ in range(2))
        self.assertEqual(first, second)
        self.assertIn(b"parse", gzip.decompress(first))


class Refusals(PprofExportTest):
    def test_a_terminal(self):
        controller, terminal = pty.openpty()
        self.addCleanup(os.close, controller)
        self.addCleanup(os.close, terminal)
        self.assert_refused(["export", "--format=pprof", "app"], "terminal", "-o", stdout=terminal)

    def test_pruning(self):
        for option in "--depth=2", "--min-percent=1":
            self.assert_refused(["export", "--format=pprof", option, "app"], "whole stacks")


@unittest.skipUnless(shutil.which("go"), "go is not installed")
class OpenedByPprof(PprofExportTest):
    def pprof(self, *arguments):
        command = ["go", "tool", "pprof", *arguments]
        return subprocess.check_output(command, cwd=self.folder, text=True)

    def total(self, *arguments):
        return re.search(r"% of (.*) total", self.pprof("-top", *arguments))[1]

    def test_totals(self):
        reduced = self.reduce("app")
        self.assertEqual(self.total(reduced), "214B")
        for metric, total in self.totals("app").items():
            self.assertEqual(self.total(f"-sample_index={metric}", reduced).rstrip("B"), str(total))

    def test_no_library_is_taken_for_the_program(self):
        self.assertNotIn("File:", self.pprof("-top", self.reduce("app")))

    def test_lines(self):
        self.assertRegex(self.pprof("-top", "-lines", self.reduce("app")), r" 50B .* parse app.c:21")

    def test_decimals(self):
        for unit, decimals, total in [
            ("seconds", 4, "128ms"),
            ("cycles", 1, "128cycles"),
            ("cycles", 3, "1280e-3 cycles"),
        ]:
            name = self.write("p", fractional(unit, decimals, 1250, 30))
            self.assertEqual(self.total(self.reduce(name)), total)

    def test_a_diff_is_measured_against_its_base(self):
        newer = self.write("newer", heaptrack(APP + "    +7 main;fresh\n"))
        top = self.pprof("-top", self.reduce("--diff=app", newer))
        self.assertIn("for 7B, 3.27% of 214B total", top)
