"""Amounts and counter definitions as users type them."""

from support import ProgramTest, heaptrack


class Amounts(ProgramTest):
    def assert_limit(self, text, amount):
        for size, status in (amount, 0), (amount + 1, 1):
            self.write("trace", heaptrack(f"+{size} main"))
            self.assertEqual(self.stackdive("check", "--max", f"peak={text}", "trace").status, status)

    def test_sizes_may_be_in_any_case(self):
        sizes = {"1mb": 10**6, "1 MB": 10**6, "1kb": 1000, "2 Kb": 2000, "1.5gib": 3 * 2**29}
        for text, amount in {**sizes, "3m": 3 * 10**6, "7b": 7}.items():
            with self.subTest(text):
                self.assert_limit(text, amount)

    def test_a_time_may_have_parts(self):
        times = {"1m30s": 90_000, "2h30m": 9_000_000, "1 min 2.5 SEC": 62_500, "1d1ms": 86_400_001}
        for text, milliseconds in times.items():
            with self.subTest(text):
                run = f"@{milliseconds - 1}\n+1 main\n@{milliseconds}\n+20 main"
                self.write("trace", heaptrack(run))
                self.assertEqual(self.totals("--time", f"{text}..", "trace")["allocated"], 20)

    def test_what_is_ambiguous_is_refused(self):
        self.write("trace", heaptrack("+1 main\n@9000000"))
        for text in "1m30", "30s1m", "1m1m", "1 30s", "1M", "1m-3s", "1m.5s":
            self.assert_refused(["summary", "--time", f"{text}..", "trace"], "unreadable")
        for text in "1mbb", "1k500", "1s":
            self.assert_refused(["check", "--max", f"peak={text}", "trace"], "unreadable")


class PluginDefinitions(ProgramTest):
    def arguments(self, options):
        self.write("file", "1 2\n3 4\n5 6\n7 8\n")
        return ["record", "-o", "run", "--counters-only", "--counter", f"n:int@file+{options}", "true"]

    def test_the_forms_in_its_manual_are_read(self):
        forms = {"c=1;r=3s= ": 8, "c=1;r=3s= ;d": 0, "c=;r=1": 3, "r=;c=1": 2, ";p": 1}
        for options, value in forms.items():
            with self.subTest(options):
                self.succeed(*self.arguments(options))
                self.assertEqual(self.summary("run.counters")["counters"][0]["first"], value)

    def test_an_option_that_would_be_lost_is_refused(self):
        self.assert_refused(self.arguments("r=3c=1"), "a semicolon before the next option")
        self.assert_refused(self.arguments("c1"), "needs = and a number")
