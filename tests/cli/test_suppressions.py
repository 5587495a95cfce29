"""Rules of every kind and from every source, and how they are accounted for."""

from support import ProgramTest, heaptrack

# Sizes are powers of two, so that a total tells which stacks it holds.
RUN = """
    +1 _start;main;parse at src/parse.c:3
    +2 _start;main;cache_fill;grow
    +4 _start;main;cache_warm inlines std::vector<int>::reserve
    +8 _start;main;inflate in /lib/libz.so.1
"""
EVERYTHING = 15


class RuleTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("trace", heaptrack(RUN))

    def visible(self, *options):
        """The leaked and the allocated bytes, after checking that no byte is lost."""
        metrics = {metric["name"]: metric for metric in self.summary(*options, "trace")["metrics"]}
        for name in ("leaked", "peak", "allocated"):
            self.assertEqual(metrics[name]["total"] + metrics[name]["suppressed"], EVERYTHING)
        return metrics["leaked"]["total"], metrics["allocated"]["total"]

    def with_rules(self, *rules):
        return self.visible(*(f"--suppress={rule}" for rule in rules))

    def rules(self, *options):
        return {rule["rule"]: rule for rule in self.summary(*options, "trace")["rules"]}


class Kinds(RuleTest):
    def test_leak_rules_touch_only_leaks(self):
        self.assertEqual(self.with_rules("leak:cache_"), (9, 15))
        self.assertEqual(self.with_rules("leak-re:^(parse|grow)$"), (12, 15))

    def test_hide_rules_touch_every_metric(self):
        self.assertEqual(self.with_rules("hide:cache_"), (9, 9))
        self.assertEqual(self.with_rules(r"hide-re:libz\.so\.\d"), (7, 7))

    def test_keep_rules_outrank_the_others_in_any_order(self):
        self.assertEqual(self.with_rules("hide:main", "keep:grow"), (2, 2))
        self.assertEqual(self.with_rules("keep-re:fill|warm", "leak:main"), (6, 15))

    def test_what_a_pattern_matches(self):
        for pattern, suppressed in {
            "ache": 6,
            "^ache": 0,
            "fill$": 2,
            "^cache$": 0,
            "^c*e_*m$": 4,
            "CACHE": 0,
            "c.che": 0,
            "src/parse.c": 1,
            "libz.so": 8,
            "vector<int>": 4,
            "_start": EVERYTHING,
        }.items():
            with self.subTest(pattern):
                self.assertEqual(self.with_rules(f"leak:{pattern}")[0], EVERYTHING - suppressed)

    def test_bad_rules_are_refused(self):
        self.assert_refused(["--suppress", "leak:", "trace"], "--suppress", "empty")
        self.assert_refused(["--suppress", "parse", "trace"], "starts with leak:")
        self.assert_refused(["--suppress", "hide-re:(a", "trace"], "parenthesis")


class Sources(RuleTest):
    def setUp(self):
        super().setUp()
        self.write("rules", "# known\nleak:grow\n#off leak:inflate\n")

    def test_all_sources_apply_together_and_switch_off_alone(self):
        for version in (2, 3):
            run = "embed leak:größe\n+1 a\n+2 grow\n+4 größe\n+8 g_thread_self"
            self.write("trace", heaptrack(run, version=version))
            options = ["--suppressions", "rules", "--suppress", "leak:^a$"]
            self.assertEqual(self.visible(*options)[0], 0)
            self.assertEqual(self.visible(*options, "--disable-rule", "leak:^a$")[0], 1)
            self.assertEqual(self.visible(*options, "--disable-rule", "leak:grow")[0], 2)
            self.assertEqual(self.visible(*options, "--disable-embedded-suppressions")[0], 4)
            self.assertEqual(self.visible(*options, "--disable-builtin-suppressions")[0], 8)

            rules = self.rules(*options).values()
            self.assertEqual(
                {rule["source"]: rule["suppressed"] for rule in rules if rule["stacks"]},
                {"option": 1, "file": 2, "embedded": 4, "builtin": 8},
            )

    def test_a_rule_saved_as_off_is_listed_and_can_be_switched_on(self):
        self.assertFalse(self.rules("--suppressions", "rules")["leak:inflate"]["enabled"])
        self.assertEqual(self.visible("--suppressions", "rules")[0], 13)
        self.assertEqual(self.visible("--enable-rule=leak:inflate", "--suppressions=rules")[0], 5)

    def test_several_files_add_up(self):
        self.write("more", "hide:parse")
        self.assertEqual(self.visible("--suppressions=rules", "--suppressions=more"), (12, 14))

    def test_a_file_saved_on_windows(self):
        self.write("rules", "\ufeffleak:grow$ \r\n\r\n\t hide:parse$\r\n")
        self.assertEqual(self.visible("--suppressions", "rules"), (12, 14))

    def test_a_foreign_line_is_skipped_with_a_warning(self):
        self.write("rules", "leak:grow\nrace:parse\n")
        [warning] = self.summary("--suppressions", "rules", "trace")["warnings"]
        self.assertIn("rules:2: line skipped", warning)
        self.assertEqual(self.visible("--suppressions", "rules")[0], 13)

    def test_unusable_files_are_refused(self):
        arguments = ["--suppressions", "bad", "trace"]
        self.assert_refused(arguments, "bad: ", "No such file")
        self.write("bad", "leak:grow\nleak:\n")
        self.assert_refused(arguments, "bad:2: ", "empty")
        self.write("bad", "leak:grow\n".encode("utf-16"))
        self.assert_refused(arguments, "UTF-16")

    def test_switching_an_unknown_rule_warns(self):
        [warning] = self.summary("--disable-rule", "leak:typo", "trace")["warnings"]
        self.assertIn("no rule 'leak:typo'", warning)


class Accounting(RuleTest):
    def test_a_stack_is_credited_to_its_outermost_match(self):
        rules = self.rules("--suppress=leak:grow", "--suppress=leak:cache_", "--suppress=leak:none")
        fields = ("matched_stacks", "stacks", "suppressed", "only_this_rule")
        self.assertEqual([rules["leak:cache_"][field] for field in fields], [2, 2, 6, 4])
        self.assertEqual([rules["leak:grow"][field] for field in fields], [1, 0, 0, 0])
        self.assertEqual([rules["leak:none"][field] for field in fields], [0, 0, 0, 0])

    def test_leak_rules_are_measured_in_leaks_whatever_the_metric(self):
        rules = self.rules("--metric=allocations", "--suppress=leak:grow", "--suppress=hide:libz")
        figures = {text: (rule["metric"], rule["suppressed"]) for text, rule in rules.items()}
        self.assertEqual(figures["leak:grow"], ("leaked", 2))
        self.assertEqual(figures["hide:libz"], ("allocations", 1))

    def test_the_tree_of_what_one_rule_hides(self):
        self.assertEqual(
            self.stacks("--hidden-by", "leak:cache_", "trace"),
            {"main;cache_fill;grow": 2, "main;cache_warm;std::vector<int>::reserve": 4},
        )

    def test_the_text_summary_marks_rules_that_are_off_or_unused(self):
        self.write("rules", "leak:grow\nleak:none\n#off hide:parse\n")
        text = self.succeed("summary", "--suppressions", "rules", "trace").text
        self.assertRegex(text, r"2 B +1 +on +file +leak:grow\n")
        self.assertRegex(text, r"0 B +0 +unused +file +leak:none\n")
        self.assertRegex(text, r"0 B +1 +off +file +hide:parse\n")
