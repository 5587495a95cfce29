"""What each view and format holds."""

import csv
import io
import re
import subprocess
from textwrap import dedent

from support import Frame, HeaptrackTrace, ProgramTest, environment, heaptrack

RUN = """
    +6000 main at app.c:9;serve at app.c:20;parse at src/parse.c:5;pool<Token>::grow
    +1000 main at app.c:9;serve at app.c:20;parse at src/parse.c:7
    +2000 main at app.c:9;serve at app.c:21;reply;walk;walk
    +10 main at app.c:9;serve at app.c:22;log
    +990 main at app.c:8;pool<Token>::grow
    +77 main at app.c:9;serve at app.c:23;tzset_internal
"""
PAIRS = [("tree", name) for name in ("text", "markdown", "json", "csv", "folded")]
PAIRS += [("functions", name) for name in ("text", "markdown", "json", "csv")]


class ExportTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("trace", heaptrack(RUN))

    def csv_rows(self, *arguments):
        text = self.export("csv", *arguments)
        return list(csv.DictReader(io.StringIO(text, newline=""), strict=True))


class ForPeople(ExportTest):
    def test_a_subtree_as_text(self):
        expected = """\
            command     ./app
            metric      leaked
            path        main -> serve
            visible     9.01 kB, 90.1% of the whole tree's 10.0 kB
            suppressed  77 B
            rule        leak:tzset_internal  suppresses 77 B (leaked) in 1 stack
            rules       6 more switched on, with no effect here
            pruned      10 B in 1 branch below 0.5%
            reproduce   stackdive export --metric leaked --subtree 'main;serve' trace

               TOTAL      %     SELF  FUNCTION
             9.01 kB  90.1%           serve  at app.c:20  (10 B pruned)
             7.00 kB  70.0%  1.00 kB  +- parse  at parse.c:5
             6.00 kB  60.0%  6.00 kB  |  pool<>::grow  in app
             2.00 kB  20.0%           `- reply  in app
             2.00 kB  20.0%              walk  in app
             2.00 kB  20.0%  2.00 kB     walk  in app
            """
        self.assertEqual(self.export("text", "--subtree", "main;serve", "trace"), dedent(expected))

    def test_a_rule_that_changes_the_base_of_the_percentages_is_named(self):
        for case in (["--subtree", "serve;parse"], ["--diff", "trace"]):
            with self.subTest(case):
                arguments = ["--suppress", "leak:walk", *case, "trace"]
                text = self.export("text", *arguments)
                self.assertIn("leak:walk  suppresses 2.00 kB in the base of the percentages", text)
                self.assertIn("rules       6 more switched on, with no effect here", text)
                self.assertIn("leak:walk", self.export_json(*arguments)["rules_of_whole"])

    def test_markdown_has_a_cell_for_each_column(self):
        for view, names in (("suspects", "SHAPE | FUNCTION | PLACE"), ("modules", "NAMES | MODULE")):
            with self.subTest(view):
                text = self.export("markdown", "--view", view, "trace")
                rows = [line for line in text.splitlines() if line.startswith("|")]
                self.assertIn(f"| {names} |", rows[0])
                self.assertGreater(len(rows), 2)
                self.assertEqual({row.count("|") for row in rows}, {rows[0].count("|")})

    def test_functions_as_text(self):
        expected = """\
               SELF      %    TOTAL      %  FUNCTION  (MODULE)
            6.99 kB  69.9%  6.99 kB  69.9%  pool<>::grow  (app)
            2.00 kB  20.0%  2.00 kB  20.0%  walk  (app)
            1.00 kB  10.0%  7.00 kB  70.0%  parse  (app)
                0 B   0.0%  10.0 kB   100%  main  (app)
                0 B   0.0%  9.01 kB  90.1%  serve  (app)
                0 B   0.0%  2.00 kB  20.0%  reply  (app)
            """
        facts, table = self.export("text", "--view", "functions", "trace").split("\n\n")
        self.assertIn("10 B in 1 function below 0.5%", facts)
        self.assertEqual(table, dedent(expected))

    def test_markdown_fences_the_text_tree(self):
        tree = self.export("text", "trace").split("\n\n")[1]
        markdown = self.export("markdown", "trace")
        self.assertIn("- **visible:** 10.0 kB\n", markdown)
        self.assertTrue(markdown.endswith(f"\n\n```text\n{tree}```\n"), markdown)

    def test_full_names_bring_templates_and_folders(self):
        text = self.export("text", "--full-names", "trace")
        self.assertIn("pool<Token>::grow  in /opt/app\n", text)
        self.assertIn("parse  at src/parse.c:5\n", text)

    def test_deep_forks_are_numbered_instead_of_indented(self):
        trace = HeaptrackTrace()
        for depth in range(1, 200):
            trace.allocate(["step"] * depth + ["leaf"], 1)
        tree = self.export("text", "--min-percent=0", self.write("trace", trace)).split("\n\n")[1]
        self.assertLess(max(map(len, tree.splitlines())), 90)
        self.assertIn("[198] `- step", tree)

    def test_rules_that_keep_something_are_listed(self):
        text = self.export("text", "--suppress", "keep:tzset", "trace")
        self.assertIn("keep:tzset  keeps 77 B (leaked) in 1 stack\n", text)


class ForPrograms(ExportTest):
    def test_a_subtree_as_json(self):
        export = self.export_json("--subtree", "main;serve;parse", "trace")
        self.assertEqual(export["path"], ["main", "serve", "parse"])
        self.assertEqual(
            [export[key] for key in ("metric", "unit", "total", "whole", "suppressed", "pruned")],
            ["leaked", "bytes", 7000, 10000, 0, 0],
        )
        keys = ("depth", "function", "module", "file", "line", "self", "total", "percent")
        self.assertEqual(
            [tuple(node[key] for key in keys) for node in export["nodes"]],
            [
                (0, "parse", "/opt/app", "src/parse.c", 5, 1000, 7000, 70),
                (1, "pool<Token>::grow", "/opt/app", None, None, 6000, 6000, 60),
            ],
        )

    def test_functions_count_recursion_once(self):
        export = self.export_json("--view=functions", "--subtree=main;serve;reply", "trace")
        self.assertEqual(
            [(row["function"], row["self"], row["total"]) for row in export["functions"]],
            [("walk", 2000, 2000), ("reply", 0, 2000)],
        )

    def test_csv_holds_the_rows_of_json(self):
        for view, key in (("tree", "nodes"), ("functions", "functions")):
            expected = [
                {name: "" if value is None else str(value) for name, value in row.items()}
                for row in self.export_json("--view", view, "trace")[key]
            ]
            self.assertEqual(self.csv_rows("--view", view, "trace"), expected)
        self.assertNotRegex(self.export("csv", "trace"), r"[^\r]\n")

    def test_folded_lines_start_at_the_subtree(self):
        self.assertEqual(
            self.stacks("--subtree", "main;serve;parse", "trace"),
            {"parse": 1000, "parse;pool<Token>::grow": 6000},
        )

    def test_inverted_stacks_start_at_the_allocation(self):
        self.assertEqual(
            self.stacks("--invert", "--subtree", "pool<>::grow", "trace"),
            {"pool<Token>::grow;parse;serve;main": 6000, "pool<Token>::grow;main": 990},
        )

    def test_pruning_loses_nothing_of_the_total(self):
        for direction in ([], ["--invert"]):
            for limit in ("--depth=1", "--depth=3", "--min-percent=15", "--min-percent=100"):
                with self.subTest(direction=direction, limit=limit):
                    self.assertEqual(sum(self.stacks(*direction, limit, "trace").values()), 10000)

    def test_depth_counts_levels(self):
        export = self.export_json("--depth", "2", "trace")
        names = [node["function"] for node in export["nodes"]]
        self.assertEqual(names, ["main", "serve", "pool<Token>::grow"])
        self.assertEqual(export["pruned"], 9010)

    def test_the_summary_is_that_of_the_subtree(self):
        summary = self.summary("--subtree", "main;serve", "trace")
        self.assertEqual(
            summary["metrics"][0],
            {"name": "leaked", "unit": "bytes", "total": 9010, "suppressed": 77},
        )
        self.assertEqual((summary["format"], summary["tracks"]), ("heaptrack", 1))
        self.assertIsNone(summary["peak_rss"])

    def test_the_summary_describes_counters(self):
        trace = heaptrack("+1 main\nrss 2\n@10\nrss 5\n@20\nrss 5\n@30\nrss 1")
        [rss] = self.summary(self.write("trace", trace))["counters"]
        self.assertEqual([rss["name"], rss["samples"], rss["runs"]], ["rss", 4, 3])
        self.assertEqual([rss[key] / 4096 for key in ("first", "last", "min", "max")], [2, 1, 1, 5])


class Warnings(ExportTest):
    def setUp(self):
        super().setUp()
        self.write("cut", bytes(heaptrack(RUN)) + b"+")

    def test_every_format_carries_them(self):
        for view, name in PAIRS:
            with self.subTest(view=view, format=name):
                self.assertIn("the trace is cut off", self.export(name, "--view", view, "cut"))

    def test_they_leave_the_rows_of_csv_as_they_are(self):
        rows = self.csv_rows("cut")
        self.assertIn("cut off", [row.pop("warnings") for row in rows][0])
        self.assertEqual(rows, self.csv_rows("trace"))

    def test_one_that_ends_in_a_number_does_not_pass_for_a_folded_stack(self):
        self.write("rules", "not a rule\n" * 9)
        lines = self.export("folded", "--suppressions", "rules", "trace").splitlines()
        counted = [line for line in lines if re.search(r"\s\d+\.?\d*$", line)]
        self.assertGreater(len(lines), len(counted))
        self.assertEqual(counted, self.export("folded", "trace").splitlines())


class Reproducing(ExportTest):
    def assert_reproduces(self, format_name, *arguments):
        text = self.export(format_name, *arguments)
        if format_name == "json":
            line = self.export_json(*arguments)["reproduce"]
        else:
            line = re.search(r"^(?:reproduce +)?(stackdive export .*)$", text, re.MULTILINE)[1]
        again = subprocess.run(
            ["bash", "-c", line],
            cwd=self.folder,
            env=environment(LC_ALL="C"),
            capture_output=True,
            check=True,
        )
        self.assertEqual(again.stdout.decode(), text)

    def test_every_option_survives_a_shell(self):
        self.write("my rules", "leak:walk\n#off hide:log\nnot a rule\n")
        for options in (
            [],
            ["--invert", "--metric=allocations", "--full-names", "--full-stacks", "--depth=2"],
            ["--view=functions", "--min-percent=0.0123456789", "--subtree=main; serve"],
            ["--suppressions=my rules", "--enable-rule=hide:log", "--disable-rule=leak:walk"],
            ["--suppress=hide-re:^(log|it's $HOME)$", "--disable-builtin-suppressions"],
            ["--suppress=leak:walk", "--disable-rule=leak:walk", "--hidden-by=leak:parse"],
            ["--disable-rule=leak:typo", "--enable-rule=leak:slip"],
        ):
            for format_name in ("text", "markdown", "json"):
                with self.subTest(options=options, format=format_name):
                    self.assert_reproduces(format_name, *options, "trace")

    def test_awkward_names_survive_a_shell(self):
        trace = HeaptrackTrace()
        trace.allocate(["main", b"a;b 'c' `touch x` \\ \x1b\xff"], 1)
        name = self.write("-it's $(a)\n.zst", trace)
        path = b"main;a\\;b 'c' `touch x` \\\\ \x1b\xff"
        for format_name in ("text", "markdown", "json"):
            self.assert_reproduces(format_name, "--subtree", path, "--", name)


class HostileNames(ExportTest):
    NAMES = (
        'say "a,b"',
        "semi;colon\\",
        "````|<b>*[x](y)",
        "=1+1",
        "@cmd",
        "größe 名前",
        "\x1b[2J\a\rreturn\u202e\x9b",
    )

    def setUp(self):
        super().setUp()
        trace = HeaptrackTrace(command="./app <i>\n# \x1b[31m")
        for name in self.NAMES:
            trace.allocate([Frame(name, name, 1, name)], 10)
        trace.allocate([b"stray\xff\xc3"], 1)
        self.write("trace", trace)

    def test_no_output_holds_a_control_character_or_a_stray_byte(self):
        commands = [["export", "--view", view, "--format", name] for view, name in PAIRS]
        for command in [*commands, ["summary"], ["summary", "--json"]]:
            with self.subTest(command):
                text = self.succeed(*command, "--suppress=keep:\x1b", "trace").text
                self.assertNotRegex(text.replace("\r\n", "\n"), "[\0-\t\v-\x1f\x7f-\x9f\u202e]")

    def test_messages_hold_none_either(self):
        self.write("trace", heaptrack("+1 \x1b[2J"))
        self.assert_refused(["export", "--subtree", "\x1b]0", "trace"], r"\x1b]0", r"\x1b[2J")

    def test_json_gives_names_back_exactly(self):
        names = {node["function"] for node in self.export_json("trace")["nodes"]}
        self.assertEqual(names, {*self.NAMES, "stray\ufffd\ufffd"})

    def test_csv_quotes_names_and_defuses_formulas(self):
        names = {row["function"] for row in self.csv_rows("trace")}
        self.assertLessEqual({'say "a,b"', "größe 名前", "'=1+1", "'@cmd"}, names)

    def test_folded_names_hold_no_separator(self):
        self.assertEqual(self.stacks("trace")["semi:colon\\"], 10)

    def test_markdown_keeps_names_from_becoming_markup(self):
        markdown = self.export("markdown", "trace")
        self.assertIn(r"./app \<i\>\\n\# ", markdown)
        self.assertIn("\n`````text\n", markdown)
        self.assertTrue(markdown.endswith("\n`````\n"))

        table = self.export("markdown", "--view", "functions", "trace")
        self.assertIn(r"| \`\`\`\`\|\<b\>\*\[x\](y) |", table)

    def test_the_locale_changes_no_byte(self):
        plain, unicode = (
            self.succeed("trace", env=environment(LC_ALL=name)).output for name in ("C", "C.UTF-8")
        )
        self.assertEqual(plain, unicode)
