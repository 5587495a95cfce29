"""Filtering and grouping by pprof's labels."""

import random
import re
import shutil
import subprocess
import unittest
from collections import Counter

from support import ProgramTest
from support.pprof import Profile


def service():
    return (
        Profile("cpu/count")
        .add("main;parse", 1, region="eu", job="a, b=c")
        .add("main;parse", 2, region="us", job="sync")
        .add("main;send", 4, region="eu", job="sync")
        .add("main;send", 8, region="eu-west")
        .add("", 16, job="sync", bytes=64)
    )


class Labels(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("app", service())

    def kept(self, *labels, files=("app",)):
        return self.totals(*(f"--label={label}" for label in labels), *files)["cpu"]

    def test_values_of_a_key_are_alternatives_and_keys_all_apply(self):
        self.assertEqual(self.kept("region=eu"), 5)
        self.assertEqual(self.kept("region=eu", "region=us"), 7)
        self.assertEqual(self.kept("region=eu", "job=sync"), 4)
        self.assertEqual(self.kept("job=a, b=c"), 1)
        self.assertEqual(self.kept("region="), 16)

    def test_mistakes_are_refused_with_the_choices(self):
        for options, phrase in (
            (["--label=zone=eu"], "job, region"),
            (["--group-label=bytes"], "job, region"),
            (["--label=region=asia"], "eu, us, eu-west"),
            (["--label=region"], "KEY=VALUE"),
            (["--label=region=us", "--label=job="], "label filter leaves nothing"),
        ):
            self.assert_refused(["check", "--max", "cpu=99", *options, "app"], phrase)
        self.assert_refused(["summary", "--label=a=b", self.write("plain", "a;b 1\n")], "no labels")

    def test_the_label_is_above_what_transforms_leave(self):
        self.assertEqual(
            self.stacks("--group-label", "job", "--focus", "send", "app"),
            {"job=sync;send": 4, "(no job);send": 8},
        )
        self.assertEqual(self.stacks("--group-label=region", "app")["(no region);(no stack)"], 16)

    def test_grouping_is_as_if_the_label_were_a_frame(self):
        chance = random.Random(1)
        names, expected = [], Counter()
        for name in "one", "two":
            profile = Profile("cpu/count")
            for _ in range(100):
                stack = ";".join(chance.choices("abc", k=chance.randint(1, 5)))
                labels = {key: chance.choice("xyz") for key in chance.sample("jkl", 2)}
                profile.add(stack, 1, **labels)
                expected[f"k={labels['k']};{stack}" if "k" in labels else f"(no k);{stack}"] += 1
            names.append(self.write(name, profile))
        self.assertEqual(self.stacks("--group-label=k", *names), expected)

    def test_both_sides_of_a_diff_are_filtered(self):
        base = Profile("cpu/count").add("main", 30, region="us").add("main", 2, region="eu")
        self.assertEqual(self.kept("region=eu", files=("--diff", self.write("base", base), "app")), 3)

    def test_a_series_keeps_its_labels(self):
        first = Profile("inuse_space/bytes").add("main", 1, region="us").add("main", 2, region="eu")
        last = Profile("inuse_space/bytes").add("main", 4, region="eu").add("main", 8, region="us")
        names = self.write("heap.1", first), self.write("heap.2", last)
        stacks = self.stacks("--series", "--group-label=region", *names)
        self.assertEqual(stacks, {"region=eu;main": 4, "region=us;main": 8})

    def test_an_export_keeps_labels_and_tracks(self):
        self.succeed("export", "-o", "once.pb.gz", "app")
        self.succeed("export", "-o", "twice.pb.gz", "once.pb.gz")
        for query in ["--group-label=job", "--label=region=eu"], ["--threads=/^region=eu-west$/"]:
            self.assertEqual(self.stacks(*query, "twice.pb.gz"), self.stacks(*query, "app"))

    @unittest.skipUnless(shutil.which("go"), "go is not installed")
    def test_pprof_focuses_on_an_exported_label(self):
        self.succeed("export", "-o", "out.pb.gz", "app")
        command = ["go", "tool", "pprof", "-top", "-tagfocus=region=^eu$", "out.pb.gz"]
        report = subprocess.check_output(command, cwd=self.folder, text=True)
        self.assertEqual(re.search(r"accounting for (\d+), .* of (\d+)", report).groups(), ("5", "31"))
