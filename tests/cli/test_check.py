"""Limits as a gate for CI."""

from support import ProgramTest, heaptrack

BEFORE = "+1000 main;parse at app.c:3\n+1000 main;steady"
AFTER = "+1100 main;parse at app.c:9\n+1000 main;steady"
DIFF = "--diff", "before"


class Check(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("before", heaptrack(BEFORE))
        self.write("after", heaptrack(AFTER))

    def check(self, limit, *options):
        return self.stackdive("check", "--max", limit, *options, "after")

    def assert_statuses(self, expected, *options):
        statuses = {limit: self.check(limit, *options).status for limit in expected}
        self.assertEqual(statuses, expected)

    def test_a_total_may_equal_its_limit(self):
        self.assert_statuses({"leaked=2100": 0, "leaked=2099B": 1, "leaked=2.1 kB": 0})
        self.assert_statuses({"leaked=2.06kB": 1, "leaked=2.06KiB": 0, "allocations=1": 1})

    def test_in_a_diff_limits_are_on_the_growth(self):
        self.assert_statuses({"leaked=100": 0, "leaked=99": 1, "allocations=0%": 0}, *DIFF)
        self.assert_statuses({"leaked=5%": 0, "leaked=4.999%": 1}, *DIFF)
        self.succeed("check", "--max=leaked=0", "--diff", "after", "before")

    def test_growth_from_nothing_exceeds_any_percentage(self):
        self.write("before", heaptrack("+1 main\n-1 main"))
        self.assert_statuses({"leaked=1000000%": 1}, *DIFF)

    def test_rules_and_the_subtree_apply(self):
        self.assert_statuses({"leaked=1kB": 0, "peak=1kB": 1}, "--suppress=leak:parse")
        self.assert_statuses({"leaked=10%": 0, "leaked=9%": 1}, "--subtree=main;parse", *DIFF)

    def test_every_limit_gets_a_line_and_an_excess_its_stacks(self):
        result = self.check("leaked=10", "--max=allocations=0", *DIFF)
        self.assertEqual(result.status, 1)
        self.assertEqual(
            result.text.splitlines(),
            [
                "FAIL  leaked +100 B (2.00 kB to 2.10 kB, 5.0%), over the limit of 10 B by 90 B",
                "",
                "      +100 B  parse  at app.c:9",
                "              main",
                "",
                "ok    allocations 0 (2 to 2, 0.0%), within the limit of 0",
            ],
        )

    def test_a_cut_off_trace_warns(self):
        self.write("after", bytes(heaptrack(AFTER))[:-2])
        self.assertIn("cut off", self.check("leaked=1GB").messages)

    def test_bad_limits(self):
        self.assert_refused(["check", "after"], "needs a limit")
        for limit, phrase in {
            "leaked": "METRIC=AMOUNT",
            "leaked=": "METRIC=AMOUNT",
            "leaks=1": "this trace has leaked",
            "leaked=5%": "--diff",
            "leaked=-1": "unreadable",
            "leaked=1,5MB": "unreadable",
            "allocations=1MB": "unreadable",
        }.items():
            with self.subTest(limit):
                self.assert_refused(["check", "--max=peak=0", "--max", limit, "after"], phrase)
