"""The command line itself: help, version and wrong usage."""

import os
import re
import shlex

from support import ProgramTest, heaptrack
from support.program import PROJECT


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
                    self.write(arguments[-1], heaptrack("+8 main;serve\nrss 9\n@2000"))
                    self.succeed(*arguments)

    def help_topics(self):
        return self.succeed("help", "--help").text.split()[-1].split("|")

    def test_every_help_fits_two_screens_and_leads_with_examples(self):
        self.assertIn("record", self.help_topics())
        for topic in self.help_topics():
            with self.subTest(topic):
                lines = self.succeed("help", topic).text.splitlines()
                self.assertLessEqual(max(map(len, lines)), 80)
                self.assertLessEqual(len(lines), 48)
                if topic != "query":
                    self.assertEqual(lines[2], "Examples:")
                    self.assertEqual(self.succeed(topic, "-h").text.splitlines(), lines)
        self.assertEqual(self.succeed("help").text, self.succeed("--help").text)

    def test_the_manual_has_every_command_and_option(self):
        manual = "".join(page.read_text() for page in (PROJECT / "man").glob("*.[17]"))
        helps = "".join(self.succeed("help", topic).text for topic in self.help_topics())
        options = set(re.findall(r"^  (?:-\w, )?--([\w-]+)", helps, re.MULTILINE))
        self.assertGreater(len(options), 50)
        entries = " ".join(re.findall(r"^\.It Fl .*", manual, re.MULTILINE)).split()
        self.assertEqual({name for name in options if f"-{name}" not in entries}, set())
        for command in set(self.help_topics()) - {"query"}:
            self.assertIn(f"\n.Ss {command}\n", manual)

    def test_the_help_of_export_has_every_view_and_format(self):
        text = self.succeed("export", "--help").text
        for option in "--view", "--format":
            choices = self.stackdive("export", option, "?").messages.split("choose from ")[1]
            explained = re.search(rf"^  {option} \w+(.*?)^  -", text, re.M | re.S).group(1)
            self.assertCountEqual(re.findall(r"\w+", explained), [*re.findall(r"\w+", choices), "or"])

    def test_a_slip_gets_the_nearest_word(self):
        for arguments, meant in {
            "--invret trace": "--invert",
            "-invert trace": "--invert",
            "trace --supressions=x": "--suppressions",
            "--no-fold-runtme trace": "--no-fold-runtime",
            "summary --JSON trace": "--json",
            "export --outptu x trace": "--output",
            "record --peroid 1s -- true": "--period",
            "print --print-laeks trace": "--print-leaks",
            "print --flamegraph-cost-type peek trace": "peak",
            "sumary": "summary",
            "exprot --view tree trace": "export",
            "help exprot": "export",
            "completions bsah": "bash",
            "--metric peek trace": "peak",
            "--metric allocs trace": "allocations",
            "--metric leaks trace": "leaked",
            "check --max leeked=1 trace": "leaked",
            "export --view function trace": "functions",
            "export --format jsno trace": "json",
            "--group modules trace": "module",
            "--tail clas trace": "class",
            "--suppress laek:x trace": "leak",
            "record --counter thraeds -- true": "threads",
            "record --counter x:unit@/a+ -- true": "uint",
        }.items():
            with self.subTest(arguments):
                self.assert_refused(shlex.split(arguments), f"(did you mean '{meant}'?)")

    def test_nothing_far_off_is_suggested(self):
        for arguments in "--frobnicate trace", "--metric cycles trace", "-z trace", "app":
            result = self.stackdive(*arguments.split())
            self.assertEqual(result.status, 2)
            self.assertNotIn("did you mean", result.messages)

    def test_a_file_may_have_a_name_close_to_a_command(self):
        self.succeed(self.write("exports", heaptrack("+8 main")))

    def test_version_lists_the_optional_libraries(self):
        self.assertRegex(self.succeed("--version").text, r"\Astackdive \d\S+\nwith(out)? libiberty")

    def test_mistakes_are_reported_before_the_trace_is_read(self):
        for arguments, phrase in {
            "--frobnicate": "option '--frobnicate'; see 'stackdive --help'",
            "summary --depth=1": "of 'stackdive export'; see 'stackdive summary --help'",
            "--full": "'--full' could be --full-names or --full-command or --full-stacks",
            "export -zo out": "option '-zo'",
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
            "--invert summary": "no file 'summary'. A command",
        }.items():
            with self.subTest(arguments):
                self.assert_refused([*shlex.split(arguments), "absent"], phrase)

    def test_something_is_missing(self):
        self.assert_refused(["--invert"], "name a trace")
        self.assert_refused(["export"], "name a trace")
        self.assert_refused(["export", "trace", "-o"], "--output needs a value")

    def test_unknown_names_get_the_choices(self):
        self.assert_refused(["--metric", "leeked", "trace"], "leaked, peak, allocations")
        self.assert_refused(["--subtree", "main;srve", "trace"], "under 'main'", "'serve'")

    def test_a_trace_is_not_read_from_a_terminal(self):
        for descriptor in (terminal := os.openpty()):
            self.addCleanup(os.close, descriptor)
        self.assert_refused(["summary", "-"], "terminal", stdin=terminal[1])
