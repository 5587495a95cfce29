"""The command line itself: help, version and wrong usage."""

import os
import re
import shlex

from support import ProgramTest, heaptrack


class Usage(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("trace", heaptrack("+8 main;serve"))

    def test_without_a_terminal_the_explorer_prints_summary_and_tree(self):
        expected = self.succeed("summary", "trace").text + "\n" + self.export("text", "trace")
        self.assertEqual(self.succeed("trace").text, expected)
        self.assertEqual(self.succeed("explore", "trace", "--ascii").text, expected)

    def test_every_example_in_the_help_works(self):
        self.write("known.supp", "leak:known\n")
        self.write("before.zst", heaptrack("+8 main;serve"))
        for command in ([], ["summary"], ["export"], ["check"]):
            text = self.succeed(*command, "--help").text
            examples = re.findall(r"^  stackdive ([^|\n]*)", text, re.MULTILINE)
            self.assertGreater(len(examples), 1)
            for example in examples:
                with self.subTest(example):
                    arguments = shlex.split(example)
                    self.write(arguments[-1], heaptrack("+8 main;serve"))
                    self.succeed(*arguments)

    def test_help_fits_a_terminal_and_lists_the_query(self):
        for command in ([], ["summary"], ["export"]):
            text = self.succeed(*command, "-h").text
            self.assertLessEqual(max(map(len, text.splitlines())), 80)
            self.assertIn("--suppressions FILE", text)

    def test_version_lists_the_optional_libraries(self):
        self.assertRegex(self.succeed("--version").text, r"\Astackdive \d\S+\nwith(out)? libiberty")

    def test_mistakes_are_reported_before_the_trace_is_read(self):
        for arguments, phrase in {
            "--frobnicate": "option '--frobnicate'; see 'stackdive --help'",
            "summary --depth=1": "see 'stackdive summary --help'",
            "export -zo out": "option '-z'",
            "--invert=yes": "--invert takes no value",
            "export --view pie": "choose from tree, functions",
            "export --format pdf": "choose from text, markdown, json, csv, folded",
            "export --view functions --format folded": "choose from text, markdown, json, csv\n",
            "export --view functions --depth 2": "no levels",
            "export --depth 0": "--depth: '0'",
            "export --depth -1": "--depth: '-1'",
            "export --depth 2x": "--depth: '2x'",
            "export --min-percent 101": "--min-percent: '101'",
            "export --min-percent nan": "--min-percent: 'nan'",
            "export --min-percent 0,5": "such as 0.5",
            "export -o ''": "empty",
            "sumary": "no file 'sumary'. A command",
        }.items():
            with self.subTest(arguments):
                self.assert_refused([*shlex.split(arguments), "absent"], phrase)

    def test_something_is_missing(self):
        self.assert_refused([], "name a trace")
        self.assert_refused(["export"], "name a trace")
        self.assert_refused(["export", "trace", "-o"], "--output needs a value")

    def test_unknown_names_get_the_choices(self):
        self.assert_refused(["--metric", "leeked", "trace"], "leaked, peak, allocations")
        self.assert_refused(["--subtree", "main;srve", "trace"], "under 'main'", "'serve'")

    def test_a_trace_is_not_read_from_a_terminal(self):
        for descriptor in (terminal := os.openpty()):
            self.addCleanup(os.close, descriptor)
        self.assert_refused(["summary", "-"], "terminal", stdin=terminal[1])
