"""Transforms, groupings and interest filters as options."""

import subprocess

from support import ProgramTest, environment, heaptrack

TRACE = """
+100 main at app.cpp:5;db::Table::load() at db.cpp:20;std::vector<int>::grow() at /usr/include/c++/12/vector:9
+20 main at app.cpp:6;walk at app.cpp:30;walk at app.cpp:30;db::Table::load() at db.cpp:21
+3 main at app.cpp:7;inflate in /lib/libz.so;zalloc in /lib/libz.so
"""
LOAD = "db::Table::load()"
GROW = "std::vector<int>::grow()"


class Reshaping(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("app", heaptrack(TRACE))

    def test_the_summary_names_the_callers_of_allocators(self):
        self.write("heap", heaptrack("+8 main;grow;std::vector<int>::push_back;malloc"))
        for option, name in {
            "--metric=peak": "grow",
            "--no-fold-runtime": "malloc",
            "--focus=push_back": "malloc",
        }.items():
            self.assertRegex(self.succeed("summary", option, "heap").text, f"TOP FUNCTIONS.*\n.*%  {name}\n")

    def test_only_focus_and_match_change_the_total(self):
        for options, total in {
            "--merge load": 123,
            "--merge .": 123,
            "--collapse main": 123,
            "--collapse-module libz": 123,
            "--squeeze": 123,
            "--fold-runtime": 123,
            "--group line": 123,
            "--group file": 123,
            "--tail module": 123,
            "--focus load": 120,
            "--focus absent": 0,
            "--match DB::": 120,
            "--match DB:: --match-case": 0,
            "--match db:: --no-callees": 20,
        }.items():
            with self.subTest(options):
                self.assertEqual(self.totals(*options.split(), "app")["leaked"], total)
                self.assertEqual(sum(self.stacks(*options.split(), "app").values()), total)

    def test_a_prefix_finds_rust_methods(self):
        self.write("rust", heaptrack("+1 <db::Row>::new\n+2 <db::Row as Clone>::clone\n+4 <ui::Row>::new"))
        self.assertEqual(self.totals("--match", "db::", "rust")["leaked"], 3)

    def test_transforms_apply_in_the_order_given(self):
        self.assertEqual(self.stacks("--focus", "walk", "--merge", "walk", "app"), {LOAD: 20})
        self.assertEqual(self.stacks("--merge", "walk", "--focus", "walk", "app"), {})

    def test_a_pattern_may_name_the_shortened_function(self):
        self.assertEqual(self.stacks("--focus", "vector<>::grow", "app"), {GROW: 100})

    def test_the_runtime_is_folded_only_on_request(self):
        self.assertEqual(self.export_json("--invert", "app")["nodes"][0]["function"], GROW)
        top = self.export_json("--invert", "--fold-runtime", "app")["nodes"][0]
        self.assertEqual((top["function"], top["self"], top["line"]), (LOAD, 120, 20))

    def test_lines_of_one_function_are_told_apart(self):
        nodes = self.export_json("--group", "line", "--depth", "1", "app")["nodes"]
        self.assertEqual([(node["line"], node["total"]) for node in nodes], [(5, 100), (6, 20), (7, 3)])

    def test_rules_see_the_frames_that_a_transform_removed(self):
        metric = self.summary("--merge", "walk", "--focus", "load", "--suppress", "leak:walk", "app")["metrics"][0]
        self.assertEqual((metric["total"], metric["suppressed"]), (100, 20))

    def test_an_export_names_its_transforms_and_reproduces_them(self):
        options = ["--fold-runtime", "--match", "db::;~x", "--no-callers", "--squeeze", "--focus", r"^db::Table::load\(\)$"]
        text = self.export("text", *options, "--group", "class", "app")
        self.assertIn("focus db::Table::load (filters)", text)
        command = next(line for line in text.splitlines() if line.startswith("reproduce")).split(None, 1)[1]
        again = subprocess.check_output(command, shell=True, cwd=self.folder, env=environment(), text=True)
        self.assertEqual(again, text)

    def test_the_summary_names_the_filter_that_its_totals_passed(self):
        self.assertIn("reshaped    focus load", self.succeed("summary", "--focus", "load", "app").text)

    def test_bad_arguments_are_explained(self):
        self.assert_refused(["export", "--focus", "a(", "app"], "--focus", "missing closing parenthesis")
        self.assert_refused(["export", "--merge", "", "app"], "empty")
        self.assert_refused(["export", "--group", "thread", "app"], "function, line, file, class, module")
        self.assert_refused(["export", "--tail", "line", "app"], "choose from class, module")
        self.assert_refused(["export", "--group", "file", "--group", "line", "app"], "only once")
